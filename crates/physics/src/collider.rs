mod geometry;
mod heightfield;
mod shape_cache;
mod simulated;
mod sync;
mod tag;
mod transformed;

use std::ops::{BitOr, Not};

use camshaft_math::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use simulated::update_broad_phase;
pub(crate) use sync::{Colliders, SyncContext};
pub(crate) use tag::Tag;
pub(crate) use transformed::TransformedConvex;

/// A component that makes its object solid.
///
/// It belongs to the [`Body`](crate::Body) of its object or nearest ancestor; with none, it is fixed
/// scenery. It grows with the object's scale. For a shape of several pieces, give each a child object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Collider {
    /// The space that it fills.
    pub shape: ColliderShape,
    /// From the object's origin to the shape's, in the object's space.
    pub offset: Vec3,
    /// In kilograms. With `None` it weighs as much as wood: 500 kg a cubic metre. A trigger weighs nothing.
    pub mass: Option<f32>,
    /// From 0, ice, to about 1, rubber. A contact uses the mean of both sides.
    pub friction: f32,
    /// The share of its speed that is left after a hit. A contact uses the higher of both sides.
    pub bounce: f32,
    /// Whether things pass through it, and only cause [contacts](crate::Physics::contacts).
    pub trigger: bool,
    /// The layers that it is on.
    pub layers: CollisionLayers,
    /// The layers that it touches. Two colliders touch only if each has a layer that the other touches.
    pub touches: CollisionLayers,
}

/// The space that a [`Collider`] fills.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColliderShape {
    /// A simple shape. These are the fastest.
    Primitive(Primitive),
    /// The object's model, wrapped tight with no hollows. Good for things that move.
    Hull,
    /// Every triangle of the object's model, following the objects of its nodes. Good for levels.
    Mesh,
    /// The object's model, as several convex hulls. Good for concave things that move.
    ConvexDecomposition,
    /// The object's model, which must be a regular grid in X and Z. It needs much less memory than `Mesh`.
    Heightfield,
}

/// A simple shape, centred on the origin and standing along Y like the `Shape` of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Primitive {
    Cuboid {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// The height includes the round ends.
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Cone {
        radius: f32,
        height: f32,
    },
}

impl Default for Collider {
    fn default() -> Self {
        Self::cube(1.0)
    }
}

impl From<Primitive> for Collider {
    fn from(primitive: Primitive) -> Self {
        Self::new(ColliderShape::Primitive(primitive))
    }
}

impl Collider {
    const fn new(shape: ColliderShape) -> Self {
        Self {
            shape,
            offset: Vec3::ZERO,
            mass: None,
            friction: 0.6,
            bounce: 0.0,
            trigger: false,
            layers: CollisionLayers::only(0),
            touches: CollisionLayers::ALL,
        }
    }

    /// A box with equal sides.
    pub fn cube(size: f32) -> Self {
        Self::cuboid(size, size, size)
    }

    /// A box.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        let size = Vec3::new(width, height, depth);
        Primitive::Cuboid { size }.into()
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Primitive::Sphere { radius }.into()
    }

    /// A cylinder with round ends. `height` includes the ends.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Primitive::Capsule { radius, height }.into()
    }

    /// A cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Primitive::Cylinder { radius, height }.into()
    }

    /// A cone with its tip at the top.
    pub fn cone(radius: f32, height: f32) -> Self {
        Primitive::Cone { radius, height }.into()
    }

    /// The convex hull of the object's model. It appears once the model has loaded, and follows reloads.
    pub const fn hull() -> Self {
        Self::new(ColliderShape::Hull)
    }

    /// The triangles of the object's model. They appear once the model has loaded, and follow reloads.
    pub const fn mesh() -> Self {
        Self::new(ColliderShape::Mesh)
    }

    /// Convex hulls that approximate the object's model and keep its hollows. They are computed on a
    /// background thread, once for all copies of the model.
    pub const fn convex_decomposition() -> Self {
        Self::new(ColliderShape::ConvexDecomposition)
    }

    /// The object's model as a heightfield. Its vertices must form a regular grid in X and Z, as those
    /// of `Shape::terrain` do. Missing triangles are holes.
    pub const fn heightfield() -> Self {
        Self::new(ColliderShape::Heightfield)
    }

    /// The same collider, away from its object's origin.
    pub const fn at(self, x: f32, y: f32, z: f32) -> Self {
        let offset = Vec3::new(x, y, z);
        Self { offset, ..self }
    }

    /// The same collider with a mass in kilograms.
    pub const fn with_mass(self, mass: f32) -> Self {
        let mass = Some(mass);
        Self { mass, ..self }
    }

    /// The same collider with another friction.
    pub const fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The same collider with another bounce.
    pub const fn with_bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// The same collider on other layers.
    pub const fn with_layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// The same collider, touching only these layers.
    pub const fn touching(self, touches: CollisionLayers) -> Self {
        Self { touches, ..self }
    }

    /// The same collider as a trigger.
    pub const fn trigger(mut self) -> Self {
        self.trigger = true;
        self
    }
}

/// A set of the 32 collision layers. Join sets with `|`, and invert one with `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CollisionLayers(pub u32);

impl CollisionLayers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer alone. Colliders start on layer 0.
    ///
    /// # Panics
    /// If `layer` is above 31.
    pub const fn only(layer: u8) -> Self {
        assert!(layer < 32, "collision layers are numbered from 0 to 31");
        Self(1 << layer)
    }

    /// Whether the sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for CollisionLayers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for CollisionLayers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
