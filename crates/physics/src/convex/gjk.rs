//! The Gilbert-Johnson-Keerthi distance algorithm.

use camshaft_math::DVec3;

const MAX_ITERATIONS: usize = 40;
/// The accepted error of the distance, in metres. Closer shapes count as intersecting.
const TOLERANCE: f64 = 1e-7;

/// A point of the Minkowski difference of a shape and an obstacle.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    /// The point of the shape minus `point`.
    pub difference: DVec3,
    /// The point of the obstacle.
    pub point: DVec3,
}

/// Returns the point of the Minkowski difference that is closest to the origin, or `None` if the
/// difference contains the origin. `get_vertex(d)` gives the vertex with the least dot product with `d`.
pub fn find_closest(get_vertex: impl Fn(DVec3) -> Vertex, direction: DVec3) -> Option<Vertex> {
    let mut closest = get_vertex(direction);
    let (mut simplex, mut vertex_count) = ([closest; 4], 1);
    for _ in 0..MAX_ITERATIONS {
        let distance = closest.difference.length();
        if distance < TOLERANCE || vertex_count == 4 {
            return None;
        }
        let vertex = get_vertex(closest.difference);
        if distance - vertex.difference.dot(closest.difference) / distance < TOLERANCE {
            break;
        }
        simplex[vertex_count] = vertex;
        let points = simplex.map(|vertex| vertex.difference);
        let weights = compute_weights(&points, &[0, 1, 2, 3][..=vertex_count]);
        let mut next = Vertex::default();
        vertex_count = 0;
        for index in (0..4).filter(|&index| weights[index] > 0.0) {
            next.difference += simplex[index].difference * weights[index];
            next.point += simplex[index].point * weights[index];
            simplex[vertex_count] = simplex[index];
            vertex_count += 1;
        }
        if next.difference.length() >= distance {
            break;
        }
        closest = next;
    }
    Some(closest)
}

/// Returns the barycentric coordinates of the point closest to the origin, in the simplex whose
/// vertices are `points[indices]`.
fn compute_weights(points: &[DVec3; 4], indices: &[usize]) -> [f64; 4] {
    let mut weights = [0.0; 4];
    match *indices {
        [i, j] => {
            let edge = points[j] - points[i];
            let fraction = -points[i].dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
            weights[j] = fraction.clamp(0.0, 1.0);
            weights[i] = 1.0 - weights[j];
            return weights;
        }
        [i, j, k] => {
            let [a, b, c] = [points[i], points[j], points[k]];
            let normal = (b - a).cross(c - a);
            weights[i] = normal.dot(b.cross(c - b));
            weights[j] = normal.dot(c.cross(a - c));
            weights[k] = normal.dot(a.cross(b - a));
        }
        _ => {
            let [a, b, c, d] = *points;
            let get_volume = |a: DVec3, b: DVec3, c: DVec3| a.dot((b - a).cross(c - a));
            weights =
                [(b, c, d), (a, d, c), (a, b, d), (a, c, b)].map(|(a, b, c)| get_volume(a, b, c));
        }
    }
    let total: f64 = weights.iter().sum();
    let is_degenerate = total.abs() < 1e-24;
    let weights = weights.map(|weight| weight / total);
    if !is_degenerate && weights.iter().all(|&weight| weight >= 0.0) {
        return weights;
    }

    // The closest point is on a facet that faces the origin.
    let mut best = (f64::INFINITY, weights);
    for (position, &excluded) in indices.iter().enumerate() {
        if is_degenerate || weights[excluded] < 0.0 {
            let mut facet = [0; 4];
            facet[..indices.len()].copy_from_slice(indices);
            facet[position] = indices[indices.len() - 1];
            let candidate = compute_weights(points, &facet[..indices.len() - 1]);
            let point: DVec3 = (0..4).map(|index| points[index] * candidate[index]).sum();
            if point.length_squared() < best.0 {
                best = (point.length_squared(), candidate);
            }
        }
    }
    best.1
}
