mod smoother;

use std::time::Duration;

use smoother::Smoother;

/// The default fixed step, and the length of an offscreen frame.
pub(crate) const SIXTIETH: Duration = Duration::from_nanos(16_666_667);

/// A frame that took longer counts as this long, so that a stall does not make the game leap.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// The game's clock. It counts whole nanoseconds, so a replay takes exactly the same steps.
#[derive(Debug)]
pub struct Time {
    scale: f32,
    paused: bool,
    step: Duration,
    smoother: Smoother,
    fps: f32,
    real_delta: Duration,
    delta: Duration,
    elapsed: Duration,
    /// Fixed steps run just ahead of `elapsed`, so that a frame lies between the last two.
    stepped: Duration,
    in_step: bool,
    frame: u64,
}

impl Time {
    /// Seconds of game time that this frame covers, or the fixed step inside
    /// [`fixed_update`](crate::State::fixed_update). It is scaled, and 0 while paused.
    pub fn delta(&self) -> f32 {
        if self.in_step { self.step } else { self.delta }.as_secs_f32()
    }

    /// Seconds that this frame covers, whatever the scale and pause. For menus and cameras.
    pub fn real_delta(&self) -> f32 {
        self.real_delta.as_secs_f32()
    }

    /// Seconds of game time at the end of this frame or fixed step.
    pub fn elapsed(&self) -> f32 {
        self.elapsed_exact().as_secs_f32()
    }

    /// [`elapsed`](Self::elapsed) at full precision, for games that run for hours.
    pub fn elapsed_exact(&self) -> Duration {
        if self.in_step {
            self.stepped
        } else {
            self.elapsed
        }
    }

    /// Where this frame lies between the last fixed step but one (0) and the last (1).
    pub fn alpha(&self) -> f32 {
        let ahead = self.stepped.saturating_sub(self.elapsed);
        (1.0 - ahead.div_duration_f32(self.step)).max(0.0)
    }

    /// How many frames came before this one.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Frames a second, over the last few frames.
    pub fn fps(&self) -> f32 {
        self.fps
    }

    /// How fast game time runs.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Sets how fast game time runs, from 0 to 1000. Fixed steps keep their length and come more
    /// or less often.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = camshaft_math::bounded(scale, 0.0, 1000.0);
    }

    /// Whether game time stands still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or restarts game time from the next frame. Updates and drawing go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// The length of a fixed step in seconds.
    pub fn fixed_delta(&self) -> f32 {
        self.step.as_secs_f32()
    }

    /// Sets the fixed steps in a second of game time, from 1 to 1000. The default is 60.
    pub fn set_fixed_rate(&mut self, rate: u32) {
        self.step = Duration::from_nanos(1_000_000_000_u64.div_ceil(rate.clamp(1, 1000).into()));
    }

    pub(crate) fn new() -> Self {
        Self {
            scale: 1.0,
            paused: false,
            step: SIXTIETH,
            smoother: Smoother::default(),
            fps: 0.0,
            real_delta: Duration::ZERO,
            delta: Duration::ZERO,
            elapsed: Duration::ZERO,
            stepped: Duration::ZERO,
            in_step: false,
            frame: 0,
        }
    }

    pub(crate) fn begin_frame(&mut self, measured: Duration) {
        // A stall stays out of the mean, or the frames after it would run fast.
        let typical = if measured > LONGEST_FRAME {
            measured
        } else {
            self.smoother.smooth(measured)
        };
        self.fps = 1.0 / typical.as_secs_f32().max(1e-6);
        self.real_delta = typical.min(LONGEST_FRAME);
        self.delta = self
            .real_delta
            .mul_f64(if self.paused { 0.0 } else { self.scale.into() });
        self.elapsed += self.delta;
    }

    /// Starts the next fixed step, if one is due.
    pub(crate) fn next_step(&mut self) -> bool {
        self.in_step = self.stepped < self.elapsed;
        if self.in_step {
            self.stepped += self.step;
        }
        self.in_step
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.paused || self.scale == 0.0
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
    }
}
