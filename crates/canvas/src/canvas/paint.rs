//! Brushes, as the shader reads them.

use camshaft_math::{Affine2, Color, Vec2};

use super::Canvas;
use crate::{
    Brush, Rect,
    brush::Fill,
    drawing::{BrushKind, Coverage, MAX_WORDS, Material, Pipeline, Quad},
};

/// The shader walks the stops for each pixel, so a long list could stall the GPU.
const MAX_STOPS: usize = 256;

/// A brush that is ready for this frame's quads.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub material: Material,
    pub color: [u8; 4],
    /// The first word of the brush.
    brush: u32,
}

impl Paint {
    /// A quad of this paint, which has yet to be placed.
    #[inline]
    pub fn quad(self, coverage: Coverage, data: [f32; 4]) -> Quad {
        Quad {
            color: self.color,
            style: self.brush << 3 | coverage as u32,
            data,
            ..Quad::default()
        }
    }
}

impl Canvas {
    /// `None` if the brush would leave no mark.
    #[inline]
    pub(super) fn paint(&mut self, brush: Brush) -> Option<Paint> {
        match brush.0 {
            Fill::Solid(color) => (color.a > 0.0).then(|| Paint {
                material: Material::SOLID,
                color: color.to_bytes(),
                brush: 0,
            }),
            Fill::Linear { from, to, stops } => {
                let space = Affine2::from_cols(to - from, (to - from).perp(), from);
                self.gradient(BrushKind::Linear, space, stops)
            }
            Fill::Radial {
                center,
                radius,
                stops,
            } => {
                let space = unit_square_to(Rect::at(center, Vec2::splat(radius)));
                self.gradient(BrushKind::Radial, space, stops)
            }
            Fill::Image {
                image,
                area,
                sampler,
            } => {
                let source = Some(self.use_image(image)?.sheet);
                let space = self.view.transform * unit_square_to(area);
                let mut paint = self.add_brush(BrushKind::Image, 0.0, space)?;
                (paint.material.source, paint.material.sampler) = (source, sampler);
                Some(paint)
            }
        }
    }

    fn gradient(
        &mut self,
        kind: BrushKind,
        space: Affine2,
        stops: &[(f32, Color)],
    ) -> Option<Paint> {
        let last = stops.last()?.1;
        let stops = &stops[..stops.len().min(MAX_STOPS)];
        let Some(paint) = self.add_brush(kind, stops.len() as f32, self.view.transform * space)
        else {
            // Every point is past the end of a gradient of no length.
            return self.paint(last.into());
        };
        let words = stops
            .iter()
            .flat_map(|(at, color)| [at.to_bits(), u32::from_le_bytes(color.to_bytes())]);
        self.drawing.words.extend(words);
        Some(paint)
    }

    /// `space` maps the brush's own coordinates to pixels.
    pub(super) fn add_brush(
        &mut self,
        kind: BrushKind,
        parameter: f32,
        space: Affine2,
    ) -> Option<Paint> {
        let from_pixels = space.inverse();
        if !from_pixels.is_finite() {
            return None;
        }
        let brush = self.next_word(8 + 2 * MAX_STOPS)?;
        let words = &mut self.drawing.words;
        words.extend([kind as u32, parameter.to_bits()]);
        words.extend(from_pixels.to_cols_array().map(f32::to_bits));
        Some(Paint {
            material: Material {
                pipeline: Pipeline::Brushed,
                ..Material::SOLID
            },
            color: [255; 4],
            brush,
        })
    }

    /// The index of the next word, if there is room for `count` more.
    pub(super) fn next_word(&self, count: usize) -> Option<u32> {
        let next = self.drawing.words.len();
        if next + count > MAX_WORDS {
            warn_once!("the canvas leaves out what exceeds 64 MiB of paths and brushes in a frame");
            return None;
        }
        Some(next as u32)
    }
}

pub(super) fn unit_square_to(area: Rect) -> Affine2 {
    Affine2::from_cols(Vec2::X * area.size().x, Vec2::Y * area.size().y, area.min)
}
