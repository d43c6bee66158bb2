use std::sync::{Arc, OnceLock, Weak, atomic::AtomicBool};

use parking_lot::Mutex;

use crate::{AssetError, store::Job};

/// The file behind an asset, and how its latest load went.
pub(crate) struct Origin {
    pub path: Arc<str>,
    /// Whether loading the path gives this asset. If not, it is only a name for messages.
    pub loadable: bool,
    /// `None` until the first load ends.
    pub report: Mutex<Option<Report>>,
    /// The job of the first load.
    pub job: OnceLock<Arc<Job>>,
    /// Whether a [`PendingUpload`](crate::PendingUpload) of the asset exists.
    pub is_upload_pending: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Report {
    pub error: Option<AssetError>,
    pub warnings: Vec<String>,
    /// The assets that the loader asked for. Weak, since files may name each other.
    pub dependencies: Vec<Weak<Origin>>,
}

impl Origin {
    pub fn new(path: Arc<str>, loadable: bool) -> Arc<Self> {
        Arc::new(Self {
            path,
            loadable,
            report: Mutex::new(None),
            job: OnceLock::new(),
            is_upload_pending: AtomicBool::new(false),
        })
    }

    /// Visits this asset, then all that it needs, each once.
    ///
    /// An asset's dependencies are read after its visit, so `visit` may wait for it to load.
    pub fn walk(self: &Arc<Self>, mut visit: impl FnMut(&Arc<Self>)) {
        let mut seen = foldhash::HashSet::default();
        let mut found = vec![self.clone()];
        let mut next = 0;
        while let Some(origin) = found.get(next).cloned() {
            next += 1;
            if !seen.insert(Arc::as_ptr(&origin)) {
                continue;
            }
            visit(&origin);
            if let Some(report) = &*origin.report.lock() {
                found.extend(report.dependencies.iter().filter_map(Weak::upgrade));
            }
        }
    }
}
