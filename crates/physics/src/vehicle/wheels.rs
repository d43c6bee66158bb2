//! The suspension and tyre forces of ray-cast wheels, relative to the ground under each.

use std::f32::consts::TAU;

use camshaft_math::{Quat, Vec3};
use rapier3d::{
    dynamics::{RigidBody, RigidBodyHandle},
    geometry::Ray,
    pipeline::{PhysicsWorld, QueryFilter},
};

use super::{Tread, Vehicle, Wheel};
use crate::{
    body::{compute_effective_mass, predict_point_velocity},
    collider::Tag,
};

/// How quickly a coasting vehicle slows, in metres a second squared.
const ROLLING_DRAG: f32 = 1.2;
/// The share of its grip that a locked wheel keeps.
const LOCKED_GRIP: f32 = 0.45;
/// The share of its lateral velocity that a vehicle's tyres remove in a step at 60 Hz, at low speed.
const LATERAL_STIFFNESS: f32 = 0.8;
/// The share of the height of the centre of mass that lateral forces have as a lever to roll the body.
const ROLL_INFLUENCE: f32 = 0.1;

/// Where a wheel touches the ground in one step.
pub struct WheelContact {
    pub wheel_index: usize,
    pub point: Vec3,
    pub normal: Vec3,
    /// The linear velocity of the ground at `point`, and its angular velocity.
    pub ground_velocity: Vec3,
    pub ground_spin: Vec3,
    /// The impulse of the suspension along `normal`, and those of the tyre in the ground plane.
    pub load: f32,
    pub forward_impulse: Vec3,
    pub lateral_impulse: Vec3,
    /// The ground's body if it is dynamic, and the share of the reaction that it receives.
    pub dynamic_ground: Option<(RigidBodyHandle, f32)>,
    ground: Tag,
}

impl Vehicle {
    /// Returns the length by which the weight compresses the springs.
    fn get_sag(&self, gravity: f32) -> f32 {
        gravity / (TAU * self.suspension_frequency).powi(2)
    }

    /// Casts one wheel's ray, and sets the height of its hub.
    pub(super) fn cast_wheel(
        &mut self,
        wheel_index: usize,
        world: &PhysicsWorld,
        (chassis, filter): (&RigidBody, QueryFilter),
        gravity: f32,
    ) -> Option<WheelContact> {
        let (travel, sag) = (self.suspension_travel, self.get_sag(gravity));
        let wheel_mass = chassis.mass() / self.wheels.len() as f32;
        let wheel = &mut self.wheels[wheel_index];
        let origin = chassis.position() * (wheel.center + Vec3::Y * travel);
        let ray = Ray::new(origin, *chassis.rotation() * Vec3::NEG_Y);
        let hit = world.cast_ray_and_get_normal(&ray, travel + sag + wheel.radius, true, filter);
        wheel.lift = hit.map_or(-sag, |(_, hit)| {
            travel - (hit.time_of_impact - wheel.radius).max(0.0)
        });
        let (handle, hit) = hit?;

        let (collider, point) = (&world.colliders[handle], ray.point_at(hit.time_of_impact));
        let mut contact = WheelContact {
            wheel_index,
            point,
            normal: if hit.time_of_impact > 0.0 {
                hit.normal
            } else {
                -ray.dir
            },
            ground_velocity: Vec3::ZERO,
            ground_spin: Vec3::ZERO,
            load: 0.0,
            forward_impulse: Vec3::ZERO,
            lateral_impulse: Vec3::ZERO,
            dynamic_ground: None,
            ground: Tag::of(collider),
        };
        if let Some(handle) = collider.parent() {
            let ground = &world.bodies[handle];
            let mut coupling = 1.0;
            if ground.is_dynamic() {
                // The full reaction would launch debris that is much lighter than the vehicle.
                coupling = (ground.mass() / wheel_mass).min(1.0);
                contact.dynamic_ground = Some((handle, coupling));
            }
            let delta = world.integration_parameters.dt;
            contact.ground_velocity = predict_point_velocity(ground, point, delta) * coupling;
            contact.ground_spin = ground.angvel() * coupling;
        }
        Some(contact)
    }

    /// Sets the `load` of a contact from its spring and damper.
    pub(super) fn compute_load(
        &self,
        contact: &mut WheelContact,
        chassis: &RigidBody,
        gravity: f32,
        delta: f32,
    ) {
        let frequency = TAU * self.suspension_frequency;
        let alignment = contact.normal.dot(*chassis.rotation() * Vec3::Y);
        let velocity = chassis.velocity_at_point(contact.point) - contact.ground_velocity;
        let extension_speed = if alignment > 0.1 {
            velocity.dot(contact.normal)
        } else {
            0.0
        };
        let compression = self.get_sag(gravity) + self.wheels[contact.wheel_index].lift;
        let acceleration =
            frequency * (frequency * compression - 2.0 * self.suspension_damping * extension_speed);
        let wheel_mass = chassis.mass() / self.wheels.len() as f32;
        contact.load = acceleration.max(0.0) / alignment.max(0.1) * wheel_mass * delta;
    }

