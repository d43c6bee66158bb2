use camshaft::{prelude::*, scene::Viewport, wgpu};

use super::{Shot, assert_light, matt, overhead, put, shoot, studio, tile, unlit};

fn glowing(color: Color, emissive_strength: f32) -> Material {
    Material {
        emissive: color,
        emissive_strength,
        ..matt(Color::BLACK)
    }
}

/// Khronos PBR Neutral, from its specification.
fn neutral(light: Vec3) -> Vec3 {
    let (f90, start, desaturation) = (0.04, 0.8 - 0.04, 0.15);
    let least = light.min_element();
    let shifted = light
        - if least <= 2.0 * f90 {
            least - least * least / (4.0 * f90)
        } else {
            f90
        };
    let peak = shifted.max_element();
    if peak <= start {
        return shifted;
    }
    let new_peak = 1.0 - (1.0_f32 - start).powi(2) / (peak + 1.0 - 2.0 * start);
    let kept = 1.0 / (desaturation * (peak - new_peak) + 1.0);
    shifted * new_peak / peak * kept + new_peak * (1.0 - kept)
}

#[test]
fn tone_mapping_is_the_same_with_and_without_bloom() -> Result {
    let mut game = studio()?;
    game.scene.environment.tone_mapping = ToneMapping::Neutral;
    game.scene.environment.exposure = 2.0;
    game.scene.environment.sky = Sky::Color(Color::GRAY);
    tile(&mut game, glowing(Color::ORANGE, 3.0), -6.0);
    tile(&mut game, glowing(Color::WHITE, 0.1), 0.0);
    tile(&mut game, unlit(Color::ORANGE), 6.0);
    for bloom in [
        None,
        Some(Bloom {
            threshold: 100.0,
            strength: 1.0,
        }),
    ] {
        game.scene.environment.bloom = bloom;
        let shot = shoot(&mut game)?;
        assert_light(
            shot.at(-6.0, 0.0),
            neutral(Color::ORANGE.to_linear().truncate() * 6.0),
        );
        assert_light(shot.at(0.0, 0.0), neutral(Vec3::splat(0.2)));
        assert_light(shot.at(6.0, 0.0), Color::ORANGE.to_linear().truncate());
        assert_light(shot.at(0.0, 7.0), Color::GRAY.to_linear().truncate());
    }
    Ok(())
}

#[test]
fn only_bright_things_bloom_and_bloom_that_is_off_runs_no_pass() -> Result {
    let mut game = studio()?;
    game.graphics.measure = true;
    tile(&mut game, glowing(Color::RED, 8.0), -9.0);
    tile(&mut game, glowing(Color::GREEN, 0.9), 9.0);
    game.step(8)?;
    assert_light(shoot(&mut game)?.at(-6.4, 0.0), Vec3::ZERO);
    let passes = |game: &Harness| {
        game.stats
            .renderer
            .pass_times
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
    };
    assert!(
        [
            "bloom",
            "effects",
            "transparent",
            "shadows",
            "lights",
            "sky light"
        ]
        .iter()
        .all(|name| !passes(&game).contains(name))
    );

    game.scene.environment.bloom = Some(Bloom::default());
    let shot = shoot(&mut game)?;
    let (near, far) = (shot.at(-6.4, 0.0).x, shot.at(-4.0, 0.0).x);
    assert!(near > 0.2 && far > 0.01 && far < near / 2.0, "{near} {far}");
    assert_light(shot.at(11.6, 0.0), Vec3::ZERO);
    Ok(())
}

#[test]
fn fog_thickens_evenly_with_distance() -> Result {
    let mut game = studio()?;
    game.scene.environment.fog = Some(Fog {
        color: Color::BLUE,
        start: 5.0,
        end: 25.0,
    });
    tile(&mut game, glowing(Color::RED, 1.0), 0.0);
    for (height, share) in [(4.0, 0.0), (10.0, 0.25), (30.0, 1.0)] {
        game.scene.set_camera(overhead(height));
        assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X.lerp(Vec3::Z, share));
    }
    Ok(())
}

#[test]
fn msaa_and_render_scale_smooth_edges() -> Result {
    let mut game = studio()?;
    put(
        &mut game,
        Shape::plane(10.0, 10.0).rotated(Quat::from_rotation_y(0.3)),
        unlit(Color::WHITE),
        Vec3::ZERO,
    );
    let measure = |shot: Shot| {
        let lights = (0..160)
            .flat_map(|x| (0..90).map(move |y| (x, y)))
            .map(|(x, y)| shot.pixel(x, y).x);
        (
            lights
                .clone()
                .filter(|light| (0.05..0.95).contains(light))
                .count(),
            lights.sum::<f32>(),
        )
    };
    for (msaa, render_scale, smooth) in [
        (false, 1.0, false),
        (true, 1.0, true),
        (false, 2.0, true),
        (false, 0.5, true),
    ] {
        (game.graphics.msaa, game.graphics.render_scale) = (msaa, render_scale);
        let (partial, area) = measure(shoot(&mut game)?);
        assert!(
            if smooth { partial > 80 } else { partial == 0 },
            "{partial} with {msaa} {render_scale}"
        );
        assert!(
            (area - 2500.0).abs() < 25.0,
            "{area} with {msaa} {render_scale}"
        );
    }
    Ok(())
}

#[test]
fn cameras_share_the_screen_and_draw_into_images() -> Result {
    let mut game = studio()?;
    let above = |x: f32| overhead(10.0).placed(vec3(x, 10.0, 0.0), Vec3::X * x);
    put(
        &mut game,
        Shape::plane(40.0, 9.0),
        unlit(Color::RED),
        vec3(100.0, 0.0, -4.5),
    );
    put(
        &mut game,
        Shape::plane(40.0, 40.0),
        unlit(Color::GREEN),
        vec3(200.0, 0.0, 0.0),
    );
    let image = Handle::new(Image::target(32, 32));
    game.scene.spawn(above(100.0).with_image(image.clone()));
    put(
        &mut game,
        Shape::plane(8.0, 8.0),
        Material {
            unlit: true,
            ..Material::textured(image)
        },
        Vec3::ZERO,
    );
    game.scene
        .set_camera(above(0.0).with_viewport(Viewport::LEFT));
    game.scene
        .spawn(above(200.0).with_viewport(Viewport::RIGHT));
    let shot = shoot(&mut game)?;
    assert_light(shot.pixel(40, 35), Vec3::X);
    assert_light(shot.pixel(40, 55), Vec3::ZERO);
    assert_light(shot.pixel(79, 5), Vec3::ZERO);
    assert_light(shot.pixel(80, 5), Vec3::Y);
    Ok(())
}

#[test]
fn a_game_can_record_its_own_pass() -> Result {
    let mut game = studio()?;
    game.graphics.passes.push(CustomPass::new(|pass| {
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLUE),
            store: wgpu::StoreOp::Store,
        };
        let target = wgpu::RenderPassColorAttachment {
            view: pass.target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        pass.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
    }));
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::Z);
    Ok(())
}
