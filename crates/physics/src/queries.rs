use camshaft_math::{Quat, Ray, Vec3};
use camshaft_scene::Entity;
use rapier3d::{
    geometry::{self as rapier, ColliderHandle},
    math::Pose,
    parry::query::ShapeCastOptions,
    pipeline::{QueryFilter, QueryFilterFlags, QueryPipeline},
};

use crate::{CollisionLayers, Physics, Primitive, collider::Tag};

/// Wide enough to keep a near plane of 0.1 m out of a wall at any usual field of view.
const CAMERA: Primitive = Primitive::Sphere { radius: 0.25 };

/// What a cast can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CastFilter {
    /// Only colliders on these layers.
    pub layers: CollisionLayers,
    /// An object to pass through, with all the colliders of its body.
    pub except: Option<Entity>,
    /// Whether triggers count.
    pub triggers: bool,
    /// Whether dynamic bodies count.
    pub dynamic: bool,
}

impl CastFilter {
    /// Everything but triggers.
    pub const SOLIDS: Self = Self {
        layers: CollisionLayers::ALL,
        except: None,
        triggers: false,
        dynamic: true,
    };

    /// Everything solid but one object.
    pub const fn except(entity: Entity) -> Self {
        Self {
            except: Some(entity),
            ..Self::SOLIDS
        }
    }

    /// Everything solid on some layers.
    pub const fn on(layers: CollisionLayers) -> Self {
        Self {
            layers,
            ..Self::SOLIDS
        }
    }
}

/// The first thing that a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The object that holds its `Body`, or its `Collider` if it has no body.
    pub entity: Entity,
    /// The object that holds the `Collider`.
    pub collider: Entity,
    /// How far the cast went.
    pub distance: f32,
    /// Where it touched, in the world.
    pub point: Vec3,
    /// The unit vector out of the surface there.
    pub normal: Vec3,
}

/// Casts see the scene as the last step or [`refresh`](Self::refresh) left it.
impl Physics {
    /// The first collider along a ray, within `distance`. One that holds the ray's origin is hit at once.
    pub fn cast_ray(&self, ray: Ray, distance: f32, filter: CastFilter) -> Option<CastHit> {
        if !is_sound(ray) {
            return None;
        }
        let probe = rapier::Ray::new(ray.origin, ray.direction);
        let (handle, hit) = self.search(
            filter,
            |_| true,
            |space| space.cast_ray_and_get_normal(&probe, distance.min(f32::MAX), true),
        )?;
        let normal = hit.normal.normalize_or(-ray.direction);
        Some(self.hit(
            handle,
            hit.time_of_impact,
            ray.at(hit.time_of_impact),
            normal,
        ))
    }

    /// The first collider that stops a shape, turned by `rotation`, whose centre slides along a ray.
    /// One that it starts in but is leaving does not stop it.
    pub fn cast_shape(
        &self,
        shape: Primitive,
        rotation: Quat,
        ray: Ray,
        distance: f32,
        filter: CastFilter,
    ) -> Option<CastHit> {
        self.cast_shape_where((shape, rotation), ray, distance, filter, |_| true)
    }

    /// Like [`cast_shape`](Self::cast_shape), but only against the colliders that pass `predicate`.
    fn cast_shape_where(
        &self,
        (shape, rotation): (Primitive, Quat),
        ray: Ray,
        distance: f32,
        filter: CastFilter,
        predicate: impl Fn(Tag) -> bool,
    ) -> Option<CastHit> {
        if !(shape.is_valid() && rotation.is_finite() && is_sound(ray)) {
            return None;
        }
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(distance.min(f32::MAX))
        };
        let start = Pose::from_parts(ray.origin, rotation);
        let (handle, hit) = self.search(filter, predicate, |space| {
            shape.lend(Vec3::ONE, |shape| {
                space.cast_shape(&start, ray.direction, shape, options)
            })
        })?;
        Some(self.hit(handle, hit.time_of_impact, hit.witness1, hit.normal1))
    }

    /// The objects that a shape overlaps, each once. Each is what [`CastHit::entity`] would be.
    pub fn overlaps(
        &self,
        shape: Primitive,
        position: Vec3,
        rotation: Quat,
        filter: CastFilter,
    ) -> Vec<Entity> {
        if !(shape.is_valid() && rotation.is_finite() && position.is_finite()) {
            return Vec::new();
        }
        let mut objects: Vec<Entity> = self.search(
            filter,
            |_| true,
            |space| {
                shape.lend(Vec3::ONE, |shape| {
                    let found = space.intersect_shape(Pose::from_parts(position, rotation), shape);
                    found
                        .map(|(_, collider)| Tag::of(collider).object)
                        .collect()
                })
            },
        );
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    /// How far from `target` a camera can be along `arm` without entering a wall, if less than `distance`.
    /// Dynamic bodies, characters and agents do not count, so that what passes by does not shake the
    /// view. The game loop calls it.
    #[doc(hidden)]
    pub fn camera_room(&self, arm: Ray, distance: f32, target: Entity) -> Option<f32> {
        let walls = CastFilter {
            dynamic: false,
            ..CastFilter::except(target)
        };
        let is_wall = |tag: Tag| !self.colliders.is_actor(tag.collider);
        let hit = self.cast_shape_where((CAMERA, Quat::IDENTITY), arm, distance, walls, is_wall)?;
        Some(hit.distance)
    }

    fn search<R>(
        &self,
        filter: CastFilter,
        predicate: impl Fn(Tag) -> bool,
        search: impl FnOnce(QueryPipeline) -> R,
    ) -> R {
        let admits = |_, collider: &rapier::Collider| {
            let tag = Tag::of(collider);
            collider.collision_groups().memberships.bits() & filter.layers.0 != 0
                && (filter.except).is_none_or(|skip| skip != tag.object && skip != tag.collider)
                && predicate(tag)
        };
        let mut flags = QueryFilterFlags::empty();
        flags.set(QueryFilterFlags::EXCLUDE_SENSORS, !filter.triggers);
        flags.set(QueryFilterFlags::EXCLUDE_DYNAMIC, !filter.dynamic);
        search((self.world).query_pipeline_with_filter(QueryFilter::from(flags).predicate(&admits)))
    }

    fn hit(&self, handle: ColliderHandle, distance: f32, point: Vec3, normal: Vec3) -> CastHit {
        let tag = Tag::of(&self.world.colliders[handle]);
        CastHit {
            entity: tag.object,
            collider: tag.collider,
            distance,
            point,
            normal,
        }
    }
}

fn is_sound(ray: Ray) -> bool {
    ray.origin.is_finite() && ray.direction.is_finite()
}
