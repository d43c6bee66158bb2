//! Tests of the public API.

mod allocations;
mod baking;
mod corpus;
mod crowds;
mod obstacles;
mod origin;
mod paths;
mod perception;
mod random_meshes;
mod storage;
mod support;
mod tiles;
mod tree_files;
mod trees;
