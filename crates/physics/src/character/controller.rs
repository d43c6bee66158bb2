//! Collide-and-slide: moves a convex shape through a list of obstacles.

use camshaft_math::DVec3;
use rapier3d::geometry::ColliderHandle;

use super::{ground::Ground, obstacles::Obstacle};
use crate::convex::{CAST_TOLERANCE, Convex, Separation};

const MAX_SLIDE_ITERATIONS: usize = 8;
const MAX_DEPENETRATION_ITERATIONS: usize = 8;
/// Shorter motions are dropped, in metres.
const MIN_MOTION: f64 = 1e-6;

/// A character's shape during one step.
pub struct Controller<'a> {
    pub shape: Convex,
    pub obstacles: &'a [Obstacle],
    pub step_height: f64,
    /// In radians.
    pub max_slope: f64,
    /// The cosine of `max_slope`.
    pub min_ground_normal_y: f64,
    /// The walls that stopped a horizontal motion.
    pub wall_hits: &'a mut Vec<Hit>,
}

#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub obstacle_index: usize,
    /// The fraction of a cast's motion that is free.
    pub fraction: f64,
    pub normal: DVec3,
    pub point: DVec3,
}

impl Hit {
    pub fn new(obstacle_index: usize, fraction: f64, separation: Separation) -> Self {
        Self {
            obstacle_index,
            fraction,
            normal: separation.normal,
            point: separation.point,
        }
    }
}

