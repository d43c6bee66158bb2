//! Scratch textures and the bind groups of sampled textures, kept while they are in use.

use camshaft_assets::{Filter, Sampler, Wrap};
use camshaft_gpu::{
    Gpu,
    shorthand::{Recent, bind_group, texture_descriptor},
};
use camshaft_math::UVec2;
use foldhash::HashMap;

use crate::drawing::Scratch;

/// Also the format of an image that is drawn into.
pub(super) const SCRATCH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Frames after its last use at which a texture is let go.
const IDLE_FRAMES: u32 = 8;

#[derive(Default)]
pub(super) struct Textures {
    scratch: Recent<Scratch, wgpu::TextureView, IDLE_FRAMES>,
    groups: Recent<(wgpu::TextureView, Sampler), wgpu::BindGroup, IDLE_FRAMES>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Textures {
    pub fn scratch(&mut self, device: &wgpu::Device, scratch: Scratch) -> wgpu::TextureView {
        self.scratch.get(scratch, |_| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            create(device, "canvas layer", scratch.size, SCRATCH_FORMAT, usage)
                .create_view(&Default::default())
        })
    }

    pub fn group(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        view: wgpu::TextureView,
        how: Sampler,
    ) -> wgpu::BindGroup {
        self.groups.get((view, how), |(view, _)| {
            let sampler = (self.samplers.entry(how)).or_insert_with(|| sampler(gpu.device(), how));
            bind_group(gpu, layout, &[view.into(), (&*sampler).into()])
        })
    }

    pub fn end_frame(&mut self) {
        self.scratch.sweep();
        self.groups.sweep();
    }
}

/// A texture that can be sampled, as well as used for `usage`.
pub(super) fn create(
    device: &wgpu::Device,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        ..texture_descriptor(label, [size.x, size.y, 1], format)
    })
}

pub(super) fn sampler(device: &wgpu::Device, sampler: Sampler) -> wgpu::Sampler {
    // Pixel art keeps to its full-size level, so that no colours are mixed.
    let (filter, lod_max_clamp) = match sampler.filter {
        Filter::Smooth => (wgpu::FilterMode::Linear, 32.0),
        Filter::Nearest => (wgpu::FilterMode::Nearest, 0.0),
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("canvas"),
        address_mode_u: address_mode(sampler.wrap_u),
        address_mode_v: address_mode(sampler.wrap_v),
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        lod_max_clamp,
        ..Default::default()
    })
}

/// wgpu's name for a way of wrapping.
pub fn address_mode(wrap: Wrap) -> wgpu::AddressMode {
    match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    }
}
