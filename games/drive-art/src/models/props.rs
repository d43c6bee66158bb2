//! Street furniture, and things to jump off or to hit.

use std::f32::consts::{FRAC_PI_4, PI};

use camshaft::prelude::*;

use super::{all_round, block, both_sides, panel};
use crate::{finish::*, piece::Piece};

pub const CRATE_SIZE: f32 = 1.1;
const IRON: u32 = 0x2B3440;

/// Its arm reaches forwards.
pub fn lamp_post() -> Piece {
    let post = Shape::lathe(
        &[
            vec2(0.06, 6.0),
            vec2(0.09, 1.0),
            vec2(0.16, 0.9),
            vec2(0.16, 0.0),
        ],
        8,
    );
    let arm = Shape::cuboid(0.08, 0.08, 1.5).moved(0.0, 5.96, -0.7);
    let shade = Shape::cone_with(0.36, 0.26, 10).moved(0.0, 5.95, -1.6);
    let iron = Mesh::join([post, arm, shade]).colored(Color::hex(IRON));
    let bulb = Shape::sphere_with(0.18, 4, 8).moved(0.0, 5.8, -1.6);
    Piece::new("Lamp post", [(iron, PLAIN), (bulb, LAMP)])
        .solid(0.32, 6.0, 0.32)
        .with([Piece::empty("Bulb").at(vec3(0.0, 5.5, -1.6))])
}

pub fn bench() -> Piece {
    let slat = |y, z| block(1.8, 0.12, 0.05, 0xA8703C).moved(0.0, y, z);
    let frame = Mesh::join([
        block(0.07, 0.42, 0.5, IRON),
        block(0.07, 0.9, 0.06, IRON).moved(0.0, 0.0, 0.27),
    ]);
    let seat = block(1.8, 0.06, 0.5, 0xA8703C).moved(0.0, 0.42, 0.0);
    let parts = [
        both_sides(frame.moved(0.75, 0.0, 0.0)),
        seat,
        slat(0.58, 0.22),
        slat(0.76, 0.22),
    ];
    Piece::new("Bench", [(Mesh::join(parts), PLAIN)]).solid(1.8, 0.8, 0.55)
}

pub fn bin() -> Piece {
    let lid = block(0.62, 0.08, 0.62, IRON).moved(0.0, 0.85, 0.0);
    Piece::new(
        "Bin",
        [(Mesh::join([block(0.55, 0.85, 0.55, 0x2E7D55), lid]), PLAIN)],
    )
    .solid(0.55, 0.93, 0.55)
}

pub fn wooden_crate() -> Piece {
    let wood = Shape::cube(CRATE_SIZE).moved(0.0, CRATE_SIZE / 2.0, 0.0);
    Piece::new("Crate", [(wood, WOOD)]).solid(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE)
}

pub fn traffic_cone() -> Piece {
    let cone = Shape::cone_with(0.24, 0.8, 12)
        .moved(0.0, 0.4, 0.0)
        .colored(Color::hex(0xFF5E14));
    let band = Shape::lathe(&[vec2(0.08, 0.56), vec2(0.13, 0.39)], 12).colored(Color::WHITE);
    Piece::new(
        "Cone",
        [(
            Mesh::join([cone, band, block(0.52, 0.06, 0.52, 0xFF5E14)]),
            PLAIN,
        )],
    )
    .solid(0.42, 0.7, 0.42)
}

/// Its radius is 1, to be scaled.
pub fn ball() -> Piece {
    Piece::new("Ball", [(Shape::sphere_with(1.0, 12, 20), CHEVRONS)])
}

/// One metre each way, to be scaled.
pub fn ramp() -> Piece {
    let frame = Shape::wedge(1.0, 1.0, 1.0)
        .moved(0.0, 0.5, 0.0)
        .colored(Color::hex(0x4A4F58));
    let deck = Shape::plane(1.0, 2_f32.sqrt())
        .rotated(Quat::from_rotation_x(FRAC_PI_4))
        .moved(0.0, 0.51, 0.0);
    Piece::new("Ramp", [(frame, PLAIN), (deck, CHEVRONS)])
}

