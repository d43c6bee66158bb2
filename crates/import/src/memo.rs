use std::{
    hash::Hash,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;
use parking_lot::Mutex;

/// Remembers a value for each key. Threads make different values side by side.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` must not use rayon: a thread that waits there takes up other work, which may ask
    /// for the same key.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }
}
