//! The scenes that are drawn and timed, besides those that are compared with Bevy.

mod canvas;
mod level;
mod wide;

use std::time::Instant;

use camshaft_scenes::{Benchmark, Suite};

#[rustfmt::skip]
pub fn all(start: Instant) -> Vec<Benchmark> {
    let suite = Suite { start };
    vec![
        suite.create_level_benchmark(level::spawn_level),
        suite.scene("shapes", "Vector shapes that all change", 10_000, canvas::shapes),
        suite.scene("labels", "Labels that all change", 2_000, canvas::labels),
        suite.scene("shaped-labels", "The same, needing the full shaper", 2_000, canvas::shaped_labels),
        suite.scene("variety", "Meshes that all differ, and many textures", 5_000, wide::variety),
        suite.scene("sparse", "Boxes of which 1% move", 1_000_000, wide::sparse),
        suite.scene("chains", "Hierarchies 50 deep that all bend", 200_000, wide::chains),
        suite.scene("glass", "Blended boxes that all move", 20_000, wide::glass),
        suite.scene("radar", "Spatial queries among boxes that all move", 100_000, wide::radar),
        suite.scene("herd", "An animated glTF model, spawned many times", 1_000, wide::herd),
    ]
}
