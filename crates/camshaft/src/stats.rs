use std::time::{Duration, Instant};

use camshaft_gpu::{Gpu, PresentStatistics};
use camshaft_render::RenderStats;

/// What a recent frame cost. The renderer runs behind the game, so the figures are two frames old.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FrameStats {
    /// On the CPU, from reading input to handing the frame to the renderer.
    pub update_time: Duration,
    /// On the CPU, to record and submit the drawing.
    pub render_time: Duration,
    /// Spent waiting for the display and the GPU.
    pub wait_time: Duration,
    /// Bytes of GPU memory in use, while the GPU is measured and if the API tells.
    pub gpu_memory: Option<u64>,
    /// DXGI's present statistics, while the GPU is measured and if the driver has them.
    pub presents: Option<PresentStatistics>,
    /// The renderer's own figures, with the canvas's draw calls and triangles added.
    pub renderer: RenderStats,
}

/// The result of [`Harness::time_frames`](crate::Harness::time_frames), read off the renderer's clock.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timing {
    /// From an idle GPU before the first frame to an idle GPU after the last.
    pub total: Duration,
    /// For each frame, the time since the reading before. The clock is read once a frame is
    /// submitted and the GPU has finished the one two earlier.
    pub intervals: Vec<Duration>,
    /// The part of `total` that was spent waiting for the GPU.
    pub gpu_wait: Duration,
}

impl Timing {
    /// The interval that `percent` of the frames do not exceed, by nearest rank: 50 gives the median
    /// and 100 the longest. It is zero with no frames.
    pub fn percentile(&self, percent: u8) -> Duration {
        let mut sorted = self.intervals.clone();
        sorted.sort_unstable();
        let rank = (sorted.len() * usize::from(percent.min(100))).div_ceil(100);
        sorted.get(rank.max(1) - 1).copied().unwrap_or_default()
    }
}

pub(crate) struct Stopwatch {
    start: Instant,
    last_reading: Instant,
    timing: Timing,
}

impl Stopwatch {
    pub fn start(gpu: &Gpu) -> Self {
        gpu.wait_until_idle();
        let start = Instant::now();
        Self {
            start,
            last_reading: start,
            timing: Timing::default(),
        }
    }

    pub fn frame(&mut self, wait_began: Instant, now: Instant) {
        self.timing.gpu_wait += now - wait_began;
        self.timing.intervals.push(now - self.last_reading);
        self.last_reading = now;
    }

    pub fn stop(mut self, gpu: &Gpu) -> Timing {
        let wait_began = Instant::now();
        gpu.wait_until_idle();
        self.timing.gpu_wait += wait_began.elapsed();
        self.timing.total = self.start.elapsed();
        self.timing
    }
}
