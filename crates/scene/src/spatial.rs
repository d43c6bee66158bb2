//! Finding objects by place.

mod alpha_mask;
mod deformed_bvh;
mod index;
mod octree;
mod rays;

use camshaft_assets::{Handle, Model};
use camshaft_math::{Aabb, Frustum, Vec3};
use smallvec::SmallVec;

pub use deformed_bvh::DeformedBvh;
pub use index::SpatialIndex;
pub use octree::Octree;
pub use rays::Hit;

use crate::{Entity, ModelNode, Scene, error::Result};

impl Scene {
    /// The objects whose bounds touch a box.
    ///
    /// An object's bounds are a box around its model as it is posed, or its position if it has none.
    /// A model's nodes count as the object that holds the model. Each object comes once, in slot order.
    /// The result does not borrow the scene, so a loop over it may change the scene.
    pub fn in_box(&self, aabb: Aabb) -> impl ExactSizeIterator<Item = Entity> + use<> {
        self.touching(|bounds| bounds.intersects(aabb))
    }

    /// Like [`in_box`](Self::in_box), for a sphere.
    pub fn in_sphere(
        &self,
        center: Vec3,
        radius: f32,
    ) -> impl ExactSizeIterator<Item = Entity> + use<> {
        self.touching(|bounds| bounds.distance_squared(center) <= radius * radius.abs())
    }

    /// Like [`in_box`](Self::in_box), for what a camera sees: see [`frustum`](Self::frustum).
    pub fn in_frustum(&self, frustum: &Frustum) -> impl ExactSizeIterator<Item = Entity> + use<> {
        self.touching(|bounds| frustum.intersects(bounds))
    }

    fn touching(&self, test: impl Fn(Aabb) -> bool) -> smallvec::IntoIter<Entity, 64> {
        let mut found = SmallVec::<Entity, 64>::new();
        let index = self.spatial_index();
        index.tree.visit(test, |slot| {
            found.push(self.owner(self.storage.entity(slot)))
        });
        found.sort_unstable_by_key(|entity| entity.slot());
        found.dedup();
        found.into_iter()
    }

    /// The accepted object whose [bounds](Self::in_box) are nearest to a point, and its distance.
    pub fn nearest(
        &self,
        point: Vec3,
        max_distance: f32,
        mut accept: impl FnMut(Entity) -> bool,
    ) -> Option<(Entity, f32)> {
        let distance = |bounds: Aabb| Some(bounds.distance_squared(point).sqrt());
        let owner = |slot| self.owner(self.storage.entity(slot));
        let (slot, distance, ()) =
            (self.spatial_index().tree).nearest(max_distance, distance, |slot, distance| {
                accept(owner(slot)).then_some((distance, ()))
            })?;
        Some((owner(slot), distance))
    }

    /// For a model's node, the object that holds the model. Any other object is its own owner.
    pub fn owner(&self, mut entity: Entity) -> Entity {
        while let Ok(node) = self.get::<ModelNode>(entity)
            && self.contains(node.owner)
        {
            entity = node.owner;
        }
        entity
    }

    /// A box in the world around the models of an object and its descendants, as they are posed.
    /// It is quick, but may be larger than they are. It is empty if they have no ready meshes.
    pub fn bounds(&self, entity: Entity) -> Result<Aabb> {
        let index = self.spatial_index();
        self.join_bounds(entity, |slot| index.model_bounds(self, slot))
    }

    /// Like [`bounds`](Self::bounds), but the smallest such box. It visits every vertex.
    pub fn tight_bounds(&self, entity: Entity) -> Result<Aabb> {
        self.join_bounds(entity, |slot| {
            let model = self.storage.values::<Handle<Model>>().get(slot);
            let (model, posed) = (model.and_then(Handle::get), &self.posed(slot));
            let meshes = (model.iter().flat_map(|model| &model.parts))
                .filter_map(|part| part.mesh.get())
                .filter(|mesh| mesh.check().is_ok());
            Aabb::around(meshes.flat_map(|mesh| {
                (0..mesh.positions.len()).map(move |index| posed.vertex(&mesh, index))
            }))
        })
    }

    fn join_bounds(&self, entity: Entity, bounds: impl Fn(u32) -> Aabb) -> Result<Aabb> {
        let slot = self.check(entity)?;
        Ok((self.tree.descendants(slot).map(&bounds)).fold(bounds(slot), Aabb::union))
    }
}
