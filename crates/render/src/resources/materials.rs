mod gpu_material;

use std::sync::Arc;

use camshaft_assets::{AlphaMode, AssetId, Material, Texture};
use camshaft_gpu::Gpu;
use camshaft_math::{Vec2, Vec3};
use foldhash::HashMap;
pub use gpu_material::GpuMaterial;
use slab::Slab;

use super::{
    Dependents,
    material_slots::{MaterialSlot, SlotMask, get_material_layout_entries},
    programs::Programs,
    textures::{Encoding, Status, is_cube},
};
use crate::{
    device::{MirroredBuffer, Resource, bind_group},
    frame::RenderContext,
    packet::AssetChanges,
    pipeline::{Program, ProgramKind, ShaderFeatures},
};

/// The part of a material that selects pipelines and splits draws.
pub struct PreparedMaterial {
    /// In [`Materials::table`].
    pub index: u32,
    pub features: ShaderFeatures,
    pub slots: SlotMask,
    /// The slots that decide the shape of its shadow.
    pub shadow_slots: SlotMask,
    /// The textures of `slots`, unless there are none.
    pub group: Option<MaterialGroup>,
    pub shadow_group: Option<MaterialGroup>,
    pub program: Option<(AssetId, Arc<Program>)>,
    /// How far its shader moves vertices, if it does.
    pub max_offset: Option<f32>,
    pub is_transparent: bool,
    pub reads_uvs: bool,
    /// Whether its shadow can change with no change to any asset.
    pub has_animated_shadow: bool,
    /// Whether no texture is still loading or uploading.
    pub has_all_textures: bool,
}

/// A bind group that materials with the same textures and samplers share.
pub type MaterialGroup = Arc<wgpu::BindGroup>;

impl PreparedMaterial {
    /// Returns true if draws of `self` can stay as they are for `other`.
    fn is_equivalent(&self, other: &Self) -> bool {
        let get_state = |material: &Self| {
            let groups = [&material.group, &material.shadow_group]
                .map(|group| group.as_ref().map(Arc::as_ptr));
            let program = material
                .program
                .as_ref()
                .map(|(_, program)| Arc::as_ptr(program));
            (
                material.features,
                material.slots,
                groups,
                program,
                material.is_transparent,
                material.reads_uvs,
            )
        };
        get_state(self) == get_state(other) && self.has_animated_shadow == other.has_animated_shadow
    }
}

struct Entry {
    source: Arc<Material>,
    /// `None` until the material is first used.
    prepared: Option<PreparedMaterial>,
    /// Its images and its shader.
    dependency_ids: Vec<AssetId>,
}

