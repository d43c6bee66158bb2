//! The GPU's copies of meshes. They share buffers, so that one call can draw many of them.

mod attributes;
mod bending;
mod chunks;
mod levels;
mod packed;
mod storage;

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
};

use camshaft_assets::{AssetId, Mesh};
use camshaft_gpu::Gpu;
pub use chunks::Chunk;
use foldhash::HashMap;
use levels::Uses;
pub use levels::{MAX_LEVELS, worth_drawing};
use packed::Packed;
pub use packed::{CoreVertex, DEFORM_HEADER_LENGTH, ExtraVertex, MeshTraits};
use rayon::prelude::*;
use storage::Upload;
pub use storage::{GpuDraw, GpuMesh, MeshStorage};

use crate::{
    device::{Budget, TaskPool},
    packet::AssetChanges,
};

/// Packing and simplifying one index takes about as long as uploading this many bytes.
const PACKING_COST: usize = 1024;
/// How many meshes are packed in parallel before any is uploaded.
const PACKING_BATCH_SIZE: usize = 64;

struct Entry {
    source: Arc<Mesh>,
    label: Arc<str>,
    /// Stays in use while a newer version uploads.
    current: Option<GpuMesh>,
    upload: Option<Upload>,
    /// Counts packing jobs, so that the result of a superseded one is dropped. It is 0 until the mesh is used.
    job_number: u32,
    uses: Uses,
    /// A mesh that changes may change every frame: it shows at once, and gets no LODs or chunks.
    is_edited: bool,
    is_queued: bool,
    is_packing: bool,
}

struct Job {
    id: AssetId,
    mesh: Arc<Mesh>,
    number: u32,
    uses: Uses,
}

type JobResult = (Job, Result<Packed, String>);

impl Job {
    fn run(self) -> JobResult {
        let packed = Packed::new(&self.mesh, self.uses);
        (self, packed)
    }
}

