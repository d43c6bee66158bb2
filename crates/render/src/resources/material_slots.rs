//! The textures that a material can have. This table drives the shader flags, the bindings, the UV
//! transforms and the uploads.

use camshaft_assets::{Material, Texture};

use super::textures::Encoding;
use crate::pipeline::{Binding, BindingKind};

pub struct MaterialSlot {
    /// The shader flag that is set for a material with this texture.
    pub flag: &'static str,
    /// The WGSL constant that holds the slot's index.
    pub index_constant: &'static str,
    texture_name: &'static str,
    sampler_name: &'static str,
    pub encoding: Encoding,
    pub get_texture: fn(&Material) -> Option<&Texture>,
}

macro_rules! slot {
    ($field:ident, $upper_name:literal, $encoding:ident) => {
        MaterialSlot {
            flag: concat!($upper_name, "_MAP"),
            index_constant: concat!($upper_name, "_SLOT"),
            texture_name: stringify!($field),
            sampler_name: concat!(stringify!($field), "_sampler"),
            encoding: Encoding::$encoding,
            get_texture: |material| material.$field.as_ref(),
        }
    };
}

pub const MATERIAL_SLOTS: &[MaterialSlot] = &[
    slot!(color_map, "COLOR", Srgb),
    slot!(normal_map, "NORMAL", Linear),
    slot!(emissive_map, "EMISSIVE", Srgb),
    slot!(metallic_roughness_map, "METALLIC_ROUGHNESS", Linear),
    slot!(occlusion_map, "OCCLUSION", Linear),
];

/// A set of [`MATERIAL_SLOTS`], with a bit for each index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SlotMask(pub u32);

impl SlotMask {
    pub const COLOR: Self = Self(1);
    pub const NORMAL: Self = Self(1 << 1);
    pub const EMISSIVE: Self = Self(1 << 2);

    pub fn of(material: &Material) -> Self {
        let bits = MATERIAL_SLOTS
            .iter()
            .map(|slot| u32::from((slot.get_texture)(material).is_some()));
        Self(bits.rfold(0, |mask, bit| mask << 1 | bit))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Returns the slots that decide the shape of a material's shadow.
    pub fn get_shadow_slots(self, is_masked: bool, has_custom_shader: bool) -> Self {
        match (is_masked, has_custom_shader) {
            (false, _) => Self::default(),
            (true, false) => Self(self.0 & Self::COLOR.0),
            (true, true) => self,
        }
    }

    /// Returns each slot with its index.
    pub fn iter(self) -> impl Iterator<Item = (usize, &'static MaterialSlot)> + Clone {
        (MATERIAL_SLOTS.iter().enumerate()).filter(move |(index, _)| self.0 >> index & 1 != 0)
    }
}

/// Returns a texture and a sampler for each of `slots`. Absent slots take no binding.
pub fn get_material_bindings(slots: SlotMask) -> Vec<Binding> {
    Vec::from_iter(slots.iter().flat_map(|(_, slot)| {
        [
            Binding::fragment(slot.texture_name, BindingKind::Texture2d),
            Binding::fragment(slot.sampler_name, BindingKind::Sampler),
        ]
    }))
}

pub fn get_material_layout_entries(slots: SlotMask) -> Vec<wgpu::BindGroupLayoutEntry> {
    ((0..).zip(get_material_bindings(slots)))
        .map(|(index, binding)| binding.get_layout_entry(index, false))
        .collect()
}
