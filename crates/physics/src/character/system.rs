//! Steps the characters that are awake, and wakes those whose surroundings change.

use camshaft_math::{DVec3, Quat, Vec3};
use camshaft_scene::{Entity, Scene, Watch, Without};
use foldhash::HashMap;
use rapier3d::{
    dynamics::RigidBodyHandle,
    geometry::ColliderHandle,
    math::Pose,
    parry::bounding_volume::{Aabb, BoundingVolume},
    pipeline::PhysicsWorld,
};

use super::{
    Character,
    contacts::{Impulse, TouchedSurfaces, collect_impulses},
    controller::{Controller, Hit},
    motion::{MotionInput, integrate_motion},
    obstacles::{Obstacle, collect_obstacles},
};
use crate::{
    Body, Collider,
    body::{Bodies, predict_point_velocity, predict_pose, write_pose},
    collider::{Colliders, SyncContext, Tag},
    contacts::Contacts,
    convex::Convex,
    error::{Faults, Outcome, are_amounts, require},
    loading::has_floor_below,
};

/// The gap that a character keeps from every obstacle, in metres.
const SKIN: f64 = 0.01;
/// The edges of a box, cylinder or hull are rounded by this, in metres. On a sharp edge, a bump of a
/// millimetre has the normal of a wall.
const EDGE_RADIUS: f64 = 0.06;
/// How far beyond its shape and its motion the probes of a character reach, in metres.
const PROBE_REACH: f32 = 0.45;
/// Smaller displacements are rounding errors, in metres.
const MIN_DISPLACEMENT: f64 = 2e-5;

#[derive(Default)]
pub struct Characters {
    watch: Watch<Character>,
    states: HashMap<Entity, State>,
    awake: Vec<Entity>,
    obstacles: Vec<Obstacle>,
    wall_hits: Vec<Hit>,
    impulses: Vec<Impulse>,
}

/// What is derived from a character in one step for the next.
#[derive(Default)]
struct State {
    /// While it sleeps, the component as it fell asleep.
    sleeping_value: Option<Character>,
    /// False until the first step after it is spawned or teleported.
    is_settled: bool,
    ground_collider: Option<ColliderHandle>,
    /// The height of the ground relative to the position of the shape.
    ground_height: Option<f64>,
    surfaces: TouchedSurfaces,
}

/// The parts of the simulation that characters read and write.
pub struct StepContext<'a> {
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a mut Bodies,
    pub colliders: &'a mut Colliders,
    pub contacts: &'a mut Contacts,
    /// Whether any scenery is waiting for its shape.
    pub is_level_loading: bool,
}

impl Characters {
    /// Tracks added, changed and removed characters, and gives them the components that they lack.
    pub fn sync(&mut self, scene: &mut Scene, colliders: &mut Colliders, contacts: &mut Contacts) {
        for entity in scene.entities_with::<(&Character, Without<Body>)>() {
            scene.add(entity, Body::kinematic()).ok();
        }
        for entity in scene.entities_with::<(&Character, Without<Collider>)>() {
            let capsule = Collider::capsule(0.35, 1.8).at(0.0, 0.9, 0.0);
            scene.add(entity, capsule).ok();
        }
        self.watch.update(scene);
        for &entity in &self.watch.removed {
            if let Some(mut state) = self.states.remove(&entity) {
                state.surfaces.clear(contacts);
            }
            colliders.invalidate(entity);
        }
        if !self.watch.removed.is_empty() {
            self.awake.retain(|entity| self.states.contains_key(entity));
        }
        for &entity in &self.watch.added {
            self.states.insert(entity, State::default());
            self.awake.push(entity);
            colliders.invalidate(entity);
        }
        for index in 0..self.watch.changed.len() {
            let entity = self.watch.changed[index];
            if self.states[&entity].sleeping_value.as_ref() != scene.get(entity).ok() {
                self.wake(entity);
            }
        }
    }

