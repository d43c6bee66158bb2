//! Objects, hierarchy, cameras, lights, animation and spatial queries for Camshaft.
//!
//! Start at [`Scene`]. Nothing here touches a GPU: a renderer follows a scene through [`changes`].

mod animation;
mod appearance;
mod bundle;
mod camera;
#[doc(hidden)]
pub mod changes;
mod debug;
mod deform;
mod entity;
mod environment;
mod error;
mod extents;
mod generations;
mod hierarchy;
mod light;
mod models;
mod names;
mod origin;
mod particles;
mod projection;
mod publish;
mod query;
mod scene;
mod spatial;
mod steps;
mod storage;
mod watch;
mod wrappers;

pub use animation::{Animator, ClipId, MorphWeights, Playback};
pub use appearance::{Hidden, Layers, NoShadow, Tint};
pub use bundle::{Bundle, Component, Group};
pub use camera::{Camera, CameraControl, FirstPerson, Free, Rig, ThirdPerson, Viewport};
pub use debug::DebugShapes;
pub use entity::{Entity, EntityMap};
pub use environment::{Bloom, Effect, Environment, Fog, Sky, Sun, ToneMapping};
pub use error::SceneError;
pub use light::{Cone, Light};
pub use models::ModelNode;
pub use names::Name;
#[doc(hidden)]
pub use particles::Swarm;
pub use particles::{Burst, Emitter};
pub use projection::Projection;
pub use query::{Query, ReadQuery, Without};
pub use scene::Scene;
pub use spatial::Hit;
pub use watch::Watch;
#[doc(hidden)]
pub use wrappers::register_optional_component;
