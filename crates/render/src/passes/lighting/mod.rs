//! Shades the G-buffer and the sky, puts the transparent layer over them, and resolves MSAA.
//!
//! It is a compute pass that shades each distinct surface of a pixel once, so neither overdraw nor
//! small triangles multiply the cost of lighting.

mod inputs;

use camshaft_math::Vec2;
pub use inputs::{LIGHTING_GROUP, bind_lights};
use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureView};

use super::{
    geometry::GBuffer,
    sky::{SKY_GROUP, SkyPass},
    transparent::TransparentLayer,
};
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext, TextureDescriptor},
    pipeline::{
        BindGroupTable, Binding,
        BindingKind::{Attachment, StorageTexture, Uniform},
        BoundGroup, PipelineTemplate, ShaderModule, Stages, Variants, constants, shader_struct,
    },
};

pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const WORKGROUP_SIZE: u32 = 8;
const UNFILTERED: TextureSampleType = TextureSampleType::Float { filterable: false };

shader_struct! {
    struct ResolveUniform {
        /// On an edge with something darker, radiance is clamped to this before it is averaged, or
        /// tone mapping would undo the anti-aliasing.
        edge_radiance_limit: f32,
        has_layer: u32,
        padding: Vec2,
    }
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "resolve",
    bindings: &[
        Binding::compute("resolve", Uniform(ResolveUniform::LAYOUT)),
        Binding::compute("gbuffer_depth", Attachment(TextureSampleType::Depth)),
        Binding::compute("gbuffer_color", Attachment(UNFILTERED)),
        Binding::compute("gbuffer_surface", Attachment(TextureSampleType::Uint)),
        Binding::compute("gbuffer_emissive", Attachment(TextureSampleType::Uint)),
        Binding::compute("layer_radiance", Attachment(UNFILTERED)),
        Binding::compute("layer_unlit", Attachment(UNFILTERED)),
        Binding::compute("scene_color", StorageTexture(HDR_FORMAT, "rgba16float")),
        Binding::compute("unlit_mask", StorageTexture(MASK_FORMAT, "rgba8unorm")),
    ],
};

pub static PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "lighting",
        source: include_str!("shade_pixels.wgsl"),
        constants: constants![WORKGROUP_SIZE],
    },
    groups: &[&CAMERA_GROUP, &LIGHTING_GROUP, &SKY_GROUP, &GROUP],
    follows_msaa: true,
    variants: Variants::None,
    describe: |_| Stages::Compute("shade_pixels"),
};

pub struct SceneImage {
    /// Linear HDR.
    pub color: TextureView,
    /// The fraction of each channel of `color` that bypasses exposure and tone mapping, and in alpha
    /// the fraction of the pixel that such colour covers.
    pub unlit_mask: TextureView,
}

pub fn shade_pixels(
    cx: &mut RenderContext<'_>,
    view: &PreparedView,
    gbuffer: &GBuffer,
    layer: &TransparentLayer,
    lights: &BoundGroup,
    sky: &SkyPass,
) -> SceneImage {
    cx.begin_span("lighting");
    let [color, unlit_mask] =
        [("scene color", HDR_FORMAT), ("unlit mask", MASK_FORMAT)].map(|(label, format)| {
            cx.get_texture(TextureDescriptor::new(
                label,
                view.size,
                format,
                TextureUsages::STORAGE_BINDING,
            ))
        });
    let uniform = ResolveUniform {
        edge_radiance_limit: match view.features.has_post_processing {
            true => f32::MAX,
            false => view.features.exposure.max(1e-6).recip(),
        },
        has_layer: (!layer.is_empty).into(),
        padding: Vec2::ZERO,
    };
    let textures = [
        &gbuffer.depth,
        &gbuffer.color,
        &gbuffer.surface,
        &gbuffer.emissive,
        &layer.radiance,
        &layer.unlit,
        &color,
        &unlit_mask,
    ];
    let group = cx.bind_with_uniform(&GROUP, &uniform, textures.map(Into::into));
    let sky_group = sky.bind(cx, 0);
    let [columns, rows] = view
        .size
        .to_array()
        .map(|side| side.div_ceil(WORKGROUP_SIZE));
    let mut pass = cx.begin_compute_pass("lighting");
    cx.dispatch(
        &mut pass,
        PIPELINE.get_key(),
        &[&view.camera_group, lights, &sky_group, &group],
        [columns, rows, 1],
    );
    SceneImage { color, unlit_mask }
}
