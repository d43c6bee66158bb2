//! Finds the stored fields that a type skips while it is deserialised.
//!
//! `serde_ignored` cannot be used for saves: it rejects maps whose keys are tuples, floats or bytes.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    fmt,
};

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

/// Returns the value, and the sorted paths of its ignored fields. A path has only string keys, so a
/// field that every element of a list has is listed once.
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(T, Vec<String>), D::Error> {
    let tracker = Tracker::default();
    let value = T::deserialize(tracker.wrap(deserializer))?;
    Ok((value, tracker.ignored_paths.take().into_iter().collect()))
}

#[derive(Default)]
struct Tracker<'de> {
    last_string: Cell<Option<&'de str>>,
    /// The key of each enclosing map entry, if it is a string.
    keys: RefCell<Vec<Option<&'de str>>>,
    ignored_paths: RefCell<BTreeSet<String>>,
}

impl<'de> Tracker<'de> {
    fn wrap<X>(&self, inner: X) -> Tracked<'_, 'de, X> {
        Tracked {
            inner,
            tracker: self,
        }
    }

    fn record_ignored_field(&self) {
        let keys: Vec<_> = self.keys.borrow().iter().flatten().copied().collect();
        self.ignored_paths.borrow_mut().insert(keys.join("."));
    }
}

/// Forwards each of serde's traits to `inner`, and wraps whatever leads to a nested value.
struct Tracked<'a, 'de, X> {
    inner: X,
    tracker: &'a Tracker<'de>,
}

macro_rules! forward_with_visitor {
    ($($method:ident($($name:ident: $type:ty),*)),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, X::Error> {
            self.inner.$method($($name,)* self.tracker.wrap(visitor))
        }
    )*};
}

impl<'de, X: Deserializer<'de>> Deserializer<'de> for Tracked<'_, 'de, X> {
    type Error = X::Error;

    forward_with_visitor! {
        deserialize_any(), deserialize_bool(), deserialize_char(), deserialize_identifier(),
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i64(), deserialize_i128(),
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(), deserialize_u128(),
        deserialize_f32(), deserialize_f64(), deserialize_str(), deserialize_string(),
        deserialize_bytes(), deserialize_byte_buf(), deserialize_option(), deserialize_unit(),
        deserialize_seq(), deserialize_map(), deserialize_tuple(length: usize),
        deserialize_unit_struct(name: &'static str), deserialize_newtype_struct(name: &'static str),
        deserialize_tuple_struct(name: &'static str, length: usize),
        deserialize_struct(name: &'static str, fields: &'static [&'static str]),
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, X::Error> {
        // A null holds no data. A migration leaves one wherever it calls `Value::take`.
        if Option::<IgnoredAny>::deserialize(self.inner)?.is_some() {
            self.tracker.record_ignored_field();
        }
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! forward_scalars {
    ($($method:ident($($value:ident: $type:ty)?)),*) => {$(
        #[inline]
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<X::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

macro_rules! forward_nested {
    ($($method:ident($access:ident)),*) => {$(
        #[inline]
        fn $method<A: $access<'de>>(self, access: A) -> Result<X::Value, A::Error> {
            self.inner.$method(self.tracker.wrap(access))
        }
    )*};
}

impl<'de, X: Visitor<'de>> Visitor<'de> for Tracked<'_, 'de, X> {
    type Value = X::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    forward_scalars! {
        visit_none(), visit_unit(), visit_bool(value: bool), visit_char(value: char),
        visit_i8(value: i8), visit_i16(value: i16), visit_i32(value: i32), visit_i64(value: i64),
        visit_u8(value: u8), visit_u16(value: u16), visit_u32(value: u32), visit_u64(value: u64),
        visit_i128(value: i128), visit_u128(value: u128), visit_f32(value: f32), visit_f64(value: f64),
        visit_str(value: &str), visit_string(value: String), visit_bytes(value: &[u8]),
        visit_borrowed_bytes(value: &'de [u8]), visit_byte_buf(value: Vec<u8>)
    }

    forward_nested! {
        visit_some(Deserializer), visit_newtype_struct(Deserializer), visit_seq(SeqAccess),
        visit_map(MapAccess), visit_enum(EnumAccess)
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, value: &'de str) -> Result<X::Value, E> {
        self.tracker.last_string.set(Some(value));
        self.inner.visit_borrowed_str(value)
    }
}

impl<'de, X: DeserializeSeed<'de>> DeserializeSeed<'de> for Tracked<'_, 'de, X> {
    type Value = X::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<X::Value, D::Error> {
        self.inner.deserialize(self.tracker.wrap(deserializer))
    }
}

impl<'de, X: SeqAccess<'de>> SeqAccess<'de> for Tracked<'_, 'de, X> {
    type Error = X::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, X::Error> {
        self.inner.next_element_seed(self.tracker.wrap(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'de, X: MapAccess<'de>> MapAccess<'de> for Tracked<'_, 'de, X> {
    type Error = X::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, X::Error> {
        self.tracker.last_string.set(None);
        self.inner.next_key_seed(self.tracker.wrap(seed))
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, X::Error> {
        let tracker = self.tracker;
        tracker.keys.borrow_mut().push(tracker.last_string.take());
        let value = self.inner.next_value_seed(tracker.wrap(seed));
        tracker.keys.borrow_mut().pop();
        value
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'a, 'de, X: EnumAccess<'de>> EnumAccess<'de> for Tracked<'a, 'de, X> {
    type Error = X::Error;
    type Variant = Tracked<'a, 'de, X::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), X::Error> {
        let (name, variant) = self.inner.variant_seed(seed)?;
        Ok((name, self.tracker.wrap(variant)))
    }
}

impl<'de, X: VariantAccess<'de>> VariantAccess<'de> for Tracked<'_, 'de, X> {
    type Error = X::Error;

    fn unit_variant(self) -> Result<(), X::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, X::Error> {
        self.inner.newtype_variant_seed(self.tracker.wrap(seed))
    }

    forward_with_visitor! {
        tuple_variant(length: usize), struct_variant(fields: &'static [&'static str])
    }
}
