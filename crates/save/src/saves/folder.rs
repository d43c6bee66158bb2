use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use crate::{Error, ErrorKind, Result, Slot, container, disk, error::naming, names::slot_stem};

/// A folder of slots.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self, slot: &str) -> PathBuf {
        // A file that a player copied or renamed goes by its own name.
        let stem = slot_stem(slot);
        let is_own_stem = stem != slot
            && (["save", "save.bak"].iter())
                .any(|extension| self.has_entry(&format!("{slot}.{extension}")));
        self.file(if is_own_stem { slot } else { &stem })
    }

    /// Whether the directory has an entry with exactly this name. It is listed only if the file
    /// system ignores case and does not report the stored name.
    fn has_entry(&self, name: &str) -> bool {
        let exists = |name: &str| self.0.join(name).symlink_metadata().is_ok();
        let has_name = |path: &Path| path.file_name() == Some(name.as_ref());
        if !has_name(name.as_ref()) || !exists(name) {
            return false;
        }
        let is_case_sensitive = !exists(&name.to_ascii_uppercase());
        is_case_sensitive
            || cfg!(windows)
                && fs::canonicalize(self.0.join(name)).is_ok_and(|path| has_name(&path))
            || fs::read_dir(&self.0)
                .is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() == name))
    }

    pub fn list(&self) -> Result<Vec<Slot>> {
        let stems = naming(&self.0, || Ok(self.stems()?))?;
        let slot = |stem: &String| {
            let mut name = stem.clone();
            let header = read_or_previous(&self.file(stem), container::read_header);
            let info = header.map(|((format, header), _)| {
                if slot_stem(&header.slot) == *stem && !stems.contains(&header.slot) {
                    name.clone_from(&header.slot);
                }
                header.into_info(format)
            });
            Slot { name, info }
        };
        let mut slots: Vec<_> = stems.iter().map(slot).collect();
        slots.sort_by_key(|slot| Reverse(slot.info.as_ref().ok().map(|info| info.saved_at)));
        Ok(slots)
    }

    fn file(&self, stem: &str) -> PathBuf {
        self.0.join(format!("{stem}.save"))
    }

    fn stems(&self) -> io::Result<BTreeSet<String>> {
        let mut stems = BTreeSet::new();
        for entry in disk::if_present(fs::read_dir(&self.0))?
            .into_iter()
            .flatten()
        {
            let name = entry?.file_name();
            let name = name.to_str().unwrap_or_default();
            let latest = name.strip_suffix(".bak").unwrap_or(name);
            stems.extend(latest.strip_suffix(".save").map(str::to_owned));
        }
        Ok(stems)
    }
}

/// Reads a slot's file, or else its previous save along with what is wrong with the file.
pub fn read_or_previous<T>(
    path: &Path,
    read: impl Fn(&Path) -> Result<T, ErrorKind>,
) -> Result<(T, Option<Error>)> {
    match read(path) {
        Ok(latest) => Ok((latest, None)),
        Err(newer @ ErrorKind::NewerContainer(_)) => Err(newer.at(path)),
        // The file is not damaged, so its backup would silently be older progress.
        Err(ErrorKind::Io(error)) if disk::is_locked(&error) => Err(ErrorKind::Io(error).at(path)),
        Err(fault) => match read(&disk::previous(path)) {
            Ok(previous) => Ok((previous, Some(fault.at(path)))),
            Err(_) => Err(fault.at(path)),
        },
    }
}
