//! A loose octree of numbered boxes.
//!
//! A box goes into the smallest cell that holds its centre and is about as large as it is. Searches
//! test a box around what each cell has held, not the cell. That gets some slack wherever things move,
//! so a box that moves a little stays where it is and costs one comparison.

use camshaft_math::{Aabb, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::storage::{Bits, ones, slots_of};

/// A cell with more boxes than this is split.
const CAPACITY: usize = 16;
/// Many boxes at one point stop splitting here.
const MAX_DEPTH: u8 = 32;
/// Boxes farther out than this stay in the root, so that one stray cannot use up the depth.
const MAX_REACH: f32 = 1e7;
/// The room that a box gets around it once it has moved, as a share of half its cell.
const SLACK: f32 = 0.4;
/// The numbers that one word of a [`Bits`] summary covers.
const GROUP: usize = 64 * 64;
const ROOT: u32 = 0;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    node: u32,
    /// Its place in the node's list.
    place: u32,
}

#[derive(Default)]
struct Node {
    /// [`ROOT`] where there is none.
    children: [u32; 8],
    parent: u32,
    depth: u8,
    is_split: bool,
    items: SmallVec<u32, { CAPACITY + 2 }>,
}

/// A cube: its centre, and half its side.
#[derive(Clone, Copy)]
struct Cell(Vec4);

impl Cell {
    /// Whether a box lies within twice the cell's size.
    #[inline]
    fn holds(self, bounds: Aabb) -> bool {
        Aabb::centered(self.0.truncate(), Vec3::splat(self.0.w * 4.0)).encloses(bounds)
    }

    /// The eighth that a point lies towards, and its number.
    #[inline]
    fn child(self, point: Vec3) -> (usize, Self) {
        let (center, half) = (Vec3A::from_vec4(self.0), self.0.w / 2.0);
        let high = Vec3A::from(point).cmpge(center);
        let center = Vec3A::select(high, center + half, center - half);
        (high.bitmask() as usize, Self(center.extend(half)))
    }
}

#[derive(Default)]
pub struct Octree {
    items: Vec<Item>,
    /// The root holds whatever fits nowhere else, however far away it is.
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// For each node but the root, a box around all that is in or below it.
    contents: Vec<Aabb>,
    free: Vec<u32>,
    /// The tree is rebuilt around its boxes when the root holds more than this.
    root_limit: usize,
    /// A bit for each item that has left its cell.
    misfits: Vec<u64>,
}

impl Octree {
    pub fn of(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut tree = Self::default();
        tree.items.extend(boxes.map(Item::loose));
        tree.rebuild();
        tree
    }

