//! Applies the impulses and forces that the game has queued on a [`Body`].

use camshaft_math::Vec3;
use rapier3d::dynamics::RigidBody;
use serde::{Deserialize, Serialize};

use super::{Body, Push};

/// The forces of whole frames, which the steps that cover those frames have yet to apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameForce {
    impulse: Vec3,
    torque_impulse: Vec3,
    /// In seconds.
    duration: f32,
}

impl FrameForce {
    pub const ZERO: Self = Self {
        impulse: Vec3::ZERO,
        torque_impulse: Vec3::ZERO,
        duration: 0.0,
    };
}

impl Push {
    pub(super) fn is_finite(&self) -> bool {
        match *self {
            Self::Impulse(push) | Self::Force(push) | Self::Torque(push) => push.is_finite(),
            Self::ImpulseAt(push, point) => push.is_finite() && point.is_finite(),
        }
    }

    fn is_continuous(&self) -> bool {
        matches!(self, Self::Force(_) | Self::Torque(_)) && self.is_finite()
    }
}

impl Body {
    pub(crate) fn has_pushes(&self) -> bool {
        !self.pushes.is_empty() || self.frame_force.duration > 0.0
    }

    /// Subtracts `offset` from the point of each queued impulse.
    pub(crate) fn shift_impulse_points(&mut self, offset: Vec3) {
        for push in &mut self.pushes {
            if let Push::ImpulseAt(_, point) = push {
                *point -= offset;
            }
        }
    }

    pub(super) fn has_forces(&self) -> bool {
        self.pushes.iter().any(Push::is_continuous)
    }

    /// Makes the queued forces and torques last `frame_delta` seconds, and not one step.
    pub(super) fn extend_forces_over_frame(&mut self, frame_delta: f32) {
        for push in self.pushes.extract_if(.., |push| push.is_continuous()) {
            match push {
                Push::Force(force) => self.frame_force.impulse += force * frame_delta,
                Push::Torque(torque) => self.frame_force.torque_impulse += torque * frame_delta,
                Push::Impulse(_) | Push::ImpulseAt(..) => {}
            }
        }
        self.frame_force.duration += frame_delta;
    }

    /// Applies all that is due in a step of `delta` seconds. Forces are dropped if `is_held`.
    pub(super) fn apply_pushes(&mut self, simulated: &mut RigidBody, delta: f32, is_held: bool) {
        let frame = &mut self.frame_force;
        let share = delta / frame.duration.max(delta);
        let (mut impulse, mut torque_impulse) =
            (frame.impulse * share, frame.torque_impulse * share);
        frame.impulse -= impulse;
        frame.torque_impulse -= torque_impulse;
        frame.duration = (frame.duration - delta).max(0.0);
        for push in self.pushes.drain(..).filter(Push::is_finite) {
            match push {
                Push::Impulse(impulse) => simulated.apply_impulse(impulse, true),
                Push::ImpulseAt(impulse, point) => {
                    simulated.apply_impulse_at_point(impulse, point, true);
                }
                Push::Force(force) => impulse += force * delta,
                Push::Torque(torque) => torque_impulse += torque * delta,
            }
        }
        if !is_held {
            simulated.apply_impulse(impulse, true);
            simulated.apply_torque_impulse(torque_impulse, true);
        }
    }
}
