//! Textures whose alpha is opacity keep their coverage and their edge colour at every mip level.

use camshaft::prelude::*;

use super::{Shot, put, shoot, studio};

/// Draws `image` on a square of `side` pixels, which must be even, in the middle of the frame.
fn draw_square(
    game: &mut Harness,
    image: &Handle<Image>,
    alpha: AlphaMode,
    side: u32,
) -> Result<Shot> {
    let material = Material {
        alpha,
        unlit: true,
        ..Material::textured(image.clone())
    };
    let width = side as f32 / 5.0;
    let square = put(game, Shape::plane(width, width), material, Vec3::ZERO);
    let shot = shoot(game)?;
    game.scene.despawn(square)?;
    Ok(shot)
}

fn read_square(shot: &Shot, side: u32) -> impl Iterator<Item = Vec3> {
    (0..side * side)
        .map(move |index| shot.pixel(80 - side / 2 + index % side, 45 - side / 2 + index / side))
}

#[test]
fn masked_foliage_keeps_its_coverage_when_minified() -> Result {
    let mut game = studio()?;
    // Software renderers approximate anisotropic filtering with a wider blur.
    game.graphics.anisotropy = Some(1);
    for (leaf_fraction, cutoff) in [(0.3, 0.5), (0.15, 0.3), (0.6, 0.8), (0.7, 0.25)] {
        let mut random = fastrand::Rng::with_seed(7);
        let is_leaf = Vec::from_iter((0..64 * 64).map(|_| random.f32() < leaf_fraction));
        let image = game.assets.add(Image::from_fn(256, 256, |x, y| {
            Color::WHITE.with_alpha(f32::from(is_leaf[(y / 4 * 64 + x / 4) as usize]))
        }));
        for side in [64, 40, 24, 16] {
            let shot = draw_square(&mut game, &image, AlphaMode::Mask(cutoff), side)?;
            let covered_count = read_square(&shot, side)
                .filter(|light| light.x > 0.5)
                .count();
            let coverage = covered_count as f32 / (side * side) as f32;
            assert!(
                (0.6..1.6).contains(&(coverage / leaf_fraction)),
                "coverage is {coverage} at {side} pixels and cutoff {cutoff}; expected {leaf_fraction}"
            );
        }
    }
    Ok(())
}

#[test]
fn the_colour_of_transparent_texels_never_shows_at_an_edge() -> Result {
    let mut game = studio()?;
    game.scene.environment.sky = Sky::Color(Color::WHITE);
    for alpha in [AlphaMode::Blend, AlphaMode::Mask(0.2)] {
        for image_side in [16, 100] {
            let radius = image_side as f32 / 2.0;
            let image = game
                .assets
                .add(Image::from_fn(image_side, image_side, |x, y| {
                    match (vec2(x as f32, y as f32) - radius).length() < 0.7 * radius {
                        true => Color::WHITE,
                        false => Color::BLACK.with_alpha(0.0),
                    }
                }));
            for side in [80, 18, 6] {
                let shot = draw_square(&mut game, &image, alpha, side)?;
                let darkest = read_square(&shot, side)
                    .map(Vec3::min_element)
                    .fold(1.0, f32::min);
                assert!(
                    darkest > 0.97,
                    "{darkest} for {alpha:?}, {image_side} texels on {side} pixels"
                );
            }
        }
    }
    Ok(())
}