    /// Wakes the characters that the game moved, and those near the `changed_regions` of the world.
    pub fn wake_disturbed(
        &mut self,
        scene: &mut Scene,
        world: &PhysicsWorld,
        (moved, teleport_count): (&[Entity], u64),
        changed_regions: &[Aabb],
    ) {
        if self.states.is_empty() {
            return;
        }
        for &entity in moved {
            self.wake(entity);
            if let Some(state) = self.states.get_mut(&entity)
                && scene.is_teleported_since(entity, teleport_count)
                && let Ok(character) = scene.get_mut::<Character>(entity)
            {
                character.clear_ground();
                (state.is_settled, state.ground_collider) = (false, None);
            }
        }
        for region in changed_regions {
            if self.awake.len() == self.states.len() {
                break;
            }
            let region = region.loosened(0.05);
            for (_, collider) in world.intersect_aabb_conservative(region, Default::default()) {
                self.wake(Tag::of(collider).collider);
            }
        }
    }

    fn wake(&mut self, entity: Entity) {
        if (self.states.get_mut(&entity)).is_some_and(|state| state.sleeping_value.take().is_some())
        {
            self.awake.push(entity);
        }
    }

    pub fn awake_count(&self) -> usize {
        self.awake.len()
    }

    pub fn step(&mut self, scene: &mut Scene, cx: &mut StepContext, faults: &mut Faults) {
        let mut awake = std::mem::take(&mut self.awake);
        awake.sort_unstable_by_key(|entity| entity.slot());
        // All riders are carried first, so that those on one platform do not collide on the way.
        for &entity in &awake {
            let outcome = self.prepare(scene, entity, cx);
            faults.note(scene, entity, outcome);
        }
        for &entity in &awake {
            let outcome = self.move_character(scene, entity, cx);
            faults.note(scene, entity, outcome);
        }
        awake.retain(|entity| self.states[entity].sleeping_value.is_none());
        self.awake = awake;
        for impulse in self.impulses.drain(..) {
            impulse.apply(cx.world);
        }
        self.watch.skip(scene);
    }

    /// Applies jumps, and carries the character with the body that it stands on.
    fn prepare(&mut self, scene: &mut Scene, entity: Entity, cx: &mut StepContext) -> Outcome {
        let Some((body, collider)) = find_handles(scene, entity, cx)? else {
            return Ok(());
        };
        let delta = cx.world.integration_parameters.dt;
        let character = scene.get_mut::<Character>(entity)?;
        character.begin_step(delta);
        let character = *character;
        // A jump has cleared `ground`, but the platform carries the character for one more step.
        let support = self.states[&entity]
            .ground_collider
            .and_then(|ground| cx.world.colliders.get(ground));
        let platform = match support {
            Some(support) => support.parent(),
            None => (character.ground).and_then(|ground| Some(cx.bodies.owner(scene, ground)?.1)),
        };
        let Some(platform) = platform else {
            return Ok(());
        };
        let platform = &cx.world.bodies[platform];
        let next_pose = predict_pose(platform, delta);
        if next_pose == *platform.position() {
            return Ok(());
        }
        let shape = create_shape(cx.world, collider);
        let start = shape.position;
        let feet = start
            .with_y(shape.get_support_point(DVec3::NEG_Y).y)
            .as_vec3();
        let motion = predict_point_velocity(platform, feet, delta) * delta;
        let rotation = next_pose.rotation * platform.rotation().inverse();
        // The twist about Y: a tilting platform does not tilt the character.
        let yaw = Quat::from_rotation_y(2.0 * rotation.y.atan2(rotation.w));

        let own = (collider, &shape);
        collect_obstacles(
            &mut self.obstacles,
            cx.world,
            own,
            motion.abs(),
            character.mass,
        );
        self.obstacles
            .retain(|obstacle| obstacle.body_type.is_fixed());
        let mut controller =
            create_controller(shape, &character, &self.obstacles, &mut self.wall_hits);
        controller.slide(motion.as_dvec3(), |_, hit| Some(hit.normal));
        let mut pose = *cx.world.bodies[body].next_position();
        pose.translation += (controller.shape.position - start).as_vec3();
        pose.rotation = (yaw * pose.rotation).normalize();
        cx.world.bodies[body].set_next_kinematic_position(pose);
        Ok(())
    }

