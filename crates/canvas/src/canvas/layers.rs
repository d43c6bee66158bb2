//! Drawing that goes through a texture: layers, clips to curved figures, and images.

use std::mem;

use camshaft_assets::{Handle, Image};
use camshaft_math::{Affine2, Color, UVec2, Vec2};

use super::{
    Canvas, MAX_SIDE,
    paint::{Paint, unit_square_to},
};
use crate::{
    Figure, Rect,
    drawing::{BrushKind, Material, Quad, Scratch, Sheet, Surface},
    figure::Outline,
};

/// Each open layer takes a texture the size of the frame. They use the slots below this number.
const MAX_DEPTH: u8 = 16;
const BLUR_SLOTS: [u8; 2] = [MAX_DEPTH, MAX_DEPTH + 1];
/// A wider blur is done at a lower resolution, so that its cost does not grow.
const MAX_DEVIATION: f32 = 4.0;
/// A narrower blur changes no pixel.
const MIN_DEVIATION: f32 = 0.2;

/// Effects on a group of drawing as a whole, for [`Canvas::layer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    opacity: f32,
    blur: f32,
    shadow: Option<Shadow>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shadow {
    offset: Vec2,
    blur: f32,
    color: Color,
}

impl Layer {
    /// No effects.
    pub const fn new() -> Self {
        Self {
            opacity: 1.0,
            blur: 0.0,
            shadow: None,
        }
    }

    /// Fades the group. Its parts do not show through each other.
    pub const fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Blurs the group with a Gaussian of this standard deviation.
    pub const fn blur(self, blur: f32) -> Self {
        Self { blur, ..self }
    }

    /// Puts a blurred silhouette of the group behind it.
    pub const fn shadow(self, offset: Vec2, blur: f32, color: Color) -> Self {
        Self {
            shadow: Some(Shadow {
                offset,
                blur,
                color,
            }),
            ..self
        }
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self::new()
    }
}

/// Drawing that lies in a scratch texture.
#[derive(Clone, Copy)]
struct Captured {
    scratch: Scratch,
    /// All else is transparent. In the pixels of the surface it stands for, which may be finer.
    bounds: Rect,
}

impl Canvas {
    /// Applies effects to what `draw` draws, as a group. Layers nest.
    pub fn layer<R>(&mut self, layer: Layer, draw: impl FnOnce(&mut Self) -> R) -> R {
        if layer == Layer::new() {
            return draw(self);
        }
        if layer.shadow.is_some() && layer.opacity < 1.0 {
            // Fading the two apart would let the shadow show through.
            let fade = Layer::new().opacity(layer.opacity);
            return self.compose(fade, |canvas| canvas.compose(layer.opacity(1.0), draw));
        }
        self.compose(layer, draw)
    }

