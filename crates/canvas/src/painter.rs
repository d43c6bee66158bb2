mod piles;
mod pipelines;
mod textures;
mod uploads;

use camshaft_assets::{Handle, Image};
use camshaft_gpu::{
    Frame, Gpu,
    shorthand::{begin_color_pass, begin_compute_pass},
};
use camshaft_math::{UVec2, Vec2};

pub use self::textures::address_mode;
use self::{
    piles::Piles,
    pipelines::Pipelines,
    textures::{SCRATCH_FORMAT, Textures},
    uploads::Uploads,
};
use crate::{
    Drawing, Rect,
    drawing::{Batch, Scratch, Sheet},
};

/// Where a [`Painter`] gets the textures of images.
pub trait Images {
    /// `None` while the image is not ready.
    fn texture(&mut self, image: &Handle<Image>) -> Option<ImageTexture>;
}

/// An image on the GPU, with straight alpha.
#[derive(Clone, Debug)]
pub struct ImageTexture {
    /// For an [`Image::target`]: 8-bit RGBA, with one level, and a render attachment.
    pub texture: wgpu::Texture,
    /// Decodes sRGB.
    pub view: wgpu::TextureView,
    /// Gives the stored values.
    pub gamma_view: wgpu::TextureView,
}

/// Draws what a [`Canvas`](crate::Canvas) recorded. It makes nothing on the GPU until it must.
pub struct Painter {
    /// The side of the square viewport that every pass uses.
    viewport: u32,
    pipelines: Option<Pipelines>,
    piles: Option<Piles>,
    uploads: Option<Uploads>,
    textures: Textures,
}

/// What a render pass draws into.
struct Attachment {
    label: &'static str,
    view: wgpu::TextureView,
    format: wgpu::TextureFormat,
    size: UVec2,
}

/// Finds the textures that one drawing names.
struct Finder<'a> {
    gpu: &'a Gpu,
    drawing: &'a Drawing,
    images: &'a mut dyn Images,
    textures: &'a mut Textures,
    largest_side: u32,
}

impl Painter {
    /// A painter for this device.
    pub fn new(gpu: &Gpu) -> Self {
        let largest = gpu.device().limits().max_texture_dimension_2d;
        Self {
            viewport: largest.min(crate::canvas::MAX_SIDE),
            pipelines: None,
            piles: None,
            uploads: None,
            textures: Textures::default(),
        }
    }

    /// Draws what goes into images. Call it for every drawing, before anything samples them.
    pub fn paint_images(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        drawing: &Drawing,
        images: &mut dyn Images,
    ) {
        self.textures.end_frame();
        self.replay(gpu, encoder, drawing, None, images);
    }

    /// Draws the rest over what the frame holds. Submit the encoder before the next drawing.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        drawing: &Drawing,
        frame: &Frame,
        images: &mut dyn Images,
    ) {
        self.replay(gpu, encoder, drawing, Some(frame), images);
    }

    /// Draws the batches for the frame, or without one those for images.
    fn replay(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        drawing: &Drawing,
        frame: Option<&Frame>,
        images: &mut dyn Images,
    ) {
        let mut runs = (0..drawing.batches.len())
            .filter(|&index| drawing.batches[index].surface.for_image == frame.is_none())
            .peekable();
        if runs.peek().is_none() {
            return;
        }
        let pipelines = self
            .pipelines
            .get_or_insert_with(|| Pipelines::new(gpu, self.viewport));
        let uploads = match &mut self.uploads {
            Some(uploads) if uploads.fits(drawing) => uploads,
            slot => slot.insert(Uploads::new(
                gpu,
                &pipelines.shared_layout,
                drawing,
                slot.as_ref(),
            )),
        };
        uploads.write(gpu.queue(), encoder, drawing);
        let mut finder = Finder {
            gpu,
            drawing,
            images,
            textures: &mut self.textures,
            largest_side: self.viewport,
        };

        while let Some(index) = runs.next() {
            let first = &drawing.batches[index];
            let same_pass = |&index: &usize| {
                let next = &drawing.batches[index];
                !next.clear
                    && next.surface.target == first.surface.target
                    && next.blends_in_gamma() == first.blends_in_gamma()
                    && drawing.pile_at(index).is_none()
            };
            let Some(attachment) = finder.attachment(first, frame) else {
                continue;
            };
            // A frame that has grown since the drawing was recorded may be too large for a pile.
            if let Some(pile) = drawing
                .pile_at(index)
                .filter(|_| attachment.size == first.surface.size)
            {
                while runs.next_if(|next| pile.contains(next)).is_some() {}
                let piles = self.piles.get_or_insert_with(|| Piles::new(gpu, pipelines));
                let mut pass = begin_compute_pass(encoder, "canvas pile");
                pass.set_bind_group(0, &uploads.group, &[]);
                let mut lowest = None;
                for (batch, quads) in pile.rev().map(|index| drawing.run(index)) {
                    if let Some(group) = finder.source_group(batch, pipelines) {
                        pass.set_bind_group(1, &group, &[]);
                        let is_top = lowest.replace(quads.start).is_none();
                        piles.add_below(gpu, &mut pass, (attachment.size, quads), is_top);
                    }
                }
                drop(pass);
                let mut pass = begin_pass(encoder, &attachment, false);
                if let Some(lowest) = lowest.filter(|_| set_scissor(&mut pass, first, &attachment))
                {
                    piles.lay(&mut pass, lowest);
                }
                continue;
            }
            let mut pass = begin_pass(encoder, &attachment, first.clear);
            pass.set_viewport(
                0.0,
                0.0,
                self.viewport as f32,
                self.viewport as f32,
                0.0,
                1.0,
            );
            pass.set_bind_group(0, &uploads.group, &[]);
            pass.set_index_buffer(uploads.indices.slice(..), wgpu::IndexFormat::Uint32);
            let rest = std::iter::from_fn(|| runs.next_if(same_pass));
            for (batch, quads) in [index]
                .into_iter()
                .chain(rest)
                .map(|index| drawing.run(index))
            {
                if quads.is_empty() || !set_scissor(&mut pass, batch, &attachment) {
                    continue;
                }
                let Some(group) = finder.source_group(batch, pipelines) else {
                    continue;
                };
                pass.set_bind_group(1, &group, &[]);
                pass.set_pipeline(pipelines.get(gpu, batch.material.pipeline, attachment.format));
                pass.draw_indexed(quads.start * 6..quads.end * 6, 0, 0..1);
            }
        }
    }
}

