//! Infinite, invalid and very large values.

use std::time::Duration;

use camshaft::prelude::*;

use super::{assert_light, matt, put, shoot, studio, sunny_floor, tile, unlit};

fn create_shader(source: &str) -> Handle<Shader> {
    Handle::new(Shader {
        name: "test.wgsl".into(),
        source: source.into(),
    })
}

#[test]
fn nan_does_not_spread_through_bloom() -> Result {
    let mut game = sunny_floor()?;
    game.scene.environment.bloom = Some(Bloom::default());
    let expected = shoot(&mut game)?;
    let source = "fn surface(in: Surface) -> Surface { var out = in; out.emissive = vec3f(sqrt(in.uv.x - 2.0)); return out; }";
    for (x, alpha) in [(-6.0, AlphaMode::Opaque), (6.0, AlphaMode::Blend)] {
        let material = Material {
            shader: Some(create_shader(source)),
            alpha,
            ..Material::default()
        };
        put(
            &mut game,
            Shape::plane(1.0, 1.0),
            material,
            vec3(x, 0.1, 0.0),
        );
    }
    let sparks = Emitter {
        brightness: f32::NAN,
        ..Emitter::sparks().once(5)
    };
    game.scene.spawn((sparks, Transform::at(0.0, 1.0, 0.0)));
    let actual = shoot(&mut game)?;
    for x in [-9.0, -3.0, 3.0, 9.0] {
        assert_light(actual.at(x, 0.0), expected.at(x, 0.0));
    }
    Ok(())
}

#[test]
fn infinite_ranges_draw_like_long_ones() -> Result {
    let mut game = sunny_floor()?;
    game.scene.environment.sun.strength = 0.3;
    put(&mut game, Shape::cube(2.0), matt(Color::RED), Vec3::Y);
    let light = game.scene.spawn((
        Light::point(Color::WHITE, 15.0).with_shadows(),
        Transform::at(2.0, 4.0, 4.0),
    ));
    let create_projections = |far| {
        [
            Projection::Perspective {
                fov: 1.0,
                near: 0.1,
                far,
            },
            Projection::Orthographic {
                height: 12.0,
                near: 0.0,
                far,
            },
        ]
    };
    for index in 0..2 {
        let [finite, infinite] = [1000.0, f32::INFINITY].map(|range| -> Result<Picture> {
            game.scene.get_mut::<Light>(light)?.range = range;
            let camera = Camera::fixed(vec3(0.0, 6.0, 8.0), Vec3::Y);
            game.scene
                .set_camera(camera.with_projection(create_projections(range)[index]));
            Ok(shoot(&mut game)?.0)
        });
        let (finite, infinite) = (finite?, infinite?);
        assert!(
            finite.pixel(80, 45)[0] > 80 && finite.difference(&infinite) < 0.01,
            "projection {index}"
        );
    }
    Ok(())
}

#[test]
fn an_invalid_projection_is_an_error() -> Result {
    let perspective = |fov, near, far| Projection::Perspective { fov, near, far };
    for (projection, cause) in [
        (perspective(60.0, 0.1, 100.0), "fov (60)"),
        (perspective(1.0, 0.0, 100.0), "near (0)"),
        (perspective(1.0, 5.0, 5.0), "less than far (5)"),
        (perspective(1.0, 0.1, f32::NAN), "less than far (NaN)"),
        (Projection::orthographic(0.0), "height (0)"),
    ] {
        assert!(
            projection
                .validate()
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{projection:?}"
        );
    }
    let mut game = studio()?;
    game.scene.camera_mut()?.projection = Projection::perspective(60.0);
    assert!(game.step(1).unwrap_err().to_string().contains("fov (60)"));
    Ok(())
}

#[test]
fn many_image_cameras_leave_the_screen_drawn() -> Result {
    let mut game = studio()?;
    tile(&mut game, unlit(Color::RED), 0.0);
    for _ in 0..40 {
        game.scene
            .spawn(Camera::default().with_image(Handle::new(Image::target(4, 4))));
    }
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X);
    Ok(())
}

#[test]
fn shader_time_advances_every_frame_after_ten_days() -> Result {
    let mut game = studio()?;
    game.time.set_fixed_rate(1);
    game.time.set_scale(1000.0);
    while game.time.elapsed() < 864_000.0 {
        game.skip_after(Duration::from_millis(101))?;
    }
    game.time.set_scale(1.0);
    let clock = create_shader(
        "fn effect(in: Pixel) -> vec3f { return vec3f(fract(in.time * 4.0) / 4.0); }",
    );
    game.scene.environment.effects.push(Effect::new(clock));
    let mut previous = shoot(&mut game)?.pixel(0, 0).x;
    for _ in 0..5 {
        let current = shoot(&mut game)?.pixel(0, 0).x;
        let step = (current - previous).rem_euclid(0.25);
        assert!((step - 1.0 / 60.0).abs() < 0.006, "{step}");
        previous = current;
    }
    Ok(())
}

#[test]
fn a_shader_without_max_offset_is_never_culled() -> Result {
    let mut game = studio()?;
    let material = Material {
        shader: Some(create_shader(
            "fn displace(in: Vertex) -> vec3f { return vec3f(-400.0, 0.0, 0.0); }",
        )),
        ..unlit(Color::RED)
    };
    tile(&mut game, material, 400.0);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X);
    Ok(())
}
