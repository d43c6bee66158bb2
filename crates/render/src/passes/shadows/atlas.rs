//! Allocates squares of the shadow atlas.
//!
//! A page is 32 x 32 cells in Morton order, so an aligned run of `4^level` cells is a square of
//! `2^level` cells a side.

use camshaft_math::UVec2;

pub const CELLS_PER_SIDE: u32 = 32;
const CELLS_PER_PAGE: usize = (CELLS_PER_SIDE * CELLS_PER_SIDE) as usize;
/// It holds 4 point lights at the highest level, or 64 at a quarter of that resolution.
pub const CELL_COUNT: usize = 6 * CELLS_PER_PAGE;

#[derive(Clone, Copy, Default)]
pub struct Allocation {
    first_cell: usize,
    level: u32,
}

impl Allocation {
    pub fn get_page(self) -> u32 {
        (self.first_cell / CELLS_PER_PAGE) as u32
    }

    /// In cells from the top left of its page.
    pub fn get_origin(self) -> UVec2 {
        let index = (self.first_cell % CELLS_PER_PAGE) as u32;
        let take_even_bits = |bits: u32| {
            (0..CELLS_PER_SIDE.ilog2())
                .map(|bit| (bits >> (2 * bit) & 1) << bit)
                .sum()
        };
        UVec2::new(take_even_bits(index), take_even_bits(index >> 1))
    }
}

pub fn get_cell_count(level: u32) -> usize {
    1 << (2 * level)
}

pub struct Atlas {
    is_used: Vec<bool>,
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            is_used: vec![false; CELL_COUNT],
        }
    }
}

impl Atlas {
    /// Returns the first free square. In an empty atlas, requests in descending order of level fill it without gaps.
    pub fn allocate(&mut self, level: u32) -> Option<Allocation> {
        let mut runs = self.is_used.chunks_mut(get_cell_count(level)).enumerate();
        let (index, run) = runs.find(|(_, run)| !run.contains(&true))?;
        run.fill(true);
        Some(Allocation {
            first_cell: index * run.len(),
            level,
        })
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.is_used[allocation.first_cell..][..get_cell_count(allocation.level)].fill(false);
    }
}
