//! Continuous collision detection: after the solver, moves fast bodies back to their first impact.
//!
//! The next step then finds an ordinary contact. This replaces rapier's, which lets a body pass through
//! moving ones and stops it at each seam of a floor.

use camshaft_math::{DVec3, Vec3};
use rapier3d::{
    dynamics::{RigidBody, RigidBodyHandle},
    geometry::{Collider, ColliderHandle},
    math::Pose,
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::intersection_test,
    },
    pipeline::PhysicsWorld,
};

use crate::{
    Contact,
    body::Bodies,
    collider::{Tag, update_broad_phase},
    contacts::Contacts,
    convex::Convex,
};

/// A swept shape is eroded by at most this, in metres, so that it passes over the surface that it
/// rests on. It is the distance at which rapier creates contacts.
const MAX_EROSION: f32 = 0.02;
/// Ordinary contacts handle shorter motions, in metres.
const MIN_SWEEP_LENGTH: f32 = 0.01;

#[derive(Default)]
pub struct Sweeps {
    fast_bodies: Vec<(RigidBodyHandle, Vec3)>,
    corrections: Vec<Correction>,
    /// The triggers that one body's sweep met: the fraction, its collider and the other one.
    trigger_hits: Vec<(f32, [ColliderHandle; 2])>,
    crossings: Vec<[ColliderHandle; 2]>,
}

struct Correction {
    body: RigidBodyHandle,
    fraction: f32,
    offset: Vec3,
    /// Whether the offset may take the body off the path that was swept.
    leaves_path: bool,
}

struct SweepHit {
    fraction: f32,
    other: Option<RigidBodyHandle>,
}

impl Sweeps {
    pub fn resolve(&mut self, world: &mut PhysicsWorld, bodies: &Bodies, contacts: &mut Contacts) {
        // The range of all displacements bounds where another body may have come from.
        let mut range = Aabb::new(Vec3::ZERO, Vec3::ZERO);
        self.fast_bodies.clear();
        for (handle, body) in world.active_bodies() {
            let displacement = get_displacement(bodies, handle, body);
            if displacement.length() > get_min_sweep_length(bodies, handle, body) {
                self.fast_bodies.push((handle, displacement));
                range.take_point(displacement);
            }
        }
        for index in 0..self.fast_bodies.len() {
            let (handle, displacement) = self.fast_bodies[index];
            // Of two fast bodies, the faster one finds the other.
            let reach = Vec3::splat(displacement.length());
            let others = Aabb::new(range.mins.max(-reach), range.maxs.min(reach));
            let hit = self.sweep_body(world, bodies, (handle, displacement), Some(others));
            let fraction = hit.as_ref().map_or(1.0, |hit| hit.fraction);
            for (_, [own, other]) in (self.trigger_hits.drain(..)).filter(|hit| hit.0 < fraction) {
                if !self.crossings.contains(&[other, own]) {
                    self.crossings.push([own, other]);
                }
            }
            if let Some(hit) = hit {
                self.add_corrections(world, bodies, (handle, displacement), hit);
            }
        }
        self.apply_corrections(world, bodies);
        self.report_crossings(world, bodies, contacts);
    }

    /// Rewinds both bodies to the impact in the frame of their centre of mass, so that a light body
    /// does not interrupt the motion of a heavy one.
    fn add_corrections(
        &mut self,
        world: &PhysicsWorld,
        bodies: &Bodies,
        (handle, displacement): (RigidBodyHandle, Vec3),
        SweepHit { fraction, other }: SweepHit,
    ) {
        let get_inverse_mass =
            |body: &RigidBody| body.mass_properties().effective_inv_mass.max_element();
        let own_inverse_mass = get_inverse_mass(&world.bodies[handle]);
        let (other_inverse_mass, other_displacement) = other.map_or((0.0, Vec3::ZERO), |other| {
            let body = &world.bodies[other];
            (
                get_inverse_mass(body),
                get_displacement(bodies, other, body),
            )
        });
        let overshoot = (displacement - other_displacement) * (1.0 - fraction);
        let total = own_inverse_mass + other_inverse_mass;
        for (body, share) in [
            (Some(handle), -own_inverse_mass),
            (other, other_inverse_mass),
        ] {
            if let Some(body) = body.filter(|_| share != 0.0) {
                self.corrections.push(Correction {
                    body,
                    fraction,
                    offset: overshoot * share / total,
                    leaves_path: body != handle || other_displacement != Vec3::ZERO,
                });
            }
        }
    }

