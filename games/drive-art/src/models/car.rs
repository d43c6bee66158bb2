//! The cars. They share a body, and differ in paint and in what is on the roof.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use camshaft::prelude::*;

use super::{block, both_sides, props};
use crate::{
    finish::{ALLOY, GHOSTLY, GLASS, PAINT, PLAIN, glowing},
    piece::Piece,
};

const WHEEL_RADIUS: f32 = 0.36;
/// From the middle of the car to each axle.
const AXLE: f32 = 1.32;
const BLACK: Color = Color::hex(0x26272C);
const STRIPE: Color = Color::hex(0xF5F3EC);
const ARCH_RADIUS: f32 = WHEEL_RADIUS + 0.07;
const FLOOR: f32 = 0.23;

/// From nose to tail: Z, the height of the top and half the width.
const BODY: [Vec3; 12] = [
    vec3(-2.15, 0.58, 0.62),
    vec3(-2.09, 0.66, 0.76),
    vec3(-1.95, 0.73, 0.86),
    vec3(-1.70, 0.82, 0.93),
    vec3(-1.32, 0.88, 0.96),
    vec3(-0.70, 0.91, 0.91),
    vec3(0.50, 0.92, 0.91),
    vec3(1.32, 0.97, 0.98),
    vec3(1.80, 0.96, 0.94),
    vec3(2.00, 0.94, 0.89),
    vec3(2.08, 0.90, 0.85),
    vec3(2.10, 0.86, 0.82),
];

/// The same for the cabin: the foot of the windscreen, the roof and the foot of the rear window.
const CABIN: [Vec3; 5] = [
    vec3(-0.90, 0.90, 0.74),
    vec3(-0.15, 1.32, 0.60),
    vec3(0.25, 1.36, 0.60),
    vec3(0.75, 1.33, 0.59),
    vec3(1.65, 0.96, 0.72),
];

pub fn courier_car() -> Vec<Piece> {
    let red = Color::hex(0xE23B1B);
    let stripes = Mesh::join([stripe(&BODY, 0.025), stripe(&CABIN[1..4], 0.04)]);
    let wing = Mesh::join([
        both_sides(Shape::cuboid(0.04, 0.22, 0.16).moved(0.55, 1.06, 1.9)),
        both_sides(Shape::cuboid(0.025, 0.13, 0.38).moved(0.86, 1.18, 1.96)),
        Shape::cuboid(1.72, 0.04, 0.32).moved(0.0, 1.18, 1.96),
    ]);
    let parcel = props::parcel()
        .at(vec3(0.0, 1.54, 0.3))
        .scaled(vec3(0.7, 0.28, 0.7));
    let paint = [
        shell().colored(red),
        roof().colored(red),
        both_sides(stripes).colored(STRIPE),
        wing.colored(BLACK),
    ];
    car(Mesh::join(paint), [parcel])
}

pub fn patrol_car() -> Vec<Piece> {
    let navy = Color::hex(0x1B3570);
    let mut shell = shell();
    let doors = |point: &Vec3| if point.z.abs() < 0.88 { STRIPE } else { navy };
    shell.colors = shell
        .positions
        .iter()
        .map(|point| doors(point).to_linear().into())
        .collect();
    let lens = Shape::rounded_cuboid(0.46, 0.14, 0.26, 0.05);
    let [(red, dim_red), (blue, dim_blue)] = [
        ("Red beacon", 0xFF1810, -0.3),
        ("Blue beacon", 0x2060FF, 0.3),
    ]
    .map(|(name, color, x)| {
        let lit = lens
            .clone()
            .scaled(1.1, 1.2, 1.1)
            .colored(Color::hex(color));
        let lit = Piece::new(name, [(lit, glowing(name, color, 6.0))]);
        (
            lit.at(vec3(x, 1.5, 0.25)),
            lens.clone().moved(x, 1.5, 0.25).colored(Color::hex(color)),
        )
    });
    let bar = block(1.14, 0.08, 0.3, 0x26272C).moved(0.0, 1.36, 0.25);
    let push_bar = Mesh::join([
        both_sides(block(0.07, 0.45, 0.1, 0x26272C).moved(0.28, 0.27, -2.2)),
        block(0.9, 0.06, 0.08, 0x26272C).moved(0.0, 0.48, -2.22),
    ]);
    car(
        Mesh::join([
            shell,
            roof().colored(STRIPE),
            bar,
            push_bar,
            dim_red,
            dim_blue,
        ]),
        [red, blue],
    )
}

