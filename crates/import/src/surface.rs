//! Materials with one image for each property, as OBJ and FBX have them.

mod pixels;

use camshaft_assets::{AlphaMode, Handle, Image, Material, PixelFormat, Sampler, Source, Texture};
use camshaft_math::{Color, Vec3, glam::Affine2};
use rayon::prelude::*;

use crate::{memo::Memo, textures::Picture};

#[derive(Clone)]
pub struct Surface<'a> {
    pub name: String,
    /// Linear, as `emissive` is.
    pub color: Vec3,
    pub opacity: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub color_map: Option<Map<'a>>,
    pub opacity_map: Option<Map<'a>>,
    pub metallic_map: Option<Map<'a>>,
    pub roughness_map: Option<Map<'a>>,
    /// Whether `roughness_map` is white where the surface is smooth.
    pub roughness_map_is_gloss: bool,
    pub normal_map: Option<Map<'a>>,
    /// Heights or normals: exporters put both in this slot.
    pub bump_map: Option<Map<'a>>,
    pub bump_strength: f32,
    pub occlusion_map: Option<Map<'a>>,
    pub emissive_map: Option<Map<'a>>,
}

#[derive(Clone)]
pub struct Map<'a> {
    pub picture: Picture<'a>,
    pub sampler: Sampler,
    pub second_uvs: bool,
    /// For coordinates that start at the image's bottom left corner, as the file's do.
    pub transform: Affine2,
}

impl Surface<'_> {
    pub fn named(name: String) -> Self {
        Self {
            name,
            color: Vec3::splat(0.8),
            opacity: 1.0,
            metallic: 0.0,
            roughness: 0.8,
            emissive: Vec3::ZERO,
            color_map: None,
            opacity_map: None,
            metallic_map: None,
            roughness_map: None,
            roughness_map_is_gloss: false,
            normal_map: None,
            bump_map: None,
            bump_strength: 1.0,
            occlusion_map: None,
            emissive_map: None,
        }
    }
}

impl Map<'_> {
    fn texture(&self, image: Handle<Image>) -> Texture {
        let flip = Affine2::from_cols_array(&[1.0, 0.0, 0.0, -1.0, 0.0, 1.0]);
        Texture {
            image,
            sampler: self.sampler,
            second_uvs: self.second_uvs,
            transform: flip * self.transform * flip,
        }
    }
}

pub fn materials(source: &Source, surfaces: &[Surface]) -> Vec<Handle<Material>> {
    let maker = Maker {
        source,
        plain: Memo::default(),
        bumps: Memo::default(),
        cutouts: Memo::default(),
        packed: Memo::default(),
    };
    surfaces
        .par_iter()
        .map(|surface| maker.material(surface).into())
        .collect()
}

type Pair<'a> = [Option<&'a Picture<'a>>; 2];

struct Maker<'a> {
    source: &'a Source<'a>,
    plain: Memo<&'a Picture<'a>, Handle<Image>>,
    bumps: Memo<&'a Picture<'a>, Option<Handle<Image>>>,
    cutouts: Memo<Pair<'a>, Option<(Handle<Image>, AlphaMode)>>,
    packed: Memo<(Pair<'a>, bool), Option<Handle<Image>>>,
}

