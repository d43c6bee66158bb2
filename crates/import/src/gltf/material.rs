//! glTF materials and their textures.

use std::sync::OnceLock;

use camshaft_assets::{
    AlphaMode, Filter, Handle, Image, LoadResult, Material, Sampler, Texture, Wrap,
};
use camshaft_math::{Color, Vec2, Vec3, Vec4, glam::Affine2};
use rayon::prelude::*;

use super::{
    File, buffers, item,
    schema::{self, Int, TextureUse},
    within,
};
use crate::{memo::Memo, textures::Picture};

/// Makes materials and images as primitives ask for them.
pub struct Materials<'a> {
    file: &'a File<'a>,
    /// What a primitive without a material has.
    default: schema::Material,
    materials: Memo<Option<Int>, Result<Handle<Material>, String>>,
    images: Vec<OnceLock<Handle<Image>>>,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            default: schema::Material::default(),
            materials: Memo::default(),
            images: vec![OnceLock::new(); file.document.images.len()],
        }
    }

    pub fn get(&self, index: Option<Int>) -> LoadResult<Handle<Material>> {
        let entry = self.entry(index)?;
        // Decodes embedded images side by side. Their faults come up again below.
        maps(entry)
            .par_iter()
            .flatten()
            .for_each(|map| _ = self.image(map));
        let make = || {
            let material = within(
                "material",
                index.unwrap_or_default().0,
                self.material(entry),
            );
            material.map(Handle::new).map_err(|cause| cause.to_string())
        };
        Ok(self.materials.get(index, make)?)
    }

    /// The two sets of texture coordinates that a mesh with this material should keep.
    pub fn uv_sets(&self, index: Option<Int>) -> LoadResult<[usize; 2]> {
        self.entry(index).map(uv_sets)
    }

    fn entry(&self, index: Option<Int>) -> LoadResult<&schema::Material> {
        index.map_or(Ok(&self.default), |index| {
            item(&self.file.document.materials, index, "material")
        })
    }

    fn material(&self, entry: &schema::Material) -> LoadResult<Material> {
        let (pbr, extensions) = (&entry.pbr_metallic_roughness, &entry.extensions);
        let sets = uv_sets(entry);
        let [
            color_map,
            metallic_roughness_map,
            normal_map,
            occlusion_map,
            emissive_map,
        ] = maps(entry).map(|map| map.map(|map| self.texture(map, sets)).transpose());
        let strength =
            |map: &Option<TextureUse>| map.as_ref().and_then(|map| map.strength).unwrap_or(1.0);
        let mut color = pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from);
        let mut metallic = pbr.metallic_factor.unwrap_or(1.0);
        let mut roughness = pbr.roughness_factor.unwrap_or(1.0);
        if let Some(glossy) = &extensions.glossy {
            (color, metallic, roughness) = from_specular_glossiness(glossy);
        }
        let mut alpha = match entry.alpha_mode.as_deref() {
            Some("BLEND") => AlphaMode::Blend,
            Some("MASK") => AlphaMode::Mask(entry.alpha_cutoff.unwrap_or(0.5)),
            _ => AlphaMode::Opaque,
        };
        // Glass is closer to see-through than to solid.
        if let Some(glass) = &extensions.transmission
            && glass.transmission_factor > 0.0
            && glass.transmission_texture.is_none()
            && pbr.metallic_roughness_texture.is_none()
        {
            color.w *= 1.0 - 0.75 * (glass.transmission_factor * (1.0 - metallic)).min(1.0);
            alpha = AlphaMode::Blend;
        }
        Ok(Material {
            name: entry.name.clone().unwrap_or_default(),
            color: Color::from_linear(color),
            color_map: color_map?,
            metallic,
            roughness,
            metallic_roughness_map: metallic_roughness_map?,
            normal_map: normal_map?,
            normal_scale: strength(&entry.normal_texture),
            occlusion_map: occlusion_map?,
            occlusion_strength: strength(&entry.occlusion_texture),
            emissive: Color::from_linear(Vec3::from(entry.emissive_factor).extend(1.0)),
            emissive_strength: extensions
                .emission
                .as_ref()
                .and_then(|e| e.emissive_strength)
                .unwrap_or(1.0),
            emissive_map: emissive_map?,
            alpha,
            double_sided: entry.double_sided,
            unlit: extensions.unlit.is_some(),
            ..Material::default()
        })
    }

    fn texture(&self, map: &TextureUse, sets: [usize; 2]) -> LoadResult<Texture> {
        let document = self.file.document;
        let mut texture = Texture::from(self.image(map)?);
        if let Some(index) = item(&document.textures, map.index, "texture")?.sampler {
            let sampler = item(&document.samplers, index, "sampler")?;
            let wrap = |code| match code {
                Some(Int(33071)) => Wrap::Clamp,
                Some(Int(33648)) => Wrap::Mirror,
                _ => Wrap::Repeat,
            };
            let is_nearest = sampler.mag_filter == Some(Int(9728));
            texture.sampler = Sampler {
                filter: if is_nearest {
                    Filter::Nearest
                } else {
                    Filter::Smooth
                },
                wrap_u: wrap(sampler.wrap_s),
                wrap_v: wrap(sampler.wrap_t),
            };
        }
        if let Some(transform) = &map.extensions.transform {
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            // The angle is anticlockwise as seen, and V runs down.
            texture.transform = Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            );
        }
        texture.second_uvs = uv_set(map) == sets[1];
        if !sets.contains(&uv_set(map)) {
            self.file
                .source
                .warn("a material uses more than two sets of texture coordinates");
        }
        Ok(texture)
    }

    fn image(&self, map: &TextureUse) -> LoadResult<Handle<Image>> {
        let File {
            source, document, ..
        } = self.file;
        let texture = item(&document.textures, map.index, "texture")?;
        let Some(index) = texture
            .source
            .or(texture.extensions.dds.as_ref().map(|dds| dds.source))
        else {
            return Ok(source.failed(format!(
                "texture {} has no image of a supported kind",
                map.index.0
            )));
        };
        let entry = item(&document.images, index, "image")?;
        let stored = entry
            .buffer_view
            .map(|view| item(&self.file.views, view, "buffer view"));
        let stored = stored.transpose()?.map(|view| &*view.bytes);
        let load = || {
            let name = format!("in image {}", index.0);
            let picture = match (stored, entry.uri.as_deref()) {
                (Some(bytes), _) => Picture::Embedded {
                    name,
                    bytes: bytes.into(),
                },
                (None, Some(uri)) if uri.starts_with("data:") => {
                    match buffers::decode_data_uri(uri) {
                        Ok(bytes) => Picture::Embedded {
                            name,
                            bytes: bytes.into(),
                        },
                        Err(cause) => Picture::Missing(format!("{name}: {cause}")),
                    }
                }
                (None, Some(uri)) => Picture::found(buffers::find(source, uri)),
                (None, None) => Picture::Missing(format!("{name} has no data")),
            };
            picture.load(source)
        };
        Ok(self.images[index.0].get_or_init(load).clone())
    }
}

