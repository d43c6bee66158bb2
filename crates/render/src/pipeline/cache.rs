//! Builds pipelines in the background, and keeps them.

use std::sync::{Arc, OnceLock};

use camshaft_assets::AssetId;
use camshaft_gpu::Gpu;
use foldhash::HashMap;

use super::{MSAA_SAMPLE_COUNT, PipelineKey, Program, Stages, Variants, composer::compose_shader};
use crate::{
    device::{TaskPool, checked, shader_module},
    resources::material_slots::get_material_layout_entries,
};

const MAX_COMPILER_THREADS: usize = 8;

#[derive(Clone)]
enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A key, and whether the pipeline is multisampled.
type EntryKey = (PipelineKey, bool);

struct Build {
    device: wgpu::Device,
    entry_key: EntryKey,
    layout: wgpu::PipelineLayout,
    program: Option<Arc<Program>>,
    result: OnceLock<Result<Pipeline, String>>,
}

struct Entry {
    /// Stays in use while a reloaded shader builds, or if that fails.
    pipeline: Option<Pipeline>,
    latest_build: Arc<Build>,
}

pub struct PipelineCache {
    tasks: TaskPool,
    device: wgpu::Device,
    entries: HashMap<EntryKey, Entry>,
    /// Builds whose results have not been collected.
    pending_builds: Vec<Arc<Build>>,
    group_layouts: HashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    has_msaa: Option<bool>,
    /// How many builds have been started.
    pub build_count: u32,
    /// The errors of pipelines with a game's shader, with the shader's id.
    pub errors: Vec<(AssetId, String)>,
}

impl PipelineCache {
    pub fn new(gpu: &Gpu) -> Self {
        let core_count = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            tasks: TaskPool::new((core_count - 1).clamp(1, MAX_COMPILER_THREADS)),
            device: gpu.device().clone(),
            entries: HashMap::default(),
            pending_builds: Vec::new(),
            group_layouts: HashMap::default(),
            has_msaa: None,
            build_count: 0,
            errors: Vec::new(),
        }
    }

    pub fn has_msaa(&self) -> bool {
        self.has_msaa == Some(true)
    }

    /// Returns true on the first call and on a change, after requesting every pipeline again.
    pub fn set_msaa(&mut self, has_msaa: bool) -> bool {
        let Some(had_msaa) = self.has_msaa.replace(has_msaa) else {
            return true;
        };
        if had_msaa != has_msaa {
            let builds = self
                .entries
                .values()
                .map(|entry| entry.latest_build.clone());
            for build in Vec::from_iter(builds.filter(|build| build.entry_key.1 == had_msaa)) {
                self.request(build.entry_key.0, build.program.as_ref());
            }
        }
        had_msaa != has_msaa
    }

    pub fn get_group_layout(
        &mut self,
        entries: Vec<wgpu::BindGroupLayoutEntry>,
    ) -> wgpu::BindGroupLayout {
        let create = |entries: &Vec<_>| {
            let descriptor = wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            };
            self.device.create_bind_group_layout(&descriptor)
        };
        self.group_layouts
            .entry(entries)
            .or_insert_with_key(create)
            .clone()
    }

    fn get_entry_key(&self, key: PipelineKey) -> EntryKey {
        (key, key.template.follows_msaa && self.has_msaa())
    }

    /// Starts a build, unless there has been one for this key and this version of the program.
    pub fn request(&mut self, key: PipelineKey, program: Option<&Arc<Program>>) {
        let program = program.filter(|_| key.program_id.is_some());
        let entry_key = self.get_entry_key(key);
        if let Some(entry) = self.entries.get(&entry_key)
            && entry.latest_build.program.as_ref().map(Arc::as_ptr) == program.map(Arc::as_ptr)
        {
            return;
        }
        let tables = key.template.groups.iter();
        let group_layouts = Vec::from_iter(
            (tables.map(|table| table.get_layout_entries(entry_key.1)))
                .chain((!key.slots.is_empty()).then(|| get_material_layout_entries(key.slots)))
                .map(|entries| self.get_group_layout(entries)),
        );
        let build = Arc::new(Build {
            device: self.device.clone(),
            entry_key,
            layout: (self.device).create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &Vec::from_iter(group_layouts.iter().map(Some)),
                ..Default::default()
            }),
            program: program.cloned(),
            result: OnceLock::new(),
        });
        let entry = Entry {
            pipeline: self
                .entries
                .remove(&entry_key)
                .and_then(|entry| entry.pipeline),
            latest_build: build.clone(),
        };
        self.entries.insert(entry_key, entry);
        self.pending_builds.push(build.clone());
        self.tasks.spawn(move || _ = build.run());
        self.build_count += 1;
    }

    /// Collects finished builds. With `waits`, it first finishes those of meshes; other pipelines are
    /// waited for when a pass needs them. Returns true if a pipeline for meshes was collected.
    pub fn collect_builds(&mut self, gpu: &Gpu, waits: bool) -> bool {
        let is_for_meshes = |build: &Build| build.entry_key.0.template.variants == Variants::Mesh;
        // Workers start from the front of the queue, so this thread takes the back.
        for build in self.pending_builds.iter().rev() {
            if waits && is_for_meshes(build) {
                build.run();
            }
        }
        let mut has_new_mesh_pipeline = false;
        for build in (self.pending_builds).extract_if(.., |build| build.result.get().is_some()) {
            let entry = self.entries.get_mut(&build.entry_key);
            let Some(entry) = entry.filter(|entry| Arc::ptr_eq(&entry.latest_build, &build)) else {
                continue;
            };
            match (
                build.run(),
                build.entry_key.0.program_id.zip(build.program.as_ref()),
            ) {
                (Ok(pipeline), _) => {
                    entry.pipeline = Some(pipeline.clone());
                    has_new_mesh_pipeline |= is_for_meshes(&build);
                }
                (Err(error), Some((id, program))) => {
                    self.errors.push((id, format!("{}: {error}", program.name)));
                }
                (Err(error), None) => assert!(
                    gpu.is_lost(),
                    "the driver rejected the engine's shader `{}`: {error}",
                    build.entry_key.0.template.shader.name
                ),
            }
        }
        has_new_mesh_pipeline
    }

    /// Returns true if the first build for `key` has not been collected.
    pub fn is_pending(&self, key: PipelineKey) -> bool {
        self.entries
            .get(&self.get_entry_key(key))
            .is_some_and(|entry| {
                let is_latest = |build| Arc::ptr_eq(build, &entry.latest_build);
                entry.pipeline.is_none() && self.pending_builds.iter().any(is_latest)
            })
    }

    /// Drops the pipelines of a shader that was freed.
    pub fn remove_program(&mut self, id: AssetId) {
        self.entries
            .retain(|(key, _), _| key.program_id != Some(id));
    }

    /// Mesh pipelines are `None` until they are collected. Any other is waited for, and is `None` only
    /// if its build failed.
    fn get_pipeline(&mut self, key: PipelineKey) -> Option<&Pipeline> {
        let entry_key = self.get_entry_key(key);
        if key.template.variants == Variants::Mesh {
            return self.entries.get(&entry_key)?.pipeline.as_ref();
        }
        if key.program_id.is_none() {
            self.request(key, None);
        }
        let entry = self.entries.get(&entry_key)?;
        entry
            .latest_build
            .run()
            .as_ref()
            .ok()
            .or(entry.pipeline.as_ref())
    }

    pub fn get_render_pipeline(&mut self, key: PipelineKey) -> Option<&wgpu::RenderPipeline> {
        match self.get_pipeline(key)? {
            Pipeline::Render(pipeline) => Some(pipeline),
            Pipeline::Compute(_) => None,
        }
    }

    pub fn get_compute_pipeline(&mut self, key: PipelineKey) -> Option<&wgpu::ComputePipeline> {
        match self.get_pipeline(key)? {
            Pipeline::Compute(pipeline) => Some(pipeline),
            Pipeline::Render(_) => None,
        }
    }
}

