//! Steps vehicles: applies the forces of their wheels, and poses the wheels' objects.

use std::f32::consts::TAU;

use camshaft_math::{Quat, Vec3};
use camshaft_scene::{Entity, Scene, Without};
use rapier3d::{
    dynamics::{RigidBody, RigidBodyHandle},
    pipeline::{PhysicsWorld, QueryFilter},
};

use super::{Vehicle, wheels::WheelContact};
use crate::{
    Body,
    body::Bodies,
    error::{Faults, Outcome, are_amounts, require},
    roster::Roster,
};

/// How quickly the wheels follow the steering, per second.
const STEERING_RATE: f32 = 9.0;

#[derive(Default)]
pub struct Vehicles {
    due: Roster,
    contacts: Vec<WheelContact>,
}

impl Vehicles {
    /// Gives new vehicles a body.
    pub fn equip(&self, scene: &mut Scene) {
        for entity in scene.entities_with::<(&Vehicle, Without<Body>)>() {
            scene
                .add(entity, Body::dynamic().with_damping(0.0, 1.0))
                .ok();
        }
    }

    pub fn drive(
        &mut self,
        scene: &mut Scene,
        world: &mut PhysicsWorld,
        bodies: &Bodies,
        faults: &mut Faults,
    ) {
        let mut due = std::mem::take(&mut self.due);
        for &entity in due.holders_of::<Vehicle>(scene) {
            if let (Ok(vehicle), Some(chassis)) = (scene.get_mut(entity), bodies.handle(entity)) {
                let outcome = self.drive_vehicle(vehicle, world, chassis);
                let outcome = outcome.and_then(|()| pose_wheels(scene, entity));
                faults.note(scene, entity, outcome);
            }
        }
        self.due = due;
    }

    fn drive_vehicle(
        &mut self,
        vehicle: &mut Vehicle,
        world: &mut PhysicsWorld,
        chassis: RigidBodyHandle,
    ) -> Outcome {
        require(
            vehicle.is_valid(),
            "its vehicle has a number that is out of range or not finite",
        )?;
        let (body, delta) = (&world.bodies[chassis], world.integration_parameters.dt);
        let Some(&hull) = body.colliders().first().filter(|_| body.is_dynamic()) else {
            return Ok(());
        };
        let gravity = (world.gravity * body.gravity_scale()).length();
        let filter = (QueryFilter::new()
            .exclude_sensors()
            .exclude_rigid_body(chassis))
        .groups(world.colliders[hull].collision_groups());
        let mut is_disturbed = vehicle.throttle != 0.0;
        let contacts = &mut self.contacts;
        contacts.clear();
        for index in 0..vehicle.wheels.len() {
            let previous_lift = vehicle.wheels[index].lift;
            contacts.extend(vehicle.cast_wheel(index, world, (body, filter), gravity));
            is_disturbed |= (vehicle.wheels[index].lift - previous_lift).abs() > 0.005;
            vehicle.wheels[index].tread = None;
        }
        let contact_count = contacts.len();
        let get_mean = |get: fn(&WheelContact) -> Vec3| {
            contacts.iter().map(get).sum::<Vec3>() / contact_count.max(1) as f32
        };
        let ground_velocity = get_mean(|contact| contact.ground_velocity);
        let ground_spin = get_mean(|contact| contact.ground_spin);
        is_disturbed |= ground_velocity.length().max(ground_spin.length()) > 0.05;
        vehicle.speed = (body.linvel() - ground_velocity).dot(*body.rotation() * Vec3::NEG_Z);
        vehicle.ease_steering(gravity, delta);

        // A sleeping vehicle only tests whether its ground has changed.
        if is_disturbed || !body.is_sleeping() {
            let body = &mut world.bodies[chassis];
            for contact in contacts.iter_mut() {
                vehicle.compute_load(contact, body, gravity, delta);
            }
            for contact in contacts.iter() {
                body.apply_impulse_at_point(contact.normal * contact.load, contact.point, false);
            }
            for contact in contacts.iter_mut() {
                vehicle.compute_traction(contact, body, contact_count, delta);
            }
            for contact in contacts.iter() {
                contact.apply_traction(body);
            }
            for contact in contacts.iter() {
                contact.apply_reaction(world, is_disturbed || vehicle.speed.abs() > 0.1);
            }
        }
        for contact in contacts.iter() {
            vehicle.update_tread(contact, &world.bodies[chassis]);
        }
        for index in 0..vehicle.wheels.len() {
            let is_locked = vehicle.is_locked(&vehicle.wheels[index]);
            let wheel = &mut vehicle.wheels[index];
            wheel.roll_speed = if is_locked { 0.0 } else { wheel.roll_speed };
            wheel.roll = (wheel.roll + wheel.roll_speed * delta) % TAU;
        }
        let body = &mut world.bodies[chassis];
        vehicle.catch_spin(body, ground_spin, gravity, delta);
        if is_disturbed {
            body.wake_up(true);
        }
        Ok(())
    }
}

