//! The yard inside the circuit, and the jump in the main street.

use camshaft::prelude::*;

use super::{EAST, NORTH, ROAD_WIDTH, SOUTH, WEST};
use crate::{
    finish::*,
    models::props::{self, CRATE_SIZE},
    piece::Piece,
};

pub fn build() -> Vec<Piece> {
    let slabs = Shape::plane_with(80.0, 120.0, vec2(5.0, 7.5)).colored(Color::hex(0xCFD2D8));
    let lane = |length| {
        Piece::new(
            "Road",
            [(
                Shape::plane_with(ROAD_WIDTH, length, vec2(1.0, 1.0)),
                ASPHALT,
            )],
        )
    };
    let mut pieces = vec![
        Piece::new("Road", [(slabs, PAVING)]).at(vec3(110.0, 0.0, 5.0)),
        lane(14.0).at(vec3(63.0, 0.0, 0.0)).rotated(EAST),
        // Its far end lies just under the circuit.
        lane(20.0).at(vec3(160.0, -0.02, 45.0)).rotated(EAST),
        props::ball()
            .at(vec3(92.0, 1.8, 30.0))
            .scaled(Vec3::splat(1.8)),
    ];

    let ramp = props::ramp();
    // The first lies straight ahead of the car, with a wall of crates beyond it.
    let ramps = [
        (3.7, -20.0, NORTH, vec3(4.2, 1.0, 9.0)),
        (92.0, 0.0, EAST, vec3(8.0, 1.6, 10.0)),
        (120.0, 32.0, NORTH, vec3(9.0, 3.0, 14.0)),
        (120.0, -20.0, SOUTH, vec3(9.0, 3.0, 14.0)),
    ];
    pieces.extend(
        ramps.map(|(x, z, heading, size)| ramp.at(vec3(x, 0.0, z)).rotated(heading).scaled(size)),
    );

    let wooden = props::wooden_crate();
    for (x, z, heading, rows) in [
        (3.6, -80.0, NORTH, 4),
        (134.0, 0.0, WEST, 6),
        (90.0, -35.0, NORTH, 5),
    ] {
        pieces.extend(crates(&wooden, vec3(x, 0.0, z), heading, rows));
    }

    let cone = props::traffic_cone();
    let slalom = (0..8).map(|step| vec3(80.0 + step as f32 * 8.5, 0.0, 57.0));
    let before_crates = (0..4).map(|step| vec3(5.4, 0.0, -63.0 - step as f32 * 4.0));
    pieces.extend(
        slalom
            .chain(before_crates)
            .map(|position| cone.at(position)),
    );

    let lamp = props::lamp_post();
    for z in [-45.0, -15.0, 15.0, 35.0, 60.0] {
        pieces.extend([
            lamp.at(vec3(70.5, 0.0, z)).rotated(EAST),
            lamp.at(vec3(149.5, 0.0, z)).rotated(WEST),
        ]);
    }
    pieces
}

/// A pyramid, one crate thick.
pub fn crates(wooden: &Piece, foot: Vec3, heading: f32, rows: u32) -> Vec<Piece> {
    let cells = (0..rows).flat_map(|row| (row..rows).map(move |column| (row, column)));
    let stacked = cells.map(|(row, column)| {
        let across = column as f32 - (row + rows - 1) as f32 / 2.0;
        let offset = vec3(across * 1.08, row as f32, 0.0) * CRATE_SIZE;
        wooden.at(foot + offset.rotate_y(heading)).rotated(heading)
    });
    stacked.collect()
}
