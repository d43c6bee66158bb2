//! Bakes where cars may drive and where people may walk.

use camshaft::{
    ai::{BakeSettings, NavLayout},
    math::Affine3A,
    prelude::*,
};

use crate::{
    piece::{Piece, flatten},
    town,
};

pub fn roads(town: &[Piece]) -> Result<NavLayout> {
    let mut ground = Vec::new();
    for (piece, matrix) in flatten(town) {
        match piece.name {
            "Road" => ground.extend(piece.triangles(matrix)),
            "Ramp" => ground.extend(obstacle(matrix)),
            _ => {}
        }
    }
    bake(&ground, 2.0, 0.4)
}

pub fn pavements(town: &[Piece]) -> Result<NavLayout> {
    let mut ground = Vec::from_iter(town::walkways().triangles(Affine3A::IDENTITY));
    let level = Aabb::around(ground.iter().flatten().copied());
    for (piece, matrix) in flatten(town) {
        let foot = Vec3::from(matrix.translation).with_y(level.center().y);
        if matches!(piece.name, "Solid" | "Ramp") && level.contains(foot) {
            ground.extend(obstacle(matrix));
        }
    }
    bake(&ground, 0.4, 0.2)
}

fn bake(ground: &[[Vec3; 3]], radius: f32, cell_size: f32) -> Result<NavLayout> {
    let settings = BakeSettings {
        radius,
        cell_size: Some(cell_size),
        ..BakeSettings::default()
    };
    Ok(NavLayout::bake(ground, &settings)?)
}

/// A lid over the ground plan of a unit box. It is too low to pass under, and faces down so that it
/// is no floor itself.
fn obstacle(matrix: Affine3A) -> Vec<[Vec3; 3]> {
    let lid = Shape::plane(1.0, 1.0);
    lid.triangles(matrix)
        .map(|[a, b, c]| [a, c, b].map(|corner| corner.with_y(1.2)))
        .collect()
}
