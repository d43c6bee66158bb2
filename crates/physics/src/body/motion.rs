//! Predicts how a body moves in the coming step.

use camshaft_math::Vec3;
use rapier3d::{dynamics::RigidBody, math::Pose};

/// Returns the pose of `body` after `delta` seconds, if no force acts on it.
pub fn predict_pose(body: &RigidBody, delta: f32) -> Pose {
    match body.is_dynamic() && body.is_moving() {
        true => body.predict_position_using_velocity(delta),
        false => *body.next_position(),
    }
}

/// Returns the mean velocity, over the next `delta` seconds, of the body's material at `point`.
pub fn predict_point_velocity(body: &RigidBody, point: Vec3, delta: f32) -> Vec3 {
    let (pose, next_pose) = (body.position(), predict_pose(body, delta));
    let mut displacement = next_pose.translation - pose.translation;
    if next_pose.rotation != pose.rotation {
        let arm = point - pose.translation;
        displacement += next_pose.rotation * (pose.rotation.inverse() * arm) - arm;
    }
    displacement / delta
}

/// Returns the impulse along the unit vector `direction` that changes the speed at `point` by 1 m/s.
pub fn compute_effective_mass(body: &RigidBody, point: Vec3, direction: Vec3) -> f32 {
    let properties = body.mass_properties();
    let arm = (point - body.center_of_mass()).cross(direction);
    let inverse_mass =
        properties.local_mprops.inv_mass + arm.dot(properties.effective_world_inv_inertia * arm);
    if inverse_mass > 0.0 {
        inverse_mass.recip()
    } else {
        0.0
    }
}
