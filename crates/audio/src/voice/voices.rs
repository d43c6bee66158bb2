use camshaft_assets::Handle;
use camshaft_math::Vec3;

use super::{VoiceId, VoiceState};
use crate::{
    AudioSettings, Sound,
    bus::Buses,
    mixer::DecoderPool,
    occlusion::{FindObstacle, MAX_RETESTS_PER_FRAME, OcclusionSettings},
    sound::SoundCache,
    spatial::Listener,
};

/// Every voice.
#[derive(Default)]
pub struct Voices {
    voice_limit: usize,
    /// `None` offline.
    decoder_pool: Option<DecoderPool>,
    cache: SoundCache,
    slots: Vec<Option<VoiceState>>,
    free: Vec<usize>,
    last_serial: u64,
    /// This frame's claims to a channel, with the index of the voice.
    claims: Vec<(f32, usize)>,
    /// The age of each overdue occlusion test, with the index of the voice.
    overdue_tests: Vec<(f32, usize)>,
    /// Seconds since the mixer was created.
    time: f64,
    /// The `time` at which a one-shot sound was last played on a paused bus.
    last_queue_time: f64,
}

impl Voices {
    pub fn new(settings: AudioSettings) -> Self {
        Self {
            voice_limit: settings.voice_limit,
            decoder_pool: (!settings.offline).then(DecoderPool::default),
            ..Self::default()
        }
    }

    pub fn add(&mut self, handle: Handle<Sound>) -> VoiceId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.last_serial += 1;
        self.slots[index] = Some(VoiceState::new(handle, self.last_serial));
        VoiceId {
            index: index as u32,
            serial: self.last_serial,
        }
    }

    pub fn get_mut(&mut self, id: VoiceId) -> Option<&mut VoiceState> {
        let state = self.slots.get_mut(id.index as usize)?.as_mut();
        state.filter(|state| state.serial == id.serial)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Takes back what the mixer is done with.
    pub fn collect(&mut self, buses: &mut Buses) {
        for bus in buses.all() {
            while let Some((index, playhead)) = bus.channels.take_ended() {
                if let Some(state) = &mut self.slots[index] {
                    state.take_back(playhead);
                }
            }
        }
    }

    /// Subtracts `offset` from every position. `listener` is in the shifted coordinates.
    pub fn shift_origin(&mut self, offset: Vec3, listener: &Listener) {
        for state in self.slots.iter_mut().flatten() {
            if let Some(placement) = &mut state.placement {
                placement.shift_origin(offset, listener);
            }
        }
    }

    /// Tests the voices that have become audible, and those with the oldest results.
    pub fn update_occlusion(
        &mut self,
        listener: &Listener,
        settings: &OcclusionSettings,
        find_obstacle: FindObstacle,
    ) {
        let test_voice = |state: &mut VoiceState| {
            if let Some(placement) = &mut state.placement {
                placement.test_occlusion(listener, settings, find_obstacle);
            }
        };
        self.overdue_tests.clear();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let Some(state) = slot else { continue };
            match state.get_audible_occlusion(listener) {
                Some(occlusion) if occlusion.is_untested() => test_voice(state),
                Some(occlusion) => {
                    (self.overdue_tests)
                        .extend(occlusion.get_overdue_age().map(|age| (age, index)));
                }
                None => {}
            }
        }
        partition_largest(&mut self.overdue_tests, MAX_RETESTS_PER_FRAME);
        for &(_, index) in self.overdue_tests.iter().take(MAX_RETESTS_PER_FRAME) {
            self.slots[index].iter_mut().for_each(test_voice);
        }
    }

    /// Frees finished voices, and has the most audible of the rest mixed.
    pub fn update(
        &mut self,
        listener: &Listener,
        occlusion: &OcclusionSettings,
        buses: &mut Buses,
        seconds: f32,
    ) {
        self.claims.clear();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let Some(state) = slot else { continue };
            if state.is_stopped() && !state.is_mixing() {
                self.cache.insert_sound(&state.handle);
                *slot = None;
                self.free.push(index);
                continue;
            }
            if state.enter_pause_queue(buses, self.time) {
                self.last_queue_time = self.time;
            }
            let claim = state.plan(listener, occlusion, buses, seconds);
            state.advance_pause_queue(buses, self.last_queue_time);
            match claim {
                Some(claim) => self.claims.push((claim, index)),
                None => state.silence(buses, seconds),
            }
            state.pass_time(buses, seconds);
        }
        partition_largest(&mut self.claims, self.voice_limit);
        for (rank, &(_, index)) in self.claims.iter().enumerate() {
            match &mut self.slots[index] {
                Some(state) if rank < self.voice_limit => {
                    state.sound(index, buses, self.decoder_pool.as_mut());
                }
                Some(state) => state.silence(buses, seconds),
                None => {}
            }
        }
        self.time += f64::from(seconds);
    }
}

/// Moves the `count` entries with the largest keys to the front.
fn partition_largest(entries: &mut [(f32, usize)], count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
    }
}
