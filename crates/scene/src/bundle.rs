use camshaft_assets::{Handle, Model};
use camshaft_math::Transform;

use crate::{Camera, Emitter, Light, Name, Scene, error::Result};

/// What an object can hold: any type that threads may share.
pub trait Component: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Component for T {}

/// A tuple of up to 12 components, one of the engine's main components alone, or an `Option` of either.
///
/// A [`Model`] is stored as a new `Handle<Model>`. Objects that share a handle are drawn together.
/// To put one bundle inside another, wrap it in a [`Group`].
#[diagnostic::on_unimplemented(note = "put a single component in a tuple: `(component,)`")]
pub trait Bundle {
    /// Stores every valid component in `slot`, and returns the error of the first invalid one.
    #[doc(hidden)]
    fn put(self, scene: &mut Scene, slot: u32) -> Result;
}

/// Any number of components that take one position in a tuple: a prefab, or an optional component.
#[must_use = "a group has no effect until it is spawned or added"]
pub struct Group(Box<PutComponents>);

type PutComponents = dyn FnOnce(&mut Scene, u32) -> Result + Send + Sync;

impl Group {
    /// A group of all of `components`.
    pub fn new(components: impl Bundle + Component) -> Self {
        Self(Box::new(|scene, slot| components.put(scene, slot)))
    }

    /// A group of `component`, or an empty group for `None`.
    pub fn optional(component: Option<impl Component>) -> Self {
        Self::new(component.map(|component| (component,)))
    }
}

impl Bundle for Group {
    fn put(self, scene: &mut Scene, slot: u32) -> Result {
        self.0(scene, slot)
    }
}

impl<B: Bundle> Bundle for Option<B> {
    fn put(self, scene: &mut Scene, slot: u32) -> Result {
        self.map_or(Ok(()), |components| components.put(scene, slot))
    }
}

/// Calls a macro with each tuple of type names from 12 long down to 1.
macro_rules! each_tuple {
    ($apply:ident) => {
        each_tuple!($apply: A B C D E F G H I J K L);
    };
    ($apply:ident:) => {};
    ($apply:ident: $first:ident $($rest:ident)*) => {
        $apply!($first $($rest)*);
        each_tuple!($apply: $($rest)*);
    };
}
pub(crate) use each_tuple;

macro_rules! tuple_bundle {
    ($($T:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($T: Component),*> Bundle for ($($T,)*) {
            #[inline]
            fn put(self, scene: &mut Scene, slot: u32) -> Result {
                let ($($T,)*) = self;
                Ok(())$(.and(scene.put(slot, $T)))*
            }
        }
    };
}
each_tuple!(tuple_bundle);

impl Bundle for () {
    fn put(self, _: &mut Scene, _: u32) -> Result {
        Ok(())
    }
}

/// Lets each of these components be spawned without a tuple.
#[doc(hidden)]
#[macro_export]
macro_rules! single_bundles {
    ($($T:ty),*) => {$(
        impl $crate::Bundle for $T {
            fn put(self, scene: &mut $crate::Scene, slot: u32) -> ::std::result::Result<(), $crate::SceneError> {
                $crate::Bundle::put((self,), scene, slot)
            }
        }
    )*};
}
single_bundles!(
    Transform,
    Model,
    Handle<Model>,
    Name,
    Camera,
    Light,
    Emitter
);