    /// Sets the tyre impulses of a contact, one of `contact_count`, within the grip that its load gives.
    pub(super) fn compute_traction(
        &self,
        contact: &mut WheelContact,
        chassis: &RigidBody,
        contact_count: usize,
        delta: f32,
    ) {
        let wheel = &self.wheels[contact.wheel_index];
        let (forward, lateral) = self.get_tyre_axes(contact, chassis);
        let velocity = chassis.velocity_at_point(contact.point) - contact.ground_velocity;
        let wheel_mass = chassis.mass() / self.wheels.len() as f32;
        let is_locked = self.is_locked(wheel);
        let brake = if is_locked {
            0.6
        } else {
            self.brake.clamp(0.0, 1.0)
        };
        let throttle = self.throttle.clamp(-1.0, 1.0);

        let forward_impulse = if wheel.driven && brake == 0.0 && throttle != 0.0 {
            let limit = self.top_speed / if throttle < 0.0 { -3.0 } else { 1.0 };
            let pull = throttle * self.acceleration * (1.0 - (self.speed / limit).max(0.0).powi(2));
            let driven_count = self.wheels.iter().filter(|wheel| wheel.driven).count() as f32;
            pull * chassis.mass() / driven_count * delta
        } else {
            let drag = if throttle == 0.0 { ROLLING_DRAG } else { 0.0 };
            let max_impulse = (brake * self.braking + drag) * wheel_mass * delta;
            let mass =
                compute_effective_mass(chassis, contact.point, forward) / contact_count as f32;
            (-velocity.dot(forward) * mass).clamp(-max_impulse, max_impulse)
        };
        // Tyres hold firm at a crawl and give a little at speed, so that a slide starts gently.
        let firmness = (1.0 - self.speed.abs() / 8.0).max(0.45);
        let stiffness = LATERAL_STIFFNESS * firmness * (delta * 60.0).min(1.0);
        let lateral_impulse = -velocity.dot(lateral) * stiffness * wheel_mass;

        // The friction ellipse gives twice the grip along the wheel as across it.
        let max_impulse = contact.load * self.grip * if is_locked { LOCKED_GRIP } else { 1.0 };
        let demand = lateral_impulse.hypot(forward_impulse / 2.0);
        let scale = if demand > max_impulse {
            max_impulse / demand
        } else {
            1.0
        };
        contact.forward_impulse = forward * forward_impulse * scale;
        contact.lateral_impulse = lateral * lateral_impulse * scale;
    }

    /// Sets a grounded wheel's tread and the speed at which it rolls.
    pub(super) fn update_tread(&mut self, contact: &WheelContact, chassis: &RigidBody) {
        let (forward, lateral) = self.get_tyre_axes(contact, chassis);
        let velocity = chassis.velocity_at_point(contact.point) - contact.ground_velocity;
        let is_locked = self.is_locked(&self.wheels[contact.wheel_index]);
        let wheel = &mut self.wheels[contact.wheel_index];
        wheel.roll_speed = velocity.dot(forward) / wheel.radius;
        wheel.tread = Some(Tread {
            ground: contact.ground.object,
            point: contact.point,
            slip: (velocity.dot(lateral)).hypot(if is_locked {
                velocity.dot(forward)
            } else {
                0.0
            }),
        });
    }

    pub(super) fn is_locked(&self, wheel: &Wheel) -> bool {
        self.handbrake && !wheel.steers
    }

    /// Returns the rotation of a wheel about the vehicle's Y axis.
    pub(super) fn get_steering_rotation(&self, wheel: &Wheel) -> Quat {
        Quat::from_rotation_y(if wheel.steers { -self.steer_angle } else { 0.0 })
    }

    /// Returns the directions along and across a wheel, in the ground plane.
    fn get_tyre_axes(&self, contact: &WheelContact, chassis: &RigidBody) -> (Vec3, Vec3) {
        let steering = self.get_steering_rotation(&self.wheels[contact.wheel_index]);
        let axle = *chassis.rotation() * steering * Vec3::X;
        let lateral = axle
            .reject_from_normalized(contact.normal)
            .normalize_or_zero();
        (contact.normal.cross(lateral), lateral)
    }
}

impl WheelContact {
    pub fn apply_traction(&self, chassis: &mut RigidBody) {
        let up = *chassis.rotation() * Vec3::Y;
        let height = up.dot(chassis.center_of_mass() - self.point);
        let raised_point = self.point + up * height * (1.0 - ROLL_INFLUENCE);
        chassis.apply_impulse_at_point(self.forward_impulse, self.point, false);
        chassis.apply_impulse_at_point(self.lateral_impulse, raised_point, false);
    }

    /// Pushes back on a dynamic ground. One that sleeps is left alone unless `wakes`.
    pub fn apply_reaction(&self, world: &mut PhysicsWorld, wakes: bool) {
        if let Some((handle, coupling)) = self.dynamic_ground
            && (wakes || !world.bodies[handle].is_sleeping())
        {
            let impulse = self.normal * self.load + self.forward_impulse + self.lateral_impulse;
            world.bodies[handle].apply_impulse_at_point(-impulse * coupling, self.point, wakes);
        }
    }
}
