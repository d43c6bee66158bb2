//! Tells what can be reached from a polygon without visiting polygons.
//!
//! A zone is a connected set of polygons with the same area and doors, so a query may enter all of it
//! or none of it. A level has few zones, and their graph does not change when a door does.

use super::half_edges::Sets;
use super::{NavMesh, PathSettings};

#[derive(Debug, Clone, Default)]
pub struct Zones {
    zone_of_polygon: Vec<u32>,
    exits: Vec<Vec<Exit>>,
}

#[derive(Debug, Clone, Copy)]
struct Exit {
    /// A polygon of the zone that it leads to.
    polygon: u32,
    /// The index of the hop, if it is a link.
    hop: Option<u32>,
}

impl Zones {
    pub fn new(mesh: &NavMesh) -> Self {
        let polygons = 0..mesh.polygons.len() as u32;
        let mut sets = Sets::new(polygons.len());
        for polygon in polygons.clone() {
            for (_, portal) in mesh.portals_of(polygon).filter(|(_, portal)| portal.plain) {
                sets.join(polygon, portal.to);
            }
        }
        let mut zones = Self::default();
        for polygon in polygons.clone() {
            // A set is represented by its lowest member, which therefore has its zone already.
            let zone = match zones.zone_of_polygon.get(sets.find(polygon) as usize) {
                Some(&zone) => zone,
                None => {
                    zones.exits.push(Vec::new());
                    zones.exits.len() as u32 - 1
                }
            };
            zones.zone_of_polygon.push(zone);
        }
        for polygon in polygons {
            let portals = mesh.portals_of(polygon).filter(|(_, portal)| !portal.plain);
            let hops = mesh
                .hops_of(polygon)
                .map(|(index, hop)| (hop.to.polygon, Some(index)));
            let exits = portals.map(|(_, portal)| (portal.to, None)).chain(hops);
            let zone = zones.get_zone(polygon);
            zones.exits[zone].extend(exits.map(|(polygon, hop)| Exit {
                polygon: sets.find(polygon),
                hop,
            }));
        }
        for exits in &mut zones.exits {
            exits.sort_unstable_by_key(|exit| (exit.polygon, exit.hop));
            exits.dedup_by_key(|exit| (exit.polygon, exit.hop));
        }
        zones
    }

    fn get_zone(&self, polygon: u32) -> usize {
        self.zone_of_polygon[polygon as usize] as usize
    }

    /// One bit for the polygon's zone. Zones share bits if there are more than 64.
    pub fn get_mask(&self, polygon: u32) -> u64 {
        1 << (self.get_zone(polygon) % 64)
    }
}

/// A breadth-first search over zones. Its buffers are reused.
#[derive(Default)]
pub struct ZoneSearch {
    queue: Vec<usize>,
    is_reached: Vec<bool>,
    /// The union of the masks of the zones that were reached.
    pub mask: u64,
}

impl ZoneSearch {
    /// Returns true if polygon `goal` can be reached from `start`. If not, all that can is marked.
    pub fn run(&mut self, mesh: &NavMesh, start: u32, goal: u32, settings: &PathSettings) -> bool {
        let zones = &mesh.zones;
        for zone in self.queue.drain(..) {
            self.is_reached[zone] = false;
        }
        let zone_count = self.is_reached.len().max(zones.exits.len());
        self.is_reached.resize(zone_count, false);
        self.mask = 0;
        self.add_zone(zones, start);
        let mut next = 0;
        while !self.is_reached(zones, goal) {
            let Some(&zone) = self.queue.get(next) else {
                return false;
            };
            for exit in &zones.exits[zone] {
                let cost = match exit.hop {
                    Some(hop) => mesh.hop_cost(&mesh.hops[hop as usize], settings),
                    None => settings.cost(mesh.polygon(exit.polygon)),
                };
                if cost.is_some() {
                    self.add_zone(zones, exit.polygon);
                }
            }
            next += 1;
        }
        true
    }

    pub fn is_reached(&self, zones: &Zones, polygon: u32) -> bool {
        self.is_reached[zones.get_zone(polygon)]
    }

    fn add_zone(&mut self, zones: &Zones, polygon: u32) {
        let zone = zones.get_zone(polygon);
        if !std::mem::replace(&mut self.is_reached[zone], true) {
            self.queue.push(zone);
            self.mask |= zones.get_mask(polygon);
        }
    }
}
