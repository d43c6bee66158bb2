mod state;

use std::sync::Arc;

use naga::ShaderStage;
use wgpu::{TextureFormat, custom::*};

pub(crate) use self::state::comparison;
use crate::{
    binding::{GroupLayout, PipelineLayout},
    d3d::*,
    fault::{Fault, Result},
    object::{Kind, Object},
    shader::{EntryPoint, Stage, derive_layout},
    shared::Shared,
};

pub(crate) const MAX_COLOR_TARGETS: usize = D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT as usize;
/// wgpu's default limit, which is also the adapter's.
pub(crate) const MAX_VERTEX_BUFFERS: usize = 8;

/// What a pipeline and a pass must agree on.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct TargetFormats {
    pub colors: [Option<TextureFormat>; MAX_COLOR_TARGETS],
    pub depth: Option<TextureFormat>,
    pub samples: u32,
}

impl TargetFormats {
    pub fn color_count(&self) -> usize {
        self.colors
            .iter()
            .rposition(Option::is_some)
            .map_or(0, |last| last + 1)
    }
}

pub(crate) struct RenderPipeline {
    pub layout: Arc<PipelineLayout>,
    pub vertex: Stage<ID3D11VertexShader>,
    pub fragment: Option<Stage<ID3D11PixelShader>>,
    pub input: Option<ID3D11InputLayout>,
    /// `None` for a vertex buffer that it does not read.
    pub strides: Vec<Option<u32>>,
    pub topology: D3D_PRIMITIVE_TOPOLOGY,
    pub rasterizer: ID3D11RasterizerState,
    pub depth_stencil: ID3D11DepthStencilState,
    pub blend: ID3D11BlendState,
    pub sample_mask: u32,
    pub targets: TargetFormats,
}

impl RenderPipeline {
    pub fn create(shared: &Shared, desc: &wgpu::RenderPipelineDescriptor<'_>) -> Result<Self> {
        if desc.multiview_mask.is_some() {
            return Err(Fault::Unsupported("multiview"));
        }
        let (device, input) = (&shared.factory.device, &desc.vertex);
        let colors = desc
            .fragment
            .as_ref()
            .map_or(&[][..], |fragment| fragment.targets);
        ensure!(
            colors.len() <= MAX_COLOR_TARGETS,
            "it has more than {MAX_COLOR_TARGETS} colour targets"
        );
        ensure!(
            input.buffers.len() <= MAX_VERTEX_BUFFERS,
            "it has more than {MAX_VERTEX_BUFFERS} vertex buffers"
        );
        let targets = TargetFormats {
            colors: std::array::from_fn(|index| Some(colors.get(index)?.as_ref()?.format)),
            depth: desc.depth_stencil.as_ref().map(|state| state.format),
            samples: desc.multisample.count,
        };

        let vertex = EntryPoint::find(
            shared,
            input.module,
            ShaderStage::Vertex,
            input.entry_point,
            &input.compilation_options,
        )?;
        let fragment = (desc.fragment.as_ref())
            .map(|state| {
                EntryPoint::find(
                    shared,
                    state.module,
                    ShaderStage::Fragment,
                    state.entry_point,
                    &state.compilation_options,
                )
            })
            .transpose()?;
        let stages: Vec<_> = [&vertex].into_iter().chain(&fragment).collect();
        let layout = given_or_derived(shared, desc.layout, &stages)?;
        let vertex: Stage<_> = vertex.compile(shared, &layout, fragment.as_ref(), 0)?;
        let fragment = fragment
            .map(|entry| entry.compile(shared, &layout, None, targets.color_count() as u32));

        Ok(Self {
            fragment: fragment.transpose()?,
            input: state::input_layout(shared, input.buffers, &vertex.code.bytecode)?,
            strides: (input.buffers.iter())
                .map(|buffer| {
                    buffer
                        .as_ref()
                        .filter(|buffer| !buffer.attributes.is_empty())
                })
                .map(|buffer| buffer.map(|buffer| buffer.array_stride as u32))
                .collect(),
            topology: state::topology(desc.primitive.topology),
            rasterizer: state::rasterizer(shared, desc)?,
            depth_stencil: state::depth_stencil(device, desc.depth_stencil.as_ref())?,
            blend: state::blend(device, colors, desc.multisample.alpha_to_coverage_enabled)?,
            sample_mask: desc.multisample.mask as u32,
            layout,
            vertex,
            targets,
        })
    }
}

pub(crate) struct ComputePipeline {
    pub layout: Arc<PipelineLayout>,
    pub stage: Stage<ID3D11ComputeShader>,
}

impl ComputePipeline {
    pub fn create(shared: &Shared, desc: &wgpu::ComputePipelineDescriptor<'_>) -> Result<Self> {
        let entry = EntryPoint::find(
            shared,
            desc.module,
            ShaderStage::Compute,
            desc.entry_point,
            &desc.compilation_options,
        )?;
        let layout = given_or_derived(shared, desc.layout, &[&entry])?;
        Ok(Self {
            stage: entry.compile(shared, &layout, None, 0)?,
            layout,
        })
    }
}

fn given_or_derived(
    shared: &Shared,
    given: Option<&wgpu::PipelineLayout>,
    stages: &[&EntryPoint<'_>],
) -> Result<Arc<PipelineLayout>> {
    match given {
        Some(layout) => shared.own::<PipelineLayout>(layout.as_custom()).cloned(),
        None => derive_layout(stages).map(Arc::new),
    }
}

fn group_layout(
    shared: &Arc<Shared>,
    layout: Result<&PipelineLayout>,
    index: u32,
) -> DispatchBindGroupLayout {
    let group = layout.and_then(|layout| {
        layout
            .groups
            .get(index as usize)
            .cloned()
            .ok_or_else(|| invalid!("the pipeline has no group {index}"))
    });
    DispatchBindGroupLayout::custom(Object::<GroupLayout>::new(shared, None, group))
}

impl Kind for RenderPipeline {
    const NAME: &str = "render pipeline";
    type Attributes = ();
}

impl RenderPipelineInterface for Object<RenderPipeline> {
    fn get_bind_group_layout(&self, index: u32) -> DispatchBindGroupLayout {
        group_layout(
            &self.shared,
            self.get().map(|pipeline| &*pipeline.layout),
            index,
        )
    }
}

impl Kind for ComputePipeline {
    const NAME: &str = "compute pipeline";
    type Attributes = ();
}

impl ComputePipelineInterface for Object<ComputePipeline> {
    /// Shader model 5.0 has no subgroups.
    fn get_subgroup_size(&self) -> Option<u32> {
        None
    }

    fn get_bind_group_layout(&self, index: u32) -> DispatchBindGroupLayout {
        group_layout(
            &self.shared,
            self.get().map(|pipeline| &*pipeline.layout),
            index,
        )
    }
}
