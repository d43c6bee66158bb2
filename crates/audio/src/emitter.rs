use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use camshaft_assets::Handle;
use camshaft_scene::{Entity, Scene};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Bus, Reach, Sound, Voice, VoiceId, voice::Voices};

/// A component that plays a sound from its object's position for as long as it is there.
///
/// Changes to its fields are heard at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoundEmitter {
    /// Another sound here starts from its beginning.
    pub sound: Handle<Sound>,
    /// The factor on its samples.
    pub volume: f32,
    /// The factor on its speed: 2 is an octave up.
    pub pitch: f32,
    /// How far it carries.
    pub reach: Reach,
    /// Scales the Doppler shift: 0 for none.
    pub doppler: f32,
    /// Where it is mixed.
    pub bus: Bus,
    /// Whether it is held where it is.
    pub paused: bool,
    looping: bool,
    /// Scales the occlusion by colliders: 0 for none.
    #[serde(default = "get_default_occlusion")]
    pub occlusion: f32,
    /// Tells a new emitter from the one that it replaced.
    #[serde(skip, default = "new_token")]
    token: u64,
}

fn get_default_occlusion() -> f32 {
    1.0
}

fn new_token() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl SoundEmitter {
    /// An emitter that repeats its sound without a gap.
    pub fn looping(sound: &Handle<Sound>) -> Self {
        Self {
            looping: true,
            ..Self::once(sound)
        }
    }

    /// An emitter that plays its sound once, and then removes itself from its object.
    pub fn once(sound: &Handle<Sound>) -> Self {
        Self {
            sound: sound.clone(),
            volume: 1.0,
            pitch: 1.0,
            reach: Reach::default(),
            doppler: 1.0,
            bus: Bus::default(),
            paused: false,
            looping: false,
            occlusion: get_default_occlusion(),
            token: new_token(),
        }
    }

    /// The same emitter at another volume.
    pub fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// The same emitter at another pitch.
    pub fn with_pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// The same emitter with another reach.
    pub fn with_reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

struct Playing {
    voice: VoiceId,
    token: u64,
    is_in_scene: bool,
}

/// Keeps a voice for each emitter in the scene.
#[derive(Default)]
pub(crate) struct Emitters {
    playing: HashMap<Entity, Playing>,
    finished: Vec<Entity>,
}

impl Emitters {
    pub fn update(&mut self, scene: &mut Scene, voices: &mut Voices) {
        for (entity, emitter) in scene.query::<(Entity, &SoundEmitter)>() {
            let playing = self
                .playing
                .entry(entity)
                .or_insert_with(|| start(emitter, voices));
            let is_current = match voices.get_mut(playing.voice) {
                Some(voice) => voice.handle == emitter.sound,
                // A loop ends only if its file fails, and that may since have been mended.
                None => !(emitter.looping && emitter.sound.is_ready()),
            };
            if !is_current || playing.token != emitter.token {
                Voice::new(voices, playing.voice).stop();
                *playing = start(emitter, voices);
            }
            playing.is_in_scene = true;

            let mut voice = Voice::new(voices, playing.voice);
            if voice.is_finished() && !emitter.looping {
                self.finished.push(entity);
            }
            let pose = scene.drawn_matrix(entity).unwrap_or_default();
            voice.at(pose.translation.into()).reach(emitter.reach);
            voice.volume(emitter.volume).pitch(emitter.pitch);
            voice.doppler(emitter.doppler).bus(emitter.bus);
            voice.occlusion(emitter.occlusion).set_emitter(entity);
            voice.set_paused(emitter.paused);
        }
        for entity in self.finished.drain(..) {
            let _ = scene.remove::<SoundEmitter>(entity);
        }
        self.playing.retain(|_, playing| {
            if !playing.is_in_scene {
                Voice::new(voices, playing.voice).stop();
            }
            std::mem::take(&mut playing.is_in_scene)
        });
    }
}

fn start(emitter: &SoundEmitter, voices: &mut Voices) -> Playing {
    let voice = voices.add(emitter.sound.clone());
    if emitter.looping {
        Voice::new(voices, voice).looping();
    }
    Playing {
        voice,
        token: emitter.token,
        is_in_scene: true,
    }
}
