use camshaft_assets::Assets;
use camshaft_math::{DVec3, Transform, Vec3};
use camshaft_scene::{Camera, Entity, EntityMap, Scene};
use foldhash::HashSet;

use crate::{
    PersistError, SavedScene, SceneFormat,
    error::Result,
    format::{ENVIRONMENT, ORIGIN},
    models::{self, SavedNodes},
    saved::SavedObject,
};

impl SceneFormat {
    /// Replaces a scene's objects, environment, origin and main camera with the saved ones. On an
    /// error the scene is as it was.
    ///
    /// The result turns the ids that the game saved beside the scene into the new ones. This waits
    /// for models; other assets load in the background.
    #[doc(hidden)]
    pub fn restore(
        &self,
        saved: &SavedScene,
        scene: &mut Scene,
        assets: &Assets,
    ) -> Result<EntityMap> {
        let environment = assets.resolving(|| saved.value(ENVIRONMENT))?;
        let origin = saved.value(ORIGIN)?.unwrap_or(DVec3::ZERO);
        let old: Vec<_> = scene.entities().collect();
        let ids = self.spawn_objects(saved, scene, assets)?;
        despawn_all(scene, old);
        scene.set_origin(origin);
        scene.environment = environment.unwrap_or_default();
        if let Some(camera) = saved.main_camera {
            // This fails only if the game skips cameras, and then there is none to choose.
            let _ = scene.set_main_camera(ids.get(camera));
        }
        saved.record_unread_values();
        report_ignored_fields(saved);
        Ok(ids)
    }

    /// Like [`restore`](Self::restore), but adds the saved objects to those that are there, and
    /// leaves the environment and the origin alone. The objects keep their absolute positions. If
    /// the scene has a main camera, the added cameras that draw on the screen are inactive.
    #[doc(hidden)]
    pub fn append(
        &self,
        saved: &SavedScene,
        scene: &mut Scene,
        assets: &Assets,
    ) -> Result<EntityMap> {
        let offset = (saved.value(ORIGIN)?.unwrap_or(DVec3::ZERO) - scene.origin()).as_vec3();
        let has_camera = scene.main_camera().is_ok();
        let ids = self.spawn_objects(saved, scene, assets)?;
        for object in ids.objects() {
            let is_on_screen = |camera: &Camera| camera.image.is_none();
            if has_camera && scene.get(object).is_ok_and(is_on_screen) {
                scene.get_mut::<Camera>(object)?.active = false;
            }
            if offset != Vec3::ZERO
                && scene.parent(object).is_none()
                && let Ok(mut transform) = scene.transform(object)
            {
                transform.position += offset;
                scene.teleport(object, transform)?;
            }
        }
        report_ignored_fields(saved);
        Ok(ids)
    }

    /// Adds the saved objects, or on an error adds none.
    fn spawn_objects(
        &self,
        saved: &SavedScene,
        scene: &mut Scene,
        assets: &Assets,
    ) -> Result<EntityMap> {
        let mut ids = EntityMap::default();
        match assets.resolving(|| self.build(saved, scene, assets, &mut ids)) {
            Ok(()) => Ok(ids),
            Err(error) => {
                despawn_all(scene, ids.objects());
                saved.preserve_source();
                Err(error)
            }
        }
    }

    fn build(
        &self,
        saved: &SavedScene,
        scene: &mut Scene,
        assets: &Assets,
        ids: &mut EntityMap,
    ) -> Result {
        let is_unknown =
            |name: &&String| *name != models::NAME && !self.kinds.contains_key(&***name);
        if let Some(name) = saved.components.keys().find(is_unknown) {
            return Err(PersistError::Unknown(name.clone()));
        }
        // A saved id that the game forgets to remap must not name one of the new objects.
        scene.reserve_ids(saved.objects.iter().map(|object| object.0));
        let nodes: HashSet<_> = saved.model_nodes.iter().flat_map(SavedNodes::ids).collect();
        let plain = (saved.objects.iter()).filter(|object| !nodes.contains(&object.0));
        let spawned: Vec<_> = plain
            .map(|object| (object.0, scene.spawn((transform(object),))))
            .collect();
        ids.extend(spawned);
        models::restore(saved, scene, assets, ids)?;

        // The model has hung each node in its usual place, which the game may have changed.
        for &node in &nodes {
            scene.set_parent(ids.get(node), None)?;
        }
        for &(child, parent) in &saved.parents {
            scene.set_parent(ids.get(child), ids.get(parent))?;
        }
        for node in saved
            .objects
            .iter()
            .filter(|object| nodes.contains(&object.0))
        {
            scene.teleport(ids.get(node.0), transform(node))?;
        }
        models::prune(saved, scene, ids);

        ids.remapping(|| {
            self.kinds
                .iter()
                .try_for_each(|(&name, kind)| match saved.components.get(name) {
                    Some(part) => (kind.restore)(part, name, scene),
                    None => Ok(()),
                })
        })
    }
}

fn report_ignored_fields(saved: &SavedScene) {
    let fields = saved.get_ignored_fields();
    if !fields.is_empty() {
        saved.preserve_source();
        log::warn!("ignored the saved scene's fields `{}`", fields.join("`, `"));
    }
}

fn transform(&(_, position, rotation, scale): &SavedObject) -> Transform {
    Transform {
        position,
        rotation,
        scale,
    }
}

fn despawn_all(scene: &mut Scene, objects: impl IntoIterator<Item = Entity>) {
    for object in objects {
        // It may have gone with its parent.
        let _ = scene.despawn(object);
    }
}