impl Controller<'_> {
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.y >= self.min_ground_normal_y
    }

    pub fn get_foot_height(&self) -> f64 {
        self.shape.get_support_point(DVec3::NEG_Y).y
    }

    /// Returns the first obstacle that `shape` meets along `motion`.
    pub fn cast(&self, shape: &Convex, motion: DVec3) -> Option<Hit> {
        let impacts = (self.obstacles.iter().enumerate())
            .filter_map(|(index, obstacle)| Some((index, shape.cast(motion, &obstacle.shape)?)));
        let (index, impact) = impacts
            .min_by(|a, b| (a.1.penetration_fraction).total_cmp(&b.1.penetration_fraction))?;
        Some(Hit::new(index, impact.fraction, impact.separation))
    }

    /// Moves along `motion` up to the first obstacle.
    pub fn advance(&mut self, motion: DVec3) -> Option<Hit> {
        let hit = self.cast(&self.shape, motion);
        self.shape.position += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    /// Returns the obstacles that pass `filter` and are within `max_distance`.
    pub fn find_contacts(
        &self,
        max_distance: f64,
        filter: impl Fn(&Obstacle) -> bool,
    ) -> impl Iterator<Item = Hit> {
        (self.obstacles.iter().enumerate())
            .filter(move |(_, obstacle)| {
                self.shape
                    .is_near(&obstacle.shape, DVec3::ZERO, max_distance)
                    && filter(obstacle)
            })
            .map(|(index, obstacle)| (index, self.shape.compute_separation(&obstacle.shape)))
            .filter(move |(_, separation)| separation.distance < max_distance)
            .map(|(index, separation)| Hit::new(index, 0.0, separation))
    }

    /// Moves out of the obstacles that overlap the shape, and returns the last one that lifted it.
    ///
    /// The solver moves dynamic bodies out of the character instead, unless they are its `ground`.
    /// Fixed colliders are resolved last, so that a kinematic body cannot push it through the level.
    pub fn depenetrate(&mut self, ground: Option<ColliderHandle>) -> Option<Hit> {
        let mut lift = None;
        for iteration in 0..MAX_DEPENETRATION_ITERATIONS + 2 {
            let mut is_resolved = true;
            for (index, obstacle) in self.obstacles.iter().enumerate() {
                let is_dynamic = obstacle.body_type.is_dynamic();
                if is_dynamic && ground != Some(obstacle.collider)
                    || iteration >= MAX_DEPENETRATION_ITERATIONS && !obstacle.body_type.is_fixed()
                    || !self.shape.is_near(&obstacle.shape, DVec3::ZERO, 0.0)
                {
                    continue;
                }
                let separation = self.shape.compute_separation(&obstacle.shape);
                let Separation { normal, .. } = separation;
                if separation.distance > -0.2 * CAST_TOLERANCE {
                    continue;
                }
                if self.is_walkable(normal) {
                    // A push along the normal would move the character down the slope.
                    self.shape.position.y -= separation.distance / normal.y.max(0.5);
                    lift = Some(Hit::new(index, 0.0, separation));
                } else if is_dynamic {
                    continue;
                } else {
                    self.shape.position -= normal * separation.distance;
                }
                is_resolved = false;
            }
            if is_resolved {
                break;
            }
        }
        lift
    }

    /// Moves along `motion`, sliding on the plane that `get_plane` gives for each hit. `None` stops it.
    pub fn slide(
        &mut self,
        mut motion: DVec3,
        mut get_plane: impl FnMut(&mut Self, Hit) -> Option<DVec3>,
    ) {
        let mut planes = [DVec3::ZERO; MAX_SLIDE_ITERATIONS];
        for index in 0..MAX_SLIDE_ITERATIONS {
            let clipped = clip_to_planes(motion, &planes[..index]);
            if clipped.length() < MIN_MOTION {
                break;
            }
            let Some(hit) = self.advance(clipped) else {
                break;
            };
            let Some(plane) = get_plane(self, hit) else {
                break;
            };
            planes[index] = plane;
            motion *= 1.0 - hit.fraction;
        }
    }

    /// Moves along a horizontal `motion` in the air. Steep slopes act as vertical walls, so that it
    /// cannot climb them.
    pub fn move_in_air(&mut self, motion: DVec3) {
        self.slide(motion, |controller, hit| {
            if controller.is_walkable(hit.normal) {
                return Some(hit.normal);
            }
            controller.wall_hits.push(hit);
            hit.normal.with_y(hit.normal.y.min(0.0)).try_normalize()
        });
    }

    /// Moves up by `distance`, and returns true if a ceiling stopped it.
    pub fn rise(&mut self, distance: f64) -> bool {
        let (start_height, mut is_stopped) = (self.shape.position.y, false);
        self.slide(DVec3::Y * distance, |_, hit| {
            is_stopped = hit.normal.y < -0.7;
            (!is_stopped).then_some(hit.normal)
        });
        is_stopped || self.shape.position.y - start_height < 0.1 * distance - MIN_MOTION
    }

    /// Moves down by `distance`, sliding off steep surfaces, and returns the ground that it lands on.
    pub fn fall(&mut self, distance: f64) -> Option<Ground> {
        let mut ground = None;
        self.slide(DVec3::NEG_Y * distance, |controller, hit| {
            ground = (controller.classify_ground(hit, None))
                .or_else(|| controller.find_support(None).ok());
            ground.is_none().then_some(hit.normal)
        });
        ground
    }

    /// Walks the length of the horizontal `motion` along the surface, and returns the ground at its end.
    pub fn walk(&mut self, mut ground: Ground, motion: DVec3) -> Option<Ground> {
        let (mut remaining, mut previous_wall) = (motion, DVec3::ZERO);
        for _ in 0..MAX_SLIDE_ITERATIONS {
            if remaining.length() < MIN_MOTION {
                break;
            }
            let Some(hit) = self.advance(tilt_onto_plane(remaining, ground.normal)) else {
                break;
            };
            remaining *= 1.0 - hit.fraction;
            let is_walkable = self.is_walkable(hit.normal);
            let obstacle = &self.obstacles[hit.obstacle_index];
            let is_slope = is_walkable && obstacle.shape.is_face_normal(hit.normal);
            if !(is_slope || obstacle.is_light)
                && let Some((step, rest)) = self.climb_step(hit, ground, remaining)
            {
                (ground, remaining) = (step, rest);
                continue;
            }
            if is_walkable {
                ground = Ground::from_hit(hit);
                continue;
            }
            self.wall_hits.push(hit);
            // The horizontal normal of the line in which the wall meets the ground plane.
            let wall = hit.normal - ground.normal * (hit.normal.y / ground.normal.y);
            let Some(wall) = wall.with_y(0.0).try_normalize() else {
                break;
            };
            remaining -= wall * remaining.dot(wall).min(0.0);
            // The edges at a seam have slightly different normals, and are no corner.
            let is_corner = remaining.dot(previous_wall) < -0.2 * remaining.length();
            if is_corner || remaining.dot(motion) <= 0.0 {
                break;
            }
            previous_wall = wall;
        }
        let slope_drop = motion.length() * self.max_slope.min(1.4).tan();
        let snap_distance = self.step_height.max(slope_drop) + 0.02;
        self.snap_to_ground(snap_distance, Some((ground.height, motion)))
    }

    /// Tries to pass the obstacle of `hit` by moving up, forwards and down. Returns the new ground and
    /// the part of `motion` that is left.
    fn climb_step(&mut self, hit: Hit, ground: Ground, motion: DVec3) -> Option<(Ground, DVec3)> {
        let (start, clearance) = (self.shape.position, 4.0 * CAST_TOLERANCE);
        let inward = -hit.normal.with_y(0.0).try_normalize()?;
        // Rising only to the edge first lets it take a step under a low ceiling.
        let edge_height = hit.point.y + 0.01 - self.get_foot_height();
        let is_edge = hit.normal.y > 0.01 && edge_height < self.step_height;
        for height in (is_edge.then_some(edge_height).into_iter()).chain([self.step_height]) {
            self.advance(DVec3::Y * (height + clearance));
            let lift = self.shape.position.y - start.y;
            let mut motion = motion;
            let mut blocker = self.advance(motion);
            if let Some(wall) = blocker.filter(|wall| wall.fraction < 1e-3) {
                let wall = wall.normal.with_y(0.0).normalize_or_zero();
                motion -= wall * motion.dot(wall);
                blocker = self.advance(motion);
            }
            let has_advanced = |position: DVec3| (position - start).dot(inward) > 10.0 * MIN_MOTION;
            if has_advanced(self.shape.position)
                && let Some(step) =
                    self.snap_to_ground(lift + self.step_height, Some((ground.height, motion)))
                && has_advanced(self.shape.position)
                && self.is_within_step_height(step, Some(ground.height))
            {
                let fraction = blocker.map_or(1.0, |blocker| blocker.fraction);
                return Some((step, motion * (1.0 - fraction)));
            }
            self.shape.position = start;
        }
        None
    }
}

/// Returns the vector in the plane of `normal` with the heading and the length of a horizontal `motion`.
fn tilt_onto_plane(motion: DVec3, normal: DVec3) -> DVec3 {
    let tilted = motion.with_y(-motion.dot(normal) / normal.y);
    tilted.normalize_or_zero() * motion.length()
}

/// Returns the vector closest to `motion` that enters none of the planes with the given unit normals.
pub fn clip_to_planes(motion: DVec3, normals: &[DVec3]) -> DVec3 {
    let on_planes = (normals.iter()).map(|&normal| motion.reject_from_normalized(normal));
    let on_creases = normals.iter().enumerate().flat_map(|(index, &first)| {
        (normals[..index].iter())
            .filter_map(move |&second| first.cross(second).try_normalize())
            .map(|crease| motion.project_onto_normalized(crease))
    });
    let tolerance = 1e-6 * motion.length();
    (std::iter::once(motion).chain(on_planes).chain(on_creases))
        .filter(|candidate| normals.iter().all(|&n| candidate.dot(n) >= -tolerance))
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or(DVec3::ZERO)
}
