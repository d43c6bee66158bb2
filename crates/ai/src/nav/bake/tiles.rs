//! Sorts a level's triangles into the tiles that they touch.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::settings::{Config, TILE_CELLS};
use crate::NavError;
use crate::nav::geometry::in_range;

/// About 1,000 million cells, or 4.3 km square at the default cell size.
const MAX_TILE_COUNT: usize = 1 << 16;
/// Beyond this cell coordinate, `f32` does not resolve a fraction of a cell.
const MAX_CELL_COORDINATE: f32 = (1 << 22) as f32;

#[derive(Default)]
struct Bin {
    triangle_indices: Vec<u32>,
    /// The sum of the triangles' hashes, which does not depend on their order.
    hash: u64,
}

pub struct TiledTriangles<'a> {
    triangles: &'a [[Vec3; 3]],
    bins: HashMap<IVec2, Bin>,
    tile_size: f32,
    /// The least and the greatest coordinates of any tile.
    pub tile_bounds: [IVec2; 2],
}

impl<'a> TiledTriangles<'a> {
    pub fn new(triangles: &'a [[Vec3; 3]], config: &Config) -> Result<Self, NavError> {
        let mut level = Self {
            triangles,
            bins: HashMap::default(),
            tile_size: TILE_CELLS as f32 * config.cell_size,
            tile_bounds: [IVec2::MAX, IVec2::MIN],
        };
        let create_size_error = || {
            NavError::Bake(format!(
                "the level covers over {MAX_TILE_COUNT} tiles of {TILE_CELLS} by {TILE_CELLS} cells \
                 of {:.3} m, or lies over {MAX_CELL_COORDINATE} cells from the origin; \
                 raise `cell_size` or bake a part of it",
                config.cell_size
            ))
        };
        let margin = (config.border_cells + 1) as f32 * config.cell_size;
        for (index, triangle) in (0..).zip(triangles) {
            if !triangle.iter().copied().all(in_range) {
                return Err(NavError::Bake(format!(
                    "triangle {index} has a corner that is not a number or is over 100 km from the origin"
                )));
            }
            let [a, b, c] = triangle.map(|corner| corner.xz());
            let (min, max) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
            let (first, last) = (level.find_tile(min), level.find_tile(max));
            let tile_count = (last.as_dvec2() - first.as_dvec2() + 1.0).element_product();
            if tile_count > MAX_TILE_COUNT as f64
                || max.max(-min).max_element() > MAX_CELL_COORDINATE * config.cell_size
            {
                return Err(create_size_error());
            }
            let bits = triangle.map(|corner| corner.to_array().map(f32::to_bits));
            let hash = FixedState::default().hash_one(bits);
            for z in first.y..=last.y {
                for x in first.x..=last.x {
                    let bin = level.bins.entry(IVec2::new(x, z)).or_default();
                    bin.triangle_indices.push(index);
                    bin.hash = bin.hash.wrapping_add(hash);
                }
            }
            if level.bins.len() > MAX_TILE_COUNT {
                return Err(create_size_error());
            }
            let [least, greatest] = level.tile_bounds;
            level.tile_bounds = [least.min(first), greatest.max(last)];
        }
        Ok(level)
    }

    /// The tile that holds a point, seen from above.
    pub fn find_tile(&self, point: Vec2) -> IVec2 {
        (point / self.tile_size).floor().as_ivec2()
    }

    /// Each tile that has triangles, with their hash.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u64)> {
        self.bins.iter().map(|(&tile, bin)| (tile, bin.hash))
    }

    pub fn get_hash(&self, tile: IVec2) -> Option<u64> {
        self.bins.get(&tile).map(|bin| bin.hash)
    }

    /// The triangles whose bounds touch `tile` or its border.
    pub fn get_triangles(&self, tile: IVec2) -> impl Iterator<Item = [Vec3; 3]> {
        let bin = self.bins.get(&tile).into_iter();
        bin.flat_map(|bin| &bin.triangle_indices)
            .map(|&index| self.triangles[index as usize])
    }
}
