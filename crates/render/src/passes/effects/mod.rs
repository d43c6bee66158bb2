//! Runs the game's full-screen shaders on the scene colour.

use camshaft_assets::AssetId;
use camshaft_math::Vec4;
use camshaft_scene::Effect;
use wgpu::{TextureUsages, TextureView};

use super::lighting::HDR_FORMAT;
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext, TextureDescriptor},
    pipeline::{
        BindGroupTable, Binding, BindingKind, MAX_PARAM_COUNT, PipelineKey, PipelineTemplate,
        ProgramKind, ShaderModule, Stages, Variants, shader_struct,
    },
    resources::programs::Programs,
};

shader_struct! {
    struct EffectUniform {
        params: [Vec4; MAX_PARAM_COUNT],
    }
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "effect",
    bindings: &[
        Binding::fragment("effect", BindingKind::Uniform(EffectUniform::LAYOUT)),
        Binding::fragment("scene_color", BindingKind::Texture2d),
        Binding::fragment("scene_sampler", BindingKind::Sampler),
    ],
};

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "effect",
        source: include_str!("effect.wgsl"),
        constants: &[],
    },
    groups: &[&CAMERA_GROUP, &GROUP],
    follows_msaa: false,
    variants: Variants::Effect,
    describe: |_| Stages::fullscreen("apply_effect", HDR_FORMAT),
};

pub fn get_key(program_id: AssetId) -> PipelineKey {
    PipelineKey {
        program_id: Some(program_id),
        ..PIPELINE.get_key()
    }
}

#[derive(Default)]
pub struct Effects {
    /// This frame's effects whose shaders have compiled.
    active: Vec<(PipelineKey, EffectUniform)>,
}

impl Effects {
    pub fn prepare_effects(
        &mut self,
        cx: &mut RenderContext<'_>,
        programs: &mut Programs,
        effects: &[Effect],
    ) {
        self.active.clear();
        self.active.extend(effects.iter().filter_map(|effect| {
            let (program, params) =
                programs.bind_params(effect.shader.id(), &effect.params, ProgramKind::Effect)?;
            let key = get_key(effect.shader.id());
            cx.pipelines.request(key, Some(&program));
            cx.pipelines.get_render_pipeline(key)?;
            Some((key, EffectUniform { params }))
        }));
    }

    /// Returns the scene colour after the last effect.
    pub fn apply_effects(
        &self,
        cx: &mut RenderContext<'_>,
        view: &PreparedView,
        mut color: TextureView,
    ) -> TextureView {
        for ((key, uniform), label) in self
            .active
            .iter()
            .zip(["effect A", "effect B"].into_iter().cycle())
        {
            cx.begin_span("effects");
            let target = cx.get_texture(TextureDescriptor::new(
                label,
                view.size,
                HDR_FORMAT,
                TextureUsages::RENDER_ATTACHMENT,
            ));
            let group =
                cx.bind_with_uniform(&GROUP, uniform, [(&color).into(), cx.clamp_sampler.into()]);
            cx.draw_fullscreen(*key, &[&view.camera_group, &group], (&target, true), None);
            color = target;
        }
        color
    }
}
