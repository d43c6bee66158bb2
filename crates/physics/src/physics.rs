use camshaft_math::{DVec3, Transform, Vec3};
use camshaft_scene::{Entity, Scene, Watch};
use rapier3d::{
    math::Pose,
    pipeline::{ContactModificationContext, PhysicsHooks, PhysicsWorld},
};

use crate::{
    PhysicsError,
    body::{Bodies, Body},
    character::{Characters, StepContext},
    collider::{Colliders, SyncContext},
    contacts::Contacts,
    error::{Faults, Outcome, require},
    joint::Joints,
    loading::Holds,
    rolling::RollingBalls,
    seams::Seams,
    sweep::Sweeps,
    vehicle::Vehicles,
};

/// The simulation of one scene.
pub struct Physics {
    /// In metres a second squared.
    pub gravity: Vec3,
    /// Whether the outlines of all colliders are drawn, for debugging.
    pub visible: bool,
    pub(crate) world: PhysicsWorld,
    pub(crate) contacts: Contacts,
    pub(crate) colliders: Colliders,
    moves: Watch<Transform>,
    /// The objects to synchronise next although `moves` does not list them.
    moved: Vec<Entity>,
    bodies: Bodies,
    joints: Joints,
    characters: Characters,
    vehicles: Vehicles,
    holds: Holds,
    rolling_balls: RollingBalls,
    sweeps: Sweeps,
    faults: Faults,
    /// The origin of the scene at the last synchronisation.
    origin: DVec3,
    /// The teleport count of the scene at the last synchronisation.
    teleport_count: u64,
    /// Whether a step waits for every shape that would be built in the background.
    is_repeatable: bool,
}

impl Default for Physics {
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        let parameters = &mut world.integration_parameters;
        // Without this, long chains of joints go slack under load.
        parameters.warmstart_joints = true;
        parameters.normalized_max_linear_velocity = f32::MAX;
        // `Sweeps` does the continuous collision detection.
        parameters.max_ccd_substeps = 0;
        Self {
            gravity: world.gravity,
            visible: false,
            world,
            contacts: Contacts::default(),
            colliders: Colliders::default(),
            moves: Watch::default(),
            moved: Vec::new(),
            bodies: Bodies::default(),
            joints: Joints::default(),
            characters: Characters::default(),
            vehicles: Vehicles::default(),
            holds: Holds::default(),
            rolling_balls: RollingBalls::default(),
            sweeps: Sweeps::default(),
            faults: Faults::default(),
            origin: DVec3::ZERO,
            teleport_count: 0,
            is_repeatable: true,
        }
    }
}

impl Physics {
    /// An empty simulation with the Earth's gravity.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts the steps of a frame that lasts `frame_delta` seconds. If `is_repeatable`, they wait for
    /// the shapes that would be built in the background. The game loop calls it.
    #[doc(hidden)]
    pub fn begin_steps(&mut self, scene: &mut Scene, frame_delta: f32, is_repeatable: bool) {
        self.is_repeatable = is_repeatable;
        self.bodies.begin_frame(scene, frame_delta);
        self.contacts.begin_frame();
    }

    /// Ends a frame's steps. The game loop calls it.
    #[doc(hidden)]
    pub fn end_steps(&mut self) {
        self.contacts.end_frame();
    }

    /// Sets the test for objects that walk about, and that cameras pass through. The game loop calls it.
    #[doc(hidden)]
    pub fn set_agent_test(&mut self, is_agent: fn(&Scene, Entity) -> bool) {
        self.colliders.is_agent = Some(is_agent);
    }

    /// Moves the scene on by `delta` seconds. The game loop calls it after each fixed update.
    #[doc(hidden)]
    pub fn step(&mut self, scene: &mut Scene, delta: f32) -> Result<(), PhysicsError> {
        self.sync(scene, self.is_repeatable);
        // Rapier 0.36 can lose its broad phase in a step of no length.
        if self.is_in_use() && delta > 0.0 {
            self.world.integration_parameters.dt = delta;
            self.simulate(scene);
        }
        (self.contacts).end_step(|entity| self.colliders.has_nodes(entity));
        self.faults.take()
    }

    fn simulate(&mut self, scene: &mut Scene) {
        let (world, bodies, faults) = (&mut self.world, &mut self.bodies, &mut self.faults);
        let mut is_level_loading = false;
        for entity in self.colliders.get_pending() {
            match bodies.owner(scene, entity) {
                Some((_, body)) if world.bodies[body].is_dynamic() => self.holds.request_hold(body),
                _ => is_level_loading = true,
            }
        }
        bodies.apply_pushes(scene, world, &self.holds);
        let mut cx = StepContext {
            world,
            bodies,
            colliders: &mut self.colliders,
            contacts: &mut self.contacts,
            is_level_loading,
        };
        self.characters.step(scene, &mut cx, faults);
        self.vehicles.drive(scene, world, bodies, faults);

        self.holds
            .lock_bodies(world, is_level_loading, bodies.added_handles.drain(..));
        self.rolling_balls.remove_spins(world);
        let hooks = ContactHooks(&self.colliders.seams, &self.rolling_balls);
        world.step_with_events(&hooks, &self.contacts);
        self.rolling_balls.restore_spins(world);
        world.integration_parameters.contact_recycling = true;
        self.colliders.end_step(world);
        self.sweeps.resolve(world, bodies, &mut self.contacts);
        self.holds.unlock_bodies(world);

        bodies.write_back(scene, world, &mut self.moved);
        self.moves.skip(scene);
    }

