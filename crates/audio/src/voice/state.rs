//! The game thread's record of each sound. A voice has a channel of the mixer only while it is
//! among the most audible; otherwise its time passes here, unheard.

use std::{
    f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2},
    sync::Arc,
};

use camshaft_assets::Handle;
use camshaft_math::{Vec2, Vec4, bounded};

use super::placement::{Placement, SpatialSettings};
use crate::{
    Bus, MIX_RATE, Reach, Sound,
    bus::Buses,
    mixer::{Control, DecoderPool, Levels, MAX_STEP, Playhead},
    occlusion::{Occlusion, OcclusionSettings},
    spatial::{Heard, Listener},
};

/// A level that moves evenly to a target.
pub struct Fader {
    level: f32,
    target: f32,
    seconds_left: f32,
}

impl Fader {
    pub fn at(level: f32) -> Self {
        Self {
            level,
            target: level,
            seconds_left: 0.0,
        }
    }

    pub fn go_to(&mut self, target: f32, seconds: f32) {
        self.target = bounded(target, 0.0, 16.0);
        self.seconds_left = seconds.max(0.0);
        self.advance(0.0);
    }

    fn advance(&mut self, seconds: f32) {
        if seconds < self.seconds_left {
            self.level += (self.target - self.level) * seconds / self.seconds_left;
            self.seconds_left -= seconds;
        } else {
            *self = Self::at(self.target);
        }
    }
}

enum Progress {
    /// Waiting for its asset.
    Loading,
    Unheard(Playhead),
    Mixing(Arc<Control>),
    Ended,
}

/// One-shot sounds that are played on a paused bus keep their spacing, so that they do not all start
/// when it resumes. Each is advanced to the time at which the latest one was played.
enum PauseQueue {
    /// The voice was played in this frame.
    Undecided,
    /// The voice has been advanced to this time.
    Queued(f64),
    NotQueued,
}

pub struct VoiceState {
    pub volume: Fader,
    /// From 0 to 1. Arriving at 0 stops the voice.
    pub fade: Fader,
    pub pitch: f32,
    pub pan: f32,
    pub looping: bool,
    pub start: f32,
    pub paused: bool,
    pub placement: Option<Placement>,
    pub spatial: SpatialSettings,
    pub handle: Handle<Sound>,
    pub serial: u64,
    bus: Bus,
    /// The sound as it is being played, and the version of the handle that gave it.
    sound: Option<(Arc<Sound>, u32)>,
    pause_queue: PauseQueue,
    progress: Progress,
    levels: Levels,
}

impl VoiceState {
    pub fn new(handle: Handle<Sound>, serial: u64) -> Self {
        Self {
            volume: Fader::at(1.0),
            fade: Fader::at(1.0),
            pitch: 1.0,
            pan: 0.0,
            looping: false,
            start: 0.0,
            paused: false,
            placement: None,
            spatial: SpatialSettings {
                reach: Reach::default(),
                doppler: 1.0,
                occlusion_scale: 1.0,
            },
            handle,
            serial,
            bus: Bus::default(),
            sound: None,
            pause_queue: PauseQueue::Undecided,
            progress: Progress::Loading,
            levels: Levels {
                gains: Vec4::ZERO,
                sends: Vec2::ZERO,
                step: 1.0,
            },
        }
    }

    pub fn is_mixing(&self) -> bool {
        matches!(self.progress, Progress::Mixing(_))
    }

