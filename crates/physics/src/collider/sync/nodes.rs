//! Tracks the nodes of mesh colliders.

use camshaft_assets::{Handle, Model};
use camshaft_scene::{Entity, ModelNode, Scene};
use rapier3d::{geometry as rapier, parry::bounding_volume::BoundingVolume};

use super::{Colliders, Key, NO_TRIANGLES, SyncContext};
use crate::{
    Collider, ColliderShape,
    error::{Outcome, require},
};

impl Colliders {
    /// Queues the nodes of a mesh collider if they or its settings have changed.
    pub(super) fn update_node_list(
        &mut self,
        scene: &Scene,
        holder: Entity,
        settings: Collider,
    ) -> Outcome {
        let nodes = match settings.shape {
            ColliderShape::Mesh => scene.model_nodes(holder),
            _ => &[],
        };
        match self.node_lists.get(&holder) {
            Some(known) if known.0 == settings && known.1 == nodes => return Ok(()),
            None if nodes.is_empty() => return Ok(()),
            _ => {}
        }
        let previous = self
            .node_lists
            .remove(&holder)
            .map_or(Vec::new(), |(_, nodes)| nodes);
        self.due
            .extend(previous.iter().chain(nodes).copied().map(Key::node));
        if let Some(model) = scene
            .get::<Handle<Model>>(holder)
            .ok()
            .and_then(Handle::get)
            && !nodes.is_empty()
        {
            self.node_lists.insert(holder, (settings, nodes.to_vec()));
            let is_loading = (model.nodes.iter())
                .any(|node| node.model.as_ref().is_some_and(|model| !model.is_ready()));
            let may_have_triangles = (model.placed_parts().iter())
                .any(|(_, part)| part.mesh.get().is_none_or(|mesh| mesh.triangle_count() > 0));
            require(is_loading || may_have_triangles, NO_TRIANGLES)?;
        }
        Ok(())
    }

    /// Divides the explicit mass of each mesh collider among its nodes, by the size of their bounds.
    pub(super) fn distribute_masses(&mut self, cx: &mut SyncContext) {
        self.unbalanced.sort_unstable();
        self.unbalanced.dedup();
        for holder in self.unbalanced.drain(..) {
            let Some((
                Collider {
                    mass: Some(mass), ..
                },
                nodes,
            )) = self.node_lists.get(&holder)
            else {
                continue;
            };
            let keys = nodes
                .iter()
                .copied()
                .map(Key::node)
                .chain([Key::own(holder)]);
            let handles = keys.filter_map(|key| Some(self.links.get(&key)?.handle));
            let get_volume = |collider: &rapier::Collider| {
                collider
                    .shape()
                    .compute_local_aabb()
                    .loosened(0.005)
                    .volume()
            };
            let total_volume: f32 = (handles.clone())
                .map(|handle| get_volume(&cx.world.colliders[handle]))
                .sum();
            for handle in handles {
                let collider = &mut cx.world.colliders[handle];
                collider.set_mass(mass * get_volume(collider) / total_volume);
                cx.bodies.mark_reshaped(collider.parent());
            }
        }
    }
}

/// Returns the object that holds the `Collider` of `key`.
pub(super) fn find_holder(scene: &Scene, key: Key) -> Option<Entity> {
    match key.is_node {
        true => Some(scene.get::<ModelNode>(key.source).ok()?.owner),
        false => Some(key.source),
    }
}
