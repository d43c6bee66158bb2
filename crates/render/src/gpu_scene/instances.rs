//! The table of instances, which stays on the GPU from frame to frame.

use bytemuck::{Pod, Zeroable, cast_slice};
use camshaft_gpu::{Gpu, shorthand::Staging};
use camshaft_math::{Color, UVec2, Vec4};
use camshaft_scene::changes::{Moved, Moves, Shown};
use half::f16;
use wgpu::BufferUsages;

use super::{CasterClass, DrawList, casters::Casters, transforms::Transforms};
use crate::{
    device::GrowBuffer,
    frame::RenderContext,
    pipeline::{
        BindGroupTable, Binding, BindingKind, Element, PipelineTemplate, ShaderModule, Stages,
        Variants, constants, shader_struct,
    },
};

pub const MODEL_INDEX_BITS: u32 = 22;
/// The bits of a mask that shadow maps draw. The camera layers are the eight above them.
pub const STATIC_CASTER_MASK: u32 = 1;
pub const DYNAMIC_CASTER_MASK: u32 = 2;
const WORKGROUP_SIZE: u32 = 256;
const MOVE_WORDS: usize = size_of::<Moved>() / 4;
const ATTRIBUTE_WORDS: usize = size_of::<AttributeUpdate>() / 4;

pub fn get_layer_mask(layers: u8) -> u32 {
    u32::from(layers) << 2
}

shader_struct! {
    pub struct GpuInstance {
        /// Of the world matrix.
        rows: [Vec4; 3],
        /// The model's index, then the mask. A mask of 0 hides the instance from every view.
        model_and_mask: u32,
        /// Where its pose starts, or 0.
        pose_index: u32,
        /// Linear RGBA in half floats.
        tint: UVec2,
    }
}

/// Everything in a [`GpuInstance`] but its matrix.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AttributeUpdate {
    slot: u32,
    model_and_mask: u32,
    pose_index: u32,
    tint: [f16; 4],
}

static SCATTER_GROUP: BindGroupTable = BindGroupTable {
    name: "scatter",
    bindings: &[
        Binding::compute("updates", BindingKind::Storage(Element::Wgsl("u32"))),
        Binding::compute(
            "instances",
            BindingKind::WritableStorage(Element::Struct(GpuInstance::LAYOUT)),
        ),
    ],
};

pub static SCATTER_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "scatter",
        source: include_str!("scatter.wgsl"),
        constants: constants![WORKGROUP_SIZE, MOVE_WORDS, ATTRIBUTE_WORDS],
    },
    groups: &[&SCATTER_GROUP],
    follows_msaa: false,
    variants: Variants::None,
    describe: |_| Stages::Compute("scatter_updates"),
};

#[derive(Clone, Copy, Default)]
pub struct Instance {
    /// `None` for an empty slot.
    pub model_index: Option<u32>,
    pub pose_index: u32,
    pub layers: u8,
    /// Its position in its model's list of instances.
    list_index: u32,
    tint: [f16; 4],
    is_dirty: bool,
}

