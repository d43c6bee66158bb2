use std::sync::Arc;

use anyhow::anyhow;
use camshaft_ai::{Agent, NavMesh, Perception};
use camshaft_assets::Handle;
use camshaft_math::DVec3;
use camshaft_scene::{Entity, Scene};

use super::agents::AgentMover;
use super::doors::{DoorStates, Doors, apply_state};
use super::rebaking::DynamicBake;
use crate::Result;

/// Moves each object that has an [`Agent`], after every fixed update and before physics.
///
/// The agent sets the object's position and heading. If the game moves the object, the agent follows.
#[derive(Default)]
pub struct Navigation {
    /// Whether to draw the mesh, its links and the agents' paths.
    pub visible: bool,
    pub(super) dynamic_bakes: Vec<DynamicBake>,
    mesh: Option<Handle<NavMesh>>,
    doors: Doors,
    /// The revision of the mesh that `doors` were last applied to.
    revision: Option<u64>,
    /// The id of the scene at the last synchronisation, and the origin that its agents are relative to.
    scene_id: Option<u64>,
    origin: DVec3,
    mover: AgentMover,
}

impl Navigation {
    /// Chooses the mesh. Agents stand still until it is ready.
    ///
    /// Its doors stay as it has them, except those of a restored scene and those that were given to
    /// [`set_open`](Self::set_open) before there was any mesh.
    pub fn set_mesh(&mut self, mesh: impl Into<Handle<NavMesh>>) {
        let mesh = mesh.into();
        if self.mesh.is_some() {
            self.doors.requested.clear();
        }
        // Otherwise this waits for `synchronize`, which can tell whether the restored scene is gone.
        if !self.doors.can_expire {
            self.doors.apply_states(&mesh);
        }
        (self.mesh, self.revision) = (Some(mesh), None);
    }

    /// The mesh, once it has been baked or loaded.
    pub fn mesh(&self) -> Option<Arc<NavMesh>> {
        self.mesh.as_ref()?.get()
    }

    /// Opens or closes a door, now or as soon as the mesh is ready.
    ///
    /// While a result of [`mesh`](Self::mesh) is held, this copies the mesh.
    pub fn set_open(&mut self, door: &str, open: bool) -> Result {
        self.mesh().map(|mesh| mesh.is_open(door)).transpose()?;
        self.doors.set_state(door, open);
        if let Some(mesh) = &self.mesh {
            apply_state(mesh, door, open);
        }
        Ok(())
    }

    /// Whether a door is open. Until the mesh is ready, only those given to
    /// [`set_open`](Self::set_open) or restored from a save are known.
    pub fn is_open(&self, door: &str) -> Result<bool> {
        let state = self.doors.get_state(door);
        match self.mesh() {
            Some(mesh) => Ok(state.unwrap_or(mesh.is_open(door)?)),
            None => state.ok_or_else(|| anyhow!("no mesh is ready to ask about the door `{door}`")),
        }
    }

    /// Moves the mesh, the agents and each `Perception<Entity>` to the [origin](Scene::origin) of `scene`.
    ///
    /// `Context::shift_origin` calls it, and so does the loop, for a scene that was swapped in.
    pub(crate) fn sync_origin(&mut self, scene: &mut Scene) {
        let origin = scene.origin();
        if let Some(handle) = &self.mesh
            && handle
                .get()
                .is_some_and(|mesh| mesh.layout().origin() != origin)
        {
            handle.edit_in_place(|mesh| mesh.move_origin(origin));
        }
        let offset = (origin - std::mem::replace(&mut self.origin, origin)).as_vec3();
        let previous_id = self.scene_id.replace(scene.id());
        if offset.length_squared() == 0.0 || previous_id.is_some_and(|id| id != scene.id()) {
            return;
        }
        // An agent that was spawned after the shift is at its object already.
        let is_unshifted = |entity, agent: &Agent| {
            scene.world_position(entity).is_ok_and(|position| {
                position.distance(agent.position() - offset) < position.distance(agent.position())
            })
        };
        let agents = scene.query::<(Entity, &Agent)>();
        let unshifted: Vec<_> = agents
            .map(|(entity, agent)| is_unshifted(entity, agent))
            .collect();
        for (agent, is_unshifted) in scene.query_mut::<&mut Agent>().zip(unshifted) {
            if is_unshifted {
                agent.shift_origin(offset);
            }
        }
        for perception in scene.query_mut::<&mut Perception<Entity>>() {
            perception.shift_origin(offset);
        }
    }

    pub(crate) fn doors(&self) -> DoorStates {
        let mesh = self.mesh();
        let states = mesh
            .iter()
            .flat_map(|mesh| mesh.doors())
            .chain(self.doors.states());
        states
            .map(|(door, is_open)| (door.to_owned(), is_open))
            .collect()
    }

    /// Adopts a scene that has just been restored, with the states of its doors.
    pub(crate) fn restore(&mut self, doors: DoorStates, scene: &mut Scene) {
        self.doors = Doors::restore(doors, scene);
        (self.origin, self.revision) = (scene.origin(), None);
        self.synchronize(scene);
    }

    /// Brings the origin and the doors of a mesh that is new, reloaded or rebaked up to date.
    pub(super) fn synchronize(&mut self, scene: &mut Scene) {
        self.sync_origin(scene);
        self.doors.expire_restored(scene);
        if let Some(handle) = &self.mesh
            && handle.get().map(|mesh| mesh.revision()) != self.revision
        {
            self.doors.apply_states(handle);
            self.revision = handle.get().map(|mesh| mesh.revision());
        }
    }

    pub(crate) fn step(&mut self, scene: &mut Scene, delta: f32) -> Result {
        self.synchronize(scene);
        let Some(mesh) = self.mesh() else {
            return Ok(());
        };
        self.doors.can_expire = true;
        self.mover.move_agents(scene, &mesh, delta)
    }
}
