//! Assigns point and spot lights to a grid of clusters over a view.

use bytemuck::Zeroable;
use camshaft_gpu::Gpu;
use camshaft_math::{Vec2, glam::UVec3};

use crate::{
    device::GrowBuffer,
    frame::{CAMERA_GROUP, PreparedView, RenderContext},
    gpu_scene::{GpuLight, GpuScene},
    pipeline::{
        BindGroupTable, Binding, BindingKind, Element, PipelineTemplate, ShaderModule, Stages,
        Variants, shader_struct,
    },
};

/// In pixels.
pub const CLUSTER_SIZE: u32 = 32;
const MAX_SLICE_COUNT: u64 = 40;
const MAX_BUFFER_BYTES: u64 = 64 << 20;
/// The first slice ends within this many metres, however far the lights reach.
const MAX_FIRST_SLICE_DEPTH: f32 = 50.0;

shader_struct! {
    pub struct ClusterGrid {
        pub counts: UVec3,
        pub light_count: u32,
        /// The slice at view depth `d` is `x * log2(d) + y`.
        pub slicing: Vec2,
        padding: Vec2,
    }
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "light clusters",
    bindings: &[
        Binding::compute("grid", BindingKind::Uniform(ClusterGrid::LAYOUT)),
        Binding::compute(
            "lights",
            BindingKind::Storage(Element::Struct(GpuLight::LAYOUT)),
        ),
        Binding::compute(
            "clusters",
            BindingKind::WritableStorage(Element::Wgsl("u32")),
        ),
    ],
};

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "light clusters",
        source: include_str!("assign_lights.wgsl"),
        constants: &[],
    },
    groups: &[&CAMERA_GROUP, &GROUP],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| Stages::Compute("assign_lights"),
};

pub struct LightClusters {
    buffer: GrowBuffer,
}

impl LightClusters {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: GrowBuffer::new(gpu, "light clusters", wgpu::BufferUsages::STORAGE),
        }
    }

    pub fn assign_lights(
        &mut self,
        cx: &mut RenderContext<'_>,
        scene: &GpuScene,
        view: &PreparedView,
    ) -> (ClusterGrid, &GrowBuffer) {
        let lights = &scene.lights.visible;
        if lights.is_empty() {
            return (ClusterGrid::zeroed(), &self.buffer);
        }
        // The slices cover only the depths that lights reach.
        let (start, end) = lights
            .iter()
            .fold((f32::MAX, 1.0_f32), |(start, end), light| {
                let depth = view.volume.get_depth(light.values.position);
                (
                    start.min(depth - light.values.range),
                    end.max(depth + light.values.range),
                )
            });
        let end = end.min(view.volume.far).max(1.0);
        let start = start.clamp((end / 100.0).min(MAX_FIRST_SLICE_DEPTH), end / 2.0);
        let [columns, rows] = view.size.to_array().map(|side| side.div_ceil(CLUSTER_SIZE));
        let word_count = lights.len().div_ceil(32) as u64;
        let slice_bytes = u64::from(columns * rows) * (word_count + word_count.div_ceil(32)) * 4;
        let slice_count = (MAX_BUFFER_BYTES / slice_bytes).clamp(1, MAX_SLICE_COUNT);
        let scale = slice_count as f32 / (end / start).log2();
        let grid = ClusterGrid {
            counts: UVec3::new(columns, rows, slice_count as u32),
            light_count: lights.len() as u32,
            slicing: Vec2::new(scale, -scale * start.log2()),
            padding: Vec2::ZERO,
        };
        self.buffer.reserve(cx.gpu, slice_bytes * slice_count);

        cx.begin_span("lights");
        let group = cx.bind_with_uniform(
            &GROUP,
            &grid,
            [(&scene.lights.buffer).into(), (&self.buffer).into()],
        );
        let workgroup_counts = [columns.div_ceil(8), rows.div_ceil(8), grid.counts.z];
        let mut pass = cx.begin_compute_pass("light clusters");
        cx.dispatch(
            &mut pass,
            PIPELINE.get_key(),
            &[&view.camera_group, &group],
            workgroup_counts,
        );
        (grid, &self.buffer)
    }
}
