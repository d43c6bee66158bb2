use std::iter::successors;

use camshaft_math::Affine3A;
use smallvec::SmallVec;

use super::matrix_cache::MatrixCache;
use crate::storage::{Bits, Sparse, slots_of};

const NONE: u32 = u32::MAX;

#[inline]
fn link(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

#[derive(Clone, Copy)]
struct Links {
    parent: u32,
    first_child: u32,
    next: u32,
    /// The first child's is the last child, so that appending needs no walk.
    previous: u32,
}

/// Who is whose parent. Nothing here recurses, so any depth works.
#[derive(Default)]
pub struct Tree {
    links: Vec<Links>,
    /// The slots that have a parent.
    pub attached: Bits,
    /// The true and the drawn world matrix of each slot that has children.
    parents: Sparse<[MatrixCache; 2]>,
    /// Room for a list of slots. It is left empty.
    pub scratch: Vec<u32>,
}

impl Tree {
    pub fn add_slot(&mut self) {
        self.links.push(Links {
            parent: NONE,
            first_child: NONE,
            next: NONE,
            previous: NONE,
        });
    }

    #[inline]
    fn at(&mut self, slot: u32) -> &mut Links {
        &mut self.links[slot as usize]
    }

    #[inline]
    pub fn parent(&self, slot: u32) -> Option<u32> {
        link(self.links[slot as usize].parent)
    }

    #[inline]
    pub fn first_child(&self, slot: u32) -> Option<u32> {
        link(self.links[slot as usize].first_child)
    }

    #[inline]
    fn next_sibling(&self, slot: u32) -> Option<u32> {
        link(self.links[slot as usize].next)
    }

    #[inline]
    pub fn children(&self, slot: u32) -> impl Iterator<Item = u32> {
        successors(self.first_child(slot), |&child| self.next_sibling(child))
    }

    pub fn descendants(&self, root: u32) -> impl Iterator<Item = u32> {
        successors(self.first_child(root), move |&slot| {
            self.first_child(slot).or_else(|| {
                successors(Some(slot), |&slot| self.parent(slot))
                    .take_while(|&slot| slot != root)
                    .find_map(|slot| self.next_sibling(slot))
            })
        })
    }

    /// Makes a root the last child of `parent`.
    pub fn attach(&mut self, slot: u32, parent: u32) {
        self.attached.insert(slot);
        self.at(slot).parent = parent;
        if let Some(first) = self.first_child(parent) {
            let last = std::mem::replace(&mut self.at(first).previous, slot);
            self.at(last).next = slot;
            self.at(slot).previous = last;
        } else {
            self.at(parent).first_child = slot;
            self.at(slot).previous = slot;
            self.parents.insert(parent, Default::default());
        }
    }

    #[inline]
    pub fn detach(&mut self, slot: u32) {
        if !self.attached.remove(slot) {
            return;
        }
        let links = *self.at(slot);
        let first = self.at(links.parent).first_child;
        self.at(link(links.next).unwrap_or(first)).previous = links.previous;
        if slot != first {
            self.at(links.previous).next = links.next;
        } else {
            self.at(links.parent).first_child = links.next;
            if links.next == NONE {
                self.parents.remove(links.parent);
            }
        }
        (self.at(slot).parent, self.at(slot).next) = (NONE, NONE);
    }

    /// Adds every descendant of a set's members to it, visiting each once. `stack` is left empty.
    pub fn spread(&self, set: &mut Bits, stack: &mut Vec<u32>) {
        (set.common_pages(self.parents.slots())).for_each(|page| stack.extend(slots_of(page)));
        while let Some(parent) = stack.pop() {
            for child in self.children(parent) {
                if set.insert(child) && self.first_child(child).is_some() {
                    stack.push(child);
                }
            }
        }
    }

    /// The product of the `local` matrices from a slot's root down to it.
    ///
    /// Parents' products are kept in cache number `CACHE` for as long as `version` stays the same,
    /// so reading many objects costs one multiplication each, however deep they are.
    #[inline]
    pub fn compose<const CACHE: usize>(
        &self,
        slot: u32,
        version: u64,
        local: impl Fn(u32) -> Affine3A,
    ) -> Affine3A {
        let own = self.parents.get(slot).map(|caches| &caches[CACHE]);
        if let Some(known) = own.and_then(|cache| cache.get(version)) {
            return known;
        }
        let mut matrix = local(slot);
        if let Some(parent) = self.parent(slot) {
            let known = self.cache::<CACHE>(parent).get(version);
            matrix = known.unwrap_or_else(|| self.fill::<CACHE>(parent, version, &local)) * matrix;
        }
        if let Some(cache) = own {
            cache.set(version, &matrix);
        }
        matrix
    }

    #[inline]
    fn cache<const CACHE: usize>(&self, parent: u32) -> &MatrixCache {
        &self.parents.get(parent).expect("a parent has a cache")[CACHE]
    }

    /// Climbs to the nearest ancestor whose product is known, then fills the caches on the way down.
    #[inline(never)]
    fn fill<const CACHE: usize>(
        &self,
        parent: u32,
        version: u64,
        local: &impl Fn(u32) -> Affine3A,
    ) -> Affine3A {
        let mut path = SmallVec::<u32, 256>::new();
        let mut above = None;
        for slot in successors(Some(parent), |&slot| self.parent(slot)) {
            above = self.cache::<CACHE>(slot).get(version);
            if above.is_some() {
                break;
            }
            path.push(slot);
        }
        for &slot in path.iter().rev() {
            let matrix = above.map_or_else(|| local(slot), |above| above * local(slot));
            self.cache::<CACHE>(slot).set(version, &matrix);
            above = Some(matrix);
        }
        above.unwrap_or_default()
    }
}