pub struct Instances {
    pub transforms: Transforms,
    pub casters: Casters,
    pub table: GrowBuffer,
    slots: Vec<Instance>,
    /// One for each dirty slot. Only `slot` is valid before the upload.
    updates: Vec<AttributeUpdate>,
    update_buffer: GrowBuffer,
    staging: Staging,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            transforms: Transforms::default(),
            casters: Casters::default(),
            table: GrowBuffer::new(
                gpu,
                "instances",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            ),
            slots: Vec::new(),
            updates: Vec::new(),
            update_buffer: GrowBuffer::new(gpu, "instance updates", BufferUsages::STORAGE),
            staging: Staging::new(gpu.device()),
        }
    }

    pub fn get(&self, slot: u32) -> Option<&Instance> {
        self.slots.get(slot as usize)
    }

    pub fn get_slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn reserve(&mut self, gpu: &Gpu, slot_count: usize) {
        if slot_count > self.slots.len() {
            // A move and an attribute update for every instance must fit in one buffer too.
            let limit = (GrowBuffer::limit(gpu) / 80).min(65535 * u64::from(WORKGROUP_SIZE));
            assert!(
                slot_count as u64 <= limit,
                "the scene has {slot_count} objects, and this GPU holds at most {limit}"
            );
            self.slots.resize(slot_count, Instance::default());
            self.transforms.grow(slot_count);
            self.casters.reserve(slot_count);
            self.table
                .reserve(gpu, (slot_count * size_of::<GpuInstance>()) as u64);
        }
    }

    fn get_mut(&mut self, slot: u32) -> &mut Instance {
        let instance = &mut self.slots[slot as usize];
        if !std::mem::replace(&mut instance.is_dirty, true) {
            self.updates.push(AttributeUpdate {
                slot,
                ..Zeroable::zeroed()
            });
        }
        instance
    }

    pub fn show(&mut self, shown: &Shown, draw_list: &mut DrawList) {
        let slot = shown.slot;
        self.release_model(slot, draw_list);
        let (model_index, list_index) =
            draw_list.add_instance(shown.model.id(), slot, self.transforms.is_mirrored(slot));
        let instance = self.get_mut(slot);
        (instance.model_index, instance.list_index, instance.layers) =
            (Some(model_index), list_index, shown.layers);
        instance.tint = match shown.tint == Color::WHITE {
            true => [f16::ONE; 4],
            false => shown.tint.to_linear().to_array().map(f16::from_f32),
        };
        self.set_caster_class(
            slot,
            if shown.casts_shadow {
                CasterClass::Dynamic
            } else {
                CasterClass::None
            },
        );
    }

    pub fn remove(&mut self, slot: u32, draw_list: &mut DrawList) {
        if self
            .get(slot)
            .is_some_and(|instance| instance.model_index.is_some())
        {
            self.release_model(slot, draw_list);
            self.set_caster_class(slot, CasterClass::None);
            *self.get_mut(slot) = Instance {
                is_dirty: true,
                ..Instance::default()
            };
        }
    }

    fn release_model(&mut self, slot: u32, draw_list: &mut DrawList) {
        let Instance {
            model_index,
            list_index,
            ..
        } = self.slots[slot as usize];
        if let Some(moved_slot) =
            model_index.and_then(|index| draw_list.remove_instance(index, list_index))
        {
            self.slots[moved_slot as usize].list_index = list_index;
        }
    }

    pub fn set_pose_index(&mut self, slot: u32, pose_index: u32) {
        if self
            .get(slot)
            .is_some_and(|instance| instance.pose_index != pose_index)
        {
            self.get_mut(slot).pose_index = pose_index;
        }
    }

    pub fn set_caster_class(&mut self, slot: u32, class: CasterClass) {
        if self.casters.set_class(slot, class) {
            self.get_mut(slot);
        }
    }

    /// Takes `moves`, and leaves empty lists in their place.
    pub fn apply_moves(&mut self, moves: &mut Moves, draw_list: &mut DrawList) {
        self.transforms.take(moves, |slot, is_mirrored| {
            if let Some(model_index) = self.slots[slot as usize]
                .model_index
                .filter(|_| is_mirrored)
            {
                draw_list.add_mirrored_draws(model_index);
            }
        });
    }

    /// Copies this frame's changes to the GPU as they are, and scatters them into the table there.
    pub fn upload(&mut self, cx: &mut RenderContext<'_>) {
        for update in &mut self.updates {
            let instance = &mut self.slots[update.slot as usize];
            instance.is_dirty = false;
            let mask = get_layer_mask(instance.layers)
                | match self.casters.get_class(update.slot) {
                    CasterClass::None => 0,
                    CasterClass::Static => STATIC_CASTER_MASK,
                    CasterClass::Dynamic => DYNAMIC_CASTER_MASK,
                };
            update.model_and_mask = instance.model_index.unwrap_or(0) | mask << MODEL_INDEX_BITS;
            (update.pose_index, update.tint) = (instance.pose_index, instance.tint);
        }
        let moves = &self.transforms.latest.chunks;
        let counts =
            [moves.iter().map(Vec::len).sum(), self.updates.len()].map(|count| count as u32);
        if counts == [0, 0] {
            return;
        }
        cx.begin_span("upload");
        let sections = [cast_slice(&counts)].into_iter();
        let sections = sections
            .chain(moves.iter().map(|chunk| cast_slice(chunk)))
            .chain([cast_slice(&self.updates)]);
        self.update_buffer.reserve(
            cx.gpu,
            sections.clone().map(<[u8]>::len).sum::<usize>() as u64,
        );
        let mut offset = 0;
        for bytes in sections {
            offset = self
                .staging
                .write(cx.encoder, &self.update_buffer.buffer, offset, bytes);
        }
        self.staging.finish(cx.encoder);
        self.updates.clear();

        let group = cx.bind(
            &SCATTER_GROUP,
            [(&self.update_buffer).into(), (&self.table).into()],
        );
        let workgroup_count = counts[0].max(counts[1]).div_ceil(WORKGROUP_SIZE);
        let mut pass = cx.begin_compute_pass("upload");
        cx.dispatch(
            &mut pass,
            SCATTER_PIPELINE.get_key(),
            &[&group],
            [workgroup_count, 1, 1],
        );
    }
}
