use camshaft_scene::Entity;
use rapier3d::geometry as rapier;

/// The objects behind one of rapier's colliders, kept in its user data.
#[derive(Clone, Copy)]
pub struct Tag {
    /// The object that holds the `Collider`.
    pub collider: Entity,
    /// The object that holds its `Body`, or else the same one.
    pub object: Entity,
}

impl Tag {
    pub fn of(collider: &rapier::Collider) -> Self {
        Self {
            collider: Entity::from_bits(collider.user_data as u64),
            object: Entity::from_bits((collider.user_data >> 64) as u64),
        }
    }

    pub fn bits(self) -> u128 {
        u128::from(self.object.to_bits()) << 64 | u128::from(self.collider.to_bits())
    }
}
