//! The scenes that `peers/bevy` draws, on Camshaft, and the timing that all benchmarks share.

mod command;
pub mod formulas;
mod frames;
mod options;
pub mod process;
mod scenes;
pub mod stage;

use std::time::Duration;

pub use command::{Benchmark, run_chosen};
pub use frames::{Animation, LevelSetup, Suite};
pub use scenes::{all as benchmarks, circling};

/// To the nearest microsecond.
pub fn milliseconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e6).round() / 1e3
}
