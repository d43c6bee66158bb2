use wgpu::{BufferSize, util::StagingBelt};

/// Staging buffers all have this size, so that any of them can be reused whatever a frame uploads.
const CHUNK_BYTES: usize = 1 << 20;

/// Uploads through buffers that are reused. The queue's own call makes a new one each time, which is
/// slow for the megabytes that a busy frame sends.
pub struct Staging(StagingBelt);

impl Staging {
    /// It holds no memory until it is used.
    pub fn new(device: &wgpu::Device) -> Self {
        Self(StagingBelt::new(device.clone(), CHUNK_BYTES as u64))
    }

    /// Records a copy of `bytes` to `target`, and returns the offset at which they end.
    pub fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        mut offset: u64,
        bytes: &[u8],
    ) -> u64 {
        for piece in bytes.chunks(CHUNK_BYTES) {
            let size = BufferSize::new(piece.len() as u64).expect("no chunk is empty");
            let source = self.0.allocate(size, BufferSize::MIN);
            // Mapping fails on a lost device, where `StagingBelt::write_buffer` would panic.
            if let Ok(mut mapping) = source.get_mapped_range_mut() {
                mapping.copy_from_slice(piece);
                encoder.copy_buffer_to_buffer(
                    source.buffer(),
                    source.offset(),
                    target,
                    offset,
                    size.get(),
                );
            }
            offset += size.get();
        }
        offset
    }

    /// Call this after the last write to an encoder.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.0.finish_and_recall_on_submit(encoder);
    }
}