fn car(paintwork: Mesh, extras: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    let headlamps =
        both_sides(Shape::rounded_cuboid(0.34, 0.09, 0.2, 0.04).moved(0.5, 0.6, -2.045));
    let tail_lamps = both_sides(Shape::cuboid(0.5, 0.1, 0.1).moved(0.48, 0.72, 2.07))
        .colored(Color::hex(0x5A0804));
    let brake_lights = [(
        tail_lamps.clone().moved(0.0, 0.0, 0.01),
        glowing("Brake light", 0xFF1408, 4.0),
    )];
    let body = [
        (paintwork, PAINT),
        (glass().colored(Color::hex(0x4A5A6C)), GLASS),
        (trim(), PLAIN),
        (headlamps, glowing("Headlamp", 0xFFF4DC, 3.0)),
        (tail_lamps, glowing("Tail light", 0xFF1408, 0.6)),
    ];
    let wheel = wheel();
    let wheels = [
        ("Front left wheel", -0.84, -AXLE),
        ("Front right wheel", 0.84, -AXLE),
        ("Rear left wheel", -0.88, AXLE),
        ("Rear right wheel", 0.88, AXLE),
    ]
    .map(|(name, x, z)| Piece {
        name,
        ..wheel.at(vec3(x, WHEEL_RADIUS, z))
    });
    let fixed = [
        Piece::new("Body", body),
        Piece::new("Brake lights", brake_lights),
        Piece::new("Shade", [(shade(), GHOSTLY)]),
    ];
    fixed.into_iter().chain(wheels).chain(extras).collect()
}

/// A dark oblong with a soft edge, clear of the road however the car leans.
fn shade() -> Mesh {
    let mut patch = Shape::terrain(2.0, 8, |_, _| 0.07);
    let dark = |along: f32| ((1.0 - along.abs()) * 2.0).min(1.0).powf(0.7);
    patch.colors = patch
        .positions
        .iter()
        .map(|point| [0.0, 0.0, 0.0, 0.85 * dark(point.x) * dark(point.z)])
        .collect();
    patch.scaled(1.35, 1.0, 2.75)
}

/// A wheel whose axle lies along X.
fn wheel() -> Piece {
    let (rim, side) = (WHEEL_RADIUS * 0.68, 0.14);
    let tyre = [
        vec2(0.0, side - 0.05),
        vec2(rim, side - 0.05),
        vec2(rim, side),
        vec2(WHEEL_RADIUS - 0.04, side),
        vec2(WHEEL_RADIUS, side - 0.04),
    ];
    let far_half = tyre.iter().rev().map(|point| vec2(point.x, -point.y));
    let tyre: Vec<Vec2> = tyre.into_iter().chain(far_half).collect();
    let spokes = (0..5).map(|spoke| {
        let spoke_turn = Quat::from_rotation_y(spoke as f32 / 5.0 * TAU);
        Shape::cuboid(0.06, side * 1.9, rim)
            .moved(0.0, 0.0, rim / 2.0)
            .rotated(spoke_turn)
    });
    let ring = [
        vec2(rim - 0.025, side - 0.02),
        vec2(rim - 0.01, side + 0.008),
        vec2(rim + 0.015, side),
    ];
    let rings = [-1.0, 1.0].map(|face| Shape::lathe(&ring, 20).scaled(1.0, face, 1.0));
    let hub = Shape::cylinder_with(0.07, side * 2.05, 12);
    let alloy = Mesh::join(spokes.chain(rings).chain([hub]));
    let upright = Quat::from_rotation_z(FRAC_PI_2);
    let tyre = Shape::lathe(&tyre, 20).rotated(upright).colored(BLACK);
    Piece::new(
        "Wheel",
        [
            (tyre, PLAIN),
            (alloy.rotated(upright).colored(Color::hex(0xE4E7EC)), ALLOY),
        ],
    )
}

/// With its pillars, and the wing mirrors.
fn roof() -> Mesh {
    let roof = CABIN[1..4].iter().map(|&Vec3 { x: z, y, z: width }| {
        let half = [
            (width + 0.02, y - 0.03),
            (width - 0.04, y + 0.02),
            (0.3, y + 0.04),
        ];
        section::<6>(z, &half)
    });
    let corner = |station: usize| vec3(CABIN[station].z, CABIN[station].y - 0.01, CABIN[station].x);
    let side = Mesh::join([
        beam(corner(0), corner(1), 0.06),
        beam(corner(3), corner(4), 0.11),
        beam(vec3(0.77, 0.9, 0.5), vec3(0.59, 1.33, 0.42), 0.06),
        Shape::rounded_cuboid(0.2, 0.11, 0.09, 0.04).moved(0.9, 0.98, -0.5),
    ]);
    Mesh::join([Shape::loft(&roof.collect::<Vec<_>>()), both_sides(side)])
}

