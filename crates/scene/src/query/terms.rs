//! The types that a query is made of.

use std::any::{Any, TypeId};

use smallvec::SmallVec;

use super::{
    Query, ReadQuery, Without,
    fetch::{Held, Ids, Read, Write},
};
use crate::{
    Component, Entity,
    bundle::each_tuple,
    storage::{Bits, Sparse, Storage},
};

/// What a query asks of one component type.
pub struct Term {
    pub id: TypeId,
    /// Whether a match must hold the type, or must not. With `None`, it may do either.
    pub held: Option<bool>,
    pub writes: bool,
}

/// A query as data, so that matching it is compiled once, and not again for each query of a game.
pub enum Terms {
    One(Term),
    All(&'static [Terms]),
}

impl Terms {
    pub fn each(&self, visit: &mut impl FnMut(&Term)) {
        match self {
            Self::One(term) => visit(term),
            Self::All(all) => all.iter().for_each(|terms| terms.each(visit)),
        }
    }
}

const fn term<T: Component>(held: Option<bool>, writes: bool) -> Terms {
    let id = TypeId::of::<T>();
    Terms::One(Term { id, held, writes })
}

/// Hands each of a query's columns out once.
pub struct Lender<'a> {
    pub generations: &'a [u32],
    pub columns: SmallVec<&'a mut dyn Any, 12>,
}

impl<'a> Lender<'a> {
    fn take<T: Component>(&mut self) -> Option<&'a mut Sparse<T>> {
        self.take_any(TypeId::of::<Sparse<T>>())?.downcast_mut()
    }

    fn take_any(&mut self, id: TypeId) -> Option<&'a mut dyn Any> {
        let index = self
            .columns
            .iter()
            .position(|column| (**column).type_id() == id)?;
        Some(self.columns.swap_remove(index))
    }
}

impl<T: Component> Query for Option<&T> {
    type Item<'a> = Option<&'a T>;
    type Fetch<'a> = Read<'a, T>;

    const TERMS: Terms = term::<T>(None, false);

    fn lend<'a>(lender: &mut Lender<'a>) -> Read<'a, T> {
        Read::new(lender.take().map_or(Sparse::EMPTY, |column| column))
    }
}

impl<T: Component> ReadQuery for Option<&T> {
    fn share(storage: &Storage) -> Read<'_, T> {
        Read::new(storage.values())
    }
}

impl<T: Component> Query for Option<&mut T> {
    type Item<'a> = Option<&'a mut T>;
    type Fetch<'a> = Write<'a, T>;

    const TERMS: Terms = term::<T>(None, true);

    fn lend<'a>(lender: &mut Lender<'a>) -> Write<'a, T> {
        Write::new(
            lender.take().map_or((Bits::EMPTY, &mut []), Sparse::split),
            0,
        )
    }
}

impl<T: Component> Query for &T {
    type Item<'a> = &'a T;
    type Fetch<'a> = Held<Read<'a, T>>;

    const TERMS: Terms = term::<T>(Some(true), false);

    fn lend<'a>(lender: &mut Lender<'a>) -> Self::Fetch<'a> {
        Held(Option::<&T>::lend(lender))
    }
}

impl<T: Component> ReadQuery for &T {
    fn share(storage: &Storage) -> Self::Fetch<'_> {
        Held(Read::new(storage.values()))
    }
}

impl<T: Component> Query for &mut T {
    type Item<'a> = &'a mut T;
    type Fetch<'a> = Held<Write<'a, T>>;

    const TERMS: Terms = term::<T>(Some(true), true);

    fn lend<'a>(lender: &mut Lender<'a>) -> Self::Fetch<'a> {
        Held(Option::<&mut T>::lend(lender))
    }
}

impl Query for Entity {
    type Item<'a> = Entity;
    type Fetch<'a> = Ids<'a>;

    const TERMS: Terms = Terms::All(&[]);

    fn lend<'a>(lender: &mut Lender<'a>) -> Ids<'a> {
        Ids::new(lender.generations)
    }
}

impl ReadQuery for Entity {
    fn share(storage: &Storage) -> Ids<'_> {
        Ids::new(&storage.generations)
    }
}

impl<T: Component> Query for Without<T> {
    type Item<'a> = ();
    type Fetch<'a> = ();

    const TERMS: Terms = term::<T>(Some(false), false);

    fn lend<'a>(_: &mut Lender<'a>) -> Self::Fetch<'a> {}
}

impl<T: Component> ReadQuery for Without<T> {
    fn share(_: &Storage) {}
}

macro_rules! tuple_query {
    ($($T:ident)*) => {
        impl<$($T: Query),*> Query for ($($T,)*) {
            type Item<'a> = ($($T::Item<'a>,)*);
            type Fetch<'a> = ($($T::Fetch<'a>,)*);

            const TERMS: Terms = Terms::All(&[$($T::TERMS),*]);

            fn lend<'a>(lender: &mut Lender<'a>) -> Self::Fetch<'a> {
                ($($T::lend(lender),)*)
            }
        }

        impl<$($T: ReadQuery),*> ReadQuery for ($($T,)*) {
            fn share(storage: &Storage) -> Self::Fetch<'_> {
                ($($T::share(storage),)*)
            }
        }
    };
}
each_tuple!(tuple_query);
