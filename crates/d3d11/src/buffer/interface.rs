use std::{ops::Range, sync::Arc};

use wgpu::{BufferAsyncError, BufferUsages, MapMode, custom::*};

use super::{Buffer, MapState, MappedRange, Mapping, Span};
use crate::{
    fault::Result,
    object::{Kind, Object},
    shared::Shared,
};

impl Kind for Buffer {
    const NAME: &str = "buffer";
    type Attributes = (wgpu::BufferAddress, BufferUsages);

    fn abandon(&self, shared: &Shared) {
        // Every view holds a handle, so none is left. Direct3D must not free a mapped resource.
        if self.is_staging() {
            shared.context.lock().discard_mapping(self);
        }
    }
}

impl Object<Buffer> {
    fn end_mapping(&self) -> Result {
        let buffer = self.get()?;
        let mut context = self.shared.context.lock();
        let cancelled = context.timeline.cancel_mapping(buffer);
        let outcome = context.unmap_buffer(buffer);
        drop(context);
        if let Some(callback) = cancelled {
            callback(Err(BufferAsyncError));
        }
        outcome
    }
}

impl BufferInterface for Object<Buffer> {
    fn size(&self) -> wgpu::BufferAddress {
        self.attributes.0
    }

    fn usage(&self) -> BufferUsages {
        self.attributes.1
    }

    fn map_async(&self, mode: MapMode, range: Range<u64>, callback: BufferMapCallback) {
        let mut callback = Some(callback);
        self.shared.attempt("Buffer::map_async", || {
            let usage = match mode {
                MapMode::Read => BufferUsages::MAP_READ,
                MapMode::Write => BufferUsages::MAP_WRITE,
            };
            let buffer = self.get()?;
            Span::words(buffer, usage, range.start, Some(range.end - range.start))?;
            ensure!(
                range.start.is_multiple_of(wgpu::MAP_ALIGNMENT),
                "the offset must be a multiple of 8"
            );
            let mut context = self.shared.context.lock();
            buffer.check_idle()?;
            *buffer.state.lock() = MapState::Requested;
            if let Some(callback) = callback.take() {
                context
                    .timeline
                    .call_when_finished(Some(buffer.clone()), callback);
            }
            Ok(())
        });
        if let Some(refused) = callback {
            refused(Err(BufferAsyncError));
        }
    }

    fn get_mapped_range(
        &self,
        range: Range<u64>,
    ) -> std::result::Result<DispatchBufferMappedRange, wgpu::MapRangeError> {
        let mapping = self.shared.attempt("Buffer::get_mapped_range", || {
            match &*self.get()?.state.lock() {
                MapState::Mapped(mapping) => Ok(Some(mapping.clone())),
                MapState::Requested => Err(invalid!("the buffer's mapping has not finished")),
                // wgpu itself refuses these.
                MapState::Idle | MapState::Destroyed => Ok(None),
            }
        });
        let range = match mapping.flatten() {
            Some(mapping) => MappedRange::new(mapping, range.start as usize..range.end as usize),
            // Only wgpu can make that error, so the caller gets scratch memory.
            None => {
                let size = (range.end - range.start).min(self.shared.limits.max_buffer_size);
                MappedRange::new(Arc::new(Mapping::on_heap(size as u32)), 0..size as usize)
            }
        };
        Ok(DispatchBufferMappedRange::custom(range))
    }

    fn unmap(&self) {
        self.shared.attempt("Buffer::unmap", || self.end_mapping());
    }

    /// The memory itself goes when the last handle does. A buffer with live views stays usable.
    fn destroy(&self) {
        if let (Ok(()), Ok(buffer)) = (self.end_mapping(), self.get()) {
            let _context = self.shared.context.lock();
            if buffer.check_idle().is_ok() {
                *buffer.state.lock() = MapState::Destroyed;
            }
        }
    }
}
