//! A bounding volume hierarchy for raycasts against a skinned or morphed mesh.
//!
//! It is built once from the rest pose and shared by every instance. A node stores one box for each
//! joint and morph target that affects it, so its bounds in any pose follow from those alone. A ray
//! poses only the nodes and triangles that it visits, and an animation updates nothing.

use std::{collections::BTreeMap, ops::Range};

use camshaft_assets::Mesh;
use camshaft_math::{Aabb, Vec3};

use super::rays::{Crossing, MeshRay, nearest};
use crate::{deform::Posed, extents::get_morph_offset_range};

const MAX_LEAF_TRIANGLES: usize = 8;
/// Covers rounding, as a fraction of a node's largest coordinate.
const ROUNDING_MARGIN: f32 = 2e-6;

pub struct DeformedBvh {
    /// Ordered so that each leaf's are contiguous.
    triangles: Vec<[u32; 3]>,
    /// Children precede their parent, so the root is last.
    nodes: Vec<Node>,
    /// The largest amount by which a vertex's joint weights differ from a convex combination.
    weight_error: f32,
}

struct Node {
    rest_bounds: Aabb,
    /// For each joint index, the box around the vertices that it moves.
    joint_bounds: IndexedBounds,
    /// For each morph target index, the box around its offsets and zero.
    morph_bounds: IndexedBounds,
    content: NodeContent,
}

type IndexedBounds = Box<[(u32, Aabb)]>;

enum NodeContent {
    Children([usize; 2]),
    Triangles(Range<usize>),
}

impl DeformedBvh {
    /// `mesh` must be a triangle list that has passed its check.
    pub fn new(mesh: &Mesh) -> Self {
        let weight_errors = mesh.weights.iter().map(|weights| {
            let negative_sum: f32 = weights.iter().map(|weight| weight.min(0.0)).sum();
            (weights.iter().sum::<f32>() - 1.0).abs() - 2.0 * negative_sum
        });
        let mut bvh = Self {
            triangles: Vec::with_capacity(mesh.triangle_count()),
            nodes: Vec::new(),
            weight_error: weight_errors.fold(0.0, f32::max),
        };
        let mut triangles = Vec::from_iter(mesh.indices.as_chunks().0.iter().map(|&indices| {
            let corners = indices.map(|index: u32| mesh.positions[index as usize]);
            (indices, Aabb::around(corners).center())
        }));
        bvh.build_node(mesh, &mut triangles);
        bvh
    }

