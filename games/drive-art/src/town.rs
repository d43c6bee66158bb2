//! The level: a grid of streets, a yard full of ramps, and a circuit round it through the fields.
//!
//! The game reads it by the names of its pieces, which `games/drive/src/town.rs` lists.

mod blocks;
mod circuit;
mod countryside;
mod streets;
mod stunts;

use std::f32::consts::{FRAC_PI_2, PI};

use camshaft::prelude::*;

use crate::{models::buildings, piece::Piece};
pub use streets::walkways;

pub const CENTER: Vec3 = vec3(15.0, 0.0, 0.0);
/// The side of the square round `CENTER` that the map shows.
pub const MAP_SIZE: f32 = 400.0;
const ROAD_WIDTH: f32 = 12.0;
/// From one street to the next.
const PITCH: f32 = 50.0;
const BLOCK: f32 = PITCH - ROAD_WIDTH;
const KERB: f32 = 0.12;
const FARM: Vec3 = vec3(190.0, -0.05, 20.0);

// Headings.
const NORTH: f32 = 0.0;
const WEST: f32 = FRAC_PI_2;
const SOUTH: f32 = PI;
const EAST: f32 = -FRAC_PI_2;

/// Places to stop at. Each is in the right-hand lane, with its door on the right.
const ADDRESSES: [(&str, f32, f32, f32); 9] = [
    ("Depot", 3.0, 34.0, NORTH),
    ("Bakery", -67.0, -53.0, WEST),
    ("Clock tower", -33.0, 47.0, WEST),
    ("Stunt yard", 142.0, -35.0, NORTH),
    ("Park", -97.0, -17.0, NORTH),
    ("Hotel", 33.0, -97.0, EAST),
    ("Bookshop", -147.0, 67.0, NORTH),
    ("Farm", 173.5, 20.0, NORTH),
    ("Cinema", -53.0, -83.0, SOUTH),
];

/// The north-west and south-east crossroads of the loop that each patrol drives.
const BEATS: [[(f32, f32); 2]; 3] = [
    [(-100.0, -50.0), (-50.0, 50.0)],
    [(-50.0, -100.0), (50.0, 0.0)],
    [(-150.0, 0.0), (50.0, 100.0)],
];

pub fn build() -> Result<Vec<Piece>> {
    let farm = buildings::house(1, 0xB8483A, 0x4A3A2C).at(FARM);
    let mut pieces = vec![
        farm,
        Piece::empty("Map").at(CENTER).scaled(Vec3::splat(MAP_SIZE)),
    ];
    pieces.extend(
        ADDRESSES
            .map(|(name, x, z, heading)| Piece::empty(name).at(vec3(x, 0.0, z)).rotated(heading)),
    );
    pieces.extend(BEATS.map(beat));
    pieces.extend(streets::build());
    pieces.extend(blocks::build());
    pieces.extend(stunts::build());
    pieces.extend(circuit::build()?);
    pieces.extend(countryside::build(&pieces));
    Ok(pieces)
}

/// Clockwise, in the right-hand lane.
fn beat([(west, north), (east, south)]: [(f32, f32); 2]) -> Piece {
    let (west, north, east, south) = (west + 3.0, north + 3.0, east - 3.0, south - 3.0);
    let corners = [(west, south), (west, north), (east, north), (east, south)];
    Piece::empty("Beat").with(corners.map(|(x, z)| Piece::empty("Corner").at(vec3(x, 0.0, z))))
}

/// The crossroads in a column and a row, counted from the north-west.
fn crossroads(column: usize, row: usize) -> Vec3 {
    vec3(column as f32 - 3.0, 0.0, row as f32 - 2.0) * PITCH
}

fn grid(columns: usize, rows: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

/// The middle of the block to the south-east of a crossroads.
fn block_center(column: usize, row: usize) -> Vec3 {
    crossroads(column, row) + vec3(PITCH / 2.0, KERB, PITCH / 2.0)
}
