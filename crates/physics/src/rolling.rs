//! Keeps a fast-spinning ball in contact with what it rolls on.
//!
//! The solver's contact points rotate with their body, so they leave the ground within a step and the
//! ball sinks, hops and slows. A ball is symmetric, so its spin is removed for the step and given to its
//! contacts as a surface velocity.

use camshaft_math::{Quat, Vec3};
use rapier3d::{
    dynamics::{RigidBody, RigidBodyHandle},
    pipeline::{ActiveHooks, ContactModificationContext, PhysicsWorld},
};

/// A ball that turns less than this in a step is left to the solver, in radians.
const MIN_STEP_ANGLE: f32 = 0.25;

#[derive(Default)]
pub struct RollingBalls {
    /// The angular velocity removed from each ball, sorted by handle.
    spins: Vec<(RigidBodyHandle, Vec3)>,
}

impl RollingBalls {
    pub fn remove_spins(&mut self, world: &mut PhysicsWorld) {
        let min_speed = MIN_STEP_ANGLE / world.integration_parameters.dt;
        let balls = (world.active_bodies()).filter(|&(handle, body)| {
            body.angvel().length() > min_speed && is_free_ball(world, handle, body)
        });
        self.spins
            .extend(balls.map(|(handle, body)| (handle, body.angvel())));
        self.spins
            .sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        for &(handle, _) in &self.spins {
            let body = &mut world.bodies[handle];
            body.set_angvel(Vec3::ZERO, false);
            body.activation_mut().time_since_can_sleep = 0.0;
            // The hook stays on, because a reused contact would keep its surface velocity.
            let collider = body.colliders()[0];
            if world.colliders[collider].active_hooks().is_empty() {
                world.colliders[collider].set_active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
            }
        }
    }

    pub fn set_surface_velocities(&self, context: &mut ContactModificationContext) {
        let [first, second] = [context.rigid_body1, context.rigid_body2].map(|handle| {
            let key = handle?.into_raw_parts();
            let index = self
                .spins
                .binary_search_by_key(&key, |(handle, _)| handle.into_raw_parts());
            let (handle, spin) = self.spins[index.ok()?];
            Some((spin, context.bodies[handle].center_of_mass()))
        });
        let get_velocity = |ball: Option<(Vec3, Vec3)>, point: Vec3| {
            ball.map_or(Vec3::ZERO, |(spin, center)| spin.cross(point - center))
        };
        if let Some(manifold) = context.rigid_mut().filter(|_| first.or(second).is_some()) {
            for contact in manifold.solver_contacts.iter_mut() {
                contact.tangent_velocity =
                    get_velocity(first, contact.anchor1) - get_velocity(second, contact.anchor2);
            }
        }
    }

    pub fn restore_spins(&mut self, world: &mut PhysicsWorld) {
        let delta = world.integration_parameters.dt;
        for (handle, spin) in self.spins.drain(..) {
            let body = &mut world.bodies[handle];
            let rotation = (Quat::from_scaled_axis(spin * delta) * *body.rotation()).normalize();
            body.set_rotation(rotation, false);
            body.set_angvel(
                body.angvel() + spin / (1.0 + body.angular_damping() * delta),
                false,
            );
        }
    }
}

/// Returns true for a dynamic body that is one sphere around its origin, with no joint or locked axis.
fn is_free_ball(world: &PhysicsWorld, handle: RigidBodyHandle, body: &RigidBody) -> bool {
    let &[collider] = body.colliders() else {
        return false;
    };
    let collider = &world.colliders[collider];
    body.is_dynamic()
        && body.locked_axes().is_empty()
        && collider.shape().as_ball().is_some()
        && (collider.position_wrt_parent()).is_some_and(|offset| offset.translation == Vec3::ZERO)
        && world
            .impulse_joints
            .attached_joints(handle)
            .next()
            .is_none()
}
