//! Allocates entity generations so that no two scenes of a process issue the same id.

use std::sync::atomic::{AtomicU32, Ordering};

/// Generations below this belong to a game's initial scene. The others are allocated in blocks.
const FIRST_BLOCK_START: u32 = 1 << 31;
/// A scene moves to a new block when one slot has been used `BLOCK_SIZE / 2` times.
const BLOCK_SIZE: u32 = 1 << 12;
/// The last block is left out, so that the end of every block fits a `u32`.
const BLOCK_COUNT: u32 = FIRST_BLOCK_START / BLOCK_SIZE - 1;

static NEXT_BLOCK_INDEX: AtomicU32 = AtomicU32::new(0);

/// The generations that one scene issues. The default is empty, and takes a block at the first spawn.
#[derive(Default)]
pub struct GenerationRange {
    start: u32,
    end: u32,
}

impl GenerationRange {
    /// The range of a game's initial scene. It is fixed, so that ids are the same in every run.
    pub const INITIAL: Self = Self {
        start: 0,
        end: FIRST_BLOCK_START,
    };

    /// Returns the odd generation for a spawn in a free slot whose generation is `previous`.
    #[inline]
    pub fn get_next_generation(&mut self, previous: u32) -> u32 {
        if previous == self.end {
            self.allocate_block();
        }
        if (self.start..self.end).contains(&previous) {
            previous + 1
        } else {
            self.start + 1
        }
    }

    /// Moves to a new block that is above `generation`.
    pub fn skip_past(&mut self, generation: u32) {
        if let Some(offset) = generation.checked_sub(FIRST_BLOCK_START) {
            NEXT_BLOCK_INDEX.fetch_max(offset / BLOCK_SIZE + 1, Ordering::Relaxed);
        }
        self.allocate_block();
    }

    #[cold]
    fn allocate_block(&mut self) {
        let index = NEXT_BLOCK_INDEX.fetch_add(1, Ordering::Relaxed) % BLOCK_COUNT;
        self.start = FIRST_BLOCK_START + index * BLOCK_SIZE;
        self.end = self.start + BLOCK_SIZE;
    }
}

/// Returns the part of `generation` that does not depend on which other scenes the process created.
pub fn get_relative_generation(generation: u32) -> u32 {
    if generation < FIRST_BLOCK_START {
        generation
    } else {
        generation % BLOCK_SIZE
    }
}
