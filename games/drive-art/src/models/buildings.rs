//! Houses with shops below, and the clock tower.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use camshaft::prelude::*;

use super::{all_round, block, panel};
use crate::{finish::*, piece::Piece};

/// The side of a house: five windows.
pub const HOUSE: f32 = 14.5;
const SHOP_HEIGHT: f32 = 3.8;
const STOREY: f32 = 3.1;
const STONE: u32 = 0xE6E1D6;

/// `storeys` counts those above the shop.
pub fn house(storeys: u32, wall_color: u32, awning_color: u32) -> Piece {
    let (upper, half) = (storeys as f32 * STOREY, HOUSE / 2.0);
    let top = SHOP_HEIGHT + upper;
    // The picture is four windows by four.
    let wall =
        panel(HOUSE, upper, vec2(5.0, storeys as f32) / 4.0).moved(0.0, top - upper / 2.0, half);
    let windows =
        [-4.0, 4.0].map(|x| panel(5.0, 2.2, vec2(0.5 * x / 4.0, 1.0)).moved(x, 1.7, half + 0.03));
    let awnings = [-4.0, 4.0].map(|x| {
        Shape::wedge(5.4, 0.6, 1.2)
            .moved(x, 3.05, half + 0.6)
            .colored(Color::hex(awning_color))
    });
    let door = panel(1.4, 2.5, Vec2::ONE)
        .moved(0.0, 1.25, half + 0.04)
        .colored(Color::hex(awning_color));
    let door_frame = panel(1.8, 2.7, Vec2::ONE)
        .moved(0.0, 1.35, half + 0.02)
        .colored(Color::hex(STONE));
    let ledge = |y, overhang: f32| {
        block(HOUSE + overhang, 0.35, HOUSE + overhang, STONE).moved(0.0, y, 0.0)
    };
    let roof = if storeys <= 3 {
        let chimney = block(0.9, 3.6, 1.4, 0x9A5A48).moved(3.5, 0.0, 2.0);
        Mesh::join([
            pyramid(
                half + 0.5,
                3.8,
                3.0,
                if storeys == 3 { 0x55606E } else { 0xB5553A },
            ),
            chimney,
        ])
    } else {
        block(5.0, 2.2, 4.0, 0x8A8F98).moved(2.0, 0.0, -2.0)
    };
    let details = [
        block(HOUSE, SHOP_HEIGHT, HOUSE, wall_color),
        block(HOUSE + 0.04, 0.5, HOUSE + 0.04, 0x8C8880),
        all_round(Mesh::join(awnings.into_iter().chain([door, door_frame]))),
        ledge(SHOP_HEIGHT - 0.25, 0.3),
        ledge(top - 0.2, 0.7),
        roof.moved(0.0, top + 0.15, 0.0),
    ];
    let parts = [
        (all_round(wall).colored(Color::hex(wall_color)), FACADE),
        (Mesh::join(details), PLAIN),
        (all_round(Mesh::join(windows)), SHOP_WINDOW),
    ];
    Piece::new("Building", parts).solid(HOUSE, top, HOUSE)
}

pub fn clock_tower() -> Piece {
    let dial = Shape::cylinder_with(1.9, 0.2, 20)
        .rotated(Quat::from_rotation_x(FRAC_PI_2))
        .moved(0.0, 21.0, 3.0);
    let hands = [(1.6, -FRAC_PI_4), (1.1, 1.0)].map(|(length, angle)| {
        block(0.2, length, 0.1, 0x22262C)
            .rotated(Quat::from_rotation_z(angle))
            .moved(0.0, 21.0, 3.12)
    });
    let openings = [
        (0.0, 1.8, 3.0, 3.42),
        (7.5, 0.8, 2.4, 2.72),
        (13.0, 0.8, 2.4, 2.72),
    ]
    .map(|(y, width, height, z)| {
        panel(width, height, Vec2::ONE)
            .moved(0.0, y + height / 2.0, z)
            .colored(Color::hex(0x343A48))
    });
    let corner = block(0.7, 18.0, 0.7, STONE).moved(2.5, 0.0, 2.5);
    let walls = [
        block(6.8, 4.2, 6.8, STONE),
        block(5.4, 18.0, 5.4, 0xC2694A),
        block(6.8, 0.5, 6.8, STONE).moved(0.0, 17.8, 0.0),
        block(6.0, 6.0, 6.0, 0xD8C8A8).moved(0.0, 18.0, 0.0),
        pyramid(3.6, 8.0, 0.05, 0x4A9C88).moved(0.0, 24.0, 0.0),
        all_round(Mesh::join(
            hands.into_iter().chain(openings).chain([corner]),
        )),
    ];
    let dials = (all_round(dial), glowing("Dial", 0xFFE9C4, 1.0));
    Piece::new("Building", [(Mesh::join(walls), PLAIN), dials]).solid(6.8, 24.0, 6.8)
}

/// A hipped roof, whose ridge reaches `ridge` each way.
fn pyramid(half: f32, height: f32, ridge: f32, color: u32) -> Mesh {
    let section =
        |y: f32, x: f32, z: f32| [(x, z), (x, -z), (-x, -z), (-x, z)].map(|(x, z)| vec3(x, y, z));
    Shape::loft(&[section(0.0, half, half), section(height, ridge, 0.05)])
        .faceted()
        .colored(Color::hex(color))
}
