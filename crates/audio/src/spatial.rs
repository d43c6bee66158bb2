//! What distance, direction and motion do to a sound.

use camshaft_math::{Affine3A, Vec2, Vec3, bounded};
use camshaft_scene::Entity;
use serde::{Deserialize, Serialize};

/// In metres a second.
pub const SPEED_OF_SOUND: f32 = 343.0;
/// Anything faster is taken to be placed rather than moving. It also bounds the Doppler shift.
const FASTEST: f32 = SPEED_OF_SOUND / 2.0;
/// Closer than this, a sound moves to the centre rather than flipping from ear to ear.
const HEAD_RADIUS: f32 = 0.25;
/// The fraction of a sound directly behind the listener that passes through the rear filter.
const REAR_SEND: f32 = 0.75;

/// How the volume falls between the radii of a [`Reach`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Falloff {
    /// In a straight line.
    Linear,
    /// As in open air: half at twice the distance. The last tenth of the way also fades to zero.
    Inverse,
}

/// How far a sound carries. By default it falls off inversely from 2 to 100 metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// The volume is full within this many metres.
    pub inner: f32,
    /// There is silence beyond this many metres.
    pub outer: f32,
    /// What happens between them.
    pub falloff: Falloff,
}

impl Reach {
    /// Falls off in a straight line between the radii.
    pub const fn linear(inner: f32, outer: f32) -> Self {
        Self {
            inner,
            outer,
            falloff: Falloff::Linear,
        }
    }

    /// Falls off as `inner / distance` between the radii.
    pub const fn inverse(inner: f32, outer: f32) -> Self {
        Self {
            falloff: Falloff::Inverse,
            ..Self::linear(inner, outer)
        }
    }

    /// The factor on the volume at `distance` metres.
    pub fn gain(&self, distance: f32) -> f32 {
        if distance <= self.inner {
            return 1.0;
        }
        let left = match self.outer {
            f32::INFINITY => 1.0,
            outer => (outer - distance) / (outer - self.inner).max(0.0),
        };
        let gain = match self.falloff {
            Falloff::Linear => left,
            Falloff::Inverse => self.inner.max(0.01) / distance * bounded(10.0 * left, 0.0, 1.0),
        };
        bounded(gain, 0.0, 1.0)
    }
}

impl Default for Reach {
    fn default() -> Self {
        Self::inverse(2.0, 100.0)
    }
}

/// A position and the velocity that its last few frames show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    position: Option<Vec3>,
    recent: [Vec3; 2],
    velocity: Vec3,
}

impl Motion {
    pub fn get_position(&self) -> Option<Vec3> {
        self.position
    }

    /// Subtracts `offset` from the position without changing the velocity.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.position = self.position.map(|position| position - offset);
    }

    pub fn follow(&mut self, position: Vec3, seconds: f32) {
        const SMOOTHING_TIME: f32 = 0.03;
        let Some(before) = self.position.replace(position).filter(|_| seconds > 0.0) else {
            return;
        };
        let latest = (position - before) / seconds;
        let [a, b] = self.recent;
        let is_motion = latest.length_squared() < FASTEST * FASTEST;
        let c = if is_motion { latest } else { Vec3::ZERO };
        self.recent = [b, c];
        // A cut or a teleport, however short, is one odd frame in three, which the median ignores.
        let median = a.min(b).max(a.max(b).min(c));
        self.velocity = (self.velocity).lerp(median, seconds / (seconds + SMOOTHING_TIME));
        if self.velocity.length_squared() < 1e-8 {
            self.velocity = Vec3::ZERO;
        }
    }
}

#[derive(Default)]
pub(crate) struct Listener {
    pub entity: Option<Entity>,
    pub motion: Motion,
    right: Vec3,
    back: Vec3,
}

/// A sound as the listener has it.
pub(crate) struct Heard {
    pub gain: f32,
    /// From -1, left, to 1, right.
    pub pan: f32,
    pub pitch: f32,
    /// See [`Levels::sends`](crate::mixer::Levels::sends).
    pub sends: Vec2,
}

impl Heard {
    /// A sound with no spatial processing.
    pub const fn new(gain: f32, pan: f32) -> Self {
        Self {
            gain,
            pan,
            pitch: 1.0,
            sends: Vec2::ZERO,
        }
    }
}

impl Listener {
    pub fn follow(&mut self, pose: Affine3A, seconds: f32) {
        self.motion.follow(pose.translation.into(), seconds);
        self.right = pose.matrix3.x_axis.normalize_or_zero().into();
        self.back = pose.matrix3.z_axis.normalize_or_zero().into();
    }

    pub fn get_position(&self) -> Vec3 {
        self.motion.position.unwrap_or_default()
    }

    /// `doppler` scales both velocities.
    pub fn hear(&self, source: &Motion, reach: &Reach, doppler: f32) -> Heard {
        let offset = source.position.unwrap_or_default() - self.get_position();
        let distance = offset.length();
        let gain = reach.gain(distance);
        if gain == 0.0 || !distance.is_finite() {
            return Heard::new(0.0, 0.0);
        }
        let direction = offset / distance.max(HEAD_RADIUS);
        let along = |motion: &Motion| {
            let speed = bounded(doppler, 0.0, 100.0) * motion.velocity.dot(direction);
            SPEED_OF_SOUND + bounded(speed, -FASTEST, FASTEST)
        };
        Heard {
            gain,
            pan: direction.dot(self.right),
            pitch: along(&self.motion) / along(source),
            sends: Vec2::X * (REAR_SEND * direction.dot(self.back).max(0.0)),
        }
    }
}