impl Finder<'_> {
    fn attachment(&mut self, batch: &Batch, frame: Option<&Frame>) -> Option<Attachment> {
        let (label, view, format, size) = match batch.surface.target {
            None if batch.blends_in_gamma() => {
                let format = self.gpu.format().remove_srgb_suffix();
                (
                    "canvas widgets",
                    frame?.gamma_view.clone(),
                    format,
                    frame?.size.into(),
                )
            }
            None => (
                "canvas",
                frame?.view.clone(),
                self.gpu.format(),
                frame?.size.into(),
            ),
            Some(Sheet::Scratch(scratch)) => (
                "canvas layer",
                self.scratch(scratch)?,
                SCRATCH_FORMAT,
                scratch.size,
            ),
            Some(Sheet::Image(index)) => {
                let ImageTexture { texture, view, .. } = self.image(index)?;
                // The image may have been replaced since the drawing was recorded.
                let drawable = texture
                    .usage()
                    .contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                    && texture.mip_level_count() == 1
                    && texture.format().add_srgb_suffix() == SCRATCH_FORMAT;
                let size = UVec2::new(texture.width(), texture.height());
                (
                    "canvas image",
                    drawable.then_some(view)?,
                    SCRATCH_FORMAT,
                    size,
                )
            }
        };
        Some(Attachment {
            label,
            view,
            format,
            size,
        })
    }

    fn source_group(&mut self, batch: &Batch, pipelines: &Pipelines) -> Option<wgpu::BindGroup> {
        let (source, sampler) = (self.source(batch)?, batch.material.sampler);
        Some((self.textures).group(self.gpu, &pipelines.source_layout, source, sampler))
    }

    fn source(&mut self, batch: &Batch) -> Option<wgpu::TextureView> {
        match batch.material.source {
            // Something must be bound, so this is a texture that nothing draws into.
            None => self.scratch(Scratch {
                size: UVec2::ONE,
                slot: u8::MAX,
            }),
            Some(Sheet::Scratch(scratch)) => self.scratch(scratch),
            Some(Sheet::Image(index)) => {
                let image = self.image(index)?;
                Some(if batch.blends_in_gamma() {
                    image.gamma_view
                } else {
                    image.view
                })
            }
        }
    }

    fn scratch(&mut self, scratch: Scratch) -> Option<wgpu::TextureView> {
        let fits = scratch.size.max_element() <= self.largest_side;
        fits.then(|| self.textures.scratch(self.gpu.device(), scratch))
    }

    fn image(&mut self, index: u32) -> Option<ImageTexture> {
        self.images.texture(&self.drawing.images[index as usize])
    }
}

/// Returns whether any of the batch can show.
fn set_scissor(pass: &mut wgpu::RenderPass<'_>, batch: &Batch, attachment: &Attachment) -> bool {
    // The window may have shrunk since the drawing was recorded.
    let whole = Rect::at(Vec2::ZERO, attachment.size.as_vec2());
    let scissor = batch.surface.scissor.intersection(whole);
    let (corner, size) = (scissor.min.as_uvec2(), scissor.size().as_uvec2());
    if scissor != Rect::EMPTY {
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
    }
    scissor != Rect::EMPTY
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    attachment: &Attachment,
    clear: bool,
) -> wgpu::RenderPass<'a> {
    let clear = clear.then_some(wgpu::Color::TRANSPARENT);
    begin_color_pass(encoder, attachment.label, &attachment.view, clear)
}
