//! The scene, through its public API.

mod allocations;
mod animation;
mod bundles;
mod cameras;
mod changes;
mod deformed_rays;
mod hierarchy;
mod ids;
mod models;
mod objects;
mod origin;
mod particles;
mod picking;
mod spatial;
mod support;
