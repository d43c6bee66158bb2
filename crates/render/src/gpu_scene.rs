//! The scene as the GPU holds it from frame to frame.

mod batches;
mod casters;
mod draw_list;
mod instances;
mod lights;
mod recording;
mod skins;
mod transforms;

pub use batches::{Batch, DrawKind, GpuBatch, NO_INDEX};
use camshaft_gpu::Gpu;
use camshaft_math::Aabb;
use camshaft_scene::changes::{Changes, ones};
pub use casters::{CasterClass, StaleRegions};
pub use draw_list::{DrawList, GpuChunk, GpuPart};
use instances::Instances;
pub use instances::{
    DYNAMIC_CASTER_MASK, GpuInstance, MODEL_INDEX_BITS, SCATTER_PIPELINE, STATIC_CASTER_MASK,
    get_layer_mask,
};
pub use lights::{GpuLight, Lights};
pub use recording::{DirectDraws, DrawInstance, DrawRecorder, PartInstance};
use skins::Skins;
pub use skins::{DEFORM_PIPELINE, POSE_HEADER_LENGTH};
use wgpu::ShaderStages;

use crate::{
    frame::RenderContext,
    pipeline::{BindGroupTable, Binding, BindingKind::Storage, BoundGroup, Element},
    resources::{GpuAssets, materials::GpuMaterial},
};

/// When more instances than this appear in one frame, they are taken for a level and start as static casters.
const MAX_DYNAMIC_SPAWN_COUNT: usize = 256;

pub static SCENE_GROUP: BindGroupTable = BindGroupTable {
    name: "scene",
    bindings: &[
        Binding::new(
            "instances",
            Storage(Element::Struct(GpuInstance::LAYOUT)),
            ShaderStages::VERTEX,
        ),
        Binding::new(
            "materials",
            Storage(Element::Struct(GpuMaterial::LAYOUT)),
            ShaderStages::VERTEX_FRAGMENT,
        ),
        Binding::new(
            "deformed_vertices",
            Storage(Element::Wgsl("vec4u")),
            ShaderStages::VERTEX,
        ),
    ],
};

pub struct GpuScene {
    pub assets: GpuAssets,
    pub instances: Instances,
    pub skins: Skins,
    pub draw_list: DrawList,
    pub lights: Lights,
    /// The slots of the instances that appeared in this frame.
    new_slots: Vec<u32>,
}

