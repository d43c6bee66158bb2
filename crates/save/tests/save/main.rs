//! Tests of `camshaft-save` through its public interface.

mod crashes;
mod damage;
mod isolation;
mod originals;
mod settings;
mod slots;
mod tool;
mod values;
mod versions;

use std::{fs, path::Path};

use camshaft_save::{Format, Saves};
use tempfile::TempDir;

const FORMATS: [Format; 2] = [Format::Binary, Format::Json];

/// Slots in a folder that lasts as long as the first value.
fn scratch(format: Format) -> (TempDir, Saves) {
    let folder = TempDir::new().unwrap();
    let saves = Saves::in_folder(folder.path().join("saves")).format(format);
    (folder, saves)
}

/// Returns the contents of each preserved original in `directory`.
fn read_originals(directory: &Path) -> Vec<Vec<u8>> {
    let paths = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("original".as_ref()))
        .map(|path| fs::read(path).unwrap())
        .collect()
}
