mod edit;

use std::{
    any::Any,
    cell::Cell,
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering},
    },
};

use parking_lot::{ReentrantMutex, RwLock};

use crate::{
    AssetError,
    change_log::record_change,
    origin::{Origin, Report},
};

static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Names one asset. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AssetId(u64);

struct Slot<T> {
    id: AssetId,
    version: AtomicU32,
    /// `None` until the asset is ready, and during [`Handle::edit_in_place`].
    value: RwLock<Option<Arc<T>>>,
    is_ready: AtomicBool,
    /// Held during an edit. The flag tells the thread that holds it that an edit is in progress.
    edit_lock: ReentrantMutex<Cell<bool>>,
    origin: Option<Arc<Origin>>,
}

impl<T> Drop for Slot<T> {
    fn drop(&mut self) {
        record_change(self.id);
    }
}

/// How far an asset has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadState {
    /// Its file is being read.
    Loading,
    /// It has a value.
    Ready,
    /// Its file did not load, and there is no earlier good value.
    Failed(AssetError),
}

/// A shared reference to an asset, which is freed with its last handle.
pub struct Handle<T>(Arc<Slot<T>>);

impl<T> Handle<T> {
    /// A ready asset made in code.
    pub fn new(value: T) -> Self {
        Self::with(Some(Arc::new(value)), None)
    }

    pub(crate) fn loading(path: Arc<str>) -> Self {
        Self::with(None, Some(Origin::new(path, true)))
    }

    /// One that is not ready, and that no path loads.
    pub(crate) fn making(label: Arc<str>) -> Self {
        Self::with(None, Some(Origin::new(label, false)))
    }

    pub(crate) fn named(name: &str, value: T) -> Self {
        let origin = Origin::new(name.into(), true);
        *origin.report.lock() = Some(Default::default());
        Self::with(Some(Arc::new(value)), Some(origin))
    }

    fn with(value: Option<Arc<T>>, origin: Option<Arc<Origin>>) -> Self {
        Self(Arc::new(Slot {
            id: AssetId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            version: AtomicU32::new(value.is_some().into()),
            is_ready: AtomicBool::new(value.is_some()),
            value: RwLock::new(value),
            edit_lock: ReentrantMutex::default(),
            origin,
        }))
    }

    /// The id that every handle of this asset shares.
    #[inline]
    pub fn id(&self) -> AssetId {
        self.0.id
    }

    /// The asset as it is now, if it is ready.
    pub fn get(&self) -> Option<Arc<T>> {
        let value = self.0.value.read().clone();
        value.or_else(|| self.get_after_edit())
    }

    /// A number that grows with each change: 0 while loading. Read it before [`get`](Self::get).
    #[inline]
    pub fn version(&self) -> u32 {
        self.0.version.load(Ordering::Acquire)
    }

    /// Whether loading ended in an error, with no earlier good value to keep.
    pub fn is_failed(&self) -> bool {
        self.version() > 0 && !self.is_ready()
    }

    /// Whether the asset has a value.
    pub fn is_ready(&self) -> bool {
        self.0.is_ready.load(Ordering::Acquire)
    }

    /// Whether the asset is loading, ready or failed.
    pub fn state(&self) -> LoadState {
        if self.is_ready() {
            LoadState::Ready
        } else {
            self.error().map_or(LoadState::Loading, LoadState::Failed)
        }
    }

    /// The path that the asset was loaded from or the name that it was added by, if it has one.
    pub fn path(&self) -> Option<&str> {
        Some(&self.origin()?.path)
    }

    /// What a message calls the asset.
    #[doc(hidden)]
    pub fn label(&self) -> &str {
        self.path().unwrap_or("made in code")
    }

    /// Why the latest load failed. After a broken edit an asset has both an error and a value.
    pub fn error(&self) -> Option<AssetError> {
        self.origin()?.report.lock().as_ref()?.error.clone()
    }

    /// The faults that the asset loaded in spite of, such as a missing or broken texture.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(origin) = self.origin() {
            origin.walk(|file| {
                if let Some(report) = &*file.report.lock() {
                    warnings.extend_from_slice(&report.warnings);
                    let error = report.error.iter().filter(|_| !Arc::ptr_eq(file, origin));
                    warnings.extend(error.map(AssetError::to_string));
                }
            });
        }
        // Loaders work in parallel, and find faults in any order.
        warnings.sort();
        warnings
    }

    /// Replaces the asset for everything that uses it.
    pub fn set(&self, value: T) {
        // The previous value is dropped after the lock is released, since its `Drop` may read this handle.
        let _previous = self.0.value.write().replace(Arc::new(value));
        self.0.is_ready.store(true, Ordering::Release);
        self.announce();
    }

    /// A reference that does not keep the asset alive.
    pub fn downgrade(&self) -> WeakHandle<T> {
        WeakHandle(Arc::downgrade(&self.0))
    }

    pub(crate) fn origin(&self) -> Option<&Arc<Origin>> {
        self.0.origin.as_ref()
    }

    /// Ends a load. Without a value, an earlier one stays.
    pub(crate) fn finish(&self, value: Option<T>, report: Report) {
        if let Some(origin) = self.origin() {
            match &mut *origin.report.lock() {
                Some(kept) if value.is_none() && self.is_ready() => kept.error = report.error,
                held => *held = Some(report),
            }
        }
        match value {
            Some(value) => self.set(value),
            None if !self.is_ready() => self.announce(),
            None => {}
        }
    }

    fn announce(&self) {
        self.0.version.fetch_add(1, Ordering::Release);
        record_change(self.0.id);
    }
}

impl<T> From<T> for Handle<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({})", self.0.id.0)
    }
}

/// A reference to an asset that does not keep it alive.
pub struct WeakHandle<T>(Weak<Slot<T>>);

impl<T> WeakHandle<T> {
    /// A handle, unless the asset has been freed.
    pub fn upgrade(&self) -> Option<Handle<T>> {
        self.0.upgrade().map(Handle)
    }
}

impl<T> Clone for WeakHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A handle of any type.
#[derive(Clone)]
pub struct AnyHandle(pub(crate) Arc<dyn Any + Send + Sync>);

impl AnyHandle {
    /// The typed handle, if the asset is a `T`.
    pub fn downcast<T: Send + Sync + 'static>(&self) -> Option<Handle<T>> {
        self.0.clone().downcast().ok().map(Handle)
    }
}

impl<T: Send + Sync + 'static> From<Handle<T>> for AnyHandle {
    fn from(handle: Handle<T>) -> Self {
        Self(handle.0)
    }
}
