use camshaft_assets::AlphaMode;
use camshaft_gpu::Gpu;
use foldhash::HashMap;
use wgpu::TextureViewDimension;

use super::{Encoding, alpha::AlphaCorrector};
use crate::device::{
    ScreenPipeline, Slot, begin_color_pass, bind_group, bind_layout, layer_view, pipeline_layout,
    shader_module, wgsl,
};

/// Draws each level of a texture from the one above.
#[derive(Default)]
pub struct Mipmapper {
    shrinkers: HashMap<wgpu::TextureFormat, Shrinker>,
    alpha_corrector: Option<AlphaCorrector>,
    encoder: Option<wgpu::CommandEncoder>,
}

struct Shrinker {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl Shrinker {
    fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let slots = [Slot::Texture(TextureViewDimension::D2Array)];
        let layout = bind_layout(gpu, "mipmaps", wgpu::ShaderStages::FRAGMENT, &slots);
        let pipeline = ScreenPipeline {
            module: &shader_module(gpu.device(), "mipmaps", wgsl!("screen", "mipmap")),
            fragment: "shrink",
            layout: &pipeline_layout(gpu, &[&layout]),
            target: format.into(),
        };
        Self {
            pipeline: pipeline.build(gpu),
            layout,
        }
    }
}

impl Mipmapper {
    /// Generates every level from level 0. `alpha` says how materials use the alpha of a colour map.
    pub fn fill(
        &mut self,
        gpu: &Gpu,
        texture: &wgpu::Texture,
        encoding: Encoding,
        alpha: AlphaMode,
    ) {
        let (format, data_flag) = match encoding {
            Encoding::Srgb => (texture.format().add_srgb_suffix(), 0),
            Encoding::Linear => (texture.format(), 8),
        };
        let shrinker = self
            .shrinkers
            .entry(format)
            .or_insert_with(|| Shrinker::new(gpu, format));
        let encoder = self
            .encoder
            .get_or_insert_with(|| gpu.device().create_command_encoder(&Default::default()));
        for level in 1..texture.mip_level_count() {
            let larger = texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format),
                dimension: Some(TextureViewDimension::D2Array),
                base_mip_level: level - 1,
                mip_level_count: Some(1),
                ..Default::default()
            });
            let source = bind_group(gpu, &shrinker.layout, &[(&larger).into()]);
            for face in 0..texture.depth_or_array_layers() {
                let target = layer_view(texture, format, face, level);
                let mut pass =
                    begin_color_pass(encoder, "mipmap", &target, Some(wgpu::Color::TRANSPARENT));
                pass.set_pipeline(&shrinker.pipeline);
                pass.set_bind_group(0, &source, &[]);
                let instance = face | data_flag;
                pass.draw(0..3, instance..instance + 1);
            }
        }
        let cutoff = match (encoding, alpha) {
            (Encoding::Linear, _) | (_, AlphaMode::Opaque) => return,
            (_, AlphaMode::Mask(cutoff)) => Some(cutoff),
            (_, AlphaMode::Blend) => None,
        };
        (self
            .alpha_corrector
            .get_or_insert_with(|| AlphaCorrector::new(gpu)))
        .correct_levels(gpu, encoder, texture, cutoff);
    }

    pub fn finish(&mut self) -> Option<wgpu::CommandBuffer> {
        self.encoder.take().map(wgpu::CommandEncoder::finish)
    }
}
