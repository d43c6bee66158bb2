//! A breadth-first walk over the polygons that an agent may enter.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::geometry::NONE;
use super::mesh::Portal;
use super::search::Step;
use super::{NavMesh, PathSettings};

thread_local! {
    static FLOOD: RefCell<Flood> = RefCell::default();
}

struct Visit {
    polygon: u32,
    step: Step,
    parent: u32,
}

#[derive(Default)]
pub struct Flood {
    visits: Vec<Visit>,
    /// For each polygon, its place in `visits`. An entry counts only if that visit agrees.
    places: Vec<u32>,
}

/// Which ways a flood takes.
pub struct Spread<'a, P> {
    pub settings: &'a PathSettings,
    pub links: bool,
    pub portals: P,
}

impl Flood {
    /// Lends out this thread's flood, so that its memory is used again.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        FLOOD.with_borrow_mut(work)
    }

    pub fn run(
        &mut self,
        mesh: &NavMesh,
        start: u32,
        spread: Spread<impl Fn(&Portal) -> bool>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) {
        self.visits.clear();
        let count = self.places.len().max(mesh.polygons.len());
        self.places.resize(count, NONE);
        self.add(start, Step::Start, NONE);
        let mut next = 0;
        while let Some(&Visit { polygon, .. }) = self.visits.get(next as usize) {
            if visit(polygon).is_break() {
                return;
            }
            for (index, portal) in mesh.portals_of(polygon) {
                let allowed = || spread.settings.cost(mesh.polygon(portal.to)).is_some();
                if (spread.portals)(portal) && (portal.plain || allowed()) {
                    self.add(portal.to, Step::Portal(index), next);
                }
            }
            for (index, hop) in mesh.hops_of(polygon) {
                if spread.links && mesh.hop_cost(hop, spread.settings).is_some() {
                    self.add(hop.to.polygon, Step::Hop(index), next);
                }
            }
            next += 1;
        }
    }

    pub fn polygons(&self) -> impl Iterator<Item = u32> {
        self.visits.iter().map(|visit| visit.polygon)
    }

    fn reached(&self, polygon: u32) -> bool {
        self.visit(polygon).is_some()
    }

    /// The steps that led to a polygon, last first.
    pub fn steps_to(&self, polygon: u32) -> impl Iterator<Item = Step> {
        let parent = |visit: &&Visit| self.visits.get(visit.parent as usize);
        std::iter::successors(self.visit(polygon), parent).map(|visit| visit.step)
    }

    fn visit(&self, polygon: u32) -> Option<&Visit> {
        let visit = self.visits.get(self.places[polygon as usize] as usize);
        visit.filter(|visit| visit.polygon == polygon)
    }

    fn add(&mut self, polygon: u32, step: Step, parent: u32) {
        if !self.reached(polygon) {
            self.places[polygon as usize] = self.visits.len() as u32;
            self.visits.push(Visit {
                polygon,
                step,
                parent,
            });
        }
    }
}