    fn move_character(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        cx: &mut StepContext,
    ) -> Outcome {
        let Some((body, collider)) = find_handles(scene, entity, cx)? else {
            if let Some(state) = self.states.get_mut(&entity) {
                state.surfaces.clear(cx.contacts);
            }
            return Ok(());
        };
        self.update_crouch(scene, entity, collider, cx)?;
        let mut character = *scene.get::<Character>(entity)?;
        let state = self
            .states
            .get_mut(&entity)
            .expect("awake characters have a state");
        let world = &*cx.world;
        let delta = world.integration_parameters.dt;
        let gravity = world.gravity.y * world.bodies[body].gravity_scale();
        let velocity = (character.walk + character.momentum).with_y(character.rise);
        let travel = velocity.with_y(0.0).length() * delta;
        let fall = (character.rise.abs() + gravity.abs() * delta) * delta;
        let mut margin = Vec3::splat(travel + PROBE_REACH);
        margin.y += travel + fall + character.step_height;

        let mut shape = create_shape(world, collider);
        let start = shape.position;
        // A large correction leaves the region of the collected obstacles.
        for attempt in 0..3 {
            let own = (collider, &shape);
            collect_obstacles(&mut self.obstacles, world, own, margin, character.mass);
            let position = shape.position;
            let mut controller =
                create_controller(shape, &character, &self.obstacles, &mut self.wall_hits);
            let lift = (attempt < 2).then(|| controller.depenetrate(state.ground_collider));
            shape = controller.shape;
            if let Some(lift) = lift.flatten() {
                let collider = self.obstacles[lift.obstacle_index].collider;
                // A platform that rises faster than the character catches it.
                if get_surface_velocity(world, collider, lift.point).y > character.rise {
                    character.rise = character.rise.min(0.0);
                }
            }
            if shape.position.distance(position) < 0.1 {
                break;
            }
        }

        let foot_height = shape.get_support_point(DVec3::NEG_Y).y - shape.position.y;
        let input = MotionInput {
            delta,
            gravity,
            previous_ground: character.is_grounded().then(|| {
                let normal = character.ground_normal.unwrap_or(Vec3::Y);
                (
                    normal.as_dvec3(),
                    state.ground_height.unwrap_or(foot_height),
                )
            }),
            can_fall: !cx.is_level_loading
                || (state.is_settled
                    && (character.rise != 0.0 || travel > 0.0)
                    && has_floor_below(world, body)),
            is_placed: !state.is_settled,
        };
        let mut controller =
            create_controller(shape, &character, &self.obstacles, &mut self.wall_hits);
        let ground = integrate_motion(&mut controller, &mut character, &input);
        let position = controller.shape.position;
        let has_moved = position.distance(start) > MIN_DISPLACEMENT;

        let support = ground.map(|ground| &self.obstacles[ground.contact.obstacle_index]);
        state.is_settled = input.can_fall || ground.is_some();
        state.ground_collider = support.map(|support| support.collider);
        state.ground_height = ground.map(|ground| ground.height - position.y);
        character.ground_normal = ground.map(|ground| ground.normal.as_vec3());
        character.ground =
            support.map(|support| Tag::of(&world.colliders[support.collider]).object);
        if let Some((ground, support)) = ground.zip(support) {
            character.momentum = Vec3::ZERO;
            character.remaining_coyote_time = character.coyote_time;
            character.platform_velocity =
                get_surface_velocity(world, support.collider, ground.contact.point);
        } else {
            character.inherit_platform_velocity();
        }
        let own = (Tag::of(&world.colliders[collider]), velocity);
        character.wall = (state.surfaces).update(&controller, own, ground, world, cx.contacts);
        let is_walking = has_moved && (travel > 0.0 || input.previous_ground.is_none());
        collect_impulses(
            &mut self.impulses,
            &controller,
            &character,
            (ground, is_walking),
            world,
        );

        // Nothing reports the motion of a dynamic body or of another character.
        let is_passive = |entity: Entity| !scene.has::<Character>(entity);
        let can_sleep = !has_moved
            && travel == 0.0
            && character.platform_velocity == Vec3::ZERO
            && character.crouch == character.is_crouching
            && character.remaining_buffer_time == 0.0
            && !character.has_jumped
            && character.ground.is_some_and(is_passive)
            && character.wall.is_none_or(|wall| is_passive(wall.entity))
            && support.is_some_and(|support| !support.body_type.is_dynamic())
            && (character.wall.is_none()
                || self
                    .obstacles
                    .iter()
                    .all(|obstacle| !obstacle.body_type.is_dynamic()));
        state.sleeping_value = can_sleep.then_some(character);
        *scene.get_mut(entity)? = character;

        let mut pose = *world.bodies[body].next_position();
        if has_moved {
            pose.translation = (pose.translation.as_dvec3() + position - start).as_vec3();
        }
        if pose != *world.bodies[body].position() {
            cx.world.bodies[body].set_next_kinematic_position(pose);
            write_pose(scene, entity, &pose);
        }
        Ok(())
    }

