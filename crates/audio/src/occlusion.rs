//! How much of the path from a sound to the listener is obstructed.

use camshaft_math::{Vec3, bounded};
use camshaft_scene::Entity;

/// In metres: how far to the side of an obstacle a detour passes.
const DETOUR_OFFSET: f32 = 1.0;
/// The occlusion by an obstacle that a detour clears, such as a pillar or the edge of a wall.
const PARTIAL_OCCLUSION: f32 = 0.4;
/// In seconds: the shortest time between two tests of one voice.
const TEST_INTERVAL: f32 = 0.05;
/// In seconds: the duration of a transition from clear to fully occluded.
const TRANSITION_TIME: f32 = 0.15;
/// The most voices that are retested in a frame. A voice that becomes audible is always tested.
pub(crate) const MAX_RETESTS_PER_FRAME: usize = 16;

/// How colliders between the listener and a positional sound muffle it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OcclusionSettings {
    /// Whether colliders occlude. True by default; when false, no ray is cast.
    pub enabled: bool,
    /// The volume factor of a fully occluded sound, from 0 to 1: 0.35 by default.
    pub volume: f32,
    /// The bits of the `CollisionLayers` that occlude: all by default.
    pub layers: u32,
}

impl Default for OcclusionSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            volume: 0.35,
            layers: u32::MAX,
        }
    }
}

/// A straight segment of a path from the listener to a sound, to be tested for obstacles.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct OcclusionRay {
    /// The end nearer to the listener.
    pub start: Vec3,
    /// The end nearer to the sound.
    pub end: Vec3,
    /// The position of the listener.
    pub listener_position: Vec3,
    /// The position of the sound.
    pub source_position: Vec3,
    /// The listening object.
    pub listener: Option<Entity>,
    /// The object with the `SoundEmitter`.
    pub emitter: Option<Entity>,
    /// [`OcclusionSettings::layers`].
    pub layers: u32,
}

/// Returns the point at which a ray first hits an obstacle.
pub(crate) type FindObstacle<'a> = &'a dyn Fn(&OcclusionRay) -> Option<Vec3>;

/// Returns the occlusion of the `direct` path, from 0, clear, to 1.
pub(crate) fn measure_occlusion(direct: OcclusionRay, find_obstacle: FindObstacle) -> f32 {
    let Some(hit_point) = find_obstacle(&direct) else {
        return 0.0;
    };
    let direction = (direct.end - direct.start).normalize_or(Vec3::NEG_Z);
    let side = direction.cross(Vec3::Y).normalize_or(Vec3::X);
    let up = side.cross(direction);
    let is_clear = |start, end| {
        find_obstacle(&OcclusionRay {
            start,
            end,
            ..direct
        })
        .is_none()
    };
    let has_detour = [side, -side, up, -up].into_iter().any(|offset| {
        let waypoint = hit_point + offset * DETOUR_OFFSET;
        is_clear(waypoint, direct.end) && is_clear(direct.start, waypoint)
    });
    if has_detour { PARTIAL_OCCLUSION } else { 1.0 }
}

/// The smoothed occlusion of one voice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occlusion {
    level: f32,
    target: f32,
    /// Seconds since the last test, or `None` if the voice has become audible since.
    test_age: Option<f32>,
}

impl Occlusion {
    pub fn get_level(&self) -> f32 {
        self.level
    }

    pub fn is_untested(&self) -> bool {
        self.test_age.is_none()
    }

    /// Returns the age of the last test, if it is due to be repeated.
    pub fn get_overdue_age(&self) -> Option<f32> {
        self.test_age.filter(|&age| age >= TEST_INTERVAL)
    }

    /// Stores a test's result. The first one applies at once, so that an attack is muffled too.
    pub fn set_target(&mut self, target: f32) {
        self.target = target;
        if self.test_age.replace(0.0).is_none() {
            self.level = target;
        }
    }

    /// Delays the next test by a full interval.
    pub fn postpone_test(&mut self) {
        self.test_age = self.test_age.map(|_| 0.0);
    }

    pub fn advance_time(&mut self, seconds: f32) {
        let max_change = seconds / TRANSITION_TIME;
        self.level = bounded(
            self.target,
            self.level - max_change,
            self.level + max_change,
        );
        self.test_age = self.test_age.map(|age| age + seconds);
    }
}
