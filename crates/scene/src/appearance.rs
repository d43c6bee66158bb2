use std::ops::{BitOr, Not};

use camshaft_math::Color;
use serde::{Deserialize, Serialize};

use crate::{Entity, Scene, error::Result};

/// A component that multiplies the colours of an object's model, nodes included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tint(pub Color);

/// A component that hides an object and its descendants, with their shadows, lights and particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hidden;

/// A component that keeps an object's model, nodes included, from casting shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoShadow;

/// A set of the four layers. A camera draws the objects that share a layer with it.
///
/// As a component, it holds for an object's model, nodes included. Without one, that is on layer 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers(u8);

impl Layers {
    /// How many layers there are. The renderer's other bits hide bodies from first-person cameras.
    pub const COUNT: u8 = 4;
    /// No layer: the object casts its shadow, but no camera sees it.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self((1 << Self::COUNT) - 1);

    /// One layer alone. Join sets with `|`, and invert one with `!`.
    ///
    /// # Panics
    /// If `layer` is not below [`COUNT`](Self::COUNT).
    pub const fn only(layer: u8) -> Self {
        assert!(layer < Self::COUNT, "layers are numbered from 0 to 3");
        Self(1 << layer)
    }

    /// Whether the sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.bits() & other.bits() != 0
    }

    pub(crate) const fn bits(self) -> u8 {
        self.0 & Self::ALL.0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::only(0)
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}

impl Scene {
    /// Takes away or adds an object's [`Hidden`].
    pub fn set_visible(&mut self, entity: Entity, visible: bool) -> Result {
        let slot = self.check(entity)?;
        match (visible, self.has::<Hidden>(entity)) {
            (true, true) => _ = self.storage.remove::<Hidden>(slot),
            (false, false) => self.storage.insert(slot, Hidden),
            _ => {}
        }
        Ok(())
    }

    /// Whether an object exists, and neither it nor an ancestor is [`Hidden`].
    pub fn is_visible(&self, entity: Entity) -> bool {
        self.contains(entity)
            && !(std::iter::once(entity).chain(self.ancestors(entity)))
                .any(|entity| self.has::<Hidden>(entity))
    }
}
