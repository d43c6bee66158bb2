//! Measures the GPU time of named passes with timestamp queries.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
    time::Duration,
};

use camshaft_gpu::{Gpu, shorthand};
use wgpu::{BufferUsages, Features};

/// Spans past this count in one frame are added to the last one.
const MAX_SPAN_COUNT: usize = 512;
/// A frame is not measured while this many earlier ones await their readback.
const MAX_PENDING_FRAMES: usize = 5;
const QUERY_BYTES: u64 = wgpu::QUERY_SIZE as u64;

struct PendingFrame {
    span_names: Vec<&'static str>,
    buffer: wgpu::Buffer,
    /// Set when the mapping has ended, to whether it succeeded.
    is_mapped: Arc<OnceLock<bool>>,
}

pub struct PassTimestamps {
    /// The query set and its resolve buffer. `None` if the adapter has no timestamps.
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// Span `i` of the current frame runs from query `i` to query `i + 1`.
    span_names: Vec<&'static str>,
    pending_frames: VecDeque<PendingFrame>,
}

impl PassTimestamps {
    pub fn new(gpu: &Gpu) -> Self {
        let device = gpu.device();
        let required = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let queries = device.features().contains(required).then(|| {
            let query_set = device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("pass timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: MAX_SPAN_COUNT as u32 + 1,
            });
            let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
            let size = (MAX_SPAN_COUNT as u64 + 1) * QUERY_BYTES;
            let buffer = shorthand::buffer(device, "resolved timestamps", usage, size);
            (query_set, buffer)
        });
        Self {
            queries,
            span_names: Vec::new(),
            pending_frames: VecDeque::new(),
        }
    }

    /// Ends the current span and begins another. Spans with the same `name` are summed.
    pub fn begin_span(&mut self, name: &'static str, encoder: &mut wgpu::CommandEncoder) {
        if let Some((query_set, _)) = &self.queries
            && self.span_names.len() < MAX_SPAN_COUNT
            && self.pending_frames.len() < MAX_PENDING_FRAMES
            && self.span_names.last() != Some(&name)
        {
            encoder.write_timestamp(query_set, self.span_names.len() as u32);
            self.span_names.push(name);
        }
    }

    /// Ends the frame: copies its timestamps to a buffer that is mapped after submission.
    pub fn resolve_queries(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let span_names = std::mem::take(&mut self.span_names);
        let Some((query_set, resolved)) = self.queries.as_ref().filter(|_| !span_names.is_empty())
        else {
            return;
        };
        let last_query = span_names.len() as u32;
        encoder.write_timestamp(query_set, last_query);
        let size = u64::from(last_query + 1) * QUERY_BYTES;
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = shorthand::buffer(gpu.device(), "timestamp readback", usage, size);
        encoder.resolve_query_set(query_set, 0..last_query + 1, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, &buffer, 0, size);
        let is_mapped = Arc::new(OnceLock::new());
        let outcome = is_mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = outcome.set(result.is_ok());
        });
        self.pending_frames.push_back(PendingFrame {
            span_names,
            buffer,
            is_mapped,
        });
    }

    /// Replaces `pass_times` with those of the latest finished frame, if there is a new one, in the
    /// order in which the passes first ran.
    pub fn read_pass_times(&mut self, gpu: &Gpu, pass_times: &mut Vec<(&'static str, Duration)>) {
        let seconds_per_tick = f64::from(gpu.queue().get_timestamp_period()) * 1e-9;
        while let Some(frame) =
            (self.pending_frames).pop_front_if(|frame| frame.is_mapped.get().is_some())
        {
            let Ok(bytes) = frame.buffer.get_mapped_range(..) else {
                continue;
            };
            pass_times.clear();
            let (timestamps, _) = bytes.as_chunks::<{ QUERY_BYTES as usize }>();
            for (name, span) in frame.span_names.into_iter().zip(timestamps.array_windows()) {
                let [start, end] = span.map(u64::from_ne_bytes);
                let seconds = end.saturating_sub(start) as f64 * seconds_per_tick;
                let duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
                match pass_times.iter_mut().find(|(other, _)| *other == name) {
                    Some((_, total)) => *total += duration,
                    None => pass_times.push((name, duration)),
                }
            }
        }
    }
}
