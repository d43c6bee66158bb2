//! The boxes around models, kept true while their meshes load and change.

use std::sync::{Arc, OnceLock};

use camshaft_assets::{AssetId, Handle, Mesh, Model, WeakHandle};
use camshaft_math::{Aabb, Affine3A, Vec3};
use foldhash::HashMap;

use crate::{
    spatial::{DeformedBvh, Octree},
    storage::{Bits, Sparse},
};

/// Boxes in a mesh's own space, from which a box for any pose follows.
#[derive(Clone)]
pub struct Extent {
    /// Around every vertex.
    pub rest: Aabb,
    /// Around the vertices that no joint moves.
    rigid: Aabb,
    /// Around the vertices that each joint moves.
    joints: Vec<Aabb>,
    /// Around each morph target's offsets, and zero.
    morphs: Vec<Aabb>,
}

impl Extent {
    const EMPTY: Self = Self {
        rest: Aabb::EMPTY,
        rigid: Aabb::EMPTY,
        joints: Vec::new(),
        morphs: Vec::new(),
    };

    fn of(mesh: &Mesh) -> Self {
        let mut extent = Self::EMPTY;
        extent.rest = mesh.bounds();
        if mesh.joints.is_empty() {
            extent.rigid = extent.rest;
        }
        for ((joints, weights), &at) in mesh.joints.iter().zip(&mesh.weights).zip(&mesh.positions) {
            for (&joint, _) in joints.iter().zip(weights).filter(|pull| *pull.1 != 0.0) {
                include(&mut extent.joints, joint.into(), Aabb::new(at, at));
            }
        }
        extent.morphs = (mesh.morph_targets.iter())
            .map(|target| Aabb::around(target.positions.iter().copied().chain([Vec3::ZERO])))
            .collect();
        extent
    }

    fn join(mut self, other: &Self) -> Self {
        self.rest = self.rest.union(other.rest);
        self.rigid = self.rigid.union(other.rigid);
        for (boxes, others) in [
            (&mut self.joints, &other.joints),
            (&mut self.morphs, &other.morphs),
        ] {
            for (index, &other) in others.iter().enumerate() {
                include(boxes, index, other);
            }
        }
        self
    }

    /// A box around the posed vertices, in the space that `own` and `joints` lead to.
    ///
    /// A skinned vertex is an average of where its joints take it, so it lies among their boxes.
    #[inline]
    pub fn posed(
        &self,
        own: &Affine3A,
        joints: impl Iterator<Item = Affine3A>,
        weights: &[f32],
    ) -> Aabb {
        let morphs = self.morphs.iter().copied().zip(weights.iter().copied());
        let Aabb {
            min: low,
            max: high,
        } = get_morph_offset_range(morphs);
        let place =
            |part: Aabb, by: &Affine3A| Aabb::new(part.min + low, part.max + high).transformed(by);
        let (mut bounds, mut skinned) = (Aabb::EMPTY, false);
        for (index, joint) in joints.enumerate() {
            skinned = true;
            if let Some(&part) = self.joints.get(index) {
                bounds = bounds.union(place(part, &joint));
            }
        }
        bounds.union(place(if skinned { self.rigid } else { self.rest }, own))
    }
}

/// Returns the box around a vertex's total offset, given each morph target's offset bounds and weight.
#[inline]
pub fn get_morph_offset_range(morphs: impl Iterator<Item = (Aabb, f32)>) -> Aabb {
    let mut range = Aabb::new(Vec3::ZERO, Vec3::ZERO);
    for (offsets, weight) in morphs {
        range.min += (offsets.min * weight).min(offsets.max * weight);
        range.max += (offsets.min * weight).max(offsets.max * weight);
    }
    range
}

fn include(boxes: &mut Vec<Aabb>, index: usize, other: Aabb) {
    boxes.resize(boxes.len().max(index + 1), Aabb::EMPTY);
    boxes[index] = boxes[index].union(other);
}

/// What is known of one version of a mesh.
pub struct MeshShape {
    handle: WeakHandle<Mesh>,
    version: u32,
    extent: Extent,
    /// The triangles, sorted into a tree when a ray first needs them.
    pub triangles: OnceLock<Octree>,
    /// The equivalent for an instance that is skinned or morphed.
    pub deformed_bvh: OnceLock<DeformedBvh>,
}

