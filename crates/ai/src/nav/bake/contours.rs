//! Traces the outline and the holes of a region, and simplifies their walls.

use foldhash::HashSet;
use glam::IVec2;

use super::floors::{DIRECTIONS, Floors};
use super::regions::Region;
use crate::nav::geometry::{NONE, edges, nearest_on_segment};

/// The corner of a cell at which its edge in each direction of travel starts.
const EDGE_STARTS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// A vertex at which a contour turns, or changes between wall and portal.
#[derive(Clone, Copy)]
pub struct ContourVertex {
    position: IVec2,
    /// Whether the edge that starts here borders another region or tile.
    is_portal: bool,
}

/// A closed ring with the region on its left.
pub type Contour = Vec<ContourVertex>;

pub fn trace_contours(region: &Region, floors: &Floors) -> Vec<Contour> {
    // Every contour passes the start of a run, travelling along -z.
    let mut visited_starts = HashSet::default();
    let mut contours = Vec::new();
    for &(start, _) in &region.runs {
        if visited_starts.contains(&start) {
            continue;
        }
        let mut cell_edges = Vec::new();
        let (mut cell, mut direction) = (start, 3);
        while direction != 3 || visited_starts.insert(cell) {
            let outward = (direction + 3) % 4;
            let vertex = ContourVertex {
                position: cell + EDGE_STARTS[direction],
                is_portal: floors.is_walkable(floors[region.get_floor(cell)].links[outward]),
            };
            cell_edges.push((vertex, direction));
            let ahead = cell + DIRECTIONS[direction];
            (cell, direction) = if region.get_floor(ahead) == NONE {
                (cell, (direction + 1) % 4)
            } else if region.get_floor(ahead + DIRECTIONS[outward]) == NONE {
                (ahead, direction)
            } else {
                (ahead + DIRECTIONS[outward], outward)
            };
        }
        let changes =
            edges(&cell_edges).filter(|(a, b)| a.1 != b.1 || a.0.is_portal != b.0.is_portal);
        contours.push(changes.map(|(_, (vertex, _))| vertex).collect());
    }
    contours
}

/// A part of a contour that is replaced by one edge. Indices wrap around.
#[derive(Clone, Copy)]
struct Chain<'a> {
    contour: &'a [ContourVertex],
    first: usize,
    last: usize,
}

impl Chain<'_> {
    fn get_position(&self, index: usize) -> IVec2 {
        self.contour[index % self.contour.len()].position
    }

    /// The interior vertex that is furthest from the edge, and its distance.
    fn find_furthest(&self) -> Option<(usize, f32)> {
        let [a, b] = [self.first, self.last].map(|index| self.get_position(index).as_vec2());
        let distances = (self.first + 1..self.last).map(|index| {
            let point = self.get_position(index).as_vec2();
            let nearest = nearest_on_segment(a, b, point);
            (index, nearest.distance(point))
        });
        distances.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether any of `vertices` but its own ends may lie in the convex hull of the chain. If none
    /// does for any chain, the simplified contours keep their topology (Saalfeld, 1999).
    fn may_enclose(&self, vertices: &[IVec2]) -> bool {
        let [a, b] = [self.first, self.last].map(|index| self.get_position(index));
        let project = |point: IVec2| point.extend((b - a).perp_dot(point - a));
        let projected = (self.first..=self.last).map(|index| project(self.get_position(index)));
        let (min, max) = projected.fold((project(a), project(a)), |(min, max), point| {
            (min.min(point), max.max(point))
        });
        vertices.iter().any(|&vertex| {
            let point = project(vertex);
            point.cmpge(min).all() && point.cmple(max).all() && vertex != a && vertex != b
        })
    }
}

/// Simplifies walls by the Douglas-Peucker algorithm, to within `max_error` cells. Portals are kept.
pub fn simplify_contours(contours: &[Contour], max_error: f32) -> Vec<Vec<IVec2>> {
    let mut rings: Vec<_> = contours
        .iter()
        .map(|contour| split_at_portals(contour))
        .collect();
    for chains in &mut rings {
        while split_chains(chains, |_, error| error > max_error) {}
        while chains.len() < 3 && split_chains(chains, |_, _| true) {}
    }
    loop {
        let get_starts = |chains: &Vec<Chain>| -> Vec<IVec2> {
            (chains.iter().map(|chain| chain.get_position(chain.first))).collect()
        };
        let simplified: Vec<_> = rings.iter().map(get_starts).collect();
        let (vertices, mut has_changed) = (simplified.concat(), false);
        for chains in &mut rings {
            has_changed |= split_chains(chains, |chain, _| chain.may_enclose(&vertices));
        }
        if !has_changed {
            return simplified;
        }
    }
}

fn split_at_portals(contour: &[ContourVertex]) -> Vec<Chain<'_>> {
    let count = contour.len();
    let mut starts: Vec<_> = (0..count)
        .filter(|&index| contour[index].is_portal || contour[(index + count - 1) % count].is_portal)
        .collect();
    if starts.is_empty() {
        // An extreme vertex is a true corner.
        starts.extend((0..count).min_by_key(|&index| contour[index].position.element_sum()));
    }
    starts.push(starts[0] + count);
    let create_chain = |&[first, last]: &[usize; 2]| Chain {
        contour,
        first,
        last,
    };
    starts.array_windows().map(create_chain).collect()
}

/// Splits chains at their furthest vertex if `should_split`, given its distance. Returns true if any was.
fn split_chains(chains: &mut Vec<Chain>, should_split: impl Fn(&Chain, f32) -> bool) -> bool {
    let previous_count = chains.len();
    for chain in std::mem::take(chains) {
        match chain.find_furthest() {
            Some((index, error)) if should_split(&chain, error) => {
                chains.push(Chain {
                    last: index,
                    ..chain
                });
                chains.push(Chain {
                    first: index,
                    ..chain
                });
            }
            _ => chains.push(chain),
        }
    }
    chains.len() > previous_count
}
