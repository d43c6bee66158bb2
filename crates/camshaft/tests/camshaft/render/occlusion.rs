use camshaft::prelude::*;

use super::{put, studio, unlit};

const BALLS: u32 = 400;

/// Enough triangles for occlusion culling to start, on the ground, under a roof of two halves.
fn roofed_balls(msaa: bool, culls: bool) -> Result<(Harness, [Entity; 2])> {
    let mut game = studio()?;
    game.graphics.msaa = msaa;
    game.graphics.occlusion_culling = culls;
    game.graphics.measure = true;
    let mesh = Shape::sphere_with(0.3, 32, 48);
    let ball = Handle::new(Model::new(mesh, unlit(Color::RED)));
    for index in 0..BALLS {
        let [x, z] = [index % 20, index / 20].map(|step| 0.7 * (step as f32 - 9.5));
        game.scene.spawn((ball.clone(), Transform::at(x, 0.0, z)));
    }
    let roof = [-10.0, 10.0].map(|x| {
        let half = Shape::plane(20.0, 40.0);
        put(&mut game, half, unlit(Color::BLUE), vec3(x, 3.0, 0.0))
    });
    Ok((game, roof))
}

#[test]
fn hidden_objects_are_not_drawn() -> Result {
    for (culls, expected) in [(true, 2), (false, 2 + BALLS)] {
        let (mut game, _) = roofed_balls(false, culls)?;
        game.step(10)?;
        assert_eq!(game.stats.renderer.visible_objects, expected);
    }
    Ok(())
}

#[test]
fn no_object_is_ever_a_frame_late() -> Result {
    for msaa in [false, true] {
        let mut games = [roofed_balls(msaa, true)?, roofed_balls(msaa, false)?];
        let mut random = fastrand::Rng::with_seed(4);
        let mut frames_with_balls = 0;
        for frame in 0..16 {
            // From a crack that is narrower than a pixel, to wide open.
            let gap = [0.0, 0.0, 0.07, 0.3, 0.0, 0.0, 12.0, 1.0][frame % 8];
            let eye = vec3(random.f32(), random.f32() + 0.3, random.f32()) * 12.0 + Vec3::Y;
            let [culled, whole] = games.each_mut().map(|(game, roof)| -> Result<Picture> {
                game.scene.transform_mut(roof[1])?.position.x = 10.0 + gap;
                if frame >= 8 {
                    game.scene.set_camera(Camera::fixed(eye, Vec3::ZERO));
                }
                game.step(1)?;
                game.picture()
            });
            let (culled, whole) = (culled?, whole?);
            assert!(
                culled.pixels() == whole.pixels(),
                "frame {frame}, MSAA {msaa}"
            );
            frames_with_balls += u32::from(whole.pixels().iter().any(|pixel| pixel[0] > 100));
        }
        assert!((4..12).contains(&frames_with_balls), "{frames_with_balls}");
    }
    Ok(())
}

#[test]
fn a_large_mesh_is_culled_by_chunks() -> Result {
    let mut game = studio()?;
    game.graphics.measure = true;
    game.graphics.detail_error = 0.0;
    let mesh = Shape::sphere_with(60.0, 192, 256);
    let triangle_count = mesh.triangle_count() as u64;
    // The camera sees a cap of 32 x 18 m.
    let dome = put(&mut game, mesh, unlit(Color::RED), Vec3::Y * -55.0);
    for scale in [1.0, -1.0] {
        game.scene.transform_mut(dome)?.scale.x = scale;
        game.step(8)?;
        let drawn_count = game.stats.renderer.triangles;
        assert!(
            drawn_count < triangle_count * 2 / 3,
            "{drawn_count} of {triangle_count}"
        );
        assert!(
            game.picture()?
                .pixels()
                .iter()
                .all(|pixel| *pixel == [255, 0, 0, 255])
        );
    }
    Ok(())
}
