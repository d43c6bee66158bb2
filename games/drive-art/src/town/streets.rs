//! The grid of streets, with its crossings.

use camshaft::prelude::*;

use super::{BLOCK, KERB, PITCH, ROAD_WIDTH, WEST, block_center, crossroads, grid};
use crate::{finish::*, piece::Piece};

/// From the middle of a street's length to the middle of each zebra crossing.
const CROSSING: f32 = 16.6;

pub fn build() -> Vec<Piece> {
    let asphalt =
        |length: f32| Shape::plane_with(ROAD_WIDTH, length, vec2(1.0, length / ROAD_WIDTH));
    let junction = Piece::new("Road", [(asphalt(ROAD_WIDTH), ASPHALT)]);
    let ends = [-1.0, 1.0].map(|end| asphalt(5.0).moved(0.0, 0.0, end * (BLOCK - 5.0) / 2.0));
    let stripes = grid(9, 2).map(|(stripe, end)| {
        Shape::plane(0.6, 2.8).moved(
            (stripe as f32 - 4.0) * 1.2,
            0.008,
            (end as f32 * 2.0 - 1.0) * CROSSING,
        )
    });
    let street = Piece::new(
        "Road",
        [
            (
                Shape::plane_with(ROAD_WIDTH, BLOCK - 10.0, vec2(1.0, 2.0)),
                ROAD,
            ),
            (Mesh::join(ends), ASPHALT),
            (Mesh::join(stripes).colored(Color::hex(0xDDDBD4)), PLAIN),
        ],
    );

    let junctions = grid(5, 5).map(|(column, row)| junction.at(crossroads(column, row)));
    let north_south =
        grid(5, 4).map(|(column, row)| street.at(crossroads(column, row) + Vec3::Z * PITCH / 2.0));
    let east_west = grid(4, 5).map(|(column, row)| {
        street
            .at(crossroads(column, row) + Vec3::X * PITCH / 2.0)
            .rotated(WEST)
    });
    junctions.chain(north_south).chain(east_west).collect()
}

/// Where people walk: each block but for the furniture along its kerb, and the crossings between blocks.
pub fn walkways() -> Mesh {
    let mut meshes = Vec::new();
    for (column, row) in grid(4, 4) {
        let mut add = |mesh: Mesh| {
            meshes.push(mesh.transformed(Transform::from_position(block_center(column, row))))
        };
        add(Shape::plane(BLOCK - 2.4, BLOCK - 2.4));
        for end in [-CROSSING, CROSSING] {
            if column < 3 {
                add(Shape::plane(ROAD_WIDTH + 4.0, 2.6).moved(PITCH / 2.0, -KERB, end));
            }
            if row < 3 {
                add(Shape::plane(2.6, ROAD_WIDTH + 4.0).moved(end, -KERB, PITCH / 2.0));
            }
        }
    }
    Mesh::join(meshes)
}
