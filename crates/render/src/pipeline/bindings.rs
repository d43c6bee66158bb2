//! Bind group tables. One table gives a group's layout and its WGSL declarations.

use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureFormat,
    TextureSampleType, TextureViewDimension,
};

use super::StructLayout;

/// The element type of a storage buffer.
#[derive(Clone, Copy)]
pub enum Element {
    Struct(&'static StructLayout),
    /// A built-in WGSL type.
    Wgsl(&'static str),
}

#[derive(Clone, Copy)]
pub enum BindingKind {
    /// Bound at a dynamic offset. It must be the first binding of its group.
    Uniform(&'static StructLayout),
    Storage(Element),
    WritableStorage(Element),
    Texture2d,
    TextureCube,
    /// A render target of a view. It is multisampled with MSAA, and is read with `textureLoad`.
    Attachment(TextureSampleType),
    DepthArray,
    /// A write-only texture, with the WGSL name of its format.
    StorageTexture(TextureFormat, &'static str),
    Sampler,
    ComparisonSampler,
}

pub struct Binding {
    /// The name of the WGSL variable.
    pub name: &'static str,
    pub kind: BindingKind,
    pub visibility: ShaderStages,
}

/// Binding indices count up from 0. The group index is the table's position in its pipeline.
pub struct BindGroupTable {
    pub name: &'static str,
    pub bindings: &'static [Binding],
}

impl BindGroupTable {
    pub fn get_layout_entries(&self, is_multisampled: bool) -> Vec<wgpu::BindGroupLayoutEntry> {
        ((0..).zip(self.bindings))
            .map(|(index, binding)| binding.get_layout_entry(index, is_multisampled))
            .collect()
    }
}

impl Binding {
    pub const fn new(name: &'static str, kind: BindingKind, visibility: ShaderStages) -> Self {
        Self {
            name,
            kind,
            visibility,
        }
    }

    pub const fn compute(name: &'static str, kind: BindingKind) -> Self {
        Self::new(name, kind, ShaderStages::COMPUTE)
    }

    pub const fn fragment(name: &'static str, kind: BindingKind) -> Self {
        Self::new(name, kind, ShaderStages::FRAGMENT)
    }

    pub fn get_layout_entry(
        &self,
        index: u32,
        is_multisampled: bool,
    ) -> wgpu::BindGroupLayoutEntry {
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let storage = |read_only| buffer(BufferBindingType::Storage { read_only }, false);
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let filterable = TextureSampleType::Float { filterable: true };
        let ty = match self.kind {
            BindingKind::Uniform(_) => buffer(BufferBindingType::Uniform, true),
            BindingKind::Storage(_) => storage(true),
            BindingKind::WritableStorage(_) => storage(false),
            BindingKind::Texture2d => texture(filterable, TextureViewDimension::D2, false),
            BindingKind::TextureCube => texture(filterable, TextureViewDimension::Cube, false),
            BindingKind::Attachment(sample_type) => {
                texture(sample_type, TextureViewDimension::D2, is_multisampled)
            }
            BindingKind::DepthArray => texture(
                TextureSampleType::Depth,
                TextureViewDimension::D2Array,
                false,
            ),
            BindingKind::StorageTexture(format, _) => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format,
                view_dimension: TextureViewDimension::D2,
            },
            BindingKind::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            BindingKind::ComparisonSampler => BindingType::Sampler(SamplerBindingType::Comparison),
        };
        wgpu::BindGroupLayoutEntry {
            binding: index,
            visibility: self.visibility,
            ty,
            count: None,
        }
    }

    pub fn get_struct_layout(&self) -> Option<&'static StructLayout> {
        match self.kind {
            BindingKind::Uniform(layout)
            | BindingKind::Storage(Element::Struct(layout))
            | BindingKind::WritableStorage(Element::Struct(layout)) => Some(layout),
            _ => None,
        }
    }

    pub fn get_declaration(
        &self,
        group_index: usize,
        index: usize,
        is_multisampled: bool,
    ) -> String {
        let array = |element| match element {
            Element::Struct(&StructLayout { name, .. }) | Element::Wgsl(name) => {
                format!("array<{name}>")
            }
        };
        let dimension = if is_multisampled {
            "multisampled_2d"
        } else {
            "2d"
        };
        let (address_space, type_name) = match self.kind {
            BindingKind::Uniform(layout) => ("<uniform>", layout.name.into()),
            BindingKind::Storage(element) => ("<storage, read>", array(element)),
            BindingKind::WritableStorage(element) => ("<storage, read_write>", array(element)),
            BindingKind::Texture2d => ("", "texture_2d<f32>".into()),
            BindingKind::TextureCube => ("", "texture_cube<f32>".into()),
            BindingKind::Attachment(TextureSampleType::Depth) => {
                ("", format!("texture_depth_{dimension}"))
            }
            BindingKind::Attachment(TextureSampleType::Uint) => {
                ("", format!("texture_{dimension}<u32>"))
            }
            BindingKind::Attachment(_) => ("", format!("texture_{dimension}<f32>")),
            BindingKind::DepthArray => ("", "texture_depth_2d_array".into()),
            BindingKind::StorageTexture(_, format) => {
                ("", format!("texture_storage_2d<{format}, write>"))
            }
            BindingKind::Sampler => ("", "sampler".into()),
            BindingKind::ComparisonSampler => ("", "sampler_comparison".into()),
        };
        let name = self.name;
        format!("@group({group_index}) @binding({index}) var{address_space} {name}: {type_name};\n")
    }
}
