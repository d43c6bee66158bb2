use camshaft_math::{Affine2, Color};

use crate::{Handle, Image, Shader, ShaderParams, ShaderValue};

/// How a surface looks: glTF's metallic-roughness model.
#[derive(Clone, Debug)]
pub struct Material {
    /// The name that the artist gave it.
    pub name: String,
    /// The base colour and opacity.
    pub color: Color,
    /// Multiplies `color`.
    pub color_map: Option<Texture>,
    /// 0 for paint, plastic or stone; 1 for bare metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
    /// Green multiplies `roughness` and blue multiplies `metallic`.
    pub metallic_roughness_map: Option<Texture>,
    /// Normals in tangent space, with green pointing up the image.
    pub normal_map: Option<Texture>,
    /// Scales the bumps of `normal_map`.
    pub normal_scale: f32,
    /// Red says how much ambient light reaches the surface.
    pub occlusion_map: Option<Texture>,
    /// How much `occlusion_map` counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that the surface gives off.
    pub emissive: Color,
    /// Multiplies `emissive`, and may be above 1.
    pub emissive_strength: f32,
    /// Multiplies `emissive`.
    pub emissive_map: Option<Texture>,
    /// What opacity means.
    pub alpha: AlphaMode,
    /// Whether the backs of triangles are drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without lighting.
    pub unlit: bool,
    /// WGSL that changes the surface or moves the vertices.
    pub shader: Option<Handle<Shader>>,
    /// Values for the fields of the shader's `Params`, by name.
    pub params: ShaderParams,
}

impl Material {
    /// A plain surface of one colour, which is see-through if the colour is.
    pub fn solid(color: Color) -> Self {
        Self {
            color,
            alpha: if color.a < 1.0 {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            ..Self::default()
        }
    }

    /// A plain surface covered with an image.
    pub fn textured(image: impl Into<Handle<Image>>) -> Self {
        Self {
            color_map: Some(image.into().into()),
            ..Self::default()
        }
    }

    /// The maps that the material has.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        [
            &self.color_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emissive_map,
        ]
        .into_iter()
        .flatten()
    }

    /// Sets one field of the shader's `Params`.
    pub fn set_param(&mut self, name: &str, value: impl Into<ShaderValue>) {
        self.params.set(name, value.into());
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Color::WHITE,
            color_map: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_map: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            shader: None,
            params: ShaderParams::default(),
        }
    }
}

/// What a material's opacity means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// The surface is cut away where its opacity is below this.
    Mask(f32),
    /// What is behind shows through. Such objects are drawn from far to near.
    Blend,
}

/// An image as a material uses it.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The picture.
    pub image: Handle<Image>,
    /// How it is filtered and repeated.
    pub sampler: Sampler,
    /// Whether it is laid out by the mesh's second set of texture coordinates.
    pub second_uvs: bool,
    /// Applied to the texture coordinates.
    pub transform: Affine2,
}

impl From<Handle<Image>> for Texture {
    fn from(image: Handle<Image>) -> Self {
        Self {
            image,
            sampler: Sampler::default(),
            second_uvs: false,
            transform: Affine2::IDENTITY,
        }
    }
}

/// How an image is filtered and repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Between pixels.
    pub filter: Filter,
    /// Past the left and right edges.
    pub wrap_u: Wrap,
    /// Past the top and bottom edges.
    pub wrap_v: Wrap,
}

impl Sampler {
    /// For an image that does not tile: its edges stretch on.
    pub const fn clamped(filter: Filter) -> Self {
        Self {
            filter,
            wrap_u: Wrap::Clamp,
            wrap_v: Wrap::Clamp,
        }
    }
}

/// How an image is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Blended, with mipmaps and anisotropy.
    #[default]
    Smooth,
    /// The nearest pixel, for pixel art.
    Nearest,
}

/// How an image is read past its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, with every other tile flipped.
    Mirror,
    /// Its edge stretches on.
    Clamp,
}
