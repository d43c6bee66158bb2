//! Single things, built from shapes. Each stands on its origin and faces -Z.

pub mod buildings;
mod car;
mod person;
pub mod plants;
pub mod props;

use std::f32::consts::FRAC_PI_2;

use camshaft::prelude::*;

pub use car::{courier_car, patrol_car};
pub use person::person;
pub use props::marker;

/// A box of one colour that stands on the origin.
fn block(width: f32, height: f32, depth: f32, color: u32) -> Mesh {
    Shape::cuboid(width, height, depth)
        .moved(0.0, height / 2.0, 0.0)
        .colored(Color::hex(color))
}

/// An upright picture that faces +Z.
pub fn panel(width: f32, height: f32, repeats: Vec2) -> Mesh {
    Shape::plane_with(width, height, repeats).rotated(Quat::from_rotation_x(FRAC_PI_2))
}

fn both_sides(right: Mesh) -> Mesh {
    Mesh::join([right.clone().scaled(-1.0, 1.0, 1.0), right])
}

/// One side of a square thing, on all four.
fn all_round(side: Mesh) -> Mesh {
    Mesh::join((0..4).map(|turn| {
        side.clone()
            .rotated(Quat::from_rotation_y(turn as f32 * FRAC_PI_2))
    }))
}
