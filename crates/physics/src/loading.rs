//! Holds bodies in place while they could fall through a collider whose shape is not ready.
//!
//! The extent of a model is unknown until it loads. So while scenery loads, nothing starts to fall,
//! and nothing keeps falling unless a collider that is ready lies below it.

use camshaft_math::Vec3;
use foldhash::HashSet;
use rapier3d::{
    dynamics::{LockedAxes, RigidBody, RigidBodyHandle},
    geometry::{Collider, ColliderHandle, Ray},
    pipeline::{PhysicsWorld, QueryFilter, QueryFilterFlags},
};

#[derive(Default)]
pub struct Holds {
    /// The bodies to hold in the next step.
    requests: Vec<RigidBodyHandle>,
    /// The bodies that are held in this step, or were in the last.
    held: HashSet<RigidBodyHandle>,
    /// `Some` while scenery loads: the bodies that were added as the load began. They belong to the
    /// level or to a restored save, so their floor may be missing whatever their velocity.
    level_bodies: Option<HashSet<RigidBodyHandle>>,
    /// The locks, linear velocity and angular velocity to restore after the step.
    saved_states: Vec<(RigidBodyHandle, LockedAxes, Vec3, Vec3)>,
}

impl Holds {
    pub fn request_hold(&mut self, handle: RigidBodyHandle) {
        self.requests.push(handle);
    }

    pub fn was_held(&self, handle: RigidBodyHandle) -> bool {
        self.held.contains(&handle)
    }

    /// Locks the requested bodies and, if `is_level_loading`, those that could fall through the level.
    /// `added_bodies` are those for which this is the first step.
    pub fn lock_bodies(
        &mut self,
        world: &mut PhysicsWorld,
        is_level_loading: bool,
        added_bodies: impl Iterator<Item = RigidBodyHandle>,
    ) {
        if is_level_loading {
            let level_bodies = self
                .level_bodies
                .get_or_insert_with(|| added_bodies.collect());
            let is_at_risk = |&(handle, body): &(RigidBodyHandle, &RigidBody)| {
                let falls_safely = || {
                    body.is_moving()
                        && !level_bodies.contains(&handle)
                        && has_floor_below(world, handle)
                };
                body.is_dynamic()
                    && !body.is_sleeping()
                    && !is_supported(world, body)
                    && !falls_safely()
            };
            self.requests.extend(
                world
                    .bodies
                    .iter()
                    .filter(is_at_risk)
                    .map(|(handle, _)| handle),
            );
        } else {
            self.level_bodies = None;
        }
        self.held.clear();
        for handle in self.requests.drain(..) {
            if let Some(body) = world
                .bodies
                .get_mut(handle)
                .filter(|body| body.is_dynamic())
                && self.held.insert(handle)
            {
                (self.saved_states).push((
                    handle,
                    body.locked_axes(),
                    body.linvel(),
                    body.angvel(),
                ));
                body.set_locked_axes(LockedAxes::all(), false);
                body.set_linvel(Vec3::ZERO, false);
                body.set_angvel(Vec3::ZERO, false);
                // A held body is still, but must not fall asleep in mid-air.
                body.activation_mut().time_since_can_sleep = 0.0;
            }
        }
    }

    pub fn unlock_bodies(&mut self, world: &mut PhysicsWorld) {
        for (handle, locked_axes, velocity, spin) in self.saved_states.drain(..) {
            let body = &mut world.bodies[handle];
            body.set_locked_axes(locked_axes, false);
            body.set_linvel(velocity, false);
            body.set_angvel(spin, false);
        }
    }
}

/// Returns true if the body rests on a fixed or kinematic collider that is at most 60 degrees steep.
fn is_supported(world: &PhysicsWorld, body: &RigidBody) -> bool {
    let up = -(world.gravity * body.gravity_scale()).normalize_or_zero();
    let is_scenery = |collider: ColliderHandle| {
        let parent = world.colliders.get(collider).and_then(Collider::parent);
        parent.is_none_or(|parent| !world.bodies[parent].is_dynamic())
    };
    (body.colliders().iter())
        .flat_map(|&collider| world.contact_pairs_with(collider))
        .filter(|pair| pair.has_any_active_contact())
        .any(|pair| {
            let manifolds = pair.solver_manifolds().iter();
            manifolds
                .filter(|manifold| !manifold.data.solver_contacts.is_empty())
                .any(|manifold| {
                    // The normal points from the first collider to the second.
                    let normal_up = manifold.data.normal.dot(up);
                    is_scenery(pair.collider1) && normal_up > 0.5
                        || is_scenery(pair.collider2) && normal_up < -0.5
                })
        })
}

/// Returns true if a fixed or kinematic solid is in the direction in which the body falls, or if it
/// does not fall.
pub fn has_floor_below(world: &PhysicsWorld, handle: RigidBodyHandle) -> bool {
    let body = &world.bodies[handle];
    let Some(direction) = (world.gravity * body.gravity_scale()).try_normalize() else {
        return true;
    };
    let own = body.colliders().first().map(|&own| &world.colliders[own]);
    let flags = QueryFilterFlags::EXCLUDE_SENSORS | QueryFilterFlags::EXCLUDE_DYNAMIC;
    let filter = QueryFilter {
        groups: own.map(Collider::collision_groups),
        ..QueryFilter::from(flags).exclude_rigid_body(handle)
    };
    let origin = own.map_or(body.translation(), |own| own.compute_aabb().center());
    let ray = Ray::new(origin, direction);
    world.cast_ray(&ray, f32::MAX, true, filter).is_some()
}
