use std::{ops::Range, sync::Arc};

use camshaft_gpu::Gpu;
use camshaft_math::Aabb;
use wgpu::BufferUsages;

use super::{
    chunks::Chunk,
    levels::Levels,
    packed::{CoreVertex, ExtraVertex, MeshTraits, Packed},
};
use crate::{
    device::{Budget, GrowBuffer, Pool},
    pipeline::shader_struct,
};

/// The bytes of one element in each of [`MeshStorage::buffers`].
const STRIDES: [u64; 4] = [
    size_of::<CoreVertex>() as u64,
    size_of::<ExtraVertex>() as u64,
    4,
    16,
];
/// The pool that divides up each buffer. Both halves of a vertex have the same index.
const POOLS: [usize; 4] = [0, 0, 1, 2];

/// Where a mesh is in the shared buffers.
#[derive(Clone)]
pub struct GpuMesh {
    pub traits: MeshTraits,
    pub bounds: Aabb,
    pub levels: Levels,
    /// The parts of the full level, if the mesh is large.
    pub chunks: Arc<[Chunk]>,
    /// Vertices, indices and deforms.
    ranges: [Range<u32>; 3],
}

shader_struct! {
    /// The arguments of an indexed draw that do not depend on its instances.
    pub struct GpuDraw {
        pub index_count: u32,
        pub first_index: u32,
        pub base_vertex: u32,
    }
}

impl GpuMesh {
    /// Returns the draw of the `indices` of a level or a chunk.
    pub fn get_draw(&self, indices: &Range<u32>, is_mirrored: bool) -> GpuDraw {
        let [vertices, all_indices, _] = &self.ranges;
        GpuDraw {
            index_count: indices.end - indices.start,
            first_index: match is_mirrored {
                true => all_indices.end - indices.end,
                false => all_indices.start + indices.start,
            },
            base_vertex: vertices.start,
        }
    }

    pub fn get_vertex_count(&self) -> u32 {
        self.ranges[0].len() as u32
    }

    /// Returns its elements of [`MeshStorage::deforms`].
    pub fn get_deform_range(&self) -> Range<u32> {
        self.ranges[2].clone()
    }
}

/// A mesh that has its place, but is not yet all there.
pub struct Upload {
    pub mesh: GpuMesh,
    packed: Packed,
    written: [usize; 4],
}

pub struct MeshStorage {
    /// Core vertices, extra vertices, indices and deforms.
    buffers: [GrowBuffer; 4],
    pools: [Pool; 3],
}

impl MeshStorage {
    pub fn new(gpu: &Gpu) -> Self {
        let buffers = [
            ("core vertices", BufferUsages::VERTEX),
            ("extra vertices", BufferUsages::VERTEX),
            ("indices", BufferUsages::INDEX),
            ("skins and morph targets", BufferUsages::STORAGE),
        ]
        .map(|(label, usage)| GrowBuffer::new(gpu, label, usage | BufferUsages::COPY_SRC));
        Self {
            pools: [1, 2, 3].map(|index| Pool::new(buffers[index].largest(gpu) / STRIDES[index])),
            buffers,
        }
    }

    pub fn deforms(&self) -> &GrowBuffer {
        &self.buffers[3]
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(1, self.buffers[0].buffer.slice(..));
        pass.set_vertex_buffer(2, self.buffers[1].buffer.slice(..));
        pass.set_index_buffer(self.buffers[2].buffer.slice(..), wgpu::IndexFormat::Uint32);
    }

    /// Whether the mesh fits in the buffers as they are. If not, larger ones are made in the background.
    pub(super) fn make_room(&mut self, gpu: &Gpu, packed: &Packed) -> bool {
        let mut fits = true;
        for ((buffer, pool), stride) in self.buffers.iter_mut().zip(POOLS).zip(STRIDES) {
            let end = self.pools[pool].end() + lengths(packed)[pool] as u64;
            fits &= buffer.reserve_in_background(gpu, end * stride);
        }
        fits
    }

    pub(super) fn allocate(&mut self, gpu: &Gpu, mut packed: Packed) -> Result<Upload, String> {
        let levels = packed.levels.clone();
        let mut mesh = GpuMesh {
            traits: packed.traits,
            bounds: packed.bounds,
            levels,
            chunks: std::mem::take(&mut packed.chunks).into(),
            ranges: Default::default(),
        };
        for (pool, length) in lengths(&packed).into_iter().enumerate() {
            let Some(range) = self.pools[pool].take(length) else {
                self.free(Some(mesh));
                return Err(format!(
                    "this GPU's buffers of {} MiB are full",
                    self.buffers[pool + 1].largest(gpu) >> 20
                ));
            };
            mesh.ranges[pool] = range;
        }
        for (index, buffer) in self.buffers.iter_mut().enumerate() {
            buffer.reserve(
                gpu,
                u64::from(mesh.ranges[POOLS[index]].end) * STRIDES[index],
            );
        }
        Ok(Upload {
            mesh,
            packed,
            written: [0; 4],
        })
    }

    /// Writes what the budget allows. Returns whether the mesh is whole.
    pub(super) fn write(&self, gpu: &Gpu, upload: &mut Upload, budget: &mut Budget) -> bool {
        use bytemuck::cast_slice;
        let Packed {
            core,
            extra,
            indices,
            deforms,
            ..
        } = &upload.packed;
        let streams: [&[u8]; 4] = [
            cast_slice(core),
            cast_slice(extra),
            cast_slice(indices),
            cast_slice(deforms),
        ];
        for (index, written) in upload.written.iter_mut().enumerate() {
            let rest = &streams[index][*written..];
            let bytes = rest.len().min(budget.left()).next_multiple_of(4);
            if bytes > 0 {
                let start = u64::from(upload.mesh.ranges[POOLS[index]].start) * STRIDES[index];
                gpu.queue().write_buffer(
                    &self.buffers[index].buffer,
                    start + *written as u64,
                    &rest[..bytes],
                );
                budget.spend(bytes);
                *written += bytes;
            }
        }
        upload.written == streams.map(<[u8]>::len)
    }

    pub(super) fn free(&mut self, mesh: Option<GpuMesh>) {
        for (pool, range) in self
            .pools
            .iter_mut()
            .zip(mesh.into_iter().flat_map(|mesh| mesh.ranges))
        {
            pool.give_back(range);
        }
    }

    pub(super) fn trim(&mut self, gpu: &Gpu) {
        for (index, buffer) in self.buffers.iter_mut().enumerate() {
            buffer.trim(gpu, self.pools[POOLS[index]].end() * STRIDES[index]);
        }
    }
}

/// What a mesh takes from each pool.
fn lengths(packed: &Packed) -> [usize; 3] {
    [
        packed.core.len(),
        packed.indices.len(),
        packed.deforms.len(),
    ]
}
