//! Keeps a navigation mesh up to date with a level that changes.

use std::collections::HashMap;
use std::sync::Arc;

use camshaft_ai::{Agent, BakeSettings, NavBaker, NavError, NavLayout, NavMesh};
use camshaft_assets::{Assets, Handle, LoadResult, Model, WeakHandle};
use camshaft_math::{Affine3A, DVec3, Transform, Vec3A};
use camshaft_scene::{Entity, Scene, Watch};
use parking_lot::Mutex;

use super::baking::{MeshInstance, bake_instances, collect_instances};
use crate::{Context, Result};

/// The seconds between checks for changes. It bounds the work that a moving obstacle causes.
const CHECK_INTERVAL: f32 = 0.25;
/// Smaller changes than these, in metres and in matrix elements, are rounding or physics jitter.
const MIN_TRANSLATION: f32 = 0.01;
const MIN_ROTATION: f32 = 1e-4;

type BakeFunction = dyn FnMut(&[MeshInstance]) -> LoadResult<NavMesh> + Send;

pub(super) struct DynamicBake {
    level: Entity,
    target: Option<WeakHandle<NavMesh>>,
    bake: Arc<Mutex<BakeFunction>>,
    /// The scene's origin at the first bake. Every bake is relative to it, so cached tiles stay valid.
    origin: DVec3,
    /// The input of the latest bake.
    instances: HashMap<Entity, Vec<MeshInstance>>,
    job: Option<Handle<Mutex<Option<NavMesh>>>>,
    seconds_since_check: f32,
    asset_epoch: u64,
    transforms: Watch<Transform>,
    models: Watch<Handle<Model>>,
}

impl Context {
    /// Like [`bake_navmesh`](Self::bake_navmesh), but the mesh then follows the level.
    ///
    /// When a model under `level` is added, removed, moved or edited, the tiles that it touches are
    /// rebaked in the background, and `finish` runs again. Agents use the previous mesh meanwhile, and
    /// doors keep their states. The models of agents and characters are left out. It stops when `level`
    /// is despawned or the handle is dropped.
    pub fn bake_dynamic_navmesh(
        &mut self,
        level: Entity,
        settings: BakeSettings,
        mut finish: impl FnMut(&mut NavLayout) -> Result<(), NavError> + Send + 'static,
    ) -> Result<Handle<NavMesh>> {
        self.wait_for_models(level)?;
        let (mut baker, origin) = (NavBaker::new(settings), self.scene.origin());
        let mut dynamic = DynamicBake {
            level,
            target: None,
            bake: Arc::new(Mutex::new(move |instances: &[MeshInstance]| {
                bake_instances(&mut baker, instances, origin, &mut finish)
            })),
            origin,
            instances: HashMap::new(),
            job: None,
            seconds_since_check: 0.0,
            asset_epoch: 0,
            transforms: Watch::default(),
            models: Watch::default(),
        };
        dynamic.refresh_instances(&self.scene);
        let mesh = self.assets.make("navigation mesh", dynamic.create_task());
        dynamic.target = Some(mesh.downgrade());
        self.navigation.dynamic_bakes.push(dynamic);
        Ok(mesh)
    }
}

impl DynamicBake {
    /// Delivers a finished rebake, and starts another if the level has changed. Returns false once it has ended.
    pub fn update(&mut self, scene: &Scene, assets: &Assets, delta: f32) -> bool {
        let target = self.target.as_ref().and_then(WeakHandle::upgrade);
        let Some(target) = target.filter(|_| scene.contains(self.level)) else {
            return false;
        };
        self.seconds_since_check += delta;
        let job = self.job.take_if(|job| job.is_ready() || job.is_failed());
        if let Some(mut mesh) = job.and_then(|job| job.get()?.lock().take()) {
            if let Some(previous) = target.get() {
                for (door, is_open) in previous.doors() {
                    // `finish` may have left this door out.
                    _ = mesh.set_open(door, is_open);
                }
                mesh.move_origin(previous.layout().origin());
            }
            target.set(mesh);
        }
        let is_baking = self.job.is_some() || !(target.is_ready() || target.is_failed());
        if !is_baking && self.seconds_since_check >= CHECK_INTERVAL {
            self.seconds_since_check = 0.0;
            if self.may_have_changed(scene) && self.refresh_instances(scene) {
                let task = self.create_task();
                let run_task = move || Ok(Mutex::new(Some(task()?)));
                self.job = Some(assets.make("navigation mesh", run_task));
            }
        }
        true
    }

    fn create_task(&self) -> impl FnOnce() -> LoadResult<NavMesh> + Send + use<> {
        let instances: Vec<_> = self.instances.values().flatten().cloned().collect();
        let bake = self.bake.clone();
        move || bake.lock()(&instances)
    }

    /// Reads the scene's change logs, so that a level in which nothing happens is not traversed.
    fn may_have_changed(&mut self, scene: &Scene) -> bool {
        let Self {
            transforms, models, ..
        } = self;
        transforms.update(scene);
        models.update(scene);
        let lists = [
            &transforms.changed,
            &models.added,
            &models.changed,
            &models.removed,
        ];
        let is_in_level = |&entity: &Entity| {
            let mut path = std::iter::once(entity).chain(scene.ancestors(entity));
            self.instances.contains_key(&entity) || path.any(|entity| entity == self.level)
        };
        let epoch = camshaft_assets::epoch();
        std::mem::replace(&mut self.asset_epoch, epoch) != epoch
            || lists.into_iter().flatten().any(is_in_level)
    }

    /// Updates `instances` from the scene. Returns true if any differs.
    fn refresh_instances(&mut self, scene: &Scene) -> bool {
        let offset = Vec3A::from((scene.origin() - self.origin).as_vec3());
        let mut current = HashMap::<_, Vec<_>>::new();
        for mut instance in collect_instances(scene, self.level) {
            let mut path = std::iter::once(instance.entity).chain(scene.ancestors(instance.entity));
            if !path.any(|entity| is_actor(scene, entity)) {
                instance.matrix.translation += offset;
                current.entry(instance.entity).or_default().push(instance);
            }
        }
        let mut has_changed = current.len() != self.instances.len();
        for (entity, instances) in &mut current {
            let is_same = |(a, b): (&MeshInstance, &MeshInstance)| {
                Arc::ptr_eq(&a.mesh, &b.mesh) && is_same_pose(a.matrix, b.matrix)
            };
            match self.instances.remove(entity) {
                // Keeping the previous bits keeps the tiles under it cached.
                Some(previous)
                    if previous.len() == instances.len()
                        && previous.iter().zip(&*instances).all(is_same) =>
                {
                    *instances = previous;
                }
                _ => has_changed = true,
            }
        }
        self.instances = current;
        has_changed
    }
}

fn is_actor(scene: &Scene, entity: Entity) -> bool {
    #[cfg(feature = "physics")]
    if scene.has::<camshaft_physics::Character>(entity) {
        return true;
    }
    scene.has::<Agent>(entity)
}

fn is_same_pose(a: Affine3A, b: Affine3A) -> bool {
    a.translation.abs_diff_eq(b.translation, MIN_TRANSLATION)
        && a.matrix3.abs_diff_eq(b.matrix3, MIN_ROTATION)
}
