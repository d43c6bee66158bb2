//! The counterpart of `peers/bevy`: the same scenes, with none of the engine's optional features.

use std::time::Instant;

fn main() -> camshaft::Result {
    camshaft_scenes::run_chosen(camshaft_scenes::benchmarks(Instant::now()))
}