    /// Crouches, or stands up if there is headroom, and gives the collider the matching shape.
    fn update_crouch(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        collider: ColliderHandle,
        cx: &mut StepContext,
    ) -> Outcome {
        let character = scene.get_mut::<Character>(entity)?;
        if character.is_crouching && !character.crouch {
            let shape = create_shape(cx.world, collider);
            let growth = Vec3::Y * cx.colliders.get_crouch_depth(entity);
            let own = (collider, &shape);
            collect_obstacles(&mut self.obstacles, cx.world, own, growth, character.mass);
            let controller =
                create_controller(shape, character, &self.obstacles, &mut self.wall_hits);
            character.is_crouching = controller
                .cast(&controller.shape, growth.as_dvec3())
                .is_some();
        } else {
            character.is_crouching = character.crouch;
        }
        let ratio = character.get_height_ratio();
        if cx.colliders.get_height_ratio(entity) != ratio {
            let mut sync = SyncContext {
                world: cx.world,
                bodies: cx.bodies,
                contacts: cx.contacts,
            };
            cx.colliders.update_now(scene, entity, &mut sync)?;
            if let Some(state) = self.states.get_mut(&entity) {
                state.ground_height = None;
            }
        }
        Ok(())
    }
}

/// Validates a character, and returns its body and collider. Returns `None` while it has no shape, or
/// if the game has made its body dynamic or fixed.
fn find_handles(
    scene: &Scene,
    entity: Entity,
    cx: &StepContext,
) -> Outcome<Option<(RigidBodyHandle, ColliderHandle)>> {
    let character = scene.get::<Character>(entity)?;
    let amounts = [
        character.step_height,
        character.max_slope,
        character.mass,
        character.crouch_height_ratio,
        character.coyote_time,
        character.jump_buffer_time,
    ];
    require(
        character.walk.is_finite() && character.rise.is_finite() && are_amounts(amounts),
        "its character has a number that is out of range or not finite",
    )?;
    let body = (cx.bodies.handle(entity)).filter(|&body| cx.world.bodies[body].is_kinematic());
    Ok(body.zip(cx.colliders.get_handle(entity)))
}

/// Returns the shape of a character's collider with its skin, at its body's next pose.
fn create_shape(world: &PhysicsWorld, handle: ColliderHandle) -> Convex {
    let collider = &world.colliders[handle];
    let pose: Pose = match collider.parent().zip(collider.position_wrt_parent()) {
        Some((body, offset)) => world.bodies[body].next_position() * offset,
        None => *collider.position(),
    };
    let mut shape = Convex::from_shape(collider.shared_shape(), &pose);
    if shape.radius == 0.0 {
        let thickness = collider
            .shape()
            .compute_local_aabb()
            .half_extents()
            .min_element();
        let radius = EDGE_RADIUS.min(f64::from(thickness) / 2.0);
        shape = shape.erode(radius);
        shape.radius = radius;
    }
    shape.radius += SKIN;
    shape
}

fn create_controller<'a>(
    shape: Convex,
    character: &Character,
    obstacles: &'a [Obstacle],
    wall_hits: &'a mut Vec<Hit>,
) -> Controller<'a> {
    wall_hits.clear();
    // A vertical wall is never ground, and a slope of exactly `max_slope` always is.
    let max_slope = f64::from(character.max_slope).min(1.55) + 1e-3;
    Controller {
        shape,
        obstacles,
        step_height: character.step_height.into(),
        max_slope,
        min_ground_normal_y: max_slope.cos(),
        wall_hits,
    }
}

fn get_surface_velocity(world: &PhysicsWorld, collider: ColliderHandle, point: DVec3) -> Vec3 {
    let delta = world.integration_parameters.dt;
    (world.colliders[collider].parent()).map_or(Vec3::ZERO, |body| {
        predict_point_velocity(&world.bodies[body], point.as_vec3(), delta)
    })
}