impl<'a> Maker<'a> {
    fn material(&self, surface: &'a Surface<'a>) -> Material {
        let unit = |value: f32| {
            if value.is_nan() {
                0.0
            } else {
                value.clamp(0.0, 1.0)
            }
        };
        // Exporters disagree on which end is opaque, and nobody models an invisible surface.
        let opacity = if surface.opacity > 0.0 {
            unit(surface.opacity)
        } else {
            1.0
        };
        let strength = surface.emissive.max_element().max(1.0);
        let mut material = Material {
            name: surface.name.clone(),
            metallic: unit(surface.metallic),
            roughness: unit(surface.roughness),
            normal_map: self
                .plain(&surface.normal_map)
                .or_else(|| self.bump(surface)),
            normal_scale: surface.bump_strength,
            occlusion_map: self.plain(&surface.occlusion_map),
            emissive: Color::from_linear((surface.emissive / strength).map(unit).extend(1.0)),
            emissive_strength: strength,
            emissive_map: self.plain(&surface.emissive_map),
            ..Material::solid(Color::from_linear(surface.color.map(unit).extend(opacity)))
        };
        material.color_map = match self.cutout(surface) {
            Some((texture, alpha)) => {
                if material.alpha == AlphaMode::Opaque {
                    material.alpha = alpha;
                }
                Some(texture)
            }
            None => self.plain(&surface.color_map),
        };
        material.metallic_roughness_map = self.packed(surface);
        if material.metallic_roughness_map.is_some() {
            // Here a map replaces its number; in a `Material` it multiplies it.
            material.metallic = surface
                .metallic_map
                .as_ref()
                .map_or(material.metallic, |_| 1.0);
            material.roughness = surface
                .roughness_map
                .as_ref()
                .map_or(material.roughness, |_| 1.0);
        }
        material
    }

    fn plain(&self, map: &'a Option<Map<'a>>) -> Option<Texture> {
        let map = map.as_ref()?;
        Some(
            map.texture(
                self.plain
                    .get(&map.picture, || map.picture.load(self.source)),
            ),
        )
    }

    fn bump(&self, surface: &'a Surface<'a>) -> Option<Texture> {
        let map = surface.bump_map.as_ref()?;
        let make = || Some(pixels::normals_from_bumps(self.decode(&map.picture)?).into());
        Some(map.texture(self.bumps.get(&map.picture, make)?))
    }

    /// The colour map with the opacity map as its alpha.
    fn cutout(&self, surface: &'a Surface<'a>) -> Option<(Texture, AlphaMode)> {
        let mask = surface.opacity_map.as_ref()?;
        let color = surface.color_map.as_ref();
        let key = [color.map(|map| &map.picture), Some(&mask.picture)];
        let (image, alpha) = self.cutouts.get(key, || {
            let image = if key[0] == key[1] {
                self.decode(&mask.picture)?
            } else {
                let [color, mask] = self.decode_pair(key)?;
                pixels::with_opacity(color, &mask)
            };
            let alpha = pixels::alpha_mode(&image);
            Some((image.into(), alpha))
        })?;
        Some((color.unwrap_or(mask).texture(image), alpha))
    }

    /// Roughness in green and metalness in blue.
    fn packed(&self, surface: &'a Surface<'a>) -> Option<Texture> {
        let maps = [&surface.roughness_map, &surface.metallic_map].map(Option::as_ref);
        let layout = maps[0].or(maps[1])?;
        let pair = maps.map(|map| map.map(|map| &map.picture));
        let is_gloss = surface.roughness_map_is_gloss && maps[0].is_some();
        let image = self.packed.get((pair, is_gloss), || {
            let [roughness, metallic] = self.decode_pair(pair)?;
            Some(pixels::pack(&roughness, is_gloss, &metallic).into())
        })?;
        Some(layout.texture(image))
    }

    fn decode(&self, picture: &Picture) -> Option<Image> {
        let report = |cause| match picture {
            Picture::File(_) => self.source.damaged(cause),
            _ => self.source.warn(cause),
        };
        picture.decode(self.source).map_err(report).ok()
    }

    /// Two images to be joined pixel by pixel. One that is not given is white.
    fn decode_pair(&self, pair: Pair) -> Option<[Image; 2]> {
        let white = || Some(Image::rgba(1, 1, vec![255; 4]));
        let [first, second] = pair.map(|picture| picture.map_or_else(white, |p| self.decode(p)));
        let images = [first?, second?];
        for (image, picture) in images.iter().zip(pair) {
            if let Some(Picture::File(name) | Picture::Embedded { name, .. }) = picture
                && image.format != PixelFormat::Rgba8
            {
                self.source.warn(format!(
                    "the texture {name} is compressed or HDR, so a separate opacity, roughness or \
                     metal map is left out"
                ));
                return None;
            }
        }
        Some(images)
    }
}
