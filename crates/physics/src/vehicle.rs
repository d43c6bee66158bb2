mod drive;
mod wheels;

use camshaft_math::Vec3;
use camshaft_scene::Entity;
use serde::{Deserialize, Serialize};

pub(crate) use drive::Vehicles;

/// A component that carries its object on sprung wheels, each of which is a ray cast downwards.
///
/// The object needs a [`Collider`](crate::Collider) that clears the ground, gets a dynamic
/// [`Body`](crate::Body), faces -Z and must not be scaled. The settings hold whatever its mass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Vehicle {
    /// From -1, full reverse, to 1, full ahead.
    pub throttle: f32,
    /// From 0 to 1. Any braking cuts the engine.
    pub brake: f32,
    /// From -1, left, to 1, right. The wheels ease to it, and turn less at speed.
    pub steer: f32,
    /// Locks the wheels that do not steer, so that the tail slides.
    pub handbrake: bool,
    /// Any number, anywhere.
    pub wheels: Vec<Wheel>,
    /// From a standstill, in metres a second squared.
    pub acceleration: f32,
    /// In metres a second. In reverse it is a third of this.
    pub top_speed: f32,
    /// In metres a second squared.
    pub braking: f32,
    /// How far the wheels turn at low speed.
    pub steering_lock: f32,
    /// How hard it can corner, in multiples of its weight. A road car manages about 1.
    pub grip: f32,
    /// How quickly a spin is caught, per second. With 0 that is left to the driver.
    pub stability: f32,
    /// How far a wheel can rise from its place at rest.
    pub suspension_travel: f32,
    /// Bounces a second: about 1 for a soft car and 2 for a stiff one.
    pub suspension_frequency: f32,
    /// From 0, which bounces for ever, to 1, which never overshoots.
    pub suspension_damping: f32,
    speed: f32,
    steer_angle: f32,
}

impl Default for Vehicle {
    fn default() -> Self {
        Self {
            throttle: 0.0,
            brake: 0.0,
            steer: 0.0,
            handbrake: false,
            wheels: Vec::new(),
            acceleration: 8.0,
            top_speed: 42.0,
            braking: 14.0,
            steering_lock: 0.6,
            grip: 1.6,
            stability: 5.0,
            suspension_travel: 0.2,
            suspension_frequency: 1.8,
            suspension_damping: 0.5,
            speed: 0.0,
            steer_angle: 0.0,
        }
    }
}

impl Vehicle {
    /// A lively, forgiving car on these wheels.
    pub fn new(wheels: impl IntoIterator<Item = Wheel>) -> Self {
        Self {
            wheels: wheels.into_iter().collect(),
            ..Self::default()
        }
    }

    /// In metres a second along its forward direction, relative to the ground: negative in reverse.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// How far the steering wheels are turned to the right.
    pub fn steer_angle(&self) -> f32 {
        self.steer_angle
    }

    /// The greatest [`Tread::slip`] of any wheel.
    pub fn slip(&self) -> f32 {
        let treads = self.wheels.iter().filter_map(Wheel::tread);
        treads.fold(0.0, |most, tread| tread.slip.max(most))
    }

    /// Whether any wheel is on the ground.
    pub fn is_grounded(&self) -> bool {
        self.wheels.iter().any(|wheel| wheel.tread.is_some())
    }
}

/// One wheel of a [`Vehicle`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wheel {
    /// Where its hub is with the vehicle at rest, in the vehicle's space.
    pub center: Vec3,
    /// In metres.
    pub radius: f32,
    /// Whether it turns with the steering.
    pub steers: bool,
    /// Whether the engine drives it.
    pub driven: bool,
    /// A child of the vehicle to spring, steer and roll. Its axle lies along X.
    pub object: Option<Entity>,
    roll: f32,
    roll_speed: f32,
    /// How far the hub is above `center`.
    lift: f32,
    #[serde(skip)]
    tread: Option<Tread>,
}

impl Wheel {
    /// A driven wheel that steers if it is ahead of the vehicle's origin.
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self {
            center,
            radius,
            steers: center.z < 0.0,
            driven: true,
            object: None,
            roll: 0.0,
            roll_speed: 0.0,
            lift: 0.0,
            tread: None,
        }
    }

    /// The same wheel, shown by an object.
    pub fn shown_by(self, object: Entity) -> Self {
        let object = Some(object);
        Self { object, ..self }
    }

    /// Where it touches the ground, if it does.
    pub fn tread(&self) -> Option<Tread> {
        self.tread
    }
}

/// Where a wheel touches the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tread {
    /// The object underneath.
    pub ground: Entity,
    /// In the world.
    pub point: Vec3,
    /// How fast the tyre slides over the ground, in metres a second. Above about 2 it would squeal.
    pub slip: f32,
}
