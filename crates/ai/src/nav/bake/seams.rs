//! Gives the polygons on both sides of a border between tiles or regions the same vertices.

use foldhash::HashMap;
use glam::{Vec3, Vec3Swizzles};

use super::settings::Config;
use crate::nav::geometry::{edges, fraction_along};
use crate::nav::layout::Piece;

/// Inserts, into each edge that runs along x or z, the corners of other polygons that lie on it.
///
/// On uneven ground such a corner is not on the straight line between the edge's ends, so building
/// the mesh would take it for a corner of another floor.
pub fn split_t_junctions(pieces: &mut [Piece], config: &Config) {
    // The axis that an edge runs along, and its coordinate on the other.
    let get_line = |a: Vec3, b: Vec3| match () {
        _ if a.z == b.z => Some((0, a.z.to_bits())),
        _ if a.x == b.x => Some((2, a.x.to_bits())),
        _ => None,
    };
    let mut lines = HashMap::<(usize, u32), Vec<Vec3>>::default();
    for (a, b) in pieces.iter().flat_map(|piece| edges(&piece.corners)) {
        if let Some(line) = get_line(a, b) {
            lines.entry(line).or_default().extend([a, b]);
        }
    }
    for (&(axis, _), vertices) in &mut lines {
        vertices.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]).then(a.y.total_cmp(&b.y)));
        vertices.dedup();
    }
    for piece in pieces {
        let mut corners = Vec::with_capacity(piece.corners.len());
        for (a, b) in edges(&piece.corners) {
            corners.push(a);
            let Some(line @ (axis, _)) = get_line(a, b) else {
                continue;
            };
            let vertices = &lines[&line];
            let first = vertices.partition_point(|vertex| vertex[axis] <= a[axis].min(b[axis]));
            let end = vertices.partition_point(|vertex| vertex[axis] < a[axis].max(b[axis]));
            let is_on_floor = |vertex: &&Vec3| {
                (get_edge_height(piece, **vertex) - vertex.y).abs() < 0.5 * config.height
            };
            let previous_count = corners.len();
            corners.extend(vertices[first..end.max(first)].iter().filter(is_on_floor));
            if a[axis] > b[axis] {
                corners[previous_count..].reverse();
            }
        }
        piece.corners = corners;
    }
}

/// The height of a piece's ground at a point of its outline.
fn get_edge_height(piece: &Piece, point: Vec3) -> f32 {
    let all_edges = piece.surface.iter().flat_map(|triangle| edges(triangle));
    all_edges
        .map(|(a, b)| a.lerp(b, fraction_along(a.xz(), b.xz(), point.xz())))
        .min_by_key(|nearest| nearest.xz().distance_squared(point.xz()).to_bits())
        .map_or(f32::INFINITY, |nearest| nearest.y)
}
