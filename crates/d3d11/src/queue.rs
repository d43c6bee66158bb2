use std::{mem, sync::Arc};

use parking_lot::Mutex;
use wgpu::{BufferSize, BufferUsages, TextureUsages, WriteOnly, custom::*};

use crate::{
    buffer::{Buffer, MapState, MappedRange, Span},
    command::CommandBuffer,
    fault::{Fault, Result},
    object::{Missing, Object},
    shared::Shared,
    surface::AcquiredImage,
    texture::{Region, Rows},
};

/// Writes go to the context at once, which puts them before the next submission, as wgpu promises.
pub(crate) struct Queue(pub Arc<Shared>);

debug_as_name!(Queue);

/// Mapped memory that the user fills for `write_buffer_with`.
struct Upload {
    buffer: Arc<Buffer>,
    size: u64,
    /// Taken before the buffer is unmapped.
    bytes: Mutex<Option<MappedRange>>,
}

debug_as_name!(Upload);

impl QueueWriteBufferInterface for Upload {
    fn len(&self) -> usize {
        self.size as usize
    }

    unsafe fn write_slice(&mut self) -> WriteOnly<'_, [u8]> {
        let bytes = self
            .bytes
            .get_mut()
            .as_mut()
            .expect("wgpu drops an upload once it is written");
        // SAFETY: the caller keeps the same promise for both methods.
        unsafe { bytes.write_slice() }
    }
}

impl Queue {
    fn destination(&self, buffer: &DispatchBuffer, offset: u64, size: u64) -> Result<Span> {
        Span::words(
            self.0.own::<Buffer>(buffer.as_custom())?,
            BufferUsages::COPY_DST,
            offset,
            Some(size),
        )
    }

    /// Returns whether the command buffer had anything in it.
    fn run(&self, buffer: &DispatchCommandBuffer) -> Result<bool> {
        let mut commands =
            mem::take(&mut *self.0.own::<CommandBuffer>(buffer.as_custom())?.0.lock());
        let has_work = !commands.is_empty();
        let outcome = self.0.context.lock().replay(&commands);
        commands.clear();
        self.0.spare_lists.lock().push(commands);
        outcome.map(|()| has_work)
    }
}

impl QueueInterface for Queue {
    fn write_buffer(&self, buffer: &DispatchBuffer, offset: u64, data: &[u8]) {
        self.0.attempt("Queue::write_buffer", || {
            let to = self.destination(buffer, offset, data.len() as u64)?;
            self.0.context.lock().write_buffer(&to, data)
        });
    }

    fn validate_write_buffer(
        &self,
        buffer: &DispatchBuffer,
        offset: u64,
        size: BufferSize,
    ) -> Option<()> {
        self.0.attempt("Queue::write_buffer_with", || {
            self.destination(buffer, offset, size.get()).map(drop)
        })
    }

    /// `validate_write_buffer` has shown that the size fits a buffer.
    fn create_staging_buffer(&self, size: BufferSize) -> Option<DispatchQueueWriteBuffer> {
        let size = size.get();
        let buffer = self.0.attempt("Queue::write_buffer_with", || {
            self.0.context.lock().begin_upload(size as u32)
        })?;
        let MapState::Mapped(mapping) = &*buffer.state.lock() else {
            return None;
        };
        let bytes = Mutex::new(Some(MappedRange::new(mapping.clone(), 0..size as usize)));
        Some(DispatchQueueWriteBuffer::custom(Upload {
            buffer: buffer.clone(),
            size,
            bytes,
        }))
    }

    fn write_staging_buffer(
        &self,
        buffer: &DispatchBuffer,
        offset: u64,
        upload: DispatchQueueWriteBuffer,
    ) {
        let Some(upload) = upload.as_custom::<Upload>() else {
            return;
        };
        *upload.bytes.lock() = None;
        let to = self.destination(buffer, offset, upload.size);
        self.0.attempt("Queue::write_buffer_with", || {
            self.0.context.lock().end_upload(&upload.buffer, to)
        });
    }

    fn write_texture(
        &self,
        texture: wgpu::TexelCopyTextureInfo<'_>,
        data: &[u8],
        layout: wgpu::TexelCopyBufferLayout,
        size: wgpu::Extent3d,
    ) {
        self.0.attempt("Queue::write_texture", || {
            let to = Region::new(&self.0, texture, size, TextureUsages::COPY_DST)?;
            let rows = Rows::new(&to, layout)?;
            ensure!(
                layout.offset <= data.len() as u64,
                "the offset is past the end of the data"
            );
            self.0
                .context
                .lock()
                .write_texture(&to, rows, &data[layout.offset as usize..])
        });
    }

    fn submit(&self, buffers: &mut dyn Iterator<Item = DispatchCommandBuffer>) -> Option<u64> {
        let mut has_work = false;
        let is_lost = self.0.check_lost();
        for buffer in buffers.filter(|_| !is_lost) {
            has_work |= self
                .0
                .attempt("Queue::submit", || self.run(&buffer))
                .unwrap_or(true);
        }
        let mut context = self.0.context.lock();
        let ended = context.end_submission();
        // A flush is costly, but without one the GPU would sit idle until the frame is presented.
        if has_work {
            context.flush_submissions();
        }
        let index = context.timeline.submitted;
        drop(context);
        self.0.attempt("Queue::submit", || ended);
        self.0.maintain();
        Some(index)
    }

    /// Timestamps are converted to nanoseconds as they are read.
    fn get_timestamp_period(&self) -> f32 {
        1.0
    }

    fn on_submitted_work_done(&self, callback: BoxSubmittedWorkDoneCallback) {
        self.0
            .context
            .lock()
            .timeline
            .call_when_finished(None, Box::new(|_| callback()));
    }

    fn compact_blas(&self, _: &DispatchBlas) -> (Option<u64>, DispatchBlas) {
        let refusal = Err::<Missing, _>(Fault::Unsupported("ray tracing"));
        (
            None,
            DispatchBlas::custom(Object::<Missing>::new(&self.0, None, refusal)),
        )
    }

    fn present(&self, image: &DispatchSurfaceOutputDetail) {
        self.0.attempt("Queue::present", || {
            let image = image.as_custom::<AcquiredImage>();
            image
                .ok_or(Fault::Unsupported("presenting another back end's surface"))?
                .present()
        });
        self.0.maintain();
    }
}

impl Drop for Queue {
    /// A waiting callback may hold a buffer, and through it the device, which would never be freed.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            _ = self.0.wait(None, None);
        }
    }
}
