//! Buffer memory that the CPU can reach.

use std::{ops::Range, ptr::NonNull, sync::Arc};

use wgpu::{WriteOnly, custom::BufferMappedRangeInterface};

pub(crate) enum MapState {
    Idle,
    /// Waiting for the GPU.
    Requested,
    Mapped(Arc<Mapping>),
    Destroyed,
}

/// The bytes of a whole buffer.
pub(crate) struct Mapping {
    bytes: NonNull<[u8]>,
    /// Owns the bytes, unless Direct3D does. Words give wgpu's `MAP_ALIGNMENT`.
    heap: Option<Vec<u64>>,
}

// SAFETY: the memory belongs to no thread, and wgpu lets no two views of it conflict.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    pub fn on_heap(size: u32) -> Self {
        let mut words = vec![0u64; (size as usize).div_ceil(8)];
        let start = NonNull::new(words.as_mut_ptr())
            .expect("a vector's pointer is never null")
            .cast();
        Self {
            bytes: NonNull::slice_from_raw_parts(start, size as usize),
            heap: Some(words),
        }
    }

    /// # Safety
    /// The bytes must stay mapped for as long as any [`MappedRange`] of them can be used.
    pub unsafe fn on_device(bytes: NonNull<[u8]>) -> Self {
        Self { bytes, heap: None }
    }

    /// What must be uploaded on unmapping. Exclusive access shows that no view is left.
    pub fn heap_bytes(&mut self) -> Option<&[u8]> {
        self.heap.as_ref()?;
        // SAFETY: `heap` owns these bytes, and nothing else can write to them.
        Some(unsafe { self.bytes.as_ref() })
    }
}

pub(crate) struct MappedRange {
    mapping: Arc<Mapping>,
    range: Range<usize>,
}

debug_as_name!(MappedRange);

impl MappedRange {
    /// Panics if the range is not within the mapping.
    pub fn new(mapping: Arc<Mapping>, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= mapping.bytes.len());
        Self { mapping, range }
    }

    fn bytes(&self) -> NonNull<[u8]> {
        // SAFETY: `new` checked that the range is within the mapping.
        let start = unsafe { self.mapping.bytes.cast::<u8>().add(self.range.start) };
        NonNull::slice_from_raw_parts(start, self.range.len())
    }
}

impl BufferMappedRangeInterface for MappedRange {
    unsafe fn read_slice(&self) -> &[u8] {
        // SAFETY: the bytes are mapped and initialised, and wgpu allows no writer beside a reader.
        unsafe { self.bytes().as_ref() }
    }

    unsafe fn write_slice(&mut self) -> WriteOnly<'_, [u8]> {
        // SAFETY: the bytes are mapped, and wgpu allows no other view beside a writer.
        unsafe { WriteOnly::new(self.bytes()) }
    }
}
