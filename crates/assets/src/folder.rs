//! The files under the asset root, on disk or embedded.

use std::{
    borrow::Cow,
    env, fs,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use parking_lot::RwLock;

use crate::{listing::ListingCache, path};

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: u64 = 2 << 30;

pub(crate) struct Folder {
    pub root: PathBuf,
    /// By folded path.
    pub embedded: RwLock<HashMap<String, &'static [u8]>>,
    listings: ListingCache,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root: std::path::absolute(&root).unwrap_or(root),
            embedded: RwLock::default(),
            listings: ListingCache::default(),
        }
    }

    /// The asset path of a path that is relative to the root, or absolute and under it.
    pub fn asset_path(&self, file: &Path) -> Option<String> {
        let relative = file.strip_prefix(&self.root).unwrap_or(file);
        path::join("", &relative.to_string_lossy())
    }

    pub fn embedded(&self, file: &str) -> Option<&'static [u8]> {
        self.embedded.read().get(&path::fold(file)).copied()
    }

    /// The path as the disk spells it, if the file is there.
    pub fn on_disk(&self, file: &str) -> Option<String> {
        self.resolve_path(file, |directory, name| {
            if directory.join(name).exists() {
                Some(name.to_owned())
            } else {
                self.listings.find_name(directory, name)
            }
        })
    }

    /// Returns false if two paths that differ only in case name separate files.
    pub fn is_same_file(&self, first: &str, second: &str) -> bool {
        let find_name = |directory: &Path, name: &str| self.listings.find_name(directory, name);
        self.resolve_path(first, find_name) == self.resolve_path(second, find_name)
    }

    /// Replaces each component of `file` with the entry of its directory that `find_name` returns.
    fn resolve_path(
        &self,
        file: &str,
        find_name: impl Fn(&Path, &str) -> Option<String>,
    ) -> Option<String> {
        let mut resolved = String::new();
        for component in file.split('/') {
            let name = find_name(&self.root.join(&resolved), component)?;
            resolved = path::join(&resolved, &name)?;
        }
        self.root.join(&resolved).is_file().then_some(resolved)
    }

    /// Reads a file that [`on_disk`](Self::on_disk) found.
    pub fn read(&self, file: &str) -> crate::LoadResult<Cow<'static, [u8]>> {
        let real = self.root.join(file).canonicalize()?;
        if !real.starts_with(self.root.canonicalize()?) {
            return Err("it is a link that leads outside the asset root".into());
        }
        if real.metadata()?.len() > MAX_FILE_SIZE {
            return Err(format!("it is over the limit of {} GiB", MAX_FILE_SIZE >> 30).into());
        }
        Ok(fs::read(real)?.into())
    }
}

/// The `assets` folder of the running program, whatever the working directory.
pub(crate) fn find_root() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let beside = program.with_file_name("assets");
    if beside.is_dir() {
        return beside;
    }
    // Cargo sets this for `run` and `test`. A build started directly lies inside its project.
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let mut projects = (package.iter().flat_map(|package| package.ancestors()))
        .chain(program.ancestors())
        .filter(|folder| folder.join("Cargo.toml").is_file());
    let project = projects.find(|project| project.join("assets").is_dir());
    project
        .or(package.as_deref())
        .map_or(beside, |project| project.join("assets"))
}
