use camshaft_assets::Sampler;
use camshaft_math::{Vec2, vec2};

use super::Canvas;
use crate::{
    Rect, Sprite,
    drawing::{Material, Pipeline, Quad},
};

impl Canvas {
    /// Draws a sprite with its anchor at a point. It shows once its image is ready.
    // Inlined so that the options a caller leaves alone cost nothing.
    #[inline(always)]
    pub fn sprite(&mut self, sprite: Sprite, at: Vec2) {
        let Some(image) = self.use_image(sprite.image) else {
            return;
        };
        let texels = image.size.as_vec2();
        let size = sprite
            .size
            .or(sprite.region.map(Rect::size))
            .unwrap_or(texels)
            * sprite.scale;
        let matrix = self.view.transform.matrix2;
        let (mut x_axis, mut y_axis) = if sprite.rotation == 0.0 {
            (matrix.x_axis * size.x, matrix.y_axis * size.y)
        } else {
            let direction = Vec2::from_angle(sprite.rotation);
            (
                matrix * direction * size.x,
                matrix * direction.perp() * size.y,
            )
        };
        let mut origin = self.view.transform.transform_point2(at)
            - x_axis * sprite.anchor.x
            - y_axis * sprite.anchor.y;
        for (flip, axis) in sprite.flip.into_iter().zip([&mut x_axis, &mut y_axis]) {
            if flip {
                origin += *axis;
                *axis = -*axis;
            }
        }
        let (pipeline, min, max) = match sprite.region {
            Some(region) => (Pipeline::Region, region.min / texels, region.max / texels),
            None => (Pipeline::Sprite, Vec2::ZERO, Vec2::ONE),
        };
        let material = Material {
            pipeline,
            source: Some(image.sheet),
            sampler: Sampler::clamped(sprite.filter),
        };
        let quad = Quad {
            origin,
            x_axis,
            y_axis,
            color: sprite.tint.to_bytes(),
            style: image.size.x | image.size.y << 16,
            data: [min.x, min.y, max.x, max.y],
        };
        self.push(material, quad);
    }

    /// Stretches a sprite over `area` without stretching its corners, as for a panel or a button.
    ///
    /// `borders` are the left, top, right and bottom edges, in texels. They are drawn at the
    /// sprite's [`scale`](Sprite::scale), or smaller if they do not fit. The sprite's size, anchor,
    /// rotation and flip play no part.
    pub fn nine_slice(&mut self, sprite: Sprite, borders: [f32; 4], area: Rect) {
        let Some(image) = self.use_image(sprite.image) else {
            return;
        };
        let region = sprite
            .region
            .unwrap_or(Rect::at(Vec2::ZERO, image.size.as_vec2()));
        let (before, after) = (vec2(borders[0], borders[1]), vec2(borders[2], borders[3]));
        let scale = sprite
            .scale
            .min((area.size() / (before + after)).min_element());
        let cuts = |rect: Rect, scale: f32| {
            [
                rect.min,
                rect.min + before * scale,
                rect.max - after * scale,
                rect.max,
            ]
        };
        let cell = |cuts: [Vec2; 4], column: usize, row: usize| Rect {
            min: vec2(cuts[column].x, cuts[row].y),
            max: vec2(cuts[column + 1].x, cuts[row + 1].y),
        };
        for index in 0..9 {
            let (column, row) = (index % 3, index / 3);
            let target = cell(cuts(area, scale), column, row);
            let piece = Sprite {
                region: Some(cell(cuts(region, 1.0), column, row)),
                size: Some(target.size()),
                anchor: Vec2::ZERO,
                tint: sprite.tint,
                filter: sprite.filter,
                ..Sprite::new(sprite.image)
            };
            self.sprite(piece, target.min);
        }
    }
}
