//! Camshaft's renderer: turns a frame's changes into pixels.
//!
//! Instances live in a table on the GPU, and a frame uploads only the ones that changed. Compute
//! passes cull that table and fill in instanced indirect draws, so the CPU's work grows with the
//! number of different meshes and textures, not of instances. `frame/render_view.rs` lists the passes.

mod device;
mod frame;
mod gpu_scene;
mod packet;
mod passes;
mod pipeline;
mod profiler;
mod renderer;
mod resources;
mod scene_renderer;
mod settings;
mod shaders;

pub use packet::{AssetExtractor, Packet};
pub use profiler::RenderStats;
pub use renderer::Renderer;
pub use settings::{CustomPass, PassContext, Quality, RenderSettings};
pub use wgpu;
