//! Pictures of glyphs, packed on pages. The painter stacks the pages in one texture.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use camshaft_math::{UVec2, Vec2, vec2};
use foldhash::HashMap;
use parking_lot::Mutex;
use skrifa::outline::HintingInstance;
use vello_cpu::{
    Pixmap, RenderContext, Resources,
    color::palette::css::WHITE,
    kurbo::{self, Affine, BezPath, Shape},
};

use super::face::Face;
use crate::{
    Rect,
    glyph_page::{PAGE_SIZE, Page, PageContents},
    raster::flatten,
};

/// 32 MiB in all.
const MAX_PAGES: usize = 32;
/// Larger text is drawn as paths.
pub(crate) const MAX_CACHED_SIZE: f32 = 128.0;
/// The places within a pixel's width that a glyph is cached for.
pub(crate) const SUBPIXELS: u8 = 4;
/// Glyphs with no ink take no room on a page, so they need a bound of their own.
const MAX_SLOTS: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct GlyphKey {
    pub id: u16,
    pub quarter_pixels: u16,
    /// `None` for an unhinted picture that will be resampled.
    pub subpixel: Option<u8>,
}

/// Where a glyph's picture lies.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// In the stack of pages. A transparent texel lies all round.
    pub texels: Rect,
    /// From the pen to the top left of the picture.
    pub offset: Vec2,
    pub colored: bool,
    page: u8,
}

/// A page, filled in rows that each hold glyphs of about one height.
struct Shelves {
    page: Arc<Page>,
    /// The next free corner of each row, and the row's height.
    rows: Vec<(UVec2, u32)>,
    last_used: u64,
}

impl Shelves {
    fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let contents = PageContents {
            texels: vec![[0; 4]; PAGE_SIZE.element_product() as usize],
            written: Vec::new(),
        };
        Self {
            page: Arc::new(Page {
                id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
                contents: Mutex::new(contents),
            }),
            rows: Vec::new(),
            last_used: 0,
        }
    }

    fn allocate(&mut self, size: UVec2) -> Option<UVec2> {
        let height = size.y.next_multiple_of(8);
        let fits = |&(free, row): &(UVec2, u32)| row == height && free.x + size.x <= PAGE_SIZE.x;
        let row = self.rows.iter().position(fits).or_else(|| {
            let top = self.rows.last().map_or(0, |(free, row)| free.y + row);
            (top + height <= PAGE_SIZE.y).then(|| {
                self.rows.push((UVec2::new(0, top), height));
                self.rows.len() - 1
            })
        })?;
        let corner = self.rows[row].0;
        self.rows[row].0.x += size.x;
        Some(corner)
    }
}

pub(crate) struct Atlas {
    /// `None` for a glyph with no ink.
    slots: HashMap<(u32, u64), Option<Slot>>,
    pages: Vec<Shelves>,
    frame: u64,
    hinters: HashMap<(u32, u16), Option<HintingInstance>>,
    lines: BezPath,
    context: RenderContext,
    resources: Resources,
    pixmap: Pixmap,
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            slots: HashMap::default(),
            pages: Vec::new(),
            frame: 1,
            hinters: HashMap::default(),
            lines: BezPath::new(),
            context: RenderContext::new(1, 1),
            resources: Resources::new(),
            pixmap: Pixmap::new(1, 1),
        }
    }
}

impl Atlas {
    /// `None` if the glyph has no ink, or this frame's glyphs fill every page.
    #[inline]
    pub fn slot(&mut self, key: GlyphKey, face: &Face) -> Option<Slot> {
        let subpixel = key.subpixel.unwrap_or(SUBPIXELS);
        let packed =
            u64::from(key.id) | u64::from(key.quarter_pixels) << 16 | u64::from(subpixel) << 32;
        let slot = match self.slots.get(&(face.serial, packed)) {
            Some(&slot) => slot,
            None => self.add((face.serial, packed), key, face),
        }?;
        self.pages[usize::from(slot.page)].last_used = self.frame;
        Some(slot)
    }

    /// Ends the frame, and gives the pages that its quads refer to.
    pub fn finish(&mut self, pages: &mut Vec<Arc<Page>>) {
        pages.extend(self.pages.iter().map(|shelves| shelves.page.clone()));
        self.frame += 1;
    }

    #[cold]
    fn add(&mut self, name: (u32, u64), key: GlyphKey, face: &Face) -> Option<Slot> {
        if self.slots.len() >= MAX_SLOTS {
            self.slots.clear();
        }
        let ink = self
            .rasterize(key, face)
            .and_then(|corner| Some((corner, ink_of(&self.pixmap)?)));
        let slot = match ink {
            Some((corner, ink)) => Some(self.store(corner, ink)?),
            None => None,
        };
        self.slots.insert(name, slot);
        slot
    }

