//! Movement in a straight line over the mesh.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::flood::{Flood, Spread};
use super::geometry::{edges, nearest_in_ring, nearest_on_segment, side};
use super::mesh::Portal;
use super::{NavMesh, PathError, PathSettings, Place};

/// Points of the mesh that are one above the other by more than this are on different floors.
const SAME_FLOOR: f32 = 0.5;

/// How far a straight walk got.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LineCast {
    /// Whether it reached its goal, on the goal's own floor.
    pub clear: bool,
    /// Where it stopped, on the mesh.
    pub end: Vec3,
}

impl NavMesh {
    /// Walks straight from `from` towards `to`, as far as walls, closed doors and forbidden
    /// areas allow. Brushing a wall does not stop it, nor does cutting a corner by up to 2 mm.
    pub fn cast_line(
        &self,
        from: Vec3,
        to: Vec3,
        settings: &PathSettings,
    ) -> Result<LineCast, PathError> {
        let start = self.snap(from, settings).ok_or(PathError::StartOffMesh)?;
        if !to.is_finite() {
            return Err(PathError::GoalOffMesh);
        }
        let height = self.snap(to, settings).map_or(f32::MAX, |p| p.position.y);
        Ok(self.walk_line(start, to.with_y(height), settings))
    }

    /// `to` is at the height of its floor.
    pub(crate) fn walk_line(&self, from: Place, to: Vec3, settings: &PathSettings) -> LineCast {
        let (start, goal) = (from.position.xz(), to.xz());
        // Taking every portal that the line touches needs no special case for vertices.
        let spread = Spread {
            settings,
            links: false,
            portals: |portal: &Portal| touches(portal.ends, [start, goal], self.slack),
        };
        let mut furthest = (0.0, from.polygon);
        let visit = |polygon| {
            let reach = self.reach_in(polygon, start, goal);
            if reach > furthest.0 {
                furthest = (reach, polygon);
            }
            if reach < 1.0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        Flood::with(|flood| flood.run(self, from.polygon, spread, visit));
        let (reach, polygon) = furthest;
        let end = nearest_in_ring(self.outline(polygon), start.lerp(goal, reach));
        let end = self.surface.place(polygon, end).position;
        let clear = reach >= 1.0 && (end.y - to.y).abs() < SAME_FLOOR;
        LineCast { clear, end }
    }

    /// The fraction of the way to `goal` at which a line that touches `polygon` leaves it.
    fn reach_in(&self, polygon: u32, start: Vec2, goal: Vec2) -> f32 {
        edges(self.outline(polygon)).fold(1.0, |reach, (a, b)| {
            let (a, b) = (a.xz(), b.xz());
            let margin = self.slack * a.distance(b);
            let [before, after] = [start, goal].map(|point| side(a, b, point) + margin);
            if after < 0.0 && after < before && touches([a, b], [start, goal], self.slack) {
                reach.min(before / (before - after))
            } else {
                reach
            }
        })
    }

    /// Takes a short step, sliding along any wall in the way.
    pub(crate) fn slide(&self, from: Place, step: Vec2, settings: &PathSettings) -> Place {
        let goal = from.position.xz() + step;
        let (middle, radius) = (goal - 0.5 * step, 0.5 * step.length() + self.slack);
        let spread = Spread {
            settings,
            links: false,
            portals: |portal: &Portal| is_within(portal.ends, middle, radius),
        };
        let mut best = (f32::INFINITY, from.polygon, from.position.xz());
        let visit = |polygon| {
            let nearest = nearest_in_ring(self.outline(polygon), goal);
            if nearest.distance_squared(goal) < best.0 {
                best = (nearest.distance_squared(goal), polygon, nearest);
            }
            if nearest == goal {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        Flood::with(|flood| flood.run(self, from.polygon, spread, visit));
        self.surface.place(best.1, best.2)
    }
}

/// Whether any of a segment is inside a circle.
pub(crate) fn is_within([a, b]: [Vec2; 2], center: Vec2, radius: f32) -> bool {
    nearest_on_segment(a, b, center).distance_squared(center) <= radius * radius
}

/// Whether two segments cross or come within `slack` of each other.
fn touches(one: [Vec2; 2], other: [Vec2; 2], slack: f32) -> bool {
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        let margin = slack * a.distance(b);
        let (c, d) = (side(a, b, c), side(a, b, d));
        c.min(d) < -margin && c.max(d) > margin
    };
    let ends_on = |line, ends: [Vec2; 2]| ends.iter().any(|&end| is_within(line, end, 2.0 * slack));
    (straddles(one, other) && straddles(other, one)) || ends_on(one, other) || ends_on(other, one)
}
