//! How skins and morph weights move an object's vertices.

use camshaft_assets::{Mesh, Skin};
use camshaft_math::{Affine3A, Vec3, Vec3A};
use smallvec::SmallVec;

use crate::{
    Entity, ModelNode, MorphWeights, Scene,
    storage::{Bits, slots_of},
};

/// What bends one object's meshes.
#[derive(Clone, Copy)]
pub struct Deform<'a> {
    /// The skin, and the objects of its model's nodes.
    skin: Option<(&'a Skin, &'a [Entity])>,
    pub weights: &'a [f32],
}

/// Room for the joint matrices of most skins.
pub type Joints = SmallVec<Affine3A, 256>;

impl Deform<'_> {
    pub fn joint_count(self) -> usize {
        self.skin.map_or(0, |(skin, _)| skin.joints.len())
    }

    /// For each joint, from the mesh's space to the world. One that is gone leaves its vertices at `own`.
    #[inline]
    pub fn joints(
        self,
        scene: &Scene,
        own: Affine3A,
        mut world: impl FnMut(u32) -> Affine3A,
    ) -> impl Iterator<Item = Affine3A> {
        (0..self.joint_count()).map(move |index| {
            let posed = self.skin.and_then(|(skin, nodes)| {
                let joint = nodes
                    .get(skin.joints[index])
                    .filter(|&&node| scene.contains(node))?;
                let joint = world(joint.slot());
                Some(
                    skin.inverse_binds
                        .get(index)
                        .map_or(joint, |bind| joint * *bind),
                )
            });
            posed.unwrap_or(own)
        })
    }
}

/// Where an object's vertices are in the world.
pub struct Posed<'a> {
    pub own: Affine3A,
    pub joints: Joints,
    /// The morph target weights.
    pub weights: &'a [f32],
}

impl Posed<'_> {
    /// Returns true if joints move the vertices of `mesh`, rather than the object's own matrix.
    pub fn is_skinned(&self, mesh: &Mesh) -> bool {
        !self.joints.is_empty() && !mesh.joints.is_empty()
    }

    /// A vertex of a mesh that has passed its check.
    pub fn vertex(&self, mesh: &Mesh, index: usize) -> Vec3 {
        let offsets = (mesh.morph_targets.iter().zip(self.weights))
            .filter_map(|(target, &weight)| Some(*target.positions.get(index)? * weight));
        let position = Vec3A::from(mesh.positions[index] + offsets.sum::<Vec3>());
        if !self.is_skinned(mesh) {
            return self.own.transform_point3a(position).into();
        }
        let pulls = mesh.joints[index].iter().zip(mesh.weights[index]);
        pulls
            .filter_map(|(&joint, weight)| {
                Some(
                    self.joints
                        .get(usize::from(joint))?
                        .transform_point3a(position)
                        * weight,
                )
            })
            .sum::<Vec3A>()
            .into()
    }
}

impl Scene {
    /// `None` for an object with neither a skin nor morph weights.
    #[inline]
    pub(crate) fn deform(&self, slot: u32) -> Option<Deform<'_>> {
        let weights = self.storage.values::<MorphWeights>().get(slot);
        let skin = self.skin(slot);
        (skin.is_some() || weights.is_some()).then(|| Deform {
            skin,
            weights: weights.map_or(&[], |weights| &weights.0),
        })
    }

    #[inline]
    fn skin(&self, slot: u32) -> Option<(&Skin, &[Entity])> {
        if !self.models.rigged.contains(slot) {
            return None;
        }
        let node = self.storage.values::<ModelNode>().get(slot)?;
        let instance = self.models.instances.get(self.check(node.owner).ok()?)?;
        let skin = instance.model.nodes.get(node.index)?.skin?;
        Some((instance.model.skins.get(skin)?, &instance.nodes))
    }

    pub(crate) fn posed(&self, slot: u32) -> Posed<'_> {
        let world = |slot| self.placement().world(slot);
        let (own, deform) = (world(slot), self.deform(slot));
        Posed {
            own,
            joints: (deform.into_iter())
                .flat_map(|deform| deform.joints(self, own, world))
                .collect(),
            weights: deform.map_or(&[], |deform| deform.weights),
        }
    }

    /// Adds to `reshaped` the skinned objects of each model whose skeleton has a part in `moved`.
    pub(crate) fn find_reshaped(&self, moved: &Bits, reshaped: &mut Bits) {
        let nodes = self.storage.values::<ModelNode>();
        let mut last = Entity::NONE;
        (moved.common_pages(&self.models.rigged).flat_map(slots_of)).for_each(|slot| {
            if let Some(node) = nodes.get(slot)
                && std::mem::replace(&mut last, node.owner) != node.owner
                && let Some(instance) = self.models.instances.get(node.owner.slot())
            {
                for skinned in &instance.skinned {
                    reshaped.insert(skinned.slot());
                }
            }
        });
    }
}
