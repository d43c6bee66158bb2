//! Short forms of wgpu's descriptors that only the renderer needs.

use camshaft_gpu::{Gpu, shorthand};

/// A pipeline that runs one fragment shader over its whole target.
pub struct ScreenPipeline<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub fragment: &'a str,
    pub layout: &'a wgpu::PipelineLayout,
    pub target: wgpu::ColorTargetState,
}

impl ScreenPipeline<'_> {
    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let entries = ["screen_vertex", self.fragment];
        shorthand::flat_pipeline(gpu, self.module, entries, self.layout, self.target)
    }
}

/// One level of one layer, to draw into.
pub fn layer_view(
    texture: &wgpu::Texture,
    format: wgpu::TextureFormat,
    layer: u32,
    level: u32,
) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        format: Some(format),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}
