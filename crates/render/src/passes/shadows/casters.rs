//! Selects the casters of a shadow view, and draws them.
//!
//! The CPU culls a small set of casters, so a view gets only the draws that it needs, and an empty view
//! gets no pass. The GPU culls a large set.

use camshaft_math::{Vec3, Vec4};
use wgpu::{RenderPass, TextureView};

use crate::{
    frame::{CAMERA_GROUP, OrientedBox, Rect, RenderContext, ViewVolume, create_depth_attachment},
    gpu_scene::{
        CasterClass, DYNAMIC_CASTER_MASK, DirectDraws, DrawInstance, DrawKind, GpuScene,
        PartInstance, SCENE_GROUP, STATIC_CASTER_MASK,
    },
    passes::culling::{Culling, Phase},
    pipeline::{
        PipelineKey, PipelineTemplate, RenderState, ShaderFeatures, ShaderModule, Stages, Variants,
        VertexBuffer, describe_mesh_pipeline, get_depth_state,
    },
};

/// The most casters that the CPU culls for one view.
const MAX_CPU_CASTER_COUNT: usize = 4096;
/// In texels. It covers the reach of the filter, and is negative since depth is reversed.
const SLOPE_BIAS: f32 = -2.0;

pub static CASTER_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "shadow casters",
        source: include_str!("caster.wgsl"),
        constants: &[],
    },
    groups: &[&CAMERA_GROUP, &SCENE_GROUP],
    follows_msaa: false,
    variants: Variants::Mesh,
    describe: describe_caster_pipeline,
};

fn describe_caster_pipeline(key: &PipelineKey) -> Stages {
    let mut state = describe_mesh_pipeline(key, key.program_id.is_some());
    let mut depth = get_depth_state(true);
    depth.bias.slope_scale = SLOPE_BIAS;
    // Both faces block light, as a single-sided ceiling must.
    state.primitive.cull_mode = None;
    Stages::Render(RenderState {
        fragment: key
            .features
            .contains(ShaderFeatures::MASKED)
            .then_some("test_alpha"),
        depth: Some(depth),
        ..state
    })
}

pub static CLEAR_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "shadow clear",
        source: include_str!("clear.wgsl"),
        constants: &[],
    },
    groups: &[],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| {
        Stages::Render(RenderState {
            vertex: "cover_rectangle",
            buffers: vec![VertexBuffer {
                stride: size_of::<Vec4>(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: wgpu::vertex_attr_array![0 => Float32x4].into(),
            }],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth: Some(wgpu::DepthStencilState {
                depth_compare: Some(wgpu::CompareFunction::Always),
                ..get_depth_state(true)
            }),
            ..RenderState::default()
        })
    },
};

/// Where a view is drawn.
pub struct ShadowTarget<'a> {
    pub page: &'a TextureView,
    pub viewport: Rect,
    pub scissor: Rect,
    /// Whether the whole page is cleared first.
    pub clears_page: bool,
    /// Rectangles to clear first, as two corners in the viewport's clip space.
    pub cleared_rects: &'a [Vec4],
}

/// The parts of one class of casters, listed on first use in a frame.
#[derive(Default)]
struct CasterList {
    parts: Vec<PartInstance>,
    is_current: bool,
    /// The indices of the parts within the range of `light`.
    nearby_indices: Vec<u32>,
    light: Option<(Vec3, f32)>,
}

#[derive(Default)]
pub struct CasterRenderer {
    /// For static casters and for dynamic ones.
    lists: [CasterList; 2],
    /// The group, draw id and instance of each selected caster.
    selection: Vec<(u32, u32, DrawInstance)>,
    draws: DirectDraws,
}

impl CasterRenderer {
    pub fn begin_frame(&mut self) {
        for list in &mut self.lists {
            (list.is_current, list.light) = (false, None);
        }
    }

    pub fn begin_recording<'a, 'b>(
        &'a mut self,
        cx: &'a mut RenderContext<'b>,
        scene: &'a GpuScene,
        culling: &'a mut Culling,
    ) -> ShadowRecorder<'a, 'b> {
        ShadowRecorder {
            cx,
            scene,
            casters: self,
            culling,
            is_culled_on_gpu: false,
            open_pass: None,
        }
    }
}

