mod folder;
mod migrations;

use std::path::{Path, PathBuf};

use serde::{Serialize, de::DeserializeOwned};

use self::{folder::Folder, migrations::Migrations};
use crate::{
    ErrorKind, Format, Loaded, Metadata, MigrationError, PendingSave, Result, Slot, Value,
    background,
    container::{self, Header, Save},
    data, disk,
    error::naming,
    location::Location,
    originals::{self, Fingerprint},
    packed, wait_for_saves,
};

/// A game's save slots.
///
/// Calls take effect in order: those that read or write wait for earlier background saves, and so
/// does dropping this.
pub struct Saves {
    location: Location,
    encoding: Encoding,
    migrations: Migrations,
}

/// How new saves are written, on whichever thread.
#[derive(Clone, Copy)]
struct Encoding {
    format: Format,
    version: u32,
}

impl Saves {
    /// The slots in the system's usual folder for this game, which the first save creates.
    ///
    /// In a test they are in an empty temporary directory instead, and in a headless or replayed run
    /// in a temporary copy. `CAMSHAFT_USER_DIR` overrides both.
    ///
    /// ```
    /// // A doctest is a test too.
    /// let saves = camshaft_save::Saves::new("My Game")?;
    /// # if std::env::var_os("CAMSHAFT_USER_DIR").is_none() {
    /// assert!(saves.path("autosave").starts_with(std::env::temp_dir()));
    /// # }
    /// # Ok::<(), camshaft_save::Error>(())
    /// ```
    pub fn new(game: &str) -> Result<Self> {
        Location::for_game(dirs::data_dir(), game, "saves").map(Self::at_location)
    }

    /// The slots in `folder`, which the first save creates.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::at_location(Location::Explicit(folder.into()))
    }

    fn at_location(location: Location) -> Self {
        Self {
            location,
            encoding: Encoding {
                format: Format::default(),
                version: 1,
            },
            migrations: Migrations::default(),
        }
    }

    /// Sets the format of new saves; binary by default.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.encoding.format = format;
        self
    }

    /// Sets the version of the game's data; 1 by default.
    #[must_use]
    pub fn version(mut self, version: u32) -> Self {
        self.encoding.version = version;
        self
    }

    /// Registers the step from version `from` to the next. It sees the `data` that
    /// [`show`](crate::show) prints, whatever the format.
    #[must_use]
    pub fn migration(
        mut self,
        from: u32,
        step: impl Fn(&mut Value) -> Result<(), MigrationError> + Send + Sync + 'static,
    ) -> Self {
        self.migrations.add(from, Box::new(step));
        self
    }

    /// The folder that holds the slots.
    pub fn folder(&self) -> &Path {
        self.location.get_path()
    }

    /// The file of a slot. Any text is a valid name, and none leads out of the folder.
    pub fn path(&self, slot: &str) -> PathBuf {
        Folder(self.folder().into()).path(slot)
    }

    fn resolve_directory(&self) -> Result<Folder> {
        Ok(Folder(self.location.resolve()?.path.into()))
    }

    /// Writes a slot and keeps its previous save. On an error the slot is as it was.
    pub fn save(&self, slot: &str, data: &(impl Serialize + ?Sized)) -> Result {
        self.save_with(slot, data, Metadata::default())
    }

    /// Like [`save`](Self::save), with what a load menu shows.
    pub fn save_with(
        &self,
        slot: &str,
        data: &(impl Serialize + ?Sized),
        metadata: Metadata,
    ) -> Result {
        wait_for_saves();
        let path = self.resolve_directory()?.path(slot);
        self.encoding.write(&path, slot, data, metadata)?;
        background::clear_background_error(&path);
        Ok(())
    }

    /// Like [`save_with`](Self::save_with), but serialises and writes on another thread.
    pub fn save_in_background(
        &self,
        slot: &str,
        data: impl Serialize + Send + 'static,
        metadata: Metadata,
    ) -> PendingSave {
        let (encoding, path, slot) = (self.encoding, self.path(slot), slot.to_owned());
        let sandbox = self.location.resolve().map(|resolved| resolved.sandbox);
        PendingSave::start(path.clone(), move || {
            let _sandbox = sandbox?;
            encoding.write(&path, &slot, &data, metadata)
        })
    }

    /// Reads a slot and migrates it. If it is damaged, this gives its previous save and says so in
    /// [`Loaded::recovered_from`]. No file is changed.
    ///
    /// If this fails or has [`Loaded::ignored_fields`], the next save of the slot preserves the file
    /// as `NAME.save.CHECKSUM.original`.
    pub fn load<T: DeserializeOwned>(&self, slot: &str) -> Result<Loaded<T>> {
        wait_for_saves();
        let latest = self.resolve_directory()?.path(slot);
        let ((save, fingerprint), recovered_from) = folder::read_or_previous(&latest, read_save)?;
        let path = match &recovered_from {
            Some(error) => {
                log::warn!("{error}; loading the previous save");
                disk::previous(&latest)
            }
            None => latest,
        };
        let (data, ignored_fields) = naming(&path, || {
            save.header.check_version(self.encoding.version)?;
            let versions = save.header.version..self.encoding.version;
            let migrated = self.migrations.run(save.data, versions)?;
            packed::with_source(Some(fingerprint), || data::decode(&migrated))
        })
        .inspect_err(|_| fingerprint.mark_incomplete())?;
        if !ignored_fields.is_empty() {
            fingerprint.mark_incomplete();
            let fields = ignored_fields.join("`, `");
            log::warn!("{}: ignored the stored fields `{fields}`", path.display());
        }
        Ok(Loaded {
            data,
            info: save.header.into_info(save.format),
            recovered_from,
            ignored_fields,
        })
    }

    /// Whether a slot has been saved.
    pub fn exists(&self, slot: &str) -> bool {
        wait_for_saves();
        let path = self.path(slot);
        path.exists() || disk::previous(&path).exists()
    }

    /// Every slot, the latest first. Only headers are read.
    pub fn list(&self) -> Result<Vec<Slot>> {
        wait_for_saves();
        self.resolve_directory()?.list()
    }

    /// Removes a slot and its previous save, if they exist. Preserved originals stay.
    pub fn delete(&self, slot: &str) -> Result {
        wait_for_saves();
        let path = self.resolve_directory()?.path(slot);
        naming(&path, || Ok(disk::Writer::lock(&path)?.delete()?))
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        wait_for_saves();
    }
}

/// Reads a save for a load, and marks it if it is unreadable.
fn read_save(path: &Path) -> Result<(Save, Fingerprint), ErrorKind> {
    let bytes = originals::read_or_mark(path)?;
    let fingerprint = Fingerprint::compute(&bytes);
    let save = Save::parse(bytes).inspect_err(|_| fingerprint.mark_incomplete())?;
    Ok((save, fingerprint))
}

impl Encoding {
    fn write(
        self,
        path: &Path,
        slot: &str,
        data: &(impl Serialize + ?Sized),
        metadata: Metadata,
    ) -> Result {
        naming(path, || {
            let save = Save {
                format: self.format,
                header: Header {
                    version: self.version,
                    saved_at: container::now(),
                    slot: slot.to_owned(),
                    metadata: metadata.fields,
                    thumbnail: metadata.thumbnail,
                },
                data: data::encode(data, self.format)?,
            };
            save.write(path, self.version)
        })
    }
}
