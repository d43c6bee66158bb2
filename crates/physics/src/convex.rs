//! Distance queries and casts between convex shapes, in double precision.
//!
//! In `f32`, GJK has an error proportional to the size of the larger shape: centimetres for a floor of
//! 1 km. Characters, continuous collision detection and seam correction need tenths of a millimetre.

mod gjk;

use camshaft_math::{
    DVec3,
    glam::{DMat3, dvec3},
};
use rapier3d::{
    math::Pose,
    parry::{
        bounding_volume::Aabb,
        shape::{Cuboid, SharedShape, Triangle, TypedShape},
    },
};

/// A cast ignores an obstacle that it penetrates by less than this, in metres, so that a shape slides
/// over coplanar faces without hitting their edges.
pub const CAST_TOLERANCE: f64 = 5e-4;
const MAX_CAST_ITERATIONS: usize = 24;

/// A convex core, inflated by `radius`, in world space.
#[derive(Clone)]
pub struct Convex {
    pub position: DVec3,
    pub radius: f64,
    core: Core,
    /// The minimum and maximum corners of the core, relative to `position`.
    core_bounds: [DVec3; 2],
}

/// Coordinates are relative to [`Convex::position`].
#[derive(Clone)]
enum Core {
    /// From the negated vector to the vector.
    Segment(DVec3),
    Triangle([DVec3; 3]),
    /// The columns are the half axes.
    Cuboid(DMat3),
    /// A shape that has a support map, and its linear transformation.
    SupportMap(SharedShape, DMat3),
}

/// The closest approach of a shape to an obstacle.
#[derive(Clone, Copy)]
pub struct Separation {
    /// Negative if they overlap.
    pub distance: f64,
    /// The unit vector from the obstacle towards the shape.
    pub normal: DVec3,
    /// On the surface of the obstacle.
    pub point: DVec3,
}

/// Where a cast meets an obstacle.
#[derive(Clone, Copy)]
pub struct Impact {
    /// The fraction of the motion at which the surfaces touch.
    pub fraction: f64,
    /// The fraction at which the penetration reaches [`CAST_TOLERANCE`]. It orders impacts.
    pub penetration_fraction: f64,
    pub separation: Separation,
}

impl Convex {
    pub fn new_sphere(position: DVec3, radius: f64) -> Self {
        Self::new(Core::Segment(DVec3::ZERO), position, radius)
    }

    /// Converts a convex shape. Any other shape gives its bounding box.
    pub fn from_shape(shape: &SharedShape, pose: &Pose) -> Self {
        let (position, rotation) = split_pose(pose);
        let create_cuboid = |cuboid: Cuboid, center: DVec3| {
            let axes = rotation * DMat3::from_diagonal(cuboid.half_extents.as_dvec3());
            Self::new(Core::Cuboid(axes), position + rotation * center, 0.0)
        };
        match shape.as_typed_shape() {
            TypedShape::Ball(ball) => Self::new_sphere(position, ball.radius.into()),
            TypedShape::Capsule(capsule) => {
                let core = Core::Segment(rotation * capsule.segment.b.as_dvec3());
                Self::new(core, position, capsule.radius.into())
            }
            TypedShape::Cuboid(&cuboid) => create_cuboid(cuboid, DVec3::ZERO),
            _ if shape.as_support_map().is_some() => {
                Self::new(Core::SupportMap(shape.clone(), rotation), position, 0.0)
            }
            _ => {
                let bounds = shape.compute_local_aabb();
                let cuboid = Cuboid::new(bounds.half_extents());
                create_cuboid(cuboid, bounds.center().as_dvec3())
            }
        }
    }

