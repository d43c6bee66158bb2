use camshaft_assets::{Assets, LoadResult, Source};
use fontique::Blob;
use skrifa::{
    FontRef,
    raw::{ReadError, TableProvider},
};

/// A TrueType or OpenType file, or a collection of them, for [`TextStyle::font`](crate::TextStyle::font).
#[derive(Clone, Debug)]
pub struct Font(pub(super) Blob<u8>);

/// The bytes are not a font that can be drawn.
#[derive(Debug, thiserror::Error)]
#[error("not a TrueType or OpenType font (.ttf, .otf or .ttc), or a damaged one: {0}")]
pub struct FontError(ReadError);

impl Font {
    /// Reads the contents of a font file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FontError> {
        check(&bytes).map_err(FontError)?;
        Ok(Self(bytes.into()))
    }

    /// For the game loop: lets `assets` load fonts.
    #[doc(hidden)]
    pub fn register(assets: &mut Assets) {
        assets.register(|source: &Source| -> LoadResult<Self> {
            Ok(Self::from_bytes(source.bytes()?.to_vec())?)
        });
    }
}

fn check(bytes: &[u8]) -> Result<(), ReadError> {
    let font = FontRef::from_index(bytes, 0)?;
    font.head()?;
    font.cmap()?;
    font.hmtx()?;
    let mut tables = font.table_directory().table_records().iter();
    if tables.any(|table| table.length() > 0 && font.table_data(table.tag()).is_none()) {
        return Err(ReadError::OutOfBounds);
    }
    Ok(())
}
