use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::edges;
use super::landmarks::Landmarks;
use super::surface::Surface;
use super::zones::Zones;
use super::{Area, NavError, NavLayout, PathSettings};

/// Where agents can walk, ready for queries from any number of threads.
///
/// Make one with [`NavLayout::build`].
#[derive(Clone)]
pub struct NavMesh {
    pub(super) layout: NavLayout,
    pub(super) polygons: Vec<Polygon>,
    pub(super) portals: Vec<Portal>,
    pub(super) hops: Vec<Hop>,
    /// Each polygon's range of `corners`.
    pub(super) outlines: Vec<Range<u32>>,
    pub(super) corners: Vec<Vec3>,
    /// The polygons of each door.
    pub(super) door_polygons: Vec<Vec<u32>>,
    pub(super) surface: Surface,
    pub(super) landmarks: Landmarks,
    pub(super) zones: Zones,
    /// Vertices at the ends of portals. They are the first of the roots.
    pub(super) vertex_count: u32,
    /// The places at which a path may bend: vertices, crossings and the ends of links.
    pub(super) root_count: u32,
    /// Points nearer than this are the same point.
    pub(super) slack: f32,
    pub(super) revision: u64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Polygon {
    pub portals: Range<u32>,
    pub hops: Range<u32>,
    /// Its place in a depth-first walk, to which [`Portal::leads_to`] refers.
    pub order: u32,
    /// Polygons of different islands are not joined even with every door open.
    pub island: u32,
    pub closed_doors: u32,
    pub area: Area,
}

/// An edge by which a polygon can be left. Its right end comes first.
#[derive(Debug, Clone)]
pub(super) struct Portal {
    pub ends: [Vec2; 2],
    pub vertices: [u32; 2],
    pub length: f32,
    /// A unit vector from the right end to the left.
    pub direction: Vec2,
    pub to: u32,
    /// The same edge, as a portal of `to`.
    pub twin: u32,
    /// The first order and the count, wrapping, of the polygons that are worth this step.
    pub beyond: (u32, u32),
    /// The root of its first crossing.
    pub first_crossing: u32,
    /// The number of evenly spread points at which it is tried where costs are uneven.
    pub crossings: u8,
    pub corners: [Corner; 2],
    /// Whether both sides have the same area and doors.
    pub plain: bool,
}

/// What meets at a vertex that a path might bend around.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Corner {
    None,
    /// The edge of a door or of an area.
    Border,
    Wall,
}

impl Portal {
    pub fn leads_to(&self, order: u32) -> bool {
        order.wrapping_sub(self.beyond.0) < self.beyond.1
    }

    /// The point that is `fraction` of the way from the right end to the left.
    pub fn at(&self, fraction: f32) -> Vec2 {
        self.ends[0].lerp(self.ends[1], fraction)
    }
}

/// One direction of a link.
#[derive(Debug, Clone)]
pub(super) struct Hop {
    pub from: Place,
    pub to: Place,
    pub link: u32,
    pub root: u32,
    pub door: Option<usize>,
    /// False for the way back along a one-way link, which only landmarks take.
    pub allowed: bool,
}

/// A point on the mesh.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Place {
    pub position: Vec3,
    pub polygon: u32,
}

/// A piece of the ground of a mesh, for drawing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NavTriangle {
    /// Anticlockwise seen from above.
    pub corners: [Vec3; 3],
    /// The kind of ground.
    pub area: Area,
    /// False inside a closed door.
    pub open: bool,
}

