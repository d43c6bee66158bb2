//! Forward-shades blended meshes, particles and debug lines, from far to near, into a layer of their
//! own. The lighting pass puts it over the opaque surfaces, sample by sample.

mod particles;
mod sorting;

use camshaft_math::UVec2;
use camshaft_scene::changes::Changes;
pub use particles::PARTICLE_PIPELINE;
use particles::ParticleRenderer;
use sorting::{Item, Sorter};
use wgpu::{BlendFactor, BlendState, ColorTargetState, TextureFormat, TextureView};

use super::{
    debug_lines,
    geometry::GBuffer,
    lighting::{HDR_FORMAT, LIGHTING_GROUP},
};
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext, create_depth_attachment},
    gpu_scene::{
        DirectDraws, DrawInstance, GpuScene, NO_INDEX, PartInstance, SCENE_GROUP, get_layer_mask,
    },
    pipeline::{
        BoundGroup, PipelineTemplate, RenderState, ShaderFeatures, ShaderModule, Stages, Variants,
        constants, describe_mesh_pipeline, get_depth_state,
    },
};

/// Not an sRGB format: Wine's Direct3D 11 does not encode one beside a float target.
const UNLIT_FORMAT: TextureFormat = HDR_FORMAT;
/// The values of the top two bits of [`DrawInstance::slot_and_face`].
const BACK_FACES: u32 = 1;
const FRONT_FACES: u32 = 2;

pub static MESH_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "transparent meshes",
        source: include_str!("mesh.wgsl"),
        constants: constants![BACK_FACES, FRONT_FACES],
    },
    groups: &[&CAMERA_GROUP, &SCENE_GROUP, &LIGHTING_GROUP],
    follows_msaa: true,
    variants: Variants::Mesh,
    describe: |key| {
        let state = RenderState {
            fragment: Some("shade_fragment"),
            ..describe_mesh_pipeline(key, true)
        };
        describe_layer_pipeline(state, key.features.contains(ShaderFeatures::UNLIT))
    },
};

/// Gives `state` the targets of `shaders/transparent_layer.wgsl`, and a depth test.
pub fn describe_layer_pipeline(state: RenderState, is_unlit: bool) -> Stages {
    let mut unlit_blend = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
    unlit_blend.alpha.src_factor = if is_unlit {
        BlendFactor::One
    } else {
        BlendFactor::Zero
    };
    let targets = [
        (HDR_FORMAT, BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        (UNLIT_FORMAT, unlit_blend),
    ];
    Stages::Render(RenderState {
        depth: Some(get_depth_state(false)),
        targets: Vec::from(targets.map(|(format, blend)| ColorTargetState {
            blend: Some(blend),
            ..format.into()
        })),
        ..state
    })
}

pub struct TransparentLayer {
    pub radiance: TextureView,
    pub unlit: TextureView,
    /// If true, the textures are placeholders.
    pub is_empty: bool,
}

#[derive(Default)]
pub struct Transparent {
    parts: Vec<PartInstance>,
    sorter: Sorter,
    draws: DirectDraws,
    particles: ParticleRenderer,
}

impl Transparent {
    pub fn render_layer(
        &mut self,
        cx: &mut RenderContext<'_>,
        scene: &GpuScene,
        changes: &Changes,
        view: &PreparedView,
        gbuffer: &GBuffer,
        lights: &BoundGroup,
    ) -> TransparentLayer {
        self.select_parts(scene, view);
        let items = self.sorter.sort_items(&view.volume, &self.parts, changes);
        let is_empty = items.is_empty() && changes.lines.is_empty();
        let size = if is_empty { UVec2::ONE } else { view.size };
        let layer = TransparentLayer {
            radiance: cx.get_attachment("transparent radiance", size, HDR_FORMAT),
            unlit: cx.get_attachment("transparent unlit", size, UNLIT_FORMAT),
            is_empty,
        };
        if is_empty {
            return layer;
        }
        cx.begin_span("transparent");
        let mesh_groups = [&view.camera_group, &scene.bind(cx), lights];
        let targets = ([&layer.radiance, &layer.unlit], true);
        let pass = &mut cx.begin_render_pass(
            "transparent",
            targets,
            create_depth_attachment(&gbuffer.depth, false),
        );
        for entry in items {
            match entry.item {
                Item::Part(index) => push_part(&mut self.draws, scene, &self.parts[index]),
                Item::Particles(index) => {
                    self.draws.flush(cx, pass, scene, &mesh_groups);
                    self.particles
                        .draw_group(cx, pass, changes, index, view, lights);
                }
            }
        }
        self.draws.flush(cx, pass, scene, &mesh_groups);
        cx.profiler.counters.visible_objects += self.parts.len() as u32;
        debug_lines::draw_lines(cx, pass, view, &changes.lines);
        layer
    }

    fn select_parts(&mut self, scene: &GpuScene, view: &PreparedView) {
        let draw_list = &scene.draw_list;
        let slots = (draw_list.transparent_models.iter())
            .flat_map(|&index| &draw_list.get_model(index).instance_slots);
        let is_on_layer = |&&slot: &&u32| {
            (scene.instances.get(slot))
                .is_some_and(|instance| get_layer_mask(instance.layers) & view.volume.mask != 0)
        };
        let parts = slots.filter(is_on_layer).flat_map(|&slot| {
            scene.get_part_instances(slot, |part| {
                if part.is_transparent {
                    part.camera_batch
                } else {
                    NO_INDEX
                }
            })
        });
        self.parts.clear();
        self.parts
            .extend(parts.filter(|part| view.volume.intersects_box(&part.bounds)));
    }
}

/// A double-sided mesh is drawn twice, its back faces first.
fn push_part(draws: &mut DirectDraws, scene: &GpuScene, part: &PartInstance) {
    let (batch, values) = scene.get_batch(part.batch_index);
    let slot = part.draw_instance.slot_and_face;
    let draw_id = values.first_draw
        + values.mirrored_offset * u32::from(scene.instances.transforms.is_mirrored(slot));
    let features = scene
        .draw_list
        .batches
        .get_group(batch.group_index)
        .key
        .pipeline
        .features;
    let faces: &[u32] = if features.contains(ShaderFeatures::DOUBLE_SIDED) {
        &[BACK_FACES, FRONT_FACES]
    } else {
        &[0]
    };
    for face in faces {
        let instance = DrawInstance {
            slot_and_face: slot | face << 30,
            ..part.draw_instance
        };
        draws.push(batch.group_index, draw_id, instance);
    }
}
