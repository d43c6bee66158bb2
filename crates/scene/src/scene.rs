use std::{
    any::{Any, TypeId, type_name},
    collections::VecDeque,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use camshaft_assets::{Handle, Model};
use camshaft_math::{DVec3, Transform, Vec2};
use parking_lot::{Mutex, RecursiveRwLock};

use crate::{
    Bundle, Camera, Component, DebugShapes, Entity, Environment, Group, SceneError,
    error::Result,
    generations::GenerationRange,
    hierarchy::Tree,
    models::Models,
    names::NameIndex,
    publish::Publisher,
    spatial::SpatialIndex,
    storage::{Storage, same},
    wrappers::{is_wrapper, take_value},
};

/// A world of objects. Each has a [`Transform`], and at most one component of any other type.
pub struct Scene {
    /// Sun, sky and image settings.
    pub environment: Environment,
    /// Lines and labels that are drawn for one frame.
    pub debug: DebugShapes,
    /// The screen's size in logical pixels, for picking. The game loop keeps it up to date.
    pub screen_size: Vec2,
    /// Tells a watch that it has been handed another scene.
    pub(crate) id: u64,
    lifetime_token: Arc<()>,
    pub(crate) storage: Storage,
    pub(crate) tree: Tree,
    pub(crate) models: Models,
    pub(crate) names: Mutex<NameIndex>,
    pub(crate) spatial: RecursiveRwLock<SpatialIndex>,
    pub(crate) publisher: Publisher,
    pub(crate) main_camera: Entity,
    pub(crate) time: f64,
    pub(crate) origin: DVec3,
    /// The pages that the running mutable query matches.
    pub(crate) matched: Vec<(usize, u64)>,
    free: VecDeque<u32>,
    len: usize,
    generation_range: GenerationRange,
    /// The first error of a call that returns no `Result`.
    deferred_error: Option<SceneError>,
}

impl Default for Scene {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            lifetime_token: Arc::default(),
            environment: Environment::default(),
            debug: DebugShapes::default(),
            screen_size: Vec2::new(1280.0, 720.0),
            storage: Storage::default(),
            tree: Tree::default(),
            models: Models::default(),
            names: Mutex::default(),
            spatial: RecursiveRwLock::default(),
            publisher: Publisher::default(),
            main_camera: Entity::NONE,
            time: 0.0,
            origin: DVec3::ZERO,
            matched: Vec::new(),
            free: VecDeque::new(),
            len: 0,
            generation_range: GenerationRange::default(),
            deferred_error: None,
        }
    }
}

impl Scene {
    /// A scene with no objects and no camera.
    pub fn new() -> Self {
        Self::default()
    }

    /// The empty scene that a game starts with. Unlike those of other scenes, its ids are the same
    /// in every run, so there must be only one for each game.
    #[doc(hidden)]
    pub fn create_initial() -> Self {
        Self {
            generation_range: GenerationRange::INITIAL,
            ..Self::default()
        }
    }

    /// A number that no other scene of the process has.
    #[doc(hidden)]
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Returns a reference that can be upgraded until the scene is dropped.
    #[doc(hidden)]
    pub fn get_lifetime_token(&self) -> Weak<()> {
        Arc::downgrade(&self.lifetime_token)
    }

    /// Ensures that no later spawn gets one of `saved_ids`, which may be from another process.
    #[doc(hidden)]
    pub fn reserve_ids(&mut self, saved_ids: impl IntoIterator<Item = Entity>) {
        if let Some(generation) = saved_ids.into_iter().map(Entity::generation).max() {
            self.generation_range.skip_past(generation);
        }
    }

    /// Returns and clears the first error of a call that returns no `Result`, such as
    /// [`spawn`](Self::spawn). The game loop calls it in each frame.
    pub fn check_deferred_error(&mut self) -> Result {
        self.deferred_error.take().map_or(Ok(()), Err)
    }

    #[cold]
    pub(crate) fn defer_error(&mut self, error: SceneError) {
        if self.deferred_error.is_none() {
            log::error!("{error}");
            self.deferred_error = Some(error);
        }
    }

    /// Makes an object from a tuple of components.
    ///
    /// A member that [`add`](Self::add) would refuse ends the frame with that error.
    #[inline]
    pub fn spawn(&mut self, components: impl Bundle) -> Entity {
        let slot = self.allocate();
        if let Err(error) = components.put(self, slot) {
            self.defer_error(error);
        }
        self.storage.entity(slot)
    }

    /// Makes an object whose transform is relative to `parent`.
    pub fn spawn_child(&mut self, parent: Entity, components: impl Bundle) -> Result<Entity> {
        self.check(parent)?;
        let child = self.spawn(());
        if let Err(error) = components.put(self, child.slot()) {
            self.despawn(child)?;
            return Err(error);
        }
        self.relink(child.slot(), Some(parent.slot()));
        Ok(child)
    }

    fn allocate(&mut self) -> u32 {
        let storage = &mut self.storage;
        let slot = self.free.pop_front().unwrap_or_else(|| {
            storage.generations.push(0);
            self.tree.add_slot();
            storage.generations.len() as u32 - 1
        });
        let generation = &mut storage.generations[slot as usize];
        *generation = self.generation_range.get_next_generation(*generation);
        storage.alive.insert(slot);
        storage.transforms.insert(slot, Transform::IDENTITY);
        storage.moves.note(slot);
        storage.steps.stop(slot);
        self.len += 1;
        slot
    }

