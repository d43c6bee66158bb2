use std::{collections::BTreeMap, time::SystemTime};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How a save is stored. Loading takes either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Small and fast.
    #[default]
    Binary,
    /// Readable. It cannot hold NaN or infinity.
    Json,
}

/// What a load menu shows of a save.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    /// Whatever the game likes: the level, the time played.
    pub fields: BTreeMap<String, String>,
    /// An image file, usually a small PNG. Empty for none.
    pub thumbnail: Vec<u8>,
}

impl Metadata {
    /// Adds a field.
    #[must_use]
    pub fn field(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.fields.insert(name.into(), value.to_string());
        self
    }

    /// Sets the thumbnail.
    #[must_use]
    pub fn thumbnail(mut self, image_file: Vec<u8>) -> Self {
        self.thumbnail = image_file;
        self
    }
}

/// Everything in a save but its data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveInfo {
    /// How it is stored.
    pub format: Format,
    /// The game's save version when it was written.
    pub version: u32,
    /// When it was written, to the millisecond.
    pub saved_at: SystemTime,
    /// What the game gave with it.
    pub metadata: Metadata,
}

/// One entry of [`Saves::list`](crate::Saves::list).
#[derive(Debug)]
pub struct Slot {
    /// The name to load or delete it by.
    pub name: String,
    /// Its header, or why neither it nor its previous save has a readable one.
    pub info: Result<SaveInfo>,
}

/// A loaded save.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The game's data, migrated to the current version.
    pub data: T,
    /// The header of the file that it came from.
    pub info: SaveInfo,
    /// If this is the slot's previous save: what is wrong with the latest one.
    pub recovered_from: Option<Error>,
    /// The stored non-null fields that `T` does not have, such as `party.health`, without list indices. If
    /// there are any, the next save of the slot preserves this file.
    pub ignored_fields: Vec<String>,
}
