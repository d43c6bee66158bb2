mod jobs;
pub(crate) mod workers;

use std::{
    any::TypeId,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering},
};

pub(crate) use jobs::Shared;
pub(crate) use workers::Job;

use crate::{
    AnyHandle, AssetError, Handle, LoadResult, Shader, Source,
    folder::{Folder, find_root},
    path,
};

/// Where assets come from.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    /// The folder that paths start from. By default, `assets` beside the executable or, failing
    /// that, beside the project's `Cargo.toml`.
    pub root: PathBuf,
    /// Whether assets reload when their files are saved. By default, on in development builds.
    pub hot_reload: bool,
}

impl Default for AssetSettings {
    fn default() -> Self {
        Self {
            root: find_root(),
            hot_reload: cfg!(debug_assertions),
        }
    }
}

/// Loads files in the background, once each, and reloads them when they are saved.
///
/// Handles change only in [`update`](Self::update) and the calls that wait, so an asset never
/// changes under a game in the middle of a frame. A clone is the same store.
#[derive(Clone)]
pub struct Assets(Arc<Shared>);

impl Default for Assets {
    fn default() -> Self {
        Self::new(AssetSettings::default())
    }
}

impl Assets {
    /// A store that can load a [`Shader`] or a `String`. Other loaders are
    /// [registered](Self::register).
    pub fn new(settings: AssetSettings) -> Self {
        let shared = Shared::new(Folder::new(settings.root), settings.hot_reload);
        let mut assets = Self(Arc::new(shared));
        assets.register(|source| source.text());
        assets.register(|source| {
            Ok(Shader {
                name: source.path().to_owned(),
                source: source.text()?,
            })
        });
        assets
    }

    /// A new, empty store with the same loaders and other settings.
    #[doc(hidden)]
    pub fn with_settings(&self, settings: AssetSettings) -> Self {
        let assets = Self::new(settings);
        *assets.0.loaders.write() = self.0.loaders.read().clone();
        assets
    }

    /// The folder that paths start from.
    pub fn root(&self) -> &Path {
        &self.0.folder.root
    }

