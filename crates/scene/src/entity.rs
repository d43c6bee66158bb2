use std::{cell::RefCell, fmt, sync::Arc};

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize};

use crate::generations::get_relative_generation;

/// The id of an object. It never names another object, even after the object is despawned or its scene
/// is replaced or restored.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Entity(u64);

impl Entity {
    /// An id that no object ever has.
    pub const NONE: Self = Self(0);

    #[inline]
    pub(crate) fn new(slot: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | u64::from(slot))
    }

    /// A small number that no other living object has. It is reused after a despawn.
    #[inline]
    #[doc(hidden)]
    pub fn slot(self) -> u32 {
        self.0 as u32
    }

    /// Odd while the object lives: a slot's count goes up at each spawn and each despawn.
    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Returns a random seed for the object that is the same in every run.
    pub(crate) fn get_seed(self) -> u64 {
        Self::new(self.slot(), get_relative_generation(self.generation())).0
    }

    /// The id as one number.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) gave.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Self(u64::deserialize(deserializer)?);
        Ok(REMAPPING.with_borrow(|ids| ids.as_ref().map_or(saved, |ids| ids.get(saved))))
    }
}

thread_local! {
    static REMAPPING: RefCell<Option<EntityMap>> = const { RefCell::new(None) };
}

/// From the ids that objects had when they were saved to the ids that they have now.
#[derive(Clone, Debug, Default)]
pub struct EntityMap(Arc<HashMap<Entity, Entity>>);

impl EntityMap {
    /// The id now, or [`Entity::NONE`] for an object that was already gone when the rest were saved.
    pub fn get(&self, saved: Entity) -> Entity {
        self.0.get(&saved).copied().unwrap_or(Entity::NONE)
    }

    /// Every id that there is now, in no order.
    pub fn objects(&self) -> impl Iterator<Item = Entity> {
        self.0.values().copied()
    }

    /// Runs `deserialize`, during which each [`Entity`] that is deserialised goes through this map.
    #[doc(hidden)]
    pub fn remapping<R>(&self, deserialize: impl FnOnce() -> R) -> R {
        struct Restore(Option<EntityMap>);
        impl Drop for Restore {
            fn drop(&mut self) {
                REMAPPING.set(self.0.take());
            }
        }
        let _restore = Restore(REMAPPING.replace(Some(self.clone())));
        deserialize()
    }
}

/// Takes pairs of the saved id and the id now.
impl Extend<(Entity, Entity)> for EntityMap {
    fn extend<I: IntoIterator<Item = (Entity, Entity)>>(&mut self, pairs: I) {
        Arc::make_mut(&mut self.0).extend(pairs);
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot(), self.generation())
    }
}
