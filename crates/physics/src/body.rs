mod forces;
mod motion;
mod sync;

use camshaft_math::Vec3;
use serde::{Deserialize, Serialize};

use forces::FrameForce;
pub(crate) use motion::{compute_effective_mass, predict_point_velocity, predict_pose};
pub(crate) use sync::{Bodies, write_pose};

/// A component that makes its object move as one rigid piece.
///
/// Its shape and mass come from the [`Collider`](crate::Collider)s of the object and its descendants.
/// A dynamic body whose colliders have no mass weighs 1 kg.
/// Every field can be changed at any time, and setting the object's transform puts the body there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// In metres a second. Setting it moves only a dynamic body.
    pub velocity: Vec3,
    /// The axis that it turns about, times radians a second.
    pub spin: Vec3,
    /// How quickly it slows by itself: about the share of its velocity that it loses in a second.
    pub damping: f32,
    /// The same for `spin`.
    pub spin_damping: f32,
    /// Multiplies gravity.
    pub gravity_scale: f32,
    /// Whether it is kept from moving along each of the world's axes.
    pub locked_movement: [bool; 3],
    /// Whether it is kept from turning about each of the world's axes.
    pub locked_rotation: [bool; 3],
    /// Whether continuous collision detection sweeps it at every speed. Otherwise it is swept in the
    /// steps in which it moves more than a quarter of its thickness, which is enough to stop tunnelling.
    pub bullet: bool,
    asleep: bool,
    pushes: Vec<Push>,
    frame_force: FrameForce,
}

/// What moves a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    /// Gravity, collisions and forces.
    Dynamic,
    /// The game, through its transform. It pushes and carries other things: a lift or a door.
    Kinematic,
    /// Nothing.
    Fixed,
}

/// Something that acts on a body in the next step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Push {
    Impulse(Vec3),
    ImpulseAt(Vec3, Vec3),
    Force(Vec3),
    Torque(Vec3),
}

impl Default for Body {
    fn default() -> Self {
        Self::new(BodyKind::Dynamic)
    }
}

impl Body {
    const fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            damping: 0.0,
            spin_damping: 0.05,
            gravity_scale: 1.0,
            locked_movement: [false; 3],
            locked_rotation: [false; 3],
            bullet: false,
            asleep: false,
            pushes: Vec::new(),
            frame_force: FrameForce::ZERO,
        }
    }

    /// A body that falls and collides.
    pub const fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that goes wherever the game moves its transform.
    pub const fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A body that stays put until its `kind` changes.
    pub const fn fixed() -> Self {
        Self::new(BodyKind::Fixed)
    }

    /// The same body with a velocity.
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// The same body with a spin.
    pub fn with_spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// The same body with other damping of its velocity and of its spin.
    pub fn with_damping(mut self, damping: f32, spin_damping: f32) -> Self {
        (self.damping, self.spin_damping) = (damping, spin_damping);
        self
    }

    /// The same body, starting asleep: it stays where it is until something disturbs it.
    pub fn asleep(mut self) -> Self {
        self.asleep = true;
        self
    }

    /// Whether it had come to rest by the last step. It wakes when it is hit, pushed or changed.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Kicks it through its centre of mass. The impulse is in kilogram metres a second.
    pub fn apply_impulse(&mut self, impulse: Vec3) {
        self.pushes.push(Push::Impulse(impulse));
    }

    /// Kicks it at a point of the world, which spins it too.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) {
        self.pushes.push(Push::ImpulseAt(impulse, point));
    }

    /// Applies a force in newtons: for one step if called from `fixed_update`, and for the duration of
    /// one frame if called from `update`.
    pub fn apply_force(&mut self, force: Vec3) {
        self.pushes.push(Push::Force(force));
    }

    /// Applies a torque in newton metres, for as long as [`apply_force`](Self::apply_force) would.
    pub fn apply_torque(&mut self, torque: Vec3) {
        self.pushes.push(Push::Torque(torque));
    }
}
