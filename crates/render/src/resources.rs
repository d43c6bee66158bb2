//! The GPU's copies of assets. Each store reports the ids that changed, so that only their dependents
//! are updated.

mod dependents;
pub mod material_slots;
pub mod materials;
pub mod meshes;
pub mod programs;
pub mod textures;

use camshaft_assets::AssetId;
use camshaft_gpu::Gpu;
pub use dependents::Dependents;
use foldhash::HashMap;
use materials::Materials;
use meshes::{MeshTraits, Meshes};
use programs::Programs;

use crate::{
    device::Budget,
    frame::RenderContext,
    packet::AssetChanges,
    passes::effects,
    pipeline::{MeshPipelineKeys, ProgramKind},
};

#[derive(Clone, Copy)]
pub struct ModelPart {
    pub mesh_id: AssetId,
    pub material_id: AssetId,
}

#[derive(Default)]
struct ModelSource {
    parts: Vec<ModelPart>,
    /// The models of its nodes.
    child_ids: Vec<AssetId>,
}

/// The 3D assets.
pub struct GpuAssets {
    pub meshes: Meshes,
    pub materials: Materials,
    pub programs: Programs,
    models: HashMap<AssetId, ModelSource>,
    /// The models, meshes and materials that changed, and whether their shadows may have too.
    pub changed_ids: Vec<(AssetId, bool)>,
}

impl GpuAssets {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Meshes::new(gpu),
            materials: Materials::new(gpu),
            programs: Programs::default(),
            models: HashMap::default(),
            changed_ids: Vec::new(),
        }
    }

    pub fn apply_changes(
        &mut self,
        cx: &mut RenderContext<'_>,
        changes: &AssetChanges,
        budget: Budget,
    ) {
        self.programs.apply_changes(cx.pipelines, changes);
        self.meshes.apply_changes(cx.gpu, changes, budget);
        (self.materials).apply_changes(cx, &mut self.programs, changes, &mut self.changed_ids);
        for id in &changes.freed {
            self.models.remove(id);
        }
        for snapshot in &changes.models {
            let source = snapshot.value.as_ref().map(|model| ModelSource {
                parts: Vec::from_iter(model.parts.iter().map(|part| ModelPart {
                    mesh_id: part.mesh.id(),
                    material_id: part.material.id(),
                })),
                child_ids: Vec::from_iter(
                    model
                        .nodes
                        .iter()
                        .filter_map(|node| Some(node.model.as_ref()?.id())),
                ),
            });
            self.models.insert(snapshot.id, source.unwrap_or_default());
        }
        let model_ids = changes.models.iter().map(|snapshot| snapshot.id);
        let mesh_ids = changes.meshes.iter().map(|snapshot| snapshot.id);
        // A new version of a mesh changes no shadow until its upload ends.
        (self.changed_ids).extend(
            model_ids
                .map(|id| (id, true))
                .chain(mesh_ids.map(|id| (id, false))),
        );
        for &id in &changes.preloads {
            self.preload(cx, id);
        }
    }

    pub fn get_model_parts(&self, model_id: AssetId) -> &[ModelPart] {
        self.models.get(&model_id).map_or(&[], |model| &model.parts)
    }

    /// Starts the uploads and pipelines that an asset needs, and returns true if all have finished.
    pub fn preload(&mut self, cx: &mut RenderContext<'_>, id: AssetId) -> bool {
        if let Some(model) = self.models.get(&id) {
            let mut is_ready = true;
            for child_index in 0..model.child_ids.len() {
                is_ready &= self.prepare_model(cx, self.models[&id].child_ids[child_index]);
            }
            return self.prepare_model(cx, id) && is_ready;
        }
        if let Some(program) = self
            .programs
            .get(id)
            .filter(|program| program.supports(ProgramKind::Effect))
        {
            cx.pipelines.request(effects::get_key(id), Some(program));
        }
        self.meshes.request(id, None);
        // A material alone is prepared for the most common kind of mesh.
        self.prepare_material(cx, id, MeshTraits::TYPICAL) && !self.meshes.is_pending(id)
    }

    /// Like [`preload`](Self::preload), for the parts of a model and not its nodes.
    pub fn prepare_model(&mut self, cx: &mut RenderContext<'_>, model_id: AssetId) -> bool {
        let mut is_ready = true;
        for part_index in 0..self.get_model_parts(model_id).len() {
            let ModelPart {
                mesh_id,
                material_id,
            } = self.get_model_parts(model_id)[part_index];
            if let Some(traits) = self.meshes.get_source_traits(mesh_id) {
                is_ready &= self.prepare_material(cx, material_id, traits);
            }
            let material = self.materials.get(material_id);
            self.meshes
                .request(mesh_id, material.map(|material| material.reads_uvs));
            is_ready &= !self.meshes.is_pending(mesh_id);
        }
        is_ready
    }

    fn prepare_material(
        &mut self,
        cx: &mut RenderContext<'_>,
        id: AssetId,
        mesh: MeshTraits,
    ) -> bool {
        let is_shader_loading = self
            .materials
            .get_shader_id(id)
            .is_some_and(|id| self.programs.is_loading(id));
        let Some(material) = self.materials.request(cx, &mut self.programs, id) else {
            return true;
        };
        let mut is_ready = material.has_all_textures && !is_shader_loading;
        for key in MeshPipelineKeys::new(material, mesh).iter() {
            cx.pipelines
                .request(key, material.program.as_ref().map(|(_, program)| program));
            is_ready &= !cx.pipelines.is_pending(key);
        }
        is_ready
    }
}
