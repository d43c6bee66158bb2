//! What a canvas hands to a painter. `painter/canvas.wgsl` reads these layouts and numbers.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use camshaft_assets::{Filter, Handle, Image, Sampler};
use camshaft_math::{UVec2, Vec2};

use crate::{Rect, glyph_page::Page};

/// Keeps the quads within the 128 MiB that every device can bind.
pub(crate) const MAX_QUADS: usize = 1 << 21;
/// Keeps every index of a word exact as an `f32`.
pub(crate) const MAX_WORDS: usize = 1 << 24;

/// One frame of a [`Canvas`](crate::Canvas), ready for a [`Painter`](crate::Painter).
#[derive(Default)]
pub struct Drawing {
    /// Differs from that of every other finished drawing.
    pub(crate) serial: u64,
    pub(crate) quads: Vec<Quad>,
    /// Coverage of paths, brushes and mesh vertices, which quads refer to by index.
    pub(crate) words: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) images: Vec<Handle<Image>>,
    pub(crate) glyph_pages: Vec<Arc<Page>>,
}

impl Drawing {
    /// Whether nothing was drawn.
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Returns the images that it draws or draws into.
    pub fn get_images(&self) -> &[Handle<Image>] {
        &self.images
    }

    /// The draw calls that painting takes.
    pub fn draw_calls(&self) -> usize {
        self.runs().filter(|(_, quads)| !quads.is_empty()).count()
    }

    /// The triangles that painting takes.
    pub fn triangles(&self) -> usize {
        self.quads.len() * 2
    }

    /// Each batch with its quads.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (&Batch, Range<u32>)> {
        (0..self.batches.len()).map(|index| self.run(index))
    }

    pub(crate) fn run(&self, index: usize) -> (&Batch, Range<u32>) {
        let (batch, next) = (&self.batches[index], self.batches.get(index + 1));
        let end = next.map_or(self.quads.len() as u32, |next| next.first_quad);
        (batch, batch.first_quad..end)
    }

    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.words.clear();
        self.batches.clear();
        self.images.clear();
        self.glyph_pages.clear();
    }
}

/// A parallelogram in the pixels of its target. The pipeline gives `style` and `data` their meaning.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub origin: Vec2,
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    /// sRGB, with straight alpha.
    pub color: [u8; 4],
    pub style: u32,
    pub data: [f32; 4],
}

impl Quad {
    #[inline]
    pub fn bounds(&self) -> Rect {
        let center = self.origin + (self.x_axis + self.y_axis) / 2.0;
        Rect::centered(center, self.x_axis.abs() + self.y_axis.abs())
    }
}

/// Where the shape pipelines get a pixel's coverage from. It takes the low bits of `style`, under
/// the index of the brush.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    /// `data` is half the size, the corner radius, and the width of the outline or 0 to fill.
    Box,
    /// `data` starts with the radii.
    Ellipse,
    /// Four rows of a path. `data` starts with the word that column 0 would have, and the column
    /// from which the quad is fully covered.
    Strip,
    /// `data` is the corner and the size in the atlas.
    #[cfg(feature = "text")]
    Glyph,
    #[cfg(feature = "text")]
    ColorGlyph,
}

/// The first word of a brush. Then come a parameter, a transform from pixels, and any stops.
#[derive(Clone, Copy)]
pub(crate) enum BrushKind {
    /// The parameter counts the stops.
    Linear,
    Radial,
    /// A texture with straight alpha.
    Image,
    /// A texture with premultiplied alpha.
    Layer,
    /// A texture's alpha alone.
    Shadow,
    /// The parameter is the standard deviation in pixels.
    BlurAcross,
    BlurDown,
    /// A layer, written out with straight alpha.
    Unpremultiply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pipeline {
    /// A whole image.
    Sprite,
    /// Part of an image: `data` is its corners in texture space, `style` the image's size.
    Region,
    /// A shape in one colour.
    Solid,
    /// A shape with a brush.
    Brushed,
    /// A triangle of widgets: `data` starts with the words of its vertices, and ends with their scale.
    Mesh,
}

/// A texture that holds a layer, or a step of a blur, within one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scratch {
    pub size: UVec2,
    pub slot: u8,
}

/// A texture to draw into or to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sheet {
    /// An index into [`Drawing::images`].
    Image(u32),
    Scratch(Scratch),
}

/// What the quads of a batch are drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Material {
    pub pipeline: Pipeline,
    pub source: Option<Sheet>,
    pub sampler: Sampler,
}

impl Material {
    pub const SOLID: Self = Self {
        pipeline: Pipeline::Solid,
        source: None,
        sampler: Sampler::clamped(Filter::Smooth),
    };
}

/// Where the quads of a batch go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Surface {
    /// `None` is the frame.
    pub target: Option<Sheet>,
    pub size: UVec2,
    /// In whole pixels, within `size`.
    pub scissor: Rect,
    /// Part of drawing into an image, which is done before the 3D scene that may show it.
    pub for_image: bool,
}

/// One draw call. Its quads run up to the next batch's.
pub(crate) struct Batch {
    pub surface: Surface,
    pub material: Material,
    /// Makes the whole target transparent first.
    pub clear: bool,
    pub first_quad: u32,
}

impl Batch {
    pub fn blends_in_gamma(&self) -> bool {
        self.material.pipeline == Pipeline::Mesh
    }
}
