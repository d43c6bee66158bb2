//! Turns level geometry into walkable polygons.
//!
//! The stages are those of Recast (Mononen, 2009). The level is divided into tiles on a grid that is
//! anchored at the origin, and each tile runs them alone:
//!
//! 1. `heightfield` rasterises the triangles into columns of solid spans.
//! 2. `floors` links the tops of the spans, and erodes them by the agent's radius.
//! 3. `regions` partitions the floors into sets that do not overlap when seen from above.
//! 4. `contours` traces and simplifies the outline of each region.
//! 5. `polygons` divides it into convex polygons, and `detail` triangulates their ground.
//!
//! `seams` and `islands` then work on the polygons of all tiles. Heights are never quantised.

mod contours;
mod detail;
mod floors;
mod heightfield;
mod islands;
mod polygons;
mod regions;
mod seams;
mod settings;
mod tiles;

use foldhash::HashMap;
use glam::{IVec2, Vec3};
use rayon::prelude::*;
pub use settings::BakeSettings;

use self::floors::Floors;
use self::heightfield::Heightfield;
use self::regions::Region;
use self::settings::Config;
use self::tiles::TiledTriangles;
use super::layout::{Parts, Piece};
use super::{NavError, NavLayout};

impl NavLayout {
    /// Finds where an agent can walk on level geometry, on all cores.
    ///
    /// Floors must face up: anticlockwise seen from above. This blocks until it is done, so call it
    /// on another thread or ahead of time. For a level that changes, keep a [`NavBaker`].
    pub fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<Self, NavError> {
        NavBaker::new(*settings).bake(triangles)
    }
}

/// Bakes a level that changes. It caches each tile, and rebakes only those whose triangles differ.
#[derive(Debug, Clone)]
pub struct NavBaker {
    settings: BakeSettings,
    tiles: HashMap<IVec2, Tile>,
    baked_tile_count: usize,
    has_baked: bool,
}

#[derive(Debug, Clone)]
struct Tile {
    triangle_hash: u64,
    pieces: Vec<Piece>,
}

impl NavBaker {
    /// A baker with no cached tiles.
    pub fn new(settings: BakeSettings) -> Self {
        Self {
            settings,
            tiles: HashMap::default(),
            baked_tile_count: 0,
            has_baked: false,
        }
    }

    /// Returns the same polygons as [`NavLayout::bake`]. `triangles` is the whole level, in any order.
    ///
    /// An obstacle may have moved onto a door, an area or the end of a link. So in every layout after
    /// the first, a volume that holds no ground marks nothing, and a link that ends off the mesh is
    /// not taken. Neither is an error.
    pub fn bake(&mut self, triangles: &[[Vec3; 3]]) -> Result<NavLayout, NavError> {
        let config = Config::new(&self.settings)?;
        let level = TiledTriangles::new(triangles, &config)?;
        self.tiles
            .retain(|&tile, cached| level.get_hash(tile) == Some(cached.triangle_hash));
        let mut coordinates: Vec<_> = level.tiles().collect();
        coordinates.sort_unstable_by_key(|(tile, _)| (tile.y, tile.x));
        let baked: Vec<_> = coordinates
            .par_iter()
            .filter(|(tile, _)| !self.tiles.contains_key(tile))
            .map_init(Workspace::default, |workspace, &(tile, triangle_hash)| {
                let pieces = workspace.bake_tile(&level, tile, &config);
                let baked = Tile {
                    triangle_hash,
                    pieces,
                };
                (tile, baked)
            })
            .collect();
        self.baked_tile_count = baked.len();
        self.tiles.extend(baked);

        let mut pieces: Vec<_> = coordinates
            .iter()
            .flat_map(|(tile, _)| self.tiles[tile].pieces.iter().cloned())
            .collect();
        seams::split_t_junctions(&mut pieces, &config);
        islands::remove_unusable_islands(&mut pieces, &level, &config);
        if pieces.is_empty() {
            return Err(NavError::Empty);
        }
        Ok(NavLayout {
            parts: Parts {
                agent_radius: self.settings.radius,
                pieces,
                ..Parts::default()
            },
            is_rebake: std::mem::replace(&mut self.has_baked, true),
        })
    }

    /// The number of tiles that the level of the latest [`bake`](Self::bake) covers.
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The number of tiles that the latest [`bake`](Self::bake) did not find in the cache.
    pub fn baked_tile_count(&self) -> usize {
        self.baked_tile_count
    }
}

/// Buffers that are reused from one tile to the next.
#[derive(Default)]
struct Workspace {
    heightfield: Heightfield,
    floors: Floors,
    region: Region,
}

impl Workspace {
    fn bake_tile(&mut self, level: &TiledTriangles, tile: IVec2, config: &Config) -> Vec<Piece> {
        self.heightfield
            .rasterize(level.get_triangles(tile), tile, config);
        self.floors.extract(&self.heightfield, config);
        let mut pieces = Vec::new();
        self.region.visit_all(&self.floors, config, |region| {
            let contours = contours::trace_contours(region, &self.floors);
            let rings = polygons::build_polygons(&contours, config);
            let heights = detail::HeightGrid::new(region, &self.floors);
            pieces.extend(rings.iter().map(|ring| {
                let get_corner = |&vertex| region.get_vertex(&self.floors, vertex);
                let corners: Vec<_> = ring.iter().map(get_corner).collect();
                let surface = heights.triangulate_ground(&corners).into_iter();
                let to_world = |point| config.convert_to_world(tile, point);
                Piece {
                    surface: surface.map(|triangle| triangle.map(to_world)).collect(),
                    corners: corners.into_iter().map(to_world).collect(),
                    ..Piece::default()
                }
            }));
        });
        pieces
    }
}
