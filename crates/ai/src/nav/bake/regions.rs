//! Partitions a tile's walkable floors into regions.
//!
//! A region grows by whole runs of floors along x, so the borders between regions are straight. It has
//! at most one floor in a column, its adjacent cells are all linked, and no two of its cells touch
//! only at a corner. Its contours are therefore simple and disjoint.

use std::collections::VecDeque;
use std::ops::Range;

use glam::{DVec3, IVec2};

use super::floors::Floors;
use super::settings::{Config, TILE_CELLS};
use crate::nav::geometry::NONE;

/// The cells that meet at a vertex, as offsets from it. Direction `i` leads from cell `i` to the next.
const QUADRANTS: [IVec2; 4] = [IVec2::NEG_ONE, IVec2::NEG_Y, IVec2::ZERO, IVec2::NEG_X];

/// One region at a time, with the buffers that find the next.
#[derive(Default)]
pub struct Region {
    /// The first cell of each run, and its length.
    pub runs: Vec<(IVec2, i32)>,
    /// The region's floor in each column, or `NONE`.
    floor_of_column: Vec<u32>,
    is_assigned: Vec<bool>,
    queue: VecDeque<(IVec2, u32)>,
    run_floors: Vec<u32>,
    width: i32,
}

impl Region {
    /// Calls `visit` with each region of the tile, without its border.
    pub fn visit_all(&mut self, floors: &Floors, config: &Config, mut visit: impl FnMut(&Self)) {
        self.width = floors.width;
        self.floor_of_column
            .resize(self.width.pow(2) as usize, NONE);
        self.is_assigned.clear();
        self.is_assigned.resize(floors.floor_count(), false);
        let interior = config.border_cells..config.border_cells + TILE_CELLS;
        for z in interior.clone() {
            for cell in interior.clone().map(|x| IVec2::new(x, z)) {
                for floor in floors.get_floors(floors.get_column_index(cell)) {
                    if self.is_assigned[floor as usize] || !floors.is_walkable(floor) {
                        continue;
                    }
                    self.queue.push_back((cell, floor));
                    while let Some((cell, floor)) = self.queue.pop_front() {
                        self.try_add_run(floors, cell, floor, &interior);
                    }
                    visit(self);
                    for (start, length) in self.runs.drain(..) {
                        self.floor_of_column[floors.get_column_index(start)..][..length as usize]
                            .fill(NONE);
                    }
                }
            }
        }
    }

    /// The region's floor in `cell`, or `NONE`.
    #[inline]
    pub fn get_floor(&self, cell: IVec2) -> u32 {
        self.floor_of_column[(cell.y * self.width + cell.x) as usize]
    }

    /// The region's floors in `length` cells along x.
    #[inline]
    pub fn get_row(&self, start: IVec2, length: i32) -> &[u32] {
        &self.floor_of_column[(start.y * self.width + start.x) as usize..][..length as usize]
    }

    /// A vertex of the region's outline, at the mean height of the linked floors around it.
    /// Every region and tile that shares the vertex computes the same bits.
    pub fn get_vertex(&self, floors: &Floors, vertex: IVec2) -> DVec3 {
        let mut around = QUADRANTS.map(|offset| self.get_floor(vertex + offset));
        for quadrant in (0..12).map(|index| index % 4) {
            if around[quadrant] == NONE {
                continue;
            }
            let links = floors[around[quadrant]].links;
            for (adjacent, direction) in [(quadrant + 1, quadrant), (quadrant + 3, quadrant + 1)] {
                if around[adjacent % 4] == NONE {
                    around[adjacent % 4] = links[direction % 4];
                }
            }
        }
        let present = around.into_iter().filter(|&floor| floor != NONE);
        let sum: f64 = present
            .clone()
            .map(|floor| f64::from(floors[floor].height))
            .sum();
        DVec3::new(
            vertex.x.into(),
            sum / present.count() as f64,
            vertex.y.into(),
        )
    }

    /// Adds the run through `floor` if it keeps the invariants, and queues the runs that it links to.
    fn try_add_run(
        &mut self,
        floors: &Floors,
        mut start: IVec2,
        mut floor: u32,
        interior: &Range<i32>,
    ) {
        if self.is_assigned[floor as usize] {
            return;
        }
        while start.x > interior.start && floors.is_walkable(floors[floor].links[2]) {
            (start.x, floor) = (start.x - 1, floors[floor].links[2]);
        }
        self.run_floors.clear();
        for _ in start.x..interior.end {
            if !floors.is_walkable(floor) {
                break;
            }
            self.run_floors.push(floor);
            floor = floors[floor].links[0];
        }
        if !self.can_add_run(floors, start) {
            return;
        }
        let length = self.run_floors.len();
        self.runs.push((start, length as i32));
        self.floor_of_column[floors.get_column_index(start)..][..length]
            .copy_from_slice(&self.run_floors);
        for &floor in &self.run_floors {
            self.is_assigned[floor as usize] = true;
        }
        for (direction, z) in [(1, start.y + 1), (3, start.y - 1)] {
            if !interior.contains(&z) {
                continue;
            }
            // The floor that continues the run that was queued last.
            let mut continuation = NONE;
            for (x, &floor) in (start.x..).zip(&self.run_floors) {
                let neighbor = floors[floor].links[direction];
                if !floors.is_walkable(neighbor) || self.is_assigned[neighbor as usize] {
                    continuation = NONE;
                    continue;
                }
                if neighbor != continuation {
                    self.queue.push_back((IVec2::new(x, z), neighbor));
                }
                continuation = floors[neighbor].links[0];
            }
        }
    }

    fn can_add_run(&self, floors: &Floors, start: IVec2) -> bool {
        let length = self.run_floors.len();
        // A row of the region along the run, with one more cell at each end.
        let get_row = |offset_z| self.get_row(start + IVec2::new(-1, offset_z), length as i32 + 2);
        get_row(0).iter().all(|&floor| floor == NONE)
            && [(1, 1), (3, -1)].into_iter().all(|(direction, offset_z)| {
                let row = get_row(offset_z);
                let touches_at_corner =
                    |outer: usize, inner: usize| row[outer] != NONE && row[inner] == NONE;
                let is_linked = |(&adjacent, &floor): (&u32, &u32)| {
                    adjacent == NONE || floors[floor].links[direction] == adjacent
                };
                !touches_at_corner(0, 1)
                    && !touches_at_corner(length + 1, length)
                    && row[1..].iter().zip(&self.run_floors).all(is_linked)
            })
    }
}
