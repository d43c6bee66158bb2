use std::{
    borrow::Cow,
    fmt::Display,
    path::Path,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

use crate::{
    AssetError, Handle, LoadResult,
    origin::{Origin, Report},
    path,
    store::Shared,
};

/// More warnings than this from one file say nothing new.
const MAX_WARNINGS: usize = 100;

/// A loader's way to its file, and to the files that it names. Nothing outside the asset root
/// can be reached through it, and whatever is read through it is watched for hot reload.
pub struct Source<'a> {
    store: &'a Arc<Shared>,
    path: &'a Arc<str>,
    /// When reloading, the warnings of the asset that would be replaced.
    previous: Option<Vec<String>>,
    notes: Mutex<Notes>,
}

/// What a load found out besides the asset.
#[derive(Default)]
pub(crate) struct Notes {
    /// The folded paths of the files that were read or looked for.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
    pub dependencies: Vec<Weak<Origin>>,
    /// Why a reload that went through should still not replace the asset.
    pub damage: Option<String>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(
        store: &'a Arc<Shared>,
        path: &'a Arc<str>,
        previous: Option<Vec<String>>,
    ) -> Self {
        Self {
            store,
            path,
            previous,
            notes: Mutex::default(),
        }
    }

    pub(crate) fn into_notes(self) -> Notes {
        self.notes.into_inner()
    }

    /// The file being loaded, from the asset root, with forward slashes.
    pub fn path(&self) -> &str {
        self.path
    }

    /// The file's contents.
    pub fn bytes(&self) -> LoadResult<Cow<'static, [u8]>> {
        self.read(self.path)
    }

    /// The file's contents as text: UTF-8, or UTF-16 with a byte order mark.
    pub fn text(&self) -> LoadResult<String> {
        let bytes = self.bytes()?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            return Err("it is not UTF-8 text".into());
        }
        Ok(text.into_owned())
    }

    /// The contents of another file, given by its path from the asset root.
    pub fn read(&self, file: &str) -> LoadResult<Cow<'static, [u8]>> {
        let folder = &self.store.folder;
        let file = path::join("", file).ok_or("it is outside the asset root")?;
        let embedded = folder.embedded(&file);
        if let (Some(bytes), None) = (embedded, &self.store.watcher) {
            return Ok(bytes.into());
        }
        self.watch(&file);
        let Some(spelt) = folder.on_disk(&file) else {
            let missing = || format!("there is no such file in {}", folder.root.display());
            return Ok(embedded.ok_or_else(missing)?.into());
        };
        if spelt != file {
            self.watch(&spelt);
        }
        let bytes = folder.read(&spelt)?;
        // An editor has emptied the file and has yet to write it.
        if self.previous.is_some() && bytes.is_empty() {
            return Err("it is empty".into());
        }
        Ok(bytes)
    }

    /// The path from the asset root of the file that this one calls `reference`.
    ///
    /// Either slash will do, and case does not matter. A file that is not where the reference
    /// says is looked for by name beside this one and in the usual texture folders.
    pub fn find(&self, reference: &str) -> LoadResult<String> {
        self.find_from(self.path, reference)
    }

    /// Like [`find`](Self::find), for a reference made by another file, `from`.
    pub fn find_from(&self, from: &str, reference: &str) -> LoadResult<String> {
        let local = reference.strip_prefix("file://").unwrap_or(reference);
        if local.contains("://") {
            return Err(format!("{reference} is a URL, and only local files are read").into());
        }
        let folder = &self.store.folder;
        let absolute = Some(Path::new(local)).filter(|path| path.is_absolute());
        let mut places = Vec::from_iter(absolute.and_then(|path| folder.asset_path(path)));
        places.extend(path::candidates(from, local));
        for place in places {
            if let Some(spelt) = folder.on_disk(&place) {
                return Ok(spelt);
            } else if folder.embedded(&place).is_some() {
                return Ok(place);
            }
            self.watch(&place);
        }
        Err(match path::join(path::split(from).0, local) {
            Some(_) => format!("{reference} was not found"),
            None => format!("{reference} is outside the asset root, and no copy was found inside"),
        }
        .into())
    }

    /// Starts loading another asset, given by its path from the asset root. This one counts as
    /// loaded, for groups and blocking loads, only when that one has ended too.
    pub fn load<T: Send + Sync + 'static>(&self, file: &str) -> Handle<T> {
        let handle = self.store.load::<T>(Path::new(file));
        (self.notes.lock().dependencies).extend(handle.origin().map(Arc::downgrade));
        handle
    }

    /// Warns that a part of the asset could not be loaded, and gives a failed handle for it.
    pub fn failed<T>(&self, cause: impl Display) -> Handle<T> {
        self.warn(&cause);
        let handle = Handle::making(self.path.clone());
        let error = AssetError {
            path: self.path.clone(),
            cause: cause.to_string(),
        };
        handle.finish(
            None,
            Report {
                error: Some(error),
                ..Report::default()
            },
        );
        handle
    }

    /// Notes a fault that the asset loads in spite of.
    pub fn warn(&self, message: impl Display) {
        let warnings = &mut self.notes.lock().warnings;
        if warnings.len() < MAX_WARNINGS {
            let warning = format!("{}: {message}", self.path);
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }

    /// Notes a broken side file. That is a warning, but a reload that newly meets it keeps the last
    /// good asset, as a broken edit of the main file would.
    pub fn damaged(&self, message: impl Display) {
        let warning = format!("{}: {message}", self.path);
        if self
            .previous
            .as_ref()
            .is_some_and(|previous| !previous.contains(&warning))
        {
            self.notes.lock().damage = Some(message.to_string());
        }
        self.warn(message);
    }

    fn watch(&self, file: &str) {
        if let Some(watcher) = &self.store.watcher {
            watcher.watch(&self.store.folder.root, file);
            self.notes.lock().files.push(path::fold(file));
        }
    }
}
