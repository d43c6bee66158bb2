//! Synchronises rapier's bodies with the scene's, visiting only those that changed.

mod mass;
mod poses;

use camshaft_math::Vec3;
use camshaft_scene::{Entity, Scene, Watch};
use foldhash::HashMap;
use rapier3d::{
    dynamics::{LockedAxes, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType},
    math::Pose,
    pipeline::PhysicsWorld,
};

use super::{Body, BodyKind, Push};
use crate::{
    error::{Faults, Outcome, are_amounts, require},
    loading::Holds,
    physics::placement,
};

/// A body that is slower than this after a step was not disturbed in it.
const MAX_RESTING_SPEED: f32 = 0.1;
/// A body that has moved this many metres since its sleep request was moved by the game, and stays awake.
const MAX_RESTING_DISPLACEMENT: f32 = 0.01;

#[derive(Default)]
pub struct Bodies {
    watch: Watch<Body>,
    /// Sees the changes that are made between the steps of one frame and those of the next.
    frame_watch: Watch<Body>,
    handles: HashMap<Entity, RigidBodyHandle>,
    /// By the index of the handle.
    sweep_states: Vec<SweepState>,
    /// The objects whose body changed its kind in this synchronisation.
    retyped: Vec<Entity>,
    /// The objects that have impulses or forces queued.
    pushed: Vec<Entity>,
    /// The bodies whose colliders changed in this synchronisation.
    reshaped: Vec<RigidBodyHandle>,
    /// For each body that is below another one in the hierarchy, the nearest such ancestor.
    ancestors: HashMap<Entity, Entity>,
    /// Bodies that have an ancestor, with their depth in the hierarchy. It is reused as a work list.
    nested: Vec<(usize, Entity)>,
    /// For each kinematic body that moved in this synchronisation, the inverse of its motion.
    inverse_motions: HashMap<Entity, Pose>,
    /// The bodies that the last step left awake.
    awake: Vec<RigidBodyHandle>,
    /// The bodies to put to sleep after the next step, with their gravity scales and positions.
    sleep_requests: Vec<(RigidBodyHandle, f32, Vec3)>,
    /// The bodies that were added since the last step.
    pub added_handles: Vec<RigidBodyHandle>,
    /// Bodies that are flagged as asleep, but share an island with awake ones.
    wake_requests: Vec<RigidBodyHandle>,
}

/// What continuous collision detection needs to know about a body.
#[derive(Clone, Copy)]
pub struct SweepState {
    /// The pose at the start of the step.
    pub start: Pose,
    /// The smallest half extent of its colliders.
    pub thickness: f32,
}

impl Bodies {
    pub fn is_empty(&self) -> bool {
        self.handles.is_empty()
    }

    pub fn handle(&self, entity: Entity) -> Option<RigidBodyHandle> {
        self.handles.get(&entity).copied()
    }

    /// The body that an object is part of: its own, or its nearest ancestor's.
    pub fn owner(&self, scene: &Scene, entity: Entity) -> Option<(Entity, RigidBodyHandle)> {
        let mut line = std::iter::once(entity).chain(scene.ancestors(entity));
        line.find_map(|entity| Some((entity, self.handle(entity)?)))
    }

    /// The objects that gained or lost a body, or whose body changed its kind.
    pub fn came_or_went(&self) -> impl Iterator<Item = Entity> {
        (self
            .watch
            .added
            .iter()
            .chain(&self.watch.removed)
            .chain(&self.retyped))
        .copied()
    }

    pub fn get_sweep_state(&self, handle: RigidBodyHandle) -> Option<&SweepState> {
        self.sweep_states.get(get_index(handle))
    }

    /// Looks for changes, and tells whether there are any bodies.
    pub fn notice(&mut self, scene: &Scene) -> bool {
        self.watch.update(scene);
        !self.is_empty() || !self.watch.added.is_empty()
    }

    /// Makes the forces that were applied since the last step act for `frame_delta` seconds.
    pub fn begin_frame(&mut self, scene: &mut Scene, frame_delta: f32) {
        self.frame_watch.update(scene);
        for &entity in self
            .frame_watch
            .added
            .iter()
            .chain(&self.frame_watch.changed)
        {
            if scene.get::<Body>(entity).is_ok_and(Body::has_forces)
                && let Ok(body) = scene.get_mut::<Body>(entity)
            {
                body.extend_forces_over_frame(frame_delta);
            }
        }
    }

