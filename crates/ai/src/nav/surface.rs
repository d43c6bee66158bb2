//! The shape of the ground inside the polygons.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Place;
use super::bvh::{Bounds, Bvh};
use super::geometry::{nearest_in_ring, nearest_on_triangle, side, signed_area};
use super::guesses::Guesses;
use super::zones::Zones;

/// Ground within this of a plane is taken to be that plane.
const FLATNESS: f32 = 0.005;

#[derive(Debug, Clone)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub polygon: u32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Plane {
    through: Vec3,
    rise: Vec2,
}

impl Plane {
    fn of([a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a);
        Self {
            through: a,
            rise: -normal.xz() / normal.y,
        }
    }

    fn height(&self, point: Vec2) -> f32 {
        self.through.y + self.rise.dot(point - self.through.xz())
    }
}

#[derive(Debug, Clone)]
pub struct Surface {
    triangles: Bvh<Triangle>,
    /// For each node of `triangles`, the zones below it.
    zone_masks: Vec<u64>,
    guesses: Guesses,
    /// The area of the triangles up to and including each one.
    areas: Vec<f64>,
    /// For each polygon, the plane of its largest triangle and whether the others lie in it.
    planes: Vec<(Plane, bool)>,
}

impl Surface {
    pub fn new(mut triangles: Vec<Triangle>, polygon_count: usize) -> Self {
        let mut largest = vec![0.0; polygon_count];
        let mut planes = vec![(Plane::default(), true); polygon_count];
        triangles.retain_mut(|triangle| {
            let (area, polygon) = (signed_area(&triangle.corners), triangle.polygon as usize);
            if area < 0.0 {
                triangle.corners.reverse();
            }
            if area.abs() > largest[polygon] {
                largest[polygon] = area.abs();
                planes[polygon].0 = Plane::of(triangle.corners);
            }
            // The plane of a sliver is all rounding error.
            let [a, b, c] = triangle.corners;
            area.abs() > 1e-5 * (a.distance(b) + a.distance(c))
        });
        for triangle in &triangles {
            let (plane, flat) = &mut planes[triangle.polygon as usize];
            let in_plane = |corner: &Vec3| (plane.height(corner.xz()) - corner.y).abs() < FLATNESS;
            *flat &= triangle.corners.iter().all(in_plane);
        }
        let triangles = Bvh::new(triangles.into_iter(), |t| Bounds::of(&t.corners));
        let areas = triangles.items().iter().scan(0.0, |sum, triangle| {
            *sum += f64::from(signed_area(&triangle.corners));
            Some(*sum)
        });
        Self {
            areas: areas.collect(),
            guesses: Guesses::new(triangles.items()),
            triangles,
            zone_masks: Vec::new(),
            planes,
        }
    }

    /// Prepares for [`find_nearest`](Self::find_nearest) with a mask.
    pub fn index_zones(&mut self, zones: &Zones) {
        self.zone_masks =
            (self.triangles).compute_masks(|triangle| zones.get_mask(triangle.polygon));
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.triangles.shift_origin(offset, |triangle| {
            triangle.corners = triangle.corners.map(|corner| corner - offset);
        });
        self.guesses.shift_origin(offset.xz());
        for (plane, _) in &mut self.planes {
            plane.through -= offset;
        }
    }

    pub fn triangles(&self) -> &[Triangle] {
        self.triangles.items()
    }

    /// The index of the triangle that lies `fraction` of the way through the whole area.
    pub fn triangle_at(&self, fraction: f32) -> usize {
        let total = self.areas.last().copied().unwrap_or_default();
        let area = total * f64::from(fraction);
        self.areas.partition_point(|&sum| sum < area)
    }

    /// The nearest place within `reach` on a polygon that is `allowed`.
    pub fn nearest(&self, point: Vec3, reach: f32, allowed: impl Fn(u32) -> bool) -> Option<Place> {
        self.find_nearest(point, reach, u64::MAX, allowed)
    }

    /// Like [`nearest`](Self::nearest), but skips whole subtrees that have no zone in `zone_mask`.
    #[inline]
    pub fn find_nearest(
        &self,
        point: Vec3,
        reach: f32,
        zone_mask: u64,
        allowed: impl Fn(u32) -> bool,
    ) -> Option<Place> {
        if !point.is_finite() {
            return None;
        }
        if let Some(place) = self.guess(point).filter(|place| allowed(place.polygon)) {
            return Some(place);
        }
        let mut nearest = None;
        let away = |bounds: &Bounds| bounds.gap(point).length_squared();
        let get_node_distance = |node: usize, bounds: &Bounds| {
            let has_zone = zone_mask == u64::MAX || self.zone_masks[node] & zone_mask != 0;
            if has_zone {
                away(bounds)
            } else {
                f32::INFINITY
            }
        };
        self.triangles
            .search_nodes(reach * reach, get_node_distance, |triangle, limit| {
                let polygon = triangle.polygon;
                if away(&Bounds::of(&triangle.corners)) < *limit && allowed(polygon) {
                    let position = nearest_on_triangle(&triangle.corners, point);
                    if position.distance_squared(point) < *limit {
                        *limit = position.distance_squared(point);
                        nearest = Some(Place { position, polygon });
                    }
                }
            });
        nearest
    }

    /// Quickly places most points that are on the ground already.
    #[inline]
    fn guess(&self, position: Vec3) -> Option<Place> {
        let point = position.xz();
        let &Triangle { corners, polygon } = self.triangles().get(self.guesses.at(point))?;
        let [a, b, c] = corners.map(|corner| corner.xz());
        let weights = Vec3::new(side(b, c, point), side(c, a, point), side(a, b, point));
        let gap = weights.dot(Vec3::from(corners.map(|corner| corner.y)) - position.y);
        let is_on = weights.min_element() >= 0.0 && gap.abs() <= 1e-5 * weights.element_sum();
        is_on.then_some(Place { position, polygon })
    }

    pub fn is_flat(&self, polygon: u32) -> bool {
        self.planes[polygon as usize].1
    }

    pub fn is_level_at(&self, polygon: u32, height: f32) -> bool {
        let (plane, flat) = &self.planes[polygon as usize];
        *flat && plane.rise == Vec2::ZERO && (plane.through.y - height).abs() < FLATNESS
    }

    /// The place on the ground of `polygon` above or below `point`.
    pub fn place(&self, polygon: u32, point: Vec2) -> Place {
        let (plane, flat) = &self.planes[polygon as usize];
        let mut position = Vec3::new(point.x, plane.height(point), point.y);
        if !flat {
            let probe = position;
            let away = |bounds: &Bounds| bounds.gap(probe).xz().length_squared();
            self.triangles.search(1.0, away, |triangle, limit| {
                if triangle.polygon == polygon {
                    let nearest = nearest_in_ring(&triangle.corners, point);
                    if nearest.distance_squared(point) < *limit {
                        // Shifting the origin can round a thin triangle to a line.
                        let height = Plane::of(triangle.corners).height(nearest);
                        if height.is_finite() {
                            (*limit, position.y) = (nearest.distance_squared(point), height);
                        }
                    }
                }
            });
        }
        Place { position, polygon }
    }
}
