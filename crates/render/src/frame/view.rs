//! A camera, prepared for one frame.

use camshaft_gpu::Frame;
use camshaft_math::{UVec2, Vec2};
use camshaft_scene::{
    Bloom, Sky,
    changes::{Changes, View},
};

use super::{RenderContext, ViewVolume};
use crate::{
    gpu_scene::get_layer_mask,
    passes::sky::Sunlight,
    pipeline::BoundGroup,
    resources::textures::{Encoding, Status, is_cube},
};

/// A rectangle of a render target, in pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Rect {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Rect {
    pub fn set_as_viewport(self, pass: &mut wgpu::RenderPass<'_>) {
        let (origin, size) = (self.origin.as_vec2(), self.size.as_vec2());
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
    }
}

pub struct ViewTarget {
    pub texture: wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub viewport: Rect,
    pub is_screen: bool,
    /// Whether this is the first view on the screen, which clears all of it.
    pub clears: bool,
}

/// Which optional passes a view runs.
pub struct ViewFeatures {
    /// How far from the camera the sun casts shadows, if it does.
    pub shadow_distance: Option<f32>,
    pub bloom: Option<Bloom>,
    pub exposure: f32,
    /// Whether a pass reads light above white before tone mapping.
    pub has_post_processing: bool,
}

pub struct PreparedView {
    /// The camera's id, which is stable between frames.
    pub id: u32,
    /// The rank among this frame's views, from 0. Views on the screen come first.
    pub priority: usize,
    pub volume: ViewVolume,
    /// The size of the view's own render targets, after `render_scale`.
    pub size: UVec2,
    pub camera_group: BoundGroup,
    pub target: ViewTarget,
    pub features: ViewFeatures,
    pub sun: Sunlight,
}

/// Fills `views` with the cameras that cover at least one pixel, in drawing order.
pub fn prepare_views(
    cx: &mut RenderContext<'_>,
    changes: &Changes,
    screen: &Frame,
    views: &mut Vec<PreparedView>,
) {
    views.clear();
    views.extend(
        changes
            .views
            .iter()
            .filter_map(|view| prepare_view(cx, changes, view, screen)),
    );
    let image_view_count = views.partition_point(|view| !view.target.is_screen);
    let (image_views, screen_views) = views.split_at_mut(image_view_count);
    for (priority, view) in screen_views.iter_mut().chain(image_views).enumerate() {
        view.priority = priority;
        view.target.clears = priority == 0 && view.target.is_screen;
    }
}

fn prepare_view(
    cx: &mut RenderContext<'_>,
    changes: &Changes,
    view: &View,
    screen: &Frame,
) -> Option<PreparedView> {
    let target = prepare_target(cx, view, screen)?;
    let scale = match cx.settings.render_scale {
        scale if target.is_screen && scale.is_finite() => scale.clamp(0.25, 2.0),
        _ => 1.0,
    };
    let max_size = Vec2::splat(cx.gpu.device().limits().max_texture_dimension_2d as f32);
    let size = (target.viewport.size.as_vec2() * scale)
        .round()
        .clamp(Vec2::ONE, max_size);
    let mask = get_layer_mask(view.layers);
    let mut volume = ViewVolume::new(
        view.world,
        view.projection,
        size,
        mask,
        cx.settings.detail_error,
    );
    volume.camera.time = changes.time;

    let environment = &changes.environment;
    let sun = Sunlight::new(&environment.sun, environment.sky == Sky::Procedural);
    let shadow_distance = environment.sun.shadow_distance.min(2.0 * volume.far);
    let has_sun_shadows = environment.sun.shadows
        && shadow_distance > 0.0
        && shadow_distance.is_finite()
        && sun.color.max_element() > 0.0;
    let bloom = environment.bloom.filter(|bloom| bloom.strength > 0.0);
    Some(PreparedView {
        id: view.id,
        priority: 0,
        camera_group: volume.bind_camera(cx),
        volume,
        size: size.as_uvec2(),
        target,
        features: ViewFeatures {
            shadow_distance: has_sun_shadows.then_some(shadow_distance),
            bloom,
            exposure: environment.exposure,
            has_post_processing: bloom.is_some() || !environment.effects.is_empty(),
        },
        sun,
    })
}

fn prepare_target(cx: &mut RenderContext<'_>, view: &View, screen: &Frame) -> Option<ViewTarget> {
    let texture = match &view.target {
        None => screen.view.clone(),
        Some(handle) => {
            let is_render_target = cx.textures.is_render_target(handle.id());
            match cx.textures.request(cx.gpu, handle.id(), Encoding::Srgb) {
                Status::Ready(image) if is_render_target && !is_cube(image) => image.view.clone(),
                _ => return None,
            }
        }
    };
    let (size, format) = match view.target {
        None => (UVec2::from(screen.size), cx.gpu.format()),
        Some(_) => {
            let image = texture.texture();
            (
                UVec2::new(image.width(), image.height()),
                image.format().add_srgb_suffix(),
            )
        }
    };
    let to_pixels = |fraction: Vec2| (fraction * size.as_vec2()).round().as_uvec2().min(size);
    let origin = to_pixels(view.origin);
    let size = to_pixels(view.origin + view.size).saturating_sub(origin);
    (size.min_element() > 0).then_some(ViewTarget {
        texture,
        format,
        viewport: Rect { origin, size },
        is_screen: view.target.is_none(),
        clears: false,
    })
}
