//! Poses, and the vertices that a compute pass deforms by them.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use camshaft_gpu::Gpu;
use camshaft_math::{Aabb, Vec3};
use camshaft_scene::changes::{Changes, Pose};
use foldhash::HashMap;
use wgpu::BufferUsages;

use super::{DrawList, instances::Instances};
use crate::{
    device::{GrowBuffer, MirroredBuffer, Pool},
    frame::RenderContext,
    pipeline::{
        BindGroupTable, Binding, BindingKind, Element, PipelineTemplate, ShaderModule, Stages,
        Variants, constants, shader_struct,
    },
    resources::meshes::{DEFORM_HEADER_LENGTH, Meshes},
};

/// A pose starts with the centre of its bounds and its joint count, the half size of its bounds and its
/// morph weight count, and the index of its deformed vertices. Three rows for each joint follow, and then
/// the morph weights.
pub const POSE_HEADER_LENGTH: u32 = 3;
const WORKGROUP_SIZE: u32 = 64;
/// One workgroup does one job.
const MAX_JOB_VERTICES: u32 = 512;
/// Jobs are dispatched in rows of this length, since one dimension is limited to 65,535.
const JOB_ROW_LENGTH: u32 = 64;

shader_struct! {
    struct DeformJob {
        pose_index: u32,
        /// Of the mesh's vertex 0 in `deforms`.
        source_index: u32,
        source_stride: u32,
        /// Of the mesh's vertex 0 in `deformed_vertices`.
        target_index: u32,
        first_vertex: u32,
        end_vertex: u32,
        has_tangents: u32,
    }
}

static DEFORM_GROUP: BindGroupTable = BindGroupTable {
    name: "deform",
    bindings: &[
        Binding::compute(
            "jobs",
            BindingKind::Storage(Element::Struct(DeformJob::LAYOUT)),
        ),
        Binding::compute("poses", BindingKind::Storage(Element::Wgsl("vec4u"))),
        Binding::compute("deforms", BindingKind::Storage(Element::Wgsl("vec4u"))),
        Binding::compute(
            "deformed_vertices",
            BindingKind::WritableStorage(Element::Wgsl("vec4u")),
        ),
    ],
};

pub static DEFORM_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "deform",
        source: include_str!("deform.wgsl"),
        constants: constants![
            WORKGROUP_SIZE,
            JOB_ROW_LENGTH,
            POSE_HEADER_LENGTH,
            DEFORM_HEADER_LENGTH
        ],
    },
    groups: &[&DEFORM_GROUP],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| Stages::Compute("deform_vertices"),
};

#[derive(Default)]
struct Skin {
    pose: Range<u32>,
    vertices: Range<u32>,
    is_stale: bool,
}

pub struct Skins {
    /// Integers, since some hardware flushes the bits of a small integer to zero in a float.
    pub poses: MirroredBuffer<[u32; 4]>,
    pub vertices: GrowBuffer,
    pose_pool: Pool,
    vertex_pool: Pool,
    /// By slot.
    skins: HashMap<u32, Skin>,
    stale_slots: Vec<u32>,
    jobs: Vec<DeformJob>,
    job_buffer: GrowBuffer,
    has_logged_overflow: bool,
}

