//! The bind group of everything that lights a surface, which deferred and forward shading share.

use camshaft_math::{Mat4, Vec2, Vec3, Vec4, glam::UVec3};
use camshaft_scene::Environment;
use wgpu::ShaderStages;

use crate::{
    device::GrowBuffer,
    frame::{PreparedView, RenderContext},
    gpu_scene::{GpuLight, GpuScene},
    passes::{
        light_clusters::ClusterGrid,
        shadows::{CASCADE_COUNT, GpuShadowMap, ShadowInputs},
        sky::SkyPass,
    },
    pipeline::{
        BindGroupTable, Binding,
        BindingKind::{
            ComparisonSampler, DepthArray, Sampler, Storage, Texture2d, TextureCube, Uniform,
        },
        BoundGroup, Element, shader_struct,
    },
};

shader_struct! {
    struct LightingUniform {
        /// From the world to a cascade's texels and depth.
        cascades: [Mat4; CASCADE_COUNT],
        /// The UV offset of the static layer (XY), the texel size in metres (Z), and the layers in use (W).
        cascade_terms: [Vec4; CASCADE_COUNT],
        to_sun: Vec3,
        shadow_distance: f32,
        sun_color: Vec3,
        cascade_size: f32,
        ambient: Vec3,
        sky_strength: f32,
        fog_color: Vec3,
        sky_max_level: f32,
        cluster_counts: UVec3,
        light_count: u32,
        cluster_slicing: Vec2,
        /// Where fog starts, and how much it thickens in a metre.
        fog_terms: Vec2,
        atlas_size: f32,
        padding: f32,
        end_padding: Vec2,
    }
}

const SHADING: ShaderStages = ShaderStages::FRAGMENT.union(ShaderStages::COMPUTE);
/// Particles are lit in the vertex stage, by the sun and the sky.
const ALL: ShaderStages = SHADING.union(ShaderStages::VERTEX);

pub static LIGHTING_GROUP: BindGroupTable = BindGroupTable {
    name: "lighting",
    bindings: &[
        Binding::new("lighting", Uniform(LightingUniform::LAYOUT), ALL),
        Binding::new("static_cascades", DepthArray, ALL),
        Binding::new("dynamic_cascades", DepthArray, ALL),
        Binding::new("static_atlas", DepthArray, SHADING),
        Binding::new("dynamic_atlas", DepthArray, SHADING),
        Binding::new("shadow_sampler", ComparisonSampler, ALL),
        Binding::new(
            "shadow_maps",
            Storage(Element::Struct(GpuShadowMap::LAYOUT)),
            SHADING,
        ),
        Binding::new(
            "lights",
            Storage(Element::Struct(GpuLight::LAYOUT)),
            SHADING,
        ),
        Binding::new("clusters", Storage(Element::Wgsl("u32")), SHADING),
        Binding::new("sky_light", TextureCube, ALL),
        Binding::new("dfg_lut", Texture2d, SHADING),
        Binding::new("lighting_sampler", Sampler, ALL),
    ],
};

pub fn bind_lights(
    cx: &mut RenderContext<'_>,
    scene: &GpuScene,
    view: &PreparedView,
    environment: &Environment,
    sky: &SkyPass,
    shadows: ShadowInputs,
    (grid, clusters): (ClusterGrid, &GrowBuffer),
) -> BoundGroup {
    let uniform = LightingUniform {
        cascades: shadows.cascades.map(|cascade| cascade.texel_from_world),
        cascade_terms: shadows.cascades.map(|cascade| {
            cascade
                .static_offset
                .extend(cascade.texel_size)
                .extend(cascade.layers as f32)
        }),
        to_sun: view.sun.to_sun,
        shadow_distance: shadows.distance.unwrap_or(f32::MIN),
        sun_color: view.sun.color,
        cascade_size: shadows.cascade_size as f32,
        ambient: environment.ambient_color.to_linear().truncate() * environment.ambient_strength,
        sky_strength: sky.light_strength,
        fog_color: environment
            .fog
            .map_or(Vec3::ZERO, |fog| fog.color.to_linear().truncate()),
        sky_max_level: sky.get_max_level(),
        cluster_counts: grid.counts,
        light_count: grid.light_count,
        cluster_slicing: grid.slicing,
        fog_terms: (environment.fog).map_or(Vec2::ZERO, |fog| {
            Vec2::new(fog.start, 1.0 / (fog.end - fog.start).max(1e-3))
        }),
        atlas_size: shadows.atlas_size as f32,
        padding: 0.0,
        end_padding: Vec2::ZERO,
    };
    let others = [
        (&scene.lights.buffer).into(),
        clusters.into(),
        sky.get_light_cube().into(),
        (&sky.dfg_lut).into(),
        cx.clamp_sampler.into(),
    ];
    cx.bind_with_uniform(
        &LIGHTING_GROUP,
        &uniform,
        shadows.resources.into_iter().chain(others),
    )
}
