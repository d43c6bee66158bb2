use camshaft_math::{Vec2, Vec3, bounded};
use camshaft_scene::Entity;

use crate::{
    Reach,
    occlusion::{FindObstacle, Occlusion, OcclusionRay, OcclusionSettings, measure_occlusion},
    spatial::{Heard, Listener, Motion},
};

/// The settings of a voice that apply once it has a position.
#[derive(Clone, Copy)]
pub struct SpatialSettings {
    pub reach: Reach,
    pub doppler: f32,
    pub occlusion_scale: f32,
}

/// The position of a voice, and the state that derives from it.
#[derive(Default)]
pub struct Placement {
    pub position: Vec3,
    /// The object with the voice's `SoundEmitter`.
    pub emitter: Option<Entity>,
    pub occlusion: Occlusion,
    motion: Motion,
}

impl Placement {
    /// Subtracts `offset` from the position. One that the game set in this frame may be from before
    /// or after the shift: the reading nearer to the last position, or else to `listener`, is used.
    pub fn shift_origin(&mut self, offset: Vec3, listener: &Listener) {
        self.motion.shift_origin(offset);
        // Colliders follow the shift only in the next physics step.
        self.occlusion.postpone_test();
        let reference = self
            .motion
            .get_position()
            .unwrap_or(listener.get_position());
        let shifted = self.position - offset;
        if shifted.distance_squared(reference) < self.position.distance_squared(reference) {
            self.position = shifted;
        }
    }

    pub fn test_occlusion(
        &mut self,
        listener: &Listener,
        settings: &OcclusionSettings,
        find_obstacle: FindObstacle,
    ) {
        let direct = OcclusionRay {
            start: listener.get_position(),
            end: self.position,
            listener_position: listener.get_position(),
            source_position: self.position,
            listener: listener.entity,
            emitter: self.emitter,
            layers: settings.layers,
        };
        (self.occlusion).set_target(measure_occlusion(direct, find_obstacle));
    }

    /// Advances by `seconds`, and returns the voice's parameters at `listener`.
    pub fn update_parameters(
        &mut self,
        listener: &Listener,
        spatial: &SpatialSettings,
        occlusion: &OcclusionSettings,
        seconds: f32,
    ) -> Heard {
        self.motion.follow(self.position, seconds);
        let mut heard = listener.hear(&self.motion, &spatial.reach, spatial.doppler);
        if !occlusion.enabled {
            self.occlusion = Occlusion::default();
        }
        self.occlusion.advance_time(seconds);
        let level = self.occlusion.get_level() * bounded(spatial.occlusion_scale, 0.0, 1.0);
        heard.gain *= 1.0 - level * (1.0 - bounded(occlusion.volume, 0.0, 1.0));
        heard.sends = heard.sends.lerp(Vec2::Y, level);
        heard
    }
}
