//! The town from above.

use camshaft::prelude::*;
use image::{RgbImage, imageops};

use super::brush::hex;
use crate::{
    piece::{Piece, flatten},
    town::{CENTER, MAP_SIZE},
};

const PIXELS: u32 = 768;
/// It is drawn larger and shrunk, for smooth edges.
const DRAWN: u32 = 3 * PIXELS;

/// Names of pieces with their colours, from the bottom up.
const LAYERS: [(&str, u32); 6] = [
    ("Road", 0x7C8798),
    ("Pavement", 0x222B39),
    ("Lawn", 0x27503C),
    ("Fountain", 0x2F6288),
    ("Building", 0x343F52),
    ("Ramp", 0xC99A2A),
];

pub fn paint(town: &[Piece]) -> RgbImage {
    let mut picture = super::paint(DRAWN, |_| hex(0x182620));
    let on_map = |point: Vec3| ((point - CENTER).xz() / MAP_SIZE + 0.5) * DRAWN as f32;
    for (name, color) in LAYERS {
        let [_, rgb @ ..] = color.to_be_bytes();
        for (piece, matrix) in flatten(town)
            .into_iter()
            .filter(|(piece, _)| piece.name == name)
        {
            for triangle in piece.triangles(matrix) {
                fill(&mut picture, triangle.map(on_map), rgb);
            }
        }
    }
    imageops::thumbnail(&picture, PIXELS, PIXELS)
}

/// Fills a triangle if it faces up.
fn fill(picture: &mut RgbImage, [a, b, c]: [Vec2; 3], color: [u8; 3]) {
    let (min, max) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
    for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
        let point = vec2(x as f32, y as f32) + 0.5;
        let inside = |(from, to): (Vec2, Vec2)| (to - from).perp_dot(point - from) <= 0.0;
        if [(a, b), (b, c), (c, a)].into_iter().all(inside) {
            picture.put_pixel(x, y, color.into());
        }
    }
}
