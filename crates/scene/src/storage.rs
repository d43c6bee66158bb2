//! Components, stored by slot in pages of 64.
//!
//! One word of a bit set covers one page, so matching a query, noting changes and finding moved
//! objects all take one operation for 64 objects, and threads share work by splitting the pages.

mod bits;
mod log;
mod sparse;

use std::any::{Any, TypeId, type_name};

use camshaft_math::Transform;
use foldhash::HashMap;

pub use bits::{Bits, ones, slots_of};
pub use log::{Cursor, Log};
pub use sparse::Sparse;

use crate::{Component, Entity, steps::Steps};

/// A [`Sparse`] of any component type.
pub trait Values: Any + Send + Sync {
    fn present(&self) -> &Bits;
    /// Drops a slot's value, and tells whether there was one.
    fn discard(&mut self, slot: u32) -> bool;
}

impl<T: Component> Values for Sparse<T> {
    fn present(&self) -> &Bits {
        self.slots()
    }

    fn discard(&mut self, slot: u32) -> bool {
        self.remove(slot).is_some()
    }
}

/// Every component of one type.
pub struct Column {
    pub id: TypeId,
    pub name: &'static str,
    pub log: Log,
    pub values: Box<dyn Values>,
}

/// Every component. All that hands one out for writing notes it in the type's log first.
#[derive(Default)]
pub struct Storage {
    pub alive: Bits,
    pub generations: Vec<u32>,
    /// Has a value for every slot that was ever used, alive or not.
    pub transforms: Sparse<Transform>,
    pub moves: Log,
    pub steps: Steps,
    pub columns: Vec<Column>,
    indices: HashMap<TypeId, usize>,
}

/// Whether two types are the same. It is known at compile time, so it costs nothing.
#[inline(always)]
pub fn same<A: 'static, B: 'static>() -> bool {
    TypeId::of::<A>() == TypeId::of::<B>()
}

impl Storage {
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        let generation = entity.generation();
        generation % 2 == 1 && self.generations.get(entity.slot() as usize) == Some(&generation)
    }

    #[inline]
    pub fn entity(&self, slot: u32) -> Entity {
        Entity::new(slot, self.generations[slot as usize])
    }

    #[inline]
    pub fn transform(&self, slot: u32) -> &Transform {
        &self.transforms.pages()[slot as usize / 64][slot as usize % 64]
    }

    #[inline]
    pub fn transform_mut(&mut self, slot: u32) -> &mut Transform {
        self.touch_transforms(slot as usize / 64, 1 << (slot % 64));
        &mut self.transforms.split().1[slot as usize / 64][slot as usize % 64]
    }

    #[inline]
    fn touch_transforms(&mut self, page: usize, mask: u64) {
        self.moves.note_page(page, mask);
        self.steps.before_write(page, mask, &self.transforms);
    }

    /// Notes that the components of one type in `pages` are about to be written.
    pub fn touch(&mut self, id: TypeId, pages: &[(usize, u64)]) {
        if id == TypeId::of::<Transform>() {
            for &(page, mask) in pages {
                self.touch_transforms(page, mask);
            }
        } else if let Some(&index) = self.indices.get(&id) {
            let Column { log, values, .. } = &mut self.columns[index];
            let present = values.present();
            for &(page, mask) in pages {
                log.note_page(page, mask & present.word(page));
            }
        }
    }

    /// The slots that hold a type.
    pub fn present(&self, id: TypeId) -> &Bits {
        if id == TypeId::of::<Transform>() {
            return &self.alive;
        }
        self.column(id)
            .map_or(Bits::EMPTY, |column| column.values.present())
    }

    #[inline]
    fn column(&self, id: TypeId) -> Option<&Column> {
        Some(&self.columns[*self.indices.get(&id)?])
    }

    #[inline]
    pub fn values<T: Component>(&self) -> &Sparse<T> {
        let values: &dyn Any = if same::<T, Transform>() {
            &self.transforms
        } else if let Some(column) = self.column(TypeId::of::<T>()) {
            &*column.values
        } else {
            return Sparse::EMPTY;
        };
        values.downcast_ref().expect("columns are filed by type")
    }

    /// A type's values and log, which are made on first use. Not for transforms.
    #[inline]
    fn open<T: Component>(&mut self) -> (&mut Sparse<T>, &mut Log) {
        let column = self.open_column(TypeId::of::<T>(), type_name::<T>(), || {
            Box::<Sparse<T>>::default()
        });
        let values: &mut dyn Any = &mut *column.values;
        let values = values.downcast_mut().expect("columns are filed by type");
        (values, &mut column.log)
    }

    #[inline]
    fn open_column(
        &mut self,
        id: TypeId,
        name: &'static str,
        empty: fn() -> Box<dyn Values>,
    ) -> &mut Column {
        let index = match self.indices.get(&id) {
            Some(&index) => index,
            None => self.add_column(id, name, empty()),
        };
        &mut self.columns[index]
    }

    // Not generic, or each of a game's component types would compile it again.
    #[cold]
    fn add_column(&mut self, id: TypeId, name: &'static str, values: Box<dyn Values>) -> usize {
        self.indices.insert(id, self.columns.len());
        self.columns.push(Column {
            id,
            name,
            log: Log::default(),
            values,
        });
        self.columns.len() - 1
    }

    #[inline]
    pub fn get_mut<T: Component>(&mut self, slot: u32) -> Option<&mut T> {
        if same::<T, Transform>() {
            return (self.transform_mut(slot) as &mut dyn Any).downcast_mut();
        }
        let (values, log) = self.open::<T>();
        values.get_mut(slot).inspect(|_| log.note(slot))
    }

    #[inline]
    pub fn insert<T: Component>(&mut self, slot: u32, value: T) {
        if let Some(&transform) = (&value as &dyn Any).downcast_ref() {
            *self.transform_mut(slot) = transform;
        } else {
            let (values, log) = self.open();
            log.note(slot);
            values.insert(slot, value);
        }
    }

    /// Exchanges a whole column unnoticed, to work on it beside the rest and then put it back.
    pub fn swap_values<T: Component>(&mut self, values: Sparse<T>) -> Sparse<T> {
        std::mem::replace(self.open().0, values)
    }

    /// Takes a component away. A transform is reset instead, since every object has one.
    pub fn remove<T: Component>(&mut self, slot: u32) -> Option<T> {
        if same::<T, Transform>() {
            let mut old = Some(std::mem::take(self.transform_mut(slot)));
            return (&mut old as &mut dyn Any)
                .downcast_mut()
                .and_then(Option::take);
        }
        let (values, log) = self.open::<T>();
        values.remove(slot).inspect(|_| log.note(slot))
    }

    /// Adds to `changed` the slots whose `T` came, went or was written since `cursor` last asked.
    pub fn read_log<T: Component>(&self, cursor: &Cursor, changed: &mut Bits) {
        if same::<T, Transform>() {
            self.moves.read(cursor, &self.alive, changed);
        } else if let Some(column) = self.column(TypeId::of::<T>()) {
            column.log.read(cursor, column.values.present(), changed);
        }
    }

    /// A number that grows whenever a `T` comes, goes or is written.
    pub fn version<T: Component>(&self) -> u64 {
        if same::<T, Transform>() {
            return self.moves.version();
        }
        self.column(TypeId::of::<T>())
            .map_or(0, |column| column.log.version())
    }
}
