//! The stages of a path query: choose where to end, search for a corridor, and pull it taut.

use std::cell::RefCell;
use std::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::drape::drape;
use super::flood::{Flood, Spread};
use super::funnel::{Gate, next_bend};
use super::geometry::side;
use super::mesh::Portal;
use super::refraction::{Refraction, settle};
use super::search::{Outcome, Search, Step};
use super::target::Target;
use super::zones::ZoneSearch;
use super::{NavMesh, NavPath, PathError, PathSettings, Place};

thread_local! {
    static PLANNER: RefCell<Planner> = RefCell::default();
}

/// Where a path must be at the height of the ground.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heights {
    AtBends,
    Everywhere,
}

#[derive(Default)]
struct Planner {
    zone_search: ZoneSearch,
    search: Search,
    /// The corridor, from its end back to its start.
    steps: Vec<Step>,
    gates: Vec<Gate>,
    refractions: Vec<Refraction>,
}

impl NavMesh {
    pub(crate) fn plan(
        &self,
        start: Place,
        goal: Vec3,
        settings: &PathSettings,
        heights: Heights,
        path: &mut NavPath,
    ) -> Result<(), PathError> {
        path.clear();
        let goal = self.snap(goal, settings).ok_or(PathError::GoalOffMesh)?;
        PLANNER.with_borrow_mut(|planner| {
            if planner.find_straight_corridor(self, start, goal, settings) {
                path.points.push(start.position);
                add_leg(
                    self,
                    &planner.gates,
                    goal.position.xz(),
                    heights,
                    &mut path.points,
                );
                return;
            }
            let end = planner.find_corridor(self, start, goal, settings);
            path.partial = end.position.distance(goal.position) > self.slack;
            planner.follow_corridor(self, [start, end], settings, heights, path);
        });
        Ok(())
    }
}

impl Planner {
    /// Fills `gates` if a straight line over the cheapest ground gets there. Nothing beats that,
    /// and in the open it spares most queries their search.
    fn find_straight_corridor(
        &mut self,
        mesh: &NavMesh,
        start: Place,
        goal: Place,
        settings: &PathSettings,
    ) -> bool {
        let is_cheapest =
            |polygon| settings.cost(mesh.polygon(polygon)) == Some(settings.lowest_cost());
        if !is_cheapest(start.polygon) {
            return false;
        }
        let (from, to) = (start.position.xz(), goal.position.xz());
        let is_exit = |portal: &&Portal| {
            let [right, left] = portal.ends.map(|end| side(from, to, end));
            (right <= 0.0) & (left > 0.0)
        };
        let mut polygon = start.polygon;
        self.gates.clear();
        self.gates.push(Gate::point(from, polygon));
        while polygon != goal.polygon {
            let exit = mesh
                .portals_of(polygon)
                .map(|(_, portal)| portal)
                .find(is_exit);
            let Some(exit) = exit.filter(|exit| exit.plain || is_cheapest(exit.to)) else {
                return false;
            };
            // The goal may be on another floor, and slivers could pass the line round in a circle.
            let ends = exit.ends;
            if side(ends[0], ends[1], to) > 0.0 || self.gates.len() > mesh.polygons.len() {
                return false;
            }
            polygon = exit.to;
            self.gates.push(Gate { ends, polygon });
        }
        self.gates.push(Gate::point(to, polygon));
        true
    }

