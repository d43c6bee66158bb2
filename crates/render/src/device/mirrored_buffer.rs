use std::ops::{Deref, Range};

use bytemuck::Pod;
use camshaft_gpu::Gpu;

use super::{GrowBuffer, Resource};

/// Dirty ranges that are closer than this are uploaded as one.
const MAX_GAP_BYTES: usize = 16 << 10;

/// A storage buffer with a CPU copy. Only the elements that were written are uploaded.
pub struct MirroredBuffer<T> {
    elements: Vec<T>,
    dirty_ranges: Vec<Range<usize>>,
    buffer: GrowBuffer,
}

impl<T: Pod> MirroredBuffer<T> {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self {
            elements: Vec::new(),
            dirty_ranges: Vec::new(),
            buffer: GrowBuffer::new(gpu, label, wgpu::BufferUsages::STORAGE),
        }
    }

    /// Marks `range` as dirty and returns it. The buffer grows with zeros as needed.
    pub fn get_range_mut(&mut self, range: Range<u32>) -> &mut [T] {
        let range = range.start as usize..range.end as usize;
        if range.end > self.elements.len() {
            self.elements.resize(range.end, T::zeroed());
        }
        self.dirty_ranges.push(range.clone());
        &mut self.elements[range]
    }

    pub fn set(&mut self, index: u32, element: T) {
        self.get_range_mut(index..index + 1)[0] = element;
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        if size_of_val(&self.elements[..]) as u64 > self.buffer.buffer.size() {
            self.dirty_ranges.clear();
            self.buffer.write(gpu, 0, &self.elements);
        }
        self.dirty_ranges.sort_unstable_by_key(|range| range.start);
        let max_gap = MAX_GAP_BYTES / size_of::<T>();
        let mut ranges = self.dirty_ranges.drain(..).peekable();
        while let Some(mut range) = ranges.next() {
            while let Some(next) = ranges.next_if(|next| next.start <= range.end + max_gap) {
                range.end = range.end.max(next.end);
            }
            self.buffer.write(gpu, range.start, &self.elements[range]);
        }
    }
}

impl<T> Deref for MirroredBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.elements
    }
}

impl<T> From<&MirroredBuffer<T>> for Resource {
    fn from(mirrored: &MirroredBuffer<T>) -> Self {
        (&mirrored.buffer).into()
    }
}
