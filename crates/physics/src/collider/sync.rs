//! Synchronises rapier's colliders with the scene's, visiting only those that changed.
//!
//! A `Collider` has one rapier collider, and a mesh collider has another for each node of its model.
//! So a node moves or disappears without a rebuild, and nodes with the same mesh share a shape.

mod nodes;
mod shapes;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use camshaft_assets::{Handle, Model};
use camshaft_math::{Mat3, Vec3};
use camshaft_scene::{Entity, Scene, Watch};
use foldhash::{HashMap, HashSet};
use rapier3d::{
    geometry::{ColliderHandle, InteractionGroups},
    math::Pose,
    parry::bounding_volume::Aabb,
    pipeline::PhysicsWorld,
};

use super::{
    Collider, ColliderShape, Tag,
    geometry::LEAST_SIZE,
    shape_cache::{CachedShape, ShapeCache},
    simulated::{configure, is_scenery, update_broad_phase},
};
use crate::{
    Character,
    body::Bodies,
    contacts::Contacts,
    error::{Faults, Outcome, are_amounts, require},
    physics::{placement, same_pose},
    seams::Seams,
};
use nodes::find_holder;
use shapes::ShapeInputs;

/// Identifies one rapier collider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key {
    /// The object that gives its transform and its model.
    source: Entity,
    /// Whether it belongs to the `Collider` of the model that `source` is a node of, and not to its own.
    is_node: bool,
}

impl Key {
    fn own(source: Entity) -> Self {
        Self {
            source,
            is_node: false,
        }
    }

    fn node(source: Entity) -> Self {
        Self {
            source,
            is_node: true,
        }
    }
}

/// One rapier collider, and what it was made from.
struct Link {
    handle: ColliderHandle,
    settings: Collider,
    inputs: ShapeInputs,
    /// The position of the shape's origin, relative to the collider's.
    shape_origin: Vec3,
    /// The height that crouching has removed, in metres.
    crouch_depth: f32,
    model_shape: Option<Arc<CachedShape>>,
}

/// The parts of the simulation that a change to a collider writes to.
pub struct SyncContext<'a> {
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a mut Bodies,
    pub contacts: &'a mut Contacts,
}

#[derive(Default)]
pub struct Colliders {
    pub seams: Seams,
    pub shapes: ShapeCache,
    /// Where fixed or kinematic solids appeared, moved or disappeared in this synchronisation.
    pub changed_regions: Vec<Aabb>,
    /// Tells which objects, other than characters, walk about and are not scenery.
    pub is_agent: Option<fn(&Scene, Entity) -> bool>,
    watch: Watch<Collider>,
    models: Watch<Handle<Model>>,
    links: HashMap<Key, Link>,
    /// The settings and the nodes of each mesh collider whose model has nodes.
    node_lists: HashMap<Entity, (Collider, Vec<Entity>)>,
    /// The kind and the last seen stamp of each collider that is made from a model.
    modelled: BTreeMap<Key, (ColliderShape, u64)>,
    /// The colliders that are waiting for their first shape.
    pending: BTreeSet<Key>,
    /// The shapes that are being built in the background.
    builds: HashMap<Key, (ShapeInputs, Arc<CachedShape>)>,
    actors: HashSet<Entity>,
    /// The mesh colliders whose mass must be divided among their nodes again.
    unbalanced: Vec<Entity>,
    /// Disabled colliders that occupy the arena slots of removed ones until the next step has run.
    placeholders: Vec<ColliderHandle>,
    due: Vec<Key>,
    epoch: u64,
    has_unused_shapes: bool,
}

impl Colliders {
    /// Looks for changes, and tells whether there are any colliders.
    pub fn notice(&mut self, scene: &mut Scene) -> bool {
        self.watch.update(scene);
        if !(self.modelled.is_empty() && self.watch.added.is_empty()) {
            scene.refresh_models();
        }
        !(self.links.is_empty()
            && self.watch.added.is_empty()
            && self.watch.changed.is_empty()
            && self.modelled.is_empty())
    }

    pub fn get_handle(&self, entity: Entity) -> Option<ColliderHandle> {
        Some(self.links.get(&Key::own(entity))?.handle)
    }

    pub fn get_height_ratio(&self, entity: Entity) -> f32 {
        (self.links.get(&Key::own(entity))).map_or(1.0, |link| link.inputs.height_ratio)
    }

    pub fn get_crouch_depth(&self, entity: Entity) -> f32 {
        (self.links.get(&Key::own(entity))).map_or(0.0, |link| link.crouch_depth)
    }

    pub fn has_nodes(&self, entity: Entity) -> bool {
        self.node_lists.contains_key(&entity)
    }

    /// Returns true if the collider of `entity` is part of a character or an agent.
    pub fn is_actor(&self, entity: Entity) -> bool {
        self.actors.contains(&entity)
    }

    /// Returns the source objects of the solids that have no shape yet.
    pub fn get_pending(&self) -> impl Iterator<Item = Entity> {
        self.pending.iter().map(|key| key.source)
    }

