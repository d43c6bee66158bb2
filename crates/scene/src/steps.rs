use camshaft_math::{Transform, Vec3, slerp};

use crate::{
    Emitter, Entity, Scene,
    error::Result,
    storage::{Bits, Sparse},
};

/// What the last fixed step did to transforms, so that frames between steps can be drawn between poses.
#[derive(Default)]
pub struct Steps {
    running: bool,
    /// The objects whose start the running step has recorded, or must not record.
    seen: Bits,
    pub blending: Bits,
    /// Each blending object's transform before the step.
    starts: Sparse<Transform>,
    /// The blending objects that were borrowed again after the step, and what the step had left.
    rewritten: Bits,
    ends: Sparse<Transform>,
    blend: f32,
    /// Objects that have stopped blending, and must be drawn once more.
    pub settled: Bits,
    /// Grows whenever drawn transforms change without a write.
    pub version: u64,
    teleport_count: u64,
    /// For each slot that was teleported, `teleport_count` after its last teleport.
    last_teleports: Sparse<u64>,
}

impl Steps {
    #[inline]
    pub fn before_write(&mut self, page: usize, mask: u64, transforms: &Sparse<Transform>) {
        if self.running {
            let new = self.seen.insert_page(page, mask);
            self.blending.insert_page(page, new);
            self.starts.copy_page(page, new, &transforms.pages()[page]);
        } else if self.blending.word(page) & mask != 0 {
            let new = (self.rewritten).insert_page(page, self.blending.word(page) & mask);
            self.ends.copy_page(page, new, &transforms.pages()[page]);
        }
    }

    /// Draws an object where it is until the next step.
    #[inline]
    pub fn stop(&mut self, slot: u32) {
        self.blending.remove(slot);
        if self.running {
            self.seen.insert(slot);
        }
    }

    /// Subtracts `offset` from the positions that a root `slot` is interpolated between.
    pub fn shift_origin(&mut self, slot: u32, offset: Vec3) {
        for transforms in [&mut self.starts, &mut self.ends] {
            if let Some(transform) = transforms.get_mut(slot) {
                transform.position -= offset;
            }
        }
    }

    /// The transform to draw, for a slot that is blending. A field that was written after the step is
    /// drawn as written.
    #[inline]
    pub fn blended(&self, slot: u32, now: &Transform) -> Transform {
        let mut drawn = *now;
        if let Some(from) = self.starts.get(slot) {
            let to = self
                .rewritten
                .contains(slot)
                .then(|| self.ends.get(slot))
                .flatten();
            if to.is_none_or(|to| to.position == now.position) {
                drawn.position = from.position.lerp(now.position, self.blend);
            }
            if to.is_none_or(|to| to.rotation == now.rotation) && from.rotation != now.rotation {
                drawn.rotation = slerp(from.rotation, now.rotation, self.blend);
            }
            if to.is_none_or(|to| to.scale == now.scale) {
                drawn.scale = from.scale.lerp(now.scale, self.blend);
            }
        }
        drawn
    }
}

impl Scene {
    /// Starts a fixed step. Transforms written until [`end_step`](Self::end_step) are drawn blended.
    /// The game loop calls it.
    #[doc(hidden)]
    pub fn begin_step(&mut self) {
        let steps = &mut self.storage.steps;
        steps.settled.union(&steps.blending);
        steps.blending.clear();
        steps.seen.clear();
        steps.rewritten.clear();
        steps.running = true;
        steps.version += 1;
        self.debug.begin_step();
    }

    /// Ends a fixed step. The game loop calls it.
    #[doc(hidden)]
    pub fn end_step(&mut self) {
        self.storage.steps.running = false;
        self.debug.end_step();
    }

    /// Sets how far through the last fixed step objects are drawn, from 0 to 1. The game loop calls it.
    #[doc(hidden)]
    pub fn set_step_blend(&mut self, blend: f32) {
        let steps = &mut self.storage.steps;
        steps.blend = blend.clamp(0.0, 1.0);
        steps.version += 1;
    }

    /// The number of calls to [`teleport`](Self::teleport) so far.
    #[doc(hidden)]
    pub fn teleport_count(&self) -> u64 {
        self.storage.steps.teleport_count
    }

    /// Returns true if `entity` or an ancestor was teleported after
    /// [`teleport_count`](Self::teleport_count) returned `count`.
    #[doc(hidden)]
    pub fn is_teleported_since(&self, entity: Entity, count: u64) -> bool {
        let steps = &self.storage.steps;
        steps.teleport_count > count
            && (std::iter::once(entity).chain(self.ancestors(entity)))
                .any(|entity| steps.last_teleports.get(entity.slot()) > Some(&count))
    }

    /// Sets a transform, and draws the object there at once. Cameras that follow it jump too,
    /// its particles leave no trail on the way, and its body pushes and carries nothing.
    pub fn teleport(&mut self, entity: Entity, transform: Transform) -> Result {
        *self.transform_mut(entity)? = transform;
        let steps = &mut self.storage.steps;
        steps.stop(entity.slot());
        steps.teleport_count += 1;
        (steps.last_teleports).insert(entity.slot(), steps.teleport_count);
        self.snap_cameras_to(entity);
        let mut emitters = self.storage.swap_values::<Emitter>(Sparse::default());
        for slot in std::iter::once(entity.slot()).chain(self.tree.descendants(entity.slot())) {
            if let Some(emitter) = emitters.get_mut(slot) {
                emitter.swarm.jump();
            }
        }
        self.storage.swap_values(emitters);
        Ok(())
    }
}
