mod matrix_cache;
mod tree;

use camshaft_math::{Affine3A, Transform, Vec3};

pub use tree::Tree;

use crate::{Entity, Scene, SceneError, error::Result, storage::Storage};

impl Scene {
    /// An object's parent. `None` for a root, and for an object that does not exist.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        let parent = self.tree.parent(self.check(entity).ok()?)?;
        Some(self.storage.entity(parent))
    }

    /// An object's parent, that one's parent, and so on to the root.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(entity), |&entity| self.parent(entity))
    }

    /// An object's children, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        (self.check(entity).into_iter())
            .flat_map(|slot| self.tree.children(slot))
            .map(|slot| self.storage.entity(slot))
    }

    /// Everything below an object, each parent just before its children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        (self.check(entity).into_iter())
            .flat_map(|slot| self.tree.descendants(slot))
            .map(|slot| self.storage.entity(slot))
    }

    /// Attaches an object to a parent, or detaches it with `None`. Its transform keeps its numbers.
    pub fn set_parent(&mut self, child: Entity, parent: impl Into<Option<Entity>>) -> Result {
        let slot = self.check(child)?;
        let parent = parent.into();
        if let Some(parent) = parent {
            self.check(parent)?;
            // Only an object with children can be an ancestor, so growing a long chain stays linear.
            if parent == child
                || self.tree.first_child(slot).is_some()
                    && self.ancestors(parent).any(|ancestor| ancestor == child)
            {
                return Err(SceneError::Cycle { child, parent });
            }
        }
        self.relink(slot, parent.map(Entity::slot));
        Ok(())
    }

    /// Like [`set_parent`](Self::set_parent), but the object stays where it is in the world.
    pub fn set_parent_in_place(
        &mut self,
        child: Entity,
        parent: impl Into<Option<Entity>>,
    ) -> Result {
        let world = self.world_matrix(child)?;
        self.set_parent(child, parent)?;
        self.set_world_matrix(child.slot(), world);
        Ok(())
    }

    pub(crate) fn relink(&mut self, slot: u32, parent: Option<u32>) {
        if self.tree.parent(slot) == parent {
            return;
        }
        self.tree.detach(slot);
        if let Some(parent) = parent {
            self.tree.attach(slot, parent);
        }
        self.storage.moves.note(slot);
        self.storage.steps.stop(slot);
        self.publisher.restyle(slot);
    }

    /// From an object's space to the world, as of the latest change.
    #[inline]
    pub fn world_matrix(&self, entity: Entity) -> Result<Affine3A> {
        Ok(self.placement().world(self.check(entity)?))
    }

    /// Where an object is in the world.
    #[inline]
    pub fn world_position(&self, entity: Entity) -> Result<Vec3> {
        Ok(self.world_matrix(entity)?.translation.into())
    }

    /// An object's position, rotation and scale in the world. Shear is lost.
    pub fn world_transform(&self, entity: Entity) -> Result<Transform> {
        match self.parent(entity) {
            Some(_) => self.world_matrix(entity).map(Transform::from_matrix),
            None => self.transform(entity),
        }
    }

    /// Places an object in the world, whatever its ancestors' transforms.
    pub fn set_world_transform(&mut self, entity: Entity, world: Transform) -> Result {
        match self.parent(entity) {
            Some(_) => self.set_world_matrix(entity.slot(), world.matrix()),
            None => *self.transform_mut(entity)? = world,
        }
        Ok(())
    }

    fn set_world_matrix(&mut self, slot: u32, world: Affine3A) {
        let parent = self.tree.parent(slot);
        let above = parent.map_or(Affine3A::IDENTITY, |parent| self.placement().world(parent));
        let local = above.inverse() * world;
        // Below a parent of zero scale, every transform gives the same place.
        if local.is_finite() {
            *self.storage.transform_mut(slot) = Transform::from_matrix(local);
        }
    }

    /// Like [`world_matrix`](Self::world_matrix), but where this frame draws the object:
    /// part of the way through the last fixed step.
    pub fn drawn_matrix(&self, entity: Entity) -> Result<Affine3A> {
        Ok(self.placement().drawn(self.check(entity)?))
    }

    #[inline]
    pub(crate) fn placement(&self) -> Placement<'_> {
        Placement {
            storage: &self.storage,
            tree: &self.tree,
        }
    }
}

/// Works out world matrices on demand, from any thread.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub storage: &'a Storage,
    pub tree: &'a Tree,
}

impl Placement<'_> {
    #[inline]
    pub fn world(self, slot: u32) -> Affine3A {
        let local = |slot| self.storage.transform(slot).matrix();
        self.tree
            .compose::<0>(slot, self.storage.moves.version(), local)
    }

    #[inline]
    pub fn drawn(self, slot: u32) -> Affine3A {
        let Storage { steps, moves, .. } = self.storage;
        let local = |slot| self.drawn_local(slot);
        self.tree
            .compose::<1>(slot, moves.version() + steps.version, local)
    }

    #[inline(always)]
    fn drawn_local(self, slot: u32) -> Affine3A {
        let (steps, now) = (&self.storage.steps, self.storage.transform(slot));
        match steps.blending.contains(slot) {
            true => steps.blended(slot, now).matrix(),
            false => now.matrix(),
        }
    }

    /// [`drawn`](Self::drawn) for many slots. It needs no cache for a child that follows its parent or
    /// a sibling, as most do.
    #[inline]
    pub fn drawn_in_turn(self) -> impl FnMut(u32) -> Affine3A {
        let (mut last, mut above) = (
            (u32::MAX, Affine3A::IDENTITY),
            (u32::MAX, Affine3A::IDENTITY),
        );
        #[inline(always)]
        move |slot| {
            let mut matrix = self.drawn_local(slot);
            if let Some(parent) = self.tree.parent(slot) {
                if parent == last.0 {
                    above = last;
                } else if parent != above.0 {
                    above = (parent, self.drawn(parent));
                }
                matrix = above.1 * matrix;
            }
            last = (slot, matrix);
            matrix
        }
    }
}