/// The body below the windows, with an arch over each wheel.
fn shell() -> Mesh {
    let mut stations = BODY.map(|station| station.x).to_vec();
    for axle in [-AXLE, AXLE] {
        stations.extend((0..=10).map(|step| axle + ARCH_RADIUS * (step as f32 / 10.0 * PI).cos()));
        stations.extend([-1.0, 1.0].map(|end| axle + end * (ARCH_RADIUS + 0.02)));
    }
    stations.sort_by(f32::total_cmp);
    stations.dedup_by(|a, b| (*a - *b).abs() < 0.005);
    let sections = stations.into_iter().map(|z| {
        let next = BODY.partition_point(|station| station.x < z).max(1);
        let (from, to) = (BODY[next - 1], BODY[next]);
        let Vec3 {
            y: top, z: width, ..
        } = from.lerp(to, (z - from.x) / (to.x - from.x));
        let off_axle = (z.abs() - AXLE) / ARCH_RADIUS;
        let low = if off_axle.abs() < 1.01 {
            WHEEL_RADIUS + ARCH_RADIUS * (1.0 - off_axle * off_axle).max(0.0).sqrt()
        } else if z > AXLE {
            // The tail is cut high, so that the tyres show from behind.
            0.42
        } else {
            FLOOR
        };
        let half = [
            (width - 0.02, low),
            (width - 0.02, low),
            (width, (low + 0.01).max(0.42)),
            (width - 0.01, (low + 0.02).max(top - 0.14)),
            (width - 0.07, top - 0.04),
            (width - 0.22, top),
            (0.3, top + 0.025),
        ];
        section::<14>(z, &half)
    });
    Shape::loft(&sections.collect::<Vec<_>>())
}

fn glass() -> Mesh {
    let sections = CABIN.map(|Vec3 { x: z, y, z: width }| {
        section::<6>(z, &[(0.78, 0.86), (width, y), (0.3, y + 0.025)])
    });
    Shape::loft(&sections).faceted()
}

fn trim() -> Mesh {
    let exhaust = Shape::cylinder_with(0.055, 0.2, 12).rotated(Quat::from_rotation_x(FRAC_PI_2));
    let side = Shape::cuboid(0.08, 0.07, 1.7).moved(0.88, FLOOR + 0.02, 0.0);
    let black = Mesh::join([
        both_sides(side),
        both_sides(
            exhaust
                .clone()
                .scaled(0.75, 0.75, 1.0)
                .moved(0.48, 0.39, 2.065),
        ),
        Shape::cuboid(1.25, 0.5, 3.5).moved(0.0, 0.5, 0.0),
        Shape::rounded_cuboid(1.0, 0.18, 0.1, 0.04).moved(0.0, 0.39, -2.12),
        Shape::cuboid(1.5, 0.05, 0.4).moved(0.0, FLOOR, -2.0),
        Shape::rounded_cuboid(1.4, 0.17, 0.3, 0.05).moved(0.0, 0.4, 1.98),
        Shape::cuboid(1.56, 0.16, 0.04).moved(0.0, 0.72, 2.09),
    ]);
    let bright = Mesh::join([
        both_sides(exhaust.moved(0.48, 0.39, 2.06)),
        Shape::cuboid(0.44, 0.1, 0.02).moved(0.0, 0.565, 2.11),
    ]);
    Mesh::join([black.colored(BLACK), bright.colored(Color::hex(0xD5D7DB))])
}

/// A racing stripe that lies `rise` above a line of stations.
fn stripe(stations: &[Vec3], rise: f32) -> Mesh {
    let sections = stations.iter().map(|&Vec3 { x: z, y, .. }| {
        let (low, high) = (y + rise - 0.02, y + rise + 0.004);
        [(0.25, low), (0.25, high), (0.05, high), (0.05, low)].map(|(x, y)| vec3(x, y, z))
    });
    Shape::loft(&sections.collect::<Vec<_>>()).faceted()
}

/// A whole cross-section from its right half, which is listed upwards.
fn section<const CORNERS: usize>(z: f32, half: &[(f32, f32)]) -> [Vec3; CORNERS] {
    std::array::from_fn(|corner| {
        let (x, y) = half[corner.min(CORNERS - 1 - corner)];
        vec3(if corner < half.len() { x } else { -x }, y, z)
    })
}

fn beam(from: Vec3, to: Vec3, thickness: f32) -> Mesh {
    Shape::cuboid(thickness, from.distance(to), thickness).transformed(Transform {
        position: from.midpoint(to),
        rotation: Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()),
        scale: Vec3::ONE,
    })
}
