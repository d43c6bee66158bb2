//! The sky's images, and the prefiltered cubemap of its light. The lighting pass draws the background.

mod dfg_lut;

use std::sync::{Arc, Weak};

use camshaft_assets::{AssetId, Handle, Image};
use camshaft_gpu::Gpu;
use camshaft_math::{Color, Vec2, Vec3};
use camshaft_scene::{Environment, Sky, Sun};
use wgpu::{ShaderStages, TextureView};

use super::lighting::HDR_FORMAT;
use crate::{
    device::{layer_view, texture_descriptor},
    frame::RenderContext,
    packet::Snapshot,
    pipeline::{
        BindGroupTable, Binding, BindingKind, BoundGroup, PipelineTemplate, ShaderModule, Stages,
        Variants, shader_struct,
    },
    resources::textures::{Encoding, Status, is_cube, trilinear, upload_whole},
};

pub const SKY_COLOR: u32 = 0;
const SKY_PROCEDURAL: u32 = 1;
pub const SKY_CUBEMAP: u32 = 2;
pub const SKY_PANORAMA: u32 = 3;
/// The side of the light cubemap's roughest level.
const MIN_LEVEL_SIZE: u32 = 8;
/// The cosine of how far the sun may move before the procedural sky's light is filtered again.
const SUN_TOLERANCE: f32 = 0.999_99;

shader_struct! {
    struct SkyUniform {
        to_sun: Vec3,
        kind: u32,
        color: Vec3,
        max_level: f32,
        /// While filtering, `6 * level + face`.
        filter_target: u32,
        padding: u32,
        end_padding: Vec2,
    }
}

const STAGES: ShaderStages = ShaderStages::FRAGMENT.union(ShaderStages::COMPUTE);

pub static SKY_GROUP: BindGroupTable = BindGroupTable {
    name: "sky",
    bindings: &[
        Binding::new("sky", BindingKind::Uniform(SkyUniform::LAYOUT), STAGES),
        Binding::new("sky_cubemap", BindingKind::TextureCube, STAGES),
        Binding::new("sky_panorama", BindingKind::Texture2d, STAGES),
        Binding::new("sky_sampler", BindingKind::Sampler, STAGES),
    ],
};

pub static FILTER_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "sky light",
        source: include_str!("filter.wgsl"),
        constants: &[],
    },
    groups: &[&SKY_GROUP],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| Stages::fullscreen("filter_sky", HDR_FORMAT),
};

/// The directional light.
#[derive(Clone, Copy)]
pub struct Sunlight {
    pub to_sun: Vec3,
    pub color: Vec3,
}

impl Sunlight {
    /// With `fades_at_dusk`, the light goes as the sun sets.
    pub fn new(sun: &Sun, fades_at_dusk: bool) -> Self {
        let to_sun = (-sun.direction).normalize_or(Vec3::Y);
        let fade = if fades_at_dusk {
            (to_sun.y * 10.0 + 0.3).clamp(0.0, 1.0)
        } else {
            1.0
        };
        Self {
            to_sun,
            color: sun.color.to_linear().truncate() * sun.strength * fade,
        }
    }
}

/// The sky's light for each roughness, one mip level each.
struct LightCube {
    view: TextureView,
    /// The six faces of each level in turn.
    faces: Vec<TextureView>,
    /// What it was filtered from, if it has been.
    source: Option<SkyUniform>,
}

impl LightCube {
    fn new(gpu: &Gpu, size: u32) -> Self {
        let level_count = (size / MIN_LEVEL_SIZE).ilog2() + 1;
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            mip_level_count: level_count,
            ..texture_descriptor("sky light", [size, size, 6], HDR_FORMAT)
        });
        Self {
            view: texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::Cube),
                ..Default::default()
            }),
            faces: Vec::from_iter(
                (0..6 * level_count)
                    .map(|index| layer_view(&texture, HDR_FORMAT, index % 6, index / 6)),
            ),
            source: None,
        }
    }
}

/// One version of the sky's image.
struct SkyImage {
    source: Weak<Image>,
    /// The id of a cubemap made from it, if it is a strip or a cross.
    folded_id: Option<AssetId>,
}

pub struct SkyPass {
    pub dfg_lut: TextureView,
    pub light_strength: f32,
    uniform: SkyUniform,
    image: Option<SkyImage>,
    /// The texture of `image`, once it is uploaded.
    texture: Option<TextureView>,
    light: LightCube,
    black_cubemap: TextureView,
    sampler: wgpu::Sampler,
}

