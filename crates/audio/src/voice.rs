mod placement;
mod state;
mod voices;

use camshaft_math::Vec3;
use camshaft_scene::Entity;

pub(crate) use self::{
    state::{Fader, VoiceState},
    voices::Voices,
};
use crate::{Bus, Reach};

/// Names a playing sound, for [`Audio::voice`](crate::Audio::voice). The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VoiceId {
    index: u32,
    /// Counted from 1 and never reused.
    serial: u64,
}

/// Changes a playing sound, from the end of this frame and without a click.
///
/// Every method does nothing once the sound has finished.
pub struct Voice<'a> {
    id: VoiceId,
    state: Option<&'a mut VoiceState>,
}

impl<'a> Voice<'a> {
    pub(crate) fn new(voices: &'a mut Voices, id: VoiceId) -> Self {
        let state = voices.get_mut(id).filter(|state| !state.is_stopped());
        Self { id, state }
    }

    /// The id by which to find this sound in later frames.
    pub fn id(&self) -> VoiceId {
        self.id
    }

    /// Whether it has ended, been stopped or failed to load.
    pub fn is_finished(&self) -> bool {
        self.state.as_ref().is_none_or(|state| state.is_stopped())
    }

    /// Sets the factor on its samples; 1 by default.
    pub fn volume(&mut self, volume: f32) -> &mut Self {
        self.fade_to(volume, 0.0)
    }

    /// Moves the volume evenly over `seconds`.
    pub fn fade_to(&mut self, volume: f32, seconds: f32) -> &mut Self {
        self.change(|state| state.volume.go_to(volume, seconds))
    }

    /// Sets the factor on its speed: 2 is an octave up.
    pub fn pitch(&mut self, pitch: f32) -> &mut Self {
        self.change(|state| state.pitch = pitch)
    }

    /// Moves a sound that has no position between -1, left, and 1, right.
    pub fn pan(&mut self, pan: f32) -> &mut Self {
        self.change(|state| state.pan = pan)
    }

    /// Makes it repeat without a gap. Call it in the frame in which the sound is played.
    pub fn looping(&mut self) -> &mut Self {
        self.change(|state| state.looping = true)
    }

    /// Starts it `seconds` in. Call it in the frame in which the sound is played.
    pub fn start_at(&mut self, seconds: f32) -> &mut Self {
        self.change(|state| state.start = seconds)
    }

    /// Sets its bus; [`Bus::Effects`] by default.
    pub fn bus(&mut self, bus: Bus) -> &mut Self {
        self.change(|state| state.set_bus(bus))
    }

    /// Places it in the world. To follow an object, use a [`SoundEmitter`](crate::SoundEmitter).
    pub fn at(&mut self, position: Vec3) -> &mut Self {
        self.change(|state| state.placement.get_or_insert_default().position = position)
    }

    /// Records the object that emits it, whose own colliders do not occlude it.
    pub(crate) fn set_emitter(&mut self, emitter: Entity) -> &mut Self {
        self.change(|state| state.placement.get_or_insert_default().emitter = Some(emitter))
    }

    /// Sets how far a placed sound carries.
    pub fn reach(&mut self, reach: Reach) -> &mut Self {
        self.change(|state| state.spatial.reach = reach)
    }

    /// Scales the Doppler shift of a placed sound: 1 by default, 0 for none.
    pub fn doppler(&mut self, scale: f32) -> &mut Self {
        self.change(|state| state.spatial.doppler = scale)
    }

    /// Scales the occlusion of a positional sound: 1 by default, 0 for none.
    pub fn occlusion(&mut self, scale: f32) -> &mut Self {
        self.change(|state| state.spatial.occlusion_scale = scale)
    }

    /// Holds it where it is, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) -> &mut Self {
        self.change(|state| state.paused = paused)
    }

    /// Brings it up from silence. Against a [`fade_out`](Self::fade_out) of the same length the
    /// power stays constant.
    pub fn fade_in(&mut self, seconds: f32) -> &mut Self {
        self.change(|state| {
            state.fade = Fader::at(0.0);
            state.fade.go_to(1.0, seconds);
        })
    }

    /// Takes it down to silence, and then stops it.
    pub fn fade_out(&mut self, seconds: f32) -> &mut Self {
        self.change(|state| state.fade.go_to(0.0, seconds))
    }

    /// Ends it.
    pub fn stop(&mut self) {
        self.fade_out(0.0);
    }

    fn change(&mut self, change: impl FnOnce(&mut VoiceState)) -> &mut Self {
        if let Some(state) = &mut self.state {
            change(state);
        }
        self
    }
}
