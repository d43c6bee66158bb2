//! The models in use, and the tables that culling turns their instances into draws with.
//!
//! A change to an asset resolves only the models that depend on it.

mod model;

use std::{collections::BTreeSet, ops::Deref};

use camshaft_assets::AssetId;
use camshaft_gpu::Gpu;
use camshaft_math::{Aabb, UVec2, Vec3};
use foldhash::HashMap;
pub use model::Part;
use model::{ResolvedModel, get_available_parts};
use slab::Slab;

use super::{
    MODEL_INDEX_BITS, NO_INDEX,
    batches::{BatchUsage, Batches},
};
use crate::{
    device::{GrowBuffer, MirroredBuffer},
    frame::RenderContext,
    pipeline::{MeshPipelineKeys, shader_struct},
    resources::{Dependents, GpuAssets},
};

shader_struct! {
    /// One opaque part of a model. The first part of model `i` has the index `2 * i`, and the others
    /// have odd indices.
    pub struct GpuPart {
        /// For cameras and for shadow maps. Either can be [`NO_INDEX`].
        batches: UVec2,
        material_index: u32,
        deformed_vertex_offset: u32,
        /// The index of the model's next part, or [`NO_INDEX`].
        next: u32,
        padding: u32,
    }
}

shader_struct! {
    /// One chunk of one part of one instance.
    pub struct GpuChunk {
        center: Vec3,
        slot: u32,
        half_size: Vec3,
        material_index: u32,
        batches: UVec2,
        /// Among the chunks of its mesh.
        index: u32,
        padding: u32,
    }
}

pub struct Model {
    pub instance_slots: Vec<u32>,
    id: AssetId,
    resolved: ResolvedModel,
    /// Its instance count is the power of two that the highest count so far rounds up to.
    usage: BatchUsage,
    /// The indices of its parts after the first, in [`DrawList::extra_parts`].
    extra_parts: Vec<usize>,
    dependency_ids: Vec<AssetId>,
    is_dirty: bool,
    has_shadow_change: bool,
}

impl Deref for Model {
    type Target = ResolvedModel;

    fn deref(&self) -> &ResolvedModel {
        &self.resolved
    }
}

pub struct ModelChange {
    pub model_index: u32,
    pub previous_bounds: Aabb,
    pub affects_shadows: bool,
}

pub struct DrawList {
    pub batches: Batches,
    pub parts: MirroredBuffer<GpuPart>,
    pub chunk_buffer: GrowBuffer,
    pub chunks: Vec<GpuChunk>,
    /// The indices of the models with transparent parts.
    pub transparent_models: BTreeSet<u32>,
    /// The models that were resolved in this frame.
    pub model_changes: Vec<ModelChange>,
    /// The number of parts of all instances.
    pub part_count: u64,
    /// The number of opaque triangles of all instances, at level 0.
    pub triangle_count: u64,
    models: Slab<Model>,
    model_indices: HashMap<AssetId, u32>,
    extra_parts: Slab<()>,
    dependents: Dependents<u32>,
    dirty_models: Vec<u32>,
    /// The models that were left with no instance during this frame.
    idle_models: Vec<u32>,
    chunked_models: BTreeSet<u32>,
    are_chunks_dirty: bool,
}