impl GpuScene {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            assets: GpuAssets::new(gpu),
            instances: Instances::new(gpu),
            skins: Skins::new(gpu),
            draw_list: DrawList::new(gpu),
            lights: Lights::new(gpu),
            new_slots: Vec::new(),
        }
    }

    pub fn apply_changes(
        &mut self,
        cx: &mut RenderContext<'_>,
        changes: &mut Changes,
        waits_for_pipelines: bool,
    ) {
        let has_shadows = changes.environment.sun.shadows
            || changes.lights.iter().any(|placed| placed.light.shadows);
        self.instances
            .casters
            .begin_frame(has_shadows && cx.settings.shadow_caching);
        self.apply_instance_changes(cx.gpu, changes);

        self.draw_list.prepare_models(cx, &mut self.assets);
        self.assets.meshes.upload_queued(cx.gpu);
        if cx.pipelines.collect_builds(cx.gpu, waits_for_pipelines) {
            // Casters were left out of the cached shadow maps while their pipelines were building.
            self.instances.casters.stale_regions.add_everything();
        }
        self.draw_list.resolve_models(cx, &mut self.assets);
        self.apply_model_changes();
        self.settle_casters(changes.reset);

        self.assets.materials.table.upload(cx.gpu);
        self.instances.upload(cx);
    }

    pub fn bind(&self, cx: &mut RenderContext<'_>) -> BoundGroup {
        let resources = [
            (&self.instances.table).into(),
            (&self.assets.materials.table).into(),
            (&self.skins.vertices).into(),
        ];
        cx.bind(&SCENE_GROUP, resources)
    }

    /// Skins and morphs the instances whose poses changed, once for all views.
    pub fn deform_meshes(&mut self, cx: &mut RenderContext<'_>) {
        (self.skins).deform_meshes(cx, &self.instances, &self.draw_list, &self.assets.meshes);
    }

    pub fn has_casters(&self) -> bool {
        !self
            .draw_list
            .batches
            .get_draw_order(DrawKind::Shadow)
            .draws
            .is_empty()
            && self
                .instances
                .casters
                .get_count(STATIC_CASTER_MASK | DYNAMIC_CASTER_MASK)
                > 0
    }

    fn apply_instance_changes(&mut self, gpu: &Gpu, changes: &mut Changes) {
        let slot_count = changes
            .shown
            .iter()
            .map(|shown| shown.slot as usize + 1)
            .max();
        self.instances.reserve(gpu, slot_count.unwrap_or(0));
        if changes.reset {
            self.instances.casters.stale_regions.add_everything();
            (0..self.instances.get_slot_count()).for_each(|slot| self.remove_instance(slot));
        }
        for &slot in &changes.removed {
            self.remove_instance(slot);
        }
        for shown in &changes.shown {
            self.make_dynamic(shown.slot, None);
            if self
                .instances
                .get(shown.slot)
                .is_some_and(|instance| instance.model_index.is_none())
            {
                self.new_slots.push(shown.slot);
            }
            self.instances.show(shown, &mut self.draw_list);
        }
        for pose in &changes.poses {
            self.make_dynamic(pose.slot, None);
            let pose_index = self.skins.set_pose(pose, changes);
            self.instances.set_pose_index(pose.slot, pose_index);
        }
        if self.instances.casters.is_tracking {
            for page in &changes.moved.pages {
                for bit in ones(self.instances.casters.touch_page(page.index, page.slots)) {
                    self.make_dynamic((64 * page.index + bit) as u32, None);
                }
            }
        }
        self.instances
            .apply_moves(&mut changes.moved, &mut self.draw_list);
    }

    fn remove_instance(&mut self, slot: u32) {
        self.make_dynamic(slot, None);
        if self
            .instances
            .get(slot)
            .is_some_and(|instance| instance.pose_index != 0)
        {
            self.skins.remove(slot);
        }
        self.instances.remove(slot, &mut self.draw_list);
    }

    fn apply_model_changes(&mut self) {
        while let Some(change) = self.draw_list.model_changes.pop() {
            let model = self.draw_list.get_model(change.model_index);
            if model.deformed_vertex_count > 0 {
                (model.instance_slots.iter()).for_each(|&slot| self.skins.mark_stale(slot));
            }
            if change.affects_shadows {
                for index in 0..model.instance_slots.len() {
                    let slot = self.draw_list.get_model(change.model_index).instance_slots[index];
                    self.make_dynamic(slot, Some(change.previous_bounds));
                }
            }
        }
    }

    /// Takes a caster out of the cached shadow maps. Call it before the instance changes, or give the
    /// `previous_bounds` of its model.
    fn make_dynamic(&mut self, slot: u32, previous_bounds: Option<Aabb>) {
        match self.instances.casters.get_class(slot) {
            CasterClass::None => return,
            CasterClass::Static => self.add_stale_region(slot, previous_bounds),
            CasterClass::Dynamic => {}
        }
        self.instances.set_caster_class(slot, CasterClass::Dynamic);
    }

    /// Puts the casters that have stopped changing into the cached shadow maps.
    fn settle_casters(&mut self, is_new_scene: bool) {
        let mut slots = std::mem::take(&mut self.new_slots);
        if !self.instances.casters.is_tracking
            || slots.len() <= MAX_DYNAMIC_SPAWN_COUNT && !is_new_scene
        {
            slots.clear();
        }
        self.instances.casters.find_idle_casters(&mut slots);
        for slot in slots.drain(..) {
            let model_index = self
                .instances
                .get(slot)
                .and_then(|instance| instance.model_index);
            if self.instances.casters.get_class(slot) == CasterClass::Dynamic
                && model_index
                    .is_some_and(|index| !self.draw_list.get_model(index).has_animated_shadow)
            {
                self.add_stale_region(slot, None);
                self.instances.set_caster_class(slot, CasterClass::Static);
            }
        }
        self.new_slots = slots;
    }

    fn add_stale_region(&mut self, slot: u32, model_bounds: Option<Aabb>) {
        if !self.instances.casters.stale_regions.covers_everything()
            && let Some(instance) = self.instances.get(slot)
            && let Some(model_index) = instance.model_index
        {
            let bounds = (self.skins.get_bounds(instance.pose_index).or(model_bounds))
                .or(self.draw_list.get_model(model_index).caster_bounds)
                .unwrap_or(Aabb::EMPTY);
            let region = bounds.transformed(&self.instances.transforms.get(slot));
            self.instances.casters.stale_regions.add(region);
        }
    }
}
