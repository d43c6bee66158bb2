//! Gives each object whose model has nodes a child object for each, and keeps them in step with it.

use std::sync::Arc;

use camshaft_assets::{AssetId, Handle, Model, Tracked};
use foldhash::{HashMap, HashSet};

use crate::{
    Entity, MorphWeights, Name, Scene,
    storage::{Bits, Cursor, Sparse},
};

/// A component of the objects that the scene makes for a model's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelNode {
    /// The object that holds the model.
    pub owner: Entity,
    /// Its place in [`Model::nodes`].
    pub index: usize,
}

/// The objects that were made for one use of a model.
pub struct Instance {
    /// The asset's id and version.
    pub source: (AssetId, u32),
    pub model: Arc<Model>,
    pub nodes: Vec<Entity>,
    /// The nodes that have a skin.
    pub skinned: Vec<Entity>,
}

fn has_nodes(handle: &Handle<Model>) -> bool {
    handle.get().is_some_and(|model| !model.nodes.is_empty())
}

#[derive(Default)]
pub struct Models {
    pub instances: Sparse<Instance>,
    /// The nodes that have a skin or are a joint of one.
    pub rigged: Bits,
    /// Whether each model in use had nodes when it was last looked at.
    known: Tracked<Model, bool>,
    changed: Vec<Handle<Model>>,
    reloaded: HashSet<AssetId>,
    cursor: Cursor,
    pending: Bits,
}

impl Models {
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.instances.remove(slot);
        self.rigged.remove(slot);
    }

    /// Finds the models with nodes, now or before, that were loaded or changed since the last call.
    fn find_reloaded(&mut self) {
        self.reloaded.clear();
        self.known.scan(&mut self.changed, |_| ());
        for handle in self.changed.drain(..) {
            let has = has_nodes(&handle);
            let had = self
                .known
                .get_mut(handle.id())
                .is_some_and(|known| std::mem::replace(known, has));
            if had || has {
                self.reloaded.insert(handle.id());
            }
        }
    }
}

impl Scene {
    /// The objects made for the nodes of an object's model, in the model's order.
    /// The list is empty until the model is ready.
    pub fn model_nodes(&self, entity: Entity) -> &[Entity] {
        let instance = (self.check(entity).ok()).and_then(|slot| self.models.instances.get(slot));
        instance.map_or(&[], |instance| &instance.nodes)
    }

    /// Expands the models that have become ready, were reloaded or were swapped through a `&mut`.
    /// The game loop calls it before each update, so that a ready model's nodes can be found.
    #[doc(hidden)]
    pub fn refresh_models(&mut self) {
        let mut pending = std::mem::take(&mut self.models.pending);
        self.models.find_reloaded();
        if !self.models.reloaded.is_empty() {
            for (slot, handle) in self.storage.values::<Handle<Model>>().iter() {
                if self.models.reloaded.contains(&handle.id()) {
                    pending.insert(slot);
                }
            }
        }
        // New nodes hold models of their own, hence the loop.
        loop {
            (self.storage).read_log::<Handle<Model>>(&self.models.cursor, &mut pending);
            if pending.is_empty() {
                break;
            }
            pending.iter().for_each(|slot| self.expand_model(slot));
            pending.clear();
        }
        self.models.pending = pending;
    }

    /// Brings the node objects below a slot into line with the model that it holds now.
    pub(crate) fn expand_model(&mut self, slot: u32) {
        let built = (self.models.instances.get(slot)).map(|instance| instance.source);
        let Some(handle) = self.storage.values::<Handle<Model>>().get(slot) else {
            if built.is_some() {
                self.rebuild_nodes(slot, None);
            }
            return;
        };
        let source = (handle.id(), handle.version());
        let (&had_nodes, version) = self.models.known.follow(handle, || has_nodes(handle));
        let plain = version == source.1 && !had_nodes;
        if built == Some(source) || built.is_none() && plain {
            return;
        }
        let model = (handle.get())
            .filter(|model| !model.nodes.is_empty() && !self.is_inside(slot, source.0));
        let instance = model.map(|model| Instance {
            source,
            model,
            nodes: Vec::new(),
            skinned: Vec::new(),
        });
        self.rebuild_nodes(slot, instance);
    }

