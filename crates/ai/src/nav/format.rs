//! The stored form of a layout, which docs/navigation.md describes.

use super::layout::Parts;
use super::{NavError, NavLayout};

const MAGIC: &[u8; 8] = b"CAMSHNAV";
const VERSION: u32 = 1;

impl NavLayout {
    /// The layout as the contents of a `.navmesh` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = rmp_serde::to_vec(&self.parts).expect("plain data always serialises");
        let checksum = crc32fast::hash(&body);
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &checksum.to_le_bytes(),
            &body,
        ]
        .concat()
    }

    /// Reads the contents of a `.navmesh` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NavError> {
        let refuse = |why: &str| NavError::Format(why.to_owned());
        let mut rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| refuse("it does not start with \"CAMSHNAV\""))?;
        let mut word = || {
            let word;
            (word, rest) = rest
                .split_first_chunk()
                .ok_or_else(|| refuse("it is cut short"))?;
            Ok(u32::from_le_bytes(*word))
        };
        let version = word()?;
        if version != VERSION {
            return Err(refuse(&format!(
                "it has format version {version}, and this program reads version {VERSION}"
            )));
        }
        if word()? != crc32fast::hash(rest) {
            return Err(refuse("it is damaged or cut short: its checksum is wrong"));
        }
        let parts: Parts = rmp_serde::from_slice(rest).map_err(|e| refuse(&e.to_string()))?;
        for (index, piece) in parts.pieces.iter().enumerate() {
            parts.check(index, piece)?;
        }
        if !parts.origin.is_finite() {
            return Err(refuse("its origin is not finite"));
        }
        Ok(Self {
            parts,
            is_rebake: false,
        })
    }
}