    /// Adds, removes and configures bodies.
    pub fn sync_components(
        &mut self,
        scene: &Scene,
        world: &mut PhysicsWorld,
        faults: &mut Faults,
    ) {
        self.retyped.clear();
        for entity in &self.watch.removed {
            self.ancestors.remove(entity);
            if let Some(handle) = self.handles.remove(entity) {
                world.remove_body_with_colliders(handle, false);
            }
        }
        for &entity in &self.watch.added {
            let mut builder = RigidBodyBuilder::dynamic()
                .allow_fast_rotation(true)
                .user_data(entity.to_bits().into());
            let placed = placement(scene, entity).map(|(pose, _)| builder.position = pose);
            faults.note(scene, entity, placed);
            let state = SweepState {
                start: builder.position,
                thickness: f32::INFINITY,
            };
            let handle = world.insert_body(builder);
            let state_count = self.sweep_states.len().max(get_index(handle) + 1);
            self.sweep_states.resize(state_count, state);
            self.sweep_states[get_index(handle)] = state;
            self.handles.insert(entity, handle);
            self.added_handles.push(handle);
            self.reshaped.push(handle);
        }
        let added = self.watch.added.iter().map(|&entity| (entity, true));
        let changed = self.watch.changed.iter().map(|&entity| (entity, false));
        for (entity, is_added) in added.chain(changed) {
            let Ok(body) = scene.get::<Body>(entity) else {
                continue;
            };
            let handle = self.handles[&entity];
            let simulated = &mut world.bodies[handle];
            let previous_type = simulated.body_type();
            faults.note(scene, entity, configure(simulated, body));
            if body.has_pushes() {
                self.pushed.push(entity);
            }
            if !is_added && simulated.body_type() != previous_type {
                self.retyped.push(entity);
                self.reshaped.push(handle);
            }
            // Rapier wakes a new body when it finds what the body lies on, and lets it fall for that
            // step. So one that starts asleep spends its first step awake but weightless.
            if is_added && body.is_asleep() {
                self.sleep_requests.push((
                    handle,
                    simulated.gravity_scale(),
                    simulated.translation(),
                ));
                simulated.set_gravity_scale(0.0, false);
            }
        }
        let mut ancestors = std::mem::take(&mut self.ancestors);
        for root in self.came_or_went() {
            for entity in std::iter::once(root).chain(scene.descendants(root)) {
                self.update_ancestor(scene, entity, &mut ancestors);
            }
        }
        self.ancestors = ancestors;
    }

    /// Subtracts `offset` from every position.
    pub fn shift_origin(&mut self, world: &mut PhysicsWorld, offset: Vec3, holds: &mut Holds) {
        let shift = |pose: &Pose| Pose::from_parts(pose.translation - offset, pose.rotation);
        for (.., position) in &mut self.sleep_requests {
            *position -= offset;
        }
        for (handle, body) in world.bodies.iter_mut() {
            let next_pose = shift(body.next_position());
            // Rapier wakes every body whose collider moves, so it is held for a step and put back to sleep.
            if body.is_sleeping() && !body.is_fixed() {
                holds.request_hold(handle);
                self.sleep_requests.push((
                    handle,
                    body.gravity_scale(),
                    body.translation() - offset,
                ));
            }
            body.set_position(shift(body.position()), false);
            body.set_next_kinematic_position(next_pose);
        }
        for state in &mut self.sweep_states {
            state.start = shift(&state.start);
        }
    }

    pub fn apply_pushes(&mut self, scene: &mut Scene, world: &mut PhysicsWorld, holds: &Holds) {
        let delta = world.integration_parameters.dt;
        self.pushed.sort_unstable();
        self.pushed.dedup();
        self.pushed.retain(|&entity| {
            let (Ok(body), Some(&handle)) =
                (scene.get_mut::<Body>(entity), self.handles.get(&entity))
            else {
                return false;
            };
            body.apply_pushes(&mut world.bodies[handle], delta, holds.was_held(handle));
            body.has_pushes()
        });
    }

