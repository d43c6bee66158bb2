use std::sync::Arc;

use camshaft_ai::{BakeSettings, NavBaker, NavError, NavLayout, NavMesh};
use camshaft_assets::{Handle, LoadResult, Mesh, Model};
use camshaft_math::{Affine3A, DVec3};
use camshaft_scene::{Entity, Scene};

use crate::{Context, Result};

/// One mesh of a level's models.
#[derive(Clone)]
pub(super) struct MeshInstance {
    pub entity: Entity,
    pub matrix: Affine3A,
    pub mesh: Arc<Mesh>,
}

impl Context {
    /// Starts baking a navigation mesh from the models of `level` and its descendants, hidden ones too.
    ///
    /// It waits for models that are still loading, and does the rest in the background. There,
    /// `finish` can add areas, doors and links; pass `|_| Ok(())` for none. A bake that fails is
    /// logged, and leaves its error in the handle. For a level that changes, see
    /// [`bake_dynamic_navmesh`](Self::bake_dynamic_navmesh).
    pub fn bake_navmesh(
        &mut self,
        level: Entity,
        settings: BakeSettings,
        finish: impl FnOnce(&mut NavLayout) -> Result<(), NavError> + Send + 'static,
    ) -> Result<Handle<NavMesh>> {
        self.wait_for_models(level)?;
        let (instances, origin) = (collect_instances(&self.scene, level), self.scene.origin());
        Ok(self.assets.make("navigation mesh", move || {
            bake_instances(&mut NavBaker::new(settings), &instances, origin, finish)
        }))
    }

    pub(super) fn wait_for_models(&mut self, level: Entity) -> Result {
        for (_, model) in find_models(&self.scene, level) {
            self.assets.wait(model)?;
        }
        self.scene.refresh_models();
        for model in find_models(&self.scene, level).filter_map(|(_, model)| model.get()) {
            for part in &model.parts {
                self.assets.wait(&part.mesh)?;
            }
        }
        Ok(())
    }
}

fn find_models(scene: &Scene, root: Entity) -> impl Iterator<Item = (Entity, &Handle<Model>)> {
    let entities = std::iter::once(root).chain(scene.descendants(root));
    entities.filter_map(|entity| Some((entity, scene.get(entity).ok()?)))
}

/// The meshes of `level` and its descendants that have loaded.
pub(super) fn collect_instances(scene: &Scene, level: Entity) -> Vec<MeshInstance> {
    let mut instances = Vec::new();
    for (entity, model) in find_models(scene, level) {
        if let (Some(model), Ok(matrix)) = (model.get(), scene.world_matrix(entity)) {
            let meshes = model.parts.iter().filter_map(|part| part.mesh.get());
            instances.extend(meshes.map(|mesh| MeshInstance {
                entity,
                matrix,
                mesh,
            }));
        }
    }
    instances
}

/// Bakes and builds a mesh from instances whose matrices are relative to `origin`.
pub(super) fn bake_instances(
    baker: &mut NavBaker,
    instances: &[MeshInstance],
    origin: DVec3,
    finish: impl FnOnce(&mut NavLayout) -> Result<(), NavError>,
) -> LoadResult<NavMesh> {
    let mut triangles = Vec::new();
    for instance in instances {
        instance.mesh.check()?;
        triangles.extend(instance.mesh.triangles(instance.matrix));
    }
    let mut layout = baker.bake(&triangles)?;
    layout.set_origin(origin);
    finish(&mut layout)?;
    Ok(layout.build()?)
}
