use camshaft_assets::{AssetId, Handle};
use foldhash::HashMap;

use super::{Content, Sound};

/// The most bytes of samples and encoded files that the cache keeps alive.
const CAPACITY: usize = 64 << 20;
/// A smaller sound counts as this many bytes, which bounds the entry count.
const MIN_ENTRY_SIZE: usize = 32 << 10;

/// Keeps the most recently played sound files loaded, so that `play(&assets.load(..))` finds them.
#[derive(Default)]
pub struct SoundCache {
    entries: HashMap<AssetId, Entry>,
    total_size: usize,
    use_count: u64,
}

struct Entry {
    _handle: Handle<Sound>,
    size: usize,
    last_use: u64,
}

impl SoundCache {
    /// Makes `handle` the most recently used entry, and evicts the least recently used ones.
    pub fn insert_sound(&mut self, handle: &Handle<Sound>) {
        // Nothing can look up a sound that has no path.
        let Some(sound) = handle.path().and_then(|_| handle.get()) else {
            return;
        };
        let size = match &sound.content {
            Content::Decoded(planes) => planes.iter().map(|plane| size_of_val(&plane[..])).sum(),
            Content::Streamed(file) => file.as_ref().len(),
        };
        self.remove_entry(handle.id());
        if size > CAPACITY {
            return;
        }
        let size = size.max(MIN_ENTRY_SIZE);
        while self.total_size + size > CAPACITY
            && let Some((&id, _)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_use)
        {
            self.remove_entry(id);
        }
        self.use_count += 1;
        self.total_size += size;
        let entry = Entry {
            _handle: handle.clone(),
            size,
            last_use: self.use_count,
        };
        self.entries.insert(handle.id(), entry);
    }

    fn remove_entry(&mut self, id: AssetId) {
        self.total_size -= self.entries.remove(&id).map_or(0, |entry| entry.size);
    }
}
