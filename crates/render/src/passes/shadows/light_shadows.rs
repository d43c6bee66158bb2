//! The shadows of point and spot lights. A light has one map or six in the atlas, at a resolution that
//! follows its size on the screen.

use std::cmp::Reverse;

use camshaft_gpu::Gpu;
use camshaft_math::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use camshaft_scene::Projection;

use super::{
    DYNAMIC_LAYER, LOOKUP_MARGIN, MAX_LOD_ERROR, MapArray, MotionTracker, STATIC_LAYER,
    atlas::{Allocation, Atlas, CELL_COUNT, CELLS_PER_SIDE, get_cell_count},
    casters::{ShadowRecorder, ShadowTarget},
    get_square, get_texel_from_clip,
};
use crate::{
    device::GrowBuffer,
    frame::{OrientedBox, PreparedView, Rect, RenderContext, ViewVolume, look_along},
    gpu_scene::{DYNAMIC_CASTER_MASK, GpuLight, GpuScene, STATIC_CASTER_MASK},
    pipeline::shader_struct,
};

const MAX_LIGHT_COUNT: u32 = 128;
/// The cosine of the widest spot that one map covers. Wider lights have six.
const MIN_SPOT_COSINE: f32 = 0.5;
const NEAR_PLANE: f32 = 0.05;
/// A light keeps its resolution until its size on the screen is off by this many powers of two.
const LEVEL_HYSTERESIS: f32 = 0.75;
/// Before the first light that is left out, lights fade over this fraction of its distance.
const FADE_FRACTION: f32 = 0.1;
const CUBE_DIRECTIONS: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
];

shader_struct! {
    pub struct GpuShadowMap {
        /// To the texels of its page and depth, before the perspective division.
        texel_from_world: Mat4,
        page: u32,
        layers: u32,
        /// If not 0, it is one of six maps in the order of [`CUBE_DIRECTIONS`].
        is_cube: u32,
        padding: u32,
    }
}

/// What a light's shadow maps depend on.
#[derive(Clone, Copy, Default, PartialEq)]
struct LightShape {
    position: Vec3,
    range: f32,
    /// The direction and the tangent of the half angle, if one map covers the light.
    spot: Option<(Vec3, f32)>,
    lod_error: f32,
}

impl LightShape {
    fn new(light: &GpuLight, lod_error: f32) -> Self {
        Self {
            position: light.position,
            range: light.range,
            spot: (light.cos_outer >= MIN_SPOT_COSINE)
                .then(|| (light.direction, light.cos_outer.acos().tan().max(0.01))),
            lod_error,
        }
    }

    fn get_map_count(&self) -> usize {
        if self.spot.is_some() {
            1
        } else {
            CUBE_DIRECTIONS.len()
        }
    }

    /// Returns the tangent of half the field of view of a map of `size` texels.
    fn get_half_extent(&self, size: u32) -> f32 {
        self.spot.map_or(1.0, |(_, tangent)| tangent) * size as f32
            / (size as f32 - 2.0 * LOOKUP_MARGIN)
    }

    fn get_volume(&self, map_index: usize, size: u32) -> ViewVolume {
        let direction = self
            .spot
            .map_or(CUBE_DIRECTIONS[map_index], |(direction, _)| direction);
        let projection = Projection::Perspective {
            fov: 2.0 * self.get_half_extent(size).atan(),
            near: NEAR_PLANE,
            far: self.range.max(2.0 * NEAR_PLANE),
        };
        ViewVolume::new(
            look_along(self.position, direction),
            projection,
            Vec2::splat(size as f32),
            0,
            self.lod_error,
        )
    }
}

struct ShadowMap {
    allocation: Allocation,
    /// `Some` while the static layer is up to date, with whether it has any casters.
    has_static_casters: Option<bool>,
}

#[derive(Default)]
struct ShadowedLight {
    id: u32,
    /// Among this frame's visible lights, or `None` if it is no longer shadowed.
    visible_index: Option<usize>,
    shape: LightShape,
    motion: MotionTracker<LightShape>,
    is_cached: bool,
    /// A map of level `n` is `2^n` cells a side. This is the level that its size on the screen asks for.
    requested_level: Option<u32>,
    level: u32,
    /// The level of `maps`.
    allocated_level: u32,
    maps: Vec<ShadowMap>,
}

pub struct LightShadows {
    pub static_atlas: MapArray,
    pub dynamic_atlas: MapArray,
    pub page_size: u32,
    pub map_buffer: GrowBuffer,
    /// From the nearest.
    lights: Vec<ShadowedLight>,
    atlas: Atlas,
    gpu_maps: Vec<GpuShadowMap>,
}

