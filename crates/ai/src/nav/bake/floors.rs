//! The tops of a tile's spans that can be stood on, linked to their neighbours.

use std::collections::VecDeque;
use std::ops::Range;

use glam::IVec2;

use super::heightfield::{Heightfield, Span, select_max};
use super::settings::Config;
use crate::nav::geometry::NONE;

/// The offset of each direction, as (x, z). Each is a quarter turn left of the one before it.
pub const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The chamfer distances of a straight and of a diagonal move, whose ratio is near the root of 2.
const STRAIGHT_COST: u16 = 5;
const DIAGONAL_COST: u16 = 7;

#[derive(Clone, Copy)]
pub struct Floor {
    /// The height of the ground at the centre of the cell.
    pub height: f32,
    /// The height that must be stepped onto. A low obstacle raises it above `height`.
    top: f32,
    ceiling: f32,
    /// The greatest difference in `top` that it links across.
    max_climb: f32,
    /// The neighbouring floor in each direction, or `NONE`.
    pub links: [u32; 4],
    /// The chamfer distance to a wall or a ledge, up to the agent's radius.
    clearance: u16,
    is_ledge: bool,
}

impl Floor {
    /// The top of `span`, if it is walkable or within a step of a walkable triangle.
    #[inline(always)]
    fn new(span: &Span, ceiling: f32, clearance: u16, config: &Config) -> Option<Self> {
        // A triangle that only touches the cell can raise its top by half of the rise.
        let max_climb = select_max(config.step_height, 1.51 * span.rise);
        let is_near_top = |height: f32| span.top - height <= max_climb;
        is_near_top(span.walkable_top).then(|| Self {
            height: match is_near_top(span.center_top) {
                true => span.center_top,
                false => span.walkable_top,
            },
            top: span.top,
            ceiling,
            max_climb,
            links: [NONE; 4],
            clearance,
            is_ledge: false,
        })
    }
}

#[derive(Default)]
pub struct Floors {
    floors: Vec<Floor>,
    /// The index of each column's first floor, and the number of floors.
    column_starts: Vec<u32>,
    min_clearance: u16,
    queue: VecDeque<u32>,
    pub width: i32,
}

impl std::ops::Index<u32> for Floors {
    type Output = Floor;

    #[inline]
    fn index(&self, floor: u32) -> &Floor {
        &self.floors[floor as usize]
    }
}

impl Floors {
    /// Replaces the contents with the floors of `heightfield`.
    pub fn extract(&mut self, heightfield: &Heightfield, config: &Config) {
        self.width = heightfield.width;
        self.min_clearance = config.radius_cells as u16 * STRAIGHT_COST;
        self.collect_floors(heightfield, config);
        self.mark_boundaries(heightfield, config);
        self.erode();
    }

    pub fn floor_count(&self) -> usize {
        self.floors.len()
    }

    #[inline]
    pub fn get_column_index(&self, cell: IVec2) -> usize {
        (cell.y * self.width + cell.x) as usize
    }

    #[inline]
    pub fn get_floors(&self, column: usize) -> Range<u32> {
        self.column_starts[column]..self.column_starts[column + 1]
    }

    /// Whether `floor` exists, and the agent's centre may be on it.
    #[inline]
    pub fn is_walkable(&self, floor: u32) -> bool {
        let floor = self.floors.get(floor as usize);
        floor.is_some_and(|floor| !floor.is_ledge && floor.clearance >= self.min_clearance)
    }

    fn collect_floors(&mut self, heightfield: &Heightfield, config: &Config) {
        self.floors.clear();
        self.column_starts.clear();
        self.column_starts.push(0);
        let width = self.width as usize;
        for z in 0..width {
            for x in 0..width {
                let column = z * width + x;
                let mut above = heightfield.get_first_span(column);
                while let Some(span) = above {
                    above = heightfield.get_span_above(span);
                    let ceiling = above.map_or(f32::INFINITY, |above| above.bottom);
                    let Some(mut floor) = Floor::new(span, ceiling, self.min_clearance, config)
                    else {
                        continue;
                    };
                    if x > 0 {
                        floor.links[2] = self.link_floor(&floor, column - 1, 0, config);
                    }
                    if z > 0 {
                        floor.links[3] = self.link_floor(&floor, column - width, 1, config);
                    }
                    self.floors.push(floor);
                }
                self.column_starts.push(self.floors.len() as u32);
            }
        }
    }

