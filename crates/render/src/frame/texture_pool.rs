use camshaft_gpu::Gpu;
use camshaft_math::UVec2;
use foldhash::HashMap;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::texture_descriptor;

/// How long an unused texture is kept while a view still has its size, for a pass that runs only in
/// some frames.
const MAX_IDLE_FRAMES: u32 = 600;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureDescriptor {
    pub label: &'static str,
    pub size: UVec2,
    pub format: TextureFormat,
    pub usage: TextureUsages,
    pub sample_count: u32,
}

impl TextureDescriptor {
    /// A single-sampled texture that has `usage` and can be read by shaders.
    pub fn new(
        label: &'static str,
        size: UVec2,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Self {
        Self {
            label,
            size,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            sample_count: 1,
        }
    }
}

/// Textures whose contents last for one view.
#[derive(Default)]
pub struct TexturePool {
    /// Each texture, and the number of frames since it was used.
    textures: HashMap<TextureDescriptor, (wgpu::TextureView, u32)>,
    /// The sizes and sample counts of this frame.
    used_shapes: Vec<(UVec2, u32)>,
}

impl TexturePool {
    pub fn get_or_create(&mut self, gpu: &Gpu, descriptor: TextureDescriptor) -> wgpu::TextureView {
        let TextureDescriptor {
            size, sample_count, ..
        } = descriptor;
        if !self.used_shapes.contains(&(size, sample_count)) {
            self.used_shapes.push((size, sample_count));
        }
        let (view, idle_frames) = self.textures.entry(descriptor).or_insert_with(|| {
            let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
                sample_count,
                usage: descriptor.usage,
                ..texture_descriptor(descriptor.label, [size.x, size.y, 1], descriptor.format)
            });
            (texture.create_view(&Default::default()), 0)
        });
        *idle_frames = 0;
        view.clone()
    }

    pub fn end_frame(&mut self) {
        self.textures.retain(|descriptor, (_, idle_frames)| {
            *idle_frames += 1;
            *idle_frames <= MAX_IDLE_FRAMES
                && self
                    .used_shapes
                    .contains(&(descriptor.size, descriptor.sample_count))
        });
        self.used_shapes.clear();
    }
}
