use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::{Heights, Place};
use crate::{NavMesh, NavPath, PathError, PathSettings};

/// The seconds between checks that the next point can still be walked to.
const CHECK_INTERVAL: f32 = 0.5;
/// Until the next check, a path stands for a goal that has moved by this fraction of its distance.
const GOAL_TOLERANCE: f32 = 0.05;

/// An agent's progress along a path.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Route {
    pub path: NavPath,
    /// The index of the point that is being walked to.
    next: usize,
    since_check: f32,
    /// The goal that `path` was planned for.
    #[serde(skip)]
    pub goal: Vec3,
}

/// Where to walk now.
pub struct Waypoint {
    pub position: Vec3,
    pub is_last: bool,
    pub path_end: Vec3,
    /// The link that starts here, and where it ends.
    pub link: Option<(usize, Vec3)>,
}

impl Route {
    pub fn plan(
        &mut self,
        mesh: &NavMesh,
        from: Place,
        goal: Vec3,
        settings: &PathSettings,
    ) -> Result<(), PathError> {
        (self.next, self.since_check, self.goal) = (0, 0.0, goal);
        mesh.plan(from, goal, settings, Heights::AtBends, &mut self.path)?;
        if self.path.link_from(0).is_none() {
            self.next = 1.min(self.path.points().len() - 1);
        }
        Ok(())
    }

    pub fn remaining(&self) -> &[Vec3] {
        self.path.points().get(self.next..).unwrap_or_default()
    }

    pub fn waypoint(&self) -> Option<Waypoint> {
        let (&position, rest) = self.remaining().split_first()?;
        Some(Waypoint {
            position,
            is_last: rest.is_empty(),
            path_end: rest.last().copied().unwrap_or(position),
            link: self.path.link_from(self.next).zip(rest.first().copied()),
        })
    }

    /// Whether an agent at `position` may keep this path for a while if its goal moves to `goal`.
    pub fn tolerates_goal(&self, position: Vec3, goal: Vec3) -> bool {
        self.goal.distance(goal) < GOAL_TOLERANCE * position.distance(goal)
    }

    /// Whether the goal has moved, or the agent has been pushed to where the next point is out of sight.
    /// Both are checked at intervals, but a moved goal counts at once on the last leg.
    pub fn needs_plan(
        &mut self,
        mesh: &NavMesh,
        at: Place,
        goal: Vec3,
        settings: &PathSettings,
        delta: f32,
    ) -> bool {
        self.since_check += delta;
        let Some(waypoint) = self.waypoint() else {
            return true;
        };
        if self.since_check < CHECK_INTERVAL {
            return waypoint.is_last && goal != self.goal;
        }
        self.since_check = 0.0;
        goal != self.goal || !mesh.walk_line(at, waypoint.position, settings).clear
    }

    /// Moves on from bends that are passed or within `reach`, once the point after is in sight.
    /// Cutting corners from further off would undo the path's choice of cheap ground.
    pub fn pass_bends(&mut self, mesh: &NavMesh, at: Place, settings: &PathSettings, reach: f32) {
        while let [bend, after, ..] = *self.remaining() {
            let offset = (at.position - bend).xz();
            let near = offset.length() < reach || offset.dot((after - bend).xz()) > 0.0;
            let done = || offset.length() < 0.01 || mesh.walk_line(at, after, settings).clear;
            if !near || self.path.link_from(self.next).is_some() || !done() {
                return;
            }
            self.next += 1;
        }
    }
}