impl Skins {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            poses: MirroredBuffer::new(gpu, "poses"),
            vertices: GrowBuffer::new(
                gpu,
                "deformed vertices",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            ),
            pose_pool: Pool::new(GrowBuffer::limit(gpu) / 16),
            vertex_pool: Pool::new(GrowBuffer::limit(gpu) / 16),
            skins: HashMap::default(),
            stale_slots: Vec::new(),
            jobs: Vec::new(),
            job_buffer: GrowBuffer::new(gpu, "deform jobs", BufferUsages::STORAGE),
            has_logged_overflow: false,
        }
    }

    /// Stores a pose and returns its index, or 0 if there is no room.
    pub fn set_pose(&mut self, pose: &Pose, changes: &Changes) -> u32 {
        let joints =
            changes.joints[pose.joints.start as usize..pose.joints.end as usize].as_flattened();
        let weights = &changes.morph_weights
            [pose.morph_weights.start as usize..pose.morph_weights.end as usize];
        let length = POSE_HEADER_LENGTH as usize + joints.len() + weights.len().div_ceil(4);
        let skin = self.skins.entry(pose.slot).or_default();
        if skin.pose.len() != length {
            self.pose_pool.give_back(std::mem::take(&mut skin.pose));
            let Some(range) = self.pose_pool.take(length) else {
                self.remove(pose.slot);
                return 0;
            };
            skin.pose = range;
        }
        let pose_index = skin.pose.start;
        let values: &mut [[f32; 4]] = cast_slice_mut(self.poses.get_range_mut(skin.pose.clone()));
        let (header, body) = values.split_at_mut(POSE_HEADER_LENGTH as usize);
        header[0] = pose.bounds.center().extend(pose.joints.len() as f32).into();
        header[1] = (pose.bounds.size() / 2.0)
            .extend(weights.len() as f32)
            .into();
        body[..joints.len()].copy_from_slice(joints);
        body[joints.len()..].as_flattened_mut()[..weights.len()].copy_from_slice(weights);
        self.mark_stale(pose.slot);
        pose_index
    }

    pub fn mark_stale(&mut self, slot: u32) {
        if let Some(skin) = self.skins.get_mut(&slot)
            && !std::mem::replace(&mut skin.is_stale, true)
        {
            // Frames that are not drawn leave the slots of removed skins in the list.
            if self.stale_slots.len() > 2 * self.skins.len() {
                self.stale_slots.sort_unstable();
                self.stale_slots.dedup();
                self.stale_slots
                    .retain(|slot| self.skins.contains_key(slot));
            }
            self.stale_slots.push(slot);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        if let Some(skin) = self.skins.remove(&slot) {
            self.pose_pool.give_back(skin.pose);
            self.vertex_pool.give_back(skin.vertices);
        }
    }

    fn get_vector(&self, index: u32) -> Vec3 {
        Vec3::from_slice(&self.poses[index as usize].map(f32::from_bits))
    }

    /// Returns the bounds of a pose in its instance's space, or `None` for the index 0.
    pub fn get_bounds(&self, pose_index: u32) -> Option<Aabb> {
        (pose_index != 0).then(|| {
            Aabb::centered(
                self.get_vector(pose_index),
                2.0 * self.get_vector(pose_index + 1),
            )
        })
    }

    /// Returns the scale of a pose's first joint, or 0 if it has no joints.
    pub fn get_joint_scale(&self, pose_index: u32) -> f32 {
        match self.poses[pose_index as usize][3] {
            0 => 0.0,
            _ => self.get_vector(pose_index + POSE_HEADER_LENGTH).length(),
        }
    }

    /// Returns the index of a pose's deformed vertices, or 0 if it has none.
    pub fn get_vertex_index(&self, pose_index: u32) -> u32 {
        if pose_index == 0 {
            0
        } else {
            self.poses[pose_index as usize + 2][0]
        }
    }

    pub fn deform_meshes(
        &mut self,
        cx: &mut RenderContext<'_>,
        instances: &Instances,
        draw_list: &DrawList,
        meshes: &Meshes,
    ) {
        let mut vertex_end = 0;
        for slot in self.stale_slots.drain(..) {
            let model_index = instances
                .get(slot)
                .and_then(|instance| instance.model_index);
            let (Some(skin), Some(model_index)) = (self.skins.get_mut(&slot), model_index) else {
                continue;
            };
            if !std::mem::take(&mut skin.is_stale) {
                continue;
            }
            let model = draw_list.get_model(model_index);
            let vertex_count = model.deformed_vertex_count as usize;
            if skin.vertices.len() != vertex_count {
                self.vertex_pool
                    .give_back(std::mem::take(&mut skin.vertices));
                skin.vertices = self.vertex_pool.take(vertex_count).unwrap_or_default();
            }
            self.poses
                .set(skin.pose.start + 2, [skin.vertices.start, 0, 0, 0]);
            if skin.vertices.len() != vertex_count {
                if !std::mem::replace(&mut self.has_logged_overflow, true) {
                    let limit = GrowBuffer::limit(cx.gpu) / 16;
                    log::error!(
                        "the scene exceeds this GPU's limit of {limit} skinned vertices; the excess is drawn unposed"
                    );
                }
                continue;
            }
            vertex_end = skin.vertices.end.max(vertex_end);
            for part in &model.parts {
                let mesh = meshes
                    .get(part.mesh_id)
                    .filter(|mesh| mesh.traits.is_deformable);
                let Some(mesh) =
                    mesh.filter(|mesh| mesh.get_vertex_count() == part.deformed_vertex_count)
                else {
                    continue;
                };
                let source = mesh.get_deform_range();
                let first_vertices =
                    (0..part.deformed_vertex_count).step_by(MAX_JOB_VERTICES as usize);
                self.jobs.extend(first_vertices.map(|first_vertex| {
                    DeformJob {
                        pose_index: skin.pose.start,
                        source_index: source.start,
                        source_stride: source.len() as u32 / part.deformed_vertex_count,
                        target_index: skin.vertices.start + part.deformed_vertex_offset,
                        first_vertex,
                        end_vertex: part
                            .deformed_vertex_count
                            .min(first_vertex + MAX_JOB_VERTICES),
                        has_tangents: part.has_deformed_tangents.into(),
                    }
                }));
            }
        }
        self.poses.upload(cx.gpu);
        if self.jobs.is_empty() {
            return;
        }
        cx.begin_span("skinning");
        let row_count = (self.jobs.len() as u32).div_ceil(JOB_ROW_LENGTH);
        self.jobs.resize(
            (row_count * JOB_ROW_LENGTH) as usize,
            bytemuck::Zeroable::zeroed(),
        );
        self.job_buffer.write(cx.gpu, 0, &self.jobs);
        self.jobs.clear();
        self.vertices.reserve(cx.gpu, 16 * u64::from(vertex_end));
        let resources = [
            (&self.job_buffer).into(),
            (&self.poses).into(),
            meshes.storage.deforms().into(),
            (&self.vertices).into(),
        ];
        let group = cx.bind(&DEFORM_GROUP, resources);
        let mut pass = cx.begin_compute_pass("skinning");
        cx.dispatch(
            &mut pass,
            DEFORM_PIPELINE.get_key(),
            &[&group],
            [JOB_ROW_LENGTH, row_count, 1],
        );
    }
}
