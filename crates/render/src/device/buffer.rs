use std::thread::JoinHandle;

use bytemuck::Pod;
use camshaft_gpu::{Gpu, shorthand};
use wgpu::BufferUsages;

use super::Resource;

/// Large enough for one element of any shader's array, which a binding must hold even when unused.
const SMALLEST: u64 = 4096;

/// A buffer that is replaced by a larger one when it runs out of room.
pub struct GrowBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
    successor: Successor,
}

impl From<&GrowBuffer> for Resource {
    fn from(buffer: &GrowBuffer) -> Self {
        Self::Buffer(buffer.buffer.clone())
    }
}

/// A larger buffer that another thread is making.
struct Successor(Option<JoinHandle<wgpu::Buffer>>);

impl Drop for Successor {
    /// A thread that is inside the driver when the program exits can crash it.
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl GrowBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self {
            buffer: shorthand::buffer(
                gpu.device(),
                label,
                usage | BufferUsages::COPY_DST,
                SMALLEST,
            ),
            label,
            successor: Successor(None),
        }
    }

    /// The most bytes that one buffer can hold and a shader can see.
    pub fn limit(gpu: &Gpu) -> u64 {
        let limits = gpu.device().limits();
        limits
            .max_buffer_size
            .min(limits.max_storage_buffer_binding_size)
            .min(1 << 31)
            & !255
    }

    /// The most bytes that this buffer can hold: more than [`limit`](Self::limit) if it is not storage.
    pub fn largest(&self, gpu: &Gpu) -> u64 {
        if self.buffer.usage().contains(BufferUsages::STORAGE) {
            Self::limit(gpu)
        } else {
            gpu.device().limits().max_buffer_size.min(1 << 31) & !255
        }
    }

    /// Makes room for `bytes`. The contents survive only in a buffer that has `COPY_SRC`.
    pub fn reserve(&mut self, gpu: &Gpu, bytes: u64) {
        if bytes > self.buffer.size() {
            self.resize(gpu, bytes);
        }
    }

    /// Gives memory back if the buffer is far larger than the `bytes` that are in use.
    pub fn trim(&mut self, gpu: &Gpu, bytes: u64) {
        if self.buffer.size() > 4 * bytes.max(SMALLEST) {
            self.resize(gpu, bytes);
        }
    }

    /// Like [`reserve`](Self::reserve), but without waiting for a driver, which can take a frame or more
    /// over a large buffer. Call it again until it returns true.
    pub fn reserve_in_background(&mut self, gpu: &Gpu, bytes: u64) -> bool {
        if let Some(thread) = self.successor.0.take_if(|thread| thread.is_finished())
            && let Ok(buffer) = thread.join()
            && buffer.size() > self.buffer.size()
        {
            self.move_to(gpu, buffer);
        }
        let fits = bytes.min(self.largest(gpu)) <= self.buffer.size();
        if !fits && self.successor.0.is_none() {
            self.successor.0 = Some(std::thread::spawn(self.maker(gpu, bytes)));
        }
        fits
    }

    fn resize(&mut self, gpu: &Gpu, bytes: u64) {
        self.move_to(gpu, self.maker(gpu, bytes)());
    }

    /// Makes a buffer like this one, with room for `bytes` and half as much again.
    fn maker(&self, gpu: &Gpu, bytes: u64) -> impl FnOnce() -> wgpu::Buffer + Send + use<> {
        let size = (bytes + bytes / 2)
            .next_multiple_of(SMALLEST)
            .clamp(SMALLEST, self.largest(gpu));
        let (device, label, usage) = (gpu.device().clone(), self.label, self.buffer.usage());
        move || shorthand::buffer(&device, label, usage, size)
    }

    fn move_to(&mut self, gpu: &Gpu, buffer: wgpu::Buffer) {
        let size = buffer.size();
        let old = std::mem::replace(&mut self.buffer, buffer);
        if old.usage().contains(BufferUsages::COPY_SRC) {
            // Submitted at once, so that it follows earlier writes and precedes later ones.
            gpu.submit_alone(|encoder| {
                encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, size.min(old.size()))
            });
        }
    }

    /// Writes `items` as elements `first..` of an array, making room for them.
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, first: usize, items: &[T]) {
        if !items.is_empty() {
            self.reserve(gpu, ((first + items.len()) * size_of::<T>()) as u64);
            gpu.queue().write_buffer(
                &self.buffer,
                (first * size_of::<T>()) as u64,
                bytemuck::cast_slice(items),
            );
        }
    }
}
