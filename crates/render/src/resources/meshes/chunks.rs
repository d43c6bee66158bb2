//! Splits the full level of a large mesh into chunks that are culled separately.

use std::ops::Range;

use camshaft_math::{Aabb, Vec3};

/// A mesh with fewer triangles is culled whole.
const MIN_MESH_TRIANGLES: usize = 16_384;
const MAX_CHUNK_TRIANGLES: usize = 4096;
/// Chunks grow past [`MAX_CHUNK_TRIANGLES`] to stay within this count, since each is a draw.
const MAX_CHUNK_COUNT: usize = 256;

pub struct Chunk {
    pub indices: Range<u32>,
    pub bounds: Aabb,
}

/// Reorders the triangles of `indices` into compact chunks. Within a chunk they keep their order,
/// and with it most of their vertex cache efficiency. Returns no chunks for a small mesh.
pub fn split_into_chunks(positions: &[Vec3], indices: &mut [u32]) -> Vec<Chunk> {
    let (triangles, _) = indices.as_chunks_mut::<3>();
    if triangles.len() < MIN_MESH_TRIANGLES {
        return Vec::new();
    }
    let get_corners = |triangle: [u32; 3]| triangle.map(|index| positions[index as usize]);
    // Three times the centroid, the original index and the vertex indices of each triangle.
    let mut entries = Vec::from_iter(((0_u32..).zip(&*triangles)).map(|(index, &triangle)| {
        (
            get_corners(triangle).into_iter().sum::<Vec3>(),
            index,
            triangle,
        )
    }));
    let max_triangle_count = MAX_CHUNK_TRIANGLES.max(triangles.len().div_ceil(MAX_CHUNK_COUNT));
    let (mut chunks, mut stack) = (Vec::new(), Vec::new());
    stack.push(0..entries.len());
    while let Some(range) = stack.pop() {
        let subset = &mut entries[range.clone()];
        if subset.len() > max_triangle_count {
            let axis = Aabb::around(subset.iter().map(|entry| entry.0))
                .size()
                .max_position();
            let median = subset.len() / 2;
            subset.select_nth_unstable_by(median, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            stack.extend([
                range.start + median..range.end,
                range.start..range.start + median,
            ]);
            continue;
        }
        subset.sort_unstable_by_key(|entry| entry.1);
        for (triangle, entry) in triangles[range.clone()].iter_mut().zip(&*subset) {
            *triangle = entry.2;
        }
        chunks.push(Chunk {
            indices: 3 * range.start as u32..3 * range.end as u32,
            bounds: Aabb::around(subset.iter().flat_map(|entry| get_corners(entry.2))),
        });
    }
    chunks
}