    /// Calls `visit` with each convex part of `shape` that may intersect `region`.
    pub fn visit_parts(
        shape: &SharedShape,
        pose: &Pose,
        region: &Aabb,
        mut visit: impl FnMut(Self),
    ) {
        if shape.as_support_map().is_some() {
            return visit(Self::from_shape(shape, pose));
        }
        let local_region = region.transform_by(&pose.inverse());
        let (position, rotation) = split_pose(pose);
        let convert_triangle = |triangle: &Triangle| {
            let vertices = (triangle.vertices()).map(|vertex| rotation * vertex.as_dvec3());
            Self::new(Core::Triangle(vertices), position, 0.0)
        };
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => (mesh.bvh().intersect_aabb(&local_region))
                .for_each(|index| visit(convert_triangle(&mesh.triangle(index)))),
            TypedShape::HeightField(heightfield) => {
                heightfield.map_elements_in_local_aabb(&local_region, &mut |_, triangle| {
                    visit(convert_triangle(triangle));
                });
            }
            TypedShape::Compound(compound) => {
                for index in compound.bvh().intersect_aabb(&local_region) {
                    let (part_pose, part) = &compound.shapes()[index as usize];
                    visit(Self::from_shape(part, &(pose * part_pose)));
                }
            }
            _ => {}
        }
    }

    fn new(core: Core, position: DVec3, radius: f64) -> Self {
        let get_extents = |axes: DMat3| axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs();
        let core_bounds = match &core {
            Core::Segment(half) => [-half.abs(), half.abs()],
            &Core::Triangle([a, b, c]) => [a.min(b).min(c), a.max(b).max(c)],
            &Core::Cuboid(axes) => [-get_extents(axes), get_extents(axes)],
            Core::SupportMap(shape, matrix) => {
                let bounds = shape.compute_local_aabb();
                let center = *matrix * bounds.center().as_dvec3();
                let half_extents = DMat3::from_diagonal(bounds.half_extents().as_dvec3());
                let extents = get_extents(*matrix * half_extents);
                [center - extents, center + extents]
            }
        };
        Self {
            position,
            radius,
            core,
            core_bounds,
        }
    }

    /// Returns the shape with its surface moved inwards by about `margin`, which must be less than its
    /// smallest half extent.
    pub fn erode(&self, margin: f64) -> Self {
        let get_scale = |half_extents: DVec3| (1.0 - margin / half_extents).max(DVec3::splat(0.05));
        match &self.core {
            Core::Cuboid(axes) => {
                let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::length);
                let axes = *axes * DMat3::from_diagonal(get_scale(dvec3(x, y, z)));
                Self::new(Core::Cuboid(axes), self.position, 0.0)
            }
            Core::SupportMap(shape, matrix) => {
                let bounds = shape.compute_local_aabb();
                let scale = get_scale(bounds.half_extents().as_dvec3());
                let offset = *matrix * (bounds.center().as_dvec3() * (1.0 - scale));
                let core = Core::SupportMap(shape.clone(), *matrix * DMat3::from_diagonal(scale));
                Self::new(core, self.position + offset, 0.0)
            }
            Core::Segment(_) | Core::Triangle(_) => Self {
                radius: (self.radius - margin).max(0.0),
                ..self.clone()
            },
        }
    }

    /// Returns the minimum and maximum corners of a box that contains the shape.
    pub fn get_bounds(&self) -> [DVec3; 2] {
        let [min, max] = self.core_bounds.map(|corner| corner + self.position);
        [min - self.radius, max + self.radius]
    }

    /// Returns the point that is farthest along the unit vector `direction`.
    pub fn get_support_point(&self, direction: DVec3) -> DVec3 {
        self.get_core_support_point(direction) + direction * self.radius
    }

    fn get_core_support_point(&self, direction: DVec3) -> DVec3 {
        let offset = match &self.core {
            &Core::Segment(half) => half * half.dot(direction).signum(),
            &Core::Triangle([a, b, c]) => {
                let farther = if (a - b).dot(direction) > 0.0 { a } else { b };
                match (farther - c).dot(direction) > 0.0 {
                    true => farther,
                    false => c,
                }
            }
            Core::Cuboid(axes) => *axes * (axes.transpose() * direction).signum(),
            Core::SupportMap(shape, matrix) => {
                let local = (matrix.transpose() * direction).normalize_or(DVec3::X);
                let map = shape.as_support_map().expect("checked in from_shape");
                *matrix * map.local_support_point(local.as_vec3()).as_dvec3()
            }
        };
        self.position + offset
    }

    /// Returns true if `normal` is known to be that of a flat face, and not of an edge or a vertex.
    pub fn is_face_normal(&self, normal: DVec3) -> bool {
        let is_parallel = |axis: DVec3| axis.cross(normal).length_squared() < 1e-8 * axis.dot(axis);
        match self.core {
            Core::Triangle([a, b, c]) => is_parallel((b - a).cross(c - a)),
            Core::Cuboid(axes) => (0..3).any(|index| is_parallel(axes.col(index))),
            Core::Segment(_) | Core::SupportMap(..) => false,
        }
    }

    /// Returns true if the bounding boxes come within `margin` of each other during `motion`.
    pub fn is_near(&self, obstacle: &Self, motion: DVec3, margin: f64) -> bool {
        let ([min, max], [other_min, other_max]) = (self.get_bounds(), obstacle.get_bounds());
        (min + motion.min(DVec3::ZERO) - margin)
            .cmple(other_max)
            .all()
            && (max + motion.max(DVec3::ZERO) + margin)
                .cmpge(other_min)
                .all()
    }

    pub fn compute_separation(&self, obstacle: &Self) -> Separation {
        self.compute_separation_at(DVec3::ZERO, obstacle, self.position - obstacle.position)
    }

    /// `normal_estimate` only affects the number of iterations.
    fn compute_separation_at(
        &self,
        offset: DVec3,
        obstacle: &Self,
        normal_estimate: DVec3,
    ) -> Separation {
        let get_vertex = |direction: DVec3| {
            let point = obstacle.get_core_support_point(direction);
            let difference = self.get_core_support_point(-direction) + offset - point;
            gjk::Vertex { difference, point }
        };
        let (distance, normal, point) = match gjk::find_closest(get_vertex, normal_estimate) {
            Some(closest) => {
                let (normal, distance) = closest.difference.normalize_and_length();
                (distance, normal, closest.point)
            }
            None => {
                let get_depth = |normal: DVec3| -get_vertex(normal).difference.dot(normal);
                let center = self.position + offset;
                let normal = obstacle.find_exit_direction(center, get_depth);
                let depth = get_depth(normal);
                let deepest = self.get_core_support_point(-normal) + offset;
                (-depth, normal, deepest + normal * depth)
            }
        };
        Separation {
            distance: distance - self.radius - obstacle.radius,
            normal,
            point: point + normal * obstacle.radius,
        }
    }

    /// Chooses a direction in which a shape at `center` leaves this one, from a few candidates. Upward
    /// directions are preferred, so that a character that is half in the ground ends above it.
    fn find_exit_direction(&self, center: DVec3, get_depth: impl Fn(DVec3) -> f64) -> DVec3 {
        let radial = (center - self.position).with_y(0.0);
        let axes = match &self.core {
            Core::Segment(_) => [DVec3::X, DVec3::Y, DVec3::Z, radial],
            &Core::Triangle([a, b, c]) => [(b - a).cross(c - a); 4],
            Core::Cuboid(axes) | Core::SupportMap(_, axes) => {
                [axes.x_axis, axes.y_axis, axes.z_axis, radial]
            }
        };
        let directions = axes.into_iter().filter_map(DVec3::try_normalize);
        let get_cost = |normal: DVec3| get_depth(normal) * if normal.y > 0.5 { 0.5 } else { 1.0 };
        (directions.flat_map(|axis| [axis, -axis]))
            .map(|normal| (get_cost(normal), normal))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(DVec3::Y, |(_, normal)| normal)
    }

    /// Translates the shape by `motion` until it meets `obstacle`. A shape that starts in the obstacle
    /// is stopped only if it moves deeper.
    ///
    /// This is Newton's method on the distance, which is a convex function of the fraction.
    pub fn cast(&self, motion: DVec3, obstacle: &Self) -> Option<Impact> {
        if !self.is_near(obstacle, motion, 0.0) {
            return None;
        }
        let mut separation = self.compute_separation(obstacle);
        let start_distance = separation.distance.min(0.0);
        let target_distance = start_distance - CAST_TOLERANCE;
        let mut fraction = 0.0;
        for _ in 0..MAX_CAST_ITERATIONS {
            let approach = -motion.dot(separation.normal);
            let gap = separation.distance - target_distance;
            if approach <= 0.0 || approach * (1.0 - fraction) < gap {
                return None;
            }
            if gap < 0.02 * CAST_TOLERANCE {
                break;
            }
            fraction += gap / approach;
            separation = self.compute_separation_at(motion * fraction, obstacle, separation.normal);
        }
        let approach = (-motion.dot(separation.normal)).max(f64::MIN_POSITIVE);
        let overshoot = (start_distance - separation.distance) / approach;
        Some(Impact {
            fraction: (fraction - overshoot).clamp(0.0, fraction),
            penetration_fraction: fraction,
            separation,
        })
    }
}

fn split_pose(pose: &Pose) -> (DVec3, DMat3) {
    let rotation = DMat3::from_quat(pose.rotation.as_dquat().normalize());
    (pose.translation.as_dvec3(), rotation)
}
