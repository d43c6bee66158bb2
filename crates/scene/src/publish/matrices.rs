//! Works out the world matrices of the drawn objects that moved.

use camshaft_math::Affine3A;
use rayon::prelude::*;

use super::{CHUNK, Publisher};
use crate::{
    changes::{Moved, MovedPage, Moves},
    hierarchy::Placement,
};

impl Publisher {
    pub(super) fn publish_matrices(&self, placement: Placement, moves: &mut Moves) {
        moves.clear();
        let Moves { pages, chunks } = moves;
        let moved = self.moved.common_pages(&self.looks.drawn);
        pages.extend(moved.map(|(index, slots)| MovedPage {
            index,
            slots,
            mirrored: 0,
        }));
        let count = count_slots(pages).div_ceil(CHUNK);
        if chunks.len() < count {
            chunks.resize_with(count, Vec::new);
        }
        match count {
            0 => {}
            1 => write_chunk(placement, pages, &mut chunks[0]),
            _ => {
                let pages_each = pages.len().div_ceil(count);
                (pages.par_chunks_mut(pages_each).zip(chunks))
                    .for_each(|(pages, chunk)| write_chunk(placement, pages, chunk));
            }
        }
    }
}

fn count_slots(pages: &[MovedPage]) -> usize {
    pages
        .iter()
        .map(|page| page.slots.count_ones() as usize)
        .sum()
}

fn write_chunk(placement: Placement, pages: &mut [MovedPage], chunk: &mut Vec<Moved>) {
    // Neighbouring chunks' lengths share a cache line, so each thread grows its own on its stack.
    let mut list = std::mem::take(chunk);
    list.reserve(count_slots(pages));
    let Placement { storage, tree } = placement;
    let mut drawn = placement.drawn_in_turn();
    for page in pages {
        let index = page.index;
        if page.slots & (tree.attached.word(index) | storage.steps.blending.word(index)) == 0 {
            let transforms = &storage.transforms.pages()[index];
            write_page(page, &mut list, |slot| {
                let transform = &transforms[slot as usize % 64];
                (transform.matrix(), transform.scale.element_product())
            });
        } else {
            write_page(
                page,
                &mut list,
                #[inline(always)]
                |slot| {
                    let matrix = drawn(slot);
                    (matrix, matrix.matrix3.determinant())
                },
            );
        }
    }
    *chunk = list;
}

/// `place` gives a slot's matrix and its determinant.
#[inline(always)]
fn write_page(
    page: &mut MovedPage,
    list: &mut Vec<Moved>,
    mut place: impl FnMut(u32) -> (Affine3A, f32),
) {
    let (first, mut left, mut mirrored) = (page.index as u32 * 64, page.slots, 0);
    // A range has a known length, so the list checks its room once.
    list.extend((0..left.count_ones()).map(
        #[inline(always)]
        |_| {
            let bit = left.trailing_zeros();
            left &= left - 1;
            let (matrix, determinant) = place(first + bit);
            mirrored |= u64::from(determinant < 0.0) << bit;
            Moved {
                columns: matrix.to_cols_array_2d(),
                slot: first + bit,
            }
        },
    ));
    page.mirrored = mirrored;
}
