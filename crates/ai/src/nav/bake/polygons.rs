//! Divides a region into convex polygons: a constrained Delaunay triangulation, then merging.

use glam::{IVec2, Vec3, Vec3Swizzles};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::contours::{Contour, simplify_contours};
use super::settings::Config;
use crate::nav::build::Faces;
use crate::nav::geometry::edges;
use crate::nav::half_edges::HalfEdges;

/// How far a simplified wall may be from the traced one.
const MAX_WALL_ERROR_CELLS: f32 = 1.3;

/// Returns the corners of each polygon, in cells.
pub fn build_polygons(contours: &[Contour], config: &Config) -> Vec<Vec<IVec2>> {
    // The two sides of a wall that is one cell thick must not meet.
    let max_error = MAX_WALL_ERROR_CELLS.min(config.radius_cells as f32 + 0.49);
    let (vertices, triangles) = triangulate(&simplify_contours(contours, max_error));
    let mut half_edges = HalfEdges::new(&vertices, &triangles);
    half_edges.merge(|_, _| true);
    let faces = Faces::new(half_edges, triangles.len());
    let get_corner = |&edge: &u32| faces.edges[edge].start.xz().as_ivec2();
    let get_corners = |ring: &Vec<u32>| ring.iter().map(get_corner).collect();
    faces.rings.iter().map(get_corners).collect()
}

/// Returns the vertices, and the vertex indices of the triangles to the left of `rings`.
fn triangulate(rings: &[Vec<IVec2>]) -> (Vec<Vec3>, Vec<Vec<u32>>) {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert_vertex = |vertex: &IVec2| {
        let handle = triangulation.insert(vertex.as_dvec2().to_array().into());
        handle.expect("cell coordinates are small integers")
    };
    let handles: Vec<Vec<_>> = (rings.iter())
        .map(|ring| ring.iter().map(&mut insert_vertex).collect())
        .collect();
    let constraints: Vec<_> = (handles.iter().flat_map(|ring| edges(ring)))
        .flat_map(|(from, to)| triangulation.try_add_constraint(from, to))
        .collect();

    let mut stack: Vec<_> = (constraints.into_iter())
        .map(|edge| triangulation.directed_edge(edge))
        .collect();
    let mut is_visited = vec![false; triangulation.num_all_faces()];
    let mut triangles = Vec::new();
    while let Some(edge) = stack.pop() {
        if let Some(face) = edge.face().as_inner()
            && !std::mem::replace(&mut is_visited[face.index()], true)
        {
            triangles.push(face.vertices().map(|vertex| vertex.index() as u32).to_vec());
            let exits = face.adjacent_edges().into_iter();
            stack.extend(
                exits
                    .filter(|edge| !edge.is_constraint_edge())
                    .map(|edge| edge.rev()),
            );
        }
    }
    let positions = triangulation.vertices().map(|vertex| vertex.position());
    let vertices = positions.map(|point| Vec3::new(point.x as f32, 0.0, point.y as f32));
    (vertices.collect(), triangles)
}
