//! Collects the convex parts of the colliders around a character.

use camshaft_math::{DVec3, Vec3};
use rapier3d::{
    dynamics::RigidBodyType, geometry::ColliderHandle, parry::bounding_volume::Aabb,
    pipeline::PhysicsWorld,
};

use crate::{body::predict_pose, convex::Convex};

/// One convex part of a collider, at the pose that it will have at the end of the step.
pub struct Obstacle {
    pub shape: Convex,
    pub collider: ColliderHandle,
    pub body_type: RigidBodyType,
    /// A dynamic body with less mass than the character. It is pushed, and never climbed as a step.
    pub is_light: bool,
}

/// Replaces `obstacles` with the parts within `margin` of `shape` that block the collider `own_handle`.
pub fn collect_obstacles(
    obstacles: &mut Vec<Obstacle>,
    world: &PhysicsWorld,
    (own_handle, shape): (ColliderHandle, &Convex),
    margin: Vec3,
    mass: f32,
) {
    obstacles.clear();
    let own = &world.colliders[own_handle];
    let [min, max] = shape.get_bounds().map(DVec3::as_vec3);
    let region = Aabb::new(min - margin, max + margin);
    for (handle, collider) in world.intersect_aabb_conservative(region, Default::default()) {
        if collider.is_sensor()
            || collider.parent() == own.parent()
            || !collider.collision_groups().test(own.collision_groups())
        {
            continue;
        }
        let body = collider.parent().map(|parent| &world.bodies[parent]);
        let pose = match body.zip(collider.position_wrt_parent()) {
            Some((body, offset)) => predict_pose(body, world.integration_parameters.dt) * offset,
            None => *collider.position(),
        };
        Convex::visit_parts(collider.shared_shape(), &pose, &region, |shape| {
            obstacles.push(Obstacle {
                shape,
                collider: handle,
                body_type: body.map_or(RigidBodyType::Fixed, |body| body.body_type()),
                is_light: body.is_some_and(|body| body.is_dynamic() && body.mass() < mass),
            });
        });
    }
}
