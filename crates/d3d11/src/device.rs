use std::{future::ready, pin::Pin, sync::Arc};

use wgpu::{PollStatus, custom::*, wgt::PollType};

use crate::{
    binding::{Group, GroupLayout, PipelineLayout},
    buffer::Buffer,
    command::{Encoder, Recorder},
    fault::{Fault, Result},
    object::{Kind, Missing, Object},
    pipeline::{ComputePipeline, RenderPipeline},
    query::QuerySet,
    sampler::Sampler,
    shader::Module,
    shared::Shared,
    surface::Surface,
    texture::Texture,
};

pub(crate) struct Device(pub Arc<Shared>, pub DispatchQueue);

debug_as_name!(Device);

impl Device {
    fn object<T: Kind<Attributes = ()>>(
        &self,
        label: wgpu::Label<'_>,
        made: Result<T>,
    ) -> Object<T> {
        Object::new(&self.0, label, made)
    }

    fn unsupported<T: Kind<Attributes = ()>>(
        &self,
        label: wgpu::Label<'_>,
        what: &'static str,
    ) -> Object<T> {
        self.object(label, Err(Fault::Unsupported(what)))
    }
}

impl DeviceInterface for Device {
    fn features(&self) -> wgpu::Features {
        self.0.features
    }

    fn limits(&self) -> wgpu::Limits {
        self.0.limits.clone()
    }

    fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.0.info.clone()
    }

    fn is_surface_supported(&self, surface: &DispatchSurface) -> bool {
        surface.as_custom().is_some_and(Surface::has_window)
    }

    fn queue(&self) -> DispatchQueue {
        self.1.clone()
    }

    fn create_shader_module(
        &self,
        desc: wgpu::ShaderModuleDescriptor<'_>,
        checks: wgpu::ShaderRuntimeChecks,
    ) -> DispatchShaderModule {
        DispatchShaderModule::custom(self.object(desc.label, Module::create(&desc, checks)))
    }

    unsafe fn create_shader_module_passthrough(
        &self,
        desc: &wgpu::ShaderModuleDescriptorPassthrough<'_>,
    ) -> DispatchShaderModule {
        DispatchShaderModule::custom(self.unsupported::<Module>(desc.label, "passthrough shaders"))
    }

    fn create_bind_group_layout(
        &self,
        desc: &wgpu::BindGroupLayoutDescriptor<'_>,
    ) -> DispatchBindGroupLayout {
        DispatchBindGroupLayout::custom(self.object(desc.label, GroupLayout::new(desc.entries)))
    }

    fn create_bind_group(&self, desc: &wgpu::BindGroupDescriptor<'_>) -> DispatchBindGroup {
        DispatchBindGroup::custom(self.object(desc.label, Group::create(&self.0, desc)))
    }

    fn create_pipeline_layout(
        &self,
        desc: &wgpu::PipelineLayoutDescriptor<'_>,
    ) -> DispatchPipelineLayout {
        DispatchPipelineLayout::custom(
            self.object(desc.label, PipelineLayout::create(&self.0, desc)),
        )
    }

    fn create_render_pipeline(
        &self,
        desc: &wgpu::RenderPipelineDescriptor<'_>,
    ) -> DispatchRenderPipeline {
        DispatchRenderPipeline::custom(
            self.object(desc.label, RenderPipeline::create(&self.0, desc)),
        )
    }

    fn create_mesh_pipeline(
        &self,
        desc: &wgpu::MeshPipelineDescriptor<'_>,
    ) -> DispatchRenderPipeline {
        DispatchRenderPipeline::custom(
            self.unsupported::<RenderPipeline>(desc.label, "mesh shaders"),
        )
    }

    fn create_compute_pipeline(
        &self,
        desc: &wgpu::ComputePipelineDescriptor<'_>,
    ) -> DispatchComputePipeline {
        DispatchComputePipeline::custom(
            self.object(desc.label, ComputePipeline::create(&self.0, desc)),
        )
    }

    fn create_ray_tracing_pipeline(
        &self,
        desc: &wgpu::RayTracingPipelineDescriptor<'_>,
    ) -> DispatchRayTracingPipeline {
        DispatchRayTracingPipeline::custom(self.unsupported::<Missing>(desc.label, "ray tracing"))
    }

    unsafe fn create_pipeline_cache(
        &self,
        desc: &wgpu::PipelineCacheDescriptor<'_>,
    ) -> DispatchPipelineCache {
        DispatchPipelineCache::custom(
            self.unsupported::<Missing>(desc.label, "pipeline cache objects"),
        )
    }

    fn create_buffer(&self, desc: &wgpu::BufferDescriptor<'_>) -> DispatchBuffer {
        let buffer = Buffer::create(&self.0, desc);
        DispatchBuffer::custom(Object::<Buffer>::with_attributes(
            &self.0,
            desc.label,
            (desc.size, desc.usage),
            buffer,
        ))
    }

    fn create_texture(&self, desc: &wgpu::TextureDescriptor<'_>) -> DispatchTexture {
        let attributes = desc.map_label_and_view_formats(|_| None, |_| &[][..]);
        let texture = Texture::create(&self.0, desc);
        DispatchTexture::custom(Object::<Texture>::with_attributes(
            &self.0, desc.label, attributes, texture,
        ))
    }

    fn create_external_texture(
        &self,
        desc: &wgpu::ExternalTextureDescriptor<'_>,
        _: &[&wgpu::TextureView],
    ) -> DispatchExternalTexture {
        DispatchExternalTexture::custom(
            self.unsupported::<Missing>(desc.label, "external textures"),
        )
    }

    fn create_blas(
        &self,
        desc: &wgpu::CreateBlasDescriptor<'_>,
        _: wgpu::BlasGeometrySizeDescriptors,
    ) -> (Option<u64>, DispatchBlas) {
        (
            None,
            DispatchBlas::custom(self.unsupported::<Missing>(desc.label, "ray tracing")),
        )
    }

    fn create_tlas(&self, desc: &wgpu::CreateTlasDescriptor<'_>) -> DispatchTlas {
        DispatchTlas::custom(self.unsupported::<Missing>(desc.label, "ray tracing"))
    }

    fn create_sampler(&self, desc: &wgpu::SamplerDescriptor<'_>) -> DispatchSampler {
        DispatchSampler::custom(self.object(desc.label, Sampler::create(&self.0, desc)))
    }

    fn create_query_set(&self, desc: &wgpu::QuerySetDescriptor<'_>) -> DispatchQuerySet {
        let query_set = QuerySet::create(&self.0, desc);
        DispatchQuerySet::custom(Object::<QuerySet>::with_attributes(
            &self.0,
            desc.label,
            (desc.ty, desc.count),
            query_set,
        ))
    }

    fn create_command_encoder(
        &self,
        desc: &wgpu::CommandEncoderDescriptor<'_>,
    ) -> DispatchCommandEncoder {
        DispatchCommandEncoder::custom(Encoder::new(&self.0, desc.label))
    }

    fn create_render_bundle_encoder(
        &self,
        _: &wgpu::RenderBundleEncoderDescriptor<'_>,
    ) -> DispatchRenderBundleEncoder {
        DispatchRenderBundleEncoder::custom(Recorder::new(&self.0))
    }

    fn set_device_lost_callback(&self, callback: BoxDeviceLostCallback) {
        *self.0.on_loss.lock() = Some(callback);
    }

    fn on_uncaptured_error(&self, handler: Arc<dyn wgpu::UncapturedErrorHandler>) {
        *self.0.errors.handler.lock() = Some(handler);
    }

    fn push_error_scope(&self, filter: wgpu::ErrorFilter) -> u32 {
        self.0.errors.push_scope(filter)
    }

    fn pop_error_scope(&self, _: u32) -> Pin<Box<dyn PopErrorScopeFuture>> {
        Box::pin(ready(self.0.errors.pop_scope()))
    }

    /// Start captures from the debugger itself.
    unsafe fn start_graphics_debugger_capture(&self) {}

    unsafe fn stop_graphics_debugger_capture(&self) {}

    fn poll(&self, poll: PollType<u64>) -> std::result::Result<PollStatus, wgpu::PollError> {
        let (finished, status) = match poll {
            PollType::Wait {
                submission_index,
                timeout,
            } => (
                self.0.wait(submission_index, timeout)?,
                PollStatus::WaitSucceeded,
            ),
            PollType::Poll => (self.0.maintain(), PollStatus::Poll),
        };
        let mut context = self.0.context.lock();
        if finished == context.timeline.submitted {
            return Ok(PollStatus::QueueEmpty);
        }
        context.flush_submissions();
        Ok(status)
    }

    fn get_internal_counters(&self) -> wgpu::InternalCounters {
        let counters = wgpu::InternalCounters::default();
        counters
            .hal
            .buffer_memory
            .set(self.0.factory.buffer_memory.bytes() as isize);
        counters
            .hal
            .texture_memory
            .set(self.0.factory.texture_memory.bytes() as isize);
        counters
    }

    fn generate_allocator_report(&self) -> Option<wgpu::AllocatorReport> {
        None
    }

    fn destroy(&self) {
        self.0
            .lose(wgpu::DeviceLostReason::Destroyed, String::new());
    }
}
