//! Camshaft's benchmarks. Each prints one line of JSON.

mod ai;
mod behaviours;
mod colliders;
mod compare;
mod files;
mod hand_over;
mod load;
mod occlusion;
mod physics;
mod saves;
mod scenes;
mod soak;
mod streaming;
mod voices;

use std::time::Instant;

use camshaft::Result;
use camshaft_scenes::Benchmark;

/// To add a benchmark, list it here. To add a scene that is drawn and timed, list it in `scenes.rs`.
fn benchmarks(start: Instant) -> Vec<Benchmark> {
    let others: Vec<Benchmark> = vec![
        Benchmark::new("behaviours", "A behaviour on every object", behaviours::run),
        Benchmark::new(
            "compare",
            "Runs scenes on Bevy and Camshaft in turn",
            compare::run,
        ),
        Benchmark::new("load", "Loads a model of each format", load::run),
        Benchmark::new(
            "streaming",
            "The longest frame as assets load",
            streaming::run,
        ),
        Benchmark::new("physics", "What is added to rapier's step", physics::run),
        Benchmark::new(
            "colliders",
            "Characters, shapes and despawns",
            colliders::run,
        ),
        Benchmark::new("soak", "Checks that memory does not grow", soak::run),
        Benchmark::new("saves", "Saves and loads a large scene", saves::run),
        Benchmark::new("voices", "Mixes moving sounds", voices::run),
        Benchmark::new("occlusion", "Sounds behind colliders", occlusion::run),
        Benchmark::new(
            "hand-over",
            "What the loop adds to an empty frame",
            hand_over::run,
        ),
        Benchmark::new("paths", "Path queries on a navigation mesh", ai::paths::run),
        Benchmark::new("bake", "Bakes a navigation mesh on hills", ai::bake::run),
        Benchmark::new("chase", "Agents behind a closed door", ai::chase::run),
        Benchmark::new("trees", "Behaviour trees", ai::trees::run),
        Benchmark::new("perception", "Sight and hearing", ai::perception::run),
        Benchmark::new("agents", "Path following and avoidance", ai::agents::run),
    ];

    let compared = camshaft_scenes::benchmarks(start).into_iter();
    compared.chain(scenes::all(start)).chain(others).collect()
}

fn main() -> Result {
    camshaft_scenes::run_chosen(benchmarks(Instant::now()))
}
