use std::f32::consts::TAU;

use glam::{DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::{edges, in_range, side, signed_area, slack_at};
use super::{NavError, Volume};

/// A kind of ground, numbered as the game likes. [`PathSettings`](super::PathSettings) gives each a cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area(pub u8);

impl Area {
    /// What everything is until it is marked otherwise.
    pub const GROUND: Self = Self(0);
}

/// A way between two places that is not walked: a jump, a ladder, a lift.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NavLink {
    /// Where it starts. Both ends snap to the mesh from up to 2 m away.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// Whether it can also be taken from `to`.
    pub two_way: bool,
    /// Taking the link costs its length times the cost of this area.
    pub area: Area,
    /// The name under which it opens and closes, as a door does.
    pub door: Option<String>,
}

impl NavLink {
    /// A link that can be taken only from `from`.
    pub fn one_way(from: Vec3, to: Vec3) -> Self {
        Self {
            from,
            to,
            two_way: false,
            area: Area::GROUND,
            door: None,
        }
    }

    /// A link that can be taken from either end.
    pub fn two_way(from: Vec3, to: Vec3) -> Self {
        Self {
            two_way: true,
            ..Self::one_way(from, to)
        }
    }
}

/// The polygons, areas, doors and links that a [`NavMesh`](super::NavMesh) is built from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NavLayout {
    pub(super) parts: Parts,
    /// Whether volumes and links may miss the ground: see [`NavBaker::bake`](super::NavBaker::bake).
    pub(super) is_rebake: bool,
}

/// The body of the stored format: a change to these types needs a new format version.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    pub agent_radius: f32,
    pub pieces: Vec<Piece>,
    pub doors: Vec<Door>,
    pub links: Vec<NavLink>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub origin: DVec3,
}

fn is_zero(origin: &DVec3) -> bool {
    *origin == DVec3::ZERO
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub corners: Vec<Vec3>,
    /// The ground inside the outline. With none, it is a fan from the first corner.
    pub surface: Vec<[Vec3; 3]>,
    pub area: Area,
    pub doors: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Door {
    pub name: String,
    pub open: bool,
}

impl NavLayout {
    /// A layout with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a polygon that is convex seen from above, wound either way.
    ///
    /// Polygons join wherever their edges run together.
    pub fn add_polygon(&mut self, corners: &[Vec3], area: Area) -> Result<(), NavError> {
        let mut corners = corners.to_vec();
        if signed_area(&corners) < 0.0 {
            corners.reverse();
        }
        let piece = Piece {
            corners,
            area,
            ..Piece::default()
        };
        self.parts.check(self.parts.pieces.len(), &piece)?;
        self.parts.pieces.push(piece);
        Ok(())
    }

    /// Makes the ground inside `volume` another area, cutting polygons along its sides.
    pub fn mark_area(&mut self, volume: &Volume, area: Area) -> Result<(), NavError> {
        self.cut_pieces(volume, 0.0, |piece| piece.area = area)
    }

    /// Makes the ground inside `volume` part of a door, or of any obstacle that comes and goes.
    ///
    /// It starts open: see [`NavMesh::set_open`](super::NavMesh::set_open). On a baked layout
    /// the volume is widened by the agent's radius. Volumes and links may share a name.
    pub fn add_door(&mut self, name: &str, volume: &Volume) -> Result<(), NavError> {
        let door = self.parts.door(name).unwrap_or(self.parts.doors.len()) as u32;
        self.cut_pieces(volume, self.parts.agent_radius, |piece| {
            if !piece.doors.contains(&door) {
                piece.doors.push(door);
            }
        })?;
        self.parts.declare_door(name);
        Ok(())
    }

    /// Adds a link, and gives the number by which paths and agents refer to it.
    pub fn add_link(&mut self, link: NavLink) -> usize {
        if let Some(name) = &link.door {
            self.parts.declare_door(name);
        }
        self.parts.links.push(link);
        self.parts.links.len() - 1
    }

    /// The links, in the order in which they were added.
    pub fn links(&self) -> &[NavLink] {
        &self.parts.links
    }

    /// The world position of the layout's coordinate origin. It is zero until it is set or shifted.
    pub fn origin(&self) -> DVec3 {
        self.parts.origin
    }

    /// Declares that the layout's coordinates are relative to `origin`. No point moves.
    ///
    /// Call it on a layout that was made from the positions of a scene whose origin had been shifted.
    pub fn set_origin(&mut self, origin: DVec3) {
        self.parts.origin = origin;
    }

    fn cut_pieces(
        &mut self,
        volume: &Volume,
        margin: f32,
        mark: impl FnMut(&mut Piece),
    ) -> Result<(), NavError> {
        let result = volume.cut(&mut self.parts.pieces, margin, mark);
        if self.is_rebake { Ok(()) } else { result }
    }
}

impl Parts {
    pub fn door(&self, name: &str) -> Option<usize> {
        self.doors.iter().position(|door| door.name == name)
    }

    fn declare_door(&mut self, name: &str) {
        if self.door(name).is_none() {
            let name = name.to_owned();
            self.doors.push(Door { name, open: true });
        }
    }

    pub fn check(&self, index: usize, piece: &Piece) -> Result<(), NavError> {
        let mut points = piece.corners.iter().chain(piece.surface.as_flattened());
        let problem = if piece.corners.len() < 3 {
            "has fewer than three corners"
        } else if !points.all(|&point| in_range(point)) {
            "has a corner that is not a number or is over 100 km from the origin"
        } else if !is_convex(&piece.corners) {
            "is not convex seen from above"
        } else if piece.doors.iter().any(|&d| d as usize >= self.doors.len()) {
            "belongs to a door that does not exist"
        } else {
            return Ok(());
        };
        Err(NavError::Polygon { index, problem })
    }
}

/// Whether a ring turns only left, and only once around. A ring with no area passes.
fn is_convex(ring: &[Vec3]) -> bool {
    let sides: Vec<_> = edges(ring)
        .map(|(a, b)| (a.xz(), b.xz()))
        .filter(|(a, b)| a != b)
        .collect();
    let slack = slack_at(ring[0]);
    let mut turned = 0.0;
    edges(&sides).all(|((a, b), (_, c))| {
        turned += (b - a).angle_to(c - b).abs();
        side(a, b, c) >= -slack * a.distance(c) && turned < 1.5 * TAU
    })
}
