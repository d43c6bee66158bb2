//! Measures what frames cost.

mod timestamps;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use camshaft_gpu::{Gpu, shorthand};
use timestamps::PassTimestamps;

/// The size of the GPU's triangle count and visible instance count.
const CULLING_TOTALS_BYTES: u64 = 8;

/// What the last frame cost. The GPU's figures lag by a few frames, and are gathered only while
/// [`RenderSettings::measure`](crate::RenderSettings::measure) is on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenderStats {
    /// Instanced draws in the 3D passes, shadows included.
    pub draw_calls: u32,
    /// Triangles in the 3D passes, shadows included. From the GPU.
    pub triangles: u64,
    /// Meshes that the cameras drew, counted once for each object that has them. From the GPU.
    pub visible_objects: u32,
    /// The GPU's time in each pass that ran, in order.
    pub pass_times: Vec<(&'static str, Duration)>,
    /// How many 3D pipelines have been built since the device was made.
    pub pipelines_built: u32,
    /// What is wrong with the game's shaders now. Each is logged once too.
    pub shader_errors: Vec<String>,
}

/// What the CPU counts while it records a frame.
#[derive(Clone, Copy, Default)]
pub struct DrawCounters {
    pub draw_calls: u32,
    /// Of the instances that the CPU culls.
    pub visible_objects: u32,
    /// Of the instances that the CPU culls.
    pub triangles: u64,
}

struct Readback {
    buffer: wgpu::Buffer,
    counters: DrawCounters,
    is_mapped: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct GpuProfiler {
    pub stats: RenderStats,
    pub counters: DrawCounters,
    /// `Some` while measuring.
    timestamps: Option<PassTimestamps>,
    readback: Option<Readback>,
}

impl GpuProfiler {
    pub fn begin_frame(&mut self, gpu: &Gpu, is_measuring: bool) {
        self.counters = DrawCounters::default();
        if is_measuring != self.timestamps.is_some() {
            self.timestamps = is_measuring.then(|| PassTimestamps::new(gpu));
            self.stats.pass_times.clear();
        }
    }

    /// Adds the GPU time of the commands up to the next span to the pass `name`.
    pub fn begin_span(&mut self, name: &'static str, encoder: &mut wgpu::CommandEncoder) {
        if let Some(timestamps) = &mut self.timestamps {
            timestamps.begin_span(name, encoder);
        }
    }

    /// Reads back the triangle count and the visible instance count at the start of `totals`, unless
    /// an earlier readback is pending.
    pub fn read_culling_totals(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        totals: &wgpu::Buffer,
    ) {
        if self.timestamps.is_none() || self.readback.is_some() {
            return;
        }
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = shorthand::buffer(gpu.device(), "culling totals", usage, CULLING_TOTALS_BYTES);
        encoder.copy_buffer_to_buffer(totals, 0, &buffer, 0, CULLING_TOTALS_BYTES);
        let is_mapped = Arc::new(AtomicBool::new(false));
        let flag = is_mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| {
            flag.store(true, Ordering::Release)
        });
        self.readback = Some(Readback {
            buffer,
            counters: self.counters,
            is_mapped,
        });
    }

    pub fn resolve_queries(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if let Some(timestamps) = &mut self.timestamps {
            timestamps.resolve_queries(gpu, encoder);
        }
    }

    /// Updates [`stats`](Self::stats). Call it after the frame is submitted.
    pub fn end_frame(&mut self, gpu: &Gpu) {
        self.stats.draw_calls = self.counters.draw_calls;
        if let Some(Readback {
            buffer, counters, ..
        }) = (self.readback).take_if(|readback| readback.is_mapped.load(Ordering::Acquire))
            && let Ok(bytes) = buffer.get_mapped_range(..)
        {
            let [triangles, visible_objects]: [u32; 2] = bytemuck::pod_read_unaligned(&bytes);
            self.stats.triangles = counters.triangles + u64::from(triangles);
            self.stats.visible_objects = counters.visible_objects + visible_objects;
        }
        if let Some(timestamps) = &mut self.timestamps {
            timestamps.read_pass_times(gpu, &mut self.stats.pass_times);
        }
    }
}
