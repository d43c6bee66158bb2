use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use camshaft_math::{Quat, Vec3};
use camshaft_save::{ErrorKind, Packed};
use camshaft_scene::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned, ser};

use crate::{PersistError, error::Result, models::SavedNodes};

/// Id, position, rotation and scale.
pub(crate) type SavedObject = (Entity, Vec3, Quat, Vec3);

/// A copy of a scene, to be saved alone or as a field of the game's own data.
///
/// It shares nothing with the scene that can change, so another thread can write it.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedScene {
    pub(crate) objects: Vec<SavedObject>,
    /// Child and parent, with parents before their children and siblings in order.
    pub(crate) parents: Vec<(Entity, Entity)>,
    /// The objects that were made for models' nodes, with outer models first.
    pub(crate) model_nodes: Vec<SavedNodes>,
    pub(crate) main_camera: Option<Entity>,
    /// For each registered name, pairs of object and component.
    pub(crate) components: BTreeMap<String, Part>,
    /// What belongs to the scene as a whole.
    pub(crate) values: BTreeMap<String, Part>,
    /// The names in `values` that restoring did not read, such as `gravity` without physics.
    #[serde(skip)]
    pub(crate) unread_values: OnceLock<Vec<String>>,
}

impl SavedScene {
    /// How many objects it has.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// After this scene has been loaded and restored, returns the stored fields that no type read,
    /// such as `Health.hit_points`. If there are any, the next save of its slot preserves the file.
    pub fn get_ignored_fields(&self) -> Vec<String> {
        let mut fields = self.unread_values.get().cloned().unwrap_or_default();
        for (name, packed) in self.get_loaded_parts() {
            let paths = packed.get_ignored_fields().into_iter().flatten();
            fields.extend(paths.map(|path| format!("{name}.{path}")));
        }
        fields
    }

    /// Makes the next save of the slot that this scene was loaded from preserve its file.
    pub(crate) fn preserve_source(&self) {
        (self.get_loaded_parts()).for_each(|(_, packed)| packed.preserve_source());
    }

    /// Records the values that a restore has not read.
    pub(crate) fn record_unread_values(&self) {
        let is_unread = |part: &Part| matches!(part, Part::Loaded(packed) if packed.get_ignored_fields().is_none());
        let unread = self.values.iter().filter(|(_, part)| is_unread(part));
        (self.unread_values).get_or_init(|| unread.map(|(name, _)| name.clone()).collect());
    }

    fn get_loaded_parts(&self) -> impl Iterator<Item = (&String, &Packed)> {
        (self.components.iter().chain(&self.values)).filter_map(|(name, part)| match part {
            Part::Loaded(packed) => Some((name, packed)),
            Part::Captured(..) => None,
        })
    }

    /// Keeps a value that belongs to the whole scene, such as its gravity.
    #[doc(hidden)]
    pub fn set_value(&mut self, name: &str, value: impl Serialize + Send + Sync + 'static) {
        self.values.insert(name.into(), Part::new(value));
    }

    /// What [`set_value`](Self::set_value) kept under `name`, if anything.
    #[doc(hidden)]
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let part = self.values.get(name);
        part.map(|part| part.unpack(name)).transpose()
    }
}

impl fmt::Debug for SavedScene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SavedScene")
            .field("objects", &self.objects.len())
            .field("components", &self.components.keys())
            .finish_non_exhaustive()
    }
}

type Pack = dyn Fn() -> std::result::Result<Packed, ErrorKind> + Send + Sync;

/// A value of any type. It is encoded by the thread that saves it, and decoded only when it is
/// restored, since its ids and handles mean nothing until then.
#[derive(Clone)]
pub(crate) enum Part {
    Captured(Arc<Pack>, OnceLock<Packed>),
    Loaded(Packed),
}

impl Part {
    pub fn new(value: impl Serialize + Send + Sync + 'static) -> Self {
        Self::Captured(Arc::new(move || Packed::new(&value)), OnceLock::new())
    }

    /// Fails if encoding would, so that the error reaches the caller rather than a background save.
    pub fn new_validated(
        name: &str,
        value: impl Serialize + Send + Sync + 'static,
    ) -> Result<Self> {
        Packed::validate(&value).map_err(|cause| PersistError::Unsupported {
            part: name.into(),
            cause,
        })?;
        Ok(Self::new(value))
    }

    pub fn unpack<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        (self.packed().and_then(Packed::unpack)).map_err(|cause| PersistError::Mismatch {
            part: name.into(),
            cause,
        })
    }

    fn packed(&self) -> std::result::Result<&Packed, ErrorKind> {
        match self {
            Self::Loaded(packed) => Ok(packed),
            Self::Captured(pack, cache) => match cache.get() {
                Some(packed) => Ok(packed),
                None => pack().map(|packed| cache.get_or_init(|| packed)),
            },
        }
    }
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        (self.packed().map_err(ser::Error::custom)?).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Packed::deserialize(deserializer).map(Self::Loaded)
    }
}