/// The colour, metallic-roughness, normal, occlusion and emissive maps.
fn maps(material: &schema::Material) -> [Option<&TextureUse>; 5] {
    let pbr = &material.pbr_metallic_roughness;
    let (color, metallic_roughness) = match &material.extensions.glossy {
        Some(glossy) => (&glossy.diffuse_texture, &None),
        None => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
    };
    [
        color,
        metallic_roughness,
        &material.normal_texture,
        &material.occlusion_texture,
        &material.emissive_texture,
    ]
    .map(Option::as_ref)
}

fn uv_set(map: &TextureUse) -> usize {
    let transform = map.extensions.transform.as_ref();
    transform
        .and_then(|transform| transform.tex_coord)
        .unwrap_or(map.tex_coord)
        .0
}

/// Sets 0 and 1, unless the material uses later ones.
fn uv_sets(material: &schema::Material) -> [usize; 2] {
    let mut sets = Vec::new();
    for set in maps(material)
        .into_iter()
        .flatten()
        .map(uv_set)
        .chain([0, 1])
    {
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    [sets[0].min(sets[1]), sets[0].max(sets[1])]
}

/// The nearest base colour, metalness and roughness. The specular-glossiness map is left out.
fn from_specular_glossiness(glossy: &schema::SpecularGlossiness) -> (Vec4, f32, f32) {
    let diffuse = glossy.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
    let specular = glossy.specular_factor.map_or(Vec3::ONE, Vec3::from);
    let glossiness = glossy.glossiness_factor.unwrap_or(1.0);
    if glossy.specular_glossiness_texture.is_some() {
        (diffuse, 0.0, 1.0 - glossiness / 2.0)
    } else if diffuse.truncate().max_element() < 0.05 && specular.max_element() > 0.3 {
        (specular.extend(diffuse.w), 1.0, 1.0 - glossiness)
    } else {
        (diffuse, 0.0, 1.0 - glossiness)
    }
}