    fn apply_corrections(&mut self, world: &mut PhysicsWorld, bodies: &Bodies) {
        let mut corrections = std::mem::take(&mut self.corrections);
        let get_key = |correction: &Correction| {
            (
                correction.body.into_raw_parts(),
                correction.fraction.to_bits(),
            )
        };
        corrections.sort_unstable_by_key(get_key);
        corrections.dedup_by_key(|correction| correction.body);
        for Correction {
            body,
            offset,
            leaves_path,
            ..
        } in corrections.drain(..)
        {
            translate_body(world, body, offset);
            if leaves_path {
                let displacement = get_displacement(bodies, body, &world.bodies[body]);
                if let Some(hit) = self.sweep_body(world, bodies, (body, displacement), None) {
                    translate_body(world, body, displacement * (hit.fraction - 1.0));
                }
                self.trigger_hits.clear();
            }
        }
        self.corrections = corrections;
    }

    /// Reports the triggers that were entered and left within the step.
    fn report_crossings(&mut self, world: &PhysicsWorld, bodies: &Bodies, contacts: &mut Contacts) {
        for handles in self.crossings.drain(..) {
            let [own, other] = handles.map(|handle| &world.colliders[handle]);
            let get_start_pose = |collider: &Collider| {
                let state = collider
                    .parent()
                    .and_then(|body| bodies.get_sweep_state(body));
                (state.zip(collider.position_wrt_parent()))
                    .map_or(*collider.position(), |(state, offset)| state.start * offset)
            };
            let intersect = |own_pose: &Pose, other_pose: &Pose| {
                intersection_test(own_pose, own.shape(), other_pose, other.shape())
                    .is_ok_and(|result| result.intersecting)
            };
            if !intersect(&get_start_pose(own), &get_start_pose(other))
                && !intersect(own.position(), other.position())
            {
                let contact = Contact::new(true, [own, other].map(Tag::of), true);
                contacts.push(contact);
                contacts.push(contact.to_ended());
            }
        }
    }

    /// Returns the first solid that a body met on the way to its current pose. `others` bounds the
    /// displacements of other bodies; with `None`, only fixed colliders are tested.
    fn sweep_body(
        &mut self,
        world: &PhysicsWorld,
        bodies: &Bodies,
        (handle, displacement): (RigidBodyHandle, Vec3),
        others: Option<Aabb>,
    ) -> Option<SweepHit> {
        let body = &world.bodies[handle];
        let min_length = get_min_sweep_length(bodies, handle, body);
        let range = others.unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
        let mut first_hit: Option<SweepHit> = None;
        for &own_handle in body.colliders() {
            let own = &world.colliders[own_handle];
            let bounds = own.compute_aabb();
            let region = bounds.merged(&Aabb::new(
                bounds.mins + range.mins - displacement,
                bounds.maxs + range.maxs - displacement,
            ));
            for (other_handle, other) in
                world.intersect_aabb_conservative(region, Default::default())
            {
                if other.parent() == Some(handle) {
                    continue;
                }
                let other_body = other.parent().map(|parent| (parent, &world.bodies[parent]));
                let motion = displacement
                    - other_body.map_or(Vec3::ZERO, |(parent, body)| {
                        get_displacement(bodies, parent, body)
                    });
                let is_trigger = own.is_sensor() || other.is_sensor();
                let is_other_dynamic = other_body.is_some_and(|(_, body)| body.is_dynamic());
                if motion.length() <= min_length
                    || !(is_trigger || body.is_dynamic() || is_other_dynamic)
                    || others.is_none() && other_body.is_some_and(|(_, body)| !body.is_fixed())
                    || !own.collision_groups().test(other.collision_groups())
                    || other_body
                        .is_some_and(|(parent, _)| are_contacts_disabled(world, handle, parent))
                {
                    continue;
                }
                let min_depth = if is_trigger { 0.0 } else { min_length };
                let Some(fraction) = sweep_collider(own, motion, other, min_depth) else {
                    continue;
                };
                if is_trigger {
                    self.trigger_hits
                        .push((fraction, [own_handle, other_handle]));
                } else if first_hit.as_ref().is_none_or(|hit| fraction < hit.fraction) {
                    let other = other.parent();
                    first_hit = Some(SweepHit { fraction, other });
                }
            }
        }
        first_hit
    }
}