pub struct Meshes {
    entries: HashMap<AssetId, Entry>,
    /// The meshes that the next [`upload_queued`](Self::upload_queued) packs.
    queued_ids: Vec<AssetId>,
    /// A packed mesh for which the buffers are growing.
    blocked_result: Option<JobResult>,
    /// The meshes that are partly uploaded.
    backlog: VecDeque<AssetId>,
    budget: Budget,
    tasks: TaskPool,
    results: (Sender<JobResult>, Receiver<JobResult>),
    pub storage: MeshStorage,
    /// The meshes that were added to, moved in or removed from `storage`.
    pub changed_ids: Vec<AssetId>,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            entries: HashMap::default(),
            queued_ids: Vec::new(),
            blocked_result: None,
            backlog: VecDeque::new(),
            budget: Budget::default(),
            tasks: TaskPool::new(1),
            results: channel(),
            storage: MeshStorage::new(gpu),
            changed_ids: Vec::new(),
        }
    }

    pub fn apply_changes(&mut self, gpu: &Gpu, changes: &AssetChanges, budget: Budget) {
        self.budget = budget;
        for &id in &changes.freed {
            if let Some(entry) = self.entries.remove(&id) {
                self.storage.free(entry.current);
                self.storage.free(entry.upload.map(|upload| upload.mesh));
                self.changed_ids.push(id);
            }
        }
        if !self.changed_ids.is_empty() {
            self.storage.trim(gpu);
        }
        for snapshot in &changes.meshes {
            let Some(source) = &snapshot.value else {
                continue;
            };
            let entry = self.entries.entry(snapshot.id).or_insert_with(|| Entry {
                source: source.clone(),
                label: snapshot.label.clone(),
                current: None,
                upload: None,
                job_number: 0,
                uses: Uses::default(),
                is_edited: false,
                is_queued: false,
                is_packing: false,
            });
            entry.source = source.clone();
            entry.is_edited = entry.job_number > 0;
            if entry.is_edited && !std::mem::replace(&mut entry.is_queued, true) {
                self.queued_ids.push(snapshot.id);
            }
        }
    }

    /// Queues a mesh for upload. Given `reads_uvs`, it gets LODs for such a material and for shadows.
    pub fn request(&mut self, id: AssetId, reads_uvs: Option<bool>) {
        let Some(entry) = self.entries.get_mut(&id) else {
            return;
        };
        let previous_uses = entry.uses;
        if let Some(reads_uvs) = reads_uvs.filter(|_| !entry.is_edited) {
            entry.uses = [true, entry.uses[1] || reads_uvs];
        }
        if (entry.job_number == 0 || entry.uses != previous_uses)
            && !std::mem::replace(&mut entry.is_queued, true)
        {
            self.queued_ids.push(id);
        }
    }

    pub fn get(&self, id: AssetId) -> Option<&GpuMesh> {
        self.entries.get(&id)?.current.as_ref()
    }

    /// Returns the traits of the newest version, which may not be uploaded yet.
    pub fn get_source_traits(&self, id: AssetId) -> Option<MeshTraits> {
        Some(MeshTraits::of(&self.entries.get(&id)?.source))
    }

    /// Returns true if a version of the mesh is on its way to the GPU.
    pub fn is_pending(&self, id: AssetId) -> bool {
        (self.entries.get(&id))
            .is_some_and(|entry| entry.is_queued || entry.is_packing || entry.upload.is_some())
    }

    /// Packs and uploads what the budget allows. Other queued meshes are packed in the background.
    pub fn upload_queued(&mut self, gpu: &Gpu) {
        while !self.queued_ids.is_empty() {
            let batch = (self.queued_ids)
                .split_off(self.queued_ids.len().saturating_sub(PACKING_BATCH_SIZE));
            let jobs = Vec::from_iter(batch.into_iter().filter_map(|id| self.start_job(id)));
            for result in jobs.into_par_iter().map(Job::run).collect::<Vec<_>>() {
                self.start_upload(gpu, result, true);
            }
        }
        while (self.backlog.front().copied()).is_some_and(|id| self.continue_upload(gpu, id, false))
        {
            self.backlog.pop_front();
        }
        while self.budget.left() > 0
            && let Some(result) =
                (self.blocked_result.take()).or_else(|| self.results.1.try_recv().ok())
        {
            if (result.1.as_ref()).is_ok_and(|packed| !self.storage.make_room(gpu, packed)) {
                self.blocked_result = Some(result);
                break;
            }
            self.start_upload(gpu, result, false);
        }
    }

    /// Returns the job if it fits this frame's budget, and otherwise runs it in the background.
    fn start_job(&mut self, id: AssetId) -> Option<Job> {
        let entry = self.entries.get_mut(&id)?;
        (entry.is_queued, entry.is_packing) = (false, true);
        entry.job_number += 1;
        let (cost, uses) = match entry.is_edited {
            true => (0, Uses::default()),
            false => (
                entry.source.indices.len().saturating_mul(PACKING_COST),
                entry.uses,
            ),
        };
        let job = Job {
            id,
            mesh: entry.source.clone(),
            number: entry.job_number,
            uses,
        };
        if cost > self.budget.left() {
            let sender = self.results.0.clone();
            self.tasks.spawn(move || _ = sender.send(job.run()));
            return None;
        }
        self.budget.spend(cost);
        Some(job)
    }

    fn start_upload(&mut self, gpu: &Gpu, (job, packed): JobResult, ignores_budget: bool) {
        let Some(entry) = self
            .entries
            .get_mut(&job.id)
            .filter(|entry| entry.job_number == job.number)
        else {
            return;
        };
        entry.is_packing = false;
        self.storage
            .free(entry.upload.take().map(|upload| upload.mesh));
        match packed.and_then(|packed| self.storage.allocate(gpu, packed)) {
            Ok(upload) => entry.upload = Some(upload),
            Err(cause) => log::error!("cannot draw the mesh ({}): {cause}", entry.label),
        }
        if !self.continue_upload(gpu, job.id, ignores_budget) {
            self.backlog.push_back(job.id);
        }
    }

    /// Uploads as much of a mesh as the budget allows. Returns true if nothing is left.
    fn continue_upload(&mut self, gpu: &Gpu, id: AssetId, ignores_budget: bool) -> bool {
        let Some(entry) = self.entries.get_mut(&id) else {
            return true;
        };
        let Some(upload) = &mut entry.upload else {
            return true;
        };
        let mut unlimited = Budget::UNLIMITED;
        let budget = if ignores_budget {
            &mut unlimited
        } else {
            &mut self.budget
        };
        if !self.storage.write(gpu, upload, budget) {
            return false;
        }
        let uploaded = entry.upload.take().map(|upload| upload.mesh);
        self.storage
            .free(std::mem::replace(&mut entry.current, uploaded));
        self.changed_ids.push(id);
        true
    }
}