pub fn fountain() -> Piece {
    let sharp = |outline: &[(f32, f32)]| {
        Shape::lathe(
            &Vec::from_iter(outline.iter().map(|&point| point.into())),
            12,
        )
        .faceted()
    };
    let basin = sharp(&[(3.6, 0.4), (3.6, 0.75), (4.1, 0.75), (4.1, 0.0)]);
    let bowl = sharp(&[(0.0, 3.0), (0.25, 2.2), (1.6, 2.2), (0.4, 1.6), (0.6, 0.4)]);
    let water = Shape::cylinder_with(3.7, 0.1, 12)
        .moved(0.0, 0.5, 0.0)
        .colored(Color::hex(0x48A8D0));
    Piece::new(
        "Fountain",
        [
            (
                Mesh::join([basin, bowl]).colored(Color::hex(0xE6E1D6)),
                PLAIN,
            ),
            (water, WATER),
        ],
    )
    .solid(7.2, 0.75, 7.2)
    .with([Piece::empty("Spout").at(Vec3::Y * 3.0)])
}

/// A market stall under a striped roof.
pub fn stall(color: u32) -> Piece {
    let posts = all_round(block(0.1, 2.4, 0.1, 0x6B4A32).moved(1.3, 0.0, 1.3));
    let stripes = (0..7).map(|stripe| {
        let cloth = Color::hex(if stripe % 2 == 0 { color } else { 0xF5F3EC });
        let slope = Shape::wedge(0.46, 0.8, 1.7)
            .moved((stripe - 3) as f32 * 0.46, 2.75, 0.85)
            .colored(cloth);
        Mesh::join([slope.clone().scaled(1.0, 1.0, -1.0), slope])
    });
    let goods = [(-0.8, 0xE0482C), (0.0, 0x7CB342), (0.8, 0xF2B22C)]
        .map(|(x, color)| block(0.65, 0.2, 2.0, color).moved(x, 0.9, 0.0));
    let parts = [posts, block(2.6, 0.9, 2.4, 0xA8703C)]
        .into_iter()
        .chain(stripes)
        .chain(goods);
    Piece::new("Stall", [(Mesh::join(parts), PLAIN)]).solid(2.7, 2.4, 2.7)
}

/// The arch over the start line, and the line itself.
pub fn gantry(road_width: f32) -> Piece {
    let span = road_width + 1.4;
    let beam = block(span, 1.5, 0.3, 0xD8352A).moved(0.0, 5.75, 0.0);
    let banner = panel(12.0, 1.2, vec2(10.0, 1.0)).moved(0.0, 6.5, 0.16);
    let line =
        Shape::plane_with(road_width, 1.2, vec2(road_width / 1.2, 1.0)).moved(0.0, 0.012, 0.0);
    let flags = Mesh::join([
        banner.clone().rotated(Quat::from_rotation_y(PI)),
        banner,
        line,
    ]);
    let post = Piece::new("Post", [(block(0.4, 7.4, 0.4, 0xD8352A), PLAIN)]).solid(0.4, 7.4, 0.4);
    Piece::new("Gantry", [(beam, PLAIN), (flags, CHEQUER)])
        .with([-0.5, 0.5].map(|side| post.at(Vec3::X * side * span)))
}

/// One metre each way, round its origin.
pub fn parcel() -> Piece {
    let tape = Color::hex(0xF5EBD0);
    let parts = [
        Shape::cube(1.0).colored(Color::hex(0xD09A58)),
        Shape::cuboid(0.16, 1.02, 1.02).colored(tape),
        Shape::cuboid(1.02, 1.02, 0.16).colored(tape),
    ];
    Piece::new("Parcel", [(Mesh::join(parts), PLAIN)])
}

/// Where a parcel is wanted: a ring on the road, under a beam that shows over the roofs.
pub fn marker() -> Vec<Piece> {
    const AMBER: u32 = 0xFFB020;
    // A tube that fades upwards and downwards from its middle height.
    let fading = |radius: f32, heights: [f32; 3], alpha: f32| {
        let mut tube = Shape::lathe(&heights.map(|y| vec2(radius, y)), 32);
        let color = |point: &Vec3| {
            Color::hex(AMBER).with_alpha(if point.y == heights[1] { alpha } else { 0.0 })
        };
        tube.colors = tube
            .positions
            .iter()
            .map(|point| color(point).to_linear().into())
            .collect();
        tube
    };
    let ring = Shape::lathe(&[vec2(3.7, 0.15), vec2(4.0, 0.15)], 32).colored(Color::hex(AMBER));
    let beams = Mesh::join([
        fading(4.0, [1.3, 0.1, 0.0], 0.3),
        fading(0.6, [70.0, 12.0, 4.4], 0.4),
    ]);
    vec![
        Piece::new(
            "Ring",
            [(ring, glowing("Ring", AMBER, 1.6)), (beams, GHOSTLY)],
        ),
        parcel().at(Vec3::Y * 3.6),
    ]
}