impl SkyPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            dfg_lut: upload_whole(gpu, "DFG LUT", dfg_lut::generate_dfg_lut()).view,
            light_strength: 0.0,
            uniform: bytemuck::Zeroable::zeroed(),
            image: None,
            texture: None,
            light: LightCube::new(gpu, MIN_LEVEL_SIZE),
            black_cubemap: upload_whole(gpu, "no sky", Image::cubemap_from_fn(1, |_| Color::BLACK))
                .view,
            sampler: trilinear(gpu, wgpu::AddressMode::Repeat),
        }
    }

    pub fn get_light_cube(&self) -> &TextureView {
        &self.light.view
    }

    pub fn get_max_level(&self) -> f32 {
        (self.light.faces.len() / 6 - 1) as f32
    }

    pub fn bind(&self, cx: &mut RenderContext<'_>, filter_target: u32) -> BoundGroup {
        let get_texture = |kind| self.texture.as_ref().filter(|_| self.uniform.kind == kind);
        let resources = [
            get_texture(SKY_CUBEMAP)
                .unwrap_or(&self.black_cubemap)
                .into(),
            get_texture(SKY_PANORAMA).unwrap_or(&self.dfg_lut).into(),
            (&self.sampler).into(),
        ];
        let uniform = SkyUniform {
            filter_target,
            max_level: self.get_max_level(),
            ..self.uniform
        };
        cx.bind_with_uniform(&SKY_GROUP, &uniform, resources)
    }

    /// Follows `environment`, and filters the sky's light again if it is out of date.
    pub fn update_sky(&mut self, cx: &mut RenderContext<'_>, environment: &Environment) {
        let image_id = match &environment.sky {
            Sky::Image(handle) => Some(handle.id()),
            _ => None,
        };
        let image_kind = self.update_image(cx, image_id);
        (self.uniform.kind, self.uniform.color) = match environment.sky {
            Sky::Color(color) => (SKY_COLOR, color.to_linear().truncate()),
            Sky::Procedural => (SKY_PROCEDURAL, Vec3::ZERO),
            Sky::Image(_) => (image_kind.unwrap_or(SKY_COLOR), Vec3::ZERO),
        };
        self.uniform.to_sun = Sunlight::new(&environment.sun, false).to_sun;
        let SkyUniform { kind, to_sun, .. } = self.uniform;
        self.light_strength = if kind == SKY_COLOR {
            0.0
        } else {
            environment.sky_light
        };
        let is_current = self.light.source.is_some_and(|source| {
            source.kind == kind
                && (kind != SKY_PROCEDURAL || source.to_sun.dot(to_sun) > SUN_TOLERANCE)
        });
        if self.light_strength > 0.0 && !is_current {
            let size = if kind == SKY_PROCEDURAL { 64 } else { 256 };
            if self.light.view.texture().width() != size {
                self.light = LightCube::new(cx.gpu, size);
            }
            cx.begin_span("sky light");
            for (index, face) in (0..).zip(&self.light.faces) {
                let group = self.bind(cx, index);
                cx.draw_fullscreen(FILTER_PIPELINE.get_key(), &[&group], (face, true), None);
            }
            self.light.source = Some(self.uniform);
        }
    }

    /// Returns the kind of sky that the image `id` is, once it is uploaded.
    fn update_image(&mut self, cx: &mut RenderContext<'_>, id: Option<AssetId>) -> Option<u32> {
        let source = id.and_then(|id| cx.textures.get_source(id)).cloned();
        if self.image.as_ref().map(|image| image.source.as_ptr())
            != source.as_ref().map(Arc::as_ptr)
        {
            if let Some(folded_id) = self.image.take().and_then(|image| image.folded_id) {
                cx.textures.remove(folded_id);
            }
            self.light.source = None;
            self.image = source.map(|source| SkyImage {
                source: Arc::downgrade(&source),
                folded_id: source.fold_cubemap().map(|cubemap| {
                    let handle = Handle::new(cubemap);
                    cx.textures.set_source(cx.gpu, Snapshot::new(&handle));
                    handle.id()
                }),
            });
        }
        let previous_texture = self.texture.take();
        let id = self
            .image
            .as_ref()
            .and_then(|image| image.folded_id)
            .or(id)?;
        let image = match cx.textures.request(cx.gpu, id, Encoding::Srgb) {
            Status::Ready(image) => image.clone(),
            Status::Failed => cx.textures.placeholder.clone(),
            Status::Waiting => return None,
        };
        let kind = if is_cube(&image) {
            SKY_CUBEMAP
        } else {
            SKY_PANORAMA
        };
        self.texture = Some(image.view);
        if self.texture != previous_texture {
            self.light.source = None;
        }
        Some(kind)
    }
}
