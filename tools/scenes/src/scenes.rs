//! The scenes of `peers/SCENES.md` that Bevy draws too.

mod churn;
pub mod circling;
mod city;
mod crowd;
mod hello;
mod lamps;
mod sprites;
mod swarm;
mod traffic;

use std::time::Instant;

use crate::{Benchmark, frames::Suite};

/// A benchmark for each of those scenes. `start` is when the program began.
#[rustfmt::skip]
pub fn all(start: Instant) -> Vec<Benchmark> {
    let suite = Suite { start };
    vec![
        suite.scene("city", "Still objects with shadows", 500_000, city::setup),
        suite.scene("swarm", "Boxes that all move", 200_000, swarm::setup),
        suite.scene("traffic", "Cars with child wheels, and shadows", 40_000, traffic::setup),
        suite.scene("churn", "Boxes that come and go", 100_000, churn::setup),
        suite.scene("sprites", "Sprites that all move", 200_000, sprites::setup),
        suite.scene("crowd", "Skinned figures that walk, and shadows", 2_000, crowd::setup),
        suite.scene("lamps", "Point lights that move", 1_000, lamps::setup),
        suite.scene("hello", "One box, for the start-up time", 1, hello::setup),
    ]
}
