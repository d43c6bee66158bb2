//! The file around the game's data: magic number, checksum and header.

mod binary;
mod json;

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader},
    path::Path,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};

pub use json::write_members;

use crate::{ErrorKind, Format, Metadata, SaveInfo, disk, originals};

const CONTAINER_VERSION: u32 = 1;
/// Listing reads no more than this of a file.
const LARGEST_HEADER: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// Milliseconds since 1970.
    pub saved_at: u64,
    pub slot: String,
    pub metadata: BTreeMap<String, String>,
    #[serde(with = "thumbnail")]
    pub thumbnail: Vec<u8>,
}

impl Header {
    pub fn into_info(self, format: Format) -> SaveInfo {
        let saved_at = UNIX_EPOCH.checked_add(Duration::from_millis(self.saved_at));
        SaveInfo {
            format,
            version: self.version,
            saved_at: saved_at.unwrap_or(UNIX_EPOCH),
            metadata: Metadata {
                fields: self.metadata,
                thumbnail: self.thumbnail,
            },
        }
    }

    pub fn check_version(&self, supported: u32) -> Result<(), ErrorKind> {
        match self.version {
            found if found > supported => Err(ErrorKind::NewerGame { found, supported }),
            _ => Ok(()),
        }
    }
}

pub fn now() -> u64 {
    let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
    since_1970.map_or(0, |time| time.as_millis() as u64)
}

pub struct Save {
    pub format: Format,
    pub header: Header,
    /// MessagePack.
    pub data: Vec<u8>,
}

impl Save {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, ErrorKind> {
        let (format, header) = verify(&bytes)?;
        let data = match format {
            Format::Binary => binary::data(bytes),
            Format::Json => json::data(&bytes)?,
        };
        Ok(Self {
            format,
            header,
            data,
        })
    }

    /// Replaces the save at `path` and keeps the old one, unless that is past version `newest`.
    pub fn write(self, path: &Path, newest: u32) -> Result<(), ErrorKind> {
        let bytes = match self.format {
            Format::Binary => binary::write(&self.header, self.data)?,
            Format::Json => json::write(&self.header, self.data)?,
        };
        let writer = disk::Writer::lock(path)?;
        let old = writer.current()?;
        let backup_path = disk::previous(path);
        let is_old_intact = is_intact(old.as_deref(), newest)?;
        let backup = if !is_old_intact || originals::has_marks() {
            read_backup(&backup_path)?
        } else {
            None
        };
        if !is_old_intact {
            // The previous save stands in for this one, so it must not be a newer game's either.
            is_intact(backup.as_deref(), newest)?;
        }
        if let Some(backup) = &backup {
            originals::preserve_if_marked(path, &backup_path, backup)?;
        }
        let keep = match old {
            Some(old) if is_old_intact => {
                originals::preserve_if_marked(path, path, &old)?;
                Some((backup_path, old))
            }
            Some(old) if disk::damaged(path).exists() => {
                originals::preserve(path, &old)?;
                None
            }
            old => old.map(|old| (disk::damaged(path), old)),
        };
        Ok(writer.replace(&bytes, keep)?)
    }
}

/// A locked backup is an error, since it may be the only good copy. Any other failure leaves nothing
/// to preserve.
fn read_backup(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match disk::read(path) {
        Err(error) if disk::is_locked(&error) => Err(error),
        result => Ok(result.ok()),
    }
}

/// Reads only the start of a file, and so cannot check its checksum.
pub fn read_header(path: &Path) -> Result<(Format, Header), ErrorKind> {
    let mut file = BufReader::new(disk::open(path)?);
    let format = format_of(file.fill_buf()?)?;
    header(format, file)
}

/// Whether there is an undamaged save. One that must be left alone is an error.
fn is_intact(bytes: Option<&[u8]>, newest: u32) -> Result<bool, ErrorKind> {
    match bytes.map(verify) {
        Some(Ok((_, header))) => header.check_version(newest).map(|()| true),
        None | Some(Err(ErrorKind::Damaged(_))) => Ok(false),
        Some(Err(newer)) => Err(newer),
    }
}

/// The checksum comes first, so that damage is never taken for a newer version.
fn verify(bytes: &[u8]) -> Result<(Format, Header), ErrorKind> {
    let format = format_of(bytes)?;
    let matches = match format {
        Format::Binary => binary::checksum_matches(bytes),
        Format::Json => json::checksum_matches(bytes),
    };
    if !matches {
        return Err(ErrorKind::damaged("the checksum does not match"));
    }
    header(format, bytes)
}

fn header(format: Format, file: impl BufRead) -> Result<(Format, Header), ErrorKind> {
    let header = match format {
        Format::Binary => binary::header(file),
        Format::Json => json::header(file),
    };
    Ok((format, header?))
}

fn format_of(start: &[u8]) -> Result<Format, ErrorKind> {
    if start.starts_with(binary::MAGIC) {
        Ok(Format::Binary)
    } else if json::has_magic(start) {
        Ok(Format::Json)
    } else {
        Err(ErrorKind::damaged("the magic number is missing"))
    }
}

fn check_container(version: u32) -> Result<(), ErrorKind> {
    if version > CONTAINER_VERSION {
        return Err(ErrorKind::NewerContainer(version));
    }
    Ok(())
}

fn check_header_size(size: usize) -> Result<(), ErrorKind> {
    if size > LARGEST_HEADER {
        return Err(ErrorKind::Unsupported {
            field: "metadata".into(),
            reason: "with the thumbnail it is larger than the limit of 16 MiB".into(),
        });
    }
    Ok(())
}

/// Base64 in JSON, plain bytes in MessagePack.
pub mod thumbnail {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
        } else {
            serializer.serialize_bytes(bytes)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        if deserializer.is_human_readable() {
            (BASE64_STANDARD.decode(String::deserialize(deserializer)?))
                .map_err(|_| D::Error::custom("the thumbnail is not Base64 text"))
        } else {
            <&[u8]>::deserialize(deserializer).map(<[u8]>::to_vec)
        }
    }
}
