use std::f32::consts::FRAC_PI_2;

use camshaft_math::{Affine3A, Quat, Ray, Transform, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{CameraControl, Entity};

/// What moves a camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rig {
    /// Nothing but the game.
    Fixed,
    /// It looks out of an object.
    FirstPerson(FirstPerson),
    /// It orbits an object.
    ThirdPerson(ThirdPerson),
    /// It flies.
    Free(Free),
}

/// A view from inside an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstPerson {
    /// The object to look out of.
    pub body: Entity,
    /// In the body's space.
    pub eye: Vec3,
    /// How far the head is turned to the left of the body's forward.
    pub yaw: f32,
    /// How far the head is turned up.
    pub pitch: f32,
    /// The lowest and highest pitch.
    pub pitch_limits: [f32; 2],
    /// Whether looking sideways turns the body, as for a walker, and not just the head.
    pub turns_body: bool,
    /// Whether this camera leaves out the body, and its descendants that have no [`Layers`](crate::Layers).
    /// They still cast shadows.
    pub hides_body: bool,
}

/// A view of an object from outside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThirdPerson {
    /// The object to follow.
    pub target: Entity,
    /// From the target to the point looked at: along the world's axes, or with `follows_heading`,
    /// turned with the target.
    pub offset: Vec3,
    /// From that point to the camera.
    pub distance: f32,
    /// The least and greatest distance that zooming reaches.
    pub distance_limits: [f32; 2],
    /// How far the view is turned to the left.
    pub yaw: f32,
    /// How far the view is turned up. Below 0, the camera looks down on its target.
    pub pitch: f32,
    /// The lowest and highest pitch.
    pub pitch_limits: [f32; 2],
    /// About how many seconds the camera lags behind. With 0, it is rigid.
    pub smoothing: f32,
    /// Whether `yaw` counts from the way that the target faces.
    pub follows_heading: bool,
    /// Whether it comes nearer when something is in the way. That needs physics.
    pub avoids_walls: bool,
    #[serde(skip)]
    lagging: Option<Orbit>,
}

/// The parts of an orbit that are smoothed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Orbit {
    center: Vec3,
    heading: f32,
    distance: f32,
}

/// A view that flies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Free {
    /// In metres a second.
    pub speed: f32,
}

/// Unlike `clamp`, this does not panic on limits that are the wrong way round.
pub(super) fn limit(value: f32, [low, high]: [f32; 2]) -> f32 {
    camshaft_math::bounded(value, low, high)
}

fn turn(yaw: f32, pitch: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}

impl FirstPerson {
    /// A view straight ahead from `eye`, a point in the body's space.
    pub fn new(body: Entity, eye: Vec3) -> Self {
        Self {
            body,
            eye,
            yaw: 0.0,
            pitch: 0.0,
            pitch_limits: [-FRAC_PI_2, FRAC_PI_2],
            turns_body: false,
            hides_body: true,
        }
    }

    pub(super) fn place(&self, body: Affine3A) -> Transform {
        let head = turn(self.yaw, limit(self.pitch, self.pitch_limits));
        Transform::from_position(body.transform_point3(self.eye))
            .with_rotation(Transform::from_matrix(body).rotation * head)
    }
}

impl ThirdPerson {
    /// A view from behind and a little above.
    pub fn new(target: Entity, distance: f32) -> Self {
        Self {
            target,
            offset: Vec3::ZERO,
            distance,
            distance_limits: [distance / 4.0, distance * 4.0],
            yaw: 0.0,
            pitch: -0.35,
            pitch_limits: [-1.5, 0.05],
            smoothing: 0.1,
            follows_heading: false,
            avoids_walls: true,
            lagging: None,
        }
    }

    /// Makes the next frame jump to the target, with no smoothing.
    pub fn snap(&mut self) {
        self.lagging = None;
    }

    /// Subtracts `offset` from the smoothed orbit center.
    pub(crate) fn shift_origin(&mut self, offset: Vec3) {
        if let Some(orbit) = &mut self.lagging {
            orbit.center -= offset;
        }
    }

    pub(super) fn place(
        &mut self,
        target: Affine3A,
        delta: f32,
        obstacle: &mut impl FnMut(Ray, f32, Entity) -> Option<f32>,
    ) -> Transform {
        // A target that points straight up or down, or has no size, keeps the last heading.
        let back = Vec2::new(target.z_axis.z, target.z_axis.x);
        let heading = match self.follows_heading {
            true if back.length() > 1e-3 * target.z_axis.length() => back.to_angle(),
            true => self.lagging.map_or(0.0, |orbit| orbit.heading),
            false => 0.0,
        };
        let mut orbit = Orbit {
            center: Vec3::from(target.translation) + Quat::from_rotation_y(heading) * self.offset,
            heading,
            distance: self.distance,
        };
        if let Some(last) = self.lagging.filter(|_| self.smoothing > 0.0) {
            let left = (-delta / self.smoothing).exp();
            orbit.center += (last.center - orbit.center) * left;
            orbit.heading += camshaft_math::wrap_angle(last.heading - heading) * left;
            orbit.distance += (last.distance - orbit.distance) * left;
        }
        let rotation = turn(
            orbit.heading + self.yaw,
            limit(self.pitch, self.pitch_limits),
        );
        let arm = Ray::new(orbit.center, rotation * Vec3::Z);
        if self.avoids_walls
            && let Some(free) = obstacle(arm, orbit.distance, self.target)
        {
            // It comes in at once, so as never to see through a wall, and eases back out.
            orbit.distance = orbit.distance.min(free);
        }
        let eye = arm.at(orbit.distance);
        self.lagging = eye.is_finite().then_some(orbit);
        Transform::from_position(eye).with_rotation(rotation)
    }
}

impl Default for Free {
    fn default() -> Self {
        Self { speed: 10.0 }
    }
}

impl Free {
    pub(super) fn fly(&self, transform: &mut Transform, control: CameraControl) {
        // From both axes, so that it stays exact when looking straight up or down.
        let pitch = transform.forward().y.atan2(transform.up().y.abs());
        let right = transform.right();
        let yaw = (-right.z).atan2(right.x) - control.look.x;
        transform.rotation = turn(yaw, limit(pitch + control.look.y, [-FRAC_PI_2, FRAC_PI_2]));
        let Vec3 { x, y, z } = control.fly * self.speed;
        transform.position += transform.right() * x + Vec3::Y * y + transform.forward() * z;
    }
}

impl From<FirstPerson> for Rig {
    fn from(rig: FirstPerson) -> Self {
        Self::FirstPerson(rig)
    }
}

impl From<ThirdPerson> for Rig {
    fn from(rig: ThirdPerson) -> Self {
        Self::ThirdPerson(rig)
    }
}

impl From<Free> for Rig {
    fn from(rig: Free) -> Self {
        Self::Free(rig)
    }
}
