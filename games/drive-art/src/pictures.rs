//! Paints the textures, the skies and the map.

mod brush;
mod map;
mod sky;
mod surfaces;

use std::io::Cursor;

use camshaft::prelude::*;
use image::{ImageFormat, RgbImage, codecs::jpeg::JpegEncoder};

use crate::{piece::Piece, write};

/// Gives sRGB for a point between (0, 0), the top left, and (1, 1), or for a direction.
type Painter<T> = fn(T) -> Vec3;

const TEXTURES: [(&str, u32, Painter<Vec2>); 11] = [
    ("grass.jpg", 512, surfaces::grass),
    ("road.jpg", 512, surfaces::road),
    ("asphalt.jpg", 512, surfaces::asphalt),
    ("paving.jpg", 256, surfaces::paving),
    ("crate.jpg", 256, surfaces::wooden_crate),
    ("ramp.jpg", 256, surfaces::ramp),
    ("chequer.png", 64, surfaces::chequer),
    ("facade.png", 512, surfaces::facade),
    ("facade-finish.png", 512, surfaces::facade_finish),
    ("facade-lights.png", 512, surfaces::facade_lights),
    ("shop.png", 512, surfaces::shop),
];
const SKY_SIDE: u32 = 768;
const FACES: [&str; 6] = ["right", "left", "top", "bottom", "front", "back"];
const SKIES: [(&str, Painter<Vec3>); 3] = [
    ("day", sky::day),
    ("sunset", sky::sunset),
    ("night", sky::night),
];

pub fn paint_skies() -> Result {
    for (time, color) in SKIES {
        let sky = Image::cubemap_from_fn(SKY_SIDE, |look| {
            let Vec3 { x, y, z } = color(look);
            Color::rgb(x, y, z)
        });
        for (face, rgba) in FACES.iter().zip(sky.data.chunks(sky.face_bytes())) {
            let rgb = rgba
                .chunks(4)
                .flat_map(|pixel| &pixel[..3])
                .copied()
                .collect();
            let picture = RgbImage::from_raw(SKY_SIDE, SKY_SIDE, rgb).expect("a face is square");
            save(&format!("skies/{time}/{face}.jpg"), &picture)?;
        }
    }
    Ok(())
}

pub fn paint_the_rest(town: &[Piece]) -> Result {
    for (name, size, color) in TEXTURES {
        save(&format!("models/textures/{name}"), &paint(size, color))?;
    }
    save("icon.png", &paint(64, surfaces::icon))?;
    save("map.png", &map::paint(town))
}

fn paint(size: u32, color: impl Fn(Vec2) -> Vec3) -> RgbImage {
    RgbImage::from_fn(size, size, |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / size as f32;
        color(uv)
            .to_array()
            .map(|value| (value * 255.0).round() as u8)
            .into()
    })
}

fn save(name: &str, picture: &RgbImage) -> Result {
    let mut file = Cursor::new(Vec::new());
    match ImageFormat::from_path(name)? {
        ImageFormat::Jpeg => JpegEncoder::new_with_quality(&mut file, 90).encode_image(picture)?,
        format => picture.write_to(&mut file, format)?,
    }
    write(name, file.get_ref())
}
