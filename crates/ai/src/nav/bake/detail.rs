//! Triangulates the ground of a polygon by greedy insertion (Garland and Heckbert, 1995): the height
//! sample with the greatest error joins a Delaunay triangulation, until every error is small.
//!
//! Points have x and z in cells of the tile, and y in metres.

use std::collections::BinaryHeap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles, Vec4};
use spade::handles::{FaceHandle, InnerTag};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::floors::{DIRECTIONS, Floors};
use super::regions::Region;
use crate::nav::geometry::{NONE, edges};

/// How far, in metres, the triangles may be above or below a sample.
const MAX_HEIGHT_ERROR: f32 = 0.02;
/// A simplified wall may lie outside its region, so heights are extended by this many cells.
const MARGIN_CELLS: i32 = 3;

struct Vertex(DVec3);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x, self.0.z)
    }
}

type Face<'a> = FaceHandle<'a, InnerTag, Vertex, (), (), ()>;

/// The height at the centre of each cell of a region and its margin. It is NaN where there is no floor.
pub struct HeightGrid {
    first_cell: IVec2,
    size: IVec2,
    /// In rows, with padding so that four can be read from any cell.
    heights: Vec<f32>,
}

impl HeightGrid {
    pub fn new(region: &Region, floors: &Floors) -> Self {
        let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
        for &(start, length) in &region.runs {
            (min, max) = (min.min(start), max.max(start + IVec2::new(length, 1)));
        }
        let size = max - min + 2 * MARGIN_CELLS;
        let mut grid = Self {
            first_cell: min - MARGIN_CELLS,
            size,
            heights: vec![f32::NAN; size.element_product() as usize + 3],
        };
        let mut frontier = Vec::new();
        for &(start, length) in &region.runs {
            let [before, row, after] =
                [-1, 0, 1].map(|z| region.get_row(start + IVec2::new(0, z), length));
            let first_index = grid.get_index(start);
            for (x, height) in grid.heights[first_index..][..row.len()]
                .iter_mut()
                .enumerate()
            {
                *height = floors[row[x]].height;
                if x == 0 || x + 1 == row.len() || before[x] == NONE || after[x] == NONE {
                    frontier.push((start + IVec2::new(x as i32, 0), row[x]));
                }
            }
        }
        for _ in 0..MARGIN_CELLS {
            for (cell, floor) in std::mem::take(&mut frontier) {
                for (offset, link) in DIRECTIONS.into_iter().zip(floors[floor].links) {
                    let index = grid.get_index(cell + offset);
                    if link != NONE && grid.heights[index].is_nan() {
                        grid.heights[index] = floors[link].height;
                        frontier.push((cell + offset, link));
                    }
                }
            }
        }
        grid
    }

    /// The triangles that cover a convex polygon.
    pub fn triangulate_ground(&self, corners: &[DVec3]) -> Vec<[DVec3; 3]> {
        let mut outline = corners.to_vec();
        for (a, b) in edges(corners) {
            self.add_edge_vertices(a, b, &mut outline);
        }
        let mut triangulation = DelaunayTriangulation::<Vertex>::new();
        for point in outline {
            (triangulation.insert(Vertex(point))).expect("cell coordinates are finite");
        }

        let get_vertex_indices = |face: Face| face.vertices().map(|vertex| vertex.index());
        let find_candidate = |face: Face| {
            let (error, cell) = self.find_worst_sample(get_corners(face)?)?;
            // Errors are positive, so their bits sort as they do.
            Some((
                error.to_bits(),
                cell.to_array(),
                face.fix(),
                get_vertex_indices(face),
            ))
        };
        let mut candidates: BinaryHeap<_> = triangulation
            .inner_faces()
            .filter_map(find_candidate)
            .collect();
        while let Some((_, cell, face, vertex_indices)) = candidates.pop() {
            if get_vertex_indices(triangulation.face(face)) != vertex_indices {
                continue;
            }
            let center = IVec2::from(cell).as_dvec2() + 0.5;
            let height = self.heights[self.get_index(cell.into())];
            let point = Vertex(DVec3::new(center.x, height.into(), center.y));
            let (previous_count, hint) = (
                triangulation.num_vertices(),
                triangulation.face(face).vertices()[0].fix(),
            );
            let vertex =
                (triangulation.insert_with_hint(point, hint)).expect("cell coordinates are finite");
            if triangulation.num_vertices() > previous_count {
                // Every face that the insertion changed touches the new vertex.
                let out_edges = triangulation.vertex(vertex).out_edges();
                let faces = out_edges.filter_map(|edge| edge.face().as_inner());
                candidates.extend(faces.filter_map(find_candidate));
            }
        }
        triangulation
            .inner_faces()
            .filter_map(get_corners)
            .collect()
    }