    /// Removes an object and all its descendants.
    pub fn despawn(&mut self, entity: Entity) -> Result {
        let root = self.check(entity)?;
        let mut slot = root;
        loop {
            while let Some(child) = self.tree.first_child(slot) {
                slot = child;
            }
            let parent = self.tree.parent(slot);
            self.release(slot);
            match parent {
                Some(parent) if slot != root => slot = parent,
                _ => return Ok(()),
            }
        }
    }

    fn release(&mut self, slot: u32) {
        self.tree.detach(slot);
        self.models.forget(slot);
        self.publisher.forget(slot);
        let storage = &mut self.storage;
        for column in &mut storage.columns {
            if column.values.discard(slot) {
                column.log.note(slot);
            }
        }
        storage.alive.remove(slot);
        storage.moves.note(slot);
        storage.steps.stop(slot);
        storage.generations[slot as usize] += 1;
        self.free.push_back(slot);
        self.len -= 1;
    }

    /// Despawns every object, cameras included. Old ids stay invalid, and the environment is kept.
    pub fn clear(&mut self) {
        self.retain::<Entity>(|_| false);
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether an object exists.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.contains(entity)
    }

    /// The slot of a living object.
    #[inline]
    pub(crate) fn check(&self, entity: Entity) -> Result<u32> {
        if self.contains(entity) {
            Ok(entity.slot())
        } else {
            Err(SceneError::NoSuchObject(entity))
        }
    }

    /// Gives an object a component, in place of any of the same type. For a tuple of them, call
    /// [`add_all`](Self::add_all).
    ///
    /// An `Option` of an engine component is unwrapped, as is the `Result` of `load_now` or
    /// [`transform`](Self::transform). A tuple and any other `Option` or `Result` is an error: see [`Group`].
    pub fn add<T: Component>(&mut self, entity: Entity, component: T) -> Result {
        self.add_all(entity, (component,))
    }

    /// Gives an object each component of a tuple.
    pub fn add_all(&mut self, entity: Entity, components: impl Bundle) -> Result {
        components.put(self, self.check(entity)?)
    }

    #[inline]
    pub(crate) fn put<T: Component>(&mut self, slot: u32, component: T) -> Result {
        if same::<T, Handle<Model>>()
            || same::<T, Model>()
            || same::<T, Camera>()
            || same::<T, Group>()
        {
            self.put_special(slot, &mut Some(component))
        } else if is_wrapper(type_name::<T>()) {
            self.put_wrapped(
                slot,
                TypeId::of::<T>(),
                type_name::<T>(),
                &mut Some(component),
            )
        } else {
            self.storage.insert(slot, component);
            Ok(())
        }
    }

    /// Takes a component that does more than being stored out of an `Option`.
    // Not generic, or each of a game's component types would compile all of them again.
    fn put_special(&mut self, slot: u32, component: &mut dyn Any) -> Result {
        let handle = take_value(component);
        if let Some(model) = handle.or_else(|| take_value::<Model>(component).map(Handle::new)) {
            self.storage.insert(slot, model);
            self.expand_model(slot);
        } else if let Some(camera) = take_value(component) {
            self.put_camera(slot, camera);
        }
        take_value::<Group>(component).put(self, slot)
    }

    /// Takes a component from an object. A [`Transform`] is reset, since every object has one.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T> {
        let slot = self.check(entity)?;
        let component = self.storage.remove(slot).ok_or(missing::<T>(entity))?;
        if same::<T, Handle<Model>>() {
            self.expand_model(slot);
        }
        Ok(component)
    }

    /// Whether an object exists and holds a `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_ok()
    }

    /// An object's `T`.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T> {
        let component = self.storage.values().get(self.check(entity)?);
        component.ok_or_else(|| missing::<T>(entity))
    }

    /// An object's `T`, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<&mut T> {
        let component = self.storage.get_mut(self.check(entity)?);
        component.ok_or_else(|| missing::<T>(entity))
    }

    /// A copy of an object's transform, relative to its parent.
    #[inline]
    pub fn transform(&self, entity: Entity) -> Result<Transform> {
        Ok(*self.storage.transform(self.check(entity)?))
    }

    /// An object's transform, to change.
    #[inline]
    pub fn transform_mut(&mut self, entity: Entity) -> Result<&mut Transform> {
        Ok(self.storage.transform_mut(self.check(entity)?))
    }

    /// The id and name of each type that an object holds, [`Transform`] first.
    pub fn component_types(
        &self,
        entity: Entity,
    ) -> Result<impl Iterator<Item = (TypeId, &'static str)>> {
        let slot = self.check(entity)?;
        let held = (self.storage.columns.iter())
            .filter(move |column| column.values.present().contains(slot))
            .map(|column| (column.id, column.name));
        Ok(std::iter::once((TypeId::of::<Transform>(), type_name::<Transform>())).chain(held))
    }

    /// The id and name of each type that some object holds, apart from [`Transform`].
    #[doc(hidden)]
    pub fn component_types_in_use(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        (self.storage.columns.iter())
            .filter(|column| column.values.present().iter().next().is_some())
            .map(|column| (column.id, column.name))
    }

    /// Moves models, animations and particles on by `delta` seconds of game time.
    /// The game loop calls it once a frame, after the game's update.
    pub fn advance(&mut self, delta: f32) {
        self.time += f64::from(delta);
        self.refresh_models();
        self.animate(delta);
        self.move_particles(delta);
    }
}

pub(crate) fn missing<T>(entity: Entity) -> SceneError {
    SceneError::MissingComponent {
        entity,
        component: type_name::<T>(),
    }
}
