//! Keeps an agent at the same position as the engine's object that it moves.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Agent, Footing};
use crate::NavMesh;
use crate::nav::Place;

/// Which of an agent and its object has the right position when they differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    /// The object, unless it was given no position.
    New,
    /// The agent. This is also how a save without this field is read.
    #[default]
    Teleported,
    /// The object, since it was given the agent's position after the last update.
    Synchronized,
}

impl Agent {
    /// Takes over the position of the object that the agent moves, if something else has moved it.
    ///
    /// An engine calls this before each [`Crowd::gather`](crate::Crowd::gather), and copies
    /// [`position`](Self::position) to the object after each update. `has_position` is false for an
    /// object that was spawned with none. Returns true if it is the object that must jump to the agent.
    pub fn sync_position(&mut self, mesh: &NavMesh, position: Vec3, has_position: bool) -> bool {
        let offset = position - self.position;
        let rounding = 1e-4 + 1e-6 * position.abs().max_element();
        let placement = std::mem::replace(&mut self.placement, Placement::Synchronized);
        if offset.length() <= rounding || !position.is_finite() {
            return false;
        }
        match placement {
            Placement::Teleported => return true,
            Placement::New if !has_position && self.position != Vec3::ZERO => return true,
            _ => {}
        }
        // A push by physics or by a moving parent keeps the velocity and the path.
        let is_push = offset.xz().length() < self.settings.radius
            && offset.y.abs() < 0.5 * self.settings.height;
        match self.footing {
            _ if is_push && self.crossing.is_some() => {}
            Footing {
                revision,
                polygon: Some(polygon),
            } if is_push && revision == mesh.revision() => {
                let start = Place {
                    position: self.position,
                    polygon,
                };
                let end = mesh.slide(start, offset.xz(), &self.settings.paths);
                (self.position, self.footing.polygon) = (end.position, Some(end.polygon));
            }
            _ => {
                self.teleport(position);
                self.placement = Placement::Synchronized;
            }
        }
        false
    }

    /// Subtracts `offset` from its position, goal and path. See [`NavMesh::move_origin`].
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.position -= offset;
        self.goal = self.goal.map(|goal| goal - offset);
        self.crossing = self.crossing.map(|(link, end)| (link, end - offset));
        self.route.goal -= offset;
        self.route.path.shift_origin(offset);
    }
}
