//! Draws opaque and masked meshes into the G-buffer. `shaders/gbuffer.wgsl` has its encoding.

use wgpu::{ColorTargetState, ColorWrites, TextureFormat, TextureView};

use super::culling::{Culling, Phase};
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext, ViewHistory, create_depth_attachment},
    gpu_scene::{DrawKind, GpuScene, SCENE_GROUP},
    pipeline::{
        DEPTH_FORMAT, PipelineKey, PipelineTemplate, RenderState, ShaderFeatures, ShaderModule,
        Stages, Variants, describe_mesh_pipeline, get_depth_state,
    },
};

const COLOR_FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;
const SURFACE_FORMAT: TextureFormat = TextureFormat::Rgba16Uint;
const EMISSIVE_FORMAT: TextureFormat = TextureFormat::Rg16Uint;

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "geometry",
        source: include_str!("geometry.wgsl"),
        constants: &[],
    },
    groups: &[&CAMERA_GROUP, &SCENE_GROUP],
    follows_msaa: true,
    variants: Variants::Mesh,
    describe: describe_pipeline,
};

fn describe_pipeline(key: &PipelineKey) -> Stages {
    let mut emissive = ColorTargetState::from(EMISSIVE_FORMAT);
    (emissive.write_mask).set(
        ColorWrites::ALL,
        key.features.contains(ShaderFeatures::EMISSIVE),
    );
    Stages::Render(RenderState {
        fragment: Some("write_gbuffer"),
        depth: Some(get_depth_state(true)),
        targets: vec![COLOR_FORMAT.into(), SURFACE_FORMAT.into(), emissive],
        ..describe_mesh_pipeline(key, true)
    })
}

/// Each is multisampled with MSAA.
pub struct GBuffer {
    pub depth: TextureView,
    pub color: TextureView,
    pub surface: TextureView,
    pub emissive: TextureView,
}

pub fn render_gbuffer(
    cx: &mut RenderContext<'_>,
    scene: &GpuScene,
    culling: &mut Culling,
    view: &PreparedView,
    history: &mut ViewHistory,
) -> GBuffer {
    let gbuffer = GBuffer {
        depth: cx.get_attachment("depth", view.size, DEPTH_FORMAT),
        color: cx.get_attachment("G-buffer color", view.size, COLOR_FORMAT),
        surface: cx.get_attachment("G-buffer surface", view.size, SURFACE_FORMAT),
        emissive: cx.get_attachment("G-buffer emissive", view.size, EMISSIVE_FORMAT),
    };
    let scene_group = scene.bind(cx);
    let phases = match culling.prepare_occlusion(cx, scene, view.size, &mut history.visibility) {
        Some(visibility) => [
            Some(Phase::Early(visibility)),
            Some(Phase::Late(visibility)),
        ],
        None => [Some(Phase::All), None],
    };
    for phase in phases.into_iter().flatten() {
        cx.begin_span("cull");
        let is_first = !matches!(phase, Phase::Late(_));
        if !is_first {
            culling.build_depth_pyramid(cx, &gbuffer.depth);
        }
        culling.cull(cx, scene, &view.volume, DrawKind::Opaque, phase);
        cx.begin_span("geometry");
        // Colour is read only where depth was written, so it needs no clear.
        let targets = ([&gbuffer.color, &gbuffer.surface, &gbuffer.emissive], false);
        let mut pass = cx.begin_render_pass(
            "geometry",
            targets,
            create_depth_attachment(&gbuffer.depth, is_first),
        );
        culling.draw_survivors(
            cx,
            &mut pass,
            scene,
            DrawKind::Opaque,
            &[&view.camera_group, &scene_group],
        );
    }
    gbuffer
}