    /// Appends the subtree of `triangles`, each with its center, and returns the index of its root.
    fn build_node(&mut self, mesh: &Mesh, triangles: &mut [([u32; 3], Vec3)]) -> usize {
        let node = if triangles.len() <= MAX_LEAF_TRIANGLES {
            let start = self.triangles.len();
            (self.triangles).extend(triangles.iter().map(|triangle| triangle.0));
            self.create_leaf(mesh, start..self.triangles.len())
        } else {
            let center_bounds = Aabb::around(triangles.iter().map(|triangle| triangle.1));
            let (axis, middle) = (center_bounds.size().max_position(), triangles.len() / 2);
            triangles.select_nth_unstable_by(middle, |a, b| a.1[axis].total_cmp(&b.1[axis]));
            let (low, high) = triangles.split_at_mut(middle);
            let children = [low, high].map(|half| self.build_node(mesh, half));
            let [low, high] = children.map(|index| &self.nodes[index]);
            let merge = |a: &IndexedBounds, b| merge_by_index(a.iter().chain(b).copied());
            Node {
                rest_bounds: low.rest_bounds.union(high.rest_bounds),
                joint_bounds: merge(&low.joint_bounds, &high.joint_bounds),
                morph_bounds: merge(&low.morph_bounds, &high.morph_bounds),
                content: NodeContent::Children(children),
            }
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn create_leaf(&self, mesh: &Mesh, range: Range<usize>) -> Node {
        let indices = self.triangles[range.clone()].as_flattened();
        let vertices = || indices.iter().map(|&index| index as usize);
        let joint_points = (vertices().filter(|_| !mesh.joints.is_empty())).flat_map(|vertex| {
            let point = Aabb::around([mesh.positions[vertex]]);
            (mesh.joints[vertex].into_iter().zip(mesh.weights[vertex]))
                .filter(|&(_, weight)| weight != 0.0)
                .map(move |(joint, _)| (joint.into(), point))
        });
        let morph_bounds = (0..).zip(&mesh.morph_targets).map(|(index, target)| {
            let offsets = vertices().filter_map(|vertex| target.positions.get(vertex).copied());
            (index, Aabb::around(offsets.chain([Vec3::ZERO])))
        });
        Node {
            rest_bounds: Aabb::around(vertices().map(|vertex| mesh.positions[vertex])),
            joint_bounds: merge_by_index(joint_points),
            morph_bounds: (morph_bounds.filter(|(_, bounds)| bounds.min != bounds.max)).collect(),
            content: NodeContent::Triangles(range),
        }
    }

    /// Returns the nearest posed triangle along the ray of `query`, which is in world space.
    pub(super) fn cast_ray(&self, query: &MeshRay, posed: &Posed) -> Option<Crossing> {
        let mut best = None;
        self.visit_node(self.nodes.last()?, query, posed, &mut best);
        best
    }

    fn visit_node(&self, node: &Node, query: &MeshRay, posed: &Posed, best: &mut Option<Crossing>) {
        let MeshRay { ray, mesh, .. } = *query;
        match &node.content {
            NodeContent::Triangles(range) => {
                let crossings = self.triangles[range.clone()].iter().filter_map(|indices| {
                    query.cross_triangle(*indices, |index| posed.vertex(mesh, index))
                });
                *best = nearest(crossings.chain(*best));
            }
            NodeContent::Children(children) => {
                let mut candidates = children.map(|index| {
                    let child = &self.nodes[index];
                    let distance = ray.hit_aabb(self.get_posed_bounds(child, mesh, posed));
                    (distance.unwrap_or(f32::INFINITY), child)
                });
                if candidates[1].0 < candidates[0].0 {
                    candidates.swap(0, 1);
                }
                for (distance, child) in candidates {
                    if distance < best.map_or(f32::INFINITY, |best| best.0) {
                        self.visit_node(child, query, posed, best);
                    }
                }
            }
        }
    }

    /// A skinned vertex is a weighted average of its joints' results, so it lies among their boxes.
    fn get_posed_bounds(&self, node: &Node, mesh: &Mesh, posed: &Posed) -> Aabb {
        let morphs = (node.morph_bounds.iter())
            .filter_map(|&(index, offsets)| Some((offsets, *posed.weights.get(index as usize)?)));
        let offsets = get_morph_offset_range(morphs);
        let morph = |bounds: Aabb| Aabb::new(bounds.min + offsets.min, bounds.max + offsets.max);
        // A joint that the skin lacks contributes zero to a vertex, and so do weights that are all zero.
        let world_origin = Aabb::around([Vec3::ZERO]);
        let (bounds, weight_error) = if posed.is_skinned(mesh) {
            let joint_bounds = node.joint_bounds.iter().map(|&(index, bounds)| {
                let joint = posed.joints.get(index as usize);
                joint.map_or(world_origin, |joint| morph(bounds).transformed(joint))
            });
            let bounds = joint_bounds.reduce(Aabb::union);
            (bounds.unwrap_or(world_origin), self.weight_error)
        } else {
            (morph(node.rest_bounds).transformed(&posed.own), 0.0)
        };
        let largest_coordinate = bounds.min.abs().max(bounds.max.abs()).max_element();
        // The last term covers the overlap that `Ray::hit_triangle` allows at edges.
        let margin = largest_coordinate * (weight_error + ROUNDING_MARGIN);
        bounds.grown(margin + bounds.size().max_element() * 1e-4)
    }
}

/// Returns the union of the boxes that have each index.
fn merge_by_index(boxes: impl Iterator<Item = (u32, Aabb)>) -> IndexedBounds {
    let mut merged = BTreeMap::new();
    for (index, bounds) in boxes {
        let union = merged.entry(index).or_insert(bounds);
        *union = union.union(bounds);
    }
    merged.into_iter().collect()
}
