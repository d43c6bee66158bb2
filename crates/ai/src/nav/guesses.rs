//! Guesses which triangle is under a point. Finding its ends is much of the cost of a short path.

use glam::{UVec2, Vec2, Vec3Swizzles};

use super::geometry::{NONE, edges};
use super::surface::Triangle;

const CELLS_PER_TRIANGLE: usize = 16;
const MIN_CELLS: usize = 1 << 12;
const MAX_CELLS: usize = 1 << 18;

/// A grid over the mesh, with a triangle that covers the middle of each cell.
#[derive(Debug, Clone)]
pub struct Guesses {
    origin: Vec2,
    cells_per_metre: f32,
    size: UVec2,
    cells: Vec<u32>,
}

impl Guesses {
    pub fn new(triangles: &[Triangle]) -> Self {
        let corners = triangles.iter().flat_map(|t| t.corners).map(|c| c.xz());
        let origin = corners.clone().fold(Vec2::MAX, Vec2::min);
        let extent = (corners.fold(origin, Vec2::max) - origin).max(Vec2::ONE);
        let count = (CELLS_PER_TRIANGLE * triangles.len()).clamp(MIN_CELLS, MAX_CELLS);
        let cells_per_metre = (count as f32 / extent.element_product()).sqrt();
        let size = (extent * cells_per_metre).as_uvec2() + 1;
        let mut guesses = Self {
            origin,
            cells_per_metre,
            size,
            cells: vec![NONE; size.element_product() as usize],
        };
        for (index, triangle) in (0..).zip(triangles) {
            guesses.paint(index, triangle);
        }
        guesses
    }

    /// The index of a triangle that may be under `point`, or an index past them all.
    pub fn at(&self, point: Vec2) -> usize {
        let cell = self.in_cells(point).as_uvec2().min(self.size - 1);
        self.cells[(cell.y * self.size.x + cell.x) as usize] as usize
    }

    pub fn shift_origin(&mut self, offset: Vec2) {
        self.origin -= offset;
    }

    fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.cells_per_metre
    }

    fn paint(&mut self, index: u32, triangle: &Triangle) {
        // The middles of cells are now at whole numbers.
        let corners @ [a, b, c] = triangle.corners.map(|c| self.in_cells(c.xz()) - 0.5);
        for row in a.min(b).min(c).y.ceil() as u32..a.max(b).max(c).y.ceil() as u32 {
            let y = row as f32;
            let crossings = edges(&corners)
                .filter(|(a, b)| (a.y <= y) != (b.y <= y))
                .map(|(a, b)| (a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)).ceil() as u32);
            let (from, to) = crossings.fold((NONE, 0), |(from, to), x| (x.min(from), x.max(to)));
            for column in from..to.min(self.size.x) {
                self.cells[(row * self.size.x + column) as usize] = index;
            }
        }
    }
}
