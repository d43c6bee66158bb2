//! The framework as a game sees it. Each area has a module.

#[cfg(feature = "ai")]
mod ai;
#[cfg(feature = "audio")]
mod audio;
mod canvas;
mod harness;
mod manual;
#[cfg(feature = "physics")]
mod physics;
mod profiler;
mod reload;
mod render;
mod runtime;
mod saves;
mod scene;
#[cfg(all(feature = "ai", feature = "physics"))]
mod stored_data;
#[cfg(feature = "widgets")]
mod widgets;
