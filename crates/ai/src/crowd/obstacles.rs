//! Steers around things that take no part in the avoiding, such as a player's character.
//!
//! ORCA does not see walls, and would wedge an agent between one and an obstacle that never yields.
//! So each obstacle blocks an interval of headings, and the agent takes the nearest free heading on a
//! side where the mesh has room. Every step is then clipped, so that it never enters an obstacle.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{AgentSettings, Crowd};
use crate::NavMesh;
use crate::nav::{Place, is_within};

/// The gap, in metres, that is kept for the contact margins of a physics engine.
const CONTACT_GAP: f32 = 0.05;
/// The further gap at which an agent aims to pass.
const PASSING_GAP: f32 = 0.05;
const MAX_OBSTACLE_COUNT: usize = 8;

/// An upright cylinder that agents walk around and never push.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Obstacle {
    /// The centre of its base.
    pub position: Vec3,
    /// Agents allow for it when they steer. Y is ignored.
    pub velocity: Vec3,
    /// Its radius in metres.
    pub radius: f32,
}

/// An obstacle seen from above, grown by the agent's radius.
#[derive(Clone, Copy)]
struct Disc {
    center: Vec2,
    velocity: Vec2,
    radius: f32,
}

/// The obstacles near one agent, nearest first.
pub struct NearObstacles {
    position: Vec2,
    discs: SmallVec<Disc, MAX_OBSTACLE_COUNT>,
}

impl NearObstacles {
    pub fn new(crowd: &Crowd, position: Vec3, settings: &AgentSettings, delta: f32) -> Self {
        let mut discs = SmallVec::<Disc, MAX_OBSTACLE_COUNT>::new();
        let get_gap = |disc: &Disc| disc.center.distance(position.xz()) - disc.radius;
        let lookahead = settings.speed * settings.foresight.max(delta) + settings.radius;
        let range = lookahead + settings.radius + crowd.max_obstacle_radius;
        crowd
            .obstacle_grid
            .near(position, range.hypot(settings.height), |obstacle, _| {
                let disc = Disc {
                    center: obstacle.position.xz(),
                    velocity: obstacle.velocity.xz(),
                    radius: obstacle.radius + settings.radius + CONTACT_GAP,
                };
                let index = discs.partition_point(|nearer| get_gap(nearer) <= get_gap(&disc));
                if index < MAX_OBSTACLE_COUNT
                    && (obstacle.position.y - position.y).abs() < settings.height
                {
                    discs.truncate(MAX_OBSTACLE_COUNT - 1);
                    discs.insert(index, disc);
                }
            });
        let position = position.xz();
        Self { position, discs }
    }

    /// If an obstacle covers `goal`, the agent's distance from touching it.
    pub fn get_gap_to_occupant(&self, goal: Vec2) -> Option<f32> {
        let occupant = self.discs.iter().find(|disc| disc.covers(goal))?;
        Some((occupant.center.distance(self.position) - occupant.radius).max(0.0))
    }

    /// Turns `preferred`, a velocity towards `target`, to pass the obstacles in its way.
    /// An obstacle that covers `goal` is approached instead.
    pub fn steer(
        &self,
        mesh: &NavMesh,
        place: Place,
        preferred: Vec2,
        [target, goal]: [Vec2; 2],
        settings: &AgentSettings,
    ) -> Vec2 {
        if self.discs.is_empty() || preferred == Vec2::ZERO {
            return preferred;
        }
        let (forward, speed) = preferred.normalize_and_length();
        // For each obstacle: the middle of its interval, from `forward`, half of its width, and itself.
        let mut blocked = SmallVec::<(f32, f32, Disc), MAX_OBSTACLE_COUNT>::new();
        for disc in self.discs.iter().filter(|disc| !disc.covers(goal)) {
            let (direction, distance) = (disc.center - self.position).normalize_and_length();
            if distance - disc.radius >= target.distance(self.position) {
                continue;
            }
            // The headings at which the relative velocity grazes the disc: a velocity obstacle.
            let half_angle = ((disc.radius + PASSING_GAP) / distance).min(1.0).asin();
            let velocity_ratio = (disc.velocity / speed).clamp_length_max(0.95);
            let [first, last] = [-half_angle, half_angle].map(|angle| {
                let tangent = Vec2::from_angle(angle).rotate(direction);
                forward.angle_to(direction) + angle + tangent.perp_dot(velocity_ratio).asin()
            });
            blocked.push((first.midpoint(last), 0.5 * (last - first), *disc));
        }
        // The least turn to one side, 1 or -1, that is free and for which the mesh has room.
        let find_turn = |side: f32| {
            let (mut turn, mut outermost) = (0.0, None);
            while let Some(&(heading, half_angle, disc)) = (blocked.iter())
                .find(|(heading, half_angle, _)| (side * heading - turn).abs() < half_angle - 1e-4)
            {
                (turn, outermost) = (side * heading + half_angle, Some(disc));
            }
            let has_room = outermost.is_none_or(|disc| {
                let beside = disc.center + side * forward.perp() * disc.radius;
                let cast = mesh.walk_line(place, beside.extend(0.0).xzy(), &settings.paths);
                cast.end.xz().distance(beside) < 0.01
            });
            (turn < PI && has_room).then_some(side * turn)
        };
        let turns = [1.0, -1.0].into_iter().filter_map(find_turn);
        let turn = turns.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        Vec2::from_angle(turn.unwrap_or(0.0)).rotate(preferred)
    }

    /// Removes the part of `step` that would enter an obstacle.
    pub fn clip_step(&self, step: Vec2) -> Vec2 {
        self.discs.iter().rev().fold(step, |step, disc| {
            let (direction, distance) = (disc.center - self.position).normalize_and_length();
            let excess = step.dot(direction) - (distance - disc.radius).max(0.0);
            let is_hit = is_within(
                [self.position, self.position + step],
                disc.center,
                disc.radius,
            );
            if is_hit {
                step - direction * excess.max(0.0)
            } else {
                step
            }
        })
    }

    /// Whether moving to `end` goes into an obstacle, or deeper into one.
    pub fn is_entered_at(&self, end: Vec2) -> bool {
        self.discs.iter().any(|disc| {
            let distance = disc.center.distance(end);
            distance < disc.radius - 0.2 * CONTACT_GAP
                && distance < disc.center.distance(self.position)
        })
    }
}

impl Disc {
    fn covers(&self, point: Vec2) -> bool {
        self.center.distance(point) < self.radius
    }
}
