//! A mesh in the layout that the shaders read.

use bytemuck::{Pod, Zeroable};
use camshaft_assets::{Mesh, Topology};
use camshaft_math::{Aabb, Vec2, Vec3, Vec4};
use half::f16;

use super::{
    chunks::{Chunk, split_into_chunks},
    levels::{Levels, Uses},
};

/// The number of elements of a vertex in [`Packed::deforms`] before its morph targets.
pub const DEFORM_HEADER_LENGTH: u32 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CoreVertex {
    position: Vec3,
    normal: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ExtraVertex {
    uvs: [Vec2; 2],
    color: [f16; 4],
    tangent: u32,
    /// The vertex's index in its mesh. The built-in one differs between APIs in indirect draws.
    index: u32,
}

/// The properties of a mesh that select its pipelines.
#[derive(Clone, Copy)]
pub struct MeshTraits {
    pub topology: Topology,
    /// It has joints or morph targets.
    pub is_deformable: bool,
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
}

impl MeshTraits {
    pub const TYPICAL: Self = Self {
        topology: Topology::Triangles,
        is_deformable: false,
        has_normals: true,
        has_tangents: true,
        has_colors: false,
    };

    pub fn of(mesh: &Mesh) -> Self {
        Self {
            topology: mesh.topology,
            is_deformable: !mesh.joints.is_empty() || !mesh.morph_targets.is_empty(),
            has_normals: !mesh.normals.is_empty(),
            has_tangents: !mesh.tangents.is_empty() && !mesh.normals.is_empty(),
            has_colors: !mesh.colors.is_empty(),
        }
    }
}

pub struct Packed {
    pub traits: MeshTraits,
    pub bounds: Aabb,
    pub core: Vec<CoreVertex>,
    pub extra: Vec<ExtraVertex>,
    /// Every level, then the same list backwards: mirrored objects need the other winding.
    pub indices: Vec<u32>,
    pub levels: Levels,
    pub chunks: Vec<Chunk>,
    /// The input of `gpu_scene/deform.wgsl`, which describes the layout.
    pub deforms: Vec<[u32; 4]>,
}

impl Packed {
    pub fn new(mesh: &Mesh, uses: Uses) -> Result<Self, String> {
        mesh.check().map_err(|error| error.to_string())?;
        let traits = MeshTraits::of(mesh);
        let mut indices = mesh.indices.clone();

        let levels = Levels::new(mesh, uses, &mut indices);
        let is_rigid = traits.topology == Topology::Triangles && !traits.is_deformable;
        let chunks = match is_rigid && uses.contains(&true) {
            true => split_into_chunks(&mesh.positions, &mut indices[..mesh.indices.len()]),
            false => Vec::new(),
        };
        let count = indices.len();
        indices.extend_from_within(..);
        indices[count..].reverse();

        let vertices = 0..mesh.positions.len();
        let core = |index: usize| CoreVertex {
            position: mesh.positions[index],
            normal: mesh
                .normals
                .get(index)
                .map_or(0, |&normal| pack_direction(normal, 3)),
        };
        let extra = |index: usize| ExtraVertex {
            uvs: [&mesh.uvs, &mesh.second_uvs]
                .map(|set| set.get(index).copied().unwrap_or_default()),
            color: mesh
                .colors
                .get(index)
                .map_or([f16::ONE; 4], |color| color.map(f16::from_f32)),
            tangent: mesh.tangents.get(index).map_or(
                pack_direction(Vec3::ZERO, 2),
                |&[x, y, z, sign]| {
                    pack_direction(Vec3::new(x, y, z), if sign < 0.0 { 0 } else { 3 })
                },
            ),
            index: index as u32,
        };
        let core = Vec::from_iter(vertices.clone().map(core));
        let extra = Vec::from_iter(vertices.map(extra));
        Ok(Self {
            traits,
            bounds: mesh.bounds(),
            deforms: match traits.is_deformable {
                true => pack_deforms(mesh, &core, &extra),
                false => Vec::new(),
            },
            core,
            extra,
            indices,
            levels,
            chunks,
        })
    }
}

fn pack_direction(direction: Vec3, w: u32) -> u32 {
    let [x, y, z] = (direction.normalize_or_zero() * 511.5 + 512.0)
        .to_array()
        .map(|value| value as u32);
    x | y << 10 | z << 20 | w << 30
}

fn pack_deforms(mesh: &Mesh, core: &[CoreVertex], extra: &[ExtraVertex]) -> Vec<[u32; 4]> {
    let stride = DEFORM_HEADER_LENGTH as usize + 2 * mesh.morph_targets.len();
    let mut deforms = Vec::with_capacity(core.len() * stride);
    for index in 0..core.len() {
        let joints = mesh
            .joints
            .get(index)
            .copied()
            .unwrap_or_default()
            .map(u32::from);
        let weights = Vec4::from(mesh.weights.get(index).copied().unwrap_or_default());
        let weights = weights / weights.element_sum();
        let weights = if weights.is_finite() {
            weights
        } else {
            Vec4::ZERO
        };
        deforms.extend([
            bytemuck::cast(core[index]),
            [
                joints[0] | joints[1] << 16,
                joints[2] | joints[3] << 16,
                extra[index].tangent,
                0,
            ],
            weights.to_array().map(f32::to_bits),
        ]);
        for offsets in
            (mesh.morph_targets.iter()).flat_map(|target| [&target.positions, &target.normals])
        {
            let offset = offsets.get(index).copied().unwrap_or_default();
            deforms.push(offset.extend(0.0).to_array().map(f32::to_bits));
        }
    }
    deforms
}
