//! Models, and the objects that the scene makes for their nodes. Those are made again from the
//! model as it is now, and then matched with the saved ones by name.

use std::collections::BTreeMap;

use camshaft_assets::{Assets, Handle, Model};
use camshaft_scene::{Entity, EntityMap, ModelNode, Scene};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::{SavedScene, error::Result};

pub const NAME: &str = "Model";

/// Each model by path, with the objects that hold it.
pub type Uses = Vec<(Handle<Model>, Vec<Entity>)>;

/// The nodes of one use of a model.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedNodes {
    owner: Entity,
    /// The id, which may be of a despawned object; the name; and whether the object still shows
    /// what the model gave it.
    nodes: Vec<(Entity, String, bool)>,
}

impl SavedNodes {
    pub fn ids(&self) -> impl Iterator<Item = Entity> {
        self.nodes.iter().map(|node| node.0)
    }
}

pub fn capture(scene: &Scene) -> (Uses, Vec<SavedNodes>) {
    let owner = |id: &Entity| Some(scene.get::<ModelNode>(*id).ok()?.owner);
    let mut instances = Vec::new();
    let mut given_by_model = HashSet::default();
    for (owner, handle) in scene.query::<(Entity, &Handle<Model>)>() {
        let ids = scene.model_nodes(owner);
        let Some(model) = (!ids.is_empty()).then(|| handle.get()).flatten() else {
            continue;
        };
        let nodes = ids.iter().zip(&model.nodes).map(|(&id, node)| {
            let is_as_given = scene.get::<Handle<Model>>(id).ok() == node.model.as_ref();
            given_by_model.extend(is_as_given.then_some(id));
            (id, node.name.clone(), is_as_given)
        });
        let nodes = nodes.collect();
        instances.push(SavedNodes { owner, nodes });
    }
    instances.sort_by_key(|saved| std::iter::successors(Some(saved.owner), owner).count());

    // Ordered, so that the same scene gives the same file.
    let mut uses = BTreeMap::new();
    for (id, handle) in scene.query::<(Entity, &Handle<Model>)>() {
        if !given_by_model.contains(&id) {
            let new = || (handle.clone(), Vec::new());
            uses.entry(handle.id()).or_insert_with(new).1.push(id);
        }
    }
    (uses.into_values().collect(), instances)
}

/// Gives objects their models, and adds the nodes' objects to `ids`, which has all the others.
pub fn restore(
    saved: &SavedScene,
    scene: &mut Scene,
    assets: &Assets,
    ids: &mut EntityMap,
) -> Result {
    let uses = saved.components.get(NAME).map(|part| part.unpack(NAME));
    let uses: Uses = uses.transpose()?.unwrap_or_default();
    for (model, _) in &uses {
        if !model.is_ready() {
            assets.wait(model)?;
        }
    }
    let mut on_nodes = HashMap::default();
    for (model, holders) in &uses {
        for &holder in holders {
            match ids.get(holder) {
                Entity::NONE => _ = on_nodes.insert(holder, model),
                id => scene.add(id, model.clone())?,
            }
        }
    }

    for instance in &saved.model_nodes {
        let owner = ids.get(instance.owner);
        let mut made = expand(scene, assets, owner)?;
        for (saved_id, name, is_as_given) in &instance.nodes {
            // A node that the model has lost lives on as a plain object.
            let id = (made.get_mut(name).and_then(Vec::pop)).unwrap_or_else(|| scene.spawn(()));
            ids.extend([(*saved_id, id)]);
            match on_nodes.get(saved_id) {
                Some(&model) => scene.add(id, model.clone())?,
                None if *is_as_given => {}
                None => _ = scene.remove::<Handle<Model>>(id),
            }
        }
    }
    Ok(())
}

/// Despawns the nodes that the game had despawned. The hierarchy must be restored first, since
/// what was below them may have been moved elsewhere.
pub fn prune(saved: &SavedScene, scene: &mut Scene, ids: &EntityMap) {
    if saved.model_nodes.is_empty() {
        return;
    }
    let alive: HashSet<_> = saved.objects.iter().map(|object| object.0).collect();
    for node in saved.model_nodes.iter().flat_map(SavedNodes::ids) {
        if !alive.contains(&node) {
            let _ = scene.despawn(ids.get(node));
        }
    }
}

/// Waits for an object's model, and gives the objects of its nodes by name, last first.
fn expand(
    scene: &mut Scene,
    assets: &Assets,
    owner: Entity,
) -> Result<HashMap<String, Vec<Entity>>> {
    let mut made = HashMap::<_, Vec<_>>::default();
    let Ok(handle) = scene.get::<Handle<Model>>(owner).cloned() else {
        return Ok(made);
    };
    if !handle.is_ready() {
        assets.wait(&handle)?;
    }
    // Adding it again makes its nodes, if it was not ready the first time.
    scene.add(owner, handle.clone())?;
    if let Some(model) = handle.get() {
        for (node, &id) in model.nodes.iter().zip(scene.model_nodes(owner)).rev() {
            made.entry(node.name.clone()).or_default().push(id);
        }
    }
    Ok(made)
}
