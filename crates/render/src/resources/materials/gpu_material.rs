use bytemuck::Zeroable;
use camshaft_assets::{AlphaMode, Material};
use camshaft_math::{Mat3, Vec2, Vec3, Vec4};

use crate::{
    pipeline::{MAX_PARAM_COUNT, shader_struct},
    resources::material_slots::MATERIAL_SLOTS,
};

shader_struct! {
    /// The values of a material. They are in a table, so they split no draw.
    pub struct GpuMaterial {
        color: Vec4,
        pub emissive: Vec3,
        alpha_cutoff: f32,
        metallic: f32,
        roughness: f32,
        pub normal_scale: f32,
        occlusion_strength: f32,
        /// A texel of the normal map is decoded as `texel * x + y`.
        pub normal_decoding: Vec2,
        padding: Vec2,
        /// The normal map's tangent and bitangent after its UV transform, in the mesh's tangent frame.
        normal_frame: Vec4,
        /// Two rows for each slot. The W of the first is 1 for the second UV set.
        pub uv_transforms: [[Vec4; 2]; MATERIAL_SLOTS.len()],
        pub params: [Vec4; MAX_PARAM_COUNT],
    }
}

impl GpuMaterial {
    pub fn new(material: &Material) -> Self {
        let mut values = Self {
            color: material.color.to_linear(),
            emissive: material.emissive.to_linear().truncate() * material.emissive_strength,
            alpha_cutoff: match material.alpha {
                AlphaMode::Mask(cutoff) => cutoff,
                _ => 0.0,
            },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            normal_decoding: Vec2::new(2.0, -1.0),
            ..Self::zeroed()
        };
        // Absent slots copy a present one, so that slot 0 serves a material with a single transform.
        let any_texture = material.textures().next();
        for (rows, slot) in values.uv_transforms.iter_mut().zip(MATERIAL_SLOTS) {
            if let Some(texture) = (slot.get_texture)(material).or(any_texture) {
                let matrix = Mat3::from(texture.transform);
                *rows = [
                    matrix.row(0).extend(f32::from(texture.second_uvs)),
                    matrix.row(1).extend(0.0),
                ];
            }
        }
        if let Some(texture) = &material.normal_map {
            // The columns of the inverse transform, with V negated since the bitangent points to lower V.
            let matrix = texture.transform.matrix2;
            let [a, c, b, d] = (matrix * matrix.determinant().signum()).to_cols_array();
            let (tangent, bitangent) = (
                Vec2::new(d, c).normalize_or(Vec2::X),
                Vec2::new(b, a).normalize_or(Vec2::Y),
            );
            values.normal_frame = Vec4::new(tangent.x, tangent.y, bitangent.x, bitangent.y);
        }
        values
    }
}
