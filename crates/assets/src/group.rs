use std::sync::{Arc, atomic::Ordering};

use crate::{AnyHandle, AssetError, Handle, origin::Origin};

/// Assets that a loading screen waits for, with all that they need. It keeps them alive.
#[derive(Clone, Default)]
pub struct LoadGroup {
    members: Vec<(AnyHandle, Arc<Origin>)>,
}

impl LoadGroup {
    /// Adds an asset, and gives its handle back.
    pub fn add<T: Send + Sync + 'static>(&mut self, handle: Handle<T>) -> Handle<T> {
        if let Some(origin) = handle.origin() {
            self.members.push((handle.clone().into(), origin.clone()));
        }
        handle
    }

    /// How much has loaded or failed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.members.is_empty() {
            return 1.0;
        }
        let shares = self.members.iter().map(|(_, origin)| {
            let (ended, total) = count_files(origin);
            ended as f32 / total as f32
        });
        shares.sum::<f32>() / self.members.len() as f32
    }

    /// Whether every asset has failed, or has loaded and is ready to draw: its meshes and textures are on
    /// the GPU and its pipelines are built. That takes frames, so poll it from `update`.
    pub fn is_finished(&self) -> bool {
        let mut counts = self.members.iter().map(|(_, origin)| count_files(origin));
        counts.all(|(ended, total)| ended == total)
    }

    /// The errors of the assets that were added. Those of their textures are only warnings.
    pub fn errors(&self) -> Vec<AssetError> {
        self.members
            .iter()
            .filter_map(|(_, origin)| origin.report.lock().as_ref()?.error.clone())
            .collect()
    }
}

/// How many of an asset's files have loaded or failed, and how many are known.
fn count_files(origin: &Arc<Origin>) -> (u32, u32) {
    let (mut ended, mut total) = (0, 0);
    origin.walk(|file| {
        let is_loaded = file.report.lock().is_some();
        ended += u32::from(is_loaded && !file.is_upload_pending.load(Ordering::Relaxed));
        total += 1;
    });
    (ended, total)
}
