//! Removes connected sets of polygons that are tiny, or inside solid geometry.

use foldhash::HashMap;
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::settings::Config;
use super::tiles::TiledTriangles;
use crate::nav::geometry::{edges, signed_area};
use crate::nav::half_edges::Sets;
use crate::nav::layout::Piece;

/// Islands of fewer cells than this, such as table tops, are removed.
const MIN_ISLAND_CELLS: f32 = 64.0;
/// An island is inside a solid if a point on each of up to this many of its polygons is.
const MAX_SAMPLE_COUNT: usize = 16;
/// Irregular barycentric weights, so that rays miss the shared edges of grid-aligned triangles.
const SAMPLE_WEIGHTS: [f32; 3] = [0.3137, 0.2749, 0.4114];
/// The height of a sample above the ground, as a fraction of the agent's height.
const SAMPLE_HEIGHT: f32 = 0.7319;
/// Of two faces within this many metres along a ray, the front face counts first.
const COINCIDENT_DISTANCE: f32 = 2e-3;

pub fn remove_unusable_islands(pieces: &mut Vec<Piece>, level: &TiledTriangles, config: &Config) {
    let mut sets = Sets::new(pieces.len());
    let mut piece_of_edge = HashMap::default();
    for (index, piece) in (0..).zip(&*pieces) {
        for (a, b) in edges(&piece.corners) {
            let [a, b] = [a, b].map(|corner| corner.to_array().map(f32::to_bits));
            match piece_of_edge.remove(&(b, a)) {
                Some(neighbor) => sets.join(index, neighbor),
                None => _ = piece_of_edge.insert((a, b), index),
            }
        }
    }
    let mut islands = vec![Vec::new(); pieces.len()];
    for (index, piece) in (0..).zip(&*pieces) {
        islands[sets.find(index) as usize].push(piece);
    }
    let is_usable = |island: &Vec<&Piece>| {
        let area: f32 = island.iter().map(|piece| signed_area(&piece.corners)).sum();
        if area < MIN_ISLAND_CELLS * config.cell_size.powi(2) {
            return false;
        }
        let sampled = island
            .iter()
            .step_by(island.len().div_ceil(MAX_SAMPLE_COUNT));
        !sampled
            .filter_map(|piece| piece.surface.first())
            .all(|triangle| {
                let ground: Vec3 = (0..3).map(|i| triangle[i] * SAMPLE_WEIGHTS[i]).sum();
                is_inside_solid(
                    ground + Vec3::Y * SAMPLE_HEIGHT * config.height,
                    level,
                    config,
                )
            })
    };
    let usable: Vec<_> = islands.par_iter().map(is_usable).collect();
    let mut indices = 0..;
    pieces.retain(|_| {
        indices
            .next()
            .is_some_and(|index| usable[sets.find(index) as usize])
    });
}

/// Solids often have no bottom, and floors no underside. So a point is inside if it is behind the
/// faces above it and behind most of those around it.
fn is_inside_solid(point: Vec3, level: &TiledTriangles, config: &Config) -> bool {
    let cast = |direction| classify_ray(point, direction, level, config);
    cast(Vec3::Y) > 0
        && [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .map(cast)
            .iter()
            .sum::<i32>()
            > 0
}

/// Follows a ray along an axis. Returns 1 if it leaves a solid that it did not enter, 0 if it first
/// runs into rising ground, and -1 otherwise.
fn classify_ray(origin: Vec3, direction: Vec3, level: &TiledTriangles, config: &Config) -> i32 {
    let (mut tile, [first_tile, last_tile]) = (level.find_tile(origin.xz()), level.tile_bounds);
    let mut depth = 0;
    while tile.cmpge(first_tile).all() && tile.cmple(last_tile).all() {
        let mut hits: Vec<_> = (level.get_triangles(tile))
            .filter_map(|triangle| intersect_triangle(origin, direction, triangle))
            .filter(|&(distance, _)| level.find_tile((origin + direction * distance).xz()) == tile)
            .map(|(distance, normal)| match normal.dot(direction) > 0.0 {
                true => (distance + COINCIDENT_DISTANCE, -1, normal),
                false => (distance, 1, normal),
            })
            .collect();
        hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (_, depth_change, normal) in hits {
            depth += depth_change;
            if depth < 0 {
                return 1;
            } else if depth_change > 0 && config.is_walkable(normal) {
                return 0;
            }
        }
        if direction == Vec3::Y {
            break;
        }
        tile += direction.xz().as_ivec2();
    }
    -1
}

/// The distance at which a ray hits either side of a triangle, and the triangle's normal.
fn intersect_triangle(origin: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> Option<(f32, Vec3)> {
    let [a, b, c] = triangle.map(|corner| corner - origin);
    let weights = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge.dot(direction)));
    if weights.min_element() <= 0.0 && weights.max_element() >= 0.0 {
        return None;
    }
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a) / normal.dot(direction);
    (distance > 0.0).then_some((distance, normal))
}
