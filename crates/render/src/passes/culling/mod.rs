//! Frustum and occlusion culling, and LOD selection, on the GPU. It fills in indirect draws.
//!
//! Views take turns with one set of buffers: each is culled and then drawn. With occlusion culling, a
//! camera first draws what it saw in the last frame. Everything else is then tested against that depth
//! and drawn if it shows, so an instance is never a frame late.

mod pipelines;

use camshaft_gpu::Gpu;
use camshaft_math::UVec2;
pub use pipelines::{
    ALLOCATE_PIPELINE, DEPTH_PYRAMID_PIPELINE, SELECT_CHUNKS_PIPELINE, SELECT_INSTANCES_PIPELINE,
    WRITE_INSTANCES_PIPELINE,
};
use pipelines::{
    BAND_COUNT, CullUniform, FIRST_BUCKET, GATHER_GROUP, PYRAMID_GROUP, SELECT_CHUNKS_GROUP,
    SELECT_INSTANCES_GROUP, Survivor, WORKGROUP_SIZE,
};
use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use crate::{
    device::{GrowBuffer, Resource},
    frame::{MAX_PLANE_COUNT, RenderContext, ViewVolume},
    gpu_scene::{DrawInstance, DrawKind, DrawRecorder, GpuScene},
    pipeline::BoundGroup,
};

/// In a scene of fewer triangles, occlusion culling costs more than it can save.
const MIN_OCCLUSION_TRIANGLES: u64 = 1_000_000;
const INDIRECT_DRAW_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

