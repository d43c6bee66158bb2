//! Short forms of wgpu's descriptors, for the crates that draw.

mod binding;
mod pipelines;
mod recent;
mod staging;
mod targets;

pub use binding::{Resource, Slot, bind_group, bind_layout, buffer};
pub use pipelines::{
    begin_compute_pass, checked, compute_pipeline, flat_pipeline, pipeline_layout, shader_module,
};
pub use recent::Recent;
pub use staging::Staging;
pub use targets::{begin_color_pass, texture_descriptor};
