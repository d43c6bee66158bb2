//! From strings to glyphs in an atlas. `canvas/text.rs` makes quads of them.

mod atlas;
mod face;
mod font;
mod library;
mod pairs;
mod shaper;
mod style;

#[cfg(feature = "widgets")]
pub(crate) use self::library::EMBEDDED;
pub(crate) use self::{
    atlas::{Atlas, GlyphKey, MAX_CACHED_SIZE, SUBPIXELS},
    library::PlacedGlyph,
    shaper::Shaper,
};
pub use self::{
    font::{Font, FontError},
    style::{Align, TextStyle},
};

#[derive(Default)]
pub(crate) struct TextSystem {
    pub shaper: Shaper,
    pub atlas: Atlas,
}
