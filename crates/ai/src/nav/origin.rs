//! Translates meshes and paths when the world's origin moves.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::geometry::slack_at;
use super::{NavMesh, NavPath};

impl NavMesh {
    /// Makes the mesh's coordinates relative to `origin`, a world position, by translating every point.
    ///
    /// Nothing is rebuilt and the [revision](Self::revision) stays, so agents that are
    /// [shifted](crate::Agent::shift_origin) by the same offset keep their paths.
    pub fn move_origin(&mut self, origin: DVec3) {
        let parts = &mut self.layout.parts;
        let offset = (origin - std::mem::replace(&mut parts.origin, origin)).as_vec3();
        let piece_points = (parts.pieces.iter_mut())
            .flat_map(|piece| (piece.corners.iter_mut()).chain(piece.surface.as_flattened_mut()));
        let link_ends = (parts.links.iter_mut()).flat_map(|link| [&mut link.from, &mut link.to]);
        let hop_ends =
            (self.hops.iter_mut()).flat_map(|hop| [&mut hop.from.position, &mut hop.to.position]);
        (piece_points.chain(link_ends).chain(hop_ends)).for_each(|point| *point -= offset);
        for corner in &mut self.corners {
            *corner -= offset;
            // Rounding far from the origin is not undone by coming back.
            self.slack = self.slack.max(slack_at(*corner));
        }
        for portal in &mut self.portals {
            portal.ends = portal.ends.map(|end| end - offset.xz());
        }
        self.surface.shift_origin(offset);
    }
}

impl NavPath {
    /// Subtracts `offset` from every point.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.points.iter_mut().for_each(|point| *point -= offset);
    }
}
