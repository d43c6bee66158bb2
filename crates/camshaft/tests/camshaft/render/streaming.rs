//! Frames that do not wait for uploads and pipelines, as in a window.

use std::time::{Duration, Instant};

use camshaft::prelude::*;

use super::{assert_light, matt, shoot, studio, tile};

const TIMEOUT: Duration = Duration::from_secs(60);

#[test]
fn a_finished_load_group_is_ready_to_draw() -> Result {
    let mut game = studio()?;
    game.set_waits_for_assets(false).step(2)?;
    let mut group = LoadGroup::default();
    // The mesh and the image each take several frames to upload.
    let model = group.add(game.assets.make("ball", || {
        let image = Image::rgba(1024, 1024, [0, 255, 0, 255].repeat(1 << 20));
        let material = Material {
            unlit: true,
            ..Material::textured(image)
        };
        Ok(Model::new(Shape::sphere_with(4.0, 64, 64), material))
    }));
    let start = Instant::now();
    while !group.is_finished() {
        assert!(
            start.elapsed() < TIMEOUT,
            "progress is {}",
            group.progress()
        );
        game.skip(1)?;
    }
    game.scene.spawn(model);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::Y);
    Ok(())
}

#[test]
fn an_object_stays_visible_while_its_new_shader_variant_builds() -> Result {
    let mut game = studio()?;
    game.scene.environment.ambient_strength = 0.5;
    let material = Handle::new(matt(Color::RED));
    tile(&mut game, material.clone(), 0.0);
    game.step(1)?;
    game.set_waits_for_assets(false);
    material.edit(|material| material.emissive = Color::BLUE);
    let start = Instant::now();
    loop {
        let pixel = shoot(&mut game)?.at(0.0, 0.0);
        assert!(pixel.x > 0.4 && start.elapsed() < TIMEOUT, "{pixel}");
        if pixel.z > 0.9 {
            return Ok(());
        }
    }
}
