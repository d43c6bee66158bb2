use camshaft_assets::AssetId;
use foldhash::{HashMap, HashSet};

/// For each asset, the things that must be updated when it changes.
pub struct Dependents<T>(HashMap<AssetId, HashSet<T>>);

impl<T: Copy + Eq + std::hash::Hash> Dependents<T> {
    pub fn get(&self, id: AssetId) -> impl Iterator<Item = T> {
        self.0.get(&id).into_iter().flatten().copied()
    }

    /// Makes `dependent` depend on `new_ids` instead of `ids`, and stores them in `ids`.
    pub fn replace(
        &mut self,
        dependent: T,
        ids: &mut Vec<AssetId>,
        new_ids: impl Iterator<Item = AssetId> + Clone,
    ) {
        if ids.iter().copied().eq(new_ids.clone()) {
            return;
        }
        for id in ids.drain(..) {
            if let Some(dependents) = self.0.get_mut(&id)
                && dependents.remove(&dependent)
                && dependents.is_empty()
            {
                self.0.remove(&id);
            }
        }
        ids.extend(new_ids);
        for &id in &*ids {
            self.0.entry(id).or_default().insert(dependent);
        }
    }
}

impl<T> Default for Dependents<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}