pub(super) fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(super) fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl NavMesh {
    /// What the mesh was built from, with its doors as they are now: for storing, or to build on.
    pub fn layout(&self) -> &NavLayout {
        &self.layout
    }

    /// The number of polygons after neighbours were merged.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// A number that no other mesh shares, and that changes when a door does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Opens or closes a door. Nothing is rebuilt, and agents replan by themselves.
    pub fn set_open(&mut self, door: &str, open: bool) -> Result<(), NavError> {
        let index = self.door(door)?;
        if std::mem::replace(&mut self.layout.parts.doors[index].open, open) != open {
            for &polygon in &self.door_polygons[index] {
                let closed = &mut self.polygons[polygon as usize].closed_doors;
                *closed = if open { *closed - 1 } else { *closed + 1 };
            }
            self.revision = next_revision();
        }
        Ok(())
    }

    /// Whether a door is open.
    pub fn is_open(&self, door: &str) -> Result<bool, NavError> {
        Ok(self.layout.parts.doors[self.door(door)?].open)
    }

    /// The name of each door, and whether it is open.
    pub fn doors(&self) -> impl Iterator<Item = (&str, bool)> {
        let doors = self.layout.parts.doors.iter();
        doors.map(|door| (door.name.as_str(), door.open))
    }

    /// The nearest walkable point within the snap distance.
    pub fn nearest_point(&self, point: Vec3, settings: &PathSettings) -> Option<Vec3> {
        self.snap(point, settings).map(|place| place.position)
    }

    /// The ground, for drawing.
    pub fn triangles(&self) -> impl Iterator<Item = NavTriangle> {
        self.surface.triangles().iter().map(|triangle| {
            let polygon = self.polygon(triangle.polygon);
            let [a, b, c] = triangle.corners;
            NavTriangle {
                corners: [a, c, b],
                area: polygon.area,
                open: polygon.closed_doors == 0,
            }
        })
    }

    /// The edges of every polygon, for drawing. A shared edge comes twice. On uneven ground, an edge
    /// comes in segments of up to 1 m that follow it.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        (0..self.polygons.len() as u32).flat_map(move |polygon| {
            let is_flat = self.surface.is_flat(polygon);
            edges(self.outline(polygon)).flat_map(move |(a, b)| {
                let count = if is_flat { 1.0 } else { a.distance(b).ceil() };
                let get_point = move |index: u32| {
                    let point = a.lerp(b, index as f32 / count);
                    if is_flat {
                        point
                    } else {
                        self.surface.place(polygon, point.xz()).position
                    }
                };
                (0..count as u32).map(move |index| [get_point(index), get_point(index + 1)])
            })
        })
    }

    pub(crate) fn snap(&self, point: Vec3, settings: &PathSettings) -> Option<Place> {
        let reach = settings.snap_distance() + self.slack;
        self.surface.nearest(point, reach, |polygon| {
            settings.cost(self.polygon(polygon)).is_some()
        })
    }

    pub(super) fn door(&self, name: &str) -> Result<usize, NavError> {
        let index = self.layout.parts.door(name);
        index.ok_or_else(|| NavError::UnknownDoor(name.to_owned()))
    }

    pub(super) fn polygon(&self, polygon: u32) -> &Polygon {
        &self.polygons[polygon as usize]
    }

    pub(super) fn outline(&self, polygon: u32) -> &[Vec3] {
        slice(&self.corners, &self.outlines[polygon as usize])
    }

    pub(super) fn portals_of(&self, polygon: u32) -> impl Iterator<Item = (u32, &Portal)> {
        let range = &self.polygon(polygon).portals;
        range.clone().zip(slice(&self.portals, range))
    }

    pub(super) fn hops_of(&self, polygon: u32) -> impl Iterator<Item = (u32, &Hop)> {
        let range = &self.polygon(polygon).hops;
        range.clone().zip(slice(&self.hops, range))
    }

    /// What taking a link costs, if it may be taken.
    pub(super) fn hop_cost(&self, hop: &Hop, settings: &PathSettings) -> Option<f32> {
        let parts = &self.layout.parts;
        let open = hop.allowed && hop.door.is_none_or(|door| parts.doors[door].open);
        settings
            .cost(self.polygon(hop.to.polygon))
            .filter(|_| open)?;
        let cost = settings.area_cost(parts.links[hop.link as usize].area)?;
        Some(cost * hop.from.position.distance(hop.to.position))
    }
}

impl std::fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "NavMesh of {} polygons", self.polygons.len())
    }
}
