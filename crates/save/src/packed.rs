use std::{cell::Cell, sync::OnceLock};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned},
};

use crate::{ErrorKind, Format, data, originals::Fingerprint};

thread_local! {
    /// The file that this thread is loading.
    static CURRENT_SOURCE: Cell<Option<Fingerprint>> = const { Cell::new(None) };
}

/// Runs `decode`, during which each [`Packed`] that is deserialised records `source` as its file.
pub(crate) fn with_source<R>(source: Option<Fingerprint>, decode: impl FnOnce() -> R) -> R {
    let outer_source = CURRENT_SOURCE.replace(source);
    let result = decode();
    CURRENT_SOURCE.set(outer_source);
    result
}

/// A part of a save that is decoded later, or never: one whose type is not known at first, say.
///
/// It is saved exactly as the value in it would be.
#[derive(Clone, Debug)]
pub struct Packed {
    bytes: Vec<u8>,
    source: Option<Fingerprint>,
    ignored_fields: OnceLock<Vec<String>>,
}

impl Packed {
    /// Encodes a value, refusing what a binary save would.
    pub fn new(value: &(impl Serialize + ?Sized)) -> Result<Self, ErrorKind> {
        data::encode(value, Format::Binary).map(|bytes| Self::from_bytes(bytes, None))
    }

    /// Returns the error that [`new`](Self::new) would, without encoding the value.
    pub fn validate(value: &(impl Serialize + ?Sized)) -> Result<(), ErrorKind> {
        data::check(value, Format::Binary)
    }

    fn from_bytes(bytes: Vec<u8>, source: Option<Fingerprint>) -> Self {
        Self {
            bytes,
            source,
            ignored_fields: OnceLock::new(),
        }
    }

    /// Decodes the value. If that fails or ignores a field, later saves preserve the source file.
    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T, ErrorKind> {
        let decoded = with_source(self.source, || data::decode(&self.bytes));
        let (value, ignored_fields) = decoded.inspect_err(|_| self.preserve_source())?;
        if !ignored_fields.is_empty() {
            self.preserve_source();
        }
        self.ignored_fields.get_or_init(|| ignored_fields);
        Ok(value)
    }

    /// The fields that the first successful [`unpack`](Self::unpack) ignored, or `None` before it.
    pub fn get_ignored_fields(&self) -> Option<&[String]> {
        self.ignored_fields.get().map(Vec::as_slice)
    }

    /// Makes later saves preserve the file that this was loaded from, if any.
    pub fn preserve_source(&self) {
        if let Some(source) = self.source {
            source.mark_incomplete();
        }
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut source = rmp_serde::Deserializer::from_read_ref(&self.bytes);
        serde_transcode::transcode(&mut source, serializer)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bytes = Vec::new();
        serde_transcode::transcode(deserializer, &mut rmp_serde::Serializer::new(&mut bytes))
            .map_err(de::Error::custom)?;
        Ok(Self::from_bytes(bytes, CURRENT_SOURCE.get()))
    }
}
