mod parse;

use std::{
    marker::PhantomData,
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};

use self::parse::{Parsed, fill_missing_keys, parse_settings};
use crate::{
    Error, ErrorKind, Format, Result, data, disk, error::naming, location::Location, names,
    originals,
};

/// A JSON file of settings or key bindings that people may edit.
///
/// Give `T` the attribute `#[serde(default)]`, so that a file may leave settings out.
#[derive(Debug)]
pub struct SettingsFile<T> {
    location: Location,
    settings: PhantomData<fn() -> T>,
}

/// The result of [`SettingsFile::load_with_report`].
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedSettings<T> {
    /// The settings, or `None` if the file is missing or blank, or is invalid and has no valid backup.
    pub data: Option<T>,
    /// The first mistake in the file, as an [`ErrorKind::Mistake`] with its line.
    pub recovered_from: Option<Error>,
}

impl<T: Serialize + DeserializeOwned> SettingsFile<T> {
    /// The file `name.json` in the system's usual folder for this game's settings. Tests, headless
    /// runs and replays are redirected as for [`Saves::new`](crate::Saves::new).
    pub fn new(game: &str, name: &str) -> Result<Self> {
        let file_name = names::slot_stem(name) + ".json";
        Ok(Self {
            location: Location::for_game(dirs::config_dir(), game, &file_name)?,
            settings: PhantomData,
        })
    }

    /// The file at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            location: Location::Explicit(path.into()),
            settings: PhantomData,
        }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        self.location.get_path()
    }

    /// The settings, or `None` if there are none.
    ///
    /// A mistake in the file is logged, and gives the last good values.
    /// [`load_with_report`](Self::load_with_report) also returns it.
    pub fn load(&self) -> Result<Option<T>> {
        Ok(self.load_with_report()?.data)
    }

    /// Like [`load`](Self::load), with the mistake for the game to show. Only an I/O failure is an error.
    ///
    /// An unknown key leaves the file's other values in force. Any other mistake gives the settings
    /// that the game last saved.
    pub fn load_with_report(&self) -> Result<LoadedSettings<T>> {
        let path = self.location.resolve()?.path;
        let bytes = naming(path, || {
            Ok(disk::if_present(originals::read_or_mark(path))?)
        })?;
        let (data, mistake) = recover_settings(path, &bytes.unwrap_or_default());
        let recovered_from = mistake.map(|mistake| mistake.at(path));
        if let Some(error) = &recovered_from {
            log::warn!("{error}; using the last good settings");
        }
        Ok(LoadedSettings {
            data,
            recovered_from,
        })
    }

    /// Stores the settings. A file with a mistake is first preserved as `NAME.json.CHECKSUM.original`.
    ///
    /// A file that already loads as `settings` is left as its owner wrote it.
    pub fn save(&self, settings: &T) -> Result {
        let path = self.location.resolve()?.path;
        naming(path, || {
            let new = print(settings)?;
            let writer = disk::Writer::lock(path)?;
            let old = writer.current()?.unwrap_or_default();
            let is_unchanged = |current: &T| print(current).is_ok_and(|text| text == new);
            match parse_settings(&old) {
                Parsed::Valid(settings) | Parsed::UnknownKeys { settings, .. }
                    if is_unchanged(&settings) => {}
                Parsed::Blank => writer.replace(&new, None)?,
                Parsed::Valid(_) => {
                    originals::preserve_if_marked(path, path, &old)?;
                    writer.replace(&new, Some((disk::previous(path), old)))?;
                }
                Parsed::UnknownKeys { .. } | Parsed::Invalid(_) => {
                    originals::preserve(path, &old)?;
                    writer.replace(&new, None)?;
                }
            }
            let last_good_path = disk::get_last_good_path(path);
            if !disk::read(&last_good_path).is_ok_and(|last_good| last_good == new) {
                disk::write_atomically(&last_good_path, &new)?;
            }
            Ok(())
        })
    }
}

/// Returns the best settings for the file at `path`, which holds `bytes`, and its mistake.
fn recover_settings<T: Serialize + DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
) -> (Option<T>, Option<ErrorKind>) {
    match parse_settings(bytes) {
        Parsed::Blank => (None, None),
        Parsed::Valid(settings) => (Some(settings), None),
        Parsed::UnknownKeys {
            settings,
            mistake,
            parent_pointers,
        } => {
            let filled = read_last_good(path)
                .and_then(|last_good| fill_missing_keys(bytes, &parent_pointers, &last_good));
            (filled.or(Some(settings)), Some(mistake))
        }
        Parsed::Invalid(mistake) => (read_last_good(path), Some(mistake)),
    }
}

fn read_last_good<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let backup_paths = [disk::get_last_good_path(path), disk::previous(path)];
    (backup_paths.iter()).find_map(|path| match parse_settings(&disk::read(path).ok()?) {
        Parsed::Valid(settings) | Parsed::UnknownKeys { settings, .. } => Some(settings),
        Parsed::Blank | Parsed::Invalid(_) => None,
    })
}

fn print<T: Serialize + DeserializeOwned>(settings: &T) -> Result<Vec<u8>, ErrorKind> {
    data::check(settings, Format::Json)?;
    let mut text = Vec::new();
    serde_path_to_error::serialize(settings, &mut serde_json::Serializer::pretty(&mut text))
        .map_err(data::unsupported)?;
    text.push(b'\n');
    // The game must be able to load what it saves.
    serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(&text))
        .map_err(data::unsupported)?;
    Ok(text)
}
