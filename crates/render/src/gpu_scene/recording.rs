//! Records the draws of batches, and culls instances on the CPU for views that need few.

use std::ops::Range;

use camshaft_math::Aabb;

use super::{Batch, GpuBatch, GpuScene, NO_INDEX, draw_list::Part};
use crate::{
    frame::{OrientedBox, RenderContext},
    pipeline::{BoundGroup, PipelineKey, shader_struct},
};

shader_struct! {
    /// One instance of a draw, read as a vertex buffer.
    pub struct DrawInstance {
        /// The instance's slot. The top two bits can select the back faces (1) or the front faces (2).
        pub slot_and_face: u32,
        pub material_index: u32,
        /// The index of the mesh's vertex 0 among the deformed vertices, or 0 if it is not deformed.
        pub deformed_vertex_index: u32,
        /// How far its LOD is from the full mesh, in metres.
        pub lod_error: f32,
    }
}

/// One part of one instance, in world space.
#[derive(Clone, Copy)]
pub struct PartInstance {
    pub bounds: OrientedBox,
    /// From the units of its LOD errors to metres.
    pub lod_scale: f32,
    pub batch_index: u32,
    pub draw_instance: DrawInstance,
}

impl GpuScene {
    /// Returns the parts of the instance in `slot` for which `get_batch` gives a batch with draws.
    pub fn get_part_instances(
        &self,
        slot: u32,
        get_batch: fn(&Part) -> u32,
    ) -> impl Iterator<Item = PartInstance> {
        let instance = self.instances.get(slot).copied().unwrap_or_default();
        let parts = instance
            .model_index
            .map_or(&[][..], |index| &self.draw_list.get_model(index).parts);
        let matrix = self.instances.transforms.get(slot);
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let scale = axes
            .into_iter()
            .fold(0.0, |scale, axis| axis.length_squared().max(scale))
            .sqrt();
        let pose_bounds = self.skins.get_bounds(instance.pose_index);
        let vertex_index = self.skins.get_vertex_index(instance.pose_index);
        parts.iter().filter_map(move |part| {
            let batch_index = Some(get_batch(part)).filter(|&index| index != NO_INDEX)?;
            let (batch, values) = self.get_batch(batch_index);
            // Joints can scale a mesh, and its LOD errors with it.
            let get_pose_scale = |bounds: Aabb| {
                let size_ratio = bounds.size().length() / batch.bounds.size().length().max(1e-20);
                size_ratio.max(self.skins.get_joint_scale(instance.pose_index))
            };
            (values.level_count > 0).then(|| PartInstance {
                bounds: OrientedBox::new(
                    pose_bounds.unwrap_or(batch.bounds),
                    &matrix,
                    values.margin,
                ),
                lod_scale: scale * pose_bounds.map_or(1.0, get_pose_scale),
                batch_index,
                draw_instance: DrawInstance {
                    slot_and_face: slot,
                    material_index: part.material_index,
                    deformed_vertex_index: if vertex_index == 0 {
                        0
                    } else {
                        vertex_index + part.deformed_vertex_offset
                    },
                    lod_error: 0.0,
                },
            })
        })
    }

    pub fn get_batch(&self, index: u32) -> (&Batch, &GpuBatch) {
        let batches = &self.draw_list.batches;
        (batches.get_batch(index), &batches.table[index as usize])
    }
}

/// Sets the state of draw groups in one render pass, and skips what is already set.
pub struct DrawRecorder<'a> {
    scene: &'a GpuScene,
    /// The bind groups before the material's.
    shared_groups: &'a [&'a BoundGroup],
    current_pipeline: Option<PipelineKey>,
}

impl<'a> DrawRecorder<'a> {
    pub fn new(
        pass: &mut wgpu::RenderPass<'_>,
        scene: &'a GpuScene,
        shared_groups: &'a [&'a BoundGroup],
    ) -> Self {
        scene.assets.meshes.storage.bind(pass);
        Self {
            scene,
            shared_groups,
            current_pipeline: None,
        }
    }

    /// Returns false if the group's pipeline is not built yet.
    pub fn bind_group(
        &mut self,
        cx: &mut RenderContext<'_>,
        pass: &mut wgpu::RenderPass<'_>,
        group_index: u32,
    ) -> bool {
        let key = &self.scene.draw_list.batches.get_group(group_index).key;
        if self.current_pipeline != Some(key.pipeline) {
            if !cx.set_pipeline(pass, key.pipeline, self.shared_groups) {
                return false;
            }
            self.current_pipeline = Some(key.pipeline);
        }
        if let Some(group) = &key.material_group {
            pass.set_bind_group(self.shared_groups.len() as u32, group, &[]);
        }
        true
    }
}

struct DirectDraw {
    group_index: u32,
    draw_id: u32,
    instances: Range<u32>,
}

/// Draws whose instances the CPU has selected.
#[derive(Default)]
pub struct DirectDraws {
    instances: Vec<DrawInstance>,
    draws: Vec<DirectDraw>,
}

impl DirectDraws {
    /// Consecutive instances of one draw share a call.
    pub fn push(&mut self, group_index: u32, draw_id: u32, instance: DrawInstance) {
        let index = self.instances.len() as u32;
        self.instances.push(instance);
        match self.draws.last_mut() {
            Some(draw) if draw.draw_id == draw_id => draw.instances.end += 1,
            _ => self.draws.push(DirectDraw {
                group_index,
                draw_id,
                instances: index..index + 1,
            }),
        }
    }

    /// Records the draws in order, and empties the list.
    pub fn flush(
        &mut self,
        cx: &mut RenderContext<'_>,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &GpuScene,
        shared_groups: &[&BoundGroup],
    ) {
        if self.draws.is_empty() {
            return;
        }
        cx.set_vertices(pass, &self.instances);
        let mut recorder = DrawRecorder::new(pass, scene, shared_groups);
        for run in self.draws.chunk_by(|a, b| a.group_index == b.group_index) {
            if !recorder.bind_group(cx, pass, run[0].group_index) {
                continue;
            }
            for DirectDraw {
                draw_id, instances, ..
            } in run
            {
                let draw = scene.draw_list.batches.draws[*draw_id as usize];
                let indices = draw.first_index..draw.first_index + draw.index_count;
                pass.draw_indexed(indices, draw.base_vertex as i32, instances.clone());
                cx.profiler.counters.draw_calls += 1;
                cx.profiler.counters.triangles +=
                    u64::from(draw.index_count / 3) * instances.len() as u64;
            }
        }
        self.instances.clear();
        self.draws.clear();
    }
}
