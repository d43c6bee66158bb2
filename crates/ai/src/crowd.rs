//! Agents that follow paths and keep clear of each other.

mod agent;
mod avoidance;
mod obstacles;
mod route;

pub use agent::{Agent, AgentSettings, AgentStatus};
use glam::{Vec2, Vec3};
pub use obstacles::Obstacle;
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::NavMesh;
use crate::grid::Grid;

/// The most agents that one steers around at a time.
const MAX_NEIGHBORS: usize = 10;
/// Fewer agents than this are not worth waking another thread for.
const AGENTS_PER_TASK: usize = 128;

/// An agent as the others see it.
#[derive(Debug, Clone, Copy)]
struct Body {
    index: u32,
    position: Vec3,
    velocity: Vec2,
    radius: f32,
    impatience: f32,
    resting: bool,
}

/// Lets agents see each other. It holds nothing that needs saving.
#[derive(Debug, Clone, Default)]
pub struct Crowd {
    bodies: Vec<Body>,
    grid: Grid<Body>,
    widest: f32,
    obstacles: Vec<Obstacle>,
    obstacle_grid: Grid<Obstacle>,
    max_obstacle_radius: f32,
}

impl Crowd {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves `agents` on by `delta` seconds, on all cores.
    pub fn update(&mut self, mesh: &NavMesh, agents: &mut [Agent], delta: f32) {
        self.gather(agents.iter_mut());
        let agents = agents.par_iter_mut().with_min_len(AGENTS_PER_TASK);
        agents.for_each(|agent| agent.update(mesh, self, delta));
    }

    /// Notes where everyone is, for agents that are not kept in a slice.
    /// Then call [`Agent::update`] on each, in any order or in parallel.
    pub fn gather<'a>(&mut self, agents: impl IntoIterator<Item = &'a mut Agent>) {
        self.bodies.clear();
        self.bodies
            .extend((0..).zip(agents).map(|(index, agent)| agent.join(index)));
        self.widest = self.bodies.iter().fold(0.0, |r, body| body.radius.max(r));
        self.grid
            .fill(5.0 * self.widest, &self.bodies, |body| body.position);
    }

    /// Replaces the obstacles that agents walk around. They stay until the next call.
    pub fn set_obstacles(&mut self, obstacles: impl IntoIterator<Item = Obstacle>) {
        let is_finite = |obstacle: &Obstacle| {
            obstacle.position.is_finite()
                && obstacle.velocity.is_finite()
                && obstacle.radius.is_finite()
        };
        self.obstacles.clear();
        self.obstacles
            .extend(obstacles.into_iter().filter(is_finite));
        let radii = self.obstacles.iter().map(|obstacle| obstacle.radius);
        self.max_obstacle_radius = radii.fold(0.0, f32::max);
        let cell_size = 10.0 * self.max_obstacle_radius;
        (self.obstacle_grid).fill(cell_size, &self.obstacles, |obstacle| obstacle.position);
    }

    /// The nearest others whose edges are within `range` of `me`, and less than `height` above or below.
    fn neighbors(&self, me: &Body, range: f32, height: f32) -> impl Iterator<Item = &Body> {
        let mut nearest = SmallVec::<(f32, &Body), { MAX_NEIGHBORS + 1 }>::new();
        let range = range + me.radius + self.widest;
        self.grid.near(me.position, range, |other, distance| {
            let near_enough =
                nearest.len() < MAX_NEIGHBORS || distance < nearest[MAX_NEIGHBORS - 1].0;
            let same_floor = (other.position.y - me.position.y).abs() < height;
            if near_enough && same_floor && other.index != me.index {
                let place = nearest.partition_point(|&(nearer, _)| nearer <= distance);
                nearest.insert(place, (distance, other));
                nearest.truncate(MAX_NEIGHBORS);
            }
        });
        nearest.into_iter().map(|(_, body)| body)
    }
}
