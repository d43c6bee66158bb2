//! The door states that a game has asked for, which outlive baking, reloading and replacing a mesh.

use std::collections::BTreeMap;

use camshaft_ai::NavMesh;
use camshaft_assets::Handle;
use camshaft_scene::{Entity, Scene};

/// Whether each door is open, by name.
pub(crate) type DoorStates = BTreeMap<String, bool>;

#[derive(Default)]
pub(super) struct Doors {
    /// Set by the game for the current mesh.
    pub requested: DoorStates,
    /// From a saved scene. They apply to every mesh for as long as that scene lasts.
    restored: DoorStates,
    /// The objects of that scene, less some that have been despawned.
    restored_entities: Vec<Entity>,
    /// Whether agents have had a mesh since the restore. From then on, the scene may have been cleared.
    pub can_expire: bool,
}

impl Doors {
    pub fn restore(states: DoorStates, scene: &Scene) -> Self {
        let entities = scene.query::<Entity>().take_while(|_| !states.is_empty());
        Self {
            restored_entities: entities.collect(),
            restored: states,
            ..Self::default()
        }
    }

    pub fn get_state(&self, door: &str) -> Option<bool> {
        self.requested
            .get(door)
            .or(self.restored.get(door))
            .copied()
    }

    pub fn set_state(&mut self, door: &str, is_open: bool) {
        self.requested.insert(door.into(), is_open);
        if let Some(restored) = self.restored.get_mut(door) {
            *restored = is_open;
        }
    }

    pub fn states(&self) -> impl Iterator<Item = (&str, bool)> {
        let states = self.restored.iter().chain(&self.requested);
        states.map(|(door, &is_open)| (door.as_str(), is_open))
    }

    /// Drops the restored states once none of the restored objects is left.
    pub fn expire_restored(&mut self, scene: &Scene) {
        while (self
            .restored_entities
            .pop_if(|entity| !scene.contains(*entity)))
        .is_some()
        {}
        if self.can_expire && self.restored_entities.is_empty() {
            self.restored.clear();
        }
    }

    /// Applies every state to `mesh` if it is ready. A restored door may belong to a later mesh.
    pub fn apply_states(&mut self, mesh: &Handle<NavMesh>) {
        if let Some(ready) = mesh.get() {
            let check_door = |door: &str| {
                ready
                    .is_open(door)
                    .inspect_err(|error| log::warn!("{error}"))
            };
            self.requested.retain(|door, _| check_door(door).is_ok());
        }
        for (door, is_open) in self.states() {
            apply_state(mesh, door, is_open);
        }
    }
}

/// Sets a door if `mesh` is ready and has it in the other state.
pub(super) fn apply_state(mesh: &Handle<NavMesh>, door: &str, is_open: bool) {
    if mesh
        .get()
        .is_some_and(|mesh| mesh.is_open(door) == Ok(!is_open))
    {
        mesh.edit_in_place(|mesh| mesh.set_open(door, is_open));
    }
}
