//! Saves as plain JSON and back, for tools that do not know the game's types.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    ErrorKind, Format, Result,
    container::{self, Header, Save, thumbnail},
    data, disk,
    error::naming,
    text,
};

/// That very file, of either format, as JSON with its `version` and `data`.
///
/// Nothing is migrated, and a damaged file is an error even if its slot has a previous save.
pub fn show(file: impl AsRef<Path>) -> Result<String> {
    naming(file.as_ref(), || {
        let save = Save::parse(disk::read(file.as_ref())?)?;
        let mut json = Vec::new();
        writeln!(json, "{{\n  \"format\": {},", crate::json!(save.format))?;
        container::write_members(&save.header, &save.data, &mut json)?;
        String::from_utf8(json).map_err(ErrorKind::damaged)
    })
}

/// Writes what [`show`] prints, or an edited JSON save, as a binary save, as safely as a game does.
///
/// Only `version` and `data` are required.
pub fn pack(json_file: impl AsRef<Path>, file: impl AsRef<Path>) -> Result {
    let document: Document = naming(json_file.as_ref(), || {
        let json = text::decode(&fs::read(&json_file)?)?;
        text::check_integers(&json)?;
        serde_json::from_str(&json).map_err(|error| text::mistake(&json, error))
    })?;
    let save = Save {
        format: Format::Binary,
        header: Header {
            version: document.version,
            saved_at: document.saved_at,
            slot: document.slot,
            metadata: document.metadata,
            thumbnail: document.thumbnail,
        },
        data: document.data,
    };
    naming(file.as_ref(), || save.write(file.as_ref(), u32::MAX))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `version` and `data`")]
struct Document {
    version: u32,
    #[serde(deserialize_with = "data::from_json")]
    data: Vec<u8>,
    #[serde(default = "container::now")]
    saved_at: u64,
    #[serde(default)]
    slot: String,
    #[serde(default)]
    metadata: BTreeMap<String, String>,
    #[serde(default, with = "thumbnail")]
    thumbnail: Vec<u8>,
    // These describe the file that the JSON came from.
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    #[serde(default, rename = "container")]
    _container: IgnoredAny,
    #[serde(default, rename = "camshaft_save")]
    _checksum: IgnoredAny,
}
