//! Builds the shapes of models once for each geometry, on the game thread or in the background.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use camshaft_assets::{AssetId, Handle, Mesh, Model, Part, WeakHandle, spawn_background_job};
use camshaft_math::{Affine3A, Mat3};
use foldhash::{HashMap, quality::FixedState};

use super::{ColliderShape, geometry::ModelShape};
use crate::error::Outcome;

/// Meshes with at most this many triangles are hashed and rebuilt at once.
const MAX_IMMEDIATE_TRIANGLES: usize = 2000;
/// After an edit that left a larger mesh's geometry unchanged, it is not hashed again for this many
/// steps. So animating its UVs or colours does not read all its positions in every step.
const REHASH_INTERVAL: u64 = 8;

/// A shape that is built, or queued to be built.
pub struct CachedShape {
    /// It depends on the geometry and the kind, and for a baked shape on the transformation.
    pub key: u64,
    result: OnceLock<Result<ModelShape, String>>,
}

impl CachedShape {
    /// Returns `None` while the shape is being built.
    pub fn get(&self) -> Option<Outcome<&ModelShape>> {
        let result = self.result.get()?.as_ref();
        Some(result.map_err(|reason| reason.as_str().into()))
    }

    fn build(&self, kind: ColliderShape, parts: &[(Affine3A, Arc<Mesh>)]) {
        self.result.get_or_init(|| {
            // Parry's hull and decomposition routines assert on some degenerate input.
            let build = || ModelShape::build(kind, parts).map_err(|error| error.to_string());
            catch_unwind(AssertUnwindSafe(build))
                .unwrap_or_else(|_| Err("its model has degenerate geometry".into()))
        });
    }
}

/// The answer to a request for a shape.
pub enum ShapeRequest {
    /// The model or one of its meshes has not loaded.
    Loading,
    /// The model has no triangles.
    Empty,
    /// The geometry has not been compared yet. Ask again in the next step.
    Deferred,
    Found(Arc<CachedShape>),
}

#[derive(Default)]
pub struct ShapeCache {
    /// Whether every shape is built before it is returned.
    pub is_blocking: bool,
    pub step_index: u64,
    entries: HashMap<u64, Entry>,
    mesh_hashes: HashMap<AssetId, MeshHash>,
}

struct Entry {
    shape: Arc<CachedShape>,
    kind: ColliderShape,
    model: WeakHandle<Model>,
    model_stamp: u64,
}

struct MeshHash {
    mesh: WeakHandle<Mesh>,
    version: u32,
    hash: u64,
    next_hash_step: u64,
}

impl ShapeCache {
    /// Finds or starts to build the shape of `kind` for `model` under `matrix`. If `is_rebuild`, the
    /// collider has a shape that it can keep meanwhile.
    pub fn request_shape(
        &mut self,
        model: &Handle<Model>,
        (kind, matrix): (ColliderShape, Mat3),
        is_rebuild: bool,
    ) -> Outcome<ShapeRequest> {
        let model_stamp = compute_model_stamp(model, kind);
        let Some(meshes) = collect_meshes(model, kind)? else {
            return Ok(ShapeRequest::Loading);
        };
        let mut hasher = FixedState::default().build_hasher();
        std::mem::discriminant(&kind).hash(&mut hasher);
        let mut parts = Vec::with_capacity(meshes.len());
        for (mut part_matrix, Part { mesh: handle, .. }) in meshes {
            let version = handle.version();
            let Some(mesh) = handle.get().filter(|mesh| mesh.triangle_count() > 0) else {
                continue;
            };
            let Some(hash) = self.hash_mesh(&handle, version, &mesh, is_rebuild) else {
                return Ok(ShapeRequest::Deferred);
            };
            if ModelShape::is_baked(kind) {
                part_matrix = Affine3A::from_mat3(matrix) * part_matrix;
            }
            // The last bits are dropped, because they vary with the rounding of the hierarchy.
            let rounded = part_matrix
                .to_cols_array()
                .map(|value| ((value + 0.0).to_bits() + 32) >> 6);
            (hash, rounded).hash(&mut hasher);
            parts.push((part_matrix, mesh));
        }
        if parts.is_empty() {
            return Ok(ShapeRequest::Empty);
        }

        let key = hasher.finish();
        let is_new = !self.entries.contains_key(&key);
        let shape = self.entries.get(&key).map_or_else(
            || {
                Arc::new(CachedShape {
                    key,
                    result: OnceLock::new(),
                })
            },
            |entry| entry.shape.clone(),
        );
        let entry = Entry {
            shape: shape.clone(),
            kind,
            model: model.downgrade(),
            model_stamp,
        };
        self.entries.insert(key, entry);
        let triangle_count: usize = parts.iter().map(|(_, mesh)| mesh.triangle_count()).sum();
        let is_slow = kind == ColliderShape::ConvexDecomposition
            || is_rebuild && triangle_count > MAX_IMMEDIATE_TRIANGLES;
        if self.is_blocking || !is_slow {
            shape.build(kind, &parts);
        } else if is_new {
            let shape = shape.clone();
            spawn_background_job(move || shape.build(kind, &parts));
        }
        Ok(ShapeRequest::Found(shape))
    }