pub struct Materials {
    entries: HashMap<AssetId, Entry>,
    dependents: Dependents<AssetId>,
    stale_ids: Vec<AssetId>,
    indices: Slab<()>,
    groups: HashMap<Vec<Resource>, MaterialGroup>,
    /// Whether a material has let go of a bind group since `groups` was last pruned.
    has_released_groups: bool,
    pub table: MirroredBuffer<GpuMaterial>,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            entries: HashMap::default(),
            dependents: Dependents::default(),
            stale_ids: Vec::new(),
            indices: Slab::new(),
            groups: HashMap::default(),
            has_released_groups: false,
            table: MirroredBuffer::new(gpu, "materials"),
        }
    }

    /// Adds to `changed_ids` the materials whose draws or shadows must be updated.
    pub fn apply_changes(
        &mut self,
        cx: &mut RenderContext<'_>,
        programs: &mut Programs,
        changes: &AssetChanges,
        changed_ids: &mut Vec<(AssetId, bool)>,
    ) {
        for &id in &changes.freed {
            if let Some(mut entry) = self.entries.remove(&id) {
                self.dependents
                    .replace(id, &mut entry.dependency_ids, [].into_iter());
                if let Some(prepared) = entry.prepared {
                    self.indices.remove(prepared.index as usize);
                    self.has_released_groups |= prepared.group.is_some();
                }
            }
        }
        for snapshot in &changes.materials {
            let Some(source) = &snapshot.value else {
                continue;
            };
            let entry = self.entries.entry(snapshot.id).or_insert_with(|| {
                changed_ids.push((snapshot.id, false));
                Entry {
                    source: source.clone(),
                    prepared: None,
                    dependency_ids: Vec::new(),
                }
            });
            entry.source = source.clone();
            self.stale_ids.push(snapshot.id);
        }
        let shader_ids = changes.shaders.iter().map(|snapshot| snapshot.id);
        for id in cx.textures.changed_ids.drain(..).chain(shader_ids) {
            self.stale_ids.extend(self.dependents.get(id));
        }
        if std::mem::take(&mut cx.textures.has_new_samplers) {
            self.stale_ids.extend(self.entries.keys());
        }
        self.stale_ids.sort_unstable();
        self.stale_ids.dedup();
        while let Some(id) = self.stale_ids.pop() {
            if let Some(previous) = self
                .entries
                .get_mut(&id)
                .and_then(|entry| entry.prepared.take())
                && let Some(prepared) = self.prepare_material(cx, programs, id, previous.index)
            {
                let affects_shadows =
                    (prepared.features | previous.features).contains(ShaderFeatures::MASKED);
                let is_equivalent = prepared.is_equivalent(&previous);
                changed_ids
                    .extend((affects_shadows || !is_equivalent).then_some((id, affects_shadows)));
                self.has_released_groups |= !is_equivalent;
            }
        }
        if std::mem::take(&mut self.has_released_groups) {
            self.groups.retain(|_, group| Arc::strong_count(group) > 1);
        }
    }

    /// Returns the material, if it has loaded. The first request starts the uploads of its textures.
    pub fn request(
        &mut self,
        cx: &mut RenderContext<'_>,
        programs: &mut Programs,
        id: AssetId,
    ) -> Option<&PreparedMaterial> {
        if self.entries.get(&id)?.prepared.is_none() {
            let index = self.indices.insert(()) as u32;
            self.prepare_material(cx, programs, id, index);
        }
        self.get(id)
    }

    pub fn get_shader_id(&self, id: AssetId) -> Option<AssetId> {
        Some(self.entries.get(&id)?.source.shader.as_ref()?.id())
    }

    pub fn get(&self, id: AssetId) -> Option<&PreparedMaterial> {
        self.entries.get(&id)?.prepared.as_ref()
    }

    fn prepare_material(
        &mut self,
        cx: &mut RenderContext<'_>,
        programs: &mut Programs,
        id: AssetId,
        index: u32,
    ) -> Option<&PreparedMaterial> {
        let entry = self.entries.get_mut(&id)?;
        let material = &*entry.source;
        let slots = SlotMask::of(material);
        let textures = (slots.iter())
            .filter_map(|(index, slot)| Some((index, slot, (slot.get_texture)(material)?)));
        let image_ids = textures.clone().map(|(.., texture)| texture.image.id());
        let shader_id = material.shader.as_ref().map(|shader| shader.id());
        self.dependents
            .replace(id, &mut entry.dependency_ids, image_ids.chain(shader_id));

        let mut values = GpuMaterial::new(material);
        let program = shader_id.and_then(|id| {
            let program;
            (program, values.params) =
                programs.bind_params(id, &material.params, ProgramKind::Material)?;
            Some((id, program))
        });
        let features = get_features(material, &values, program.is_some());
        let (mut resources, mut has_all_textures) = (Vec::new(), true);
        for (slot_index, slot, texture) in textures {
            let (view, is_settled) =
                request_texture(cx, (SlotMask(1 << slot_index), slot), texture, &mut values);
            resources.extend([
                Resource::View(view),
                cx.textures.sampler(cx.gpu, texture.sampler).into(),
            ]);
            has_all_textures &= is_settled;
        }
        if let Some(texture) = &material.color_map {
            let texture_alpha = match material.alpha {
                AlphaMode::Mask(cutoff) => AlphaMode::Mask(cutoff / material.color.a),
                other => other,
            };
            cx.textures
                .declare_alpha_use(cx.gpu, texture.image.id(), texture_alpha);
        }
        self.table.set(index, values);

        let is_masked = features.contains(ShaderFeatures::MASKED);
        let shadow_slots = slots.get_shadow_slots(is_masked, program.is_some());
        // The colour slot is the first, so the shadow's resources are a prefix of all.
        let [group, shadow_group] = [slots, shadow_slots].map(|slots| {
            let resources = &resources[..2 * slots.iter().count()];
            (!slots.is_empty()).then(|| {
                let group = self.groups.entry(resources.to_vec()).or_insert_with(|| {
                    let layout = cx
                        .pipelines
                        .get_group_layout(get_material_layout_entries(slots));
                    Arc::new(bind_group(cx.gpu, &layout, resources))
                });
                group.clone()
            })
        });
        let max_offset = program.as_ref().and_then(|(_, program)| program.max_offset);
        let is_masked_by_render_target = (material.color_map.as_ref())
            .is_some_and(|texture| cx.textures.is_render_target(texture.image.id()));
        Some(entry.prepared.insert(PreparedMaterial {
            index,
            features,
            slots,
            shadow_slots,
            group,
            shadow_group,
            max_offset,
            is_transparent: material.alpha == AlphaMode::Blend,
            reads_uvs: !slots.is_empty() || shader_id.is_some(),
            has_animated_shadow: max_offset.is_some()
                || is_masked && (program.is_some() || is_masked_by_render_target),
            has_all_textures,
            program,
        }))
    }
}

