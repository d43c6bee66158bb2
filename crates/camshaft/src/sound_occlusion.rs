//! Decides which colliders occlude a sound.

use camshaft_audio::OcclusionRay;
use camshaft_math::{Ray, Vec3};
use camshaft_physics::{Body, BodyKind, CastFilter, CastHit, Character, CollisionLayers, Physics};
use camshaft_scene::{Camera, Entity, Rig, Scene};

/// In metres: a sound this near to a surface, such as a footstep or an impact, is on it.
const SURFACE_TOLERANCE: f32 = 0.05;
/// In metres: within this distance of an emitter, the static colliders of its ancestors are its
/// housing. Beyond it they are the level that it is in.
const HOUSING_RADIUS: f32 = 1.0;
/// In metres: how far a ray advances through overlapping colliders that do not occlude.
const OVERLAP_STEP: f32 = 0.25;
/// A ray that passes through this many colliders that do not occlude counts as clear.
const MAX_CAST_COUNT: usize = 16;

/// Returns the point at which `segment` first hits a collider that occludes.
pub(crate) fn find_obstacle(
    physics: &Physics,
    scene: &Scene,
    segment: &OcclusionRay,
) -> Option<Vec3> {
    let mut ray = Ray::new(segment.start, segment.end - segment.start);
    let mut remaining_distance = segment.start.distance(segment.end);
    let mut filter = CastFilter::on(CollisionLayers(segment.layers));
    for _ in 0..MAX_CAST_COUNT {
        let hit = physics.cast_ray(ray, remaining_distance, filter)?;
        if !(scene.has::<Character>(hit.entity)
            || is_part_of_listener(scene, segment, &hit)
            || is_part_of_emitter(scene, segment, &hit)
            || is_touching_source(physics, segment, &hit))
        {
            return Some(hit.point);
        }
        // A filter excludes one object, so two that overlap would be hit in turn without progress.
        let is_overlap = hit.distance == 0.0 && filter.except.is_some();
        let distance = if is_overlap {
            OVERLAP_STEP
        } else {
            hit.distance
        };
        filter.except = Some(hit.collider);
        ray.origin = ray.at(distance);
        remaining_distance -= distance;
        if remaining_distance <= 0.0 {
            break;
        }
    }
    None
}

/// Returns true if the collider contains the listener, or belongs to it or to its camera's target.
fn is_part_of_listener(scene: &Scene, segment: &OcclusionRay, hit: &CastHit) -> bool {
    let camera = segment
        .listener
        .and_then(|listener| scene.get::<Camera>(listener).ok());
    let camera_target = camera.and_then(|camera| match &camera.rig {
        Rig::FirstPerson(rig) => Some(rig.body),
        Rig::ThirdPerson(rig) => Some(rig.target),
        _ => None,
    });
    let mut owners = segment.listener.into_iter().chain(camera_target);
    hit.point == segment.listener_position || owners.any(|owner| is_attached(scene, owner, hit))
}

fn is_part_of_emitter(scene: &Scene, segment: &OcclusionRay, hit: &CastHit) -> bool {
    segment.emitter.is_some_and(|emitter| {
        let is_near = hit.point.distance(segment.source_position) < HOUSING_RADIUS;
        is_attached(scene, emitter, hit) || (is_near && is_within(scene, emitter, hit.entity))
    })
}

/// Returns true if `segment` ends at a sound that is on the surface hit, or inside its collider.
fn is_touching_source(physics: &Physics, segment: &OcclusionRay, hit: &CastHit) -> bool {
    let is_inside = || {
        // Offset, so that a sound on the far surface of a wall is outside it.
        let probe = Ray::new(segment.end - hit.normal * SURFACE_TOLERANCE, hit.normal);
        let container =
            physics.cast_ray(probe, 1e-4, CastFilter::on(CollisionLayers(segment.layers)));
        container.is_some_and(|container| container.collider == hit.collider)
    };
    let depth = (hit.point - segment.end).dot(hit.normal).abs();
    segment.end == segment.source_position && (depth < SURFACE_TOLERANCE || is_inside())
}

/// Returns true if the collider is on `owner`, on a descendant, or on a moving body that carries it.
fn is_attached(scene: &Scene, owner: Entity, hit: &CastHit) -> bool {
    let is_moving = (scene.get::<Body>(hit.entity)).is_ok_and(|body| body.kind != BodyKind::Fixed);
    is_within(scene, hit.collider, owner) || (is_moving && is_within(scene, owner, hit.entity))
}

/// Returns true if `entity` is `root` or one of its descendants.
fn is_within(scene: &Scene, entity: Entity, root: Entity) -> bool {
    entity == root || scene.ancestors(entity).any(|ancestor| ancestor == root)
}
