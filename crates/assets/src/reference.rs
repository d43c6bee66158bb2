//! Handles in saved data: each is written as its asset's path or name.

use std::{any::type_name, cell::RefCell};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Assets, Handle};

thread_local! {
    static RESOLVER: RefCell<Option<Assets>> = const { RefCell::new(None) };
}

impl Assets {
    /// Runs `deserialize`, during which a [`Handle`] that is deserialised is loaded from here.
    #[doc(hidden)]
    pub fn resolving<R>(&self, deserialize: impl FnOnce() -> R) -> R {
        struct Restore(Option<Assets>);
        impl Drop for Restore {
            fn drop(&mut self) {
                RESOLVER.set(self.0.take());
            }
        }
        let _restore = Restore(RESOLVER.replace(Some(self.clone())));
        deserialize()
    }
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let origin = self.origin().filter(|origin| origin.loadable);
        serializer.serialize_str(origin.map(|origin| &*origin.path).ok_or_else(|| {
            let kind = type_name::<T>().rsplit("::").next().unwrap_or_default();
            ser::Error::custom(format!(
                "this {kind} has no file or name to be found by; make it with `assets.add_named`"
            ))
        })?)
    }
}

impl<'de, T: Send + Sync + 'static> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?;
        let handle = RESOLVER.with_borrow(|assets| Some(assets.as_ref()?.load(path)));
        let outside = "a handle loads only in a saved scene or inside `assets.resolving`";
        handle.ok_or_else(|| de::Error::custom(outside))
    }
}
