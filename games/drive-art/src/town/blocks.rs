//! What stands between the streets.

use std::f32::consts::FRAC_PI_2;

use camshaft::prelude::*;
use fastrand::Rng;

use super::{BLOCK, EAST, KERB, WEST, block_center, grid, stunts};
use crate::{
    finish::*,
    models::{
        buildings::{self, HOUSE},
        plants, props,
    },
    piece::Piece,
};

/// Houses, tall houses, the park, the market square and a playground for cars. North is up.
const PLAN: [&[u8; 4]; 4] = [b"hhTT", b"hPTh", b"hhMh", b"hRhh"];

/// Storeys, and the colours of walls and awnings. The last four are tall.
const HOUSES: [(u32, u32, u32); 11] = [
    (1, 0xF6D9A0, 0xC8382E),
    (1, 0xBFDCE8, 0x2A5CA8),
    (2, 0xF2A88C, 0x1F7A5A),
    (2, 0xFFF6E6, 0xC8382E),
    (2, 0xB8D8A0, 0xE09A1E),
    (3, 0xE8B8B4, 0x2A5CA8),
    (3, 0xF4C26E, 0x1F7A5A),
    (4, 0xC87860, 0x2B3440),
    (5, 0xF0E4D0, 0x8A2A48),
    (6, 0x9CC0D8, 0xE09A1E),
    (8, 0xD8D0E0, 0x1F7A5A),
];

pub fn build() -> Vec<Piece> {
    let houses = HOUSES.map(|(storeys, walls, awnings)| buildings::house(storeys, walls, awnings));
    let trees = [0x5E9A3A, 0x78AC40, 0xE8A0B4].map(plants::broadleaf);
    let (pavement, furniture) = (
        pavement(),
        [props::lamp_post(), props::bench(), props::bin()],
    );
    let mut random = Rng::with_seed(12);

    let mut pieces = Vec::new();
    for (column, row) in grid(4, 4) {
        let mut block = match PLAN[row][column] {
            b'h' => four_of(&houses[..8], &mut random),
            b'T' => four_of(&houses[6..], &mut random),
            b'P' => park(&trees),
            b'M' => market(),
            _ => playground(),
        };
        let [lamp, bench, bin] = &furniture;
        let (edge, tree) = (
            0.7 - BLOCK / 2.0,
            trees[random.usize(..3)].clone().scaled(Vec3::splat(0.8)),
        );
        let kerbside = [
            (lamp, -11.5),
            (lamp, 11.5),
            (&tree, 0.0),
            (bench, -3.0),
            (bin, 2.4),
        ];
        block.extend(on_all_sides(
            &kerbside.map(|(piece, x)| piece.at(vec3(x, 0.0, edge))),
        ));
        block.push(pavement.clone());
        pieces.extend(
            block
                .iter()
                .map(|piece| piece.at(piece.place.position + block_center(column, row))),
        );
    }
    pieces
}

/// Its top is at its origin.
fn pavement() -> Piece {
    let slabs =
        Shape::plane_with(BLOCK - 0.6, BLOCK - 0.6, Vec2::splat(10.0)).moved(0.0, 0.006, 0.0);
    let kerb = Shape::cuboid(BLOCK, 2.0 * KERB, BLOCK)
        .moved(0.0, -KERB, 0.0)
        .colored(Color::hex(0xB0AEA8));
    Piece::new("Pavement", [(slabs, PAVING), (kerb, PLAIN)])
}

fn on_all_sides(pieces: &[Piece]) -> Vec<Piece> {
    let turned = grid(pieces.len(), 4).map(|(index, side)| {
        let (piece, yaw) = (&pieces[index], side as f32 * FRAC_PI_2);
        piece.at(piece.place.position.rotate_y(yaw)).rotated(yaw)
    });
    turned.collect()
}

/// Four different houses.
fn four_of(houses: &[Piece], random: &mut Rng) -> Vec<Piece> {
    let mut choice = Vec::from_iter(houses);
    random.shuffle(&mut choice);
    let lot = vec3(1.0, 0.0, 1.0) * (HOUSE / 2.0 + 0.45);
    let yaws = (0..4).map(|side| side as f32 * FRAC_PI_2);
    yaws.zip(choice)
        .map(|(yaw, house)| house.at(lot.rotate_y(yaw)).rotated(yaw))
        .collect()
}

fn park([green, lime, blossom]: &[Piece; 3]) -> Vec<Piece> {
    let lawn = Piece::new(
        "Lawn",
        [(Shape::plane_with(12.5, 12.5, Vec2::splat(1.5)), GRASS)],
    );
    let mut pieces = on_all_sides(&[
        lawn.at(vec3(9.2, 0.02, 9.2)),
        green.at(vec3(12.5, 0.0, 6.0)),
        blossom.at(vec3(11.5, 0.0, 12.5)).scaled(Vec3::splat(1.2)),
        lime.at(vec3(6.0, 0.0, 11.0)),
    ]);
    pieces.push(props::fountain());
    pieces
}

fn market() -> Vec<Piece> {
    let stalls = [(0xC8382E, 11.5, 6.0), (0x1F7A5A, 11.5, 11.5)]
        .map(|(color, x, z)| props::stall(color).at(vec3(x, 0.0, z)));
    let mut pieces = on_all_sides(&stalls);
    pieces.extend(on_all_sides(&[props::lamp_post().at(vec3(0.0, 0.0, -7.0))]));
    pieces.push(buildings::clock_tower());
    pieces
}

fn playground() -> Vec<Piece> {
    let ramp = props::ramp().scaled(vec3(7.0, 1.8, 9.0));
    let mut pieces = vec![
        ramp.at(vec3(-7.0, 0.0, -7.0)).rotated(EAST),
        ramp.at(vec3(7.0, 0.0, 7.0)).rotated(WEST),
    ];
    pieces.extend(stunts::crates(
        &props::wooden_crate(),
        vec3(12.0, 0.0, -7.0),
        WEST,
        4,
    ));
    pieces
}
