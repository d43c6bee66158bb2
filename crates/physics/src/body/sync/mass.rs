//! Derives the mass and the thickness of bodies from their colliders.

use camshaft_math::Vec3;
use rapier3d::{
    dynamics::{MassProperties, RigidBodyHandle},
    math::Pose,
    parry::bounding_volume::{Aabb, BoundingVolume},
    pipeline::PhysicsWorld,
};

use super::{Bodies, get_index};

/// The mass of a dynamic body whose colliders have none, in kilograms.
const DEFAULT_MASS: f32 = 1.0;

impl Bodies {
    /// Records that a collider of `handle` was added, removed or changed.
    pub fn mark_reshaped(&mut self, handle: Option<RigidBodyHandle>) {
        if handle.is_some() && handle != self.reshaped.last().copied() {
            self.reshaped.extend(handle);
        }
    }

    /// Recomputes the mass and the thickness of the bodies whose colliders changed.
    pub fn sync_masses(&mut self, world: &mut PhysicsWorld) {
        self.reshaped
            .sort_unstable_by_key(|handle| handle.into_raw_parts());
        self.reshaped.dedup();
        for handle in self.reshaped.drain(..) {
            let Some(body) = world.bodies.get_mut(handle) else {
                continue;
            };
            let (mut bounds, mut thickness) = (Aabb::new_invalid(), f32::INFINITY);
            let mut properties = MassProperties::default();
            for collider in body
                .colliders()
                .iter()
                .map(|&collider| &world.colliders[collider])
            {
                let offset = collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
                let local_bounds = collider.shape().compute_local_aabb();
                bounds.merge(&local_bounds.transform_by(offset));
                thickness = thickness.min(local_bounds.half_extents().min_element());
                if body.is_dynamic() {
                    properties += collider.mass_properties().transform_by(offset);
                }
            }
            self.sweep_states[get_index(handle)].thickness = thickness;
            if body.is_dynamic() {
                if body.colliders().is_empty() {
                    bounds = Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.5));
                }
                body.set_additional_mass_properties(
                    compute_missing_mass(properties, bounds),
                    false,
                );
                body.recompute_mass_properties_from_colliders(&world.colliders);
            }
        }
    }
}

/// Returns what must be added to `properties` for a body to fall and rotate: the mass and inertia of
/// a box of size `bounds`, if its colliders are triggers, massless or flat.
fn compute_missing_mass(properties: MassProperties, bounds: Aabb) -> MassProperties {
    let half_extents = bounds.half_extents().max(Vec3::splat(0.01));
    let mut cuboid = MassProperties::from_cuboid(1.0, half_extents);
    if properties.mass() < 1e-9 {
        cuboid.set_mass(DEFAULT_MASS, true);
    } else if properties.principal_inertia().min_element() <= 0.0 {
        cuboid.set_mass(properties.mass(), true);
        cuboid.set_mass(0.0, false);
    } else {
        return MassProperties::default();
    }
    cuboid.transform_by(&Pose::from_translation(bounds.center()))
}
