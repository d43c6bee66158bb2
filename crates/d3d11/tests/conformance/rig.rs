//! A device, and short ways to say the common things to it.

use std::{
    sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
};

use bytemuck::Pod;
use wgpu::{util::DeviceExt, *};

/// Covers the target with a triangle at the depth of its instance number, in tenths.
pub const COVER: &str = "
    @vertex fn cover(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(v & 1) * 4 - 1, f32(v >> 1) * 4 - 1, f32(i) / 10, 1);
    }";

pub struct Rig {
    pub device: Device,
    pub queue: Queue,
}

/// What differs between the render pipelines of the cases.
#[derive(Default)]
pub struct Drawing<'a> {
    pub source: &'a str,
    pub targets: &'a [Option<ColorTargetState>],
    pub buffers: &'a [Option<VertexBufferLayout<'a>>],
    pub layout: Option<&'a PipelineLayout>,
    pub primitive: PrimitiveState,
    pub depth_stencil: Option<DepthStencilState>,
    pub multisample: MultisampleState,
}

/// Cases take turns on one device for each API, so that state left behind by one would show.
macro_rules! shared_rig {
    ($api:ident, $platform:meta, $instance:expr) => {
        #[cfg($platform)]
        pub fn $api() -> MutexGuard<'static, Rig> {
            static RIG: LazyLock<Mutex<Rig>> =
                LazyLock::new(|| Mutex::new(on_lasting_thread(|| Rig::new(&$instance))));
            RIG.lock().unwrap_or_else(PoisonError::into_inner)
        }
    };
}

/// Under Wine, a Direct3D 11 device has a hidden window that dies with the thread that made it.
fn on_lasting_thread(make: fn() -> Rig) -> Rig {
    let (sender, made) = mpsc::channel();
    thread::spawn(move || {
        sender.send(make()).unwrap();
        loop {
            thread::park();
        }
    });
    made.recv().unwrap()
}

fn wgpu_instance(backends: Backends) -> Instance {
    let flags = InstanceFlags::empty();
    Instance::new(InstanceDescriptor {
        backends,
        flags,
        ..InstanceDescriptor::new_without_display_handle()
    })
}

impl Rig {
    shared_rig!(
        d3d11,
        windows,
        camshaft_d3d11::instance(&Default::default()).unwrap()
    );
    shared_rig!(d3d12, windows, wgpu_instance(Backends::DX12));
    shared_rig!(vulkan, not(windows), wgpu_instance(Backends::VULKAN));

