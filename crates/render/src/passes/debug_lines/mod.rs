//! Draws debug lines into the transparent layer.

use camshaft_scene::changes::LineEnd;

use super::transparent::describe_layer_pipeline;
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext},
    pipeline::{PipelineTemplate, RenderState, ShaderModule, Variants, VertexBuffer},
};

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "debug lines",
        source: include_str!("debug_lines.wgsl"),
        constants: &[],
    },
    groups: &[&CAMERA_GROUP],
    follows_msaa: true,
    variants: Variants::None,
    describe: |_| {
        let state = RenderState {
            vertex: "transform_line_end",
            fragment: Some("shade_line"),
            buffers: vec![VertexBuffer {
                stride: size_of::<LineEnd>(),
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4].into(),
            }],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::LineList,
                ..Default::default()
            },
            ..RenderState::default()
        };
        describe_layer_pipeline(state, true)
    },
};

pub fn draw_lines(
    cx: &mut RenderContext<'_>,
    pass: &mut wgpu::RenderPass<'_>,
    view: &PreparedView,
    line_ends: &[LineEnd],
) {
    if !line_ends.is_empty() && cx.set_pipeline(pass, PIPELINE.get_key(), &[&view.camera_group]) {
        cx.set_vertices(pass, line_ends);
        pass.draw(0..line_ends.len() as u32, 0..1);
        cx.profiler.counters.draw_calls += 1;
    }
}
