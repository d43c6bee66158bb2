//! The game's data. It always passes through MessagePack, of which JSON is a lossless view, so a
//! type behaves the same in both formats and in migrations.

mod check;
mod ignored;
mod json;

use std::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};

pub use check::check;
pub use json::{from_json, to_json};

use crate::{ErrorKind, Format};

/// The deepest nesting that a save may have. serde_json reads 127 levels.
const DEEPEST: u8 = 120;

pub fn encode<T: Serialize + ?Sized>(value: &T, format: Format) -> Result<Vec<u8>, ErrorKind> {
    check(value, format)?;
    let mut bytes = Vec::new();
    let mut serializer = rmp_serde::Serializer::new(&mut bytes)
        .with_struct_map()
        .with_human_readable();
    (value.serialize(&mut serializer)).map_err(|error| ErrorKind::Unsupported {
        field: ".".into(),
        reason: error.to_string(),
    })?;
    Ok(bytes)
}

/// Returns the value, and the paths of the stored fields that `T` does not have.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, Vec<String>), ErrorKind> {
    let deserializer = || {
        let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable();
        deserializer.set_max_depth(usize::from(DEEPEST) + 8);
        deserializer
    };
    // Tracking the field's path is slow, so it is done only to explain a failure.
    ignored::deserialize(&mut deserializer()).map_err(|error| {
        let explained = serde_path_to_error::deserialize::<_, T>(&mut deserializer()).err();
        ErrorKind::Mismatch {
            field: explained.map_or(".".into(), |explained| explained.path().to_string()),
            reason: error.to_string(),
        }
    })
}

pub fn unsupported(error: serde_path_to_error::Error<impl Display>) -> ErrorKind {
    ErrorKind::Unsupported {
        field: error.path().to_string(),
        reason: error.inner().to_string(),
    }
}
