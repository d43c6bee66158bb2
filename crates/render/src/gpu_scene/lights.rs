//! The point and spot lights that reach into any view.

use camshaft_gpu::Gpu;
use camshaft_math::{Vec2, Vec3};
use camshaft_scene::changes::PlacedLight;

use super::NO_INDEX;
use crate::{device::GrowBuffer, frame::PreparedView, pipeline::shader_struct};

/// Of more lights in view than this, the farthest are left out.
const MAX_LIGHT_COUNT: usize = 4096;
/// Stands for an infinite range, in metres.
const MAX_RANGE: f32 = 1e7;

shader_struct! {
    pub struct GpuLight {
        pub position: Vec3,
        pub range: f32,
        pub color: Vec3,
        /// The index of its first shadow map, or [`NO_INDEX`].
        pub shadow_index: u32,
        pub direction: Vec3,
        pub cos_outer: f32,
        /// The spot attenuation is `cosine * x + y`.
        spot_terms: Vec2,
        /// The width of a shadow map texel at 1 m from the light.
        pub shadow_texel_size: f32,
        padding: f32,
    }
}

#[derive(Clone, Copy)]
pub struct VisibleLight {
    pub id: u32,
    /// From the main view.
    pub distance: f32,
    pub has_shadows: bool,
    pub values: GpuLight,
}

pub struct Lights {
    /// From the nearest.
    pub visible: Vec<VisibleLight>,
    pub buffer: GrowBuffer,
    values: Vec<GpuLight>,
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            visible: Vec::new(),
            buffer: GrowBuffer::new(gpu, "lights", wgpu::BufferUsages::STORAGE),
            values: Vec::new(),
        }
    }

    pub fn select_lights(
        &mut self,
        lights: &[PlacedLight],
        views: &[PreparedView],
        main_view: &PreparedView,
    ) {
        let is_visible = |&&PlacedLight {
                              light, position, ..
                          }: &&PlacedLight| {
            let is_lit = light.strength > 0.0 && light.range > 0.0;
            is_lit
                && views
                    .iter()
                    .any(|view| view.volume.intersects_sphere(position, light.range))
        };
        self.visible.clear();
        self.visible
            .extend(lights.iter().filter(is_visible).map(|placed| VisibleLight {
                id: placed.id,
                distance: placed.position.distance(main_view.volume.camera.eye),
                has_shadows: placed.light.shadows,
                values: GpuLight::new(placed),
            }));
        self.visible
            .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id)));
        self.visible.truncate(MAX_LIGHT_COUNT);
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.values.clear();
        self.values
            .extend(self.visible.iter().map(|light| light.values));
        self.buffer.write(gpu, 0, &self.values);
    }
}

impl GpuLight {
    fn new(
        &PlacedLight {
            light,
            position,
            direction,
            ..
        }: &PlacedLight,
    ) -> Self {
        let (cos_outer, spot_terms) = light.cone.map_or((-1.0, Vec2::Y), |cone| {
            let scale = 1.0 / (cone.inner.cos() - cone.outer.cos()).max(1e-3);
            (cone.outer.cos(), Vec2::new(1.0, -cone.outer.cos()) * scale)
        });
        Self {
            position,
            range: light.range.min(MAX_RANGE),
            color: light.color.to_linear().truncate() * light.strength,
            shadow_index: NO_INDEX,
            direction,
            cos_outer,
            spot_terms,
            shadow_texel_size: 0.0,
            padding: 0.0,
        }
    }
}
