//! The data and pipelines of the culling steps: select, allocate, write.

use camshaft_math::{Mat4, Vec2, Vec4, glam::UVec4};

use crate::{
    frame::{MAX_PLANE_COUNT, TILE_GRID_SIZE},
    gpu_scene::{
        DrawInstance, GpuBatch, GpuChunk, GpuInstance, GpuPart, MODEL_INDEX_BITS, NO_INDEX,
        POSE_HEADER_LENGTH,
    },
    pipeline::{
        BindGroupTable, Binding,
        BindingKind::{Attachment, Storage, Uniform, WritableStorage},
        Element::{Struct, Wgsl},
        MSAA_SAMPLE_COUNT, PipelineTemplate, ShaderModule, Stages, Variants, constants,
        shader_struct,
    },
    resources::meshes::GpuDraw,
};

pub const WORKGROUP_SIZE: u32 = 256;
pub const EARLY_PHASE: u32 = 1;
pub const LATE_PHASE: u32 = 2;
/// Each draw's instances are ordered by this many bands of distance, so that near ones hide far ones early.
pub const BAND_COUNT: u64 = 16;

/// `counters` starts with the frame's triangle count and visible instance count.
const TRIANGLE_COUNTER: u32 = 0;
const VISIBLE_COUNTER: u32 = 1;
/// Each of these is a pair. A run uses one half, and resets the other for the next run.
const SURVIVOR_COUNTER: u32 = 2;
const ALLOCATION_COUNTER: u32 = 4;
/// Then comes a bucket for each band of each draw: its count so far, and where its instances start.
pub const FIRST_BUCKET: u64 = 8;

shader_struct! {
    pub struct CullUniform {
        pub clip_from_world: Mat4,
        pub planes: [Vec4; MAX_PLANE_COUNT],
        /// A `TileMask`.
        pub tile_rows: [UVec4; 2],
        /// Gives the view depth of a point.
        pub depth_plane: Vec4,
        pub size: Vec2,
        pub lod_tolerance: Vec2,
        pub plane_count: u32,
        pub mask: u32,
        pub has_tiles: u32,
        pub is_shadow: u32,
        pub phase: u32,
        /// How far a pixel's samples can be from its centre, in pixels.
        pub sample_spread: f32,
        pub slot_count: u32,
        pub chunk_count: u32,
        /// The part of the draw order to fill.
        pub first_draw: u32,
        pub draw_count: u32,
        pub run_parity: u32,
        pub capacity: u32,
    }
}

shader_struct! {
    /// A [`DrawInstance`] that passed culling, and its position in its bucket.
    pub struct Survivor {
        slot: u32,
        material_index: u32,
        deformed_vertex_index: u32,
        lod_error: f32,
        bucket: u32,
        rank: u32,
    }
}

const UNIFORM: Binding = Binding::compute("view", Uniform(CullUniform::LAYOUT));
const COUNTERS: Binding = Binding::compute("counters", WritableStorage(Wgsl("atomic<u32>")));

const fn list_select_bindings(items: Binding) -> [Binding; 9] {
    [
        UNIFORM,
        COUNTERS,
        Binding::compute("survivors", WritableStorage(Struct(Survivor::LAYOUT))),
        Binding::compute("instances", Storage(Struct(GpuInstance::LAYOUT))),
        Binding::compute("batches", Storage(Struct(GpuBatch::LAYOUT))),
        Binding::compute("poses", Storage(Wgsl("vec4u"))),
        Binding::compute("visibility", WritableStorage(Wgsl("u32"))),
        Binding::compute("pyramid", Storage(Wgsl("f32"))),
        items,
    ]
}

pub static SELECT_INSTANCES_GROUP: BindGroupTable = BindGroupTable {
    name: "select instances",
    bindings: &list_select_bindings(Binding::compute("parts", Storage(Struct(GpuPart::LAYOUT)))),
};

pub static SELECT_CHUNKS_GROUP: BindGroupTable = BindGroupTable {
    name: "select chunks",
    bindings: &list_select_bindings(Binding::compute(
        "chunks",
        Storage(Struct(GpuChunk::LAYOUT)),
    )),
};

pub static GATHER_GROUP: BindGroupTable = BindGroupTable {
    name: "gather",
    bindings: &[
        UNIFORM,
        COUNTERS,
        Binding::compute("survivors", Storage(Struct(Survivor::LAYOUT))),
        Binding::compute("draw_order", Storage(Wgsl("u32"))),
        Binding::compute("draws", Storage(Struct(GpuDraw::LAYOUT))),
        Binding::compute("indirect_draws", WritableStorage(Wgsl("u32"))),
        Binding::compute(
            "draw_instances",
            WritableStorage(Struct(DrawInstance::LAYOUT)),
        ),
    ],
};

pub static PYRAMID_GROUP: BindGroupTable = BindGroupTable {
    name: "depth pyramid",
    bindings: &[
        Binding::compute("depth", Attachment(wgpu::TextureSampleType::Depth)),
        Binding::compute("pyramid", WritableStorage(Wgsl("f32"))),
    ],
};

const CONSTANTS: &[(&str, u32)] = constants![
    WORKGROUP_SIZE,
    EARLY_PHASE,
    LATE_PHASE,
    BAND_COUNT,
    TRIANGLE_COUNTER,
    VISIBLE_COUNTER,
    SURVIVOR_COUNTER,
    ALLOCATION_COUNTER,
    FIRST_BUCKET,
    MODEL_INDEX_BITS,
    NO_INDEX,
    POSE_HEADER_LENGTH,
    TILE_GRID_SIZE
];

macro_rules! culling_step {
    ($entry_point:literal, $source:expr, $group:ident) => {
        PipelineTemplate {
            shader: ShaderModule {
                name: $entry_point,
                source: $source,
                constants: CONSTANTS,
            },
            groups: &[&$group],
            follows_msaa: false,
            variants: Variants::None,
            describe: |_| Stages::Compute($entry_point),
        }
    };
}

pub static SELECT_INSTANCES_PIPELINE: PipelineTemplate = culling_step!(
    "select_instances",
    include_str!("select.wgsl"),
    SELECT_INSTANCES_GROUP
);
pub static SELECT_CHUNKS_PIPELINE: PipelineTemplate = culling_step!(
    "select_chunks",
    concat!("#define CHUNKS\n", include_str!("select.wgsl")),
    SELECT_CHUNKS_GROUP
);
pub static ALLOCATE_PIPELINE: PipelineTemplate = culling_step!(
    "allocate_instances",
    include_str!("gather.wgsl"),
    GATHER_GROUP
);
pub static WRITE_INSTANCES_PIPELINE: PipelineTemplate =
    culling_step!("write_instances", include_str!("gather.wgsl"), GATHER_GROUP);

pub static DEPTH_PYRAMID_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "depth pyramid",
        source: include_str!("build_depth_pyramid.wgsl"),
        constants: constants![MSAA_SAMPLE_COUNT],
    },
    groups: &[&PYRAMID_GROUP],
    follows_msaa: true,
    variants: Variants::None,
    describe: |_| Stages::Compute("build_depth_pyramid"),
};
