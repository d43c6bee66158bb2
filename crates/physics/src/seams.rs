//! Stops dynamic bodies from catching on the seams between aligned colliders.
//!
//! A body rests slightly inside the floor, so it meets the side or the edge of the next tile. Such a
//! contact is replaced by one with the plane of the floor, unless the tile rises above that plane.

use camshaft_math::{DVec3, Vec3};
use rapier3d::{
    geometry::{Collider, ColliderHandle, ColliderSet, Ray},
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        partitioning::{Bvh, BvhWorkspace},
    },
    pipeline::{ActiveHooks, ContactModificationContext},
};

use crate::convex::Convex;

/// Surfaces whose heights differ by less than this are aligned, in metres.
const ALIGNMENT_TOLERANCE: f32 = 0.01;
/// Rapier creates contacts within this distance, in metres.
const CONTACT_DISTANCE: f32 = 0.025;
/// How far behind a contact an obstacle is tested for rising above the floor, in metres.
const OBSTACLE_PROBE_LENGTH: f32 = 0.1;
/// A contact with a lower speed along its normal is at rest, in metres a second.
const MAX_RESTING_SPEED: f32 = 0.02;

/// An index of the fixed and kinematic solids. Rapier's own is not accessible from a hook.
#[derive(Default)]
pub struct Seams {
    scenery: Bvh,
    workspace: BvhWorkspace,
    change_count: u32,
    neighbors: Vec<u32>,
    /// The unit vector opposite to gravity, or zero.
    pub up: Vec3,
}

impl Seams {
    /// Indexes a collider of the scenery, and enables the hook wherever it forms a seam.
    ///
    /// The hook turns off rapier's reuse of contacts, so isolated convex colliders do not get it.
    pub fn insert(&mut self, colliders: &mut ColliderSet, handle: ColliderHandle, bounds: Aabb) {
        let index = handle.into_raw_parts().0;
        (self.scenery).reinsert_or_update_with_change_detection(bounds, index, 0.0);
        self.neighbors.extend(self.scenery.intersect_aabb(&bounds));
        if self.neighbors.len() == 1 && colliders[handle].shape().is_convex() {
            self.neighbors.clear();
        }
        for index in self.neighbors.drain(..) {
            if let Some((collider, handle)) = colliders.get_unknown_gen(index)
                && collider.active_hooks().is_empty()
            {
                colliders[handle].set_active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
            }
        }
        self.count_change();
    }

    pub fn remove(&mut self, handle: ColliderHandle) {
        let index = handle.into_raw_parts().0;
        if self.scenery.leaf_node(index).is_some() {
            self.scenery.remove(index);
            self.count_change();
        }
    }

    /// Refits now and then, which also frees the nodes of removed leaves.
    fn count_change(&mut self) {
        self.change_count += 1;
        if self.change_count > 64 + self.scenery.leaf_count() / 2 {
            self.change_count = 0;
            self.scenery.refit(&mut self.workspace);
        }
    }

    /// Returns the normal and a point of a plane that `body` rests on, that contains or covers the
    /// contact `points` of `obstacle`, and that differs from the contact's `normal`.
    fn find_covering_plane(
        &self,
        colliders: &ColliderSet,
        (body, shape): (&Collider, &Convex),
        (obstacle, normal): (&Collider, Vec3),
        points: impl Iterator<Item = Vec3> + Clone,
    ) -> Option<(Vec3, Vec3)> {
        let region = body.compute_aabb().loosened(CONTACT_DISTANCE);
        let center = Convex::new_sphere(region.center().as_dvec3(), 0.0);
        let mut best: Option<(f64, Vec3, Vec3)> = None;
        for index in self.scenery.intersect_aabb(&region) {
            let Some((floor, _)) = colliders.get_unknown_gen(index) else {
                continue;
            };
            if !floor.collision_groups().test(body.collision_groups()) {
                continue;
            }
            Convex::visit_parts(floor.shared_shape(), floor.position(), &region, |part| {
                let closest = center.compute_separation(&part);
                let lowest = shape.get_support_point(-closest.normal);
                let gap = (lowest - closest.point).dot(closest.normal) as f32;
                let (up, origin) = (closest.normal.as_vec3(), closest.point.as_vec3());
                if best.is_none_or(|(distance, ..)| closest.distance < distance)
                    && (-2.0 * ALIGNMENT_TOLERANCE..CONTACT_DISTANCE).contains(&gap)
                    && (points.clone()).all(|point| (point - origin).dot(up) < ALIGNMENT_TOLERANCE)
                {
                    best = Some((closest.distance, up, origin));
                }
            });
        }
        let (_, up, origin) = best?;
        let outward = normal.reject_from_normalized(up);
        if outward.length() < 1e-3 {
            return None;
        }
        let outward = outward.normalize();
        let rises_above_plane = points.into_iter().any(|point| {
            let height = ALIGNMENT_TOLERANCE - (point - origin).dot(up);
            let ray = Ray::new(point + up * height + outward * CONTACT_DISTANCE, -outward);
            let length = CONTACT_DISTANCE + OBSTACLE_PROBE_LENGTH;
            (obstacle.shape()).intersects_ray(obstacle.position(), &ray, length)
        });
        (!rises_above_plane).then_some((up, origin))
    }

    /// Replaces a contact with a covered edge by one with the plane that covers it.
    pub fn correct_contacts(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let sides = [context.collider1, context.collider2].map(|handle| &colliders[handle]);
        let parents = sides.map(|collider| collider.parent().map(|parent| &bodies[parent]));
        let body_side = match parents.map(|body| body.is_some_and(|body| body.is_dynamic())) {
            [true, false] => 0,
            [false, true] => 1,
            _ => return,
        };
        let Some(manifold) = context.rigid_mut() else {
            return;
        };
        // The normal of a manifold points from its first side to its second.
        let sign = if body_side == 1 { 1.0 } else { -1.0 };
        let normal = *manifold.normal * sign;
        let get_velocity = |side: usize, point: Vec3| {
            parents[side].map_or(Vec3::ZERO, |body| body.velocity_at_point(point))
        };
        let is_resting = manifold.solver_contacts.iter().all(|contact| {
            let velocity = get_velocity(body_side, contact.anchor1)
                - get_velocity(1 - body_side, contact.anchor1);
            normal.dot(self.up) > 0.5
                && velocity.dot(normal).abs() < MAX_RESTING_SPEED
                && contact.dist > -ALIGNMENT_TOLERANCE
        });
        if is_resting {
            return;
        }

        let (body, obstacle) = (sides[body_side], sides[1 - body_side]);
        let shape = Convex::from_shape(body.shared_shape(), body.position());
        let points = (manifold.solver_contacts.iter())
            .map(|contact| [contact.anchor1, contact.anchor2][1 - body_side]);
        let Some((up, origin)) =
            self.find_covering_plane(colliders, (body, &shape), (obstacle, normal), points)
        else {
            return;
        };
        let lowest = shape.get_support_point(-DVec3::from(up)).as_vec3();
        for contact in manifold.solver_contacts.iter_mut() {
            let mut anchors = [contact.anchor1, contact.anchor2];
            if (anchors[body_side] - lowest).dot(up) > 5e-4 || shape.radius > 0.0 {
                anchors[body_side] = lowest;
            }
            contact.dist = (anchors[body_side] - origin).dot(up);
            anchors[1 - body_side] = anchors[body_side] - up * contact.dist;
            [contact.anchor1, contact.anchor2] = anchors;
        }
        *manifold.normal = up * sign;
    }
}