    pub fn new(instance: &Instance) -> Self {
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let required_features = Features::INDIRECT_FIRST_INSTANCE
            | Features::TEXTURE_COMPRESSION_BC
            | Features::TIMESTAMP_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | Features::DEPTH_CLIP_CONTROL
            | Features::CLEAR_TEXTURE;
        let desc = DeviceDescriptor {
            required_features,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&desc)).unwrap();
        Self { device, queue }
    }

    pub fn submit(&self, record: impl FnOnce(&mut CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn wait(&self) {
        self.device.poll(PollType::wait_indefinitely()).unwrap();
    }

    pub fn error_from<T>(&self, action: impl FnOnce() -> T) -> Option<String> {
        let scope = self.device.push_error_scope(ErrorFilter::Validation);
        action();
        pollster::block_on(scope.pop()).map(|error| error.to_string())
    }

    pub fn empty_buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&BufferDescriptor {
            label: Some("empty"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// It can also be copied to and from.
    pub fn buffer<T: Pod>(&self, contents: &[T], usage: BufferUsages) -> Buffer {
        let (contents, usage) = (
            bytemuck::cast_slice(contents),
            usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        );
        self.device.create_buffer_init(&util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    pub fn readable(&self, size: u64) -> Buffer {
        self.empty_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    pub fn map<T: Pod>(&self, readable: &Buffer) -> Vec<T> {
        readable.map_async(MapMode::Read, .., Result::unwrap);
        self.wait();
        let contents = bytemuck::cast_slice(&readable.get_mapped_range(..).unwrap()).to_vec();
        readable.unmap();
        contents
    }

    pub fn read<T: Pod>(&self, buffer: &Buffer) -> Vec<T> {
        let readable = self.readable(buffer.size());
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, None));
        self.map(&readable)
    }

    pub fn texture(&self, format: TextureFormat, width: u32, height: u32) -> Texture {
        self.device
            .create_texture(&describe(format, [width, height, 1]))
    }

    /// The texels from `place` to the far corner of its level, with no gaps.
    pub fn read_place<T: Pod>(&self, place: TexelCopyTextureInfo<'_>) -> Vec<T> {
        let (texture, format) = (place.texture, place.texture.format());
        let mut size = texture
            .size()
            .mip_level_size(place.mip_level, texture.dimension())
            .physical_size(format);
        (size.width, size.height) = (size.width - place.origin.x, size.height - place.origin.y);
        size.depth_or_array_layers -= place.origin.z;
        let (block_width, block_height) = format.block_dimensions();
        let length = size.width / block_width * format.block_copy_size(Some(place.aspect)).unwrap();
        let (pitch, rows) = (length.next_multiple_of(256), size.height / block_height);
        let buffer = &self.readable((pitch * rows * size.depth_or_array_layers).into());
        let layout = rows_of(0, pitch, rows);
        self.submit(|encoder| {
            encoder.copy_texture_to_buffer(place, TexelCopyBufferInfo { buffer, layout }, size)
        });
        let bytes = self.map::<u8>(buffer);
        let texels = bytes
            .chunks(pitch as usize)
            .flat_map(|row| row[..length as usize].chunks(size_of::<T>()));
        texels.map(bytemuck::pod_read_unaligned).collect()
    }

    pub fn texels<T: Pod>(&self, texture: &Texture) -> Vec<T> {
        self.read_place(texture.as_image_copy())
    }

    pub fn module(&self, source: &str) -> ShaderModule {
        self.device.create_shader_module(ShaderModuleDescriptor {
            label: Some("case"),
            source: ShaderSource::Wgsl(source.into()),
        })
    }

    pub fn compute_with(
        &self,
        source: &str,
        layout: Option<&PipelineLayout>,
        constants: &[(&str, f64)],
    ) -> ComputePipeline {
        self.device
            .create_compute_pipeline(&ComputePipelineDescriptor {
                label: None,
                layout,
                module: &self.module(source),
                entry_point: None,
                compilation_options: PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                cache: None,
            })
    }

    pub fn compute(&self, source: &str) -> ComputePipeline {
        self.compute_with(source, None, &[])
    }

    /// With no vertex stage in the source, it gets [`COVER`]. With no targets, it has no fragment stage.
    pub fn render(&self, drawing: Drawing<'_>) -> RenderPipeline {
        let Drawing {
            source,
            targets,
            buffers,
            layout,
            primitive,
            depth_stencil,
            multisample,
        } = drawing;
        let module = &self.module(
            &[
                source,
                if source.contains("@vertex") {
                    ""
                } else {
                    COVER
                },
            ]
            .concat(),
        );
        let fragment = FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        };
        self.device
            .create_render_pipeline(&RenderPipelineDescriptor {
                label: None,
                layout,
                vertex: VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: (!targets.is_empty()).then_some(fragment),
                primitive,
                depth_stencil,
                multisample,
                multiview_mask: None,
                cache: None,
            })
    }

    /// Bindings are numbered from zero.
    pub fn group(&self, layout: &BindGroupLayout, resources: &[BindingResource<'_>]) -> BindGroup {
        let entries = resources
            .iter()
            .cloned()
            .zip(0..)
            .map(|(resource, binding)| BindGroupEntry { binding, resource });
        self.device.create_bind_group(&BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    /// Runs one workgroup with these resources in group 0.
    pub fn dispatch(
        &self,
        pass: &mut ComputePass<'_>,
        pipeline: &ComputePipeline,
        resources: &[BindingResource<'_>],
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &self.group(&pipeline.get_bind_group_layout(0), resources),
            &[],
        );
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Evaluates `vec4f` expressions over resources that `declarations` bind from 1 up, in group 0.
    pub fn evaluate(
        &self,
        declarations: &str,
        resources: &[BindingResource<'_>],
        expressions: &[&str],
    ) -> Vec<[f32; 4]> {
        let body: String = expressions
            .iter()
            .zip(0..)
            .map(|(expression, i)| format!("results[{i}] = {expression};"))
            .collect();
        let pipeline = self.compute(&format!(
            "@group(0) @binding(0) var<storage, read_write> results: array<vec4f>;
            {declarations}
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        ));
        let results = self.buffer(&vec![[-1f32; 4]; expressions.len()], BufferUsages::STORAGE);
        let resources = [&[results.as_entire_binding()], resources].concat();
        self.submit(|encoder| {
            self.dispatch(
                &mut encoder.begin_compute_pass(&Default::default()),
                &pipeline,
                &resources,
            )
        });
        self.read(&results)
    }

    /// One pass over what the texture holds.
    pub fn paint(&self, target: &Texture, record: impl FnOnce(&mut RenderPass<'_>)) {
        self.submit(|encoder| record(&mut begin(encoder, &view(target), LoadOp::Load)));
    }
}

/// A 2D texture with every use that its format allows but storage.
pub fn describe(
    format: TextureFormat,
    [width, height, depth_or_array_layers]: [u32; 3],
) -> TextureDescriptor<'static> {
    let wanted = TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::RENDER_ATTACHMENT;
    TextureDescriptor {
        label: Some("case"),
        size: Extent3d {
            width,
            height,
            depth_or_array_layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: wanted
            & format
                .guaranteed_format_features(Features::empty())
                .allowed_usages,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub fn view(texture: &Texture) -> TextureView {
    texture.create_view(&Default::default())
}

pub fn layer_view(texture: &Texture, level: u32, layer: u32) -> TextureView {
    texture.create_view(&TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

pub fn at(texture: &Texture, mip_level: u32, [x, y, z]: [u32; 3]) -> TexelCopyTextureInfo<'_> {
    TexelCopyTextureInfo {
        mip_level,
        origin: Origin3d { x, y, z },
        ..texture.as_image_copy()
    }
}

pub fn extent(width: u32, height: u32, depth_or_array_layers: u32) -> Extent3d {
    Extent3d {
        width,
        height,
        depth_or_array_layers,
    }
}

pub fn rows_of(offset: u64, pitch: u32, rows: u32) -> TexelCopyBufferLayout {
    TexelCopyBufferLayout {
        offset,
        bytes_per_row: Some(pitch),
        rows_per_image: Some(rows),
    }
}

pub fn stored<T>(load: LoadOp<T>) -> Operations<T> {
    Operations {
        load,
        store: StoreOp::Store,
    }
}

pub fn attachment(view: &TextureView, load: LoadOp<Color>) -> RenderPassColorAttachment<'_> {
    RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: stored(load),
    }
}

pub fn begin_with<'a>(
    encoder: &'a mut CommandEncoder,
    color: Option<RenderPassColorAttachment<'_>>,
    depth_stencil_attachment: Option<RenderPassDepthStencilAttachment<'_>>,
) -> RenderPass<'a> {
    let colors: Vec<_> = color.into_iter().map(Some).collect();
    encoder.begin_render_pass(&RenderPassDescriptor {
        label: Some("case"),
        color_attachments: &colors,
        depth_stencil_attachment,
        ..Default::default()
    })
}

pub fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    view: &TextureView,
    load: LoadOp<Color>,
) -> RenderPass<'a> {
    begin_with(encoder, Some(attachment(view, load)), None)
}

pub fn depth_test(
    format: TextureFormat,
    compare: CompareFunction,
    write: bool,
) -> DepthStencilState {
    DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// For results that pass through eight bits, which GPUs may round either way.
#[track_caller]
pub fn assert_near(actual: &[[u8; 4]], expected: &[[u8; 4]]) {
    let mut pairs = actual.as_flattened().iter().zip(expected.as_flattened());
    assert!(
        actual.len() == expected.len() && pairs.all(|(a, b)| a.abs_diff(*b) <= 1),
        "{actual:?} is not {expected:?}"
    );
}
