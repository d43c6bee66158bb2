//! Corrects the mip chain of a texture whose alpha channel is opacity.

use camshaft_gpu::{Gpu, shorthand};
use wgpu::{BindingResource, TextureUsages};

use super::trilinear;
use crate::device::layer_view;

/// The only format that is corrected. Compressed images bring their own mip chains.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Gives fully transparent texels the colour of their visible neighbours, so that filtering makes no
/// dark fringe. For a masked material, it also scales the alpha of each level so that the same
/// fraction of the texture passes the cutoff as in level 0.
pub struct AlphaCorrector {
    measure_pipeline: wgpu::ComputePipeline,
    correct_pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl AlphaCorrector {
    pub fn new(gpu: &Gpu) -> Self {
        let device = gpu.device();
        let module = &shorthand::shader_module(device, "alpha", include_str!("alpha.wgsl"));
        let measure_pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("measure alpha coverage"),
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let correct_pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("correct alpha"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self {
            measure_pipeline,
            correct_pipeline,
            sampler: trilinear(gpu, wgpu::AddressMode::ClampToEdge),
        }
    }

    /// Corrects `texture`, whose mip chain has been generated. `cutoff` is that of a masked material.
    pub fn correct_levels(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        cutoff: Option<f32>,
    ) {
        let (device, level_count) = (gpu.device(), texture.mip_level_count());
        if texture.format() != FORMAT || texture.depth_or_array_layers() != 1 {
            return;
        }
        let source = copy_texture(gpu, encoder, texture).create_view(&Default::default());
        let mut initial_scales = vec![1.0; level_count as usize];
        initial_scales[0] = cutoff.unwrap_or(1.0);
        let scale_bytes = bytemuck::cast_slice::<f32, u8>(&initial_scales);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        let scales = shorthand::buffer(device, "alpha scales", usage, scale_bytes.len() as u64);
        gpu.queue().write_buffer(&scales, 0, scale_bytes);
        let create_bind_group = |layout, resources: &[(u32, BindingResource<'_>)]| {
            let shared = [
                (0, BindingResource::TextureView(&source)),
                (1, BindingResource::Sampler(&self.sampler)),
            ];
            let entries = (shared.iter().chain(resources).cloned())
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &Vec::from_iter(entries),
            })
        };

        if cutoff.is_some_and(|cutoff| cutoff > 0.0 && cutoff <= 1.0) {
            let layout = self.measure_pipeline.get_bind_group_layout(0);
            let bind_group = create_bind_group(layout, &[(2, scales.as_entire_binding())]);
            let mut pass = shorthand::begin_compute_pass(encoder, "measure alpha coverage");
            pass.set_pipeline(&self.measure_pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(level_count - 1, 1, 1);
        }
        // The last level has no coarser one. It is transparent only if the whole texture is.
        let mut coarser_level = None;
        for level in (0..level_count).rev() {
            let target = layer_view(texture, FORMAT, 0, level);
            let coarser_view = coarser_level.as_ref().unwrap_or(&source);
            let resources = [
                (3, scales.as_entire_binding()),
                (4, BindingResource::TextureView(coarser_view)),
            ];
            let bind_group =
                create_bind_group(self.correct_pipeline.get_bind_group_layout(0), &resources);
            let clear_color = Some(wgpu::Color::TRANSPARENT);
            let mut pass = shorthand::begin_color_pass(encoder, "alpha", &target, clear_color);
            pass.set_pipeline(&self.correct_pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.draw(0..3, level..level + 1);
            coarser_level = Some(target);
        }
    }
}

/// Returns a copy of every level of `texture`, since a pass cannot read the level that it writes.
fn copy_texture(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> wgpu::Texture {
    let size = [texture.width(), texture.height(), 1];
    let copy = gpu.device().create_texture(&wgpu::TextureDescriptor {
        mip_level_count: texture.mip_level_count(),
        usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
        ..shorthand::texture_descriptor("uncorrected alpha", size, FORMAT)
    });
    for mip_level in 0..texture.mip_level_count() {
        let [source, destination] = [texture, &copy].map(|texture| wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        });
        let size = (texture.size()).mip_level_size(mip_level, wgpu::TextureDimension::D2);
        encoder.copy_texture_to_texture(source, destination, size);
    }
    copy
}
