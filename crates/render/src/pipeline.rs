//! Describes, composes and builds pipelines.

mod bind_groups;
mod bindings;
mod cache;
mod composer;
mod custom_shader;
mod key;
mod mesh;
mod shader_struct;
#[cfg(test)]
mod tests;

pub use bind_groups::{BindGroupCache, BoundGroup};
pub use bindings::{BindGroupTable, Binding, BindingKind, Element};
pub use cache::PipelineCache;
pub use composer::ShaderModule;
pub(crate) use composer::constants;
pub use custom_shader::{MAX_PARAM_COUNT, Program, ProgramKind};
pub use key::{
    DEPTH_FORMAT, MSAA_SAMPLE_COUNT, PipelineKey, PipelineTemplate, RenderState, ShaderFeatures,
    Stages, Variants, VertexBuffer, get_depth_state,
};
pub use mesh::{MeshPipelineKeys, describe_mesh_pipeline};
pub(crate) use shader_struct::shader_struct;
pub use shader_struct::{Field, ShaderType, StructLayout};
