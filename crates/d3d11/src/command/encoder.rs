use std::sync::Arc;

use parking_lot::Mutex;
use wgpu::{
    BufferUsages, Extent3d, TexelCopyBufferInfo, TexelCopyTextureInfo, TextureUsages, custom::*,
};

use super::{Attachments, Command, CommandBuffer, Recorder, pass::Pass, recorder::words};
use crate::{
    buffer::{Buffer, Span},
    fault::{Fault, Result},
    object::Object,
    query::QuerySet,
    shared::Shared,
    texture::{Region, Rows, Texture, within},
};

/// Empty while a pass has the recorder.
pub(super) type RecorderSlot = Arc<Mutex<Option<Recorder>>>;

pub(crate) struct Encoder {
    shared: Arc<Shared>,
    label: Option<String>,
    recorder: RecorderSlot,
}

debug_as_name!(Encoder);

impl Encoder {
    pub fn new(shared: &Arc<Shared>, label: wgpu::Label<'_>) -> Self {
        let recorder = Arc::new(Mutex::new(Some(Recorder::new(shared))));
        Self {
            shared: shared.clone(),
            label: label.map(str::to_owned),
            recorder,
        }
    }

    fn with(&self, action: impl FnOnce(&mut Recorder)) {
        let done = self.recorder.lock().as_mut().map(action);
        self.shared
            .attempt("a command encoder", || done.ok_or_else(pass_is_open));
    }

    fn record(&self, call: &str, check: impl FnOnce(&Shared) -> Result<Command>) {
        self.with(|recorder| recorder.record(call, check));
    }

    fn begin_pass(&self, label: wgpu::Label<'_>) -> Pass {
        let recorder = self.recorder.lock().take();
        match self
            .shared
            .attempt("a command encoder", || recorder.ok_or_else(pass_is_open))
        {
            Some(recorder) => Pass::new(recorder, self.recorder.clone(), label),
            None => Pass::new(Recorder::new(&self.shared), RecorderSlot::default(), label),
        }
    }
}

fn pass_is_open() -> Fault {
    invalid!("a pass is still open")
}