    /// Lets casts see the scene as it is now. Without this, they see it as the last step left it.
    /// It waits for the shapes that are being built in the background.
    pub fn refresh(&mut self, scene: &mut Scene) -> Result<(), PhysicsError> {
        self.colliders.shapes.cancel_deferrals();
        self.sync(scene, true);
        self.faults.take()
    }

    /// Follows a shift of the scene's origin at once, so that casts agree with the scene before the
    /// next step. The game loop calls it.
    #[doc(hidden)]
    pub fn follow_origin(&mut self, scene: &mut Scene) -> Result<(), PhysicsError> {
        if scene.origin() != self.origin {
            let offset = (scene.origin() - self.origin).as_vec3();
            for entity in scene.entities_with::<&Body>() {
                // A body without a handle may belong to a scene that was restored with its origin.
                if self.bodies.handle(entity).is_some()
                    && scene.get::<Body>(entity).is_ok_and(Body::has_pushes)
                    && let Ok(body) = scene.get_mut::<Body>(entity)
                {
                    body.shift_impulse_points(offset);
                }
            }
            self.sync(scene, self.is_repeatable);
        }
        self.faults.take()
    }

    /// How many bodies are awake. The others cost nothing.
    pub fn awake_body_count(&self) -> usize {
        self.world.islands.num_active_bodies()
    }

    /// How many characters are simulated. One that stands still sleeps, and costs nothing.
    pub fn awake_character_count(&self) -> usize {
        self.characters.awake_count()
    }

    /// Whether a solid collider is waiting for its model to load or for its shape to be built.
    pub fn is_loading(&self) -> bool {
        self.colliders.get_pending().next().is_some()
    }

    fn is_in_use(&self) -> bool {
        !self.world.colliders.is_empty()
            || !self.bodies.is_empty()
            || self.contacts.has_departures()
    }

    /// Brings rapier's world up to date with whatever the game changed.
    fn sync(&mut self, scene: &mut Scene, waits_for_shapes: bool) {
        self.colliders.shapes.is_blocking = waits_for_shapes;
        let origin_offset = self.shift_origin(scene.origin());
        (self.characters).sync(scene, &mut self.colliders, &mut self.contacts);
        self.vehicles.equip(scene);
        if self.world.gravity != self.gravity && self.gravity.is_finite() {
            self.world.gravity = self.gravity;
            self.world.wake_up_all(true);
        }
        self.colliders.seams.up = -self.world.gravity.normalize_or_zero();

        // A game without physics does not pay for watching its transforms.
        let mut despawned: &[Entity] = &[];
        if self.colliders.notice(scene) | self.bodies.notice(scene) {
            self.moves.update(scene);
            self.moved.extend(&self.moves.changed);
            despawned = &self.moves.removed;
        }
        let teleport_count = std::mem::replace(&mut self.teleport_count, scene.teleport_count());
        let moves = (&self.moved[..], teleport_count);
        let faults = &mut self.faults;
        let mut cx = SyncContext {
            world: &mut self.world,
            bodies: &mut self.bodies,
            contacts: &mut self.contacts,
        };
        self.colliders.remove_stale(despawned, &mut cx);
        cx.bodies.sync_components(scene, cx.world, faults);
        cx.bodies.sync_poses(scene, cx.world, moves, faults);
        self.colliders.sync(scene, &self.moved, &mut cx, faults);
        cx.bodies.sync_masses(cx.world);
        (self.joints).mirror(scene, cx.world, cx.bodies, origin_offset, faults);
        (self.characters).wake_disturbed(scene, cx.world, moves, &self.colliders.changed_regions);
        self.moved.clear();
    }

    /// Moves the world to a new `origin`, and returns the offset if it differs from the current one.
    fn shift_origin(&mut self, origin: DVec3) -> Option<Vec3> {
        let offset = (origin - std::mem::replace(&mut self.origin, origin)).as_vec3();
        if offset == Vec3::ZERO {
            return None;
        }
        (self.bodies).shift_origin(&mut self.world, offset, &mut self.holds);
        self.colliders.shift_origin(&mut self.world, offset);
        self.contacts.shift_origin(offset);
        // A reused contact with a fixed collider keeps its anchors in world space.
        self.world.integration_parameters.contact_recycling = false;
        Some(offset)
    }
}

struct ContactHooks<'a>(&'a Seams, &'a RollingBalls);

impl PhysicsHooks for ContactHooks<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.0.correct_contacts(context);
        self.1.set_surface_velocities(context);
    }
}

/// Where an object is in the world, and its scale there.
pub(crate) fn placement(scene: &Scene, entity: Entity) -> Outcome<(Pose, Vec3)> {
    let Transform {
        position,
        rotation,
        scale,
    } = scene.world_transform(entity)?;
    let rotation = rotation.normalize();
    let finite = position.is_finite() && rotation.is_finite() && scale.is_finite();
    require(finite, "its transform is not finite, or its scale is zero")?;
    Ok((Pose::from_parts(position, rotation), scale))
}

/// Whether two poses differ by no more than the rounding of a trip through the scene.
pub(crate) fn same_pose(a: &Pose, b: &Pose) -> bool {
    a.translation.abs_diff_eq(b.translation, 1e-5)
        && (a.rotation.abs_diff_eq(b.rotation, 1e-6) || a.rotation.abs_diff_eq(-b.rotation, 1e-6))
}
