use crate::{device::GrowBuffer, passes::shadows::CascadeCache};

/// What a camera keeps from one frame to the next. It is dropped when the camera skips a frame.
#[derive(Default)]
pub struct ViewHistory {
    /// For each instance and mesh chunk, whether occlusion culling found it visible. Any contents
    /// give the same image.
    pub visibility: Option<GrowBuffer>,
    pub cascades: CascadeCache,
}
