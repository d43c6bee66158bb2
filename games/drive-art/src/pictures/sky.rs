//! The sky in each direction.

use std::f32::consts::TAU;

use camshaft::math::glam::{Vec3, vec2, vec3};

use super::brush::{clouds, fade, hex, random};

// Towards the sun or the moon. The game's light comes from the same places.
const HIGH: Vec3 = vec3(-0.45, 0.68, 0.58);
const LOW: Vec3 = vec3(-0.33, 0.33, -0.88);

struct Palette {
    sun: Vec3,
    zenith: u32,
    horizon: u32,
    glow: u32,
    cloud: u32,
    cloud_shade: u32,
    rock: u32,
    snow: u32,
    ground: u32,
}

pub fn day(look: Vec3) -> Vec3 {
    let palette = Palette {
        sun: HIGH,
        zenith: 0x3470C4,
        horizon: 0xC5DAEA,
        glow: 0xFFF0D0,
        cloud: 0xFFFDF7,
        cloud_shade: 0xA9B8D0,
        rock: 0x5B769E,
        snow: 0xF1F4FA,
        ground: 0x66745A,
    };
    let disc = fade(0.06, 0.025, look.distance(palette.sun.normalize()));
    landscape(look, &palette, disc)
}

pub fn sunset(look: Vec3) -> Vec3 {
    let palette = Palette {
        sun: LOW,
        zenith: 0x4A58A0,
        horizon: 0xFFA870,
        glow: 0xFFC868,
        cloud: 0xFFC0A0,
        cloud_shade: 0x9A6C94,
        rock: 0x62508A,
        snow: 0xE8A8A8,
        ground: 0x5A4A44,
    };
    let disc = fade(0.065, 0.035, look.distance(palette.sun.normalize()));
    landscape(look, &palette, disc)
}

pub fn night(look: Vec3) -> Vec3 {
    let palette = Palette {
        sun: HIGH,
        zenith: 0x070C22,
        horizon: 0x22304F,
        glow: 0x44547C,
        cloud: 0x3A4668,
        cloud_shade: 0x161E38,
        rock: 0x111931,
        snow: 0x3D4A6E,
        ground: 0x0C111A,
    };
    let moon = fade(0.036, 0.032, look.distance(palette.sun.normalize()));
    let grid = vec2(look.x, look.z) / (1.0 + look.y.abs()) * 70.0;
    let cell = grid.floor().as_ivec2();
    let place = grid.floor() + 0.2 + 0.6 * vec2(random(cell + 100), random(cell + 200));
    let star = fade(0.15, 0.0, grid.distance(place)) * fade(0.75, 1.05, random(cell));
    landscape(look, &palette, moon.max(star))
}

/// Air, then the `lights` beyond it, then clouds and mountains in front of those.
fn landscape(look: Vec3, palette: &Palette, lights: f32) -> Vec3 {
    let horizon = hex(palette.horizon);
    let air = horizon.lerp(hex(palette.zenith), 1.0 - (-3.2 * look.y.max(0.0)).exp());
    let glow = (-3.5 * look.distance(palette.sun.normalize())).exp();
    let mut color = air.lerp(hex(palette.glow), glow).lerp(Vec3::ONE, lights);

    if look.y > 0.0 {
        let layer = vec2(look.x, look.z) / (look.y + 0.22) / 12.0;
        let density = clouds(layer, 17, 6);
        let towards_sun = clouds(layer + vec2(palette.sun.x, palette.sun.z) * 0.012, 17, 4);
        let shade = fade(0.5, 0.8, towards_sun);
        let cloud = hex(palette.cloud).lerp(hex(palette.cloud_shade), shade);
        let cover = fade(0.53, 0.66, density) * fade(0.02, 0.2, look.y);
        color = color.lerp(cloud, cover * 0.95);
    }

    let around = look.z.atan2(look.x) / TAU;
    for (row, height, haze) in [(0.3, 0.25, 0.25), (0.8, 0.15, 0.15)] {
        let peaks = 1.0 - (2.0 * clouds(vec2(around, row), 15, 6) - 1.0).abs() * 1.6;
        let ridge = height * (0.25 + 0.75 * peaks) * (0.55 + 0.7 * clouds(vec2(around, row), 5, 1));
        if look.y < ridge + 0.002 {
            let crags = clouds(vec2(around, look.y * 0.11 + row), 90, 4);
            let gullies = clouds(vec2(around + look.y * 0.04, look.y * 0.03 + row), 150, 3);
            let snow = fade(0.175, 0.19, look.y + (gullies - 0.5) * 0.16);
            let face = hex(palette.rock).lerp(hex(palette.snow), snow)
                * (0.8 + 0.26 * fade(0.35, 0.65, crags));
            let misty = face.lerp(horizon, haze + (1.0 - haze) * fade(0.16, -0.02, look.y));
            color = color.lerp(misty, fade(ridge + 0.002, ridge - 0.001, look.y));
        }
    }
    color.lerp(hex(palette.ground), fade(-0.02, -0.2, look.y))
}