    pub fn take_back(&mut self, playhead: Playhead) {
        self.progress = match playhead.has_ended() {
            true => Progress::Ended,
            false => Progress::Unheard(playhead),
        };
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.progress, Progress::Ended) || (self.is_stopping() && self.fade.level == 0.0)
    }

    pub fn is_stopping(&self) -> bool {
        self.fade.target == 0.0
    }

    pub fn set_bus(&mut self, bus: Bus) {
        if std::mem::replace(&mut self.bus, bus) != bus {
            self.release();
        }
    }

    fn release(&self) {
        if let Progress::Mixing(control) = &self.progress {
            control.release();
        }
    }

    /// Starts the sound once it is loaded, and a loop again when its file changes.
    fn follow_asset(&mut self) {
        let version = self.handle.version();
        let is_stale = |&(_, playing): &(_, u32)| self.looping && playing != version;
        if !self.sound.as_ref().is_none_or(is_stale) {
            return;
        }
        match (&self.progress, self.handle.get()) {
            (Progress::Mixing(control), _) => control.release(),
            (_, Some(sound)) => {
                let mut playhead = Playhead::new(sound.clone(), self.looping);
                playhead.skip(bounded(self.start, 0.0, 1e6));
                self.progress = Progress::Unheard(playhead);
                self.sound = Some((sound, version));
            }
            (_, None) if self.handle.is_failed() => self.progress = Progress::Ended,
            (_, None) => {}
        }
    }

    /// Returns the occlusion state if the voice is audible and can be occluded, and else resets it.
    pub fn get_audible_occlusion(&mut self, listener: &Listener) -> Option<Occlusion> {
        let placement = self.placement.as_mut()?;
        let distance = placement.position.distance(listener.get_position());
        let gain = self.spatial.reach.gain(distance) * self.volume.level.max(self.volume.target);
        if gain > 0.0 && self.spatial.occlusion_scale > 0.0 {
            return Some(placement.occlusion);
        }
        placement.occlusion = Occlusion::default();
        None
    }

    /// Returns true if the voice is a one-shot that was played in this frame on a paused bus.
    pub fn enter_pause_queue(&mut self, buses: &Buses, time: f64) -> bool {
        if !matches!(self.pause_queue, PauseQueue::Undecided) {
            return false;
        }
        let is_queued = !self.looping && !self.paused && buses.is_paused(self.bus);
        self.pause_queue = match is_queued {
            true => PauseQueue::Queued(time),
            false => PauseQueue::NotQueued,
        };
        is_queued
    }

    /// Advances a queued voice to `last_queue_time`, and dequeues it once its bus has resumed.
    pub fn advance_pause_queue(&mut self, buses: &Buses, last_queue_time: f64) {
        let (PauseQueue::Queued(time), Some(_)) = (&self.pause_queue, &self.sound) else {
            return;
        };
        if last_queue_time > *time && !self.paused {
            self.skip_time((last_queue_time - time) as f32);
        }
        self.pause_queue = match buses.is_paused(self.bus) {
            true => PauseQueue::Queued(last_queue_time),
            false => PauseQueue::NotQueued,
        };
    }

    /// Works out this frame's levels, and gives the voice's claim to a channel if it has one.
    pub fn plan(
        &mut self,
        listener: &Listener,
        occlusion: &OcclusionSettings,
        buses: &Buses,
        seconds: f32,
    ) -> Option<f32> {
        self.follow_asset();
        let heard = match &mut self.placement {
            Some(placement) => {
                placement.update_parameters(listener, &self.spatial, occlusion, seconds)
            }
            None => Heard::new(1.0, self.pan),
        };
        let (sound, _) = self.sound.as_ref()?;
        let step = self.pitch * heard.pitch * sound.rate() as f32 / MIX_RATE as f32;
        self.levels.step = bounded(step, 1e-3, MAX_STEP);

        let gain = self.volume.level * heard.gain;
        let loudness = sound.peak * heard.gain * self.volume.level.max(self.volume.target);
        let is_heard = loudness > 0.0 && !self.is_paused(buses) && !self.is_stopped();
        if is_heard {
            let is_point = self.placement.is_some();
            let spread = spread(sound.channels(), heard.pan, is_point);
            self.levels.gains = spread * gain * (self.fade.level * FRAC_PI_2).sin();
            self.levels.sends = heard.sends;
        }
        // A little in favour of what is playing, so that two equals do not keep changing places.
        let favor = if self.is_mixing() { 1.1 } else { 1.0 };
        let fade = self.fade.level.max(self.fade.target);
        is_heard.then(|| loudness * fade * buses.weight(self.bus) * favor)
    }

    /// Gives the voice a channel or keeps it on one.
    pub fn sound(&mut self, index: usize, buses: &mut Buses, pool: Option<&mut DecoderPool>) {
        let channels = &mut buses.get(self.bus).channels;
        self.progress = match std::mem::replace(&mut self.progress, Progress::Ended) {
            Progress::Unheard(playhead) if playhead.has_ended() => Progress::Ended,
            Progress::Unheard(mut playhead) if channels.has_room() => {
                playhead.prepare(self.levels.step, pool);
                Progress::Mixing(channels.start(index, playhead, self.levels))
            }
            Progress::Mixing(control) if !control.is_released() => {
                control.set(self.levels);
                Progress::Mixing(control)
            }
            waiting => waiting,
        };
    }

    /// Takes the voice off its channel or keeps it off.
    pub fn silence(&mut self, buses: &Buses, seconds: f32) {
        self.release();
        if !self.is_paused(buses) {
            self.skip_time(seconds);
        }
    }

    /// Advances a voice that has no channel by `seconds` of real time.
    fn skip_time(&mut self, seconds: f32) {
        if let (Progress::Unheard(playhead), Some((sound, _))) = (&mut self.progress, &self.sound) {
            let step = self.levels.step;
            playhead.skip(seconds * step * MIX_RATE as f32 / sound.rate() as f32);
            if playhead.has_ended() {
                self.progress = Progress::Ended;
            }
        }
    }

    pub fn pass_time(&mut self, buses: &Buses, seconds: f32) {
        // A fade in waits for the sound to be heard, but a fade out ends it whatever happens.
        let is_waiting = self.sound.is_none() || self.is_paused(buses);
        if !is_waiting || self.is_stopping() {
            self.volume.advance(seconds);
            self.fade.advance(seconds);
        }
    }

    fn is_paused(&self, buses: &Buses) -> bool {
        self.paused || buses.is_paused(self.bus)
    }
}

/// The [`Levels::gains`] that put a sound at `pan`.
fn spread(channels: usize, pan: f32, is_point: bool) -> Vec4 {
    let (right, left) = ((bounded(pan, -1.0, 1.0) + 1.0) * FRAC_PI_4).sin_cos();
    match (channels, is_point) {
        (1, _) => Vec4::new(left, right, 0.0, 0.0),
        (_, true) => Vec4::new(left, right, left, right) * 0.5,
        (_, false) => (Vec4::new(left, 0.0, 0.0, right) * SQRT_2).min(Vec4::ONE),
    }
}