impl Vehicle {
    fn is_valid(&self) -> bool {
        let controls = [self.throttle, self.brake, self.steer];
        let amounts = [
            self.acceleration,
            self.braking,
            self.steering_lock,
            self.grip,
            self.stability,
            self.suspension_travel,
            self.suspension_damping,
        ];
        let radii = self.wheels.iter().map(|wheel| wheel.radius);
        let mut divisors = radii.chain([self.top_speed, self.suspension_frequency]);
        controls.into_iter().all(f32::is_finite)
            && are_amounts(amounts)
            && divisors.all(|value| value > 0.0 && value.is_finite())
            && self.wheels.iter().all(|wheel| wheel.center.is_finite())
    }

    fn wheelbase(&self) -> f32 {
        let places = self.wheels.iter().map(|wheel| wheel.center.z);
        (places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min)).max(0.1)
    }

    /// Full steering asks for a little more than the tyres can give, whatever the speed.
    fn ease_steering(&mut self, gravity: f32, delta: f32) {
        let tightest = self.wheelbase() * self.grip * gravity / self.speed.powi(2).max(0.01);
        let wanted = self.steer.clamp(-1.0, 1.0) * self.steering_lock.min(1.1 * tightest + 0.02);
        self.steer_angle += (wanted - self.steer_angle) * (1.0 - (-STEERING_RATE * delta).exp());
    }

    /// Eases the rate of turn towards what the steering asks for and the tyres allow.
    fn catch_spin(&self, body: &mut RigidBody, ground_spin: Vec3, gravity: f32, delta: f32) {
        if !self.is_grounded() {
            return;
        }
        let up = *body.rotation() * Vec3::Y;
        let asked = -self.speed * self.steer_angle.tan() / self.wheelbase();
        let allowed = self.grip * gravity / self.speed.abs().max(0.1);
        let rate = self.stability * if self.handbrake { 0.25 } else { 1.0 };
        let error = asked.clamp(-allowed, allowed) - (body.angvel() - ground_spin).dot(up);
        body.set_angvel(
            body.angvel() + up * error * (1.0 - (-rate * delta).exp()),
            false,
        );
    }
}

fn pose_wheels(scene: &mut Scene, entity: Entity) -> Outcome {
    for index in 0..scene.get::<Vehicle>(entity)?.wheels.len() {
        let vehicle = scene.get::<Vehicle>(entity)?;
        let wheel = vehicle.wheels[index];
        let steering = vehicle.get_steering_rotation(&wheel);
        if let Some(transform) = (wheel.object).and_then(|object| scene.transform_mut(object).ok())
        {
            transform.position = wheel.center + Vec3::Y * wheel.lift;
            transform.rotation = steering * Quat::from_rotation_x(-wheel.roll);
        }
    }
    Ok(())
}
