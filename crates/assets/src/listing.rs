//! Directory listings for case-insensitive lookup, cached until the directory is modified.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use foldhash::HashMap;
use parking_lot::Mutex;

use crate::path;

#[derive(Default)]
pub(crate) struct ListingCache(Mutex<HashMap<PathBuf, Listing>>);

struct Listing {
    /// The sorted names that have each folded form.
    names: HashMap<String, Vec<String>>,
    modification_time: SystemTime,
    /// Whether it was read so soon after a modification that another may have the same timestamp.
    is_racy: bool,
}

impl ListingCache {
    /// Returns the name in `directory` that equals `name`, or else the first that differs only in case.
    pub fn find_name(&self, directory: &Path, name: &str) -> Option<String> {
        let modification_time = directory.metadata().ok()?.modified().ok()?;
        let mut listings = self.0.lock();
        if let Some(listing) = listings.get(directory)
            && listing.modification_time == modification_time
        {
            let found = listing.find_name(name);
            let exists = |name: &String| directory.join(name).exists();
            if !listing.is_racy || found.as_ref().is_some_and(exists) {
                return found;
            }
        }
        let listing = Listing::read(directory, modification_time);
        let found = listing.find_name(name);
        listings.insert(directory.to_owned(), listing);
        found
    }
}

impl Listing {
    fn read(directory: &Path, modification_time: SystemTime) -> Self {
        let age = (modification_time.elapsed()).unwrap_or_else(|future| future.duration());
        // Timestamps advance with the kernel's clock tick, or in whole seconds on older file systems.
        let resolution = match modification_time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(time) if time.subsec_nanos() != 0 => Duration::from_millis(20),
            _ => Duration::from_secs(2),
        };
        let mut names = HashMap::<_, Vec<_>>::default();
        let entries = fs::read_dir(directory).into_iter().flatten();
        for name in entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()) {
            let spellings = names.entry(path::fold(&name)).or_default();
            spellings.push(name);
            spellings.sort_unstable();
        }
        Self {
            names,
            modification_time,
            is_racy: age < resolution,
        }
    }

    fn find_name(&self, name: &str) -> Option<String> {
        let spellings = self.names.get(&path::fold(name))?;
        let exact = spellings.iter().find(|spelling| *spelling == name);
        exact.or(spellings.first()).cloned()
    }
}
