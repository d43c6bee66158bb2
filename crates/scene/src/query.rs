mod fetch;
mod terms;

use std::{any::TypeId, marker::PhantomData};

use camshaft_math::Transform;
use smallvec::SmallVec;

use self::{
    fetch::Fetch,
    terms::{Lender, Terms},
};
use crate::{
    Entity, Scene,
    error::Result,
    scene::missing,
    storage::{Bits, Storage, ones, slots_of},
};

/// What to ask of each object: `&T`, `&mut T`, `Option<&T>`, `Option<&mut T>`, [`Entity`],
/// [`Without<T>`], or a tuple of up to 12 of these.
#[diagnostic::on_unimplemented(note = "ask for a component as `&T` or `&mut T`")]
pub trait Query {
    /// What each matching object gives.
    type Item<'a>;
    #[doc(hidden)]
    type Fetch<'a>: Fetch<Item = Self::Item<'a>>;
    #[doc(hidden)]
    const TERMS: Terms;
    #[doc(hidden)]
    fn lend<'a>(lender: &mut Lender<'a>) -> Self::Fetch<'a>;
}

/// A [`Query`] with no `&mut` in it.
#[diagnostic::on_unimplemented(note = "a query with `&mut` needs `query_mut`")]
pub trait ReadQuery: Query {
    #[doc(hidden)]
    fn share(storage: &Storage) -> Self::Fetch<'_>;
}

/// In a query, leaves out the objects that hold a `T`. Its item is `()`.
pub struct Without<T>(PhantomData<T>);

impl Scene {
    /// Every object, in slot order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.query::<Entity>()
    }

    /// The objects that match, in a list of their own, so that a loop over it may change the scene.
    pub fn entities_with<Q: Query>(&self) -> Vec<Entity> {
        let slots = Filter::of(&Q::TERMS, &self.storage)
            .pages()
            .flat_map(slots_of);
        slots.map(|slot| self.storage.entity(slot)).collect()
    }

    /// Reads the objects that match, in slot order.
    pub fn query<Q: ReadQuery>(&self) -> impl Iterator<Item = Q::Item<'_>> {
        let pages = Filter::of(&Q::TERMS, &self.storage).pages();
        Items::new(Q::share(&self.storage), pages)
    }

    /// Changes the objects that match, in slot order. All that it matches count as changed.
    ///
    /// # Panics
    /// If the query names a type twice.
    pub fn query_mut<Q: Query>(&mut self) -> impl Iterator<Item = Q::Item<'_>> {
        let (fetch, pages) = self.lend_all::<Q>();
        Items::new(fetch, pages.iter().copied())
    }

    /// Like [`query_mut`](Self::query_mut), on all cores and in no set order.
    pub fn par_query<Q: Query>(&mut self, visit: impl Fn(Q::Item<'_>) + Sync) {
        let (mut fetch, pages) = self.lend_all::<Q>();
        // Several pieces a thread even out uneven work.
        let piece = pages.len() / (rayon::current_num_threads() * 8);
        visit_in_parallel(&mut fetch, pages, piece.max(1), &visit);
    }

    /// Several components of one object at once.
    pub fn query_one<Q: Query>(&mut self, entity: Entity) -> Result<Q::Item<'_>> {
        let slot = self.check(entity)?;
        let (page, bit) = (slot as usize / 64, slot as usize % 64);
        if Filter::of(&Q::TERMS, &self.storage).mask(page) >> bit & 1 == 0 {
            return Err(missing::<Q>(entity));
        }
        let mut fetch = lend::<Q>(&mut self.storage, &[(page, 1 << bit)]);
        fetch.open(page);
        Ok(fetch.item(bit))
    }

    /// Visits the objects that match, then despawns those for which `keep` gave `false`.
    pub fn retain<Q: Query>(&mut self, mut keep: impl FnMut(Q::Item<'_>) -> bool) {
        let mut doomed = std::mem::take(&mut self.tree.scratch);
        for (entity, item) in self.query_mut::<(Entity, Q)>() {
            if !keep(item) {
                doomed.push(entity.slot());
            }
        }
        for slot in doomed.drain(..) {
            // It is already gone if one of its ancestors was doomed too.
            let _ = self.despawn(self.storage.entity(slot));
        }
        self.tree.scratch = doomed;
    }

    fn lend_all<Q: Query>(&mut self) -> (Q::Fetch<'_>, &[(usize, u64)]) {
        self.find_matches(&Q::TERMS);
        (lend::<Q>(&mut self.storage, &self.matched), &self.matched)
    }

    fn find_matches(&mut self, terms: &Terms) {
        self.matched.clear();
        self.matched
            .extend(Filter::of(terms, &self.storage).pages());
    }
}

