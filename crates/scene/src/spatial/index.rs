use camshaft_assets::{Handle, Model};
use camshaft_math::{Aabb, Transform, Vec3};
use parking_lot::RecursiveRwLockReadGuard;

use super::Octree;
use crate::{
    ModelNode, MorphWeights, Scene,
    extents::Extents,
    storage::{Bits, Cursor},
};

/// The bounds of every object. It is empty until the first query, and catches up only at a query.
#[derive(Default)]
pub struct SpatialIndex {
    pub tree: Octree,
    pub extents: Extents,
    version: u64,
    cursor: Cursor,
    moved: Bits,
    changed: Bits,
    stack: Vec<u32>,
}

impl Scene {
    pub(super) fn spatial_index(&self) -> RecursiveRwLockReadGuard<'_, SpatialIndex> {
        let storage = &self.storage;
        let version = storage.version::<Transform>()
            + storage.version::<Handle<Model>>()
            + storage.version::<MorphWeights>();
        let index = self.spatial.read();
        let scene_changed = index.version != version;
        if !scene_changed && index.extents.is_current() {
            return index;
        }
        drop(index);
        // An asset may change during a query whose filter makes another. That one must not wait.
        let writable = match scene_changed {
            true => Some(self.spatial.write()),
            false => self.spatial.try_write(),
        };
        if let Some(mut index) = writable {
            index.catch_up(self);
            index.version = version;
        }
        self.spatial.read()
    }
}

impl SpatialIndex {
    fn catch_up(&mut self, scene: &Scene) {
        let storage = &scene.storage;
        self.extents.refresh(&mut self.changed);
        storage.read_log::<Handle<Model>>(&self.cursor, &mut self.changed);
        let models = storage.values::<Handle<Model>>();
        (self.changed.iter()).for_each(|slot| self.extents.assign(slot, models.get(slot)));

        storage.read_log::<Transform>(&self.cursor, &mut self.moved);
        scene.tree.spread(&mut self.moved, &mut self.stack);
        scene.find_reshaped(&self.moved, &mut self.changed);
        storage.read_log::<MorphWeights>(&self.cursor, &mut self.changed);
        self.changed.union(&self.moved);

        let mut tree = std::mem::take(&mut self.tree);
        let nodes = storage.values::<ModelNode>().slots();
        let morphed = storage.values::<MorphWeights>().slots();
        tree.update(&self.changed, |slot| {
            let extent = self.extents.of(slot).map(|shape| &shape.extent);
            match extent.filter(|extent| !extent.rest.is_empty()) {
                Some(_) if morphed.contains(slot) || scene.models.rigged.contains(slot) => {
                    self.model_bounds(scene, slot)
                }
                Some(extent) => extent.rest.transformed(&scene.placement().world(slot)),
                None if nodes.contains(slot) || !storage.alive.contains(slot) => Aabb::EMPTY,
                None => {
                    let position = Vec3::from(scene.placement().world(slot).translation);
                    Aabb::new(position, position)
                }
            }
        });
        self.tree = tree;
        self.moved.clear();
        self.changed.clear();
    }

    /// A box in the world around a slot's own meshes, as they are posed.
    pub fn model_bounds(&self, scene: &Scene, slot: u32) -> Aabb {
        let Some(shape) = self.extents.of(slot) else {
            return Aabb::EMPTY;
        };
        let world = |slot| scene.placement().world(slot);
        let own = world(slot);
        match scene.deform(slot) {
            Some(deform) => {
                (shape.extent).posed(&own, deform.joints(scene, own, world), deform.weights)
            }
            None => shape.extent.rest.transformed(&own),
        }
    }
}
