//! The history of frame times, and the overlay that shows it with the last frame's figures.

mod frame_times;
#[cfg(feature = "text")]
mod overlay;

use std::{
    fmt::{Display, Write},
    time::Instant,
};

use camshaft_input::{Event, Key};

pub use self::frame_times::FrameTimes;

/// The profiler overlay. [`Context::stats`](crate::Context::stats) has the figures that it shows for one frame.
pub struct Profiler {
    /// Whether the overlay shows. The GPU is measured while it does.
    pub visible: bool,
    /// Shows and hides the overlay, and does not reach the game. It starts as F3.
    pub key: Option<Key>,
    /// How long recent frames took by the wall clock, even in a replay or a test.
    pub frame_times: FrameTimes,
    key_held: bool,
    last_frame: Option<Instant>,
    /// The game's own rows, each a line with a tab between its name and its value.
    notes: String,
    #[cfg(feature = "text")]
    overlay: overlay::Overlay,
}

impl Profiler {
    /// Adds a row of the game's own to this frame's overlay. It costs nothing while that is hidden.
    pub fn note(&mut self, name: impl Display, value: impl Display) {
        if self.visible {
            _ = writeln!(self.notes, "{name}\t{value}");
        }
    }

    pub(crate) fn new() -> Self {
        Self {
            visible: false,
            key: Some(Key::F3),
            frame_times: FrameTimes::default(),
            key_held: false,
            last_frame: None,
            notes: String::new(),
            #[cfg(feature = "text")]
            overlay: Default::default(),
        }
    }

    /// Notes the time, and removes the overlay's key from the events.
    pub(crate) fn begin_frame(&mut self, events: &mut Vec<Event>) {
        self.notes.clear();
        let now = Instant::now();
        if let Some(last) = self.last_frame.replace(now) {
            self.frame_times.push(now - last);
        }
        events.retain(|event| match *event {
            Event::Key(key, down) if Some(key) == self.key => {
                self.visible ^= down && !self.key_held;
                self.key_held = down;
                false
            }
            _ => true,
        });
    }
}

/// Draws the overlay, if it is visible.
#[cfg(feature = "text")]
pub(crate) fn draw(cx: &mut crate::Context) {
    let Profiler {
        visible,
        frame_times,
        notes,
        overlay,
        ..
    } = &mut cx.profiler;
    if *visible {
        overlay.refresh(
            cx.time.real_delta(),
            frame_times,
            &cx.stats,
            cx.gpu.as_ref(),
        );
        overlay.draw(&mut cx.canvas, frame_times, notes);
    }
}
