//! Spreads the light above a threshold, by a chain of downsampled copies that are blended back up.

use camshaft_math::{UVec2, Vec2};
use wgpu::{TextureUsages, TextureView};

use super::lighting::HDR_FORMAT;
use crate::{
    frame::{PreparedView, RenderContext, TextureDescriptor},
    pipeline::{
        BindGroupTable, Binding, BindingKind, PipelineTemplate, ShaderModule, Stages, Variants,
        shader_struct,
    },
};

/// The chain ends at about this height, so the glow has the same extent at any resolution.
const MIN_LEVEL_HEIGHT: u32 = 12;

shader_struct! {
    struct BloomUniform {
        /// Of the source, in UV units.
        texel_size: Vec2,
        threshold: f32,
        padding: f32,
    }
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "bloom",
    bindings: &[
        Binding::fragment("bloom", BindingKind::Uniform(BloomUniform::LAYOUT)),
        Binding::fragment("source", BindingKind::Texture2d),
        Binding::fragment("source_sampler", BindingKind::Sampler),
    ],
};

const TEMPLATE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "bloom",
        source: include_str!("bloom.wgsl"),
        constants: &[],
    },
    groups: &[&GROUP],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| Stages::fullscreen("blur_source", HDR_FORMAT),
};

pub static THRESHOLD_PIPELINE: PipelineTemplate = PipelineTemplate {
    describe: |_| Stages::fullscreen("apply_threshold", HDR_FORMAT),
    ..TEMPLATE
};
pub static DOWNSAMPLE_PIPELINE: PipelineTemplate = TEMPLATE;
pub static UPSAMPLE_PIPELINE: PipelineTemplate = PipelineTemplate {
    describe: |_| {
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            ..HDR_FORMAT.into()
        };
        Stages::fullscreen("blur_source", target)
    },
    ..TEMPLATE
};

/// Returns the glow of `color` at half its size, if the view has bloom.
pub fn render_bloom(
    cx: &mut RenderContext<'_>,
    view: &PreparedView,
    color: &TextureView,
) -> Option<TextureView> {
    let threshold = view.features.bloom?.threshold;
    cx.begin_span("bloom");
    Some(render_level(cx, &THRESHOLD_PIPELINE, color, threshold))
}

/// Returns `source` at half its size, blended with all the smaller levels.
fn render_level(
    cx: &mut RenderContext<'_>,
    template: &'static PipelineTemplate,
    source: &TextureView,
    threshold: f32,
) -> TextureView {
    let get_size = |view: &TextureView| UVec2::new(view.texture().width(), view.texture().height());
    let size = (get_size(source) + 1) / 2;
    let level = cx.get_texture(TextureDescriptor::new(
        "bloom",
        size,
        HDR_FORMAT,
        TextureUsages::RENDER_ATTACHMENT,
    ));
    let draw = |cx: &mut RenderContext<'_>,
                template: &'static PipelineTemplate,
                source: &TextureView,
                clears| {
        let uniform = BloomUniform {
            texel_size: get_size(source).as_vec2().recip(),
            threshold,
            padding: 0.0,
        };
        let group =
            cx.bind_with_uniform(&GROUP, &uniform, [source.into(), cx.clamp_sampler.into()]);
        cx.draw_fullscreen(template.get_key(), &[&group], (&level, clears), None);
    };
    draw(cx, template, source, true);
    if size.y > MIN_LEVEL_HEIGHT {
        let smaller = render_level(cx, &DOWNSAMPLE_PIPELINE, &level, threshold);
        draw(cx, &UPSAMPLE_PIPELINE, &smaller, false);
    }
    level
}