    /// Returns a hash of the positions and indices of a mesh, or `None` if hashing it is deferred.
    fn hash_mesh(
        &mut self,
        handle: &Handle<Mesh>,
        version: u32,
        mesh: &Mesh,
        can_defer: bool,
    ) -> Option<u64> {
        let known = self.mesh_hashes.get(&handle.id());
        match known {
            Some(known) if known.version == version => return Some(known.hash),
            Some(known) if can_defer && self.step_index < known.next_hash_step => return None,
            _ => {}
        }
        let positions: &[u32] = bytemuck::cast_slice(&mesh.positions);
        let hash = FixedState::default().hash_one((positions, &mesh.indices));
        let is_throttled = known.is_some_and(|known| known.hash == hash)
            && mesh.triangle_count() > MAX_IMMEDIATE_TRIANGLES;
        let record = MeshHash {
            mesh: handle.downgrade(),
            version,
            hash,
            next_hash_step: self.step_index + if is_throttled { REHASH_INTERVAL } else { 0 },
        };
        self.mesh_hashes.insert(handle.id(), record);
        Some(hash)
    }

    /// Makes the next request hash each edited mesh.
    pub fn cancel_deferrals(&mut self) {
        self.step_index += REHASH_INTERVAL;
    }

    /// Drops the shapes that no collider uses. Hulls stay for as long as their model is unchanged.
    pub fn evict_unused(&mut self) {
        self.mesh_hashes
            .retain(|_, record| record.mesh.upgrade().is_some());
        self.entries.retain(|_, entry| {
            let is_current = |model| compute_model_stamp(&model, entry.kind) == entry.model_stamp;
            Arc::strong_count(&entry.shape) > 1
                || !ModelShape::is_baked(entry.kind)
                    && entry.model.upgrade().is_some_and(is_current)
        });
    }
}

/// Returns a number that changes whenever an asset that the shape is made from loads or changes.
pub fn compute_model_stamp(model: &Handle<Model>, kind: ColliderShape) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let mut add_model = |model: &Handle<Model>| {
        (model.id(), model.version()).hash(&mut hasher);
        let model = model.get()?;
        for part in &model.parts {
            (part.mesh.id(), part.mesh.version()).hash(&mut hasher);
        }
        Some(model)
    };
    if let Some(model) = add_model(model).filter(|_| kind != ColliderShape::Mesh) {
        for node_model in model.nodes.iter().filter_map(|node| node.model.as_ref()) {
            add_model(node_model);
        }
    }
    hasher.finish()
}

/// Returns the meshes of a shape with their matrices, or `None` while any is loading. A mesh collider
/// takes only the model's own parts, because each node has a collider of its own.
fn collect_meshes(
    model: &Handle<Model>,
    kind: ColliderShape,
) -> Outcome<Option<Vec<(Affine3A, Part)>>> {
    let mut is_ready = check_loaded(model)?;
    let Some(model) = model.get() else {
        return Ok(None);
    };
    let parts: Vec<_> = match kind {
        ColliderShape::Mesh => (model.parts.iter())
            .map(|part| (Affine3A::IDENTITY, part.clone()))
            .collect(),
        _ => {
            for node_model in model.nodes.iter().filter_map(|node| node.model.as_ref()) {
                is_ready &= check_loaded(node_model)?;
            }
            model.placed_parts()
        }
    };
    for (_, part) in &parts {
        is_ready &= check_loaded(&part.mesh)?;
    }
    Ok(is_ready.then_some(parts))
}

/// Returns whether an asset is ready, or the error with which it failed to load.
fn check_loaded<T>(handle: &Handle<T>) -> Outcome<bool> {
    match handle.error().filter(|_| handle.is_failed()) {
        Some(error) => Err(format!("the model of its collider did not load: {error}").into()),
        None => Ok(handle.is_ready()),
    }
}
