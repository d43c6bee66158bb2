//! Shadow maps: cascades for the sun, and an atlas for point and spot lights.
//!
//! Every map has two layers. The static one is cached, and is redrawn only where its casters or its
//! extent changed. The dynamic one is redrawn each frame, and only if it has casters. A light that is
//! moving draws all its casters into the dynamic layer.

mod atlas;
mod cascades;
mod casters;
mod light_shadows;

use camshaft_gpu::Gpu;
use camshaft_math::{Mat4, UVec2, Vec3};
pub use cascades::{CASCADE_COUNT, Cascade, CascadeCache};
use casters::CasterRenderer;
pub use casters::{CASTER_PIPELINE, CLEAR_PIPELINE};
pub use light_shadows::GpuShadowMap;
use light_shadows::LightShadows;
use wgpu::TextureView;

use super::culling::Culling;
use crate::{
    device::{Resource, layer_view, texture_descriptor},
    frame::{PreparedView, Rect, RenderContext},
    gpu_scene::GpuScene,
    pipeline::DEPTH_FORMAT,
};

pub const STATIC_LAYER: u32 = 1;
pub const DYNAMIC_LAYER: u32 = 2;
/// How far a lookup can be from its surface point, by its offset and the filter, in texels.
const LOOKUP_MARGIN: f32 = 5.0;
/// A caster's LOD must stay within the offset that keeps a surface out of its own shadow. In texels.
const MAX_LOD_ERROR: f32 = 1.0;
/// A light that has moved is cached again after it has been still for this many frames.
const STILL_FRAME_COUNT: u32 = 4;

/// What the lighting shaders read shadows with.
pub struct ShadowInputs {
    pub cascades: [Cascade; CASCADE_COUNT],
    /// `None` if the sun casts no shadows.
    pub distance: Option<f32>,
    pub cascade_size: u32,
    pub atlas_size: u32,
    /// In the order of `LIGHTING_GROUP`.
    pub resources: [Resource; 6],
}

/// An array of square depth textures, which is allocated on first use.
#[derive(Default)]
struct MapArray {
    view: Option<TextureView>,
    pages: Vec<TextureView>,
}

impl MapArray {
    /// Makes sure of `page_count` pages of `size`. Returns true if the contents were lost.
    fn reserve(&mut self, gpu: &Gpu, label: &str, size: u32, page_count: u32) -> bool {
        let is_replaced = self.pages.len() < page_count as usize
            || self
                .view
                .as_ref()
                .is_some_and(|view| view.texture().width() != size);
        if is_replaced {
            let texture = gpu.device().create_texture(&texture_descriptor(
                label,
                [size, size, page_count],
                DEPTH_FORMAT,
            ));
            self.view = Some(texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            }));
            self.pages = Vec::from_iter(
                (0..page_count).map(|page| layer_view(&texture, DEPTH_FORMAT, page, 0)),
            );
        }
        is_replaced
    }
}

/// Tells a light whose shadows can be cached from one that is moving.
struct MotionTracker<T> {
    parameters: Option<T>,
    moving_frames_left: u32,
}

impl<T> Default for MotionTracker<T> {
    fn default() -> Self {
        Self {
            parameters: None,
            moving_frames_left: 0,
        }
    }
}

impl<T: Copy + PartialEq> MotionTracker<T> {
    /// Call it once a frame. Returns true if `parameters` have not changed lately.
    fn update(&mut self, parameters: T) -> bool {
        self.moving_frames_left = match self.parameters.replace(parameters) {
            Some(previous) if previous != parameters => STILL_FRAME_COUNT,
            _ => self.moving_frames_left.saturating_sub(1),
        };
        self.moving_frames_left == 0
    }
}

pub struct Shadows {
    casters: CasterRenderer,
    lights: LightShadows,
    /// Views take turns with it.
    dynamic_cascades: MapArray,
    /// Bound in place of an array that is not allocated.
    placeholder: MapArray,
    sampler: wgpu::Sampler,
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Self {
        let mut placeholder = MapArray::default();
        placeholder.reserve(gpu, "no shadows", 1, 1);
        Self {
            casters: CasterRenderer::default(),
            lights: LightShadows::new(gpu),
            dynamic_cascades: MapArray::default(),
            placeholder,
            // The static layer of a cascade wraps around.
            sampler: gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
        }
    }

    /// Renders the shadows of the scene's visible lights, and gives those lights their shadow maps.
    /// Call it once a frame, before any view.
    pub fn render_light_shadows(
        &mut self,
        cx: &mut RenderContext<'_>,
        scene: &mut GpuScene,
        culling: &mut Culling,
        views: &[PreparedView],
    ) {
        self.casters.begin_frame();
        self.lights.allocate_maps(cx, scene, views);
        self.lights
            .render_maps(&mut self.casters.begin_recording(cx, scene, culling), views);
    }

    pub fn render_cascades(
        &mut self,
        cx: &mut RenderContext<'_>,
        scene: &GpuScene,
        culling: &mut Culling,
        view: &PreparedView,
        cache: &mut CascadeCache,
    ) -> ShadowInputs {
        let cascade_size = cascades::get_cascade_size(cx.settings);
        let distance = view
            .features
            .shadow_distance
            .filter(|_| scene.has_casters());
        let cascades = match distance {
            Some(distance) => {
                let recorder = &mut self.casters.begin_recording(cx, scene, culling);
                cache.render_cascades(recorder, view, distance, &mut self.dynamic_cascades)
            }
            None => {
                *cache = CascadeCache::default();
                Default::default()
            }
        };
        let arrays = [
            &cache.maps,
            &self.dynamic_cascades,
            &self.lights.static_atlas,
            &self.lights.dynamic_atlas,
        ];
        let [
            static_cascades,
            dynamic_cascades,
            static_atlas,
            dynamic_atlas,
        ] = arrays.map(|array| {
            array
                .view
                .as_ref()
                .or(self.placeholder.view.as_ref())
                .expect("the placeholder is allocated")
                .into()
        });
        ShadowInputs {
            cascades,
            distance,
            cascade_size,
            atlas_size: self.lights.page_size,
            resources: [
                static_cascades,
                dynamic_cascades,
                static_atlas,
                dynamic_atlas,
                (&self.sampler).into(),
                (&self.lights.map_buffer).into(),
            ],
        }
    }
}

fn get_square(origin: UVec2, size: u32) -> Rect {
    Rect {
        origin,
        size: UVec2::splat(size),
    }
}

/// Returns the matrix from clip space to the texels of `viewport` and depth.
fn get_texel_from_clip(viewport: Rect) -> Mat4 {
    let half_size = viewport.size.as_vec2() / 2.0;
    Mat4::from_translation((viewport.origin.as_vec2() + half_size).extend(0.0))
        * Mat4::from_scale(Vec3::new(half_size.x, -half_size.y, 1.0))
}
