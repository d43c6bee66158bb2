//! Cached shadows against uncached ones, over sequences in which everything moves.

use camshaft::prelude::*;

use super::{matt, put, shoot, sunny_floor};

struct Level {
    game: Harness,
    camera: Entity,
    light: Entity,
    crates: Vec<Entity>,
    mesh: Handle<Mesh>,
    leaves: Handle<Material>,
}

fn create_level(is_cached: bool, crate_count: u32) -> Result<Level> {
    let mut game = sunny_floor()?;
    game.graphics.shadow_caching = is_cached;
    game.graphics.shadow_size = 256;
    game.graphics.measure = true;
    game.scene.environment.sun.strength = 0.5;
    let mesh = Handle::new(Shape::cuboid(0.6, 1.5, 0.6));
    let model = Handle::new(Model::new(mesh.clone(), matt(Color::ORANGE)));
    let mut random = fastrand::Rng::with_seed(11);
    let width = 3.0 * (crate_count as f32).sqrt();
    let crates = Vec::from_iter((0..crate_count).map(|_| {
        let [x, z] = [(); 2].map(|()| (random.f32() - 0.5) * width);
        game.scene.spawn((model.clone(), Transform::at(x, 0.75, z)))
    }));
    let leaves = Handle::new(Material {
        alpha: AlphaMode::Mask(0.5),
        ..Material::textured(Image::from_fn(8, 1, |x, _| {
            Color::GREEN.with_alpha(x as f32 / 7.0)
        }))
    });
    put(
        &mut game,
        Shape::plane(5.0, 3.0),
        leaves.clone(),
        vec3(-2.0, 2.5, 2.0),
    );
    let light = Light::point(Color::WHITE, 12.0)
        .with_range(9.0)
        .with_shadows();
    let light = game.scene.spawn((light, Transform::at(1.0, 4.0, 1.0)));
    let camera = game.scene.set_camera(Camera::default());
    Ok(Level {
        game,
        camera,
        light,
        crates,
        mesh,
        leaves,
    })
}

fn change_level(level: &mut Level, frame: u32) -> Result {
    let scene = &mut level.game.scene;
    let angle = 0.15 * frame as f32;
    let eye = vec3(10.0 * angle.sin(), 7.0, 10.0 * angle.cos());
    *scene.transform_mut(level.camera)? = Transform::from_position(eye).looking_at(Vec3::ZERO);
    match frame {
        2..5 => scene.transform_mut(level.crates[0])?.position = vec3(frame as f32 - 2.0, 1.5, 0.0),
        5 => scene.transform_mut(level.crates[1])?.position = vec3(2.0, 2.0, 3.0),
        // Frame 7 comes after the moved casters have become static again.
        6 => level.game.skip(70)?,
        8 => scene.despawn(level.crates[0])?,
        9 => scene.add(level.crates[1], NoShadow)?,
        10 => {
            _ = level
                .leaves
                .edit(|material| material.alpha = AlphaMode::Mask(0.2))
        }
        11 | 12 => scene.transform_mut(level.light)?.position.x -= 1.5,
        13 => scene.environment.sun.direction = vec3(-1.0, -1.5, 0.7),
        19 => {
            _ = level.mesh.edit(|mesh| {
                mesh.positions
                    .iter_mut()
                    .for_each(|position| position.y *= 2.0)
            })
        }
        20 => level.game.skip(70)?,
        _ => {}
    }
    Ok(())
}

#[test]
fn cached_shadows_match_uncached_ones() -> Result {
    // The CPU culls the casters of the smaller level, and the GPU those of the larger.
    for crate_count in [40, 4200] {
        let mut levels = [
            create_level(true, crate_count)?,
            create_level(false, crate_count)?,
        ];
        for frame in 0..23 {
            let [cached, uncached] = levels.each_mut().map(|level| {
                change_level(level, frame)?;
                shoot(&mut level.game)
            });
            let (cached, uncached) = (cached?, uncached?);
            // Rounding can move a caster's edge across a texel centre. One texel is a ninth of the
            // filter, and the sun gives the floor 0.35, so two texels change a pixel by under 0.08.
            for (x, y) in (0..160).flat_map(|x| (0..90).map(move |y| (x, y))) {
                let difference = (cached.pixel(x, y) - uncached.pixel(x, y))
                    .abs()
                    .max_element();
                assert!(
                    difference < 0.08,
                    "({x}, {y}) differs by {difference} in frame {frame} with {crate_count} crates"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_still_level_draws_no_shadow_casters() -> Result {
    let mut level = create_level(true, 40)?;
    change_level(&mut level, 0)?;
    let get_triangle_count =
        |game: &mut Harness| game.step(8).map(|()| game.stats.renderer.triangles);
    let cached_count = get_triangle_count(&mut level.game)?;
    level.game.graphics.shadow_caching = false;
    assert!(get_triangle_count(&mut level.game)? > 2 * cached_count);
    level.game.scene.environment.sun.shadows = false;
    level.game.scene.get_mut::<Light>(level.light)?.shadows = false;
    assert_eq!(get_triangle_count(&mut level.game)?, cached_count);
    Ok(())
}
