//! Adds bloom, applies exposure and the tone curve, dithers, and writes a view to its target.

use camshaft_scene::{Environment, ToneMapping};
use wgpu::TextureView;

use super::lighting::SceneImage;
use crate::{
    frame::{PreparedView, RenderContext},
    pipeline::{
        BindGroupTable, Binding, BindingKind, PipelineKey, PipelineTemplate, ShaderModule, Stages,
        Variants, constants, shader_struct,
    },
};

const NEUTRAL_CURVE: u32 = 1;
const FILMIC_CURVE: u32 = 2;

shader_struct! {
    struct ToneMappingUniform {
        exposure: f32,
        curve: u32,
        bloom_strength: f32,
        padding: f32,
    }
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "tone mapping",
    bindings: &[
        Binding::fragment("settings", BindingKind::Uniform(ToneMappingUniform::LAYOUT)),
        Binding::fragment("scene_color", BindingKind::Texture2d),
        Binding::fragment("unlit_mask", BindingKind::Texture2d),
        Binding::fragment("bloom", BindingKind::Texture2d),
        Binding::fragment("scene_sampler", BindingKind::Sampler),
    ],
};

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "tone mapping",
        source: include_str!("tone_mapping.wgsl"),
        constants: constants![NEUTRAL_CURVE, FILMIC_CURVE],
    },
    groups: &[&GROUP],
    follows_msaa: false,
    variants: Variants::TargetFormat,
    describe: |key| Stages::fullscreen("write_output", key.target_format),
};

pub fn write_output(
    cx: &mut RenderContext<'_>,
    view: &PreparedView,
    environment: &Environment,
    image: &SceneImage,
    bloom: Option<TextureView>,
) {
    cx.begin_span("tone mapping");
    let uniform = ToneMappingUniform {
        exposure: view.features.exposure,
        curve: match environment.tone_mapping {
            ToneMapping::None => 0,
            ToneMapping::Neutral => NEUTRAL_CURVE,
            ToneMapping::Filmic => FILMIC_CURVE,
        },
        bloom_strength: view.features.bloom.map_or(0.0, |bloom| bloom.strength),
        padding: 0.0,
    };
    let resources = [
        (&image.color).into(),
        (&image.unlit_mask).into(),
        bloom.as_ref().unwrap_or(&image.color).into(),
        cx.clamp_sampler.into(),
    ];
    let group = cx.bind_with_uniform(&GROUP, &uniform, resources);
    let target = &view.target;
    let key = PipelineKey {
        target_format: target.format,
        ..PIPELINE.get_key()
    };
    cx.draw_fullscreen(
        key,
        &[&group],
        (&target.texture, target.clears),
        Some(target.viewport),
    );
}