/// The result does not depend on whether the textures have loaded, so pipelines build while they load.
fn get_features(material: &Material, values: &GpuMaterial, has_program: bool) -> ShaderFeatures {
    let mut features = ShaderFeatures::empty();
    let has_one_transform = values
        .uv_transforms
        .iter()
        .all(|rows| *rows == values.uv_transforms[0]);
    let is_emissive = values.emissive != Vec3::ZERO || material.emissive_map.is_some();
    features.set(ShaderFeatures::SLOT_UVS, !has_one_transform);
    features.set(ShaderFeatures::DOUBLE_SIDED, material.double_sided);
    features.set(ShaderFeatures::UNLIT, material.unlit);
    features.set(
        ShaderFeatures::EMISSIVE,
        is_emissive || material.unlit || has_program,
    );
    features.set(
        ShaderFeatures::MASKED,
        matches!(material.alpha, AlphaMode::Mask(_)),
    );
    features
}

/// Returns the view to bind for `texture`, and whether it is final. For a texture that is not
/// available, it changes `values` so that a white one has no effect.
fn request_texture(
    cx: &mut RenderContext<'_>,
    (slot_bit, slot): (SlotMask, &MaterialSlot),
    texture: &Texture,
    values: &mut GpuMaterial,
) -> (wgpu::TextureView, bool) {
    let status = cx
        .textures
        .request(cx.gpu, texture.image.id(), slot.encoding);
    if let Status::Ready(image) = status
        && !is_cube(image)
    {
        if slot_bit == SlotMask::NORMAL && image.texture.format() == wgpu::TextureFormat::Bc5RgSnorm
        {
            values.normal_decoding = Vec2::X;
        }
        let is_data = slot.encoding == Encoding::Linear;
        return (
            (if is_data {
                &image.gamma_view
            } else {
                &image.view
            })
            .clone(),
            true,
        );
    }
    let is_settled = !matches!(status, Status::Waiting);
    match slot_bit {
        SlotMask::COLOR if is_settled => return (cx.textures.placeholder.view.clone(), true),
        SlotMask::NORMAL => values.normal_scale = 0.0,
        SlotMask::EMISSIVE => values.emissive = Vec3::ZERO,
        _ => {}
    }
    (cx.textures.white.view.clone(), is_settled)
}
