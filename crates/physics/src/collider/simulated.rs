//! Creates, configures and indexes one of rapier's colliders.

use rapier3d::{
    dynamics::CoefficientCombineRule,
    geometry::{
        self as rapier, ActiveCollisionTypes, ColliderBuilder, ColliderHandle, Group,
        InteractionGroups, SharedShape,
    },
    parry::bounding_volume::{Aabb, BoundingVolume},
    pipeline::{ActiveEvents, PhysicsWorld},
};

use super::Collider;
use crate::physics::same_pose;

/// That of wood, in kilograms a cubic metre.
const DEFAULT_DENSITY: f32 = 500.0;

/// Returns true for a solid that no force moves.
pub fn is_scenery(world: &PhysicsWorld, collider: &rapier::Collider) -> bool {
    let body = collider
        .parent()
        .and_then(|parent| world.bodies.get(parent));
    !collider.is_sensor() && body.is_none_or(|body| !body.is_dynamic())
}

pub fn insert_collider(
    world: &mut PhysicsWorld,
    shape: SharedShape,
    settings: &Collider,
) -> ColliderHandle {
    let mut collider = ColliderBuilder::new(shape)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .build();
    configure(&mut collider, settings);
    world.colliders.insert(collider)
}

/// Lets casts, wheels and characters find a collider before the next step. Returns its bounds, which
/// cover the coming motion of a kinematic body, if they are finite.
pub fn update_broad_phase(world: &mut PhysicsWorld, handle: ColliderHandle) -> Option<Aabb> {
    let collider = &world.colliders[handle];
    let mut next_pose = *collider.position();
    if let Some((parent, offset)) = collider.parent().zip(collider.position_wrt_parent()) {
        let pose = world.bodies[parent].position() * offset;
        next_pose = world.bodies[parent].next_position() * offset;
        if !same_pose(collider.position(), &pose) {
            world.colliders[handle].set_position(pose);
        }
    }
    let parameters = &world.integration_parameters;
    let bounds = (world.colliders[handle].compute_swept_aabb(&next_pose))
        .loosened(parameters.prediction_distance() / 2.0);
    (bounds.mins.is_finite() && bounds.maxs.is_finite()).then(|| {
        world.broad_phase.set_aabb(parameters, handle, bounds);
        bounds
    })
}

pub fn configure(collider: &mut rapier::Collider, settings: &Collider) {
    match settings.mass {
        Some(mass) => collider.set_mass(mass),
        None => collider.set_density(if settings.trigger {
            0.0
        } else {
            DEFAULT_DENSITY
        }),
    }
    collider.set_friction(settings.friction);
    collider.set_restitution(settings.bounce);
    collider.set_sensor(settings.trigger);
    // A trigger also notices characters and other kinematic bodies.
    collider.set_active_collision_types(if settings.trigger {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        ActiveCollisionTypes::default()
    });
    let groups = InteractionGroups::all()
        .with_memberships(Group::from_bits_retain(settings.layers.0))
        .with_filter(Group::from_bits_retain(settings.touches.0));
    collider.set_collision_groups(groups);
}
