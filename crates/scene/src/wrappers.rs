//! Handles a tuple, an `Option` or a `Result` that is passed as one component.
//!
//! Every `Send + Sync` type is a component, and stable Rust has no specialization, so generic code
//! cannot take such a value apart. Wrappers of the engine's components are matched by `TypeId`; any
//! other wrapper is an error, since storing it would hide its contents from every query.

use std::{
    any::{Any, TypeId},
    sync::LazyLock,
};

use camshaft_assets::{AssetError, Handle, Model};
use camshaft_math::Transform;
use foldhash::HashMap;
use parking_lot::RwLock;

use crate::{
    Animator, Camera, Component, Emitter, Group, Hidden, Layers, Light, MorphWeights, Name,
    NoShadow, Scene, SceneError, Tint, error::Result,
};

/// Takes a wrapper out of the `Option` in its last argument, and gives the contents to a slot.
type Unwrapper = fn(&mut Scene, u32, &mut dyn Any) -> Result;

static UNWRAPPERS: LazyLock<RwLock<HashMap<TypeId, Unwrapper>>> = LazyLock::new(|| {
    let unwrappers = [
        create_option_unwrapper::<Animator>(),
        create_option_unwrapper::<Camera>(),
        create_option_unwrapper::<Emitter>(),
        create_option_unwrapper::<Group>(),
        create_option_unwrapper::<Handle<Model>>(),
        create_option_unwrapper::<Hidden>(),
        create_option_unwrapper::<Layers>(),
        create_option_unwrapper::<Light>(),
        create_option_unwrapper::<Model>(),
        create_option_unwrapper::<MorphWeights>(),
        create_option_unwrapper::<Name>(),
        create_option_unwrapper::<NoShadow>(),
        create_option_unwrapper::<Tint>(),
        create_option_unwrapper::<Transform>(),
        create_result_unwrapper::<Handle<Model>, AssetError>(),
        create_result_unwrapper::<Transform, SceneError>(),
        (TypeId::of::<()>(), |_, _, _| Ok(())),
    ];
    RwLock::new(unwrappers.into_iter().collect())
});

/// Makes every scene unwrap `Option<T>`, for an engine component that another crate defines.
pub fn register_optional_component<T: Component>() {
    UNWRAPPERS.write().extend([create_option_unwrapper::<T>()]);
}

fn create_option_unwrapper<T: Component>() -> (TypeId, Unwrapper) {
    (TypeId::of::<Option<T>>(), |scene, slot, wrapper| {
        let component = take_value::<Option<T>>(wrapper).flatten();
        component.map_or(Ok(()), |component| scene.put(slot, component))
    })
}

fn create_result_unwrapper<T: Component, E: Component + ToString>() -> (TypeId, Unwrapper) {
    let type_id = TypeId::of::<std::result::Result<T, E>>();
    (type_id, |scene, slot, wrapper| {
        let result = take_value::<std::result::Result<T, E>>(wrapper).transpose();
        let component = result.map_err(|error| SceneError::FailedComponent(error.to_string()))?;
        component.map_or(Ok(()), |component| scene.put(slot, component))
    })
}

/// Takes the value out of `option` if that is an `Option<T>`.
pub fn take_value<T: 'static>(option: &mut dyn Any) -> Option<T> {
    option.downcast_mut::<Option<T>>()?.take()
}

/// Returns true if `type_name` names a tuple, an `Option` or a `Result`.
#[inline(always)]
pub fn is_wrapper(type_name: &str) -> bool {
    type_name.starts_with('(')
        || type_name.starts_with("core::option::Option<")
        || type_name.starts_with("core::result::Result<")
}

impl Scene {
    /// Gives `slot` the contents of a wrapper, which `wrapper` holds in an `Option`.
    pub(crate) fn put_wrapped(
        &mut self,
        slot: u32,
        type_id: TypeId,
        type_name: &'static str,
        wrapper: &mut dyn Any,
    ) -> Result {
        let unwrapper = UNWRAPPERS.read().get(&type_id).copied();
        match unwrapper {
            Some(unwrapper) => unwrapper(self, slot, wrapper),
            None if type_name.starts_with('(') => Err(SceneError::Tuple(type_name)),
            None => Err(SceneError::WrappedComponent(type_name)),
        }
    }
}
