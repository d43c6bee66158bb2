use camshaft::prelude::*;

use super::{assert_light, put, shoot, studio, unlit};

fn create_glass(color: Color, alpha: f32) -> Material {
    Material {
        alpha: AlphaMode::Blend,
        ..unlit(color.with_alpha(alpha))
    }
}

#[test]
fn the_near_faces_of_a_double_sided_mesh_blend_over_its_far_faces() -> Result {
    let mut game = studio()?;
    let mut cube = Shape::cube(4.0);
    let get_color = |position: &Vec3| {
        if position.z > 0.0 {
            [1.0, 0.0, 0.0, 1.0]
        } else {
            [0.0, 0.0, 1.0, 1.0]
        }
    };
    cube.colors = cube.positions.iter().map(get_color).collect();
    let material = Material {
        double_sided: true,
        ..create_glass(Color::WHITE, 0.5)
    };
    put(&mut game, cube, material, Vec3::ZERO);
    for (z, expected) in [(9.0, vec3(0.5, 0.0, 0.25)), (-9.0, vec3(0.25, 0.0, 0.5))] {
        game.scene
            .set_camera(Camera::fixed(Vec3::Z * z, Vec3::ZERO));
        assert_light(shoot(&mut game)?.pixel(83, 44), expected);
    }
    Ok(())
}

#[test]
fn things_sort_by_their_side_of_a_large_blended_plane() -> Result {
    let mut game = studio()?;
    put(
        &mut game,
        Shape::plane(40.0, 40.0),
        create_glass(Color::BLUE, 0.75),
        Vec3::ZERO,
    );
    // By the depths of their centres, both are in the wrong order with the water.
    for (position, expected) in [
        (vec3(0.0, 1.0, -4.0), vec3(0.5, 0.0, 0.375)),
        (vec3(0.0, -1.0, 4.0), vec3(0.125, 0.0, 0.75)),
    ] {
        let cube = put(
            &mut game,
            Shape::cube(1.0),
            create_glass(Color::RED, 0.5),
            position,
        );
        game.scene
            .set_camera(Camera::fixed(vec3(0.0, 6.0, 12.0), position));
        assert_light(shoot(&mut game)?.pixel(80, 45), expected);
        game.scene.despawn(cube)?;
    }
    let splash = Emitter {
        rate: 200.0,
        speed: 0.0..0.01,
        size: vec![1.0],
        color: vec![Color::RED],
        glows: true,
        ..Emitter::default()
    };
    game.scene.spawn((splash, Transform::at(0.0, 1.0, -4.0)));
    game.scene
        .set_camera(Camera::fixed(vec3(0.0, 6.0, 12.0), vec3(0.0, 1.0, -4.0)));
    game.skip(3)?;
    // Under the water, they would leave less of its blue and show a quarter of their red.
    let pixel = shoot(&mut game)?.pixel(80, 45);
    assert!(pixel.x > 0.99 && pixel.z > 0.7, "{pixel}");
    Ok(())
}

#[test]
fn unlit_colours_are_exact_and_opaque_under_every_tone_curve() -> Result {
    let mut game = studio()?;
    game.scene.environment.exposure = 3.0;
    game.scene.environment.sky = Sky::Color(Color::rgb8(255, 3, 90));
    put(
        &mut game,
        Shape::plane(4.0, 4.0),
        unlit(Color::rgb8(1, 254, 77)),
        Vec3::ZERO,
    );
    put(
        &mut game,
        Shape::plane(4.0, 4.0),
        create_glass(Color::rgb8(200, 9, 255), 1.0),
        Vec3::X * 8.0,
    );
    for (tone_mapping, msaa) in [(ToneMapping::Neutral, true), (ToneMapping::Filmic, false)] {
        (game.scene.environment.tone_mapping, game.graphics.msaa) = (tone_mapping, msaa);
        let image = shoot(&mut game)?.0;
        let pixels = [40, 80, 120].map(|x| image.pixel(x, 45));
        assert_eq!(
            pixels,
            [[255, 3, 90, 255], [1, 254, 77, 255], [200, 9, 255, 255]]
        );
    }
    Ok(())
}