    /// Copies the step's results to the bodies that are awake or have just fallen asleep. Adds the
    /// kinematic and fixed bodies that their ancestors have moved to `moved`.
    pub fn write_back(
        &mut self,
        scene: &mut Scene,
        world: &mut PhysicsWorld,
        moved: &mut Vec<Entity>,
    ) {
        let states = &mut self.sweep_states;
        if !world.islands.active_bodies().eq(self.awake.iter().copied()) {
            for &handle in &self.awake {
                if let Some(body) = world.bodies.get(handle)
                    && (body.is_sleeping() || body.is_fixed())
                {
                    write_body(scene, body, &mut states[get_index(handle)]);
                }
            }
            self.awake.clear();
            self.awake.extend(world.islands.active_bodies());
        }
        for &handle in &self.awake {
            let body = &world.bodies[handle];
            if body.is_sleeping() {
                self.wake_requests.push(handle);
            }
            write_body(scene, body, &mut states[get_index(handle)]);
        }
        for handle in self.wake_requests.drain(..) {
            world.wake_up(handle, true);
        }
        // In reverse, so that the first request for a body restores its gravity scale.
        for (handle, gravity_scale, position) in self.sleep_requests.drain(..).rev() {
            let Some(body) = world.bodies.get_mut(handle) else {
                continue;
            };
            body.set_gravity_scale(gravity_scale, false);
            if body.linvel().length().max(body.angvel().length()) < MAX_RESTING_SPEED
                && body.translation().distance(position) < MAX_RESTING_DISPLACEMENT
            {
                body.sleep();
                write_body(scene, body, &mut states[get_index(handle)]);
            }
        }
        self.correct_nested(scene, world, moved);
        self.watch.skip(scene);
        self.frame_watch.skip(scene);
    }
}

fn get_index(handle: RigidBodyHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

/// Rapier's setters wake a body only if the value differs, so merely borrowing a `Body` wakes nothing.
fn configure(simulated: &mut RigidBody, body: &Body) -> Outcome {
    let kind = match body.kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => RigidBodyType::Fixed,
    };
    simulated.set_body_type(kind, true);
    let finite =
        body.velocity.is_finite() && body.spin.is_finite() && body.gravity_scale.is_finite();
    require(finite, "its velocity, spin or gravity scale is not finite")?;
    require(
        body.pushes.iter().all(Push::is_finite),
        "an impulse, force or torque on it is not finite",
    )?;
    require(
        are_amounts([body.damping, body.spin_damping]),
        "its damping is negative or not finite",
    )?;
    let locks = (body.locked_movement.into_iter().chain(body.locked_rotation)).zip([
        LockedAxes::TRANSLATION_LOCKED_X,
        LockedAxes::TRANSLATION_LOCKED_Y,
        LockedAxes::TRANSLATION_LOCKED_Z,
        LockedAxes::ROTATION_LOCKED_X,
        LockedAxes::ROTATION_LOCKED_Y,
        LockedAxes::ROTATION_LOCKED_Z,
    ]);
    let locked = locks.filter_map(|(locked, axis)| locked.then_some(axis));
    simulated.set_locked_axes(locked.collect(), true);
    simulated.set_linvel(body.velocity, true);
    simulated.set_angvel(body.spin, true);
    simulated.set_linear_damping(body.damping);
    simulated.set_angular_damping(body.spin_damping);
    simulated.set_gravity_scale(body.gravity_scale, true);
    simulated.enable_ccd(body.bullet);
    Ok(())
}

#[inline]
fn write_body(scene: &mut Scene, simulated: &RigidBody, state: &mut SweepState) {
    let entity = Entity::from_bits(simulated.user_data as u64);
    state.start = *simulated.position();
    if let Ok(body) = scene.get_mut::<Body>(entity) {
        body.velocity = simulated.linvel();
        body.spin = simulated.angvel();
        body.asleep = simulated.is_sleeping();
    }
    if simulated.is_dynamic() {
        write_pose(scene, entity, simulated.position());
    }
}

/// Sets the world position and rotation of an object.
#[inline]
pub fn write_pose(scene: &mut Scene, entity: Entity, pose: &Pose) {
    if let Ok(mut transform) = scene.world_transform(entity) {
        (transform.position, transform.rotation) = (pose.translation, pose.rotation);
        scene.set_world_transform(entity, transform).ok();
    }
}
