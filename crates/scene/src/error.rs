use crate::{ClipId, Entity};

/// Why a scene refused a call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The object was despawned, or never existed.
    #[error("object {0:?} does not exist: it may have been despawned")]
    NoSuchObject(Entity),
    /// The object lacks a component.
    #[error("object {entity:?} has no `{component}`")]
    MissingComponent {
        /// The object.
        entity: Entity,
        /// The type that was asked for.
        component: &'static str,
    },
    /// A tuple was given as one component, where none of its members would take effect.
    #[error(
        "`{0}` is a tuple, not a component: pass it to `add_all`, or nest it with `Group::new`"
    )]
    Tuple(&'static str),
    /// An `Option` or a `Result` was given as a component, where its contents would not take effect.
    #[error(
        "`{0}` is not a component: unwrap a `Result` with `?`, and pass an `Option` as `Group::optional(value)`"
    )]
    WrappedComponent(&'static str),
    /// An `Err` was given as a component. This holds its message.
    #[error("a component is an `Err`: {0}")]
    FailedComponent(String),
    /// The offset of an origin shift was infinite or NaN.
    #[error("the offset of `shift_origin` is not finite: {0}")]
    NonFiniteOriginShift(String),
    /// No object has the name.
    #[error("no object is named {0:?}")]
    NoSuchName(String),
    /// The object's model has no such animation clip.
    #[error("the model has no clip {clip}: its clips are {known:?}")]
    NoSuchClip {
        /// What was asked for.
        clip: ClipId,
        /// The names of the model's clips.
        known: Vec<String>,
    },
    /// An object would become its own ancestor.
    #[error("object {parent:?} cannot be the parent of {child:?}: that would make a cycle")]
    Cycle {
        /// The object to be moved.
        child: Entity,
        /// The object itself, or one of its descendants.
        parent: Entity,
    },
    /// A camera's projection has a value that is out of range.
    #[error("invalid camera projection: {0}")]
    InvalidProjection(String),
    /// The scene has no main camera.
    #[error("the scene has no camera: call `set_camera` first")]
    NoCamera,
}

pub(crate) type Result<T = ()> = std::result::Result<T, SceneError>;