/// Borrows a query's columns, after noting that what it writes in `pages` has changed.
fn lend<'a, Q: Query>(storage: &'a mut Storage, pages: &[(usize, u64)]) -> Q::Fetch<'a> {
    Q::lend(&mut lender(
        &Q::TERMS,
        std::any::type_name::<Q>(),
        storage,
        pages,
    ))
}

fn lender<'a>(
    terms: &Terms,
    name: &str,
    storage: &'a mut Storage,
    pages: &[(usize, u64)],
) -> Lender<'a> {
    let mut wanted = SmallVec::<TypeId, 12>::new();
    terms.each(&mut |term| {
        assert!(
            !wanted.contains(&term.id),
            "the query `{name}` names a type twice"
        );
        wanted.push(term.id);
        if term.writes {
            storage.touch(term.id, pages);
        }
    });
    let mut lender = Lender {
        generations: &storage.generations,
        columns: (storage.columns.iter_mut())
            .filter(|column| wanted.contains(&column.id))
            .map(|column| &mut *column.values as _)
            .collect(),
    };
    if wanted.contains(&TypeId::of::<Transform>()) {
        lender.columns.push(&mut storage.transforms);
    }
    lender
}

fn visit_in_parallel<F: Fetch>(
    fetch: &mut F,
    pages: &[(usize, u64)],
    piece: usize,
    visit: &(impl Fn(F::Item) + Sync),
) {
    if pages.len() > piece {
        let (low, high) = pages.split_at(pages.len() / 2);
        let mut rest = fetch.split_off(high[0].0);
        join(
            &mut || visit_in_parallel(&mut *fetch, low, piece, visit),
            &mut || visit_in_parallel(&mut rest, high, piece, visit),
        );
        return;
    }
    let Some(&(first, _)) = pages.first() else {
        return;
    };
    // On this thread's own stack, where no other writes beside it.
    let mut fetch = fetch.split_off(first);
    for &(page, mask) in pages {
        fetch.open(page);
        for bit in ones(mask) {
            visit(fetch.item(bit));
        }
    }
}

// Not generic, or rayon's machinery would be compiled again for each query of a game.
fn join(one: &mut (dyn FnMut() + Send), other: &mut (dyn FnMut() + Send)) {
    rayon::join(one, other);
}

/// The sets that decide which objects a query matches.
struct Filter<'a> {
    with: SmallVec<&'a Bits, 13>,
    without: SmallVec<&'a Bits, 12>,
}

impl<'a> Filter<'a> {
    fn of(terms: &Terms, storage: &'a Storage) -> Self {
        let mut filter = Self {
            with: SmallVec::from([&storage.alive]),
            without: SmallVec::new(),
        };
        terms.each(&mut |term| match term.held {
            Some(true) => filter.with.push(storage.present(term.id)),
            Some(false) => filter.without.push(storage.present(term.id)),
            None => {}
        });
        filter
    }

    #[inline]
    fn mask(&self, page: usize) -> u64 {
        let held = self.with.iter().fold(!0, |all, set| all & set.word(page));
        (self.without.iter()).fold(held, |all, set| all & !set.word(page))
    }

    fn pages(self) -> impl Iterator<Item = (usize, u64)> {
        let groups = self.with.iter().map(|set| set.summary().len()).min();
        let with = self.with.clone();
        (0..groups.unwrap_or(0))
            .map(move |group| {
                (
                    group,
                    with.iter().fold(!0, |all, set| all & set.summary()[group]),
                )
            })
            .flat_map(slots_of)
            .map(move |page| (page as usize, self.mask(page as usize)))
            .filter(|&(_, mask)| mask != 0)
    }
}

struct Items<F, P> {
    fetch: F,
    pages: P,
    /// The matches of the open page that are still to come.
    mask: u64,
}

impl<F, P> Items<F, P> {
    fn new(fetch: F, pages: P) -> Self {
        Self {
            fetch,
            pages,
            mask: 0,
        }
    }
}

impl<F: Fetch, P: Iterator<Item = (usize, u64)>> Iterator for Items<F, P> {
    type Item = F::Item;

    #[inline]
    fn next(&mut self) -> Option<F::Item> {
        if self.mask == 0 {
            let (page, mask) = self.pages.next()?;
            self.fetch.open(page);
            self.mask = mask;
        }
        let bit = self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some(self.fetch.item(bit))
    }
}