    /// Draws the glyph in white on the pixmap. Gives the way from the pen to the pixmap's corner.
    fn rasterize(&mut self, key: GlyphKey, face: &Face) -> Option<Vec2> {
        let size = f32::from(key.quarter_pixels.max(1)) / 4.0;
        if self.hinters.len() > 64 {
            self.hinters.clear();
        }
        let hinter = key.subpixel.and_then(|_| {
            let hinter = self.hinters.entry((face.serial, key.quarter_pixels));
            hinter.or_insert_with(|| face.hinter(size)).as_ref()
        });
        let outline = face.outline(key.id, size, hinter);
        let em = f64::from(size);
        let bounds = outline.as_ref().map_or(
            kurbo::Rect::new(-0.25 * em, -1.25 * em, 2.0 * em, 0.5 * em),
            Shape::bounding_box,
        );
        let bounds = bounds.expand();
        // One more column for the shift, within what a page can hold with its margin.
        let width = ((bounds.width() + 1.0) as u16).clamp(1, PAGE_SIZE.x as u16 - 2);
        let height = (bounds.height() as u16).clamp(1, PAGE_SIZE.y as u16 - 2);
        let shift = f64::from(key.subpixel.unwrap_or(0)) / f64::from(SUBPIXELS);

        self.context.reset_with(vello_cpu::ResetOptions {
            size: Some((width, height)),
            shrink: false,
        });
        self.context.set_paint(WHITE);
        self.context
            .set_transform(Affine::translate((shift - bounds.x0, -bounds.y0)));
        match outline {
            Some(outline) => {
                flatten(outline.elements(), &mut self.lines);
                self.context.fill_path(&self.lines);
            }
            None if face.draw_colored(key.id, size, &mut self.context, &mut self.resources) => {}
            None => return None,
        }
        self.context.flush();
        self.pixmap.resize(width, height);
        self.context.render(&mut self.pixmap, &mut self.resources);
        Some(vec2(bounds.x0 as f32, bounds.y0 as f32))
    }

    /// Copies the `ink` part of the pixmap to a page.
    fn store(&mut self, pixmap_corner: Vec2, ink: Rect) -> Option<Slot> {
        let size = ink.size().as_uvec2();
        let (page, corner) = self.allocate(size + 2)?;
        let mut contents = self.pages[page].page.contents.lock();
        contents
            .written
            .push(Rect::at(corner.as_vec2(), ink.size() + 2.0));
        let (source, _) = self.pixmap.data_as_u8_slice().as_chunks::<4>();
        let (from, to) = (ink.min.as_uvec2(), corner + 1);
        let mut colored = false;
        for y in 0..size.y {
            let row = &source[((from.y + y) * u32::from(self.pixmap.width()) + from.x) as usize..]
                [..size.x as usize];
            contents.texels[((to.y + y) * PAGE_SIZE.x + to.x) as usize..][..row.len()]
                .copy_from_slice(row);
            colored |= row.iter().any(|&texel| texel != [texel[3]; 4]);
        }
        Some(Slot {
            texels: Rect::at(
                (to + UVec2::new(0, page as u32 * PAGE_SIZE.y)).as_vec2(),
                ink.size(),
            ),
            offset: pixmap_corner + ink.min,
            colored,
            page: page as u8,
        })
    }

    /// Finds room on a page, on a new one, or in place of the one longest unused.
    fn allocate(&mut self, size: UVec2) -> Option<(usize, UVec2)> {
        let mut pages = self.pages.iter_mut().enumerate();
        if let Some(found) = pages.find_map(|(page, shelves)| Some((page, shelves.allocate(size)?)))
        {
            return Some(found);
        }
        let page = if self.pages.len() < MAX_PAGES {
            self.pages.push(Shelves::new());
            self.pages.len() - 1
        } else {
            let oldest = (0..MAX_PAGES).min_by_key(|&page| self.pages[page].last_used)?;
            if self.pages[oldest].last_used == self.frame {
                warn_once!(
                    "the canvas leaves out what exceeds {MAX_PAGES} MiB of glyphs in a frame"
                );
                return None;
            }
            self.pages[oldest] = Shelves::new();
            self.slots
                .retain(|_, slot| slot.is_some_and(|slot| usize::from(slot.page) != oldest));
            oldest
        };
        Some((page, self.pages[page].allocate(size)?))
    }
}

/// The smallest area that holds every pixel that is not transparent.
fn ink_of(pixmap: &Pixmap) -> Option<Rect> {
    let width = usize::from(pixmap.width());
    let inked = pixmap
        .data()
        .iter()
        .enumerate()
        .filter(|(_, pixel)| pixel.a > 0);
    let pixels =
        inked.map(|(index, _)| Rect::new((index % width) as f32, (index / width) as f32, 1.0, 1.0));
    pixels.reduce(Rect::union)
}
