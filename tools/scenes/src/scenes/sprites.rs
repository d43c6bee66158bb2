use camshaft::prelude::*;
use rayon::prelude::*;

use super::circling::{Circling, in_view};
use crate::frames::Animation;

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let images = [[255, 80, 80], [80, 255, 80], [80, 80, 255], [255, 255, 80]].map(|[r, g, b]| {
        let texels = (0..256).flat_map(|index| {
            let from_middle = vec2((index % 16) as f32, (index / 16) as f32) - 7.5;
            [r, g, b, (255.0 * (1.0 - from_middle.length() / 8.0)) as u8]
        });
        cx.assets.add(Image::rgba(16, 16, texels.collect()))
    });
    let sprites = Circling::all(count, true);
    let mut places = Vec::new();
    Ok(move |cx: &mut Context, frame| {
        // The peer moves its sprites on all cores too.
        let moved = sprites
            .par_iter()
            .with_min_len(4096)
            .map(|sprite| sprite.at(frame).0);
        moved.collect_into_vec(&mut places);
        in_view(cx, |canvas| {
            let layer_start = |layer: usize| (layer * sprites.len()).div_ceil(4);
            for (layer, image) in images.iter().enumerate() {
                for &place in &places[layer_start(layer)..layer_start(layer + 1)] {
                    canvas.sprite(Sprite::new(image), place);
                }
            }
        })
    })
}
