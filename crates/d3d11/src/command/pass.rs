//! Passes and bundles, which record the same commands.

use std::ops::Range;

use wgpu::{BufferUsages, IndexFormat, custom::*};
use windows::Win32::Foundation::RECT;

use super::{Bundle, Command, Recorder, encoder::RecorderSlot, recorder::words};
use crate::{
    buffer::{Buffer, Span},
    d3d::*,
    object::Object,
    pipeline::MAX_VERTEX_BUFFERS,
    query::QuerySlot,
};

/// Holds its encoder's recorder until it is dropped.
pub(super) struct Pass {
    recorder: Option<Recorder>,
    encoder: RecorderSlot,
    is_labelled: bool,
    end_time: Option<(wgpu::QuerySet, u32)>,
    pub occlusion_set: Option<wgpu::QuerySet>,
}

debug_as_name!(Pass);

impl Pass {
    pub fn new(mut recorder: Recorder, encoder: RecorderSlot, label: wgpu::Label<'_>) -> Self {
        if let Some(label) = label {
            recorder.annotate(|| Command::PushDebugGroup(label.into()));
        }
        Self {
            recorder: Some(recorder),
            encoder,
            is_labelled: label.is_some(),
            end_time: None,
            occlusion_set: None,
        }
    }

    pub fn time(&mut self, set: &wgpu::QuerySet, start: Option<u32>, end: Option<u32>) {
        if let Some(index) = start {
            self.recorder().timestamp(set.as_custom(), index);
        }
        self.end_time = end.map(|index| (set.clone(), index));
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        self.recorder
            .as_mut()
            .expect("only `drop` takes the recorder")
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.recorder().push(Command::EndPass);
        if let Some((set, index)) = self.end_time.take() {
            self.recorder().timestamp(set.as_custom(), index);
        }
        if self.is_labelled {
            self.recorder().annotate(|| Command::PopDebugGroup);
        }
        *self.encoder.lock() = self.recorder.take();
    }
}

/// The methods of every pass and bundle.
macro_rules! common_methods {
    () => {
        fn set_bind_group(
            &mut self,
            index: u32,
            group: Option<&DispatchBindGroup>,
            offsets: &[u32],
        ) {
            self.recorder().set_group(index, group, offsets);
        }

        fn set_immediates(&mut self, _: u32, _: &[u8]) {
            self.recorder().refuse("immediates");
        }

        fn insert_debug_marker(&mut self, label: &str) {
            self.recorder()
                .annotate(|| Command::DebugMarker(label.into()));
        }

        fn push_debug_group(&mut self, label: &str) {
            self.recorder()
                .annotate(|| Command::PushDebugGroup(label.into()));
        }

        fn pop_debug_group(&mut self) {
            self.recorder().annotate(|| Command::PopDebugGroup);
        }
    };
}

/// The query methods of compute and render passes.
macro_rules! query_methods {
    () => {
        fn write_timestamp(&mut self, set: &DispatchQuerySet, index: u32) {
            self.recorder().timestamp(set.as_custom(), index);
        }

        unsupported_methods! { "wgpu's pipeline statistics":
            begin_pipeline_statistics_query(&DispatchQuerySet, u32);
            end_pipeline_statistics_query();
        }
    };
}

/// The methods of render passes and bundles.
macro_rules! draw_methods {
    () => {
        fn set_pipeline(&mut self, pipeline: &DispatchRenderPipeline) {
            self.recorder().record("set_pipeline", |shared| {
                shared
                    .own(pipeline.as_custom())
                    .cloned()
                    .map(Command::SetRenderPipeline)
            });
        }

        fn set_index_buffer(
            &mut self,
            buffer: &DispatchBuffer,
            format: IndexFormat,
            offset: u64,
            size: Option<u64>,
        ) {
            self.recorder().set_indices(buffer, format, offset, size);
        }

        fn set_vertex_buffer(
            &mut self,
            slot: u32,
            buffer: Option<&DispatchBuffer>,
            offset: u64,
            size: Option<u64>,
        ) {
            self.recorder()
                .set_vertices(slot as usize, buffer, offset, size);
        }

        fn draw(&mut self, elements: Range<u32>, instances: Range<u32>) {
            self.recorder().push(Command::Draw {
                elements,
                base_vertex: None,
                instances,
            });
        }

        fn draw_indexed(&mut self, elements: Range<u32>, base_vertex: i32, instances: Range<u32>) {
            self.recorder().push(Command::Draw {
                elements,
                base_vertex: Some(base_vertex),
                instances,
            });
        }

        fn draw_indirect(&mut self, buffer: &DispatchBuffer, offset: u64) {
            self.recorder().draw_from(buffer, offset, 1, false);
        }

        fn draw_indexed_indirect(&mut self, buffer: &DispatchBuffer, offset: u64) {
            self.recorder().draw_from(buffer, offset, 1, true);
        }
    };
}