impl LightShadows {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            static_atlas: MapArray::default(),
            dynamic_atlas: MapArray::default(),
            page_size: 0,
            map_buffer: GrowBuffer::new(gpu, "shadow maps", wgpu::BufferUsages::STORAGE),
            lights: Vec::new(),
            atlas: Atlas::default(),
            gpu_maps: Vec::new(),
        }
    }

    /// Selects the lights that get shadows, and gives them their part of the atlas.
    pub fn allocate_maps(
        &mut self,
        cx: &RenderContext<'_>,
        scene: &mut GpuScene,
        views: &[PreparedView],
    ) {
        let shadow_size = cx.settings.shadow_size.clamp(128, 8192).next_power_of_two();
        self.page_size = shadow_size.max(1024);
        let cell_size = self.page_size / CELLS_PER_SIDE;
        let max_level = (shadow_size / 2 / cell_size).ilog2();
        let limit = if scene.has_casters() {
            cx.settings.shadow_lights.min(MAX_LIGHT_COUNT)
        } else {
            0
        };
        fade_excess_lights(scene, limit as usize);

        self.lights
            .iter_mut()
            .for_each(|light| light.visible_index = None);
        let visible = scene.lights.visible.iter().enumerate();
        for (visible_index, source) in visible.filter(|(_, light)| light.has_shadows && limit > 0) {
            let index = self
                .lights
                .iter()
                .position(|light| light.id == source.id)
                .unwrap_or_else(|| {
                    self.lights.push(ShadowedLight {
                        id: source.id,
                        ..Default::default()
                    });
                    self.lights.len() - 1
                });
            let light = &mut self.lights[index];
            light.visible_index = Some(visible_index);
            light.shape =
                LightShape::new(&source.values, cx.settings.detail_error.min(MAX_LOD_ERROR));
            light.is_cached =
                light.motion.update(light.shape) && scene.instances.casters.is_tracking;
            let ideal_level = (get_screen_radius(&light.shape, views) / cell_size as f32)
                .max(1.0)
                .log2()
                .min(max_level as f32);
            light.level = (light.requested_level)
                .filter(|&level| {
                    level <= max_level && (level as f32 - ideal_level).abs() < LEVEL_HYSTERESIS
                })
                .unwrap_or(ideal_level.round() as u32);
            light.requested_level = Some(light.level);
        }
        for light in self
            .lights
            .extract_if(.., |light| light.visible_index.is_none())
        {
            light
                .maps
                .iter()
                .for_each(|map| self.atlas.free(map.allocation));
        }
        self.lights
            .sort_unstable_by_key(|light| light.visible_index);
        self.fit_levels_to_atlas();
        if self.update_allocations().is_none() {
            // The atlas is fragmented.
            self.atlas = Atlas::default();
            self.lights.iter_mut().for_each(|light| light.maps.clear());
            self.update_allocations()
                .expect("the levels fit an empty atlas");
        }

        let mut shadow_index = 0;
        for light in &self.lights {
            let values = &mut scene.lights.visible[light.visible_index.unwrap_or_default()].values;
            let size = cell_size << light.level;
            values.shadow_index = shadow_index;
            values.shadow_texel_size = 2.0 * light.shape.get_half_extent(size) / size as f32;
            shadow_index += light.maps.len() as u32;
        }
    }

    /// Lowers the resolution of the farthest of the largest lights until all fit.
    fn fit_levels_to_atlas(&mut self) {
        let count_cells =
            |light: &ShadowedLight| light.shape.get_map_count() * get_cell_count(light.level);
        let mut cell_count: usize = self.lights.iter().map(count_cells).sum();
        while cell_count > CELL_COUNT
            && let Some(light) = self.lights.iter_mut().max_by_key(|light| light.level)
        {
            cell_count -= count_cells(light) / 4 * 3;
            light.level -= 1;
        }
    }

    /// Returns `None` if a map does not fit.
    fn update_allocations(&mut self) -> Option<()> {
        for light in &mut self.lights {
            if light.allocated_level != light.level
                || light.maps.len() != light.shape.get_map_count()
            {
                light
                    .maps
                    .drain(..)
                    .for_each(|map| self.atlas.free(map.allocation));
            }
        }
        while let Some(light) = (self.lights.iter_mut().filter(|light| light.maps.is_empty()))
            .min_by_key(|light| Reverse(light.level))
        {
            light.allocated_level = light.level;
            for _ in 0..light.shape.get_map_count() {
                light.maps.push(ShadowMap {
                    allocation: self.atlas.allocate(light.level)?,
                    has_static_casters: None,
                });
            }
        }
        Some(())
    }

    pub fn render_maps(&mut self, recorder: &mut ShadowRecorder<'_, '_>, views: &[PreparedView]) {
        let maps = self.lights.iter().flat_map(|light| &light.maps);
        let Some(page_count) = maps.map(|map| map.allocation.get_page() + 1).max() else {
            return;
        };
        let (gpu, stale) = (
            recorder.cx.gpu,
            &recorder.scene.instances.casters.stale_regions,
        );
        let is_atlas_new = self.lights.iter().any(|light| light.is_cached)
            && self
                .static_atlas
                .reserve(gpu, "static shadow atlas", self.page_size, page_count);
        let cell_size = self.page_size / CELLS_PER_SIDE;
        let mut cleared_pages = 0;
        self.gpu_maps.clear();
        // Static layers come first, so that the dynamic layers of one page share a render pass.
        for layer in [STATIC_LAYER, DYNAMIC_LAYER] {
            let mut gpu_index = 0;
            for light in &mut self.lights {
                let (shape, size) = (light.shape, cell_size << light.level);
                let sphere = Some((shape.position, shape.range));
                for (map_index, map) in light.maps.iter_mut().enumerate() {
                    let (page, viewport) = (
                        map.allocation.get_page(),
                        get_square(map.allocation.get_origin() * cell_size, size),
                    );
                    let mut volume = shape.get_volume(map_index, size);
                    volume.camera.time = views[0].volume.camera.time;
                    let is_visible = views.iter().any(|view| may_overlap(&volume, &view.volume));
                    if layer == STATIC_LAYER {
                        let is_in_map = |&region| {
                            volume.intersects_box(&OrientedBox::new(
                                region,
                                &Affine3A::IDENTITY,
                                0.0,
                            ))
                        };
                        if !light.is_cached
                            || is_atlas_new
                            || stale.covers_everything()
                            || stale.get_regions().iter().any(is_in_map)
                        {
                            map.has_static_casters = None;
                        }
                        volume.mask = STATIC_CASTER_MASK;
                        if light.is_cached
                            && is_visible
                            && map.has_static_casters.is_none()
                            && *map
                                .has_static_casters
                                .insert(recorder.select_casters(&volume, sphere))
                        {
                            let cleared_rects = &[Vec4::new(-1.0, -1.0, 1.0, 1.0)];
                            recorder.draw_selection(
                                &volume,
                                create_target(
                                    &self.static_atlas,
                                    page,
                                    viewport,
                                    false,
                                    cleared_rects,
                                ),
                            );
                        }
                        self.gpu_maps.push(GpuShadowMap {
                            texel_from_world: get_texel_from_clip(viewport)
                                * volume.camera.clip_from_world,
                            page,
                            layers: u32::from(map.has_static_casters == Some(true)) * STATIC_LAYER,
                            is_cube: shape.spot.is_none().into(),
                            padding: 0,
                        });
                    } else {
                        volume.mask = DYNAMIC_CASTER_MASK
                            | (u32::from(!light.is_cached) * STATIC_CASTER_MASK);
                        if is_visible && recorder.select_casters(&volume, sphere) {
                            self.dynamic_atlas.reserve(
                                gpu,
                                "dynamic shadow atlas",
                                self.page_size,
                                page_count,
                            );
                            let clears_page = cleared_pages >> page & 1 == 0;
                            cleared_pages |= 1 << page;
                            recorder.draw_selection(
                                &volume,
                                create_target(
                                    &self.dynamic_atlas,
                                    page,
                                    viewport,
                                    clears_page,
                                    &[],
                                ),
                            );
                            self.gpu_maps[gpu_index].layers |= DYNAMIC_LAYER;
                        }
                    }
                    gpu_index += 1;
                }
            }
        }
        self.map_buffer.write(gpu, 0, &self.gpu_maps);
    }
}