    /// Gives each `changed` number its new box. One that is empty or not finite leaves the tree.
    pub fn update(&mut self, changed: &Bits, bounds: impl Fn(u32) -> Aabb + Sync) {
        let groups = changed.summary();
        let len = self.items.len().max(groups.len() * GROUP);
        self.items.resize(len, Item::loose(Aabb::EMPTY));
        self.misfits.resize(len / 64, 0);

        let contents = &self.contents;
        let measure = |(group, (items, misfits)): (usize, (&mut [Item], &mut [u64]))| {
            for word in ones(groups.get(group).copied().unwrap_or(0)) {
                let page = group * 64 + word;
                for slot in slots_of((page, changed.word(page))) {
                    let item = &mut items[slot as usize % GROUP];
                    item.bounds = bounds(slot);
                    let stays = match item.node {
                        ABSENT => !item.is_real(),
                        ROOT => false,
                        node => contents[node as usize].encloses(item.bounds),
                    };
                    misfits[word] |= u64::from(!stays) << (slot % 64);
                }
            }
        };
        // A pool thread that waited here could pick up another query, which would wait for this one.
        let count: u32 = changed.pages().map(|page| page.1.count_ones()).sum();
        if count as usize > 2 * GROUP && rayon::current_thread_index().is_none() {
            let pieces = (self.items.par_chunks_mut(GROUP)).zip(self.misfits.par_chunks_mut(64));
            pieces.enumerate().for_each(measure);
        } else {
            let pieces = self
                .items
                .chunks_mut(GROUP)
                .zip(self.misfits.chunks_mut(64));
            pieces.enumerate().for_each(measure);
        }

        let mut sound = !self.nodes.is_empty();
        for (page, _) in changed.pages() {
            for number in slots_of((page, std::mem::take(&mut self.misfits[page]))) {
                if sound {
                    let slack = if self.remove(number) { SLACK } else { 0.0 };
                    self.insert(number, ROOT, slack);
                    sound = self.nodes[0].items.len() <= self.root_limit;
                }
            }
        }
        if !sound {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        let all = (self.items.iter().filter(|item| item.is_real()))
            .filter(|item| {
                item.bounds
                    .min
                    .abs()
                    .max(item.bounds.max.abs())
                    .max_element()
                    < MAX_REACH
            })
            .fold(Aabb::EMPTY, |all, item| all.union(item.bounds));
        let all = if all.is_empty() {
            Aabb::new(Vec3::ZERO, Vec3::ONE)
        } else {
            all
        };
        // A flat world must not lie along the borders of cells, where it would fill two layers of them.
        let half = all.size().max_element().max(1e-6);
        self.cells.clear();
        self.cells
            .push(Cell((all.center() + half / 3.0).extend(half)));
        self.contents.clear();
        self.contents.push(Aabb::EMPTY);
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.nodes[0].is_split = true;
        self.free.clear();
        (0..self.items.len() as u32).for_each(|number| self.insert(number, ROOT, 0.0));
        self.root_limit = 2 * self.nodes[0].items.len() + 4 * CAPACITY;
    }

    /// Puts an item into the smallest cell at or below `node` that holds it.
    fn insert(&mut self, number: u32, mut node: u32, slack: f32) {
        let item = self.items[number as usize];
        if !item.is_real() {
            self.items[number as usize].node = ABSENT;
            return;
        }
        while self.nodes[node as usize].is_split {
            let (eighth, cell) = self.cells[node as usize].child(item.bounds.center());
            if !cell.holds(item.bounds) {
                break;
            }
            node = match self.nodes[node as usize].children[eighth] {
                ROOT => self.add_child(node, eighth, cell),
                child => child,
            };
        }
        let room = item.bounds.grown(slack * self.cells[node as usize].0.w);
        let mut above = node as usize;
        while above != ROOT as usize && !self.contents[above].encloses(room) {
            self.contents[above] = self.contents[above].union(room);
            above = self.nodes[above].parent as usize;
        }
        let home = &mut self.nodes[node as usize];
        let place = home.items.len() as u32;
        self.items[number as usize] = Item {
            node,
            place,
            ..item
        };
        home.items.push(number);
        if !home.is_split && home.items.len() > CAPACITY && home.depth < MAX_DEPTH {
            home.is_split = true;
            for number in std::mem::take(&mut home.items) {
                self.insert(number, node, 0.0);
            }
        }
    }

    fn add_child(&mut self, parent: u32, eighth: usize, cell: Cell) -> u32 {
        let child = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.cells.push(cell);
            self.contents.push(Aabb::EMPTY);
            self.nodes.len() as u32 - 1
        });
        self.cells[child as usize] = cell;
        self.contents[child as usize] = Aabb::EMPTY;
        self.nodes[parent as usize].children[eighth] = child;
        let depth = self.nodes[parent as usize].depth + 1;
        let node = &mut self.nodes[child as usize];
        (node.parent, node.depth, node.is_split) = (parent, depth, false);
        child
    }

    /// Takes an item out of its node, and tells whether it was in one.
    fn remove(&mut self, number: u32) -> bool {
        let Item {
            mut node, place, ..
        } = self.items[number as usize];
        if node == ABSENT {
            return false;
        }
        let list = &mut self.nodes[node as usize].items;
        list.swap_remove(place as usize);
        if let Some(&moved) = list.get(place as usize) {
            self.items[moved as usize].place = place;
        }
        let is_bare = |node: &Node| node.items.is_empty() && node.children == [ROOT; 8];
        while node != ROOT && is_bare(&self.nodes[node as usize]) {
            let parent = self.nodes[node as usize].parent;
            let siblings = &mut self.nodes[parent as usize].children;
            *siblings = siblings.map(|child| if child == node { ROOT } else { child });
            self.free.push(node);
            node = parent;
        }
        true
    }

    fn children<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = (u32, Aabb)> {
        let children = if node.is_split {
            &node.children[..]
        } else {
            &[]
        };
        (children.iter().filter(|&&child| child != ROOT))
            .map(|&child| (child, self.contents[child as usize]))
    }

    /// Finds the boxes that pass a test. Any box around one that passes must pass too.
    pub fn visit(&self, test: impl Fn(Aabb) -> bool, mut found: impl FnMut(u32)) {
        let mut stack: SmallVec<u32, 256> = SmallVec::from([ROOT]);
        while let Some(node) = stack.pop().and_then(|node| self.nodes.get(node as usize)) {
            for &number in &node.items {
                if test(self.items[number as usize].bounds) {
                    found(number);
                }
            }
            for (child, reach) in self.children(node) {
                if test(reach) {
                    stack.push(child);
                }
            }
        }
    }

    /// Finds the nearest item within `limit`, with its distance and what `exact` told of it.
    ///
    /// `estimate` never gives a box more than the distance of what is in it. `exact` gets an item
    /// and its estimate.
    pub fn nearest<T>(
        &self,
        mut limit: f32,
        estimate: impl Fn(Aabb) -> Option<f32>,
        mut exact: impl FnMut(u32, f32) -> Option<(f32, T)>,
    ) -> Option<(u32, f32, T)> {
        let mut best = None;
        let mut stack: SmallVec<(f32, u32), 256> = SmallVec::from([(0.0, ROOT)]);
        while let Some((at_least, node)) = stack.pop() {
            let Some(node) = self.nodes.get(node as usize).filter(|_| at_least <= limit) else {
                continue;
            };
            for &number in &node.items {
                if let Some(at_least) = estimate(self.items[number as usize].bounds)
                    && at_least <= limit
                    && let Some((distance, detail)) = exact(number, at_least)
                    && distance <= limit
                {
                    best = Some((number, distance, detail));
                    // Only a nearer one counts now, or many boxes at one point would all be tried.
                    limit = distance.next_down();
                }
            }
            let start = stack.len();
            for (child, reach) in self.children(node) {
                if let Some(at_least) = estimate(reach).filter(|&at_least| at_least <= limit) {
                    stack.push((at_least, child));
                }
            }
            stack[start..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        best
    }
}

impl Item {
    fn loose(bounds: Aabb) -> Self {
        let (node, place) = (ABSENT, 0);
        Self {
            bounds,
            node,
            place,
        }
    }

    #[inline]
    fn is_real(&self) -> bool {
        self.bounds.min.is_finite() && self.bounds.max.is_finite()
    }
}
