//! The ids of the assets that changed or were freed most recently.

use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::AssetId;

const CAPACITY: usize = 4096;

static EPOCH: AtomicU64 = AtomicU64::new(0);
/// The change that ended epoch `n` is at index `n % CAPACITY`.
static CHANGED_IDS: Mutex<[Option<AssetId>; CAPACITY]> = Mutex::new([None; CAPACITY]);

/// A number that grows whenever any asset changes or is freed.
///
/// Whoever keeps something derived from assets looks through it only when this has moved.
pub fn epoch() -> u64 {
    EPOCH.load(Ordering::Acquire)
}

pub(crate) fn record_change(id: AssetId) {
    let mut changed_ids = CHANGED_IDS.lock();
    changed_ids[EPOCH.fetch_add(1, Ordering::Release) as usize % CAPACITY] = Some(id);
}

/// Appends the ids that changed since `*since` to `ids`, and advances `*since` to the current epoch.
/// Returns false, and appends nothing, if the log does not reach back that far.
pub(crate) fn read_changes(since: &mut u64, ids: &mut Vec<AssetId>) -> bool {
    let changed_ids = CHANGED_IDS.lock();
    let epochs = std::mem::replace(since, epoch())..*since;
    let is_complete = epochs.end - epochs.start <= CAPACITY as u64;
    if is_complete {
        ids.extend(epochs.filter_map(|epoch| changed_ids[epoch as usize % CAPACITY]));
    }
    is_complete
}
