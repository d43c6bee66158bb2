use bytemuck::Pod;
use camshaft_gpu::{Gpu, shorthand};
use camshaft_math::UVec2;
use wgpu::{
    BufferUsages, ComputePass, LoadOp, RenderPass, TextureFormat, TextureUsages, TextureView,
};

use super::{Rect, TextureDescriptor, texture_pool::TexturePool};
use crate::{
    RenderSettings,
    device::{Resource, UploadArena, begin_color_pass},
    pipeline::{
        BindGroupCache, BindGroupTable, BoundGroup, MSAA_SAMPLE_COUNT, PipelineCache, PipelineKey,
    },
    profiler::GpuProfiler,
    resources::textures::{Textures, trilinear},
};

/// The alignment of dynamic offsets in WebGPU's default limits.
const UNIFORM_ALIGNMENT: usize = 256;

/// What the renderer shares between the 3D passes and the canvas for one frame.
pub struct FrameContext<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub profiler: &'a mut GpuProfiler,
    pub textures: &'a mut Textures,
}

/// The caches and transient memory of the 3D passes.
pub struct RenderResources {
    pub pipelines: PipelineCache,
    bind_groups: BindGroupCache,
    texture_pool: TexturePool,
    uniforms: UploadArena,
    vertices: UploadArena,
    clamp_sampler: wgpu::Sampler,
}

impl RenderResources {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipelines: PipelineCache::new(gpu),
            bind_groups: BindGroupCache::default(),
            texture_pool: TexturePool::default(),
            uniforms: UploadArena::new("uniforms", BufferUsages::UNIFORM, UNIFORM_ALIGNMENT),
            vertices: UploadArena::new("transient vertices", BufferUsages::VERTEX, 16),
            clamp_sampler: trilinear(gpu, wgpu::AddressMode::ClampToEdge),
        }
    }

    pub fn create_context<'a>(
        &'a mut self,
        frame: FrameContext<'a>,
        settings: &'a RenderSettings,
    ) -> RenderContext<'a> {
        RenderContext {
            gpu: frame.gpu,
            encoder: frame.encoder,
            profiler: frame.profiler,
            textures: frame.textures,
            settings,
            pipelines: &mut self.pipelines,
            clamp_sampler: &self.clamp_sampler,
            bind_groups: &mut self.bind_groups,
            texture_pool: &mut self.texture_pool,
            uniforms: &mut self.uniforms,
            vertices: &mut self.vertices,
        }
    }

    pub fn end_frame(&mut self, gpu: &Gpu, was_drawn: bool) {
        self.uniforms.flush(gpu);
        self.vertices.flush(gpu);
        if was_drawn {
            self.bind_groups.end_frame();
            self.texture_pool.end_frame();
        }
    }
}

/// Everything that a pass records with.
///
/// The wgpu passes that it begins do not borrow it. Each must be dropped before the next begins.
pub struct RenderContext<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub profiler: &'a mut GpuProfiler,
    pub textures: &'a mut Textures,
    pub settings: &'a RenderSettings,
    pub pipelines: &'a mut PipelineCache,
    /// Trilinear, and clamped to the edge.
    pub clamp_sampler: &'a wgpu::Sampler,
    bind_groups: &'a mut BindGroupCache,
    texture_pool: &'a mut TexturePool,
    uniforms: &'a mut UploadArena,
    vertices: &'a mut UploadArena,
}

