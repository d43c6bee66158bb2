mod placement;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::placement::Placement;
use super::avoidance::avoid;
use super::obstacles::NearObstacles;
use super::route::{Route, Waypoint};
use super::{Body, Crowd};
use crate::nav::Place;
use crate::{NavMesh, PathSettings};

/// A bend may be cut from this many radii away.
const BEND_REACH: f32 = 4.0;

/// How an agent moves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentSettings {
    /// How far it keeps from others. The default is 0.4 m.
    pub radius: f32,
    /// Agents further above or below than this are ignored. The default is 1.8 m.
    pub height: f32,
    /// Its top speed. The default is 2 m/s.
    pub speed: f32,
    /// How fast it starts, turns and stops. The default is 12 m/s².
    pub acceleration: f32,
    /// How near to its goal is near enough. The default is 0.1 m; raise it when many share a goal.
    pub arrival_distance: f32,
    /// How many seconds ahead it looks for collisions. The default is 1.
    pub foresight: f32,
    /// Its costs and snap distance. A change counts from its next path.
    pub paths: PathSettings,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            speed: 2.0,
            acceleration: 12.0,
            arrival_distance: 0.1,
            foresight: 1.0,
            paths: PathSettings::default(),
        }
    }
}

/// What an agent is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum AgentStatus {
    /// It has no goal.
    Idle,
    /// It is on its way.
    Moving,
    /// It is crossing the link with this number, in a straight line.
    OnLink(usize),
    /// It has reached its goal, or an obstacle that stands on it.
    Arrived,
    /// It has come as near as it can, or its goal is off the mesh. It tries again when the mesh changes.
    Blocked,
    /// It is too far from the mesh to move.
    OffMesh,
}

/// Something that walks on a navigation mesh. A [`Crowd`] moves it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agent {
    /// How it moves.
    pub settings: AgentSettings,
    position: Vec3,
    velocity: Vec2,
    /// Rises from 0 to 1 over a second of being held to under half its speed, and falls likewise.
    impatience: f32,
    goal: Option<Vec3>,
    /// Never `OnLink` or `OffMesh`, which pass and leave this as it was.
    status: AgentStatus,
    route: Route,
    /// The link that is being crossed, and its far end.
    crossing: Option<(usize, Vec3)>,
    #[serde(default)]
    placement: Placement,
    #[serde(skip)]
    footing: Footing,
    #[serde(skip)]
    planned: bool,
    /// Its place in the crowd.
    #[serde(skip)]
    index: u32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Footing {
    /// The revision of the mesh that `polygon` was found on, or 0.
    revision: u64,
    polygon: Option<u32>,
}

impl Agent {
    /// An idle agent. It snaps to the mesh at its first update.
    ///
    /// As a component it starts where its object is, or at `position` if the object is at the origin.
    pub fn new(position: Vec3, settings: AgentSettings) -> Self {
        Self {
            settings,
            position,
            velocity: Vec2::ZERO,
            impatience: 0.0,
            goal: None,
            status: AgentStatus::Idle,
            route: Route::default(),
            crossing: None,
            placement: Placement::New,
            footing: Footing::default(),
            planned: false,
            index: 0,
        }
    }

    /// Sends it somewhere. Giving the same goal again changes nothing, so this can be called on every tick.
    pub fn go_to(&mut self, goal: Vec3) {
        if self.goal.replace(goal) != Some(goal) {
            self.planned &= self.status == AgentStatus::Moving
                && self.route.tolerates_goal(self.position, goal);
            self.status = AgentStatus::Moving;
        }
    }

    /// Drops its goal. It still finishes a link, and makes way for others.
    pub fn stop(&mut self) {
        (self.goal, self.status) = (None, AgentStatus::Idle);
    }