/// Returns the fraction of `motion` at which `own`, which has already moved by it, met `other`. An
/// impact counts if the rest of the motion goes deeper than `min_depth`.
fn sweep_collider(own: &Collider, motion: Vec3, other: &Collider, min_depth: f32) -> Option<f32> {
    let bounds = own.compute_aabb();
    let path = bounds.merged(&bounds.translated(-motion));
    let motion = motion.as_dvec3();
    let thickness = own
        .shape()
        .compute_local_aabb()
        .half_extents()
        .min_element();
    let erosion = f64::from(MAX_EROSION.min(thickness / 4.0));
    let mut first_fraction: Option<f64> = None;
    let mut sweep_part = |mut part: Convex| {
        part.position -= motion;
        let eroded = part.erode(erosion);
        Convex::visit_parts(other.shared_shape(), other.position(), &path, |obstacle| {
            let mut impact = eroded.cast(motion, &obstacle);
            // A shape that starts in the obstacle may move until its core reaches it.
            if impact.is_some_and(|impact| impact.fraction == 0.0) {
                let [min, max] = part.get_bounds();
                let core = Convex::new_sphere(min.midpoint(max), 0.5 * f64::from(thickness));
                impact = (core.cast(motion, &obstacle)).filter(|impact| impact.fraction > 0.0);
            }
            let Some(impact) = impact else {
                return;
            };
            let approach = -motion.dot(impact.separation.normal);
            if approach * (1.0 - impact.fraction) + erosion > f64::from(min_depth) {
                let fraction = (impact.fraction - 0.75 * erosion / approach).max(0.0);
                first_fraction = Some(first_fraction.map_or(fraction, |first| first.min(fraction)));
            }
        });
    };
    if own.shape().as_support_map().is_some() || own.shape().as_compound().is_some() {
        Convex::visit_parts(own.shared_shape(), own.position(), &bounds, sweep_part);
    } else {
        let center: DVec3 = bounds.center().as_dvec3();
        sweep_part(Convex::new_sphere(center, thickness.into()));
    }
    first_fraction.map(|fraction| fraction as f32)
}

/// Returns how far the centre of mass has moved in this step.
fn get_displacement(bodies: &Bodies, handle: RigidBodyHandle, body: &RigidBody) -> Vec3 {
    let center = body.local_center_of_mass();
    (bodies.get_sweep_state(handle)).map_or(Vec3::ZERO, |state| {
        body.position() * center - state.start * center
    })
}

fn get_min_sweep_length(bodies: &Bodies, handle: RigidBodyHandle, body: &RigidBody) -> f32 {
    let thickness = (bodies.get_sweep_state(handle)).map_or(f32::INFINITY, |state| state.thickness);
    MIN_SWEEP_LENGTH.max(if body.is_ccd_enabled() {
        0.0
    } else {
        thickness / 2.0
    })
}

fn are_contacts_disabled(
    world: &PhysicsWorld,
    first: RigidBodyHandle,
    second: RigidBodyHandle,
) -> bool {
    (world.impulse_joints.joints_between(first, second))
        .any(|(_, joint)| !joint.data.contacts_enabled)
}

fn translate_body(world: &mut PhysicsWorld, handle: RigidBodyHandle, offset: Vec3) {
    let body = &mut world.bodies[handle];
    body.set_position(
        Pose::from_parts(body.translation() + offset, *body.rotation()),
        true,
    );
    world.wake_up(handle, true);
    for index in 0..world.bodies[handle].colliders().len() {
        update_broad_phase(world, world.bodies[handle].colliders()[index]);
    }
}