/// Records shadow views. Consecutive ones on the same page share a render pass.
pub struct ShadowRecorder<'a, 'b> {
    pub cx: &'a mut RenderContext<'b>,
    pub scene: &'a GpuScene,
    casters: &'a mut CasterRenderer,
    culling: &'a mut Culling,
    is_culled_on_gpu: bool,
    open_pass: Option<(TextureView, RenderPass<'static>)>,
}

impl ShadowRecorder<'_, '_> {
    /// Selects the casters for the next [`draw_selection`](Self::draw_selection). `light` is the position
    /// and range of a point or spot light. Returns false if there are certainly none.
    pub fn select_casters(&mut self, volume: &ViewVolume, light: Option<(Vec3, f32)>) -> bool {
        let (
            scene,
            CasterRenderer {
                lists, selection, ..
            },
        ) = (self.scene, &mut *self.casters);
        selection.clear();
        self.is_culled_on_gpu =
            scene.instances.casters.get_count(volume.mask) > MAX_CPU_CASTER_COUNT;
        if self.is_culled_on_gpu {
            return true;
        }
        let classes = [
            (CasterClass::Static, STATIC_CASTER_MASK),
            (CasterClass::Dynamic, DYNAMIC_CASTER_MASK),
        ];
        for (list, (class, mask)) in lists.iter_mut().zip(classes) {
            if scene.instances.casters.get_count(volume.mask & mask) == 0 {
                continue;
            }
            if !std::mem::replace(&mut list.is_current, true) {
                let slots = scene.instances.casters.get_slots(class);
                list.parts.clear();
                list.parts.extend(
                    slots.flat_map(|slot| scene.get_part_instances(slot, |part| part.shadow_batch)),
                );
            }
            let Some((position, range)) = light else {
                (list.parts.iter()).for_each(|part| select_part(scene, volume, part, selection));
                continue;
            };
            if list.light.replace((position, range)) != light {
                let is_in_range = |part: &PartInstance| {
                    part.bounds.get_aabb().distance_squared(position) <= range * range
                };
                list.nearby_indices.clear();
                list.nearby_indices.extend(
                    (0..)
                        .zip(&list.parts)
                        .filter_map(|(index, part)| is_in_range(part).then_some(index)),
                );
            }
            (list.nearby_indices.iter()).for_each(|&index| {
                select_part(scene, volume, &list.parts[index as usize], selection)
            });
        }
        !selection.is_empty()
    }

    pub fn draw_selection(&mut self, volume: &ViewVolume, target: ShadowTarget<'_>) {
        let Self {
            cx,
            scene,
            casters,
            culling,
            open_pass,
            ..
        } = self;
        open_pass.take_if(|(page, _)| {
            self.is_culled_on_gpu || target.clears_page || page != target.page
        });
        if open_pass.is_none() {
            cx.begin_span("shadows");
        }
        if self.is_culled_on_gpu {
            culling.cull(cx, scene, volume, DrawKind::Shadow, Phase::All);
        }
        let (_, pass) = open_pass.get_or_insert_with(|| {
            let depth = create_depth_attachment(target.page, target.clears_page);
            (
                target.page.clone(),
                cx.begin_render_pass("shadows", ([], false), depth),
            )
        });
        target.viewport.set_as_viewport(pass);
        let Rect { origin, size } = target.scissor;
        pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
        if !target.cleared_rects.is_empty() && cx.set_pipeline(pass, CLEAR_PIPELINE.get_key(), &[])
        {
            cx.set_vertices(pass, target.cleared_rects);
            pass.draw(0..4, 0..target.cleared_rects.len() as u32);
        }
        let groups = [&volume.bind_camera(cx), &scene.bind(cx)];
        if self.is_culled_on_gpu {
            culling.draw_survivors(cx, pass, scene, DrawKind::Shadow, &groups);
        }
        casters
            .selection
            .sort_unstable_by_key(|&(group_index, draw_id, _)| (group_index, draw_id));
        for (group_index, draw_id, instance) in casters.selection.drain(..) {
            casters.draws.push(group_index, draw_id, instance);
        }
        casters.draws.flush(cx, pass, scene, &groups);
    }
}

/// The CPU's version of `passes/culling/select.wgsl`.
fn select_part(
    scene: &GpuScene,
    volume: &ViewVolume,
    part: &PartInstance,
    selection: &mut Vec<(u32, u32, DrawInstance)>,
) {
    if !volume.intersects_box(&part.bounds) {
        return;
    }
    let (batch, values) = scene.get_batch(part.batch_index);
    let depth =
        volume.get_depth(part.bounds.center) - part.bounds.get_extent_along(volume.camera.forward);
    let errors = values.level_errors[1..values.level_count as usize].iter();
    let level = errors
        .filter(|&error| error * part.lod_scale < volume.get_lod_tolerance(depth))
        .count() as u32;
    let create_entry = |draw_offset| {
        (
            batch.group_index,
            values.first_draw + draw_offset,
            part.draw_instance,
        )
    };
    if level > 0 || batch.chunks.is_empty() {
        selection.push(create_entry(level));
        return;
    }
    let matrix = scene
        .instances
        .transforms
        .get(part.draw_instance.slot_and_face);
    for (draw_offset, chunk) in (values.level_count..).zip(batch.chunks.iter()) {
        if volume.intersects_box(&OrientedBox::new(chunk.bounds, &matrix, 0.0)) {
            selection.push(create_entry(draw_offset));
        }
    }
}