impl DrawList {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            batches: Batches::new(gpu),
            parts: MirroredBuffer::new(gpu, "model parts"),
            chunk_buffer: GrowBuffer::new(gpu, "mesh chunks", wgpu::BufferUsages::STORAGE),
            chunks: Vec::new(),
            transparent_models: BTreeSet::new(),
            model_changes: Vec::new(),
            part_count: 0,
            triangle_count: 0,
            models: Slab::new(),
            model_indices: HashMap::default(),
            extra_parts: Slab::new(),
            dependents: Dependents::default(),
            dirty_models: Vec::new(),
            idle_models: Vec::new(),
            chunked_models: BTreeSet::new(),
            are_chunks_dirty: false,
        }
    }

    pub fn get_model(&self, index: u32) -> &Model {
        &self.models[index as usize]
    }

    /// Returns the model's index, and the instance's position in [`Model::instance_slots`].
    pub fn add_instance(&mut self, model_id: AssetId, slot: u32, is_mirrored: bool) -> (u32, u32) {
        let index = *self.model_indices.entry(model_id).or_insert_with(|| {
            assert!(
                self.models.len() < 1 << MODEL_INDEX_BITS,
                "the scene has more than {} different models",
                self.models.len()
            );
            self.models.insert(Model {
                instance_slots: Vec::new(),
                id: model_id,
                resolved: ResolvedModel::default(),
                usage: BatchUsage::default(),
                extra_parts: Vec::new(),
                dependency_ids: Vec::new(),
                is_dirty: false,
                has_shadow_change: false,
            }) as u32
        });
        let model = &mut self.models[index as usize];
        let list_index = model.instance_slots.len() as u32;
        model.instance_slots.push(slot);
        self.part_count += model.parts.len() as u64;
        self.triangle_count += model.triangle_count;
        self.are_chunks_dirty |= model.parts.iter().any(|part| part.is_chunked);
        if list_index >= model.usage.instance_count {
            // More LODs may be worth their draws.
            model.usage.instance_count = (list_index + 1).next_power_of_two();
            self.mark_dirty(index, false);
        }
        if is_mirrored {
            self.add_mirrored_draws(index);
        }
        (index, list_index)
    }

    /// Returns the slot of the instance that takes the position `list_index`, if one does.
    pub fn remove_instance(&mut self, model_index: u32, list_index: u32) -> Option<u32> {
        let model = &mut self.models[model_index as usize];
        model.instance_slots.swap_remove(list_index as usize);
        self.part_count -= model.parts.len() as u64;
        self.triangle_count -= model.triangle_count;
        self.are_chunks_dirty |= model.parts.iter().any(|part| part.is_chunked);
        self.idle_models
            .extend(model.instance_slots.is_empty().then_some(model_index));
        model.instance_slots.get(list_index as usize).copied()
    }

    pub fn add_mirrored_draws(&mut self, model_index: u32) {
        if !std::mem::replace(
            &mut self.models[model_index as usize]
                .usage
                .has_mirrored_instances,
            true,
        ) {
            self.mark_dirty(model_index, false);
        }
    }

    fn mark_dirty(&mut self, index: u32, affects_shadows: bool) {
        mark_model_dirty(
            &mut self.models,
            &mut self.dirty_models,
            index,
            affects_shadows,
        );
    }

    fn mark_dependents_dirty(&mut self, changes: impl Iterator<Item = (AssetId, bool)>) {
        for (id, affects_shadows) in changes {
            for index in self.dependents.get(id) {
                mark_model_dirty(
                    &mut self.models,
                    &mut self.dirty_models,
                    index,
                    affects_shadows,
                );
            }
        }
    }

    /// Frees unused models, and starts the uploads and pipelines that new and changed ones need.
    pub fn prepare_models(&mut self, cx: &mut RenderContext<'_>, assets: &mut GpuAssets) {
        while let Some(index) = self.idle_models.pop() {
            if self
                .models
                .get(index as usize)
                .is_some_and(|model| model.instance_slots.is_empty())
            {
                self.replace_resolved(index, ResolvedModel::default());
                let mut model = self.models.remove(index as usize);
                self.model_indices.remove(&model.id);
                self.dependents
                    .replace(index, &mut model.dependency_ids, [].into_iter());
            }
        }
        self.dirty_models
            .retain(|&index| self.models.contains(index as usize));
        self.mark_dependents_dirty(assets.changed_ids.drain(..));
        // The order of hash sets would make the order of draws differ between runs.
        self.dirty_models.sort_unstable();
        for &index in &self.dirty_models {
            let model = &mut self.models[index as usize];
            let part_ids = assets
                .get_model_parts(model.id)
                .iter()
                .flat_map(|part| [part.mesh_id, part.material_id]);
            self.dependents
                .replace(index, &mut model.dependency_ids, part_ids.chain([model.id]));
            assets.prepare_model(cx, model.id);
        }
    }

    /// Gives the dirty models their batches, and uploads the changes.
    pub fn resolve_models(&mut self, cx: &mut RenderContext<'_>, assets: &mut GpuAssets) {
        self.mark_dependents_dirty(assets.meshes.changed_ids.drain(..).map(|id| (id, true)));
        let mut dirty_models = std::mem::take(&mut self.dirty_models);
        dirty_models.sort_unstable();
        dirty_models.retain(|&index| !self.resolve_model(cx, assets, index));
        self.dirty_models = dirty_models;
        self.batches.update(cx.gpu, &assets.meshes);
        self.parts.upload(cx.gpu);
        if std::mem::take(&mut self.are_chunks_dirty) {
            self.list_chunks();
            self.chunk_buffer.write(cx.gpu, 0, &self.chunks);
        }
    }

    /// Returns false if the model keeps its old parts, so as not to vanish while a pipeline builds.
    fn resolve_model(
        &mut self,
        cx: &mut RenderContext<'_>,
        assets: &GpuAssets,
        index: u32,
    ) -> bool {
        let model = &mut self.models[index as usize];
        let mut is_waiting = false;
        for (_, mesh, material) in get_available_parts(assets, model.id) {
            for key in MeshPipelineKeys::new(material, mesh.traits).iter() {
                cx.pipelines
                    .request(key, material.program.as_ref().map(|(_, program)| program));
                is_waiting |= cx.pipelines.is_pending(key) && !model.parts.is_empty();
            }
        }
        model.is_dirty = is_waiting;
        let mut change = ModelChange {
            model_index: index,
            previous_bounds: model.caster_bounds.unwrap_or(Aabb::EMPTY),
            affects_shadows: model.has_shadow_change,
        };
        if is_waiting {
            // Its meshes may have moved in their buffers.
            model
                .get_batches()
                .for_each(|(_, batch)| self.batches.mark_dirty(batch));
            self.are_chunks_dirty |= model.parts.iter().any(|part| part.is_chunked);
        } else {
            model.has_shadow_change = false;
            let resolved = ResolvedModel::new(assets, model.id, model.usage, &mut self.batches);
            let get_shadow_batch = |part: &Part| part.shadow_batch;
            change.affects_shadows |= !(resolved.parts.iter().map(get_shadow_batch))
                .eq(model.parts.iter().map(get_shadow_batch));
            self.replace_resolved(index, resolved);
        }
        self.model_changes.push(change);
        !is_waiting
    }

    fn replace_resolved(&mut self, index: u32, resolved: ResolvedModel) {
        let model = &mut self.models[index as usize];
        let previous = std::mem::replace(&mut model.resolved, resolved);
        previous.release_batches(&mut self.batches);
        let instance_count = model.instance_slots.len() as u64;
        self.part_count += instance_count * model.parts.len() as u64;
        self.part_count -= instance_count * previous.parts.len() as u64;
        self.triangle_count += instance_count * model.triangle_count;
        self.triangle_count -= instance_count * previous.triangle_count;

        self.transparent_models.remove(&index);
        self.transparent_models.extend(
            model
                .parts
                .iter()
                .any(|part| part.is_transparent)
                .then_some(index),
        );
        self.are_chunks_dirty |= self.chunked_models.remove(&index);
        if model.parts.iter().any(|part| part.is_chunked) {
            self.are_chunks_dirty |= self.chunked_models.insert(index);
        }

        model
            .extra_parts
            .drain(..)
            .for_each(|key| self.extra_parts.remove(key));
        let mut first_part = None;
        for part in model
            .resolved
            .parts
            .iter()
            .rev()
            .filter(|part| !part.is_transparent)
        {
            let next = first_part.map_or(NO_INDEX, |next_part| {
                let key = self.extra_parts.insert(());
                model.extra_parts.push(key);
                self.parts.set(2 * key as u32 + 1, next_part);
                2 * key as u32 + 1
            });
            first_part = Some(GpuPart {
                batches: UVec2::new(part.camera_batch, part.shadow_batch),
                material_index: part.material_index,
                deformed_vertex_offset: part.deformed_vertex_offset,
                next,
                padding: 0,
            });
        }
        let empty_part = GpuPart {
            batches: UVec2::splat(NO_INDEX),
            next: NO_INDEX,
            ..bytemuck::Zeroable::zeroed()
        };
        self.parts.set(2 * index, first_part.unwrap_or(empty_part));
    }

    fn list_chunks(&mut self) {
        self.chunks.clear();
        for model in self
            .chunked_models
            .iter()
            .map(|&index| &self.models[index as usize])
        {
            for part in &model.parts {
                for (index, chunk) in
                    (0..).zip(self.batches.get_batch(part.camera_batch).chunks.iter())
                {
                    self.chunks
                        .extend(model.instance_slots.iter().map(|&slot| GpuChunk {
                            center: chunk.bounds.center(),
                            slot,
                            half_size: chunk.bounds.size() / 2.0,
                            material_index: part.material_index,
                            batches: UVec2::new(part.camera_batch, part.shadow_batch),
                            index,
                            padding: 0,
                        }));
                }
            }
        }
    }
}

fn mark_model_dirty(
    models: &mut Slab<Model>,
    dirty_models: &mut Vec<u32>,
    index: u32,
    affects_shadows: bool,
) {
    let model = &mut models[index as usize];
    model.has_shadow_change |= affects_shadows;
    if !std::mem::replace(&mut model.is_dirty, true) {
        dirty_models.push(index);
    }
}