impl Build {
    /// Builds on this thread, or waits for the thread that has started to.
    fn run(&self) -> &Result<Pipeline, String> {
        self.result.get_or_init(|| {
            checked(&self.device, || self.create_pipeline()).map_err(|error| error.to_string())
        })
    }

    fn create_pipeline(&self) -> Pipeline {
        let (key, is_multisampled) = &self.entry_key;
        let source = compose_shader(key, *is_multisampled, self.program.as_deref());
        let label = key.template.shader.name;
        let module = &shader_module(&self.device, label, &source);
        let state = match (key.template.describe)(key) {
            Stages::Render(state) => state,
            Stages::Compute(entry_point) => {
                let descriptor = wgpu::ComputePipelineDescriptor {
                    label: Some(label),
                    layout: Some(&self.layout),
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    cache: None,
                };
                return Pipeline::Compute(self.device.create_compute_pipeline(&descriptor));
            }
        };
        let buffers = Vec::from_iter(state.buffers.iter().map(|buffer| {
            Some(wgpu::VertexBufferLayout {
                array_stride: buffer.stride as u64,
                step_mode: buffer.step_mode,
                attributes: &buffer.attributes,
            })
        }));
        let targets = Vec::from_iter(state.targets.into_iter().map(Some));
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(state.vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: state.fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: state.primitive,
            depth_stencil: state.depth,
            multisample: wgpu::MultisampleState {
                count: if *is_multisampled {
                    MSAA_SAMPLE_COUNT
                } else {
                    1
                },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        };
        Pipeline::Render(self.device.create_render_pipeline(&descriptor))
    }
}
