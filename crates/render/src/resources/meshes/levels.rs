//! Automatic levels of detail.

use std::ops::Range;

use camshaft_assets::{Mesh, Topology};
use camshaft_math::Vec3;
use foldhash::HashSet;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::attributes::{Attributes, measure_area};

/// The length of `Part::errors` in `cull.wgsl`.
pub const MAX_LEVELS: usize = 8;
/// Below this, a triangle fewer saves less than one more draw costs.
const FEWEST_INDICES: usize = 3 * 13;
/// A draw, even an empty one, costs about as much as this many indices.
const DRAW_COST_INDICES: u64 = 3 * 200;
/// Errors add up from level to level, so levels are made from the smallest one that is larger than this.
const CHEAP_SOURCE_INDICES: usize = 3 * 1000;

/// The fraction of its surface area that a level may lose at no cost, as bevels and hidden faces go.
const FREE_AREA_LOSS: f32 = 0.1;
/// The error for each unit of area loss past that, relative to the mesh's extent. Each leaf of a tree
/// is a small error, but removing most of them is not.
const THINNING_ERROR: f32 = 0.15;

/// One version of a mesh. All share its vertices.
#[derive(Clone)]
pub struct Level {
    pub indices: Range<u32>,
    /// How far it strays from the full mesh, in the mesh's units.
    pub error: f32,
}

/// Which kinds of material a mesh needs levels for: those of one colour, and textured ones. The first
/// can lose far more, since the seams and stretch of UVs do not show.
pub type Uses = [bool; 2];

/// A mesh's levels for each of its [`Uses`], from the full one.
#[derive(Clone)]
pub struct Levels([Vec<Level>; 2]);

impl Levels {
    /// Appends the simpler levels to `indices`, which starts as the mesh's own. The triangles of a
    /// mesh with an opaque or masked use are also reordered for the vertex cache.
    pub fn new(mesh: &Mesh, uses: Uses, indices: &mut Vec<u32>) -> Self {
        if uses.contains(&true) && can_simplify(mesh) {
            meshopt::optimize_vertex_cache_in_place(indices, mesh.positions.len());
        }
        Self([false, true].map(|textured| {
            let mut levels = vec![Level {
                indices: 0..mesh.indices.len() as u32,
                error: 0.0,
            }];
            if uses[usize::from(textured)] && can_simplify(mesh) {
                simplify(mesh, textured, indices, &mut levels);
            }
            levels
        }))
    }

    pub fn get(&self, textured: bool) -> &[Level] {
        &self.0[usize::from(textured)]
    }
}

fn can_simplify(mesh: &Mesh) -> bool {
    mesh.topology == Topology::Triangles
        && mesh.indices.len() >= FEWEST_INDICES
        // A morph target can move any vertex anywhere.
        && mesh.morph_targets.is_empty()
        && mesh.positions.iter().all(|position| position.is_finite())
}

/// The full level, and those that can save more than their draws cost with this many instances.
pub fn worth_drawing(levels: &[Level], instances: u64) -> impl Iterator<Item = &Level> + Clone {
    let mut last = u64::MAX;
    levels.iter().filter(move |level| {
        let count = level.indices.len() as u64;
        let saves = (last - count).saturating_mul(instances) >= DRAW_COST_INDICES;
        if saves {
            last = count;
        }
        saves
    })
}

/// Flags the vertices of open edges that lie in a face of the bounding box. Terrain chunks and kit
/// pieces meet their neighbours there, so moving those vertices would open cracks.
fn find_tiling_vertices(mesh: &Mesh, positions: &VertexDataAdapter<'_>) -> Vec<bool> {
    let bounds = mesh.bounds();
    let tolerance = Vec3::splat(1e-4 * (bounds.max - bounds.min).max_element());
    let face_masks = Vec::from_iter(mesh.positions.iter().map(|&position| {
        (position - bounds.min).cmple(tolerance).bitmask()
            | (bounds.max - position).cmple(tolerance).bitmask() << 3
    }));
    // A flat mesh lies in two opposite faces, which say nothing about its edges.
    let flat_axes = (bounds.max - bounds.min).cmple(2.0 * tolerance).bitmask();
    let side_faces = !(flat_axes | flat_axes << 3);
    let welded = meshopt::generate_position_remap(positions);
    let edges: HashSet<[usize; 2]> = (mesh.indices.as_chunks::<3>().0.iter())
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|edge| edge.map(|index| welded[index as usize] as usize))
        .filter(|&[a, b]| face_masks[a] & face_masks[b] & side_faces != 0)
        .collect();
    let mut is_locked = vec![false; welded.len()];
    for &[a, b] in edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a])) {
        (is_locked[a], is_locked[b]) = (true, true);
    }
    welded
        .iter()
        .map(|&index| is_locked[index as usize])
        .collect()
}

fn simplify(mesh: &Mesh, with_uvs: bool, indices: &mut Vec<u32>, levels: &mut Vec<Level>) {
    let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), 12, 0) else {
        return;
    };
    let scale = meshopt::simplify_scale(&positions);
    let attributes = Attributes::new(mesh, with_uvs, scale);
    let locked_vertices = find_tiling_vertices(mesh, &positions);
    let measure_level = |indices: &[u32]| measure_area(indices, |index| mesh.positions[index]);
    let full_area = measure_level(&mesh.indices);
    // Hard edges and UV seams may collapse, at the cost of their attribute error. That error is
    // clamped to the size of the affected triangles, since nothing outside them changes.
    let options =
        SimplifyOptions::Permissive | SimplifyOptions::ErrorClamped | SimplifyOptions::Prune;
    // Large meshes shrink in larger steps, so that the few levels reach down to a handful of triangles.
    let step = (mesh.indices.len() as f32 / 24.0)
        .powf(1.0 / (MAX_LEVELS - 1) as f32)
        .clamp(1.6, 6.0);
    let mut source = levels[0].clone();
    let mut last = source.clone();
    while levels.len() < MAX_LEVELS && last.indices.len() >= FEWEST_INDICES {
        let mut error = 0.0;
        let target = (last.indices.len() as f32 / step) as usize;
        let weights = attributes.weights(target / 3);
        let simpler = meshopt::simplify_with_attributes_and_locks(
            &indices[source.indices.start as usize..source.indices.end as usize],
            &positions,
            &attributes.values,
            &weights,
            size_of_val(&weights[..]),
            &locked_vertices,
            target,
            0.5,
            options,
            Some(&mut error),
        );
        if simpler.is_empty() || simpler.len() * 5 > last.indices.len() * 4 {
            break;
        }
        let area_loss = 1.0 - measure_level(&simpler) / full_area;
        let thinning_error = (area_loss - FREE_AREA_LOSS) * THINNING_ERROR * scale;
        let start = indices.len() as u32;
        indices.extend(meshopt::optimize_vertex_cache(
            &simpler,
            mesh.positions.len(),
        ));
        last = Level {
            indices: start..indices.len() as u32,
            error: last
                .error
                .max(source.error + error * scale)
                .max(thinning_error),
        };
        if simpler.len() > CHEAP_SOURCE_INDICES {
            source = last.clone();
        }
        levels.push(last.clone());
    }
}
