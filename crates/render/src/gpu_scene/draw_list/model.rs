//! Resolves the parts of one model to batches.

use camshaft_assets::AssetId;
use camshaft_math::Aabb;

use crate::{
    gpu_scene::{
        DrawKind, NO_INDEX,
        batches::{BatchOptions, BatchUsage, Batches, GroupKey},
    },
    pipeline::{MeshPipelineKeys, PipelineKey, ShaderFeatures},
    resources::{
        GpuAssets,
        materials::{MaterialGroup, PreparedMaterial},
        meshes::GpuMesh,
    },
};

/// A mesh is culled by chunks only while the chunks of all its instances stay within this count.
const MAX_CHUNK_INSTANCES: usize = 16_384;

pub struct Part {
    pub mesh_id: AssetId,
    pub material_index: u32,
    pub camera_batch: u32,
    /// [`NO_INDEX`] if it casts no shadow.
    pub shadow_batch: u32,
    pub is_transparent: bool,
    pub is_chunked: bool,
    /// Relative to the deformed vertices of its instance.
    pub deformed_vertex_offset: u32,
    /// 0 for a rigid mesh.
    pub deformed_vertex_count: u32,
    pub has_deformed_tangents: bool,
}

/// What a model draws, from the assets that are on the GPU.
#[derive(Default)]
pub struct ResolvedModel {
    pub parts: Vec<Part>,
    /// Of the unposed parts that cast shadows. `None` if there are none.
    pub caster_bounds: Option<Aabb>,
    /// The space that one instance takes in the buffer of deformed vertices.
    pub deformed_vertex_count: u32,
    pub has_animated_shadow: bool,
    /// Of its opaque parts at level 0.
    pub triangle_count: u64,
    /// What it acquired its batches with.
    usage: BatchUsage,
}

/// Returns the parts of a model whose mesh and material are on the GPU.
pub fn get_available_parts(
    assets: &GpuAssets,
    model_id: AssetId,
) -> impl Iterator<Item = (AssetId, &GpuMesh, &PreparedMaterial)> {
    assets.get_model_parts(model_id).iter().filter_map(|part| {
        let mesh = assets
            .meshes
            .get(part.mesh_id)
            .filter(|mesh| !mesh.levels.get(false)[0].indices.is_empty())?;
        Some((part.mesh_id, mesh, assets.materials.get(part.material_id)?))
    })
}

impl ResolvedModel {
    pub fn new(
        assets: &GpuAssets,
        model_id: AssetId,
        usage: BatchUsage,
        batches: &mut Batches,
    ) -> Self {
        let mut model = Self {
            usage,
            ..Self::default()
        };
        for (mesh_id, mesh, material) in get_available_parts(assets, model_id) {
            let keys = MeshPipelineKeys::new(material, mesh.traits);
            // Sorting needs whole meshes, and a shader that moves vertices needs all of them.
            let has_lods = !material.is_transparent && material.max_offset.is_none();
            let chunk_instance_count = mesh.chunks.len() * usage.instance_count as usize;
            let is_chunked = has_lods && (1..=MAX_CHUNK_INSTANCES).contains(&chunk_instance_count);
            let mut acquire_batch =
                |kind, pipeline: PipelineKey, material_group: &Option<MaterialGroup>| {
                    let reads_uvs = material.reads_uvs
                        && (kind != DrawKind::Shadow
                            || material_group.is_some()
                            || pipeline.program_id.is_some());
                    let options = BatchOptions {
                        mesh_id,
                        lods_read_uvs: has_lods.then_some(reads_uvs),
                        is_chunked,
                        margin_bits: material.max_offset.unwrap_or(0.0).to_bits(),
                    };
                    let material_group = material_group.as_deref().cloned();
                    batches.acquire(
                        GroupKey {
                            kind,
                            pipeline,
                            material_group,
                        },
                        options,
                        model.get_usage(kind),
                    )
                };
            let kind = if material.is_transparent {
                DrawKind::Transparent
            } else {
                DrawKind::Opaque
            };
            let camera_batch = acquire_batch(kind, keys.camera, &material.group);
            let shadow_batch = keys
                .shadow
                .map(|key| acquire_batch(DrawKind::Shadow, key, &material.shadow_group));

            let vertex_count = if mesh.traits.is_deformable {
                mesh.get_vertex_count()
            } else {
                0
            };
            let has_tangents = keys
                .camera
                .features
                .contains(ShaderFeatures::VERTEX_TANGENTS);
            let vertex_offset =
                model.deformed_vertex_count + vertex_count * u32::from(has_tangents);
            model.deformed_vertex_count = vertex_offset + vertex_count;
            if shadow_batch.is_some() {
                model.caster_bounds = Some(
                    mesh.bounds
                        .union(model.caster_bounds.unwrap_or(mesh.bounds)),
                );
                model.has_animated_shadow |= material.has_animated_shadow;
            }
            if !material.is_transparent {
                model.triangle_count += mesh.levels.get(false)[0].indices.len() as u64 / 3;
            }
            model.parts.push(Part {
                mesh_id,
                material_index: material.index,
                camera_batch,
                shadow_batch: shadow_batch.unwrap_or(NO_INDEX),
                is_transparent: material.is_transparent,
                is_chunked,
                deformed_vertex_offset: vertex_offset,
                deformed_vertex_count: vertex_count,
                has_deformed_tangents: has_tangents,
            });
        }
        model
    }

    /// Shadow maps draw both faces, so they need no mirrored draws.
    fn get_usage(&self, kind: DrawKind) -> BatchUsage {
        BatchUsage {
            has_mirrored_instances: self.usage.has_mirrored_instances && kind != DrawKind::Shadow,
            ..self.usage
        }
    }

    pub fn get_batches(&self) -> impl Iterator<Item = (DrawKind, u32)> {
        (self.parts.iter())
            .flat_map(|part| {
                [
                    (DrawKind::Opaque, part.camera_batch),
                    (DrawKind::Shadow, part.shadow_batch),
                ]
            })
            .filter(|&(_, index)| index != NO_INDEX)
    }

    pub fn release_batches(&self, batches: &mut Batches) {
        for (kind, index) in self.get_batches() {
            batches.release(index, self.get_usage(kind));
        }
    }
}