    /// Sets how files become a `T`. The loader runs on a worker thread.
    pub fn register<T: Send + Sync + 'static>(
        &mut self,
        loader: impl Fn(&Source) -> LoadResult<T> + Send + Sync + 'static,
    ) {
        let loader: jobs::Loader<T> = Box::new(loader);
        (self.0.loaders.write()).insert(TypeId::of::<T>(), Arc::new(loader));
    }

    /// Makes `bytes` the contents of `path`; see [`embed_assets!`](crate::embed_assets). With hot
    /// reload on, a file of that name on disk comes first.
    pub fn embed(&self, path: &str, bytes: &'static [u8]) {
        let path = path::join("", path).unwrap_or_else(|| path.to_owned());
        self.0
            .folder
            .embedded
            .write()
            .insert(path::fold(&path), bytes);
    }

    /// Takes in an asset made in code, so that it is prepared ahead of its first use.
    pub fn add<T: Send + Sync + 'static>(&self, value: T) -> Handle<T> {
        let handle = Handle::new(value);
        self.0.note_ready(&handle);
        handle
    }

    /// Like [`add`](Self::add), but the store keeps the asset and [`load`](Self::load) finds it by
    /// `name`, so that a saved scene can refer to it. Using a name again replaces the asset.
    pub fn add_named<T: Send + Sync + 'static>(&self, name: &str, value: T) -> Handle<T> {
        let handle = match self.0.named(name) {
            Some(handle) => {
                handle.set(value);
                handle
            }
            None => Handle::named(name, value),
        };
        let key = (TypeId::of::<T>(), name.into());
        self.0.named.lock().insert(key, handle.clone().into());
        self.0.note_ready(&handle);
        handle
    }

    /// Makes an asset on a worker thread, as if it were being loaded. `name` appears in its errors.
    ///
    /// `work` may itself load or make other assets and wait for them.
    pub fn make<T: Send + Sync + 'static>(
        &self,
        name: &str,
        work: impl FnOnce() -> LoadResult<T> + Send + 'static,
    ) -> Handle<T> {
        let handle = Handle::making(name.into());
        self.0.spawn(&handle, |_, _| work());
        handle
    }

    /// Starts loading a file, unless it is loaded already. The path starts from the root.
    pub fn load<T: Send + Sync + 'static>(&self, path: impl AsRef<Path>) -> Handle<T> {
        self.0.load(path.as_ref())
    }

    /// Loads a file, and waits for it and all that it needs.
    pub fn load_now<T: Send + Sync + 'static>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Handle<T>, AssetError> {
        let handle = self.load(path);
        self.wait(&handle).map(|()| handle)
    }

    /// Waits for an asset of this store and all that it needs.
    ///
    /// A loader that would wait for its own result, directly or through other loaders, gets an error.
    pub fn wait<T>(&self, handle: &Handle<T>) -> Result<(), AssetError> {
        let Some(origin) = handle.origin() else {
            return Ok(());
        };
        let mut outcome = Ok(());
        origin.walk(|file| {
            if let Err(error) = self.0.wait_for(file) {
                outcome = Err(error);
            }
        });
        match handle.error().filter(|_| handle.is_failed()) {
            Some(error) => {
                (self.0.load_errors.lock()).retain(|unhandled| *unhandled != error);
                Err(error)
            }
            None => outcome,
        }
    }

    /// Hands finished loads to their handles, and starts reloading files that were saved.
    pub fn update(&self) {
        self.0.reload_saved();
        self.0.deliver_finished();
    }

    /// Waits until nothing is loading. It returns at once while loading is
    /// [suspended](Self::suspend_loading).
    pub fn wait_until_idle(&self) {
        if !self.is_loading_suspended() {
            self.0.wait_for_workers();
            self.0.deliver_finished();
        }
    }

    /// Keeps every background load in the `Loading` state until
    /// [`resume_loading`](Self::resume_loading), to test a game on a slow disk.
    ///
    /// [`load_now`](Self::load_now) and [`wait`](Self::wait) still complete the asset that they wait for.
    pub fn suspend_loading(&self) {
        self.0.is_suspended.store(true, Ordering::Relaxed);
    }

    /// Lets the next [`update`](Self::update) complete the loads that were suspended.
    pub fn resume_loading(&self) {
        self.0.is_suspended.store(false, Ordering::Relaxed);
    }

    /// Returns true between [`suspend_loading`](Self::suspend_loading) and
    /// [`resume_loading`](Self::resume_loading).
    pub fn is_loading_suspended(&self) -> bool {
        self.0.is_suspended.load(Ordering::Relaxed)
    }

    /// Returns the errors of the first 100 loads that failed since the last call, side files such as
    /// textures included. An error that [`load_now`](Self::load_now) or [`wait`](Self::wait) returned is
    /// left out, as is a failed reload that kept the last good asset.
    pub fn take_load_errors(&self) -> Vec<AssetError> {
        std::mem::take(&mut self.0.load_errors.lock())
    }

    /// Appends the assets that were added, loaded or reloaded since the last call. What a model
    /// or material holds is not listed apart from it, unless it is a file of its own.
    #[doc(hidden)]
    pub fn take_ready(&self, ready: &mut Vec<AnyHandle>) {
        self.0.take_ready(ready);
    }

    /// Sets whether the assets that finish loading from here on get a [`PendingUpload`](crate::PendingUpload).
    #[doc(hidden)]
    pub fn set_awaits_uploads(&self, awaits_uploads: bool) {
        let mut uploads = self.0.pending_uploads.lock();
        *uploads = awaits_uploads.then(|| uploads.take().unwrap_or_default());
    }

    /// Appends the pending uploads since the last call. Call it before [`take_ready`](Self::take_ready).
    #[doc(hidden)]
    pub fn take_pending_uploads(&self, uploads: &mut Vec<crate::PendingUpload>) {
        if let Some(pending) = &mut *self.0.pending_uploads.lock() {
            uploads.append(pending);
        }
    }
}

/// Builds files of the package's `assets` folder into the executable.
///
/// `embed_assets!(cx.assets, "ship.glb", "ui/font.ttf")` makes those paths load as usual on a
/// machine without the files. A model's side files must be listed too.
#[macro_export]
macro_rules! embed_assets {
    ($assets:expr, $($path:literal),+ $(,)?) => {
        $($assets.embed(
            $path,
            include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $path)),
        );)+
    };
}