    /// Shows only the part of what `draw` draws that is inside a figure. Clips nest.
    ///
    /// An upright rectangle costs nothing, and is rounded to whole pixels. Other figures are
    /// antialiased and cost a layer.
    pub fn clipped<'a, R>(
        &mut self,
        figure: impl Into<Figure<'a>>,
        draw: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let figure = figure.into();
        let transform = self.view.transform;
        if let Outline::Box { rect, radius: 0.0 } = figure.0
            && (transform.x_axis.y, transform.y_axis.x) == (0.0, 0.0)
        {
            let size = transform.transform_vector2(rect.size()).abs();
            let Rect { min, max } = Rect::centered(transform.transform_point2(rect.center()), size);
            return self.scissored(
                Rect {
                    min: min.round(),
                    max: max.round(),
                },
                draw,
            );
        }
        let (content, result) = self.capture(self.surface, draw);
        if let Some(content) = content
            && let Some(paint) = self.sampling(content, BrushKind::Layer, 0.0, Vec2::ZERO)
        {
            self.fill_with(figure, paint);
        }
        result
    }

    /// Replaces the contents of an [`Image::target`] with what `draw` draws, one unit to a texel.
    ///
    /// The image keeps them, for sprites, brushes and 3D materials. Images are drawn before
    /// anything else in their frame.
    pub fn draw_into(&mut self, image: &Handle<Image>, draw: impl FnOnce(&mut Self)) {
        let version = image.version();
        if image.get().is_some_and(|image| !image.data.is_empty()) {
            return warn_once!("the canvas can draw only into an image made with Image::target");
        }
        let fits = |size: UVec2| size.min_element() > 0 && size.max_element() <= MAX_SIDE;
        let Some(target) = self.use_image(image).filter(|target| fits(target.size)) else {
            return;
        };
        let surface = Surface::whole(Some(target.sheet), target.size, true);
        let outer_size = mem::replace(&mut self.size, target.size.as_vec2());
        let (content, ()) =
            self.capture(surface, |canvas| canvas.with_view(Affine2::IDENTITY, draw));
        self.size = outer_size;
        self.overwrite(surface, |canvas| {
            if let Some(content) = content {
                let bounds = content.bounds.grown(1.0);
                canvas.copy(
                    Captured { bounds, ..content },
                    BrushKind::Unpremultiply,
                    0.0,
                    Vec2::ONE,
                );
            }
        });
        if self.drawn.len() == self.drawn.capacity() {
            self.drawn.retain(|_, (image, _)| image.upgrade().is_some());
        }
        self.drawn.insert(image.id(), (image.downgrade(), version));
    }

    /// Like [`draw_into`](Self::draw_into), but does nothing if the image holds a drawing already.
    ///
    /// Call it every frame: it then also brings the image back after a lost graphics device.
    pub fn draw_once(&mut self, image: &Handle<Image>, draw: impl FnOnce(&mut Self)) {
        if self
            .drawn
            .get(&image.id())
            .is_none_or(|&(_, version)| version != image.version())
        {
            self.draw_into(image, draw);
        }
    }

    /// For the game loop: notes that images have lost what was drawn into them.
    #[doc(hidden)]
    pub fn forget_images(&mut self) {
        self.drawn.clear();
    }

    pub(super) fn scissored<R>(&mut self, pixels: Rect, draw: impl FnOnce(&mut Self) -> R) -> R {
        let scissor = self.surface.scissor.intersection(pixels);
        self.with_surface(
            Surface {
                scissor,
                ..self.surface
            },
            draw,
        )
    }

    fn compose<R>(&mut self, layer: Layer, draw: impl FnOnce(&mut Self) -> R) -> R {
        // What a clip hides may still cast a shadow or a blur into it.
        let unclipped = Surface::whole(None, self.surface.size, self.surface.for_image);
        let (content, result) = self.capture(unclipped, draw);
        let Some(content) = content else {
            return result;
        };
        if let Some(shadow) = layer.shadow {
            let blurred = self.blur(content, shadow.blur.hypot(layer.blur));
            let offset = self.view.transform.transform_vector2(shadow.offset);
            self.show(blurred, BrushKind::Shadow, offset, shadow.color);
        }
        let blurred = self.blur(content, layer.blur);
        let fade = Color::WHITE.with_alpha(layer.opacity);
        self.show(blurred, BrushKind::Layer, Vec2::ZERO, fade);
        result
    }

    /// Sends what `draw` draws to a scratch texture that stands in for `surface`.
    fn capture<R>(
        &mut self,
        surface: Surface,
        draw: impl FnOnce(&mut Self) -> R,
    ) -> (Option<Captured>, R) {
        if self.depth == MAX_DEPTH {
            warn_once!("the canvas leaves out layers nested more than {MAX_DEPTH} deep");
        }
        if self.depth == MAX_DEPTH || surface.scissor == Rect::EMPTY {
            return (None, self.scissored(Rect::EMPTY, draw));
        }
        let scratch = Scratch {
            size: surface.size,
            slot: self.depth,
        };
        let target = Some(Sheet::Scratch(scratch));
        let (first_quad, first_batch) = (self.drawing.quads.len(), self.drawing.batches.len());
        self.depth += 1;
        let result = self.overwrite(Surface { target, ..surface }, draw);
        self.depth -= 1;
        if self.drawing.batches.len() == first_batch + 1 && self.drawing.quads.len() == first_quad {
            self.drawing.batches.pop();
            return (None, result);
        }
        let quads = self.drawing.quads[first_quad..].iter();
        let bounds = quads.map(Quad::bounds).fold(Rect::EMPTY, Rect::union);
        let bounds = bounds.intersection(surface.scissor);
        (Some(Captured { scratch, bounds }), result)
    }

    /// Clears a surface and draws on it.
    fn overwrite<R>(&mut self, surface: Surface, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.with_surface(surface, |canvas| {
            canvas.start_batch(Material::SOLID, true);
            draw(canvas)
        })
    }

    /// `deviation` is in the caller's units.
    fn blur(&mut self, mut content: Captured, deviation: f32) -> Captured {
        let mut deviation = (deviation * self.view.scale).min(MAX_SIDE as f32);
        if deviation < MIN_DEVIATION {
            return content;
        }
        content.bounds = content.bounds.grown(3.0 * deviation + 1.0);
        while deviation > MAX_DEVIATION && content.scratch.size != UVec2::ONE {
            let size = (content.scratch.size + 1) / 2;
            content = self.filter(content, size, BLUR_SLOTS[0], BrushKind::Layer, 0.0);
            deviation /= 2.0;
        }
        let (size, deviation) = (content.scratch.size, deviation.min(MAX_DEVIATION));
        let across = self.filter(
            content,
            size,
            BLUR_SLOTS[1],
            BrushKind::BlurAcross,
            deviation,
        );
        self.filter(across, size, BLUR_SLOTS[0], BrushKind::BlurDown, deviation)
    }

    /// Copies captured drawing to another scratch texture, through a brush.
    fn filter(
        &mut self,
        content: Captured,
        size: UVec2,
        slot: u8,
        kind: BrushKind,
        parameter: f32,
    ) -> Captured {
        let scratch = Scratch { size, slot };
        let shrink = size.as_vec2() / self.surface.size.as_vec2();
        let surface = Surface::whole(Some(Sheet::Scratch(scratch)), size, self.surface.for_image);
        self.overwrite(surface, |canvas| {
            canvas.copy(content, kind, parameter, shrink)
        });
        Captured { scratch, ..content }
    }

    fn copy(&mut self, content: Captured, kind: BrushKind, parameter: f32, shrink: Vec2) {
        if let Some(paint) = self.sampling(content, kind, parameter, Vec2::ZERO) {
            self.cover_between(
                content.bounds.min * shrink,
                content.bounds.max * shrink,
                paint,
            );
        }
    }

    fn show(&mut self, content: Captured, kind: BrushKind, offset: Vec2, tint: Color) {
        if let Some(mut paint) = self.sampling(content, kind, 0.0, offset) {
            paint.color = tint.to_bytes();
            self.cover_between(
                content.bounds.min + offset,
                content.bounds.max + offset,
                paint,
            );
        }
    }

    fn cover_between(&mut self, min: Vec2, max: Vec2, paint: Paint) {
        let pixels = Rect {
            min: min.floor(),
            max: max.ceil(),
        };
        self.cover(pixels.intersection(self.surface.scissor), paint);
    }

    /// A paint that lays captured drawing over the whole surface, moved by `offset`.
    fn sampling(
        &mut self,
        content: Captured,
        kind: BrushKind,
        parameter: f32,
        offset: Vec2,
    ) -> Option<Paint> {
        let space = unit_square_to(Rect::at(offset, self.surface.size.as_vec2()));
        let mut paint = self.add_brush(kind, parameter, space)?;
        paint.material.source = Some(Sheet::Scratch(content.scratch));
        Some(paint)
    }
}
