//! Shifts the world's origin in every subsystem at once.

use crate::{Context, Result, math::Vec3};

impl Context {
    /// Makes the point at `offset` the new origin, to keep `f32` positions precise in a large world.
    ///
    /// Objects, cameras, particles, physics, agents and sounds move together, with no visible change.
    /// Every call after this one takes and returns the new coordinates. Subtract `offset` from the
    /// positions that the game stores itself. Returns an error if `offset` is not finite.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result {
        self.scene.shift_origin(offset);
        self.scene.check_deferred_error()?;
        #[cfg(feature = "ai")]
        self.navigation.sync_origin(&mut self.scene);
        #[cfg(feature = "physics")]
        self.physics.follow_origin(&mut self.scene)?;
        Ok(())
    }
}
