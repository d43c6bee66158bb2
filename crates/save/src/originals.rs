//! Keeps permanent copies of files that a load did not read completely.
//!
//! A load only marks the file, so it never writes. The next save of that file makes the copy.

use std::{
    collections::BTreeSet,
    io,
    path::{self, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::disk;

/// Identifies the contents of a file, wherever later saves move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    length: usize,
    checksum: u32,
}

impl Fingerprint {
    pub fn compute(contents: &[u8]) -> Self {
        Self {
            length: contents.len(),
            checksum: crc32fast::hash(contents),
        }
    }

    /// Makes the next save over a file with these contents preserve it.
    pub fn mark_incomplete(self) {
        with_marks(|marks| marks.contents.insert(self));
    }
}

struct Marks {
    contents: BTreeSet<Fingerprint>,
    /// Files whose contents are unknown, because reading them failed.
    unreadable_paths: BTreeSet<PathBuf>,
}

fn with_marks<R>(access: impl FnOnce(&mut Marks) -> R) -> R {
    static MARKS: Mutex<Marks> = Mutex::new(Marks {
        contents: BTreeSet::new(),
        unreadable_paths: BTreeSet::new(),
    });
    access(&mut MARKS.lock().unwrap_or_else(PoisonError::into_inner))
}

fn to_key(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Reads a file for a load, and marks it if it exists but cannot be read.
pub fn read_or_mark(path: &Path) -> io::Result<Vec<u8>> {
    let result = disk::read(path);
    if (result.as_ref()).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
        with_marks(|marks| marks.unreadable_paths.insert(to_key(path)));
    }
    result
}

/// Whether any load in this process has marked a file.
pub fn has_marks() -> bool {
    with_marks(|marks| !marks.contents.is_empty() || !marks.unreadable_paths.is_empty())
}

/// Preserves `contents`, which were read from `source`, as an original of `path` if they are marked.
pub fn preserve_if_marked(path: &Path, source: &Path, contents: &[u8]) -> io::Result<()> {
    let (key, fingerprint) = (to_key(source), Fingerprint::compute(contents));
    let is_marked = with_marks(|marks| {
        if marks.unreadable_paths.remove(&key) {
            marks.contents.insert(fingerprint);
        }
        marks.contents.contains(&fingerprint)
    });
    if is_marked {
        preserve(path, contents)?;
    }
    Ok(())
}

/// Writes `contents` beside `path` under a name that no later save replaces. The caller holds the
/// writer's lock.
pub fn preserve(path: &Path, contents: &[u8]) -> io::Result<()> {
    let copy = path.with_added_extension(format!("{:08x}.original", crc32fast::hash(contents)));
    if !copy.exists() {
        disk::write_atomically(&copy, contents)?;
        log::warn!(
            "{} was not loaded completely; the original is preserved as {}",
            path.display(),
            copy.display()
        );
    }
    Ok(())
}
