//! The sun's cascaded shadow maps.
//!
//! A cascade is a window of 16 x 16 tiles on an endless grid that faces the sun. It covers a sphere, so
//! it keeps its size as the camera turns, and it moves by whole tiles, so the edges of shadows stay still.
//! The static layer stores a tile at its grid coordinates modulo 16. When the window moves, only the
//! tiles that come into use are drawn.

use camshaft_math::{Affine3A, IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};
use camshaft_scene::Projection;

use super::{
    DYNAMIC_LAYER, LOOKUP_MARGIN, MAX_LOD_ERROR, MapArray, MotionTracker, STATIC_LAYER,
    casters::{ShadowRecorder, ShadowTarget},
    get_square, get_texel_from_clip,
};
use crate::{
    RenderSettings,
    frame::{OrientedBox, PreparedView, Rect, TILE_GRID_SIZE, TileMask, ViewVolume, look_along},
    gpu_scene::{DYNAMIC_CASTER_MASK, STATIC_CASTER_MASK, StaleRegions},
};

pub const CASCADE_COUNT: usize = 4;
const GRID_SIZE: i32 = TILE_GRID_SIZE as i32;
/// The fraction of a cascade over which the next one fades in, as in `shaders/shadows.wgsl`.
const FADE_FRACTION: f32 = 0.2;
/// How far towards the sun an instance can be and still cast a shadow into a cascade, in metres.
const CASTER_DISTANCE: f32 = 2000.0;
/// How far the camera can move along the sun's direction before the depth range follows it, in metres.
const DEPTH_SLACK: f32 = 250.0;
/// Views past this count have no cache, which takes as much memory as the cascades themselves.
const MAX_CACHED_VIEW_COUNT: usize = 4;

pub fn get_cascade_size(settings: &RenderSettings) -> u32 {
    settings
        .shadow_size
        .clamp(128, 8192)
        .next_multiple_of(TILE_GRID_SIZE as u32)
}

/// What a shader reads one cascade with.
#[derive(Clone, Copy, Default)]
pub struct Cascade {
    pub texel_from_world: Mat4,
    /// What to add to a UV of the dynamic layer to get that of the static layer.
    pub static_offset: Vec2,
    /// In metres.
    pub texel_size: f32,
    pub layers: u32,
}

/// The part of a view between two depths, and the sphere around it.
#[derive(Clone, Copy, PartialEq)]
struct Slice {
    start: f32,
    end: f32,
    center_depth: f32,
    texel_size: f32,
}

impl Slice {
    fn new(camera: &ViewVolume, distance: f32, index: usize, size: u32) -> Self {
        let end = distance / (1 << (CASCADE_COUNT - 1 - index)) as f32;
        let start = match index {
            0 => camera.near.min(end / 2.0),
            _ => end / 2.0 * (1.0 - FADE_FRACTION),
        };
        let [near_extent, far_extent] =
            [start, end].map(|depth| camera.get_half_extent(depth).length_squared());
        let center_depth =
            ((start + end) / 2.0 + (far_extent - near_extent) / (2.0 * (end - start))).min(end);
        let radius =
            (far_extent + (end - center_depth).powi(2)).sqrt() + camera.get_lod_tolerance(end);
        // The sphere is up to half a tile from the middle of the window.
        let usable_size = (size - size / TILE_GRID_SIZE as u32) as f32 - 2.0 * LOOKUP_MARGIN;
        Self {
            start,
            end,
            center_depth,
            texel_size: 2.0 * radius / usable_size,
        }
    }

    /// Returns how far outside the slice a lookup can be, in metres.
    fn get_margin(&self, camera: &ViewVolume) -> f32 {
        LOOKUP_MARGIN * self.texel_size + camera.get_lod_tolerance(self.end)
    }
}

/// The endless grid of one cascade.
struct TileGrid {
    /// From the sun's space, whose Z points to the sun, to the world.
    world_from_sun: Affine3A,
    /// In metres.
    tile_size: f32,
    /// The Z of the middle of the depth range, in the sun's space.
    depth_anchor: f32,
    /// Of a window, in texels.
    size: u32,
    lod_error: f32,
}

impl TileGrid {
    /// Returns the coordinates of a world position in tiles, with Y down.
    fn project(&self, position: Vec3) -> Vec2 {
        let [right, up] = [self.world_from_sun.x_axis, self.world_from_sun.y_axis].map(Vec3::from);
        Vec2::new(position.dot(right), -position.dot(up)) / self.tile_size
    }

    /// Returns the view of the window whose top left tile is `origin`.
    fn get_window(&self, origin: IVec2, mask: u32) -> ViewVolume {
        let center = (origin + GRID_SIZE / 2).as_vec2() * self.tile_size;
        let mut world = self.world_from_sun;
        world.translation =
            (world.transform_point3(Vec3::new(center.x, -center.y, self.depth_anchor))).into();
        let height = GRID_SIZE as f32 * self.tile_size;
        let far = height + DEPTH_SLACK;
        let projection = Projection::Orthographic {
            height,
            near: -far - CASTER_DISTANCE,
            far,
        };
        ViewVolume::new(
            world,
            projection,
            Vec2::splat(self.size as f32),
            mask,
            self.lod_error,
        )
    }

