use wgpu::{BindingResource, BindingType, BufferBindingType, BufferSize, TextureViewDimension};

use crate::Gpu;

/// One entry of a bind group layout.
#[derive(Clone, Copy)]
pub enum Slot {
    /// Bound at a dynamic offset.
    Uniform,
    Read,
    Write,
    Texture(TextureViewDimension),
    Sampler,
}

/// A layout whose bindings count up from 0.
pub fn bind_layout(
    gpu: &Gpu,
    label: &str,
    visibility: wgpu::ShaderStages,
    slots: &[Slot],
) -> wgpu::BindGroupLayout {
    let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: None,
    };
    let texture = |sample_type, view_dimension| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    };
    let entry = |(binding, slot): (u32, &Slot)| {
        let ty = match *slot {
            Slot::Uniform => buffer(BufferBindingType::Uniform, true),
            Slot::Read => buffer(BufferBindingType::Storage { read_only: true }, false),
            Slot::Write => buffer(BufferBindingType::Storage { read_only: false }, false),
            Slot::Texture(dimension) => texture(
                wgpu::TextureSampleType::Float { filterable: true },
                dimension,
            ),
            Slot::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        };
        wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        }
    };
    let entries: Vec<_> = (0..).zip(slots).map(entry).collect();
    gpu.device()
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &entries,
        })
}

/// Something to bind.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Resource {
    /// A buffer and the size of one of its elements.
    Uniform(wgpu::Buffer, usize),
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::TextureView> for Resource {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::View(view.clone())
    }
}

impl From<&wgpu::Sampler> for Resource {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

pub fn bind_group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: &[Resource],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry {
            binding,
            resource: match resource {
                Resource::Uniform(buffer, size) => BindingResource::Buffer(wgpu::BufferBinding {
                    buffer,
                    offset: 0,
                    size: BufferSize::new(*size as u64),
                }),
                Resource::Buffer(buffer) => buffer.as_entire_binding(),
                Resource::View(view) => BindingResource::TextureView(view),
                Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
            },
        })
        .collect();
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

/// A buffer of zeros.
pub fn buffer(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    size: u64,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}
