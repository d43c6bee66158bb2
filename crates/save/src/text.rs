//! JSON as people write it.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::ErrorKind;

/// The text of a JSON file, refusing a syntax error, or a repeated key that a parser would drop.
pub fn decode(bytes: &[u8]) -> Result<String, ErrorKind> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let reason = "not Unicode text; save the file as UTF-8";
        return Err(mistake_at(&text, offset, reason));
    }
    if !text.trim().is_empty() {
        serde_json::from_str::<UniqueKeys>(&text).map_err(|error| mistake(&text, error))?;
    }
    Ok(text.into_owned())
}

/// The error's message without its position.
pub fn reason(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&place).to_owned()
}

pub fn mistake(text: &str, error: serde_json::Error) -> ErrorKind {
    let mut reason = reason(&error);
    // Column 0 means that the parser had just read the end of the line before.
    let column = error.column().checked_sub(1);
    let line = error.line().saturating_sub(column.is_none().into()).max(1);
    // "Expected value" says little about a comment or a curly quote, so this shows what was found.
    if error.is_syntax()
        && let Some(rest) = (text.lines().nth(line - 1)).and_then(|line| line.get(column?..))
    {
        let found: String = rest.chars().take(20).collect();
        reason += &format!(", at `{}`", found.replace(char::is_control, " "));
    }
    ErrorKind::Mistake { line, reason }
}

pub fn mistake_at(text: &str, offset: usize, reason: impl ToString) -> ErrorKind {
    let before = &text.as_bytes()[..offset];
    ErrorKind::Mistake {
        line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
        reason: reason.to_string(),
    }
}

/// Refuses an integer that needs more than 64 bits, which serde_json would round to a float.
/// `json` must be a result of [`decode`].
pub fn check_integers(json: &str) -> Result<(), ErrorKind> {
    find_oversized_integer(json.trim()).map_or(Ok(()), |integer| {
        let offset = integer.as_ptr().addr() - json.as_ptr().addr();
        let reason = format!("{integer} does not fit in 64 bits");
        Err(mistake_at(json, offset, reason))
    })
}

fn find_oversized_integer(json: &str) -> Option<&str> {
    if json.len() <= i64::MAX.ilog10() as usize {
        return None;
    }
    let members: Vec<&RawValue> = if let Ok(items) = serde_json::from_str(json) {
        items
    } else if let Ok(entries) = serde_json::from_str::<HashMap<String, &RawValue>>(json) {
        entries.into_values().collect()
    } else {
        let number: serde_json::Number = serde_json::from_str(json).ok()?;
        return (number.is_f64() && !json.contains(['.', 'e', 'E'])).then_some(json);
    };
    (members.into_iter())
        .filter_map(|member| find_oversized_integer(member.get()))
        .min_by_key(|integer| integer.as_ptr())
}

/// Any JSON in which no object has a key twice.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}
