//! A plain, fast framework for 3D and 2D games written in code.
//!
//! A game is a [`State`] that an [`App`] runs. Each frame it is handed a [`Context`], which holds the
//! scene, assets, input, clock, canvas and window. A [`Harness`] runs the same game in a test.
//!
//! ```no_run
#![doc = include_str!("../examples/cube.rs")]
//! ```
//!
//! Items that these pages do not show are how the engine's crates talk to one another. They can change
//! in any release.

#[cfg(feature = "ai")]
pub mod ai;
mod app;
mod behaviour;
mod camera_input;
#[cfg(windows)]
mod console;
mod context;
#[cfg(feature = "text")]
mod debug_labels;
#[cfg(feature = "window")]
mod desktop;
mod failure;
mod game;
mod harness;
mod logger;
#[cfg(all(doctest, feature = "_manual"))]
mod manual;
mod origin;
mod overrides;
mod picture;
pub mod prelude;
mod profiler;
mod recording;
mod rendering;
mod runner;
mod saving;
#[cfg(all(feature = "audio", feature = "physics"))]
mod sound_occlusion;
mod state;
mod stats;
mod time;
#[cfg(feature = "widgets")]
mod widgets;
mod window;

pub use anyhow::{Error, bail, ensure};
pub use app::App;
pub use behaviour::Behaviour;
pub use camshaft_assets as assets;
#[cfg(feature = "audio")]
pub use camshaft_audio as audio;
pub use camshaft_canvas as canvas;
pub use camshaft_gpu::{Api, GpuInfo, PresentStatistics};
pub use camshaft_input as input;
pub use camshaft_math as math;
pub use camshaft_persist::{PersistError, SavedScene, SceneFormat};
#[cfg(feature = "physics")]
pub use camshaft_physics as physics;
pub use camshaft_render::{CustomPass, PassContext, Quality, RenderSettings, RenderStats, wgpu};
pub use camshaft_save as save;
pub use camshaft_scene as scene;
pub use context::Context;
#[cfg(feature = "widgets")]
pub use egui;
pub use harness::Harness;
pub use picture::Picture;
pub use profiler::{FrameTimes, Profiler};
pub use profiling::scope as span;
pub use state::{Next, State};
pub use stats::{FrameStats, Timing};
pub use time::Time;
#[cfg(feature = "widgets")]
pub use widgets::Widgets;
pub use window::Window;

/// The result of anything that can fail. `?` takes any error, and `main` prints it with its causes.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;
