use std::hash::{Hash, Hasher};

use camshaft_assets::AssetId;
use wgpu::TextureFormat;

use super::{BindGroupTable, ShaderModule};
use crate::resources::material_slots::SlotMask;

/// Depth is reversed: 1 at the near plane and 0 at the far plane.
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Direct3D 11.0 and WebGPU guarantee it for every format that the passes use.
pub const MSAA_SAMPLE_COUNT: u32 = 4;

bitflags::bitflags! {
    /// Each flag is a name that a shader can test with `#if`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct ShaderFeatures: u32 {
        /// Vertices come from the skinning pass.
        const DEFORMED = 1;
        const VERTEX_COLORS = 1 << 1;
        /// The normal map uses the mesh's tangents rather than screen-space derivatives.
        const VERTEX_TANGENTS = 1 << 2;
        /// The mesh has no normals.
        const FLAT_NORMALS = 1 << 3;
        const LINES = 1 << 4;
        const POINTS = 1 << 5;
        /// The material's textures differ in their UV sets or transforms.
        const SLOT_UVS = 1 << 6;
        const DOUBLE_SIDED = 1 << 7;
        const UNLIT = 1 << 8;
        const EMISSIVE = 1 << 9;
        /// The highest bit, so that draws that discard sort after those that do not.
        const MASKED = 1 << 10;
    }
}

/// Which fields of a [`PipelineKey`] select a template's variants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variants {
    None,
    /// `target_format`.
    TargetFormat,
    /// `features`, `slots` and `program_id`.
    Mesh,
    /// `program_id`.
    Effect,
}

/// A family of pipelines. Each is a `static`, and is listed in `passes::PIPELINE_TEMPLATES`.
pub struct PipelineTemplate {
    pub shader: ShaderModule,
    /// A material's textures are in one more group after these.
    pub groups: &'static [&'static BindGroupTable],
    /// Whether its attachments are multisampled with MSAA. Its shader then has the flag `MSAA`.
    pub follows_msaa: bool,
    pub variants: Variants,
    pub describe: fn(&PipelineKey) -> Stages,
}

impl PipelineTemplate {
    pub fn get_key(&'static self) -> PipelineKey {
        PipelineKey {
            template: self,
            features: ShaderFeatures::empty(),
            slots: SlotMask::default(),
            program_id: None,
            target_format: TextureFormat::Rgba8UnormSrgb,
        }
    }
}

impl PartialEq for PipelineTemplate {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for PipelineTemplate {}

impl Hash for PipelineTemplate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Identifies one pipeline at the current sample count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub template: &'static PipelineTemplate,
    pub features: ShaderFeatures,
    pub slots: SlotMask,
    /// The game's shader.
    pub program_id: Option<AssetId>,
    pub target_format: TextureFormat,
}

pub enum Stages {
    /// The entry point.
    Compute(&'static str),
    Render(RenderState),
}

pub struct VertexBuffer {
    pub stride: usize,
    pub step_mode: wgpu::VertexStepMode,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

#[derive(Default)]
pub struct RenderState {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub buffers: Vec<VertexBuffer>,
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub targets: Vec<wgpu::ColorTargetState>,
}

impl Stages {
    /// Runs `fragment` over the whole target. The shader must import `screen`.
    pub fn fullscreen(fragment: &'static str, target: impl Into<wgpu::ColorTargetState>) -> Self {
        Self::Render(RenderState {
            vertex: "screen_vertex",
            fragment: Some(fragment),
            targets: vec![target.into()],
            ..RenderState::default()
        })
    }
}

pub fn get_depth_state(writes_depth: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes_depth),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