impl RenderContext<'_> {
    /// Names the following commands in the profiler.
    pub fn begin_span(&mut self, name: &'static str) {
        self.profiler.begin_span(name, self.encoder);
    }

    /// Returns a transient texture. Equal descriptors give the same one, so views share them.
    pub fn get_texture(&mut self, descriptor: TextureDescriptor) -> TextureView {
        self.texture_pool.get_or_create(self.gpu, descriptor)
    }

    /// Returns a transient render target that is multisampled with MSAA.
    pub fn get_attachment(
        &mut self,
        label: &'static str,
        size: UVec2,
        format: TextureFormat,
    ) -> TextureView {
        self.get_texture(TextureDescriptor {
            sample_count: if self.pipelines.has_msaa() {
                MSAA_SAMPLE_COUNT
            } else {
                1
            },
            ..TextureDescriptor::new(label, size, format, TextureUsages::RENDER_ATTACHMENT)
        })
    }

    /// Binds `resources`, which are in the order of `table`.
    pub fn bind(
        &mut self,
        table: &BindGroupTable,
        resources: impl IntoIterator<Item = Resource>,
    ) -> BoundGroup {
        BoundGroup {
            group: (self.bind_groups).get_or_create(self.gpu, self.pipelines, table, resources),
            offset: None,
        }
    }

    /// Uploads `uniform` for the first binding of `table`, and binds `resources` to the others.
    pub fn bind_with_uniform<T: Pod>(
        &mut self,
        table: &BindGroupTable,
        uniform: &T,
        resources: impl IntoIterator<Item = Resource>,
    ) -> BoundGroup {
        let (buffer, offset) = self
            .uniforms
            .allocate(self.gpu, std::slice::from_ref(uniform));
        let uniform = Resource::Uniform(buffer.clone(), size_of::<T>());
        BoundGroup {
            offset: Some(offset as u32),
            ..self.bind(table, [uniform].into_iter().chain(resources))
        }
    }

    /// Uploads `vertices`, which must not be empty, and binds them to vertex buffer slot 0.
    pub fn set_vertices<T: Pod>(&mut self, pass: &mut RenderPass<'_>, vertices: &[T]) {
        let (buffer, offset) = self.vertices.allocate(self.gpu, vertices);
        pass.set_vertex_buffer(
            0,
            buffer.slice(offset..offset + size_of_val(vertices) as u64),
        );
    }

    pub fn begin_compute_pass(&mut self, label: &str) -> ComputePass<'static> {
        shorthand::begin_compute_pass(self.encoder, label).forget_lifetime()
    }

    pub fn dispatch(
        &mut self,
        pass: &mut ComputePass<'_>,
        key: PipelineKey,
        groups: &[&BoundGroup],
        [x, y, z]: [u32; 3],
    ) {
        if let Some(pipeline) = self.pipelines.get_compute_pipeline(key) {
            pass.set_pipeline(pipeline);
            for (index, bound) in (0..).zip(groups) {
                pass.set_bind_group(index, &bound.group, bound.offset.as_slice());
            }
            pass.dispatch_workgroups(x, y, z);
        }
    }

    /// Begins a pass that keeps all its attachments. With `clears`, the colour targets start at zero.
    pub fn begin_render_pass<const N: usize>(
        &mut self,
        label: &str,
        (color_targets, clears): ([&TextureView; N], bool),
        depth: wgpu::RenderPassDepthStencilAttachment<'_>,
    ) -> RenderPass<'static> {
        let color_attachments = color_targets.map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: if clears {
                        LoadOp::Clear(wgpu::Color::TRANSPARENT)
                    } else {
                        LoadOp::Load
                    },
                    store: wgpu::StoreOp::Store,
                },
            })
        });
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &color_attachments,
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        };
        self.encoder
            .begin_render_pass(&descriptor)
            .forget_lifetime()
    }

    /// Sets a pipeline and its first bind groups. Returns false if the pipeline is not available.
    pub fn set_pipeline(
        &mut self,
        pass: &mut RenderPass<'_>,
        key: PipelineKey,
        groups: &[&BoundGroup],
    ) -> bool {
        let Some(pipeline) = self.pipelines.get_render_pipeline(key) else {
            return false;
        };
        pass.set_pipeline(pipeline);
        for (index, bound) in (0..).zip(groups) {
            pass.set_bind_group(index, &bound.group, bound.offset.as_slice());
        }
        true
    }

    /// Draws one triangle over `target`, or over a `viewport` of it. With `clears`, the whole target
    /// starts black.
    pub fn draw_fullscreen(
        &mut self,
        key: PipelineKey,
        groups: &[&BoundGroup],
        (target, clears): (&TextureView, bool),
        viewport: Option<Rect>,
    ) {
        let (label, clear_color) = (
            key.template.shader.name,
            clears.then_some(wgpu::Color::BLACK),
        );
        let mut pass = begin_color_pass(self.encoder, label, target, clear_color).forget_lifetime();
        if let Some(viewport) = viewport {
            viewport.set_as_viewport(&mut pass);
        }
        if self.set_pipeline(&mut pass, key, groups) {
            pass.draw(0..3, 0..1);
        }
    }
}

/// With `clears`, depth starts at the far plane.
pub fn create_depth_attachment(
    view: &TextureView,
    clears: bool,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations {
            load: if clears {
                LoadOp::Clear(0.0)
            } else {
                LoadOp::Load
            },
            store: wgpu::StoreOp::Store,
        }),
        stencil_ops: None,
    }
}
