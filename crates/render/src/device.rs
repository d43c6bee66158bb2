//! Small tools over wgpu that know nothing of scenes.

mod arena;
mod budget;
mod buffer;
mod mirrored_buffer;
mod passes;
mod pool;
mod task_pool;

pub use arena::UploadArena;
pub use budget::Budget;
pub use buffer::GrowBuffer;
pub use camshaft_gpu::shorthand::{
    Resource, Slot, begin_color_pass, bind_group, bind_layout, checked, pipeline_layout,
    shader_module, texture_descriptor,
};
pub use mirrored_buffer::MirroredBuffer;
pub use passes::{ScreenPipeline, layer_view};
pub use pool::Pool;
pub use task_pool::TaskPool;

/// Joins files of `src/shaders` into one source.
macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/shaders/", $file, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;
