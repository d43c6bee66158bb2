//! Takes bodies to the transforms of their objects: kinematic motion, teleports and hierarchies.

use camshaft_scene::{Entity, Scene};
use foldhash::HashMap;
use rapier3d::{dynamics::RigidBody, pipeline::PhysicsWorld};

use super::{Bodies, get_index, write_pose};
use crate::{
    Character,
    error::{Faults, Outcome},
    physics::{placement, same_pose},
};

/// A kinematic body that jumps this much farther than its velocity explains is teleported, in metres.
const MAX_KINEMATIC_JUMP: f32 = 5.0;

impl Bodies {
    pub(super) fn update_ancestor(
        &self,
        scene: &Scene,
        entity: Entity,
        ancestors: &mut HashMap<Entity, Entity>,
    ) {
        let parent = scene
            .parent(entity)
            .filter(|_| self.handles.contains_key(&entity));
        match parent.and_then(|parent| self.owner(scene, parent)) {
            Some((ancestor, _)) => ancestors.insert(entity, ancestor),
            None => ancestors.remove(&entity),
        };
    }

    /// Takes the bodies of the `moved` objects to where the game has put them. `teleport_count` is
    /// that of the scene at the last synchronisation.
    pub fn sync_poses(
        &mut self,
        scene: &mut Scene,
        world: &mut PhysicsWorld,
        (moved, teleport_count): (&[Entity], u64),
        faults: &mut Faults,
    ) {
        self.inverse_motions.clear();
        let (mut ancestors, mut nested) = (
            std::mem::take(&mut self.ancestors),
            std::mem::take(&mut self.nested),
        );
        for &entity in moved
            .iter()
            .filter(|entity| self.handles.contains_key(entity))
        {
            self.update_ancestor(scene, entity, &mut ancestors);
            nested.push((scene.ancestors(entity).count(), entity));
        }
        if !ancestors.is_empty() {
            nested.sort_unstable_by_key(|&(depth, entity)| (depth, entity.slot()));
        }
        self.ancestors = ancestors;
        for (_, entity) in nested.drain(..) {
            let is_teleported = scene.is_teleported_since(entity, teleport_count);
            let outcome = self.follow_object(scene, entity, world, is_teleported);
            faults.note(scene, entity, outcome);
        }
        self.nested = nested;
    }

    fn follow_object(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        world: &mut PhysicsWorld,
        is_teleported: bool,
    ) -> Outcome {
        let handle = self.handles[&entity];
        let body = &world.bodies[handle];
        let (mut pose, _) = placement(scene, entity)?;
        let is_simulated = is_simulated(scene, entity, body);
        // Friction or the character controller carries a child of a platform. The hierarchy must not.
        if is_simulated
            && !is_teleported
            && let Some(ancestor) = self.ancestors.get(&entity)
            && let Some(inverse_motion) = self.inverse_motions.get(ancestor)
        {
            pose = inverse_motion * pose;
            write_pose(scene, entity, &pose);
        }
        let previous = *body.next_position();
        if same_pose(&previous, &pose) {
            return Ok(());
        }
        let expected_distance = 2.0 * body.linvel().length() * world.integration_parameters.dt;
        let distance = pose.translation.distance(previous.translation);
        let is_continuous = !is_teleported && distance < expected_distance + MAX_KINEMATIC_JUMP;
        let body = &mut world.bodies[handle];
        if body.is_kinematic() && !is_simulated && is_continuous {
            body.set_next_kinematic_position(pose);
            if scene.children(entity).next().is_some() {
                self.inverse_motions
                    .insert(entity, previous * pose.inverse());
            }
        } else {
            body.set_position(pose, true);
            self.sweep_states[get_index(handle)].start = pose;
        }
        Ok(())
    }

    /// Undoes the motion that simulated bodies have inherited from simulated ancestors.
    pub(super) fn correct_nested(
        &mut self,
        scene: &mut Scene,
        world: &PhysicsWorld,
        moved: &mut Vec<Entity>,
    ) {
        for (&entity, &ancestor) in &self.ancestors {
            let body = &world.bodies[self.handles[&ancestor]];
            if !body.is_sleeping() && is_simulated(scene, ancestor, body) {
                self.nested.push((scene.ancestors(entity).count(), entity));
            }
        }
        self.nested
            .sort_unstable_by_key(|&(depth, entity)| (depth, entity.slot()));
        for (_, entity) in self.nested.drain(..) {
            let body = &world.bodies[self.handles[&entity]];
            match is_simulated(scene, entity, body) {
                true => write_pose(scene, entity, body.position()),
                false => moved.extend(std::iter::once(entity).chain(scene.descendants(entity))),
            }
        }
    }
}

/// Returns true if physics, and not the game, determines the pose of the body.
fn is_simulated(scene: &Scene, entity: Entity, body: &RigidBody) -> bool {
    body.is_dynamic() || body.is_kinematic() && scene.has::<Character>(entity)
}
