//! Saving the scene, with the components of every part of the engine.

use camshaft_persist::{SavedScene, SceneFormat};
use camshaft_scene::EntityMap;

use crate::{Context, Result};

/// Knows all of the engine's components.
fn engine_format() -> SceneFormat {
    #[allow(unused_mut, reason = "every addition is an optional feature")]
    let mut format = SceneFormat::default();
    #[cfg(feature = "ai")]
    crate::ai::register_components(&mut format);
    #[cfg(feature = "audio")]
    format
        .register::<camshaft_audio::SoundEmitter>("SoundEmitter")
        .register::<camshaft_audio::ReverbZone>("ReverbZone");
    #[cfg(feature = "physics")]
    {
        use camshaft_physics::{Body, Character, Collider, Joint, Vehicle};
        format
            .register::<Body>("Body")
            .register::<Character>("Character")
            .register::<Collider>("Collider")
            .register::<Joint>("Joint")
            .register::<Vehicle>("Vehicle");
    }
    format
}

impl Context {
    /// Which components a [saved scene](Self::capture_scene) holds.
    pub fn scene_format(&mut self) -> &mut SceneFormat {
        self.scene_format.get_or_init(engine_format);
        self.scene_format.get_mut().expect("it was made above")
    }

    /// A copy of the whole scene, to save. The game's own components must be registered with, or
    /// skipped by, [`scene_format`](Self::scene_format), and each asset needs a file or a name.
    pub fn capture_scene(&self) -> Result<SavedScene> {
        crate::ensure!(
            !self.behaviours.is_updating,
            "a behaviour is not in the scene while it updates: capture the scene from a state"
        );
        #[allow(unused_mut, reason = "every addition is an optional feature")]
        let mut saved = self
            .scene_format
            .get_or_init(engine_format)
            .capture(&self.scene)?;
        #[cfg(feature = "physics")]
        saved.set_value("gravity", self.physics.gravity);
        #[cfg(feature = "ai")]
        saved.set_value("doors", self.navigation.doors());
        Ok(saved)
    }

    /// Replaces the scene with a saved one, or on an error leaves it as it is.
    ///
    /// It waits for the scene's models, and fails if one does not load. The result turns ids that were
    /// saved beside the scene into the new ones.
    pub fn restore_scene(&mut self, saved: &SavedScene) -> Result<EntityMap> {
        #[cfg(feature = "physics")]
        let gravity = saved.value("gravity")?.unwrap_or(self.physics.gravity);
        #[cfg(feature = "ai")]
        let doors = saved.value("doors")?.unwrap_or_default();
        let ids = self.scene_format.get_or_init(engine_format).restore(
            saved,
            &mut self.scene,
            &self.assets,
        )?;
        #[cfg(feature = "physics")]
        {
            self.physics.gravity = gravity;
        }
        #[cfg(feature = "ai")]
        self.navigation.restore(doors, &mut self.scene);
        Ok(ids)
    }

    /// Adds the objects of a saved scene to this one, or on an error adds none. The environment, the
    /// main camera, gravity and doors stay as they are. Added cameras that would draw over the main
    /// camera are inactive.
    pub fn append_scene(&mut self, saved: &SavedScene) -> Result<EntityMap> {
        let format = self.scene_format.get_or_init(engine_format);
        Ok(format.append(saved, &mut self.scene, &self.assets)?)
    }
}

/// Waits for background saves, and fails if the game dropped the `PendingSave` of one that failed.
pub(crate) fn finish_background_saves() -> Result {
    camshaft_save::wait_for_saves();
    let errors = take_save_errors();
    crate::ensure!(errors.is_empty(), errors.join("\n"));
    Ok(())
}

/// Takes a message for each failed background save whose `PendingSave` the game dropped.
pub(crate) fn take_save_errors() -> Vec<String> {
    (camshaft_save::take_background_errors().iter())
        .map(|error| format!("a background save failed: {error}"))
        .collect()
}

/// Waits for background saves when it is dropped, however the game ends.
pub(crate) struct FinishSaves;

impl Drop for FinishSaves {
    fn drop(&mut self) {
        camshaft_save::wait_for_saves();
    }
}