macro_rules! unsupported_methods {
    ($what:literal: $($method:ident($($argument:ty),*);)+) => {$(
        fn $method(&mut self, $(_: $argument),*) {
            self.recorder().refuse($what);
        }
    )+};
}

impl Recorder {
    /// Lets a bundle, which is a bare recorder, share the methods of a pass.
    fn recorder(&mut self) -> &mut Self {
        self
    }

    fn set_indices(
        &mut self,
        buffer: &DispatchBuffer,
        format: IndexFormat,
        offset: u64,
        size: Option<u64>,
    ) {
        self.record("set_index_buffer", |shared| {
            let buffer = shared.own::<Buffer>(buffer.as_custom())?;
            let span = Span::new(buffer, BufferUsages::INDEX, offset, size)?;
            let (format, width) = match format {
                IndexFormat::Uint16 => (DXGI_FORMAT_R16_UINT, 2),
                IndexFormat::Uint32 => (DXGI_FORMAT_R32_UINT, 4),
            };
            ensure!(
                offset.is_multiple_of(width),
                "the offset must be a multiple of {width}"
            );
            Ok(Command::SetIndexBuffer(span, format))
        });
    }

    fn set_vertices(
        &mut self,
        slot: usize,
        buffer: Option<&DispatchBuffer>,
        offset: u64,
        size: Option<u64>,
    ) {
        self.record("set_vertex_buffer", |shared| {
            ensure!(
                slot < MAX_VERTEX_BUFFERS,
                "slot {slot} is past the limit of {MAX_VERTEX_BUFFERS} buffers"
            );
            ensure!(
                offset.is_multiple_of(wgpu::VERTEX_ALIGNMENT),
                "the offset must be a multiple of 4"
            );
            let span = buffer.map(|buffer| {
                Span::new(
                    shared.own::<Buffer>(buffer.as_custom())?,
                    BufferUsages::VERTEX,
                    offset,
                    size,
                )
            });
            Ok(Command::SetVertexBuffer(slot, span.transpose()?))
        });
    }
}

impl ComputePassInterface for Pass {
    common_methods!();
    query_methods!();

    fn set_pipeline(&mut self, pipeline: &DispatchComputePipeline) {
        self.recorder().record("set_pipeline", |shared| {
            shared
                .own(pipeline.as_custom())
                .cloned()
                .map(Command::SetComputePipeline)
        });
    }

    fn dispatch_workgroups(&mut self, x: u32, y: u32, z: u32) {
        self.recorder().record("dispatch_workgroups", |shared| {
            let most = shared.limits.max_compute_workgroups_per_dimension;
            ensure!(
                x.max(y).max(z) <= most,
                "{x} by {y} by {z} workgroups are past the limit of {most} a side"
            );
            Ok(Command::Dispatch([x, y, z]))
        });
    }

    fn dispatch_workgroups_indirect(&mut self, buffer: &DispatchBuffer, offset: u64) {
        self.recorder()
            .record("dispatch_workgroups_indirect", |shared| {
                words(shared, buffer, BufferUsages::INDIRECT, offset, Some(12))
                    .map(Command::DispatchIndirect)
            });
    }

    /// The driver tracks the state of resources itself.
    fn transition_resources<'a>(
        &mut self,
        _: &mut dyn Iterator<Item = wgpu::BufferTransition<&'a DispatchBuffer>>,
        _: &mut dyn Iterator<Item = wgpu::TextureTransition<&'a DispatchTextureView>>,
    ) {
    }
}

impl RenderPassInterface for Pass {
    common_methods!();
    query_methods!();
    draw_methods!();

    unsupported_methods! { "mesh shaders":
        draw_mesh_tasks(u32, u32, u32);
        draw_mesh_tasks_indirect(&DispatchBuffer, u64);
        multi_draw_mesh_tasks_indirect(&DispatchBuffer, u64, u32);
        multi_draw_mesh_tasks_indirect_count(&DispatchBuffer, u64, &DispatchBuffer, u64, u32);
    }

