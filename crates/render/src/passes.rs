//! The passes, one directory each with its shaders. `frame/render_view.rs` has their order.

pub mod bloom;
pub mod culling;
pub mod debug_lines;
pub mod effects;
pub mod geometry;
pub mod light_clusters;
pub mod lighting;
pub mod shadows;
pub mod sky;
pub mod tone_mapping;
pub mod transparent;

use camshaft_gpu::Gpu;

use crate::{
    frame::RenderContext,
    gpu_scene::{DEFORM_PIPELINE, SCATTER_PIPELINE},
    pipeline::{PipelineKey, PipelineTemplate, Variants},
};

/// Every pipeline template, roughly in the order in which a first frame needs them.
pub static PIPELINE_TEMPLATES: &[&PipelineTemplate] = &[
    &lighting::PIPELINE,
    &SCATTER_PIPELINE,
    &culling::SELECT_INSTANCES_PIPELINE,
    &culling::ALLOCATE_PIPELINE,
    &culling::WRITE_INSTANCES_PIPELINE,
    &tone_mapping::PIPELINE,
    &sky::FILTER_PIPELINE,
    &shadows::CLEAR_PIPELINE,
    &shadows::CASTER_PIPELINE,
    &geometry::PIPELINE,
    &DEFORM_PIPELINE,
    &light_clusters::PIPELINE,
    &culling::SELECT_CHUNKS_PIPELINE,
    &culling::DEPTH_PYRAMID_PIPELINE,
    &transparent::MESH_PIPELINE,
    &transparent::PARTICLE_PIPELINE,
    &debug_lines::PIPELINE,
    &effects::PIPELINE,
    &bloom::THRESHOLD_PIPELINE,
    &bloom::DOWNSAMPLE_PIPELINE,
    &bloom::UPSAMPLE_PIPELINE,
];

/// The passes that keep state between frames.
pub struct Passes {
    pub culling: culling::Culling,
    pub shadows: shadows::Shadows,
    pub light_clusters: light_clusters::LightClusters,
    pub sky: sky::SkyPass,
    pub transparent: transparent::Transparent,
    pub effects: effects::Effects,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            culling: culling::Culling::new(gpu),
            shadows: shadows::Shadows::new(gpu),
            light_clusters: light_clusters::LightClusters::new(gpu),
            sky: sky::SkyPass::new(gpu),
            transparent: Default::default(),
            effects: Default::default(),
        }
    }
}

/// Starts to build the pipelines that depend on no asset, so that none compiles during play.
pub fn request_builtin_pipelines(cx: &mut RenderContext<'_>) {
    for template in PIPELINE_TEMPLATES {
        let key = match template.variants {
            Variants::None => template.get_key(),
            Variants::TargetFormat => PipelineKey {
                target_format: cx.gpu.format(),
                ..template.get_key()
            },
            Variants::Mesh | Variants::Effect => continue,
        };
        cx.pipelines.request(key, None);
    }
}
