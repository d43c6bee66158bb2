//! The ground, with its hills, trees and rocks.

use std::f32::consts::TAU;

use camshaft::math::glam::FloatExt;
use camshaft::prelude::*;
use fastrand::Rng;

use super::CENTER;
use crate::{
    finish::GRASS,
    models::plants,
    piece::{Piece, flatten},
};

const SIZE: f32 = 1000.0;
/// The ground is level this far from the middle.
const VALLEY: f32 = 220.0;

/// Nothing grows near what has been `built`.
pub fn build(built: &[Piece]) -> Vec<Piece> {
    let mut ground = Shape::terrain(SIZE, 50, height);
    ground.uvs.iter_mut().for_each(|uv| *uv *= SIZE / 9.0);
    // Broad patches of colour hide the repeats of the texture.
    let tone = |point: &Vec3| {
        let dry = 0.5 + 0.5 * waves(point.x * 3.1, point.z * 3.1);
        [0.62 + 0.38 * dry, 0.75 + 0.15 * dry, 0.8, 1.0]
    };
    ground.colors = ground.positions.iter().map(tone).collect();
    let mut pieces = vec![Piece::new("Ground", [(ground, GRASS)]).at(CENTER)];

    let triangles = flatten(built)
        .into_iter()
        .flat_map(|(piece, matrix)| piece.triangles(matrix));
    let taken = Vec::from_iter(triangles.map(|corners| Aabb::around(corners).grown(6.0)));
    let (pine, oak, maple, rock) = (
        plants::pine(),
        plants::broadleaf(0x5E9A3A),
        plants::broadleaf(0xD99A2E),
        plants::rock(),
    );
    let mix = [&pine, &pine, &pine, &pine, &oak, &oak, &oak, &maple, &rock];
    let mut random = Rng::with_seed(3);
    for _ in 0..1400 {
        let Vec2 { x, y: z } =
            Vec2::from_angle(random.f32() * TAU) * 340.0 * random.f32().powf(0.55);
        let position = CENTER + vec3(x, height(x, z) - 0.2, z);
        let in_wood = waves(z * 2.3, x * 2.3) > random.f32() - 0.8;
        if in_wood && !taken.iter().any(|area| area.contains(position)) {
            let plant = mix[random.usize(..mix.len())]
                .at(position)
                .rotated(random.f32() * TAU);
            pieces.push(plant.scaled(Vec3::splat(0.9 + 0.8 * random.f32())));
        }
    }
    pieces
}

/// Rolls between about -1 and 1.
fn waves(x: f32, z: f32) -> f32 {
    0.6 * (x * 0.017 + 1.0).sin() * (z * 0.014).cos() + 0.4 * (x * 0.023 - z * 0.031).sin()
}

/// The valley's floor is a little below the roads.
fn height(x: f32, z: f32) -> f32 {
    FloatExt::smoothstep(x.hypot(z), VALLEY, VALLEY + 220.0) * (38.0 + 22.0 * waves(x, z)) - 0.05
}
