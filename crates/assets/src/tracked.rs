use foldhash::HashMap;

use crate::{AssetId, Handle, WeakHandle, change_log::read_changes};

/// What has been worked out from assets of one type. It does not keep the assets alive.
pub struct Tracked<T, V> {
    entries: HashMap<AssetId, Entry<T, V>>,
    epoch: u64,
    /// Empty between scans.
    candidate_ids: Vec<AssetId>,
}

struct Entry<T, V> {
    handle: WeakHandle<T>,
    version: u32,
    value: V,
}

impl<T, V> Tracked<T, V> {
    /// Starts to follow an asset, unless it is followed already. Returns whether it is new.
    pub fn add(&mut self, handle: &Handle<T>, value: impl FnOnce() -> V) -> bool {
        let count = self.entries.len();
        self.follow(handle, value);
        self.entries.len() > count
    }

    /// The value of an asset, which is followed from now on, and the version that the last scan saw.
    pub fn follow(&mut self, handle: &Handle<T>, value: impl FnOnce() -> V) -> (&V, u32) {
        let entry = self.entries.entry(handle.id()).or_insert_with(|| Entry {
            handle: handle.downgrade(),
            version: handle.version(),
            value: value(),
        });
        (&entry.value, entry.version)
    }

    /// The value of an asset that is followed.
    pub fn get(&self, id: AssetId) -> Option<&V> {
        self.entries.get(&id).map(|entry| &entry.value)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, id: AssetId) -> Option<&mut V> {
        self.entries.get_mut(&id).map(|entry| &mut entry.value)
    }

    /// Lists the assets that changed since the last call, and forgets those that were freed.
    pub fn scan(&mut self, changed: &mut Vec<Handle<T>>, mut freed: impl FnMut(&mut V)) {
        if self.epoch == crate::epoch() {
            return;
        }
        if !read_changes(&mut self.epoch, &mut self.candidate_ids) {
            self.candidate_ids.extend(self.entries.keys());
        }
        for id in self.candidate_ids.drain(..) {
            let Some(entry) = self.entries.get_mut(&id) else {
                continue;
            };
            let Some(handle) = entry.handle.upgrade() else {
                freed(&mut entry.value);
                self.entries.remove(&id);
                continue;
            };
            let version = handle.version();
            if std::mem::replace(&mut entry.version, version) != version {
                changed.push(handle);
            }
        }
    }
}

impl<T, V> Default for Tracked<T, V> {
    fn default() -> Self {
        Self {
            entries: HashMap::default(),
            epoch: 0,
            candidate_ids: Vec::new(),
        }
    }
}
