use camshaft_assets::Handle;
use camshaft_math::{DVec3, Vec3, bounded};
use camshaft_scene::{Entity, Scene};

use crate::{
    Bus, BusControl, OcclusionRay, OcclusionSettings, Sound, Voice, VoiceId, bus::Buses,
    emitter::Emitters, output::Output, reverb_zone::ReverbZones, spatial::Listener, voice::Voices,
};

/// How an [`Audio`] is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AudioSettings {
    /// The most sounds that are mixed at once: 256 by default, 4,096 at most. Past it the least
    /// audible give way, and come back where they would have been when there is room.
    pub voice_limit: usize,
    /// Mixes into memory in step with [`Audio::update`], and opens no device.
    pub offline: bool,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self {
            voice_limit: 256,
            offline: false,
        }
    }
}

/// Plays sounds. With no sound device it does the same in silence, until there is one.
pub struct Audio {
    /// The object that hears placed sounds. With `None`, or once it is gone, the main camera does.
    pub listener: Option<Entity>,
    /// How colliders muffle positional sounds. It needs the cargo feature `physics`.
    pub occlusion: OcclusionSettings,
    ears: Listener,
    /// The scene's origin at the last update.
    origin: DVec3,
    reverb_zones: ReverbZones,
    voices: Voices,
    emitters: Emitters,
    music: VoiceId,
    buses: Buses,
    output: Output,
    has_started: bool,
}

impl Audio {
    /// Starts the mixer. The device is opened when the first sound plays.
    #[doc(hidden)]
    pub fn new(mut settings: AudioSettings) -> Self {
        settings.voice_limit = settings.voice_limit.min(4096);
        // A voice that gives way still needs its channel while it fades.
        let (buses, renderer) = Buses::new(2 * settings.voice_limit);
        Self {
            listener: None,
            occlusion: OcclusionSettings::default(),
            ears: Listener::default(),
            origin: DVec3::ZERO,
            reverb_zones: ReverbZones::default(),
            voices: Voices::new(settings),
            emitters: Emitters::default(),
            music: VoiceId::default(),
            buses,
            output: Output::new(renderer, settings.offline),
            has_started: false,
        }
    }

    /// Plays a sound from the end of this frame, or as soon as it has loaded. It frees itself.
    pub fn play(&mut self, sound: &Handle<Sound>) -> Voice<'_> {
        let id = self.voices.add(sound.clone());
        self.voice(id)
    }

    /// A sound that was played earlier.
    pub fn voice(&mut self, id: VoiceId) -> Voice<'_> {
        Voice::new(&mut self.voices, id)
    }

    /// Loops a sound on the music bus, cross-fading from the last one over `seconds`. If it is
    /// the music already, it carries on.
    pub fn play_music(&mut self, sound: &Handle<Sound>, seconds: f32) -> Voice<'_> {
        let is_playing = (self.voices.get_mut(self.music))
            .is_some_and(|music| music.handle == *sound && !music.is_stopping());
        if !is_playing {
            self.music().fade_out(seconds);
            let mut voice = self.play(sound);
            self.music = voice.bus(Bus::Music).looping().fade_in(seconds).id();
        }
        self.music()
    }

    /// What [`play_music`](Self::play_music) started last.
    pub fn music(&mut self) -> Voice<'_> {
        self.voice(self.music)
    }

    /// A bus's volume and effects.
    pub fn bus(&mut self, bus: Bus) -> &mut BusControl {
        self.buses.get(bus)
    }

    /// How many sounds there are: heard or not, paused, or waiting to load.
    pub fn voice_count(&self) -> usize {
        self.voices.len()
    }

    /// Follows the scene's listener and emitters, and passes on the frame's changes. The game loop
    /// calls it once a frame, after cameras have moved, with the real time that the frame took.
    #[doc(hidden)]
    pub fn update(&mut self, scene: &mut Scene, seconds: f32) {
        self.follow_scene(scene, seconds);
        self.update_mixer(seconds);
    }

    /// Like [`update`](Self::update), with occlusion. `find_obstacle` returns the point at which a
    /// ray first hits an obstacle.
    #[doc(hidden)]
    pub fn update_with_occlusion(
        &mut self,
        scene: &mut Scene,
        seconds: f32,
        find_obstacle: impl Fn(&Scene, &OcclusionRay) -> Option<Vec3>,
    ) {
        self.follow_scene(scene, seconds);
        if self.occlusion.enabled {
            let find_obstacle = |ray: &OcclusionRay| find_obstacle(scene, ray);
            (self.voices).update_occlusion(&self.ears, &self.occlusion, &find_obstacle);
        }
        self.update_mixer(seconds);
    }

    fn follow_scene(&mut self, scene: &mut Scene, seconds: f32) {
        self.voices.collect(&mut self.buses);

        let origin = scene.origin();
        let offset = (origin - std::mem::replace(&mut self.origin, origin)).as_vec3();
        let listener = self.listener.filter(|&entity| scene.contains(entity));
        self.ears.entity = listener.or_else(|| scene.main_camera().ok());
        let pose = (self.ears.entity).and_then(|entity| scene.drawn_matrix(entity).ok());
        self.ears.motion.shift_origin(offset);
        self.ears
            .follow(pose.unwrap_or_default(), clamp_frame_time(seconds));
        if offset != Vec3::ZERO {
            self.voices.shift_origin(offset, &self.ears);
        }

        self.emitters.update(scene, &mut self.voices);
        let reverb = (self.reverb_zones).blend_zones(scene, self.ears.get_position());
        self.buses.set_zone_reverb(reverb);
    }

    fn update_mixer(&mut self, seconds: f32) {
        let seconds = clamp_frame_time(seconds);
        if self.voices.len() > 0 && !std::mem::replace(&mut self.has_started, true) {
            self.output.start();
        }
        self.voices
            .update(&self.ears, &self.occlusion, &mut self.buses, seconds);
        if let Output::Offline(offline) = &mut self.output {
            offline.mix(seconds);
        }
    }

    /// Starts keeping what an offline mixer mixes.
    pub fn start_recording(&mut self) {
        if let Output::Offline(offline) = &mut self.output {
            offline.start_recording();
        }
    }

    /// Stops recording, and gives the left and right samples at [`MIX_RATE`](crate::MIX_RATE).
    /// Only an offline mixer records any.
    pub fn take_recording(&mut self) -> Vec<[f32; 2]> {
        match &mut self.output {
            Output::Offline(offline) => offline.take_recording(),
            Output::Device(_) => Vec::new(),
        }
    }
}

fn clamp_frame_time(seconds: f32) -> f32 {
    bounded(seconds, 0.0, 3600.0)
}
