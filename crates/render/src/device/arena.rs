use bytemuck::Pod;
use camshaft_gpu::{Gpu, shorthand};
use wgpu::BufferUsages;

/// The size of the smallest chunk, and of the largest uniform buffer in Direct3D 11.0.
const MIN_CHUNK_BYTES: usize = 64 << 10;
/// A chunk is freed after this many frames without use.
const MAX_IDLE_FRAMES: u32 = 120;

struct Chunk {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
    idle_frames: u32,
}

/// Buffer memory for data that lives for one frame. Buffers never move, so a pass can allocate
/// while it records.
pub struct UploadArena {
    label: &'static str,
    usage: BufferUsages,
    alignment: usize,
    chunks: Vec<Chunk>,
}

impl UploadArena {
    pub fn new(label: &'static str, usage: BufferUsages, alignment: usize) -> Self {
        Self {
            label,
            usage: usage | BufferUsages::COPY_DST,
            alignment,
            chunks: Vec::new(),
        }
    }

    /// Returns the buffer and the byte offset at which `items` will be after [`flush`](Self::flush).
    pub fn allocate<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> (&wgpu::Buffer, u64) {
        let size = size_of_val(items).next_multiple_of(self.alignment);
        let has_room = |chunk: &Chunk| (chunk.bytes.len() + size) as u64 <= chunk.buffer.size();
        let index = self.chunks.iter().position(has_room).unwrap_or_else(|| {
            let capacity = size.next_power_of_two().max(MIN_CHUNK_BYTES) as u64;
            self.chunks.push(Chunk {
                buffer: shorthand::buffer(gpu.device(), self.label, self.usage, capacity),
                bytes: Vec::new(),
                idle_frames: 0,
            });
            self.chunks.len() - 1
        });
        let chunk = &mut self.chunks[index];
        let offset = chunk.bytes.len();
        chunk.bytes.extend_from_slice(bytemuck::cast_slice(items));
        chunk.bytes.resize(offset + size, 0);
        (&chunk.buffer, offset as u64)
    }

    /// Uploads this frame's allocations. Call it before the frame is submitted.
    pub fn flush(&mut self, gpu: &Gpu) {
        self.chunks.retain_mut(|chunk| {
            chunk.idle_frames += 1;
            if !chunk.bytes.is_empty() {
                gpu.queue().write_buffer(&chunk.buffer, 0, &chunk.bytes);
                chunk.bytes.clear();
                chunk.idle_frames = 0;
            }
            chunk.idle_frames < MAX_IDLE_FRAMES
        });
    }
}