impl MeshShape {
    fn of(handle: &Handle<Mesh>) -> Self {
        let version = handle.version();
        let mesh = handle.get().filter(|mesh| mesh.check().is_ok());
        Self {
            handle: handle.downgrade(),
            version,
            extent: mesh.map_or(Extent::EMPTY, |mesh| Extent::of(&mesh)),
            triangles: OnceLock::new(),
            deformed_bvh: OnceLock::new(),
        }
    }

    fn is_current(&self) -> bool {
        (self.handle.upgrade()).is_some_and(|handle| handle.version() == self.version)
    }

    /// The mesh, if it is sound and still this version.
    pub fn mesh(&self) -> Option<Arc<Mesh>> {
        let mesh = self.handle.upgrade()?.get()?;
        (self.is_current() && !self.extent.rest.is_empty()).then_some(mesh)
    }
}

/// What is known of one version of a model's own parts.
pub struct ModelShape {
    pub extent: Extent,
    pub meshes: Vec<Arc<MeshShape>>,
    handle: WeakHandle<Model>,
    version: u32,
    users: Vec<u32>,
}

/// The shape of each followed object's model.
#[derive(Default)]
pub struct Extents {
    epoch: u64,
    meshes: HashMap<AssetId, Arc<MeshShape>>,
    models: HashMap<AssetId, ModelShape>,
    /// Each slot's model, and its place among that model's users.
    slots: Sparse<(AssetId, u32)>,
}

impl Extents {
    #[inline]
    pub fn of(&self, slot: u32) -> Option<&ModelShape> {
        self.models.get(&self.slots.get(slot)?.0)
    }

    pub fn is_current(&self) -> bool {
        self.epoch == camshaft_assets::epoch()
    }

    /// Follows a slot's model from now on, or with `None` stops.
    pub fn assign(&mut self, slot: u32, handle: Option<&Handle<Model>>) {
        if self.slots.get(slot).map(|held| held.0) == handle.map(Handle::id) {
            return;
        }
        if let Some((id, place)) = self.slots.remove(slot)
            && let Some(ModelShape { users, .. }) = self.models.get_mut(&id)
        {
            users.swap_remove(place as usize);
            if let Some(&moved) = users.get(place as usize) {
                self.slots.insert(moved, (id, place));
            }
        }
        if let Some(handle) = handle {
            let shape = (self.models.entry(handle.id()))
                .or_insert_with(|| measure(handle, &mut self.meshes));
            self.slots
                .insert(slot, (handle.id(), shape.users.len() as u32));
            shape.users.push(slot);
        }
    }

    /// Measures changed models and meshes again, and adds their users to `changed`.
    pub fn refresh(&mut self, changed: &mut Bits) {
        let epoch = camshaft_assets::epoch();
        if std::mem::replace(&mut self.epoch, epoch) == epoch {
            return;
        }
        self.meshes.retain(|_, mesh| mesh.is_current());
        self.models.retain(|_, shape| {
            let Some(handle) = shape.handle.upgrade() else {
                return false;
            };
            if handle.version() != shape.version || !shape.meshes.iter().all(|m| m.is_current()) {
                for &slot in &shape.users {
                    changed.insert(slot);
                }
                shape.users = std::mem::replace(shape, measure(&handle, &mut self.meshes)).users;
            }
            true
        });
    }
}

fn measure(handle: &Handle<Model>, known: &mut HashMap<AssetId, Arc<MeshShape>>) -> ModelShape {
    let version = handle.version();
    let meshes: Vec<_> = (handle.get().iter().flat_map(|model| &model.parts))
        .map(|part| {
            let shape = known.entry(part.mesh.id());
            (shape.or_insert_with(|| Arc::new(MeshShape::of(&part.mesh)))).clone()
        })
        .collect();
    ModelShape {
        extent: (meshes.iter()).fold(Extent::EMPTY, |all, mesh| all.join(&mesh.extent)),
        meshes,
        handle: handle.downgrade(),
        version,
        users: Vec::new(),
    }
}