/// Which instances a culling run selects.
#[derive(Clone, Copy)]
pub enum Phase<'a> {
    All,
    /// Those that the buffer marks as visible in the last frame.
    Early(&'a GrowBuffer),
    /// The others, if the depth pyramid does not hide them. It updates the buffer.
    Late(&'a GrowBuffer),
}

pub struct Culling {
    counters: GrowBuffer,
    survivors: GrowBuffer,
    instances: GrowBuffer,
    indirect_draws: GrowBuffer,
    depth_pyramid: GrowBuffer,
    /// Bound in [`Phase::All`].
    no_visibility: GrowBuffer,
    /// The most instances that one view can select.
    capacity: u32,
    run_index: u32,
}

impl Culling {
    pub fn new(gpu: &Gpu) -> Self {
        let create_buffer =
            |label, usage| GrowBuffer::new(gpu, label, BufferUsages::STORAGE | usage);
        Self {
            counters: create_buffer("culling counters", BufferUsages::COPY_SRC),
            survivors: create_buffer("culling survivors", BufferUsages::empty()),
            instances: create_buffer("visible instances", BufferUsages::VERTEX),
            indirect_draws: create_buffer("indirect draws", BufferUsages::INDIRECT),
            depth_pyramid: create_buffer("depth pyramid", BufferUsages::empty()),
            no_visibility: create_buffer("no visibility", BufferUsages::empty()),
            capacity: 0,
            run_index: 0,
        }
    }

    pub fn begin_frame(&mut self, cx: &mut RenderContext<'_>, scene: &GpuScene) {
        let (gpu, draw_list) = (cx.gpu, &scene.draw_list);
        let capacity = (draw_list.part_count + draw_list.chunks.len() as u64)
            .min(GrowBuffer::limit(gpu) / size_of::<Survivor>() as u64)
            .min(65535 * u64::from(WORKGROUP_SIZE));
        self.capacity = capacity as u32;
        self.survivors
            .reserve(gpu, capacity * size_of::<Survivor>() as u64);
        self.instances
            .reserve(gpu, capacity * size_of::<DrawInstance>() as u64);
        let draw_count = draw_list.batches.draws.len() as u64;
        self.indirect_draws
            .reserve(gpu, draw_count * INDIRECT_DRAW_BYTES);
        self.counters
            .reserve(gpu, 4 * (FIRST_BUCKET + 2 * BAND_COUNT * draw_count));
        cx.encoder
            .clear_buffer(&self.counters.buffer, 0, Some(4 * FIRST_BUCKET));
    }

    pub fn end_frame(&self, cx: &mut RenderContext<'_>) {
        cx.profiler
            .read_culling_totals(cx.gpu, cx.encoder, &self.counters.buffer);
    }

    /// Returns `visibility` with room for the scene, if a view of `size` should cull by occlusion.
    pub fn prepare_occlusion<'a>(
        &mut self,
        cx: &RenderContext<'_>,
        scene: &GpuScene,
        size: UVec2,
        visibility: &'a mut Option<GrowBuffer>,
    ) -> Option<&'a GrowBuffer> {
        let count_cells = |side: u32| u64::from(size.x.div_ceil(side) * size.y.div_ceil(side));
        let pyramid_bytes = 4 * (count_cells(1) + count_cells(8) + count_cells(64));
        if !cx.settings.occlusion_culling
            || scene.draw_list.triangle_count < MIN_OCCLUSION_TRIANGLES
            || pyramid_bytes > GrowBuffer::limit(cx.gpu)
        {
            return None;
        }
        self.depth_pyramid.reserve(cx.gpu, pyramid_bytes);
        let buffer = visibility
            .get_or_insert_with(|| GrowBuffer::new(cx.gpu, "visibility", BufferUsages::STORAGE));
        buffer.reserve(
            cx.gpu,
            4 * (u64::from(scene.instances.get_slot_count()) + scene.draw_list.chunks.len() as u64),
        );
        Some(buffer)
    }

    pub fn build_depth_pyramid(&self, cx: &mut RenderContext<'_>, depth: &wgpu::TextureView) {
        let group = cx.bind(&PYRAMID_GROUP, [depth.into(), (&self.depth_pyramid).into()]);
        let [columns, rows] =
            [depth.texture().width(), depth.texture().height()].map(|side| side.div_ceil(64));
        let mut pass = cx.begin_compute_pass("depth pyramid");
        cx.dispatch(
            &mut pass,
            DEPTH_PYRAMID_PIPELINE.get_key(),
            &[&group],
            [columns, rows, 1],
        );
    }

    /// Fills the indirect draws of `kind` with what `volume` sees.
    pub fn cull(
        &mut self,
        cx: &mut RenderContext<'_>,
        scene: &GpuScene,
        volume: &ViewVolume,
        kind: DrawKind,
        phase: Phase<'_>,
    ) {
        let (draw_list, camera) = (&scene.draw_list, &volume.camera);
        let draws = draw_list.batches.get_draw_order(kind).draws.clone();
        if draws.is_empty() {
            return;
        }
        self.run_index = self.run_index.wrapping_add(1);
        let (phase, visibility) = match phase {
            Phase::All => (0, &self.no_visibility),
            Phase::Early(visibility) => (pipelines::EARLY_PHASE, visibility),
            Phase::Late(visibility) => (pipelines::LATE_PHASE, visibility),
        };
        let mut planes = [Default::default(); MAX_PLANE_COUNT];
        planes[..volume.get_planes().len()].copy_from_slice(volume.get_planes());
        let uniform = CullUniform {
            clip_from_world: camera.clip_from_world,
            planes,
            tile_rows: bytemuck::cast(volume.tiles.unwrap_or_default().0),
            depth_plane: camera.forward.extend(-camera.forward.dot(camera.eye)),
            size: camera.size,
            lod_tolerance: camera.lod_tolerance,
            plane_count: volume.get_planes().len() as u32,
            mask: volume.mask,
            has_tiles: volume.tiles.is_some().into(),
            is_shadow: (kind == DrawKind::Shadow).into(),
            phase,
            // The rasteriser moves vertices by up to 1/256 of a pixel.
            sample_spread: if cx.pipelines.has_msaa() { 0.5 } else { 0.02 },
            slot_count: scene.instances.get_slot_count(),
            chunk_count: draw_list.chunks.len() as u32,
            first_draw: draws.start,
            draw_count: draws.end - draws.start,
            run_parity: self.run_index % 2,
            capacity: self.capacity,
        };
        let get_select_resources = |items: Resource| {
            [
                (&self.counters).into(),
                (&self.survivors).into(),
                (&scene.instances.table).into(),
                (&draw_list.batches.table).into(),
                (&scene.skins.poses).into(),
                visibility.into(),
                (&self.depth_pyramid).into(),
                items,
            ]
        };
        let gather_resources = [
            (&self.counters).into(),
            (&self.survivors).into(),
            (&draw_list.batches.order_buffer).into(),
            (&draw_list.batches.draws).into(),
            (&self.indirect_draws).into(),
            (&self.instances).into(),
        ];
        let instances = cx.bind_with_uniform(
            &SELECT_INSTANCES_GROUP,
            &uniform,
            get_select_resources((&draw_list.parts).into()),
        );
        let chunks = cx.bind_with_uniform(
            &SELECT_CHUNKS_GROUP,
            &uniform,
            get_select_resources((&draw_list.chunk_buffer).into()),
        );
        let gather = cx.bind_with_uniform(&GATHER_GROUP, &uniform, gather_resources);
        let mut pass = cx.begin_compute_pass("cull");
        for (template, group, thread_count) in [
            (&SELECT_INSTANCES_PIPELINE, &instances, uniform.slot_count),
            (&SELECT_CHUNKS_PIPELINE, &chunks, uniform.chunk_count),
            (&ALLOCATE_PIPELINE, &gather, uniform.draw_count),
            (&WRITE_INSTANCES_PIPELINE, &gather, self.capacity),
        ] {
            if thread_count > 0 {
                cx.dispatch(
                    &mut pass,
                    template.get_key(),
                    &[group],
                    [thread_count.div_ceil(WORKGROUP_SIZE), 1, 1],
                );
            }
        }
    }

    /// Records the draws that the last [`cull`](Self::cull) filled.
    pub fn draw_survivors(
        &self,
        cx: &mut RenderContext<'_>,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &GpuScene,
        kind: DrawKind,
        shared_groups: &[&BoundGroup],
    ) {
        let batches = &scene.draw_list.batches;
        pass.set_vertex_buffer(0, self.instances.buffer.slice(..));
        let mut recorder = DrawRecorder::new(pass, scene, shared_groups);
        for &group_index in &batches.get_draw_order(kind).group_indices {
            if recorder.bind_group(cx, pass, group_index) {
                let draws = &batches.get_group(group_index).draws;
                let (offset, count) = (
                    u64::from(draws.start) * INDIRECT_DRAW_BYTES,
                    draws.end - draws.start,
                );
                pass.multi_draw_indexed_indirect(&self.indirect_draws.buffer, offset, count);
                cx.profiler.counters.draw_calls += count;
            }
        }
    }
}
