//! Batches and draw groups.
//!
//! A batch is one mesh with one pipeline and one set of textures. It has a draw for each LOD and chunk,
//! and again for mirrored instances. A group is the batches that one multi-draw call can draw. Draw ids
//! are stable, so a change to one batch rewrites no other.

use std::{ops::Range, sync::Arc};

use bytemuck::Zeroable;
use camshaft_assets::{AssetId, Topology};
use camshaft_gpu::Gpu;
use camshaft_math::{Aabb, Vec3};
use foldhash::HashMap;
use slab::Slab;
use wgpu::BufferUsages;

use crate::{
    device::{GrowBuffer, MirroredBuffer, Pool},
    pipeline::{PipelineKey, shader_struct},
    resources::meshes::{Chunk, GpuDraw, MAX_LEVELS, Meshes, worth_drawing},
};

pub const NO_INDEX: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DrawKind {
    Opaque,
    Shadow,
    Transparent,
}

shader_struct! {
    pub struct GpuBatch {
        center: Vec3,
        /// The draws of the levels, then those of the chunks.
        pub first_draw: u32,
        half_size: Vec3,
        /// 0 if there is nothing to draw.
        pub level_count: u32,
        /// In the mesh's units.
        pub level_errors: [f32; MAX_LEVELS],
        /// What to add to a draw id for a mirrored instance.
        pub mirrored_offset: u32,
        /// How far a shader can move vertices, in metres.
        pub margin: f32,
        /// Lines and points are wider than their bounds.
        pixel_margin: f32,
        /// If not 0, level 0 is drawn as chunks.
        is_chunked: u32,
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GroupKey {
    pub kind: DrawKind,
    pub pipeline: PipelineKey,
    pub material_group: Option<wgpu::BindGroup>,
}

pub struct DrawGroup {
    pub key: GroupKey,
    /// Its part of the draw order.
    pub draws: Range<u32>,
    batch_count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BatchOptions {
    pub mesh_id: AssetId,
    /// Whether its LODs must preserve UVs, or `None` to always draw it in full.
    pub lods_read_uvs: Option<bool>,
    pub is_chunked: bool,
    /// The bits of [`GpuBatch::margin`].
    pub margin_bits: u32,
}

/// What one part of a model asks of a batch.
#[derive(Clone, Copy, Default)]
pub struct BatchUsage {
    pub instance_count: u32,
    pub has_mirrored_instances: bool,
}

pub struct Batch {
    pub group_index: u32,
    pub bounds: Aabb,
    /// Empty unless level 0 is drawn as chunks.
    pub chunks: Arc<[Chunk]>,
    options: BatchOptions,
    draws: Range<u32>,
    /// The sum over its users, each of which counts at least 1.
    instance_count: u64,
    mirrored_user_count: u32,
    is_dirty: bool,
}

/// The groups of one kind in drawing order, and their part of [`Batches::order_buffer`].
#[derive(Default)]
pub struct DrawOrder {
    pub group_indices: Vec<u32>,
    pub draws: Range<u32>,
}

pub struct Batches {
    pub table: MirroredBuffer<GpuBatch>,
    /// By draw id.
    pub draws: MirroredBuffer<GpuDraw>,
    /// Draw ids, sorted by group.
    pub order_buffer: GrowBuffer,
    batches: Slab<Batch>,
    batch_indices: HashMap<(u32, BatchOptions), u32>,
    groups: Slab<DrawGroup>,
    group_indices: HashMap<GroupKey, u32>,
    draw_pool: Pool,
    dirty_batches: Vec<u32>,
    /// For opaque draws and for shadow draws.
    orders: [DrawOrder; 2],
    ordered_draw_ids: Vec<u32>,
    is_order_dirty: bool,
}

impl Batches {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            table: MirroredBuffer::new(gpu, "batches"),
            draws: MirroredBuffer::new(gpu, "draws"),
            order_buffer: GrowBuffer::new(gpu, "draw order", BufferUsages::STORAGE),
            batches: Slab::new(),
            batch_indices: HashMap::default(),
            groups: Slab::new(),
            group_indices: HashMap::default(),
            // Culling has 128 bytes of counters for each draw.
            draw_pool: Pool::new(GrowBuffer::limit(gpu) / 128 - 1),
            dirty_batches: Vec::new(),
            orders: Default::default(),
            ordered_draw_ids: Vec::new(),
            is_order_dirty: false,
        }
    }

    pub fn get_batch(&self, index: u32) -> &Batch {
        &self.batches[index as usize]
    }

    pub fn get_group(&self, index: u32) -> &DrawGroup {
        &self.groups[index as usize]
    }

    /// `kind` is `Opaque` or `Shadow`. The CPU orders transparent draws for each view.
    pub fn get_draw_order(&self, kind: DrawKind) -> &DrawOrder {
        &self.orders[kind as usize]
    }

    /// Adds a user to a batch, which is created if needed, and returns its index.
    pub fn acquire(
        &mut self,
        group_key: GroupKey,
        options: BatchOptions,
        usage: BatchUsage,
    ) -> u32 {
        let group_index = *self
            .group_indices
            .entry(group_key)
            .or_insert_with_key(|key| {
                let group = DrawGroup {
                    key: key.clone(),
                    draws: 0..0,
                    batch_count: 0,
                };
                self.groups.insert(group) as u32
            });
        let index = *self
            .batch_indices
            .entry((group_index, options))
            .or_insert_with(|| {
                self.groups[group_index as usize].batch_count += 1;
                self.batches.insert(Batch {
                    group_index,
                    bounds: Aabb::EMPTY,
                    chunks: Arc::default(),
                    options,
                    draws: 0..0,
                    instance_count: 0,
                    mirrored_user_count: 0,
                    is_dirty: false,
                }) as u32
            });
        let batch = &mut self.batches[index as usize];
        batch.instance_count += u64::from(usage.instance_count);
        batch.mirrored_user_count += u32::from(usage.has_mirrored_instances);
        self.mark_dirty(index);
        index
    }

    /// `usage` is what was given to [`acquire`](Self::acquire).
    pub fn release(&mut self, index: u32, usage: BatchUsage) {
        let batch = &mut self.batches[index as usize];
        batch.instance_count -= u64::from(usage.instance_count);
        batch.mirrored_user_count -= u32::from(usage.has_mirrored_instances);
        self.mark_dirty(index);
    }

    pub fn mark_dirty(&mut self, index: u32) {
        if !std::mem::replace(&mut self.batches[index as usize].is_dirty, true) {
            self.dirty_batches.push(index);
        }
    }

    /// Rebuilds the dirty batches, frees the unused ones, and uploads the changes.
    pub fn update(&mut self, gpu: &Gpu, meshes: &Meshes) {
        while let Some(index) = self.dirty_batches.pop() {
            match self.batches[index as usize].instance_count {
                0 => self.remove_batch(index),
                _ => self.rebuild_batch(index, meshes),
            }
        }
        if std::mem::take(&mut self.is_order_dirty) {
            self.sort_draws();
            self.order_buffer.write(gpu, 0, &self.ordered_draw_ids);
        }
        self.table.upload(gpu);
        self.draws.upload(gpu);
    }

    fn remove_batch(&mut self, index: u32) {
        let batch = self.batches.remove(index as usize);
        self.batch_indices
            .remove(&(batch.group_index, batch.options));
        self.draw_pool.give_back(batch.draws);
        let group = &mut self.groups[batch.group_index as usize];
        group.batch_count -= 1;
        if group.batch_count == 0 {
            self.group_indices
                .remove(&self.groups.remove(batch.group_index as usize).key);
        }
        self.is_order_dirty = true;
    }

    fn rebuild_batch(&mut self, index: u32, meshes: &Meshes) {
        let batch = &mut self.batches[index as usize];
        let BatchOptions {
            mesh_id,
            lods_read_uvs,
            is_chunked,
            margin_bits,
        } = batch.options;
        batch.is_dirty = false;
        let mesh = meshes.get(mesh_id);
        let all_levels = match (mesh, lods_read_uvs) {
            (None, _) => &[],
            (Some(mesh), None) => &mesh.levels.get(false)[..1],
            (Some(mesh), Some(reads_uvs)) => mesh.levels.get(reads_uvs),
        };
        let levels = worth_drawing(all_levels, batch.instance_count);
        batch.chunks = mesh
            .filter(|_| is_chunked)
            .map(|mesh| mesh.chunks.clone())
            .unwrap_or_default();
        let level_count = levels.clone().count();
        let winding_count = 1 + usize::from(batch.mirrored_user_count > 0);
        let draw_count = level_count + batch.chunks.len();
        if batch.draws.len() != winding_count * draw_count {
            self.draw_pool.give_back(std::mem::take(&mut batch.draws));
            batch.draws = self
                .draw_pool
                .take(winding_count * draw_count)
                .unwrap_or_else(|| {
                    log::error!(
                        "the scene has more different draws than this GPU's buffers can hold"
                    );
                    0..0
                });
            self.is_order_dirty = true;
        }
        let mut values = GpuBatch::zeroed();
        if let Some(mesh) = mesh.filter(|_| !batch.draws.is_empty()) {
            let ranges = (levels.clone().map(|level| &level.indices))
                .chain(batch.chunks.iter().map(|chunk| &chunk.indices));
            let draws = [false, true].into_iter().flat_map(|is_mirrored| {
                ranges
                    .clone()
                    .map(move |indices| mesh.get_draw(indices, is_mirrored))
            });
            (self
                .draws
                .get_range_mut(batch.draws.clone())
                .iter_mut()
                .zip(draws))
            .for_each(|(slot, draw)| *slot = draw);
            batch.bounds = mesh.bounds;
            values = GpuBatch {
                center: mesh.bounds.center(),
                first_draw: batch.draws.start,
                half_size: mesh.bounds.size() / 2.0,
                level_count: level_count as u32,
                mirrored_offset: ((winding_count - 1) * draw_count) as u32,
                margin: f32::from_bits(margin_bits),
                pixel_margin: f32::from(mesh.traits.topology != Topology::Triangles),
                is_chunked: u32::from(!batch.chunks.is_empty()),
                ..values
            };
            (values.level_errors.iter_mut().zip(levels))
                .for_each(|(error, level)| *error = level.error);
        }
        self.table.set(index, values);
    }

    /// A counting sort of the draw ids by group.
    fn sort_draws(&mut self) {
        self.groups
            .iter_mut()
            .for_each(|(_, group)| group.draws = 0..0);
        for (_, batch) in &self.batches {
            self.groups[batch.group_index as usize].draws.end += batch.draws.len() as u32;
        }
        let mut draw_count = 0;
        for (order, kind) in self
            .orders
            .iter_mut()
            .zip([DrawKind::Opaque, DrawKind::Shadow])
        {
            let groups = self
                .groups
                .iter()
                .filter(|(_, group)| group.key.kind == kind && !group.draws.is_empty());
            order.group_indices.clear();
            order
                .group_indices
                .extend(groups.map(|(index, _)| index as u32));
            order.group_indices.sort_unstable_by_key(|&index| {
                let pipeline = self.groups[index as usize].key.pipeline;
                (
                    pipeline.features,
                    pipeline.program_id,
                    pipeline.slots,
                    index,
                )
            });
            order.draws.start = draw_count;
            for &index in &order.group_indices {
                let draws = &mut self.groups[index as usize].draws;
                (*draws, draw_count) = (draw_count..draw_count, draw_count + draws.end);
            }
            order.draws.end = draw_count;
        }
        self.ordered_draw_ids.resize(draw_count as usize, 0);
        for (_, batch) in &self.batches {
            let group = &mut self.groups[batch.group_index as usize];
            if group.key.kind != DrawKind::Transparent {
                for draw_id in batch.draws.clone() {
                    self.ordered_draw_ids[group.draws.end as usize] = draw_id;
                    group.draws.end += 1;
                }
            }
        }
    }
}
