//! Pictures of glyphs, as the atlas writes them and the painter reads them.

use camshaft_math::UVec2;
use parking_lot::Mutex;

use crate::Rect;

pub(crate) const PAGE_SIZE: UVec2 = UVec2::new(1024, 256);

/// Shared with drawings in flight, so glyphs are only ever added. A full page is replaced whole.
pub(crate) struct Page {
    pub id: u64,
    pub contents: Mutex<PageContents>,
}

pub(crate) struct PageContents {
    /// Premultiplied sRGB.
    pub texels: Vec<[u8; 4]>,
    /// The area of each glyph with its margin, in the order added.
    pub written: Vec<Rect>,
}
