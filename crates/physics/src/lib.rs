//! Rigid bodies, characters and vehicles in step with a Camshaft scene, on top of rapier.
//!
//! The components say everything: give an object a [`Collider`] to make it solid, and a [`Body`] to make
//! it move. [`Physics`] notices what was added, changed or removed, simulates it and writes the results
//! back. So saving a scene's components saves its physics.

mod body;
mod character;
mod collider;
mod contacts;
mod convex;
mod debug;
mod error;
mod joint;
mod loading;
mod physics;
mod queries;
mod rolling;
mod roster;
mod seams;
mod sweep;
mod vehicle;

pub use body::{Body, BodyKind};
pub use character::{Character, WallContact};
pub use collider::{Collider, ColliderShape, CollisionLayers, Primitive};
pub use contacts::Contact;
pub use error::PhysicsError;
pub use joint::{Joint, JointKind, Motor};
pub use physics::Physics;
pub use queries::{CastFilter, CastHit};
pub use vehicle::{Tread, Vehicle, Wheel};

camshaft_scene::single_bundles!(Body, Character, Collider, Joint, Vehicle);