    /// Updates the collider of `entity` in the next synchronisation.
    pub fn invalidate(&mut self, entity: Entity) {
        self.due.push(Key::own(entity));
    }

    /// Removes the colliders whose component is gone. It precedes the removal of their bodies.
    pub fn remove_stale(&mut self, despawned: &[Entity], cx: &mut SyncContext) {
        self.changed_regions.clear();
        for index in 0..self.watch.removed.len() {
            let entity = self.watch.removed[index];
            self.remove(Key::own(entity), cx);
            self.actors.remove(&entity);
            for node in self
                .node_lists
                .remove(&entity)
                .map_or(Vec::new(), |(_, nodes)| nodes)
            {
                self.remove(Key::node(node), cx);
            }
        }
        if !self.node_lists.is_empty() {
            for &entity in despawned {
                self.remove(Key::node(entity), cx);
            }
        }
    }

    fn remove(&mut self, key: Key, cx: &mut SyncContext) {
        self.modelled.remove(&key);
        self.pending.remove(&key);
        self.has_unused_shapes |= self.builds.remove(&key).is_some();
        self.remove_link(key, cx);
    }

    fn remove_link(&mut self, key: Key, cx: &mut SyncContext) {
        let Some(link) = self.links.remove(&key) else {
            return;
        };
        self.has_unused_shapes |= link.model_shape.is_some();
        self.seams.remove(link.handle);
        let Some(collider) = cx.world.remove_collider(link.handle) else {
            return;
        };
        cx.contacts.note_departure(link.handle, Tag::of(&collider));
        cx.bodies.mark_reshaped(collider.parent());
        if is_scenery(cx.world, &collider) {
            self.changed_regions.push(collider.compute_aabb());
        }
        // Rapier 0.36 leaks the broad-phase pairs of a collider whose slot is reused before a step.
        let mut placeholder = collider;
        placeholder.set_enabled(false);
        placeholder.set_sensor(true);
        placeholder.set_collision_groups(InteractionGroups::none());
        self.placeholders
            .push(cx.world.colliders.insert(placeholder));
    }

    pub fn end_step(&mut self, world: &mut PhysicsWorld) {
        self.shapes.step_index += 1;
        for handle in self.placeholders.drain(..) {
            world.remove_collider(handle);
        }
    }

    /// Subtracts `offset` from every position. The bodies must have been shifted.
    pub fn shift_origin(&mut self, world: &mut PhysicsWorld, offset: Vec3) {
        let mut handles = Vec::from_iter(self.links.values().map(|link| link.handle));
        handles.sort_unstable_by_key(|handle| handle.into_raw_parts());
        for handle in handles {
            let collider = &mut world.colliders[handle];
            collider.set_translation(collider.translation() - offset);
            update_broad_phase(world, handle);
        }
    }

    pub fn sync(
        &mut self,
        scene: &Scene,
        moved: &[Entity],
        cx: &mut SyncContext,
        faults: &mut Faults,
    ) {
        let edited = self.watch.added.iter().chain(&self.watch.changed);
        self.due.extend(edited.copied().map(Key::own));
        let regrouped = (cx.bodies.came_or_went())
            .flat_map(|body| std::iter::once(body).chain(scene.descendants(body)));
        for entity in moved.iter().copied().chain(regrouped) {
            let node_key = (!self.node_lists.is_empty()).then_some(Key::node(entity));
            let keys = node_key.into_iter().chain([Key::own(entity)]);
            self.due
                .extend(keys.filter(|key| self.links.contains_key(key)));
        }
        self.find_changed_models(scene);

        // Own colliders go first, because they add the keys of their nodes.
        let mut due = std::mem::take(&mut self.due);
        for is_node in [false, true] {
            due.extend(self.due.extract_if(.., |key| key.is_node));
            due.sort_unstable_by_key(|key| (key.source.slot(), *key));
            due.dedup();
            for &key in due.iter().filter(|key| key.is_node == is_node) {
                let outcome = self.update(scene, key, cx);
                if outcome.is_err() {
                    self.pending.remove(&key);
                    self.builds.remove(&key);
                }
                faults.note(
                    scene,
                    find_holder(scene, key).unwrap_or(key.source),
                    outcome,
                );
            }
        }
        due.clear();
        due.append(&mut self.due);
        self.due = due;

        self.distribute_masses(cx);
        if std::mem::take(&mut self.has_unused_shapes) {
            self.shapes.evict_unused();
        }
    }

    /// Updates the collider of `entity` at once.
    pub fn update_now(&mut self, scene: &Scene, entity: Entity, cx: &mut SyncContext) -> Outcome {
        self.update(scene, Key::own(entity), cx)
    }

