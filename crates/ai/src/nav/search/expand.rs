//! Carries one node of a search across its polygon.

use glam::{Vec2, Vec3Swizzles};

use super::{Guide, Node, ROUNDING, Root, Run, Step, TIES};
use crate::nav::geometry::{NONE, fraction_along};
use crate::nav::mesh::Portal;

const WHOLE: [f32; 2] = [0.0, 1.0];
const NO_RAYS: [Vec2; 2] = [Vec2::ZERO; 2];

/// Positive if `offset` is left of `ray`. What rounding could put on either side is on the ray,
/// or a vertex might fall between two cones.
#[inline]
fn lean(ray: Vec2, offset: Vec2) -> f32 {
    let lean = ray.perp_dot(offset);
    if lean.abs() <= 2e-6 * ray.dot(offset) {
        0.0
    } else {
        lean
    }
}

impl<G: Guide> Run<'_, G> {
    #[inline]
    pub(super) fn expand(&mut self, node: &Node) {
        let mesh = self.mesh;
        let polygon = mesh.polygon(node.polygon);
        let Some(cost) = self.guide.cost(polygon) else {
            return;
        };
        self.cost = cost;
        let entrance = match node.step {
            Step::Portal(portal) => Some(&mesh.portals[portal as usize]),
            _ => None,
        };
        let window = entrance.filter(|_| !node.sees_all());

        if let Some(goal) = self.guide.goal().filter(|g| g.polygon == node.polygon) {
            let mut arrival = *node;
            arrival.root.cost = self.cost_to(node, window, goal.position.xz());
            (arrival.step, arrival.parent) = (Step::Goal, self.parent);
            self.search.nodes.push(arrival);
        }
        if !polygon.hops.is_empty() {
            self.take_links(node, window);
        }

        let back = entrance.map_or(NONE, |portal| portal.twin);
        let mut bends = [None; 2];
        for (index, portal) in mesh.portals_of(node.polygon) {
            if index != back && self.guide.wants(portal) {
                match window {
                    Some(window) => self.project(node, window, &mut bends, index, portal),
                    None if matches!(node.step, Step::Crossing(..)) => {
                        self.take_crossings(node.root, index, portal, WHOLE);
                    }
                    None => self.pass_whole(node.root, index, portal),
                }
            }
        }
    }

    /// Splits `portal` into what the cone sees and what lies in the shadow on each side.
    /// `bends` remembers the roots at the ends of `window` once they have been claimed or refused.
    #[inline]
    fn project(
        &mut self,
        node: &Node,
        window: &Portal,
        bends: &mut [Option<Option<Root>>; 2],
        index: u32,
        portal: &Portal,
    ) {
        let offsets = portal.ends.map(|end| end - node.root.position);
        // For each ray, how far inside it are the portal's end on that side and its other end.
        let depths = [
            [0, 1].map(|end| lean(node.rays[0], offsets[end])),
            [1, 0].map(|end| -lean(node.rays[1], offsets[end])),
        ];
        let (mut rays, mut span) = (offsets, WHOLE);
        for side in 0..2 {
            let [near, far] = depths[side];
            if near >= 0.0 && far > 0.0 {
                continue;
            }
            if far > 0.0 {
                let cut = near / (near - far);
                span[side] = if side == 0 { cut } else { 1.0 - cut };
                rays[side] = node.rays[side];
            }
            // A corner that the cone all but touches may lie in a crack between it and the next.
            let gap = (node.span[side] - WHOLE[side]).abs() * window.length;
            if gap > self.mesh.slack || window.corners[side] < G::BENDS_AT {
                // The next cone covers this shadow, but neither sees a portal that lies between them.
                if near == 0.0 && far == 0.0 {
                    self.pass_whole(node.root, index, portal);
                }
                continue;
            }
            let bend = *bends[side].get_or_insert_with(|| self.bend(node.root, window, side, 0));
            let Some(bend) = bend else { continue };
            if far > 0.0 {
                let (mut rays, mut shadow) = ([node.rays[side]; 2], [span[side]; 2]);
                rays[side] = portal.ends[side] - bend.position;
                shadow[side] = WHOLE[side];
                self.pass(bend, index, portal, rays, shadow);
            } else {
                self.pass_whole(bend, index, portal);
            }
        }
        if depths[0][1] <= 0.0 || depths[1][1] <= 0.0 {
            return;
        }
        if offsets[0].perp_dot(offsets[1]) > self.mesh.slack * portal.length {
            self.pass(node.root, index, portal, rays, span);
        } else {
            // Through portals that it sees edge on, a sliver of a cone could circle a vertex for ever.
            self.pass_whole(node.root, index, portal);
        }
    }

    /// Passes through a portal of which `root` sees everything, though perhaps edge on.
    #[inline]
    fn pass_whole(&mut self, root: Root, index: u32, portal: &Portal) {
        let slack = self.mesh.slack;
        let rays = portal.ends.map(|end| end - root.position);
        if rays[0].perp_dot(rays[1]) > slack * portal.length {
            return self.pass(root, index, portal, rays, WHOLE);
        }
        let along = fraction_along(portal.ends[0], portal.ends[1], root.position);
        let root = if portal.at(along).distance_squared(root.position) > 4.0 * slack * slack {
            self.bend(root, portal, usize::from(along > 0.5), 1)
        } else {
            // A root on a vertex is passed from polygon to polygon around it, but only once.
            let same_root = |node: &&Node| node.root.id == root.id;
            let mut around = self.search.ancestry(self.parent).take_while(same_root);
            (!around.any(|node| node.polygon == portal.to)).then_some(root)
        };
        if let Some(root) = root {
            self.pass(root, index, portal, NO_RAYS, [along; 2]);
        }
    }

    #[inline(always)]
    fn pass(&mut self, root: Root, index: u32, portal: &Portal, rays: [Vec2; 2], span: [f32; 2]) {
        if !portal.plain {
            let Some(cost) = self.guide.cost(self.mesh.polygon(portal.to)) else {
                return;
            };
            if cost != self.cost {
                let span = if rays == NO_RAYS { WHOLE } else { span };
                return self.take_crossings(root, index, portal, span);
            }
        }
        let node = Node {
            root,
            rays,
            span,
            step: Step::Portal(index),
            polygon: portal.to,
            parent: self.parent,
        };
        self.search.nodes.push(node);
    }

    /// Adds a root at each crossing in `span`.
    fn take_crossings(&mut self, root: Root, index: u32, portal: &Portal, span: [f32; 2]) {
        if self.guide.cost(self.mesh.polygon(portal.to)).is_none() {
            return;
        }
        for crossing in 0..portal.crossings {
            let along = (f32::from(crossing) + 0.5) / f32::from(portal.crossings);
            // Both directions share one root.
            let mirrored = portal.crossings - 1 - crossing;
            let nth = if index < portal.twin {
                crossing
            } else {
                mirrored
            };
            let id = portal.first_crossing + u32::from(nth);
            if (span[0] - 1e-4..=span[1] + 1e-4).contains(&along)
                && let Some(root) = self.move_root(root, id, portal.at(along))
            {
                let node = Node {
                    root,
                    rays: NO_RAYS,
                    span: [along; 2],
                    step: Step::Crossing(index, crossing),
                    polygon: portal.to,
                    parent: self.parent,
                };
                self.search.nodes.push(node);
            }
        }
    }

    #[cold]
    fn take_links(&mut self, node: &Node, window: Option<&Portal>) {
        for (index, hop) in self.mesh.hops_of(node.polygon) {
            let Some(cost) = self.guide.hop_cost(hop) else {
                continue;
            };
            let cost = cost + self.cost_to(node, window, hop.from.position.xz());
            if let Some(root) = self.search.claim(hop.root, hop.to.position.xz(), cost) {
                self.land(root, hop.to.polygon, Step::Hop(index));
            }
        }
    }

    /// Adds a node whose root is on `polygon`.
    pub(super) fn land(&mut self, root: Root, polygon: u32, step: Step) {
        let node = Node {
            root,
            rays: NO_RAYS,
            span: WHOLE,
            step,
            polygon,
            parent: self.parent,
        };
        self.search.nodes.push(node);
    }

    /// The root at one end of `portal`, which is either being left (`turn` 0) or entered (1).
    ///
    /// Where corners are in line, rounding can spend a vertex's claim on a sliver. So a tie is let
    /// through too, but only once for each portal, or a regular level would multiply them.
    #[inline]
    fn bend(&mut self, from: Root, portal: &Portal, end: usize, turn: u32) -> Option<Root> {
        let (id, position) = (portal.vertices[end], portal.ends[end]);
        let cost = from.cost + self.cost * from.position.distance(position);
        self.search.claim(id, position, cost).or_else(|| {
            let best = self.search.claims[id as usize].1;
            let tie = self.mesh.root_count + 1 + TIES * portal.twin + 2 * turn + end as u32;
            let is_new_tie =
                cost <= best * (1.0 + ROUNDING) && self.search.claim(tie, position, best).is_some();
            is_new_tie.then_some(Root {
                position,
                cost: best,
                id,
            })
        })
    }

    #[inline]
    fn move_root(&mut self, from: Root, id: u32, position: Vec2) -> Option<Root> {
        let cost = from.cost + self.cost * from.position.distance(position);
        self.search.claim(id, position, cost)
    }

    /// The cost of reaching a point of the node's polygon through its part of `window`.
    fn cost_to(&self, node: &Node, window: Option<&Portal>, point: Vec2) -> f32 {
        let root = node.root.position;
        let via = match window {
            Some(window) if node.rays[0].perp_dot(point - root) < 0.0 => window.at(node.span[0]),
            Some(window) if node.rays[1].perp_dot(point - root) > 0.0 => window.at(node.span[1]),
            _ => root,
        };
        node.root.cost + self.cost * (root.distance(via) + via.distance(point))
    }
}
