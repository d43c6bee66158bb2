//! Replacing files so that a crash at any moment leaves the old contents or the new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

/// The largest file that is read or written.
pub const LARGEST_FILE: u64 = 1 << 30;

/// The file that writers lock on Windows, where a directory cannot be locked.
pub const LOCK_FILE_NAME: &str = ".lock";
const RETRY_COUNT: u32 = 40;
const RETRY_INTERVAL: Duration = Duration::from_millis(25);

/// Where the previous good contents of `path` are kept.
pub fn previous(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Where contents of `path` that could not be read are kept once it is replaced.
pub fn damaged(path: &Path) -> PathBuf {
    path.with_added_extension("damaged")
}

/// Returns the path of the copy of the settings that the game last saved at `path`.
pub fn get_last_good_path(path: &Path) -> PathBuf {
    path.with_added_extension("last-good")
}

/// Whether the file may be intact, but another program holds it or its permissions deny access.
pub fn is_locked(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const ERROR_LOCK_VIOLATION: i32 = 33;
    let code = error.raw_os_error();
    error.kind() == io::ErrorKind::PermissionDenied
        || cfg!(windows) && matches!(code, Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION))
}

/// Retries `operation` for up to a second on Windows, where virus scanners, indexers and
/// synchronisation programs hold files open briefly.
pub fn retry_while_locked<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..RETRY_COUNT {
        match operation() {
            Err(error) if cfg!(windows) && is_locked(&error) => thread::sleep(RETRY_INTERVAL),
            result => return result,
        }
    }
    operation()
}

pub fn open(path: &Path) -> io::Result<File> {
    retry_while_locked(|| check_readable(path).and_then(|()| File::open(path)))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    retry_while_locked(|| check_readable(path).and_then(|()| fs::read(path)))
}

/// Creates or replaces a file. The caller holds the [`Writer`] of its directory.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    Aside::write(path, contents)?.rename()
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    if_present(retry_while_locked(|| fs::remove_file(path))).map(drop)
}

fn check_readable(path: &Path) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    check_size(metadata.len())
}

fn check_size(size: u64) -> io::Result<()> {
    if size > LARGEST_FILE {
        return Err(io::Error::other("larger than the limit of 1 GiB"));
    }
    Ok(())
}

/// Turns "not found" into `None`.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The sole right, among all threads and processes, to change one file. The system takes it back
/// if the process dies.
pub struct Writer<'a> {
    path: &'a Path,
    _lock: File,
}

impl<'a> Writer<'a> {
    /// Makes the file's folder and waits for other writers in it.
    pub fn lock(path: &'a Path) -> io::Result<Self> {
        let folder = folder_of(path);
        create_folder(folder)?;
        let lock = if cfg!(windows) {
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            retry_while_locked(|| options.open(folder.join(LOCK_FILE_NAME)))?
        } else {
            File::open(folder)?
        };
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub fn current(&self) -> io::Result<Option<Vec<u8>>> {
        if_present(read(self.path))
    }

    /// Replaces the file, after putting `keep`'s bytes at `keep`'s path.
    pub fn replace(&self, contents: &[u8], keep: Option<(PathBuf, Vec<u8>)>) -> io::Result<()> {
        check_size(contents.len() as u64)?;
        // Both are written before either is renamed, so that a full disk changes nothing.
        let new = Aside::write(self.path, contents)?;
        if let Some((path, old)) = keep {
            write_atomically(&path, &old)?;
        }
        new.rename()
    }

    /// Removes the file last, so that a crash cannot bring back its previous contents.
    pub fn delete(self) -> io::Result<()> {
        for path in [damaged(self.path), previous(self.path), self.path.into()] {
            remove_if_present(&aside(&path))?;
            remove_if_present(&path)?;
        }
        sync_folder(folder_of(self.path))
    }
}

/// New contents that are on the disk beside the file that they will replace.
struct Aside {
    target: PathBuf,
}

impl Aside {
    fn write(target: &Path, contents: &[u8]) -> io::Result<Self> {
        // Renaming over a link would cut it from the file that the user keeps elsewhere.
        let resolved = if_present(retry_while_locked(|| fs::canonicalize(target)))?;
        let target = resolved.unwrap_or_else(|| target.into());
        let this = Self { target };
        remove_if_present(&aside(&this.target))?;
        let mut file = retry_while_locked(|| File::create_new(aside(&this.target)))?;
        file.write_all(contents)?;
        file.sync_all()?;
        Ok(this)
    }

    fn rename(self) -> io::Result<()> {
        retry_while_locked(|| fs::rename(aside(&self.target), &self.target))?;
        sync_folder(folder_of(&self.target))
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        // Already gone after a rename; a leftover is removed by the next write.
        let _ = fs::remove_file(aside(&self.target));
    }
}

fn aside(path: &Path) -> PathBuf {
    path.with_added_extension("writing")
}

fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// Like `create_dir_all`, but each new folder's entry is on the disk too.
fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| *folder != Path::new("") && !folder.exists();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    (missing.into_iter()).try_for_each(|new| sync_folder(folder_of(new)))
}

#[cfg(not(windows))]
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder)?.sync_all() {
        // Some network and shared file systems cannot sync a folder.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        other => other,
    }
}

#[cfg(windows)]
fn sync_folder(folder: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let mut options = File::options();
    options.write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    // Not every file system lets a folder be flushed, and the rename has happened either way.
    let _ = options.open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