fn create_target<'a>(
    atlas: &'a MapArray,
    page: u32,
    viewport: Rect,
    clears_page: bool,
    cleared_rects: &'a [Vec4],
) -> ShadowTarget<'a> {
    ShadowTarget {
        page: &atlas.pages[page as usize],
        viewport,
        scissor: viewport,
        clears_page,
        cleared_rects,
    }
}

/// Removes the lights with shadows after the nearest `limit`, which would shine through walls, and
/// fades those just before them. With a `limit` of 0, no light has shadows and all stay.
fn fade_excess_lights(scene: &mut GpuScene, limit: usize) {
    let lights = &mut scene.lights.visible;
    let first_excess = lights
        .iter()
        .filter(|light| light.has_shadows)
        .nth(limit)
        .filter(|_| limit > 0);
    let Some(cutoff) = first_excess.map(|light| light.distance) else {
        return;
    };
    let mut count = 0;
    lights.retain_mut(|light| {
        if light.has_shadows {
            count += 1;
            light.values.color *=
                ((cutoff - light.distance) / (FADE_FRACTION * cutoff).max(1e-6)).clamp(0.0, 1.0);
        }
        !light.has_shadows || count <= limit
    });
}

/// Returns the largest radius that the light's range has in any view, in pixels.
fn get_screen_radius(light: &LightShape, views: &[PreparedView]) -> f32 {
    let radii = views.iter().map(|view| {
        let distance = light
            .position
            .distance(view.volume.camera.eye)
            .max(light.range);
        light.range / view.volume.get_half_extent(distance).y * view.size.y as f32 / 2.0
    });
    radii.fold(0.0, f32::max)
}

/// Returns false if the frustum of a shadow map is wholly behind one of the camera's planes.
fn may_overlap(map: &ViewVolume, camera: &ViewVolume) -> bool {
    let corners = map.get_slice_corners(0.0, map.far);
    let is_separating = |plane: &Vec4| {
        corners
            .iter()
            .all(|corner| plane.dot(corner.extend(1.0)) < 0.0)
    };
    !camera.get_planes().iter().any(is_separating)
}