    /// Links a floor of `column`, in `direction`, to `floor`, which is about to be pushed. Returns its index.
    #[inline(always)]
    fn link_floor(
        &mut self,
        floor: &Floor,
        column: usize,
        direction: usize,
        config: &Config,
    ) -> u32 {
        let floor_index = self.floors.len() as u32;
        for index in self.get_floors(column) {
            let other = &mut self.floors[index as usize];
            if (floor.top - other.top).abs() <= select_max(floor.max_climb, other.max_climb)
                && floor.ceiling - other.top >= config.height
                && other.ceiling - floor.top >= config.height
                && other.links[direction] == NONE
            {
                other.links[direction] = floor_index;
                return index;
            }
        }
        NONE
    }

    /// Finds the ledges, and queues the floors from which erosion starts.
    fn mark_boundaries(&mut self, heightfield: &Heightfield, config: &Config) {
        let max_double_climb = config.step_height + 2.5 * config.max_rise;
        for index in 0..self.floors.len() as u32 {
            let links @ [east, south, west, north] = self[index].links;
            let is_ledge = if east.max(south).max(west.max(north)) == NONE {
                self.set_clearance(index, 0);
                self.is_at_drop(index, heightfield, config)
            } else {
                // Two full steps in adjacent cells are a ladder, not stairs.
                (self[east].top - self[west].top).abs() > max_double_climb
                    || (self[south].top - self[north].top).abs() > max_double_climb
            };
            if is_ledge {
                self.floors[index as usize].is_ledge = true;
                links
                    .into_iter()
                    .for_each(|link| self.set_clearance(link, 0));
            }
        }
    }

    /// Whether a side of a floor has neither a link nor a wall. Rasterisation is conservative, so
    /// such a floor may overhang the drop.
    fn is_at_drop(&self, index: u32, heightfield: &Heightfield, config: &Config) -> bool {
        let Floor { links, top, .. } = self[index];
        let column = self.column_starts.partition_point(|&start| start <= index) as i32 - 1;
        let cell = IVec2::new(column % self.width, column / self.width);
        let has_wall = |neighbor: IVec2| {
            if neighbor.min_element() < 0 || neighbor.max_element() >= self.width {
                return false;
            }
            let first = heightfield.get_first_span(self.get_column_index(neighbor));
            std::iter::successors(first, |span| heightfield.get_span_above(span)).any(|span| {
                span.top > top - config.step_height && span.bottom < top + config.height
            })
        };
        (0..4).any(|side| links[side] == NONE && !has_wall(cell + DIRECTIONS[side]))
    }

    /// Spreads clearances inward. The cost follows the length of the boundary, not the area.
    fn erode(&mut self) {
        while let Some(index) = self.queue.pop_front() {
            let Floor {
                links, clearance, ..
            } = self[index];
            if clearance + STRAIGHT_COST >= self.min_clearance {
                continue;
            }
            for side in (0..4).filter(|&side| links[side] != NONE) {
                self.set_clearance(links[side], clearance + STRAIGHT_COST);
                let diagonal = self[links[side]].links[(side + 1) % 4];
                self.set_clearance(diagonal, clearance + DIAGONAL_COST);
            }
        }
    }

    /// Lowers the clearance of `floor`, if it exists.
    #[inline]
    fn set_clearance(&mut self, floor: u32, clearance: u16) {
        if let Some(existing) = self.floors.get_mut(floor as usize)
            && clearance < existing.clearance
        {
            existing.clearance = clearance;
            self.queue.push_back(floor);
        }
    }
}
