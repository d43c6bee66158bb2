//! Tells whether memory grows from lap to lap.

use camshaft::FrameStats;
use camshaft_scenes::process;
use serde_json::Value;

use super::heap;

/// Each measure, and the KiB by which two laps may differ by chance. Resident memory also holds what the
/// allocator has not given back and what the driver maps, so it is the coarsest. The others move by
/// a page of glyphs, 1 MiB, at a time.
const MEASURES: [(&str, u64); 3] = [("heap", 2048), ("resident", 16 * 1024), ("gpu", 2048)];

/// The sums of a lap's samples, in the order of [`MEASURES`].
#[derive(Default)]
pub struct Lap {
    sums: [u64; 3],
    samples: u64,
}

impl Lap {
    pub fn sample(&mut self, stats: &FrameStats) {
        let now = [
            heap::kib(),
            process::memory_kib(),
            stats.gpu_memory.unwrap_or(0) / 1024,
        ];
        for (sum, kib) in self.sums.iter_mut().zip(now) {
            *sum += kib;
        }
        self.samples += 1;
    }

    /// `None` where the system does not tell.
    fn mean_kib(&self, measure: usize) -> Option<u64> {
        (self.sums[measure] > 0).then(|| self.sums[measure] / self.samples)
    }
}

/// Says what grew from the second of these laps to the last. The first one fills the caches.
pub fn faults(laps: &[Lap], when: &str, judges_resident: bool) -> Vec<String> {
    let fault = |(measure, (name, slack)): (usize, (&str, u64))| {
        let growth = laps
            .last()?
            .mean_kib(measure)?
            .checked_sub(laps[1].mean_kib(measure)?)?;
        (growth > slack && (judges_resident || name != "resident"))
            .then(|| format!("{name} memory grew by {growth} KiB {when}"))
    };
    MEASURES.into_iter().enumerate().filter_map(fault).collect()
}

pub fn table(laps: &[Lap]) -> Value {
    let row = |measure| Value::from_iter(laps.iter().map(|lap| lap.mean_kib(measure)));
    MEASURES
        .iter()
        .enumerate()
        .map(|(measure, &(name, _))| (name, row(measure)))
        .collect()
}