    #[inline]
    fn get_index(&self, cell: IVec2) -> usize {
        let cell = cell - self.first_cell;
        (cell.y * self.size.x + cell.x) as usize
    }

    /// Interpolates bilinearly between the cells around `point` that have a height. It is NaN if none has.
    fn sample_height(&self, point: DVec2) -> f64 {
        let first = (point - 0.5).floor();
        let (mut sum, mut total_weight) = (0.0, 0.0);
        for offset in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
            let height = self.heights[self.get_index((first + offset).as_ivec2())];
            let weight = (1.0 - (point - 0.5 - first - offset).abs()).element_product();
            if !height.is_nan() {
                (sum, total_weight) = (sum + weight * f64::from(height), total_weight + weight);
            }
        }
        sum / total_weight
    }

    /// Adds the vertices that an edge needs between its ends. Both of its polygons get the same ones.
    fn add_edge_vertices(&self, a: DVec3, b: DVec3, vertices: &mut Vec<DVec3>) {
        let (a, b) = if (a.x, a.z) < (b.x, b.z) {
            (a, b)
        } else {
            (b, a)
        };
        let interval_count = a.xz().distance(b.xz()).ceil() as usize;
        let mut samples: Vec<_> = (0..=interval_count)
            .map(|index| a + (b - a) * index as f64 / interval_count as f64)
            .collect();
        for sample in &mut samples[1..interval_count] {
            sample.y = self.sample_height(sample.xz());
        }
        let mut ranges = vec![(0, interval_count)];
        while let Some((first, last)) = ranges.pop() {
            let slope = (samples[last].y - samples[first].y) / (last - first) as f64;
            let (mut max_error, mut worst) = (f64::from(MAX_HEIGHT_ERROR), None);
            for index in first + 1..last {
                let error = samples[index].y - samples[first].y - slope * (index - first) as f64;
                if error.abs() > max_error {
                    (max_error, worst) = (error.abs(), Some(index));
                }
            }
            if let Some(index) = worst {
                vertices.push(samples[index]);
                ranges.extend([(first, index), (index, last)]);
            }
        }
    }

    /// The greatest error of a sample in a triangle, if it is over the limit, and its cell.
    fn find_worst_sample(&self, corners: [DVec3; 3]) -> Option<(f32, IVec2)> {
        // With this offset, the centres of cells have whole coordinates.
        let mut corners = corners.map(|corner| corner - DVec3::new(0.5, 0.0, 0.5));
        corners.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let gradient = -normal.xz() / normal.y;
        let get_slope = |from: DVec3, to: DVec3| match to.z - from.z {
            0.0 => 0.0,
            depth => (to.x - from.x) / depth,
        };
        let slopes = [get_slope(a, c), get_slope(a, b), get_slope(b, c)];

        // Each lane keeps its greatest error and the index of that sample.
        let (mut max_errors, mut worst_indices) = (Vec4::splat(MAX_HEIGHT_ERROR), Vec4::NEG_ONE);
        // Coordinates are positive, so a cast rounds down.
        for row in (a.z + 0.999_999) as i32..c.z as i32 + 1 {
            let z = f64::from(row);
            let long_x = a.x + slopes[0] * (z - a.z);
            let short_x = b.x + slopes[if z < b.z { 1 } else { 2 }] * (z - b.z);
            let (left, right) = if long_x < short_x {
                (long_x, short_x)
            } else {
                (short_x, long_x)
            };
            let start = IVec2::new((left + 0.999_999) as i32, row);
            let count = (right + 1e-6) as i32 + 1 - start.x;
            let first_height = (a.y + gradient.dot(start.as_dvec2() - a.xz())) as f32;
            let first_index = self.get_index(start);
            for offset in (0..count).step_by(4) {
                let offsets = Vec4::new(0.0, 1.0, 2.0, 3.0) + offset as f32;
                let heights = Vec4::from_slice(&self.heights[first_index + offset as usize..]);
                let errors = (heights - first_height - offsets * gradient.x as f32).abs();
                let is_worse = errors.cmpgt(max_errors) & offsets.cmplt(Vec4::splat(count as f32));
                max_errors = Vec4::select(is_worse, errors, max_errors);
                worst_indices = Vec4::select(is_worse, offsets + first_index as f32, worst_indices);
            }
        }
        let lane = max_errors.max_position();
        let index = worst_indices[lane] as i32;
        let cell = self.first_cell + IVec2::new(index % self.size.x, index / self.size.x);
        (index >= 0).then_some((max_errors[lane], cell))
    }
}

/// The corners of a face, unless it is a sliver that rounding left between the vertices of one edge.
fn get_corners(face: Face) -> Option<[DVec3; 3]> {
    (face.area() > 1e-6).then(|| face.vertices().map(|vertex| vertex.data().0))
}