    /// Fills `steps`, and gives the place that they lead to.
    fn find_corridor(
        &mut self,
        mesh: &NavMesh,
        start: Place,
        goal: Place,
        settings: &PathSettings,
    ) -> Place {
        let zone_search = &mut self.zone_search;
        let end = if zone_search.run(mesh, start.polygon, goal.polygon, settings) {
            goal
        } else {
            let is_reached = |polygon| zone_search.is_reached(&mesh.zones, polygon);
            (mesh.surface)
                .find_nearest(goal.position, f32::INFINITY, zone_search.mask, is_reached)
                .unwrap_or(start)
        };

        self.steps.clear();
        let mut target = Target::new(mesh, settings, end);
        let budget = 64 * (1024 + mesh.portals.len() + mesh.root_count as usize);
        if let Outcome::Found(node) = self.search.run(mesh, &[start], &mut target, budget) {
            self.steps.extend(self.search.steps_to(node));
            return end;
        }
        // The end is reachable, so a breadth-first search gives a corridor, if not the shortest.
        Flood::with(|flood| {
            let spread = Spread {
                settings,
                links: true,
                portals: |_: &Portal| true,
            };
            flood.run(mesh, start.polygon, spread, |_| ControlFlow::Continue(()));
            self.steps.extend(flood.steps_to(end.polygon));
        });
        end
    }

    fn follow_corridor(
        &mut self,
        mesh: &NavMesh,
        [start, end]: [Place; 2],
        settings: &PathSettings,
        heights: Heights,
        path: &mut NavPath,
    ) {
        let gate_at = |place: Place| Gate::point(place.position.xz(), place.polygon);
        self.gates.clear();
        self.gates.push(gate_at(start));
        path.points.push(start.position);
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Start | Step::Goal => {}
                Step::Portal(portal) => {
                    let Portal { ends, to, .. } = mesh.portals[portal as usize];
                    self.gates.push(Gate { ends, polygon: to });
                }
                Step::Crossing(portal, crossing) => {
                    self.add_crossing(mesh, &mesh.portals[portal as usize], crossing, settings);
                }
                Step::Hop(hop) => {
                    let hop = &mesh.hops[hop as usize];
                    self.gates.push(gate_at(hop.from));
                    self.pull_taut(mesh, heights, &mut path.points);
                    path.links.push((path.points.len() - 1, hop.link as usize));
                    path.points.push(hop.to.position);
                    self.gates.clear();
                    self.gates.push(gate_at(hop.to));
                }
            }
        }
        self.gates.push(gate_at(end));
        self.pull_taut(mesh, heights, &mut path.points);
    }

    fn add_crossing(
        &mut self,
        mesh: &NavMesh,
        portal: &Portal,
        crossing: u8,
        settings: &PathSettings,
    ) {
        let sides = [mesh.portals[portal.twin as usize].to, portal.to];
        let costs = sides.map(|polygon| settings.cost(mesh.polygon(polygon)).unwrap_or(1.0));
        let mut ends = portal.ends;
        if costs[0] != costs[1] {
            let at = |offset: f32| {
                let along = (f32::from(crossing) + 0.5 + offset) / f32::from(portal.crossings);
                portal.at(along.clamp(0.0, 1.0))
            };
            let (gate, range) = (self.gates.len(), [at(-1.0), at(1.0)]);
            self.refractions.push(Refraction { gate, range, costs });
            ends = [at(0.0); 2];
        }
        let polygon = portal.to;
        self.gates.push(Gate { ends, polygon });
    }

    /// Continues `points`, which end at the first gate, to the last gate.
    fn pull_taut(&mut self, mesh: &NavMesh, heights: Heights, points: &mut Vec<Vec3>) {
        if !self.refractions.is_empty() {
            settle(&mut self.gates, &self.refractions, mesh.slack);
            self.refractions.clear();
        }
        let mut at = 0;
        while at + 1 < self.gates.len() {
            let from = points[points.len() - 1].xz();
            let (next, bend) = next_bend(&self.gates, at, from, mesh.slack);
            add_leg(mesh, &self.gates[at..=next], bend, heights, points);
            at = next;
        }
    }
}

/// Continues `points`, which end on the first of `gates`, straight to `end` on the last.
#[inline]
fn add_leg(mesh: &NavMesh, gates: &[Gate], end: Vec2, heights: Heights, points: &mut Vec<Vec3>) {
    let from = points[points.len() - 1];
    if end != from.xz() {
        let to = mesh
            .surface
            .place(gates[gates.len() - 1].polygon, end)
            .position;
        if heights == Heights::Everywhere {
            drape(&mesh.surface, gates, from, to, points);
        }
        points.push(to);
    }
}