/// The bytes that a copy to or from `region` touches.
fn image_span(
    shared: &Shared,
    place: TexelCopyBufferInfo<'_>,
    region: &Region,
    usage: BufferUsages,
) -> Result<(Span, Rows)> {
    let (layout, alignment) = (place.layout, wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows = Rows::new(region, layout)?;
    ensure!(
        layout
            .bytes_per_row
            .is_none_or(|pitch| pitch.is_multiple_of(alignment)),
        "bytes_per_row must be a multiple of {alignment}"
    );
    ensure!(
        layout.offset.is_multiple_of(rows.block.into()),
        "the offset must be a multiple of {}",
        rows.block
    );
    let buffer = shared.own::<Buffer>(place.buffer.as_custom())?;
    Ok((
        Span::new(buffer, usage, layout.offset, Some(rows.total))?,
        rows,
    ))
}

impl CommandEncoderInterface for Encoder {
    fn copy_buffer_to_buffer(
        &self,
        source: &DispatchBuffer,
        source_offset: u64,
        destination: &DispatchBuffer,
        destination_offset: u64,
        size: Option<u64>,
    ) {
        self.record("copy_buffer_to_buffer", |shared| {
            ensure!(source != destination, "the source is also the destination");
            let from = words(shared, source, BufferUsages::COPY_SRC, source_offset, size)?;
            let to = words(
                shared,
                destination,
                BufferUsages::COPY_DST,
                destination_offset,
                Some(from.len().into()),
            )?;
            Ok(Command::CopyBuffer { from, to })
        });
    }

    fn copy_buffer_to_texture(
        &self,
        source: TexelCopyBufferInfo<'_>,
        destination: TexelCopyTextureInfo<'_>,
        size: Extent3d,
    ) {
        self.record("copy_buffer_to_texture", |shared| {
            let to = Region::new(shared, destination, size, TextureUsages::COPY_DST)?;
            let (from, rows) = image_span(shared, source, &to, BufferUsages::COPY_SRC)?;
            Ok(Command::CopyBufferToTexture { from, rows, to })
        });
    }

    fn copy_texture_to_buffer(
        &self,
        source: TexelCopyTextureInfo<'_>,
        destination: TexelCopyBufferInfo<'_>,
        size: Extent3d,
    ) {
        self.record("copy_texture_to_buffer", |shared| {
            let from = Region::new(shared, source, size, TextureUsages::COPY_SRC)?;
            let (to, rows) = image_span(shared, destination, &from, BufferUsages::COPY_DST)?;
            Ok(Command::CopyTextureToBuffer { from, rows, to })
        });
    }

    fn copy_texture_to_texture(
        &self,
        source: TexelCopyTextureInfo<'_>,
        destination: TexelCopyTextureInfo<'_>,
        size: Extent3d,
    ) {
        self.record("copy_texture_to_texture", |shared| {
            let from = Region::new(shared, source, size, TextureUsages::COPY_SRC)?;
            let to = Region::new(shared, destination, size, TextureUsages::COPY_DST)?;
            let (a, b) = (&from.texture.desc, &to.texture.desc);
            ensure!(
                (a.format.remove_srgb_suffix(), a.sample_count)
                    == (b.format.remove_srgb_suffix(), b.sample_count),
                "the textures differ in format or in samples"
            );
            if a.dimension != b.dimension {
                return Err(Fault::Unsupported(
                    "copies between textures of different dimensions",
                ));
            }
            let layers = |region: &Region| {
                region
                    .parts()
                    .map(|part| part.subresource)
                    .collect::<Vec<_>>()
            };
            ensure!(
                source.texture != destination.texture
                    || !layers(&from)
                        .iter()
                        .any(|layer| layers(&to).contains(layer)),
                "a copy within a texture must go to another level or layer"
            );
            Ok(Command::CopyTexture { from, to })
        });
    }

    fn begin_compute_pass(&self, desc: &wgpu::ComputePassDescriptor<'_>) -> DispatchComputePass {
        let mut pass = self.begin_pass(desc.label);
        if let Some(times) = &desc.timestamp_writes {
            pass.time(
                times.query_set,
                times.beginning_of_pass_write_index,
                times.end_of_pass_write_index,
            );
        }
        pass.recorder().push(Command::BeginPass(None));
        DispatchComputePass::custom(pass)
    }

    fn begin_ray_tracing_pass(
        &self,
        desc: &wgpu::RayTracingPassDescriptor<'_>,
    ) -> DispatchRayTracingPass {
        let mut pass = self.begin_pass(desc.label);
        pass.recorder().refuse("ray tracing");
        DispatchRayTracingPass::custom(pass)
    }

    fn begin_render_pass(&self, desc: &wgpu::RenderPassDescriptor<'_>) -> DispatchRenderPass {
        let mut pass = self.begin_pass(desc.label);
        if let Some(times) = &desc.timestamp_writes {
            pass.time(
                times.query_set,
                times.beginning_of_pass_write_index,
                times.end_of_pass_write_index,
            );
        }
        pass.occlusion_set = desc.occlusion_query_set.cloned();
        pass.recorder().record("begin_render_pass", |shared| {
            Ok(Command::BeginPass(Some(Box::new(Attachments::new(
                shared, desc,
            )?))))
        });
        DispatchRenderPass::custom(pass)
    }

    fn finish(&mut self) -> DispatchCommandBuffer {
        let commands = self
            .recorder
            .lock()
            .take()
            .ok_or_else(pass_is_open)
            .and_then(Recorder::into_commands);
        let buffer = commands.map(|commands| CommandBuffer(Mutex::new(commands)));
        DispatchCommandBuffer::custom(Object::<CommandBuffer>::new(
            &self.shared,
            self.label.as_deref(),
            buffer,
        ))
    }

    fn clear_texture(&self, texture: &DispatchTexture, range: &wgpu::ImageSubresourceRange) {
        self.record("clear_texture", |shared| {
            shared.require(wgpu::Features::CLEAR_TEXTURE)?;
            let texture = shared.own::<Texture>(texture.as_custom())?.clone();
            let desc = &texture.desc;
            if desc.format.aspect_specific_format(range.aspect) != Some(desc.format) {
                return Err(Fault::Unsupported("clearing one aspect outside a pass"));
            }
            let levels = within(
                "levels",
                range.base_mip_level,
                range.mip_level_count,
                desc.mip_level_count,
            )?;
            let layers = within(
                "layers",
                range.base_array_layer,
                range.array_layer_count,
                desc.array_layer_count(),
            )?;
            Ok(Command::ClearTexture {
                texture,
                levels,
                layers,
            })
        });
    }

    fn clear_buffer(&self, buffer: &DispatchBuffer, offset: u64, size: Option<u64>) {
        self.record("clear_buffer", |shared| {
            words(shared, buffer, BufferUsages::COPY_DST, offset, size).map(Command::ClearBuffer)
        });
    }

    fn insert_debug_marker(&self, label: &str) {
        self.with(|recorder| recorder.annotate(|| Command::DebugMarker(label.into())));
    }

    fn push_debug_group(&self, label: &str) {
        self.with(|recorder| recorder.annotate(|| Command::PushDebugGroup(label.into())));
    }

    fn pop_debug_group(&self) {
        self.with(|recorder| recorder.annotate(|| Command::PopDebugGroup));
    }

    fn write_timestamp(&self, set: &DispatchQuerySet, index: u32) {
        self.with(|recorder| recorder.timestamp(set.as_custom(), index));
    }

    fn resolve_query_set(
        &self,
        set: &DispatchQuerySet,
        first: u32,
        count: u32,
        destination: &DispatchBuffer,
        offset: u64,
    ) {
        self.record("resolve_query_set", |shared| {
            let set = shared.own::<QuerySet>(set.as_custom())?.clone();
            set.check_range(first, count)?;
            let size = u64::from(count * wgpu::QUERY_SIZE);
            let to = words(
                shared,
                destination,
                BufferUsages::QUERY_RESOLVE,
                offset,
                Some(size),
            )?;
            Ok(Command::ResolveQueries { set, first, to })
        });
    }

    fn mark_acceleration_structures_built<'a>(
        &self,
        _: &mut dyn Iterator<Item = &'a wgpu::Blas>,
        _: &mut dyn Iterator<Item = &'a wgpu::Tlas>,
    ) {
        self.with(|recorder| recorder.refuse("ray tracing"));
    }

    fn build_acceleration_structures<'a>(
        &self,
        _: &mut dyn Iterator<Item = &'a wgpu::BlasBuildEntry<'a>>,
        _: &mut dyn Iterator<Item = &'a wgpu::Tlas>,
    ) {
        self.with(|recorder| recorder.refuse("ray tracing"));
    }

    /// The driver tracks the state of resources itself.
    fn transition_resources<'a>(
        &mut self,
        _: &mut dyn Iterator<Item = wgpu::BufferTransition<&'a DispatchBuffer>>,
        _: &mut dyn Iterator<Item = wgpu::TextureTransition<&'a DispatchTexture>>,
    ) {
    }
}
