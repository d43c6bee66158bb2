//! Noise and edges to paint with.

use camshaft::math::glam::FloatExt;
use camshaft::math::glam::{IVec2, Vec2, Vec3};

/// A colour written `0xRRGGBB`.
pub fn hex(rgb: u32) -> Vec3 {
    let color = camshaft::math::Color::hex(rgb);
    Vec3::new(color.r, color.g, color.b)
}

/// Eases from 0 at `from` to 1 at `to`.
pub fn fade(from: f32, to: f32, value: f32) -> f32 {
    FloatExt::smoothstep(value, from, to)
}

/// 1 between `from` and `to` and 0 outside, with edges `soft` wide.
pub fn band(from: f32, to: f32, soft: f32, value: f32) -> f32 {
    fade(from - soft, from + soft, value) * fade(to + soft, to - soft, value)
}

/// A number from 0 to 1 that is fixed for each cell.
pub fn random(cell: IVec2) -> f32 {
    let mut hash =
        (cell.x as u32).wrapping_mul(0x8DA6_B343) ^ (cell.y as u32).wrapping_mul(0xD816_3841);
    for _ in 0..2 {
        hash = (hash ^ (hash >> 15))
            .wrapping_add(1)
            .wrapping_mul(0x2C1B_3C6D);
    }
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 that tiles, with so many `cells` across and down a tile.
pub fn noise(uv: Vec2, cells: IVec2) -> f32 {
    let point = uv * cells.as_vec2();
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let corner = |x, y| random((cell + IVec2::new(x, y)).rem_euclid(cells) + cells * 31);
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * fade(0.0, 1.0, t);
    let row = |y| mix(corner(0, y), corner(1, y), within.x);
    mix(row(0), row(1), within.y)
}

/// Layers of ever finer and fainter [`noise`].
pub fn clouds(uv: Vec2, cells: i32, layers: i32) -> f32 {
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for layer in 0..layers {
        // Shifted, so that the layers' grids do not line up.
        sum += weight * noise(uv + 0.137 * layer as f32, IVec2::splat(cells << layer));
        total += weight;
        weight *= 0.52;
    }
    sum / total
}