    unsupported_methods! { "a count of draws held in a buffer":
        multi_draw_indirect_count(&DispatchBuffer, u64, &DispatchBuffer, u64, u32);
        multi_draw_indexed_indirect_count(&DispatchBuffer, u64, &DispatchBuffer, u64, u32);
    }

    fn multi_draw_indirect(&mut self, buffer: &DispatchBuffer, offset: u64, count: u32) {
        self.recorder().draw_from(buffer, offset, count, false);
    }

    fn multi_draw_indexed_indirect(&mut self, buffer: &DispatchBuffer, offset: u64, count: u32) {
        self.recorder().draw_from(buffer, offset, count, true);
    }

    fn set_blend_constant(&mut self, wgpu::Color { r, g, b, a }: wgpu::Color) {
        self.recorder().push(Command::SetBlendConstant(
            [r, g, b, a].map(|channel| channel as f32),
        ));
    }

    fn set_scissor_rect(&mut self, x: u32, y: u32, width: u32, height: u32) {
        self.recorder().record("set_scissor_rect", |shared| {
            let (right, bottom) = (x.saturating_add(width), y.saturating_add(height));
            ensure!(
                right.max(bottom) <= shared.limits.max_texture_dimension_2d,
                "the rectangle is outside the target"
            );
            Ok(Command::SetScissor(RECT {
                left: x as i32,
                top: y as i32,
                right: right as i32,
                bottom: bottom as i32,
            }))
        });
    }

    fn set_viewport(&mut self, x: f32, y: f32, width: f32, height: f32, near: f32, far: f32) {
        self.recorder().record("set_viewport", |_| {
            let bounds = D3D11_VIEWPORT_BOUNDS_MIN as f32..=D3D11_VIEWPORT_BOUNDS_MAX as f32;
            ensure!(
                width >= 0.0
                    && height >= 0.0
                    && [x, y, x + width, y + height]
                        .iter()
                        .all(|edge| bounds.contains(edge)),
                "the viewport must lie within {bounds:?}"
            );
            ensure!(
                [0.0, near, far, 1.0].is_sorted(),
                "the depths must be in order, from 0 to 1"
            );
            Ok(Command::SetViewport(D3D11_VIEWPORT {
                TopLeftX: x,
                TopLeftY: y,
                Width: width,
                Height: height,
                MinDepth: near,
                MaxDepth: far,
            }))
        });
    }

    fn set_stencil_reference(&mut self, reference: u32) {
        self.recorder()
            .push(Command::SetStencilReference(reference));
    }

    fn begin_occlusion_query(&mut self, index: u32) {
        let set = self.occlusion_set.clone();
        self.recorder().record("begin_occlusion_query", |shared| {
            let set = set.ok_or_else(|| invalid!("the pass has no occlusion query set"))?;
            QuerySlot::new(shared.own(set.as_custom())?, D3D11_QUERY_OCCLUSION, index)
                .map(Command::BeginOcclusion)
        });
    }

    fn end_occlusion_query(&mut self) {
        self.recorder().push(Command::EndOcclusion);
    }

    fn execute_bundles(&mut self, bundles: &mut dyn Iterator<Item = &DispatchRenderBundle>) {
        for bundle in bundles {
            self.recorder().record("execute_bundles", |shared| {
                shared
                    .own(bundle.as_custom())
                    .cloned()
                    .map(Command::RunBundle)
            });
        }
    }
}

impl RayTracingPassInterface for Pass {
    common_methods!();

    unsupported_methods! { "ray tracing":
        set_pipeline(&DispatchRayTracingPipeline);
        trace_rays(u32, u32, u32);
        trace_rays_indirect(&DispatchBuffer, u64);
    }
}

impl RenderBundleEncoderInterface for Recorder {
    common_methods!();
    draw_methods!();

    fn finish(self, desc: &wgpu::RenderBundleDescriptor<'_>) -> DispatchRenderBundle {
        let shared = self.shared.clone();
        DispatchRenderBundle::custom(Object::<Bundle>::new(
            &shared,
            desc.label,
            self.into_commands().map(Bundle),
        ))
    }

    fn finish_boxed(
        self: Box<Self>,
        desc: &wgpu::RenderBundleDescriptor<'_>,
    ) -> DispatchRenderBundle {
        (*self).finish(desc)
    }
}
