use camshaft_gpu::Gpu;
use foldhash::HashMap;

use super::{BindGroupTable, PipelineCache};
use crate::device::{Resource, bind_group};

/// A bind group is dropped after this many drawn frames without use. It keeps its resources alive.
const MAX_IDLE_FRAMES: u32 = 2;

/// A bind group, and the dynamic offset of its uniform buffer if it has one.
#[derive(Clone)]
pub struct BoundGroup {
    pub group: wgpu::BindGroup,
    pub offset: Option<u32>,
}

struct Entry {
    group: wgpu::BindGroup,
    idle_frames: u32,
}

/// The bind groups of recent frames, by table name and resources.
#[derive(Default)]
pub struct BindGroupCache {
    tables: HashMap<&'static str, HashMap<Box<[Resource]>, Entry>>,
    lookup_key: Vec<Resource>,
}

impl BindGroupCache {
    pub fn get_or_create(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut PipelineCache,
        table: &BindGroupTable,
        resources: impl IntoIterator<Item = Resource>,
    ) -> wgpu::BindGroup {
        self.lookup_key.clear();
        self.lookup_key.extend(resources);
        #[allow(clippy::mutable_key_type, reason = "wgpu handles hash by identity")]
        let entries = self.tables.entry(table.name).or_default();
        if let Some(entry) = entries.get_mut(&self.lookup_key[..]) {
            entry.idle_frames = 0;
            return entry.group.clone();
        }
        let layout = pipelines.get_group_layout(table.get_layout_entries(pipelines.has_msaa()));
        let group = bind_group(gpu, &layout, &self.lookup_key);
        let entry = Entry {
            group: group.clone(),
            idle_frames: 0,
        };
        entries.insert(self.lookup_key[..].into(), entry);
        group
    }

    pub fn end_frame(&mut self) {
        self.lookup_key.clear();
        for entries in self.tables.values_mut() {
            entries.retain(|_, entry| {
                entry.idle_frames += 1;
                entry.idle_frames <= MAX_IDLE_FRAMES
            });
        }
    }
}
