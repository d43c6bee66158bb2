//! Sorts shadow casters into static ones, whose shadows are cached, and dynamic ones, which are drawn
//! every frame. A caster becomes dynamic when it changes, and static again after it has been idle.

use camshaft_math::Aabb;
use camshaft_scene::changes::ones;

use super::{DYNAMIC_CASTER_MASK, STATIC_CASTER_MASK};

/// A dynamic caster becomes static after one to two times this many frames without a change.
const IDLE_FRAME_COUNT: usize = 30;
/// Past this count, redrawing everything costs less than testing the regions.
const MAX_REGION_COUNT: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CasterClass {
    None,
    Static,
    Dynamic,
}

/// The world-space regions in which static casters appeared or disappeared since the last drawn frame.
#[derive(Default)]
pub struct StaleRegions {
    regions: Vec<Aabb>,
    covers_everything: bool,
}

impl StaleRegions {
    pub fn add(&mut self, region: Aabb) {
        if self.regions.len() == MAX_REGION_COUNT {
            self.add_everything();
        } else if !region.is_empty() {
            self.regions.push(region);
        }
    }

    pub fn add_everything(&mut self) {
        self.covers_everything = true;
    }

    pub fn covers_everything(&self) -> bool {
        self.covers_everything
    }

    pub fn get_regions(&self) -> &[Aabb] {
        &self.regions
    }

    pub fn clear(&mut self) {
        self.regions.clear();
        self.covers_everything = false;
    }
}

/// One bit for each of 64 slots.
#[derive(Clone, Copy, Default)]
struct Page {
    static_slots: u64,
    dynamic_slots: u64,
    /// Those that changed since the page was last checked for idle casters.
    changed_slots: u64,
}

#[derive(Default)]
pub struct Casters {
    /// False while no shadow is cached, so that moves cost nothing.
    pub is_tracking: bool,
    pub stale_regions: StaleRegions,
    pages: Vec<Page>,
    static_count: usize,
    dynamic_count: usize,
    frame_index: usize,
}

impl Casters {
    pub fn begin_frame(&mut self, is_tracking: bool) {
        self.is_tracking = is_tracking;
        self.frame_index += 1;
        if !is_tracking {
            self.stale_regions.add_everything();
        }
    }

    pub fn reserve(&mut self, slot_count: usize) {
        self.pages.resize(slot_count.div_ceil(64), Page::default());
    }

    pub fn get_class(&self, slot: u32) -> CasterClass {
        let page = self
            .pages
            .get(slot as usize / 64)
            .copied()
            .unwrap_or_default();
        match [page.static_slots, page.dynamic_slots].map(|slots| slots >> (slot % 64) & 1) {
            [1, _] => CasterClass::Static,
            [_, 1] => CasterClass::Dynamic,
            _ => CasterClass::None,
        }
    }

    /// Counts as a change of the caster. Returns true if `class` differs from the previous one.
    pub fn set_class(&mut self, slot: u32, class: CasterClass) -> bool {
        let previous_class = self.get_class(slot);
        let (page, bit) = (&mut self.pages[slot as usize / 64], 1 << (slot % 64));
        page.changed_slots |= bit;
        for (member_class, slots, count) in [
            (
                CasterClass::Static,
                &mut page.static_slots,
                &mut self.static_count,
            ),
            (
                CasterClass::Dynamic,
                &mut page.dynamic_slots,
                &mut self.dynamic_count,
            ),
        ] {
            *slots = *slots & !bit | if class == member_class { bit } else { 0 };
            *count = *count + usize::from(class == member_class)
                - usize::from(previous_class == member_class);
        }
        class != previous_class
    }

    /// Records that `slots` of a page changed, and returns those of them that are static.
    pub fn touch_page(&mut self, page_index: usize, slots: u64) -> u64 {
        let page = &mut self.pages[page_index];
        page.changed_slots |= slots;
        page.static_slots & slots
    }

    /// Appends idle dynamic casters to `slots`. Each frame checks its share of the pages.
    pub fn find_idle_casters(&mut self, slots: &mut Vec<u32>) {
        if !self.is_tracking || self.dynamic_count == 0 {
            return;
        }
        let groups = self.pages.chunks_mut(16).enumerate();
        for (group_index, pages) in groups
            .skip(self.frame_index % IDLE_FRAME_COUNT)
            .step_by(IDLE_FRAME_COUNT)
        {
            for (page_index, page) in (16 * group_index..).zip(pages) {
                let idle_slots = page.dynamic_slots & !std::mem::take(&mut page.changed_slots);
                slots.extend(ones(idle_slots).map(|bit| (64 * page_index + bit) as u32));
            }
        }
    }

    /// Returns the number of casters whose class has its bit in `mask`.
    pub fn get_count(&self, mask: u32) -> usize {
        self.static_count * usize::from(mask & STATIC_CASTER_MASK != 0)
            + self.dynamic_count * usize::from(mask & DYNAMIC_CASTER_MASK != 0)
    }

    /// Returns the slots of the static casters, or of the dynamic ones.
    pub fn get_slots(&self, class: CasterClass) -> impl Iterator<Item = u32> {
        self.pages
            .iter()
            .enumerate()
            .flat_map(move |(page_index, page)| {
                let slots = if class == CasterClass::Static {
                    page.static_slots
                } else {
                    page.dynamic_slots
                };
                ones(slots).map(move |bit| (64 * page_index + bit) as u32)
            })
    }
}
