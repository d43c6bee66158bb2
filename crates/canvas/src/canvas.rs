mod layers;
#[cfg(feature = "widgets")]
mod mesh;
mod paint;
mod shapes;
mod sprites;
#[cfg(feature = "text")]
mod text;

use std::{
    mem,
    sync::atomic::{AtomicU64, Ordering},
};

use camshaft_assets::{AssetId, Handle, Image, WeakHandle};
use camshaft_math::{Affine2, UVec2, Vec2};
use foldhash::HashMap;

pub use self::layers::Layer;
use crate::{
    Camera2d, Drawing, Rect,
    drawing::{Batch, MAX_QUADS, Material, Quad, Sheet, Surface},
    raster::Rasterizer,
};

/// The largest side of a texture in Direct3D 11, and so of anything drawn into.
pub(crate) const MAX_SIDE: u32 = 16_384;

/// Records shapes, text and sprites. What is drawn later covers what was drawn earlier.
///
/// Positions are logical pixels from the top left, and angles run clockwise. No call panics: one
/// with a number that makes no sense draws nothing, or the nearest thing that does.
pub struct Canvas {
    drawing: Drawing,
    size: Vec2,
    view: View,
    surface: Surface,
    /// The material of the last batch, while more quads can join it.
    open: Option<Material>,
    /// How many layers are open.
    depth: u8,
    images: HashMap<AssetId, ImageUse>,
    last_image: Option<(AssetId, ImageUse)>,
    /// The images that hold a drawing, each with its version then.
    drawn: HashMap<AssetId, (WeakHandle<Image>, u32)>,
    rasterizer: Rasterizer,
    /// Made by the first text.
    #[cfg(feature = "text")]
    text: Option<Box<crate::text::TextSystem>>,
}

/// An image that this frame draws or draws into.
#[derive(Clone, Copy)]
struct ImageUse {
    sheet: Sheet,
    size: UVec2,
}

/// The transform from the caller's units to the pixels of the surface.
#[derive(Clone, Copy)]
struct View {
    transform: Affine2,
    /// The longer of the transform's axes.
    scale: f32,
    /// Circles stay circles.
    conformal: bool,
}

impl View {
    fn new(transform: Affine2) -> Self {
        let (x, y) = (transform.x_axis, transform.y_axis);
        let scale = x.length().max(y.length());
        let error = (x.perp() - y).length().min((x.perp() + y).length());
        Self {
            transform,
            scale,
            conformal: error < scale * 1e-5,
        }
    }
}

impl Surface {
    fn whole(target: Option<Sheet>, size: UVec2, for_image: bool) -> Self {
        let scissor = Rect::at(Vec2::ZERO, size.as_vec2());
        Self {
            target,
            size,
            scissor: scissor.intersection(scissor),
            for_image,
        }
    }
}

impl Default for Canvas {
    fn default() -> Self {
        Self::new()
    }
}

impl Canvas {
    /// A canvas of no size.
    pub fn new() -> Self {
        Self {
            drawing: Drawing::default(),
            size: Vec2::ZERO,
            view: View::new(Affine2::IDENTITY),
            surface: Surface::whole(None, UVec2::ZERO, false),
            open: None,
            depth: 0,
            images: HashMap::default(),
            last_image: None,
            drawn: HashMap::default(),
            rasterizer: Rasterizer::new(),
            #[cfg(feature = "text")]
            text: None,
        }
    }

    /// Width and height in logical pixels. While drawing into an image, those of the image.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The whole canvas.
    pub fn bounds(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size)
    }

    /// Moves, turns, scales or skews what `draw` draws, within any transform already in force.
    pub fn transformed<R>(&mut self, transform: Affine2, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.with_view(self.view.transform * transform, draw)
    }

    /// Lets `draw` draw in the units of a world that `camera` looks at.
    pub fn with_camera<R>(&mut self, camera: Camera2d, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.transformed(camera.transform(self.size), draw)
    }

    /// For the game loop: sets the frame's size in physical pixels, and how many make a logical one.
    #[doc(hidden)]
    pub fn resize(&mut self, pixels: [u32; 2], scale_factor: f32) {
        let pixels = UVec2::from(pixels).min(UVec2::splat(MAX_SIDE));
        self.size = pixels.as_vec2() / scale_factor;
        self.view = View::new(Affine2::from_scale(Vec2::splat(scale_factor)));
        self.set_surface(Surface::whole(None, pixels, false));
    }

    /// For the game loop: puts all that was drawn since the last call in `drawing`, and takes over
    /// that one's memory for the next frame.
    #[doc(hidden)]
    pub fn finish(&mut self, drawing: &mut Drawing) {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        drawing.clear();
        mem::swap(drawing, &mut self.drawing);
        drawing.serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        #[cfg(feature = "text")]
        if let Some(text) = &mut self.text {
            text.atlas.finish(&mut drawing.glyph_pages);
        }
        self.open = None;
        self.images.clear();
        self.last_image = None;
    }

    fn with_view<R>(&mut self, transform: Affine2, draw: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.view, View::new(transform));
        let result = draw(self);
        self.view = outer;
        result
    }

    fn with_surface<R>(&mut self, surface: Surface, draw: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.surface;
        self.set_surface(surface);
        let result = draw(self);
        self.set_surface(outer);
        result
    }

    fn set_surface(&mut self, surface: Surface) {
        self.surface = surface;
        self.open = None;
    }

    /// Adds a quad, unless it is out of sight or not made of numbers.
    #[inline(always)]
    fn push(&mut self, material: Material, quad: Quad) {
        if !quad.bounds().intersects(self.surface.scissor) {
            return;
        }
        if self.drawing.quads.len() == MAX_QUADS {
            return warn_once!("the canvas leaves out what exceeds {MAX_QUADS} quads in a frame");
        }
        if self.open != Some(material) {
            self.start_batch(material, false);
        }
        self.drawing.quads.push(quad);
    }

    fn start_batch(&mut self, material: Material, clear: bool) {
        self.open = Some(material);
        self.drawing.batches.push(Batch {
            surface: self.surface,
            material,
            clear,
            first_quad: self.drawing.quads.len() as u32,
        });
    }

    /// `None` while the image is not ready.
    #[inline]
    fn use_image(&mut self, image: &Handle<Image>) -> Option<ImageUse> {
        match self.last_image {
            Some((id, used)) if id == image.id() => Some(used),
            _ => self.switch_image(image),
        }
    }

    fn switch_image(&mut self, image: &Handle<Image>) -> Option<ImageUse> {
        let used = match self.images.get(&image.id()) {
            Some(&used) => used,
            None => {
                let ready = image.get().filter(|ready| ready.faces == 1)?;
                let used = ImageUse {
                    sheet: Sheet::Image(self.drawing.images.len() as u32),
                    size: UVec2::new(ready.width, ready.height),
                };
                self.drawing.images.push(image.clone());
                self.images.insert(image.id(), used);
                used
            }
        };
        self.last_image = Some((image.id(), used));
        Some(used)
    }
}
