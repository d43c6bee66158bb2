//! Moves the origin of a scene, to keep `f32` coordinates precise in a large world.

use camshaft_math::{DVec3, Vec3};

use crate::{Camera, Emitter, Entity, Rig, Scene, SceneError};

impl Scene {
    /// Makes the point at `offset` the new origin, with no visible change.
    ///
    /// `offset` is subtracted from the position of every root object, and from interpolation state,
    /// camera rigs, live particles and debug shapes. Positions that the game stores itself are not
    /// changed. A non-finite `offset` ends the frame with an error.
    ///
    /// Games call `Context::shift_origin`, which also moves physics and navigation before it returns.
    #[doc(hidden)]
    pub fn shift_origin(&mut self, offset: Vec3) {
        if !offset.is_finite() {
            return self.defer_error(SceneError::NonFiniteOriginShift(offset.to_string()));
        }
        if offset == Vec3::ZERO {
            return;
        }
        self.origin += offset.as_dvec3();

        // This bypasses `transform_mut`, which would interpolate the shift as motion.
        let storage = &mut self.storage;
        for slot in storage.alive.iter() {
            if self.tree.parent(slot).is_none()
                && let Some(transform) = storage.transforms.get_mut(slot)
            {
                transform.position -= offset;
                storage.moves.note(slot);
                storage.steps.shift_origin(slot, offset);
            }
        }

        let attached = std::mem::take(&mut self.tree.attached);
        for (entity, camera) in self.query_mut::<(Entity, &mut Camera)>() {
            if let Rig::ThirdPerson(rig) = &mut camera.rig {
                rig.shift_origin(offset);
            }
            if let Some(start) = &mut camera.start
                && !attached.contains(entity.slot())
            {
                start.position -= offset;
            }
        }
        self.tree.attached = attached;

        for emitter in self.query_mut::<&mut Emitter>() {
            emitter.swarm.shift_origin(offset);
        }
        self.debug.shift_origin(offset);
    }

    /// The sum of the offsets given to [`shift_origin`](Self::shift_origin). Add it to a position in
    /// the scene to get the absolute position.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Sets [`origin`](Self::origin) without moving any object, for restoring a saved scene.
    #[doc(hidden)]
    pub fn set_origin(&mut self, origin: DVec3) {
        self.origin = origin;
    }
}
