use std::sync::{Arc, atomic::Ordering};

use crate::{AssetId, Handle, origin::Origin};

/// Keeps a loaded asset from counting as finished in a [`LoadGroup`](crate::LoadGroup). The renderer
/// drops it once the asset is ready to draw.
pub struct PendingUpload {
    id: AssetId,
    origin: Arc<Origin>,
}

impl PendingUpload {
    pub(crate) fn new<T>(handle: &Handle<T>) -> Option<Self> {
        let origin = handle.origin()?.clone();
        origin.is_upload_pending.store(true, Ordering::Relaxed);
        Some(Self {
            id: handle.id(),
            origin,
        })
    }

    /// Returns the asset's id.
    pub fn get_id(&self) -> AssetId {
        self.id
    }
}

impl Drop for PendingUpload {
    fn drop(&mut self) {
        self.origin
            .is_upload_pending
            .store(false, Ordering::Relaxed);
    }
}