    /// Returns the tiles of the window at `origin` that lookups from `slice` can reach.
    fn find_used_tiles(&self, origin: IVec2, camera: &ViewVolume, slice: &Slice) -> TileMask {
        let corners = (camera.get_slice_corners(slice.start, slice.end))
            .map(|corner| self.project(corner) - origin.as_vec2());
        let half_size = 0.5 + slice.get_margin(camera) / self.tile_size;
        // The separating axes of a tile and the slice's outline, with the range of tile centres that overlap.
        let edges = [(0, 4), (1, 5), (2, 6), (3, 7), (4, 5), (4, 6)]
            .map(|(a, b)| (corners[b] - corners[a]).perp());
        let axes: [_; 8] = std::array::from_fn(|index| {
            let axis = edges.get(index).copied().unwrap_or(Vec2::AXES[index % 2]);
            let (values, margin) = (
                corners.map(|corner| corner.dot(axis)),
                half_size * axis.abs().element_sum(),
            );
            (
                axis,
                values.into_iter().fold(f32::MAX, f32::min) - margin
                    ..=values.into_iter().fold(f32::MIN, f32::max) + margin,
            )
        });
        let mut tiles = TileMask::default();
        for tile in TileMask([u16::MAX; TILE_GRID_SIZE]).iter() {
            if axes
                .iter()
                .all(|(axis, range)| range.contains(&axis.dot(tile.as_vec2() + 0.5)))
            {
                tiles.insert(tile);
            }
        }
        tiles
    }
}

/// The tiles of one cascade's static layer that are up to date.
#[derive(Clone, Copy, Default)]
struct ValidTiles {
    window_origin: IVec2,
    /// Relative to `window_origin`.
    tiles: TileMask,
}

impl ValidTiles {
    fn move_window(&mut self, origin: IVec2) {
        if origin != self.window_origin {
            let offset = self.window_origin.saturating_sub(origin);
            let previous = std::mem::take(&mut self.tiles)
                .iter()
                .map(|tile| tile.saturating_add(offset));
            for tile in
                previous.filter(|tile| tile.min_element() >= 0 && tile.max_element() < GRID_SIZE)
            {
                self.tiles.insert(tile);
            }
            self.window_origin = origin;
        }
    }

    fn invalidate(&mut self, window: &ViewVolume, stale: &StaleRegions) {
        if stale.covers_everything() {
            self.tiles = TileMask::default();
            return;
        }
        for &region in stale.get_regions() {
            self.tiles
                .remove_all(window.get_covered_tiles(&OrientedBox::new(
                    region,
                    &Affine3A::IDENTITY,
                    0.0,
                )));
        }
    }
}

/// One view's static layers.
#[derive(Default)]
pub struct CascadeCache {
    pub(super) maps: MapArray,
    motion: MotionTracker<(Vec3, [Slice; CASCADE_COUNT], u32, f32)>,
    depth_anchor: f32,
    valid_tiles: [ValidTiles; CASCADE_COUNT],
    cleared_rects: Vec<Vec4>,
}

impl CascadeCache {
    pub(super) fn render_cascades(
        &mut self,
        recorder: &mut ShadowRecorder<'_, '_>,
        view: &PreparedView,
        distance: f32,
        dynamic_maps: &mut MapArray,
    ) -> [Cascade; CASCADE_COUNT] {
        let (camera, to_sun, settings) = (&view.volume, view.sun.to_sun, recorder.cx.settings);
        let (size, lod_error) = (
            get_cascade_size(settings),
            settings.detail_error.min(MAX_LOD_ERROR),
        );
        let slices = std::array::from_fn(|index| Slice::new(camera, distance, index, size));
        let casters = &recorder.scene.instances.casters;
        let is_cached = self.motion.update((to_sun, slices, size, lod_error))
            && casters.is_tracking
            && casters.get_count(STATIC_CASTER_MASK) > 0
            && view.priority < MAX_CACHED_VIEW_COUNT;
        let eye_depth = camera.camera.eye.dot(to_sun);
        if !is_cached
            || self.maps.reserve(
                recorder.cx.gpu,
                "static cascades",
                size,
                CASCADE_COUNT as u32,
            )
            || (eye_depth - self.depth_anchor).abs() > DEPTH_SLACK
        {
            (self.valid_tiles, self.depth_anchor) = (Default::default(), eye_depth);
        }
        let viewport = get_square(UVec2::ZERO, size);
        std::array::from_fn(|index| {
            let slice = &slices[index];
            let grid = TileGrid {
                world_from_sun: look_along(Vec3::ZERO, -to_sun),
                tile_size: slice.texel_size * (size / TILE_GRID_SIZE as u32) as f32,
                depth_anchor: self.depth_anchor,
                size,
                lod_error,
            };
            let center = camera.camera.eye + camera.camera.forward * slice.center_depth;
            let origin = grid
                .project(center)
                .round()
                .clamp(Vec2::splat(-1e9), Vec2::splat(1e9))
                .as_ivec2()
                - GRID_SIZE / 2;
            let mut window = grid.get_window(
                origin,
                DYNAMIC_CASTER_MASK | (u32::from(!is_cached) * STATIC_CASTER_MASK),
            );
            window.camera.time = camera.camera.time;
            let mut layers = 0;
            if is_cached {
                self.valid_tiles[index].move_window(origin);
                self.valid_tiles[index].invalidate(&window, &casters.stale_regions);
                self.render_missing_tiles(
                    recorder,
                    &grid,
                    index,
                    grid.find_used_tiles(origin, camera, slice),
                );
                layers |= STATIC_LAYER;
            }
            window.set_planes(get_caster_planes(camera, slice, to_sun));
            if recorder.select_casters(&window, None) {
                dynamic_maps.reserve(
                    recorder.cx.gpu,
                    "dynamic cascades",
                    size,
                    CASCADE_COUNT as u32,
                );
                let target = ShadowTarget {
                    page: &dynamic_maps.pages[index],
                    viewport,
                    scissor: viewport,
                    clears_page: true,
                    cleared_rects: &[],
                };
                recorder.draw_selection(&window, target);
                layers |= DYNAMIC_LAYER;
            }
            Cascade {
                texel_from_world: get_texel_from_clip(viewport) * window.camera.clip_from_world,
                static_offset: origin.rem_euclid(IVec2::splat(GRID_SIZE)).as_vec2()
                    / GRID_SIZE as f32,
                texel_size: slice.texel_size,
                layers,
            }
        })
    }