    /// Whether a slot is a node of the model, which would then expand for ever.
    fn is_inside(&self, slot: u32, model: AssetId) -> bool {
        let owner = |entity: &Entity| Some(self.get::<ModelNode>(*entity).ok()?.owner);
        std::iter::successors(owner(&self.storage.entity(slot)), owner)
            .filter_map(|owner| self.get::<Handle<Model>>(owner).ok())
            .any(|handle| handle.id() == model)
    }

    /// Replaces a slot's nodes. One whose name is in both models keeps its id, components and children.
    fn rebuild_nodes(&mut self, slot: u32, instance: Option<Instance>) {
        let old = self.models.instances.remove(slot);
        let mut spare = HashMap::<&str, Vec<Entity>>::default();
        if let Some(old) = &old {
            for (node, &entity) in old.model.nodes.iter().zip(&old.nodes).rev() {
                if self.contains(entity) && self.set_parent(entity, None).is_ok() {
                    spare.entry(&node.name).or_default().push(entity);
                }
            }
        }
        if let Some(mut instance) = instance {
            instance.nodes.reserve_exact(instance.model.nodes.len());
            for index in 0..instance.model.nodes.len() {
                let reused = spare.get_mut(&*instance.model.nodes[index].name);
                let entity = (reused.and_then(Vec::pop)).unwrap_or_else(|| self.spawn(()));
                self.fill_node(slot, &instance, entity);
                instance.nodes.push(entity);
            }
            self.rig(&mut instance);
            self.models.instances.insert(slot, instance);
        }
        // In the model's order and not the map's, so that slots are reused the same way in every run.
        for &entity in old.iter().flat_map(|old| &old.nodes) {
            if self.contains(entity) && self.parent(entity).is_none() {
                self.drop_node(self.storage.entity(slot), entity);
            }
        }
    }

    /// Makes an object the next node of an instance.
    fn fill_node(&mut self, owner: u32, instance: &Instance, entity: Entity) {
        let (slot, index) = (entity.slot(), instance.nodes.len());
        let node = &instance.model.nodes[index];
        let owner = self.storage.entity(owner);
        let parent = node.parent.and_then(|parent| instance.nodes.get(parent));
        // This fails only if the game has hung the owner below its own node, which then stays a root.
        let _ = self.set_parent(entity, *parent.unwrap_or(&owner));
        self.storage.insert(slot, node.transform);
        self.storage.insert(slot, ModelNode { owner, index });
        if !node.name.is_empty() {
            self.storage.insert(slot, Name::new(&node.name));
        }
        self.models.rigged.remove(slot);
        if node.morph_weights.is_empty() {
            self.storage.remove::<MorphWeights>(slot);
        } else {
            (self.storage).insert(slot, MorphWeights(node.morph_weights.clone()));
        }
        match &node.model {
            Some(model) => self.storage.insert(slot, model.clone()),
            None => _ = self.storage.remove::<Handle<Model>>(slot),
        }
    }

    fn rig(&mut self, instance: &mut Instance) {
        let (model, nodes) = (&instance.model, &instance.nodes);
        let skinned = model
            .nodes
            .iter()
            .zip(nodes)
            .filter(|node| node.0.skin.is_some());
        instance.skinned.extend(skinned.map(|node| node.1));
        let joints = model.skins.iter().flat_map(|skin| &skin.joints);
        for node in joints
            .filter_map(|&joint| nodes.get(joint))
            .chain(&instance.skinned)
        {
            self.models.rigged.insert(node.slot());
        }
    }

    /// Despawns a node that its model no longer has. What the game attached to it goes to the owner.
    fn drop_node(&mut self, owner: Entity, node: Entity) {
        let attached: Vec<_> = (self.children(node))
            .filter(|&child| !self.has::<ModelNode>(child))
            .collect();
        for child in attached {
            let _ = self.set_parent(child, owner);
        }
        let _ = self.despawn(node);
    }
}
