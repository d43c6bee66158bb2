//! Selects the pipelines for a mesh and a material.

use camshaft_assets::Topology;
use wgpu::{PrimitiveTopology, VertexStepMode, vertex_attr_array};

use super::{PipelineKey, RenderState, ShaderFeatures as Features, VertexBuffer};
use crate::{
    gpu_scene::DrawInstance,
    passes::{geometry, shadows, transparent},
    resources::{
        material_slots::SlotMask,
        materials::PreparedMaterial,
        meshes::{CoreVertex, ExtraVertex, MeshTraits},
    },
};

#[derive(Clone, Copy)]
pub struct MeshPipelineKeys {
    /// For the geometry pass or the transparent pass.
    pub camera: PipelineKey,
    /// `None` if the mesh casts no shadow.
    pub shadow: Option<PipelineKey>,
}

impl MeshPipelineKeys {
    pub fn new(material: &PreparedMaterial, mesh: MeshTraits) -> Self {
        let mut features = material.features;
        features.set(Features::DEFORMED, mesh.is_deformable);
        features.set(Features::VERTEX_COLORS, mesh.has_colors);
        let has_normal_map = material.slots.contains(SlotMask::NORMAL);
        features.set(
            Features::VERTEX_TANGENTS,
            has_normal_map && mesh.has_tangents,
        );
        match mesh.topology {
            Topology::Triangles => features.set(Features::FLAT_NORMALS, !mesh.has_normals),
            Topology::Lines => features |= Features::LINES,
            Topology::Points => features |= Features::POINTS,
        }
        if mesh.topology != Topology::Triangles {
            features -= Features::DOUBLE_SIDED;
            // Lines and points have no face to take a normal from.
            if !mesh.has_normals {
                features |= Features::UNLIT | Features::EMISSIVE;
            }
        }
        let template = match material.is_transparent {
            true => &transparent::MESH_PIPELINE,
            false => &geometry::PIPELINE,
        };
        let camera = PipelineKey {
            features,
            slots: material.slots,
            program_id: material.program.as_ref().map(|(id, _)| *id),
            ..template.get_key()
        };

        let is_masked = features.contains(Features::MASKED);
        let program_id = (camera.program_id).filter(|_| is_masked || material.max_offset.is_some());
        let shadow_features = match (is_masked, program_id) {
            (true, Some(_)) => Features::all(),
            (true, None) => Features::DEFORMED | Features::MASKED | Features::VERTEX_COLORS,
            (false, Some(_)) => Features::DEFORMED | Features::FLAT_NORMALS,
            (false, None) => Features::DEFORMED,
        };
        let shadow = PipelineKey {
            features: features & shadow_features,
            slots: material.shadow_slots,
            program_id,
            ..shadows::CASTER_PIPELINE.get_key()
        };
        let casts_shadow = !material.is_transparent && mesh.topology == Topology::Triangles;
        Self {
            camera,
            shadow: casts_shadow.then_some(shadow),
        }
    }

    pub fn iter(self) -> impl Iterator<Item = PipelineKey> {
        [self.camera].into_iter().chain(self.shadow)
    }
}

/// Returns the vertex stage and primitive state for `shaders/mesh.wgsl`, with only the attributes
/// that the variant reads.
pub fn describe_mesh_pipeline(key: &PipelineKey, reads_normals: bool) -> RenderState {
    let has = |feature| key.features.contains(feature);
    let select = |stride, step_mode, attributes: &[wgpu::VertexAttribute], is_read: &[bool]| {
        let pairs = attributes.iter().zip(is_read);
        VertexBuffer {
            stride,
            step_mode,
            attributes: pairs
                .filter_map(|(&attribute, is_read)| is_read.then_some(attribute))
                .collect(),
        }
    };
    let mut buffers = vec![
        select(
            size_of::<DrawInstance>(),
            VertexStepMode::Instance,
            &vertex_attr_array![0 => Uint32x4],
            &[true],
        ),
        select(
            size_of::<CoreVertex>(),
            VertexStepMode::Vertex,
            &vertex_attr_array![1 => Float32x3, 2 => Unorm10_10_10_2],
            &[true, reads_normals && !has(Features::FLAT_NORMALS)],
        ),
        select(
            size_of::<ExtraVertex>(),
            VertexStepMode::Vertex,
            &vertex_attr_array![3 => Float32x4, 4 => Float16x4, 5 => Unorm10_10_10_2, 6 => Uint32],
            &[
                !key.slots.is_empty() || key.program_id.is_some(),
                has(Features::VERTEX_COLORS),
                has(Features::VERTEX_TANGENTS),
                has(Features::DEFORMED),
            ],
        ),
    ];
    buffers.retain(|buffer| !buffer.attributes.is_empty());
    let topology = match (has(Features::LINES), has(Features::POINTS)) {
        (true, _) => PrimitiveTopology::LineList,
        (_, true) => PrimitiveTopology::PointList,
        _ => PrimitiveTopology::TriangleList,
    };
    let culls = topology == PrimitiveTopology::TriangleList && !has(Features::DOUBLE_SIDED);
    RenderState {
        vertex: "transform_vertex",
        buffers,
        primitive: wgpu::PrimitiveState {
            topology,
            cull_mode: culls.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        ..RenderState::default()
    }
}
