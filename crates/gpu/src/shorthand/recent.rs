use std::hash::Hash;

use foldhash::HashMap;

/// Things that are made on first use, and dropped after `IDLE` sweeps in a row without use.
pub struct Recent<K, V, const IDLE: u32 = 1>(HashMap<K, (V, u32)>);

impl<K: Hash + Eq, V: Clone, const IDLE: u32> Recent<K, V, IDLE> {
    /// The thing for a key, which is made if it is not there.
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> V) -> V {
        let (value, sweeps) = self.0.entry(key).or_insert_with_key(|key| (make(key), 0));
        *sweeps = 0;
        value.clone()
    }

    /// Call it once a frame.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, sweeps)| {
            *sweeps += 1;
            *sweeps <= IDLE
        });
    }
}

impl<K, V, const IDLE: u32> Default for Recent<K, V, IDLE> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}
