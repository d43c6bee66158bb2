//! The part of the store that worker threads share.

use std::{
    any::{Any, TypeId, type_name},
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use foldhash::{HashMap, HashSet};
use parking_lot::{Condvar, Mutex, ReentrantMutex, RwLock};

use super::workers::{CircularWait, Job, is_loader_thread};
use crate::{
    AnyHandle, AssetError, Handle, LoadResult, PendingUpload, Source,
    folder::Folder,
    origin::{Origin, Report},
    path,
    source::Notes,
    watcher::Watcher,
};

pub(super) type Loader<T> = Box<dyn Fn(&Source) -> LoadResult<T> + Send + Sync>;
type Delivery = Box<dyn FnOnce(&Arc<Shared>) + Send>;
type Key = (TypeId, Arc<str>);
type AnySlot = Weak<dyn Any + Send + Sync>;

/// Bounds `Shared::load_errors` in a game that never takes them.
const MAX_LOAD_ERRORS: usize = 100;

pub(crate) struct Shared {
    pub folder: Folder,
    pub watcher: Option<Watcher>,
    /// A `Loader<T>` for each `T`.
    pub loaders: RwLock<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    /// Assets made in code that can be loaded by name.
    pub(super) named: Mutex<HashMap<Key, AnyHandle>>,
    pub(super) is_suspended: AtomicBool,
    pub(super) load_errors: Mutex<Vec<AssetError>>,
    /// By folded path. A key has several entries only if separate files differ in case alone.
    entries: Mutex<HashMap<Key, Vec<Entry>>>,
    ready: Mutex<Vec<AnySlot>>,
    /// `None` unless load groups wait for the renderer.
    pub(super) pending_uploads: Mutex<Option<Vec<PendingUpload>>>,
    queue: Mutex<Queue>,
    job_ended: Condvar,
    /// Held from taking a finished job to updating its handle, so that a waiter never sees neither.
    delivery_lock: ReentrantMutex<()>,
}

struct Entry {
    path: Arc<str>,
    slot: AnySlot,
    /// The folded paths of the files whose change makes it reload.
    files: Vec<String>,
    /// While a load is under way, the folded paths that have changed since it began.
    changed_while_loading: Option<HashSet<String>>,
    restart: fn(&Arc<Shared>, AnyHandle),
}

#[derive(Default)]
struct Queue {
    next_job_id: u64,
    unfinished: HashMap<u64, Arc<Job>>,
    finished: Vec<Finished>,
}

struct Finished {
    origin: Arc<Origin>,
    deliver: Delivery,
}

impl Shared {
    pub fn new(folder: Folder, hot_reload: bool) -> Self {
        Self {
            folder,
            watcher: hot_reload.then(Watcher::new),
            loaders: RwLock::default(),
            named: Mutex::default(),
            is_suspended: AtomicBool::new(false),
            load_errors: Mutex::default(),
            entries: Mutex::default(),
            ready: Mutex::default(),
            pending_uploads: Mutex::default(),
            queue: Mutex::default(),
            job_ended: Condvar::new(),
            delivery_lock: ReentrantMutex::new(()),
        }
    }

    pub fn named<T: Send + Sync + 'static>(&self, name: &str) -> Option<Handle<T>> {
        let key = (TypeId::of::<T>(), name.into());
        self.named.lock().get(&key)?.downcast()
    }

    pub fn load<T: Send + Sync + 'static>(self: &Arc<Self>, file: &Path) -> Handle<T> {
        if let Some(handle) = file.to_str().and_then(|name| self.named(name)) {
            return handle;
        }
        // A path outside the root is kept as it is, and refused when it is read.
        let path = self.folder.asset_path(file);
        let path: Arc<str> = path.unwrap_or_else(|| file.display().to_string()).into();
        let key = key::<T>(&path);
        let mut entries = self.entries.lock();
        let known = (entries.get(&key).into_iter().flatten())
            .filter(|entry| entry.path == path || self.folder.is_same_file(&entry.path, &path))
            .find_map(|entry| AnyHandle(entry.slot.upgrade()?).downcast());
        if let Some(handle) = known {
            return handle;
        }
        if entries.len() == entries.capacity() {
            entries.retain(|_, spellings| spellings.iter().any(Entry::is_alive));
            let alive_count = entries.len();
            entries.reserve(alive_count);
        }
        let handle = Handle::loading(path.clone());
        let entry = Entry {
            path,
            slot: Arc::downgrade(&AnyHandle::from(handle.clone()).0),
            files: Vec::new(),
            changed_while_loading: Some(HashSet::default()),
            restart: |store, handle| handle.downcast::<T>().iter().for_each(|h| store.start(h)),
        };
        let spellings = entries.entry(key).or_default();
        spellings.retain(Entry::is_alive);
        spellings.push(entry);
        self.start(&handle);
        handle
    }

    fn start<T: Send + Sync + 'static>(self: &Arc<Self>, handle: &Handle<T>) {
        self.spawn(handle, Self::run_loader);
    }

    pub fn spawn<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        handle: &Handle<T>,
        work: impl FnOnce(&Self, &Source) -> LoadResult<T> + Send + 'static,
    ) {
        let Some(origin) = handle.origin().cloned() else {
            return;
        };
        let (store, asset) = (self.clone(), handle.downgrade());
        let previous = handle.is_ready().then(|| handle.warnings());
        let mut queue = self.queue.lock();
        let job_id = queue.next_job_id;
        queue.next_job_id += 1;
        let job = Job::spawn(move || {
            let wanted = asset.upgrade().is_some();
            let finished = wanted.then(|| {
                let source = Source::new(&store, &origin.path, previous);
                let result = contain_panic(|| work(&store, &source));
                let notes = source.into_notes();
                let deliver = Box::new(move |store: &Arc<Shared>| {
                    if let Some(handle) = asset.upgrade() {
                        store.deliver(&handle, result, notes);
                    }
                });
                Finished { origin, deliver }
            });
            let mut queue = store.queue.lock();
            queue.unfinished.remove(&job_id);
            queue.finished.extend(finished);
            store.job_ended.notify_all();
        });
        if let Some(origin) = handle.origin() {
            origin.job.get_or_init(|| job.clone());
        }
        queue.unfinished.insert(job_id, job);
    }

    fn run_loader<T: 'static>(&self, source: &Source) -> LoadResult<T> {
        let loader = self.loaders.read().get(&TypeId::of::<T>()).cloned();
        let loader = (loader
            .as_deref()
            .and_then(|any| any.downcast_ref::<Loader<T>>()))
        .ok_or_else(|| format!("no loader is registered for {}", type_name::<T>()))?;
        loader(source)
    }

    fn deliver<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        handle: &Handle<T>,
        result: LoadResult<T>,
        notes: Notes,
    ) {
        let path: Arc<str> = handle.path().unwrap_or_default().into();
        let is_file = handle.origin().is_some_and(|origin| origin.loadable);
        if is_file
            && let Some(spellings) = self.entries.lock().get_mut(&key::<T>(&path))
            && let Some(entry) = spellings.iter_mut().find(|entry| entry.path == path)
        {
            entry.files = notes.files;
            let changed = entry.changed_while_loading.take().unwrap_or_default();
            if entry.is_touched_by(&changed) {
                entry.changed_while_loading = Some(HashSet::default());
                self.start(handle);
            }
        }
        let result =
            result.and_then(|value| notes.damage.map_or(Ok(value), |cause| Err(cause.into())));
        let error = result.as_ref().err().map(|cause| AssetError {
            path,
            cause: cause.to_string(),
        });
        notes.warnings.iter().for_each(|text| log::warn!("{text}"));
        match &error {
            Some(error) if handle.is_ready() => log::error!("{error}; the last good one is kept"),
            Some(error) => {
                log::error!("{error}");
                let mut load_errors = self.load_errors.lock();
                if load_errors.len() < MAX_LOAD_ERRORS {
                    load_errors.push(error.clone());
                }
            }
            None => {
                self.note_ready(handle);
                if let Some(uploads) = self
                    .pending_uploads
                    .lock()
                    .as_mut()
                    .filter(|_| !handle.is_ready())
                {
                    uploads.extend(PendingUpload::new(handle));
                }
            }
        }
        let report = Report {
            error,
            warnings: notes.warnings,
            dependencies: notes.dependencies,
        };
        handle.finish(result.ok(), report);
    }

    pub fn deliver_finished(self: &Arc<Self>) {
        if self.is_suspended.load(Ordering::Relaxed) {
            return;
        }
        let _delivering = self.delivery_lock.lock();
        let mut finished = mem::take(&mut self.queue.lock().finished);
        // Which worker was first must not show in a repeatable run.
        finished.sort_by(|a, b| a.origin.path.cmp(&b.origin.path));
        finished.into_iter().for_each(|job| (job.deliver)(self));
    }

    /// Waits for one file and delivers it alone, since which others have finished is chance.
    pub fn wait_for(self: &Arc<Self>, origin: &Arc<Origin>) -> Result<(), AssetError> {
        let is_loading = origin.report.lock().is_none();
        if let Some(job) = origin.job.get().filter(|_| is_loading) {
            job.wait().map_err(|CircularWait| AssetError {
                path: origin.path.clone(),
                cause: "circular wait: its loader is blocked on the loader that waits for it"
                    .into(),
            })?;
        }
        let _delivering = self.delivery_lock.lock();
        let mut queue = self.queue.lock();
        let is_awaited = |job: &Finished| Arc::ptr_eq(&job.origin, origin);
        if is_loading && let Some(index) = queue.finished.iter().position(is_awaited) {
            let job = queue.finished.swap_remove(index);
            drop(queue);
            (job.deliver)(self);
        }
        Ok(())
    }

    /// Waits for every job, except those that are blocked on the calling thread.
    pub fn wait_for_workers(&self) {
        if !is_loader_thread() {
            let is_busy = |queue: &mut Queue| !queue.unfinished.is_empty();
            return self.job_ended.wait_while(&mut self.queue.lock(), is_busy);
        }
        loop {
            let jobs = Vec::from_iter(self.queue.lock().unfinished.values().cloned());
            if jobs.iter().filter(|job| job.wait().is_ok()).count() == 0 {
                return;
            }
        }
    }

    pub fn reload_saved(self: &Arc<Self>) {
        let saved = self.watcher.iter().flat_map(Watcher::take_settled);
        let changed: HashSet<_> = saved
            .filter_map(|file| Some(path::fold(&self.folder.asset_path(&file)?)))
            .collect();
        if changed.is_empty() {
            return;
        }
        for entry in self.entries.lock().values_mut().flatten() {
            if let Some(missed) = &mut entry.changed_while_loading {
                missed.extend(changed.iter().cloned());
            } else if entry.is_touched_by(&changed)
                && let Some(slot) = entry.slot.upgrade()
            {
                entry.changed_while_loading = Some(HashSet::default());
                (entry.restart)(self, AnyHandle(slot));
            }
        }
    }

    pub fn note_ready<T: Send + Sync + 'static>(&self, handle: &Handle<T>) {
        let mut ready = self.ready.lock();
        // Without a renderer nobody takes the list.
        if ready.len() == ready.capacity() {
            ready.retain(|slot| slot.strong_count() > 0);
            let alive = ready.len();
            ready.reserve(alive);
        }
        ready.push(Arc::downgrade(&AnyHandle::from(handle.clone()).0));
    }

    pub fn take_ready(&self, ready: &mut Vec<AnyHandle>) {
        let mut slots = self.ready.lock();
        ready.extend(
            slots
                .drain(..)
                .filter_map(|slot| slot.upgrade().map(AnyHandle)),
        );
    }
}

impl Entry {
    fn is_alive(&self) -> bool {
        self.slot.strong_count() > 0
    }

    /// Whether one of its files, or a folder above one, is in `changed`.
    fn is_touched_by(&self, changed: &HashSet<String>) -> bool {
        self.files.iter().any(|file| {
            let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
            folders.chain(["", file]).any(|path| changed.contains(path))
        })
    }
}

fn contain_panic<T>(work: impl FnOnce() -> LoadResult<T>) -> LoadResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(format!("its loader panicked: {}", crate::panic_message(&*panic)).into())
    })
}

fn key<T: 'static>(path: &str) -> Key {
    (TypeId::of::<T>(), path::fold(path).into())
}
