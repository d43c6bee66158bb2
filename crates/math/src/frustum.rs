use glam::{Mat4, Vec3, Vec4};

use crate::Aabb;

/// The part of space that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Unit normals that point inwards, each with the plane's offset in `w`.
    pub planes: [Vec4; 6],
}

impl Frustum {
    /// The space that a matrix takes to clip space, with depth between 0 and 1 either way round.
    pub fn from_matrix(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let planes = [w + x, w - x, w + y, w - y, z, w - z];
        Self {
            planes: planes.map(|plane| plane / plane.truncate().length().max(f32::MIN_POSITIVE)),
        }
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.intersects(Aabb::new(point, point))
    }

    /// Whether no plane has the whole box outside it. A box just beyond an edge may pass.
    #[inline]
    pub fn intersects(&self, aabb: Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let normal = plane.truncate();
            let deepest = Vec3::select(normal.cmpge(Vec3::ZERO), aabb.max, aabb.min);
            normal.dot(deepest) + plane.w >= 0.0
        })
    }
}
