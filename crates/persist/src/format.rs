use std::{any::TypeId, collections::BTreeMap};

use camshaft_assets::{Handle, Model};
use camshaft_math::{DVec3, Transform};
use camshaft_scene::{
    Animator, Camera, Component, Emitter, Entity, Hidden, Layers, Light, ModelNode, MorphWeights,
    Name, NoShadow, Scene, Tint,
};
use foldhash::HashSet;
use serde::{Serialize, de::DeserializeOwned};

use crate::{PersistError, SavedScene, error::Result, models, saved::Part};

pub const ENVIRONMENT: &str = "environment";
pub const ORIGIN: &str = "origin";

/// Which components a saved scene holds, and under which names.
///
/// The default knows those of `camshaft-scene`.
#[derive(Clone)]
pub struct SceneFormat {
    pub(crate) kinds: BTreeMap<&'static str, Kind>,
    skipped: HashSet<TypeId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Kind {
    id: TypeId,
    capture: fn(&Scene, &str) -> Result<Part>,
    pub restore: fn(&Part, &str, &mut Scene) -> Result,
}

impl Default for SceneFormat {
    fn default() -> Self {
        let mut format = Self {
            kinds: BTreeMap::new(),
            skipped: HashSet::default(),
        };
        format
            // These two are saved with the hierarchy.
            .skip::<Handle<Model>>()
            .skip::<ModelNode>()
            .register::<Animator>("Animator")
            .register::<Camera>("Camera")
            .register::<Emitter>("Emitter")
            .register::<Hidden>("Hidden")
            .register::<Layers>("Layers")
            .register::<Light>("Light")
            .register::<MorphWeights>("MorphWeights")
            .register::<Name>("Name")
            .register::<NoShadow>("NoShadow")
            .register::<Tint>("Tint");
        format
    }
}

impl SceneFormat {
    /// Saves each `T` under `name`, which must stay the same when the type is renamed.
    /// Any [`Entity`] or [`Handle`] inside it is restored to match.
    ///
    /// # Panics
    /// If another type has that name.
    pub fn register<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        let id = TypeId::of::<T>();
        self.skip::<T>().skipped.remove(&id);
        let kind = Kind {
            id,
            capture: |scene, name| {
                let copies = scene.query::<(Entity, &T)>().map(|(id, c)| (id, c.clone()));
                Part::new_validated(name, copies.collect::<Vec<_>>())
            },
            restore: |part, name, scene| {
                let mut components = part.unpack::<Vec<(Entity, T)>>(name)?.into_iter();
                Ok(components.try_for_each(|(id, component)| scene.add(id, component))?)
            },
        };
        let taken = self.kinds.insert(name, kind).is_some() || name == models::NAME;
        assert!(!taken, "two components are registered as `{name}`");
        self
    }

    /// Leaves each `T` out of saves on purpose. Its object is still saved.
    pub fn skip<T: Component>(&mut self) -> &mut Self {
        self.kinds.retain(|_, kind| kind.id != TypeId::of::<T>());
        self.skipped.insert(TypeId::of::<T>());
        self
    }

    /// Copies a scene. Encoding it is left to the thread that saves it.
    ///
    /// A component that is neither registered nor skipped is an error, as is an asset without a name.
    #[doc(hidden)]
    pub fn capture(&self, scene: &Scene) -> Result<SavedScene> {
        let mut components = BTreeMap::new();
        for (id, type_name) in scene.component_types_in_use() {
            match self.kinds.iter().find(|(_, kind)| kind.id == id) {
                Some((&name, kind)) => {
                    components.insert(name.into(), (kind.capture)(scene, name)?);
                }
                None if self.skipped.contains(&id) => {}
                None => return Err(PersistError::Unregistered(type_name)),
            }
        }
        let (models, model_nodes) = models::capture(scene);
        let models = Part::new_validated(models::NAME, models)?;
        components.insert(models::NAME.into(), models);

        let mut objects = Vec::with_capacity(scene.len());
        let mut parents = Vec::new();
        for (id, transform) in scene.query::<(Entity, &Transform)>() {
            objects.push((id, transform.position, transform.rotation, transform.scale));
            if scene.parent(id).is_none() {
                let link = |child| Some((child, scene.parent(child)?));
                parents.extend(scene.descendants(id).filter_map(link));
            }
        }
        let environment = Part::new_validated(ENVIRONMENT, scene.environment.clone())?;
        let mut values = BTreeMap::from([(ENVIRONMENT.into(), environment)]);
        if scene.origin() != DVec3::ZERO {
            values.insert(ORIGIN.into(), Part::new(scene.origin()));
        }
        Ok(SavedScene {
            objects,
            parents,
            model_nodes,
            main_camera: scene.main_camera().ok(),
            components,
            values,
            unread_values: Default::default(),
        })
    }
}
