//! The CPU's copy of the instances' world matrices, for transparent instances and shadow casters.
//!
//! Copying each move into a table would cost more than all else that a busy frame does. So the last
//! frame's moves are kept as they came, and one goes into the table only if no newer one replaces it.

use std::mem;

use camshaft_math::Affine3A;
use camshaft_scene::changes::{Moved, Moves, ones};

/// What is known of 64 slots.
#[derive(Clone, Copy, Default)]
struct Page {
    mirrored: u64,
    /// The slots whose matrices are among the latest moves, and where the first of those is.
    fresh: u64,
    chunk: u32,
    start: u32,
}

#[derive(Default)]
pub struct Transforms {
    pub latest: Moves,
    pages: Vec<Page>,
    table: Vec<[[f32; 3]; 4]>,
}

impl Transforms {
    pub fn get(&self, slot: u32) -> Affine3A {
        let (page, bit) = (self.pages[slot as usize / 64], slot as usize % 64);
        Affine3A::from_cols_array_2d(match page.fresh >> bit & 1 {
            0 => &self.table[slot as usize],
            _ => &page.find(&self.latest, bit).columns,
        })
    }

    pub fn is_mirrored(&self, slot: u32) -> bool {
        self.pages[slot as usize / 64].mirrored >> (slot % 64) & 1 != 0
    }

    pub fn grow(&mut self, slots: usize) {
        self.pages.resize(slots.div_ceil(64), Page::default());
        self.table.resize(slots, Default::default());
    }

    /// Takes a frame's moves, and leaves empty lists in their place. `flip` hears of each slot that
    /// has become mirrored or ceased to be.
    pub fn take(&mut self, moves: &mut Moves, mut flip: impl FnMut(u32, bool)) {
        self.keep_unreplaced(moves);
        mem::swap(&mut self.latest, moves);
        moves.clear();
        let (mut chunk, mut start) = (0, 0);
        for moved in &self.latest.pages {
            if start as usize == self.latest.chunks[chunk as usize].len() {
                (chunk, start) = (chunk + 1, 0);
            }
            let page = &mut self.pages[moved.index];
            let flipped = (page.mirrored & moved.slots) ^ moved.mirrored;
            for bit in ones(flipped) {
                flip(
                    (moved.index * 64 + bit) as u32,
                    moved.mirrored >> bit & 1 != 0,
                );
            }
            *page = Page {
                mirrored: page.mirrored ^ flipped,
                fresh: moved.slots,
                chunk,
                start,
            };
            start += moved.slots.count_ones();
        }
    }

    fn keep_unreplaced(&mut self, newer: &Moves) {
        let mut newer = newer.pages.iter().peekable();
        for old in &self.latest.pages {
            while newer.next_if(|new| new.index < old.index).is_some() {}
            let replaced = newer.next_if(|new| new.index == old.index);
            let page = &mut self.pages[old.index];
            for bit in ones(old.slots & !replaced.map_or(0, |new| new.slots)) {
                self.table[old.index * 64 + bit] = page.find(&self.latest, bit).columns;
            }
            page.fresh = 0;
        }
    }
}

impl Page {
    fn find(self, latest: &Moves, bit: usize) -> &Moved {
        let before = (self.fresh & ((1 << bit) - 1)).count_ones();
        &latest.chunks[self.chunk as usize][(self.start + before) as usize]
    }
}