    /// Draws those of `used_tiles` that are not valid. The window overlaps up to four repeats of the
    /// texture, and each is a view of its own.
    fn render_missing_tiles(
        &mut self,
        recorder: &mut ShadowRecorder<'_, '_>,
        grid: &TileGrid,
        index: usize,
        mut used_tiles: TileMask,
    ) {
        let valid = &mut self.valid_tiles[index];
        used_tiles.remove_all(valid.tiles);
        used_tiles.iter().for_each(|tile| valid.tiles.insert(tile));
        let wrap_offset = valid.window_origin.rem_euclid(IVec2::splat(GRID_SIZE));
        for repeat in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let (mut tiles, mut min, mut max) = (TileMask::default(), IVec2::MAX, IVec2::ZERO);
            self.cleared_rects.clear();
            let shifted = used_tiles.iter().map(|tile| tile + wrap_offset);
            for tile in shifted
                .filter(|tile| *tile / GRID_SIZE == repeat)
                .map(|tile| tile % GRID_SIZE)
            {
                tiles.insert(tile);
                (min, max) = (min.min(tile), max.max(tile + 1));
                let [start, end] =
                    [tile, tile + 1].map(|corner| corner.as_vec2() * 2.0 / GRID_SIZE as f32 - 1.0);
                self.cleared_rects
                    .push(Vec4::new(start.x, -start.y, end.x, -end.y));
            }
            if self.cleared_rects.is_empty() {
                continue;
            }
            let mut volume = grid.get_window(
                valid.window_origin - wrap_offset + repeat * GRID_SIZE,
                STATIC_CASTER_MASK,
            );
            volume.tiles = Some(tiles);
            let tile_texels = grid.size / TILE_GRID_SIZE as u32;
            // Within the scissor, a caster that overlaps a valid tile writes the depth that it already has.
            let target = ShadowTarget {
                page: &self.maps.pages[index],
                viewport: get_square(UVec2::ZERO, grid.size),
                scissor: Rect {
                    origin: min.as_uvec2() * tile_texels,
                    size: (max - min).as_uvec2() * tile_texels,
                },
                clears_page: false,
                cleared_rects: &self.cleared_rects,
            };
            recorder.select_casters(&volume, None);
            recorder.draw_selection(&volume, target);
        }
    }
}

/// Returns planes around the instances that can shade `slice`, which are far fewer than its sphere's.
fn get_caster_planes(
    camera: &ViewVolume,
    slice: &Slice,
    to_sun: Vec3,
) -> impl Iterator<Item = Vec4> {
    let (corners, margin) = (
        camera.get_slice_corners(slice.start, slice.end),
        slice.get_margin(camera),
    );
    // Seen from the sun, a box around the slice that is aligned with the camera's axis.
    let along = (camera
        .camera
        .forward
        .reject_from_normalized(to_sun)
        .try_normalize())
    .unwrap_or(to_sun.any_orthonormal_vector());
    let across = along.cross(to_sun);
    let outline = [along, -along, across, -across].map(|normal| {
        normal.extend(
            corners
                .iter()
                .map(|&corner| -normal.dot(corner))
                .fold(f32::MIN, f32::max),
        )
    });
    // A shadow that starts outside one of these sides only moves farther out.
    let sides = (camera.get_slice_planes(slice.start, slice.end).into_iter())
        .filter(move |plane| plane.truncate().dot(to_sun) >= 0.0);
    outline
        .into_iter()
        .chain(sides)
        .map(move |plane| plane.with_w(plane.w + margin))
}