    fn update(&mut self, scene: &Scene, key: Key, cx: &mut SyncContext) -> Outcome {
        let holder = find_holder(scene, key).unwrap_or(Entity::NONE);
        let is_solid_node = |settings: &&Collider| {
            settings.shape == ColliderShape::Mesh && scene.has::<Handle<Model>>(key.source)
        };
        let settings = scene.get::<Collider>(holder).ok();
        let Some(&settings) = settings.filter(|settings| !key.is_node || is_solid_node(settings))
        else {
            self.remove(key, cx);
            return Ok(());
        };
        let (pose, scale) = placement(scene, key.source)?;
        let amounts = [settings.friction, settings.bounce];
        require(
            settings.offset.is_finite() && are_amounts(amounts.into_iter().chain(settings.mass)),
            "its collider has a mass, friction or bounce that is negative, or a number that is not finite",
        )?;
        if !key.is_node {
            self.update_node_list(scene, holder, settings)?;
        }
        let matrix = compute_scale_matrix(scene, key.source, &pose, scale);
        self.update_shape(scene, key, settings, matrix, cx)?;
        let Some(link) = self.links.get_mut(&key) else {
            return Ok(());
        };

        let (world, handle) = (&mut *cx.world, link.handle);
        let was_scenery = is_scenery(world, &world.colliders[handle]);
        let previous_pose = *world.colliders[handle].position();
        let previous_bounds = world.colliders[handle].compute_aabb();
        if std::mem::replace(&mut link.settings, settings) != settings {
            configure(&mut world.colliders[handle], &settings);
            cx.bodies.mark_reshaped(world.colliders[handle].parent());
            self.unbalanced.push(holder);
        }
        let owner = cx.bodies.owner(scene, key.source);
        let (object, parent) = (
            owner.map_or(holder, |owner| owner.0),
            owner.map(|owner| owner.1),
        );
        let tag = Tag {
            collider: holder,
            object,
        };
        let current = &world.colliders[handle];
        if current.parent() != parent || current.user_data != tag.bits() {
            cx.bodies.mark_reshaped(current.parent());
            cx.bodies.mark_reshaped(parent);
            (world.colliders).set_parent(handle, parent, &mut world.bodies);
            world.colliders[handle].user_data = tag.bits();
        }

        let offset = match key.is_node {
            true => {
                pose.rotation.inverse()
                    * scene
                        .world_matrix(holder)?
                        .transform_vector3(settings.offset)
            }
            false => matrix * settings.offset,
        };
        let offset = Pose::from_translation(offset + link.shape_origin);
        let current = &world.colliders[handle];
        if let Some(current) = current.position_wrt_parent() {
            let relative_pose = match object == key.source {
                true => offset,
                false => placement(scene, object)?.0.inv_mul(&pose) * offset,
            };
            if !same_pose(current, &relative_pose) {
                world.colliders[handle].set_position_wrt_parent(relative_pose);
                cx.bodies.mark_reshaped(parent);
            }
        } else if !same_pose(current.position(), &(pose * offset)) {
            world.colliders[handle].set_position(pose * offset);
        }
        let bounds = update_broad_phase(world, handle);
        if parent.is_none_or(|parent| world.bodies[parent].is_fixed())
            && *world.colliders[handle].position() != previous_pose
        {
            // Rapier would reuse the contacts of a body that moved with it, whose anchors are in world space.
            let shape = world.colliders[handle].shared_shape().clone();
            world.colliders[handle].set_shape(shape);
        }

        let is_actor = parent.is_some()
            && (scene.has::<Character>(object)
                || self.is_agent.is_some_and(|test| test(scene, object)));
        match is_actor {
            true => self.actors.insert(holder),
            false => self.actors.remove(&holder),
        };
        let is_scenery = is_scenery(world, &world.colliders[handle]);
        match bounds.filter(|_| is_scenery && !is_actor) {
            Some(bounds) => self.seams.insert(&mut world.colliders, handle, bounds),
            None => self.seams.remove(handle),
        }
        // A character that is awake moves itself out of the others.
        if !scene.has::<Character>(object) {
            self.changed_regions.extend(bounds);
            self.changed_regions
                .extend(was_scenery.then_some(previous_bounds));
        }
        Ok(())
    }
}

const NO_TRIANGLES: &str = "its model has no triangles";

/// Returns the part of an object's world matrix that `pose` leaves: its scale, and any shear.
fn compute_scale_matrix(scene: &Scene, entity: Entity, pose: &Pose, scale: Vec3) -> Mat3 {
    let diagonal = Mat3::from_diagonal(scale.abs().max(Vec3::splat(LEAST_SIZE)).copysign(scale));
    let world_matrix = scene
        .parent(entity)
        .and_then(|_| scene.world_matrix(entity).ok());
    let tolerance = 1e-3 * scale.abs().max_element();
    (world_matrix.map(|world| Mat3::from_quat(pose.rotation.inverse()) * Mat3::from(world.matrix3)))
        .filter(|matrix| !matrix.abs_diff_eq(diagonal, tolerance) && matrix.inverse().is_finite())
        .unwrap_or(diagonal)
}
