//! Parses a settings file, and locates its mistakes.

use std::{
    cell::Cell,
    collections::HashMap,
    io::{self, Read},
};

use serde::{Serialize, de::DeserializeOwned};
use serde_ignored::Path;
use serde_json::{Value, value::RawValue};
use serde_path_to_error::Segment;

use crate::{ErrorKind, text};

/// The contents of a settings file.
pub enum Parsed<T> {
    Blank,
    Valid(T),
    /// Valid apart from keys that `T` does not have.
    UnknownKeys {
        settings: T,
        /// The first of those keys.
        mistake: ErrorKind,
        /// A JSON pointer to each object that has such a key.
        parent_pointers: Vec<String>,
    },
    Invalid(ErrorKind),
}

pub fn parse_settings<T: DeserializeOwned>(bytes: &[u8]) -> Parsed<T> {
    let text = match text::decode(bytes) {
        Ok(text) if text.trim().is_empty() => return Parsed::Blank,
        Ok(text) => text,
        Err(mistake) => return Parsed::Invalid(mistake),
    };
    let offset = Cell::new(0);
    let mut json = serde_json::Deserializer::from_reader(Tracked(text.as_bytes(), &offset));
    let (mut first_unknown, mut parent_pointers) = (None, Vec::new());
    let mut record_unknown = |path: Path| {
        let reason = format!("there is no setting `{path}`");
        first_unknown.get_or_insert_with(|| text::mistake_at(&text, offset.get(), reason));
        if let Path::Map { parent, .. } = path {
            parent_pointers.push(to_pointer(parent));
        }
    };
    let watched = serde_ignored::Deserializer::new(&mut json, &mut record_unknown);
    match (serde_path_to_error::deserialize(watched), first_unknown) {
        (Ok(settings), None) => Parsed::Valid(settings),
        (Ok(settings), Some(mistake)) => Parsed::UnknownKeys {
            settings,
            mistake,
            parent_pointers,
        },
        // A misspelt key explains a missing one.
        (Err(_), Some(mistake)) => Parsed::Invalid(mistake),
        (Err(error), None) => {
            let offset = offset_of(error.path(), &text);
            Parsed::Invalid(text::mistake_at(&text, offset, text::reason(error.inner())))
        }
    }
}

/// Returns the settings in `bytes`, where each object at `parent_pointers` takes the keys that it
/// lacks from `last_good`. So a misspelt setting keeps its value, rather than being reset.
pub fn fill_missing_keys<T: Serialize + DeserializeOwned>(
    bytes: &[u8],
    parent_pointers: &[String],
    last_good: &T,
) -> Option<T> {
    let mut edited: Value = serde_json::from_str(&text::decode(bytes).ok()?).ok()?;
    let mut last_good = serde_json::to_value(last_good).ok()?;
    for pointer in parent_pointers {
        if let Some(Value::Object(target)) = edited.pointer_mut(pointer)
            && let Some(Value::Object(source)) = last_good.pointer_mut(pointer)
        {
            for (key, value) in source {
                target.entry(key).or_insert_with(|| value.take());
            }
        }
    }
    serde_json::from_value(edited).ok()
}

/// Converts a path to an RFC 6901 pointer.
fn to_pointer(path: &Path) -> String {
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}/{index}", to_pointer(parent)),
        Path::Map { parent, key } => {
            let key = key.replace('~', "~0").replace('/', "~1");
            format!("{}/{key}", to_pointer(parent))
        }
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => to_pointer(parent),
    }
}

/// Where the value at `path` starts. The parser's own position may be on a later line by the time
/// that a type has refused a value.
fn offset_of(path: &serde_path_to_error::Path, text: &str) -> usize {
    let mut value = text.trim_start();
    for segment in path {
        let inner = match segment {
            Segment::Seq { index } => serde_json::from_str::<Vec<&RawValue>>(value)
                .ok()
                .and_then(|items| items.get(*index).copied()),
            Segment::Map { key } | Segment::Enum { variant: key } => {
                let entries = serde_json::from_str::<HashMap<String, &RawValue>>(value);
                entries.ok().and_then(|mut entries| entries.remove(key))
            }
            Segment::Unknown => None,
        };
        let Some(inner) = inner else { break };
        value = inner.get();
    }
    value.as_ptr().addr() - text.as_ptr().addr()
}

/// Tells how far the parser, which asks for one byte at a time, has come.
struct Tracked<'a>(&'a [u8], &'a Cell<usize>);

impl Read for Tracked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(|offset| offset + count);
        Ok(count)
    }
}
