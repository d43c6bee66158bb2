//! The benchmarks of game AI. All but `agents` and `bake` run on one thread.

pub mod agents;
pub mod bake;
pub mod chase;
pub mod paths;
pub mod perception;
mod soldier;
pub mod trees;