    /// Puts it somewhere else, from where it carries on to its goal.
    pub fn teleport(&mut self, position: Vec3) {
        (self.position, self.velocity) = (position, Vec2::ZERO);
        (self.footing, self.crossing) = (Footing::default(), None);
        self.placement = Placement::Teleported;
        if self.goal.is_some() {
            self.status = AgentStatus::Moving;
        }
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its velocity over the ground, with no vertical part.
    pub fn velocity(&self) -> Vec3 {
        self.velocity.extend(0.0).xzy()
    }

    /// Where it was sent.
    pub fn goal(&self) -> Option<Vec3> {
        self.goal
    }

    /// What it is doing.
    pub fn status(&self) -> AgentStatus {
        match (self.crossing, self.footing) {
            (Some((link, _)), _) => AgentStatus::OnLink(link),
            (
                _,
                Footing {
                    revision: 1..,
                    polygon: None,
                },
            ) => AgentStatus::OffMesh,
            _ => self.status,
        }
    }

    /// The bends that are still ahead of it, and the end of its path.
    pub fn waypoints(&self) -> &[Vec3] {
        match self.status() {
            AgentStatus::Moving if self.planned => self.route.remaining(),
            _ => &[],
        }
    }

    /// Moves it on by `delta` seconds, around those that `crowd` has [gathered](Crowd::gather).
    pub fn update(&mut self, mesh: &NavMesh, crowd: &Crowd, delta: f32) {
        if delta <= 0.0 || !delta.is_finite() {
            return;
        }
        if let Some((_, end)) = self.crossing {
            return self.cross_link(end, delta);
        }
        let Some(place) = self.find_footing(mesh) else {
            self.velocity = Vec2::ZERO;
            return;
        };
        let obstacles = NearObstacles::new(crowd, self.position, &self.settings, delta);
        let waypoint = self.navigate(mesh, place, &obstacles, delta);
        let wanted = waypoint.map_or(Vec2::ZERO, |waypoint| {
            let preferred = self.approach(&waypoint, &obstacles, delta);
            let points = [waypoint.position.xz(), waypoint.path_end.xz()];
            obstacles.steer(mesh, place, preferred, points, &self.settings)
        });
        let held_up = self.velocity.dot(wanted) < 0.5 * wanted.length_squared();
        self.impatience = (self.impatience + if held_up { delta } else { -delta }).clamp(0.0, 1.0);
        let wanted = (self.velocity).move_towards(wanted, self.settings.acceleration * delta);
        let step = avoid(&self.body(), wanted, &self.settings, crowd, delta) * delta;
        let step = obstacles.clip_step(step);
        self.velocity = Vec2::ZERO;
        if step != Vec2::ZERO && step.is_finite() {
            let end = mesh.slide(place, step, &self.settings.paths);
            if !obstacles.is_entered_at(end.position.xz()) {
                self.velocity = (end.position - self.position).xz() / delta;
                (self.position, self.footing.polygon) = (end.position, Some(end.polygon));
            }
        }
    }

    pub(super) fn join(&mut self, index: u32) -> Body {
        self.index = index;
        self.body()
    }

    fn body(&self) -> Body {
        Body {
            index: self.index,
            position: self.position,
            velocity: self.velocity,
            radius: self.settings.radius,
            impatience: self.impatience,
            resting: self.status != AgentStatus::Moving,
        }
    }

    fn find_footing(&mut self, mesh: &NavMesh) -> Option<Place> {
        if self.footing.revision != mesh.revision() {
            let place = mesh.snap(self.position, &self.settings.paths);
            self.position = place.map_or(self.position, |place| place.position);
            self.footing = Footing {
                revision: mesh.revision(),
                polygon: place.map(|place| place.polygon),
            };
            self.planned = false;
            if self.status == AgentStatus::Blocked {
                self.status = AgentStatus::Moving;
            }
        }
        let position = self.position;
        (self.footing.polygon).map(|polygon| Place { position, polygon })
    }

    /// Keeps the route and the status up to date, and gives the point to walk to.
    fn navigate(
        &mut self,
        mesh: &NavMesh,
        place: Place,
        obstacles: &NearObstacles,
        delta: f32,
    ) -> Option<Waypoint> {
        let goal = self.goal.filter(|_| self.status == AgentStatus::Moving)?;
        let AgentSettings { radius, paths, .. } = &self.settings;
        let stale = !self.planned || self.route.needs_plan(mesh, place, goal, paths, delta);
        if stale && self.route.plan(mesh, place, goal, paths).is_err() {
            self.status = AgentStatus::Blocked;
            return None;
        }
        self.planned = true;
        self.route
            .pass_bends(mesh, place, paths, BEND_REACH * radius);
        let waypoint = self.route.waypoint()?;
        let distance = self.measure_distance(&waypoint, obstacles);
        let has_arrived = waypoint.is_last
            && self.route.goal == goal
            && distance <= self.settings.arrival_distance.max(0.01);
        if waypoint.link.is_some() && distance <= radius.max(self.settings.speed * delta) {
            self.crossing = waypoint.link;
        } else if has_arrived {
            self.status = match self.route.path.is_partial() {
                true => AgentStatus::Blocked,
                false => AgentStatus::Arrived,
            };
            return None;
        }
        Some(waypoint)
    }

    /// The distance to walk to `waypoint`. A goal that an obstacle covers is reached on touching it.
    fn measure_distance(&self, waypoint: &Waypoint, obstacles: &NearObstacles) -> f32 {
        let target = waypoint.position.xz();
        let gap = obstacles
            .get_gap_to_occupant(target)
            .filter(|_| waypoint.is_last);
        gap.unwrap_or(target.distance(self.position.xz()))
    }

    fn approach(&self, waypoint: &Waypoint, obstacles: &NearObstacles, delta: f32) -> Vec2 {
        let direction = (waypoint.position - self.position).xz().normalize_or_zero();
        let distance = self.measure_distance(waypoint, obstacles);
        let mut speed = self.settings.speed.min(distance / delta);
        if waypoint.is_last {
            // Braking at half the limit leaves room for being jostled.
            speed = speed.min((self.settings.acceleration * distance).sqrt());
        }
        direction * speed
    }

    fn cross_link(&mut self, end: Vec3, delta: f32) {
        let from = self.position;
        self.position = from.move_towards(end, self.settings.speed * delta);
        self.velocity = (self.position - from).xz() / delta;
        if self.position == end {
            (self.crossing, self.footing) = (None, Footing::default());
        }
    }
}
