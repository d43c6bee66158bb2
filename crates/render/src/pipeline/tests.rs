//! Checks every pipeline: its shader variants, its struct layouts and its binding counts.

use std::sync::Arc;

use camshaft_assets::{Handle, Shader, Topology};
use camshaft_gpu::{Gpu, GpuSettings};
use wgpu::{BindingType, BufferBindingType, ShaderStages};

use super::{
    MeshPipelineKeys, PipelineCache, PipelineKey, Program, ShaderFeatures as Features, Variants,
    composer::compose_shader,
};
use crate::{
    passes::PIPELINE_TEMPLATES,
    resources::{
        material_slots::{MATERIAL_SLOTS, SlotMask, get_material_layout_entries},
        materials::PreparedMaterial,
        meshes::MeshTraits,
    },
};

const ALL_SLOTS: SlotMask = SlotMask((1 << MATERIAL_SLOTS.len()) - 1);
const MATERIAL_FEATURES: [Features; 5] = [
    Features::SLOT_UVS,
    Features::DOUBLE_SIDED,
    Features::EMISSIVE,
    Features::UNLIT.union(Features::EMISSIVE),
    Features::MASKED,
];
/// The material's features and slots, then a custom shader, transparency, four mesh traits and lines.
const OPTION_COUNT: usize = MATERIAL_FEATURES.len() + MATERIAL_SLOTS.len() + 7;

fn compile_program() -> Arc<Program> {
    let source = "struct Params { a: f32, b: vec3f }
        fn displace(in: Vertex, params: Params) -> vec3f { return in.normal * params.a * in.uv.x; }
        fn surface(in: Surface) -> Surface { var out = in; out.color *= sample_color_map(in.uv); return out; }
        fn effect(in: Pixel, params: Params) -> vec3f { return sample_screen(in.uv) * params.b; }";
    let shader = Shader {
        name: "test.wgsl".into(),
        source: source.into(),
    };
    Arc::new(Program::compile(&shader).unwrap())
}

/// Returns the keys for a mesh and a material that have the options whose bits are set.
fn get_mesh_keys(
    options: u32,
    program: &Arc<Program>,
) -> impl Iterator<Item = PipelineKey> + use<> {
    let mut bits = (0..OPTION_COUNT).map(|index| options >> index & 1 != 0);
    let mut features = Features::from_iter(
        MATERIAL_FEATURES
            .into_iter()
            .filter(|_| bits.next().unwrap()),
    );
    let slots = SlotMask(
        (0..MATERIAL_SLOTS.len())
            .map(|index| u32::from(bits.next().unwrap()) << index)
            .sum(),
    );
    let [
        is_custom,
        is_transparent,
        is_deformable,
        is_flat,
        lacks_tangents,
        has_colors,
        is_lines,
    ] = std::array::from_fn(|_| bits.next().unwrap());
    features.set(
        Features::SLOT_UVS,
        features.contains(Features::SLOT_UVS) && !slots.is_empty(),
    );
    features.set(
        Features::MASKED,
        features.contains(Features::MASKED) && !is_transparent,
    );
    if is_custom || slots.contains(SlotMask::EMISSIVE) {
        features |= Features::EMISSIVE;
    }
    let material = PreparedMaterial {
        index: 0,
        features,
        slots,
        shadow_slots: slots.get_shadow_slots(features.contains(Features::MASKED), is_custom),
        group: None,
        shadow_group: None,
        program: is_custom.then(|| (Handle::new(()).id(), program.clone())),
        max_offset: is_custom.then_some(1.0),
        is_transparent,
        reads_uvs: true,
        has_animated_shadow: false,
        has_all_textures: true,
    };
    let mesh = MeshTraits {
        topology: if is_lines {
            Topology::Lines
        } else {
            Topology::Triangles
        },
        is_deformable,
        has_normals: !is_flat,
        has_tangents: !is_flat && !lacks_tangents,
        has_colors,
    };
    MeshPipelineKeys::new(&material, mesh).iter()
}

/// Returns every pipeline that has no mesh variants, and the mesh pipelines for each set of options.
fn list_keys(option_sets: impl Iterator<Item = u32>, program: &Arc<Program>) -> Vec<PipelineKey> {
    let program_id = Handle::new(()).id();
    let templates = PIPELINE_TEMPLATES
        .iter()
        .filter(|template| template.variants != Variants::Mesh);
    let mut keys = Vec::from_iter(templates.map(|template| PipelineKey {
        program_id: (template.variants == Variants::Effect).then_some(program_id),
        ..template.get_key()
    }));
    for mut key in option_sets.flat_map(|options| get_mesh_keys(options, program)) {
        key.program_id = key.program_id.and(Some(program_id));
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    keys
}

fn parse_shader(
    key: &PipelineKey,
    is_multisampled: bool,
    program: &Program,
) -> Result<naga::Module, String> {
    let source = compose_shader(key, is_multisampled, key.program_id.map(|_| program));
    let name = format!(
        "{} {:?} {:?}",
        key.template.shader.name, key.features, key.slots
    );
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| format!("{name}: {}", error.emit_to_string(&source)))?;
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
        .validate(&module)
        .map_err(|error| format!("{name}: {}", error.emit_to_string(&source)))?;
    Ok(module)
}

#[test]
fn every_pair_of_shader_options_is_valid_wgsl() {
    let program = compile_program();
    let pairs =
        (0..OPTION_COUNT).flat_map(|first| (0..=first).map(move |second| 1 << first | 1 << second));
    let mut errors = Vec::new();
    for key in list_keys(pairs.flat_map(|options: u32| [options, !options]), &program) {
        let has_msaa_variant = key.template.follows_msaa && key.template.variants != Variants::Mesh;
        for is_multisampled in [false, true]
            .into_iter()
            .take(1 + usize::from(has_msaa_variant))
        {
            errors.extend(
                parse_shader(&key, is_multisampled, &program)
                    .err()
                    .map(|error| (key.template.shader.name, error)),
            );
        }
    }
    errors.dedup_by_key(|(name, _)| *name);
    errors.truncate(20);
    assert!(
        errors.is_empty(),
        "{}",
        String::from_iter(errors.into_iter().map(|(_, error)| error))
    );
}

/// On Direct3D this runs FXC. Each option is built alone, and in the largest variants.
#[test]
fn the_device_builds_every_pipeline_and_shader_option() {
    let gpu = Gpu::new(&GpuSettings::default(), None).unwrap();
    let program = compile_program();
    let [unlit, transparent, flat, no_tangents, lines] = [
        3,
        OPTION_COUNT - 6,
        OPTION_COUNT - 4,
        OPTION_COUNT - 3,
        OPTION_COUNT - 1,
    ]
    .map(|index| 1_u32 << index);
    let largest = !(unlit | transparent | flat | no_tangents | lines);
    let combinations = [
        0,
        largest,
        largest | no_tangents,
        largest | transparent,
        largest | transparent | unlit,
    ];
    let keys = list_keys(
        (0..OPTION_COUNT)
            .map(|index| 1 << index)
            .chain(combinations),
        &program,
    );
    let mut cache = PipelineCache::new(&gpu);
    for has_msaa in [true, false] {
        // A mesh shader is the same at any sample count.
        let keys = keys
            .iter()
            .filter(|key| has_msaa || key.template.variants != Variants::Mesh);
        if !has_msaa {
            cache = PipelineCache::new(&gpu);
        }
        cache.set_msaa(has_msaa);
        keys.clone()
            .for_each(|&key| cache.request(key, Some(&program)));
        cache.collect_builds(&gpu, true);
        for &key in keys {
            let is_built = cache.get_render_pipeline(key).is_some()
                || cache.get_compute_pipeline(key).is_some();
            cache.collect_builds(&gpu, false);
            assert!(is_built, "{}: {:?}", key.template.shader.name, cache.errors);
        }
    }
    assert_eq!(gpu.take_errors(), [] as [String; 0]);
}

#[test]
fn rust_and_wgsl_structs_have_the_same_layout() {
    let program = compile_program();
    for key in list_keys([0].into_iter(), &program) {
        let module = parse_shader(&key, false, &program).unwrap();
        let bindings = key.template.groups.iter().flat_map(|table| table.bindings);
        for layout in bindings.filter_map(|binding| binding.get_struct_layout()) {
            let (_, ty) = module
                .types
                .iter()
                .find(|(_, ty)| ty.name.as_deref() == Some(layout.name))
                .unwrap();
            let naga::TypeInner::Struct { members, span } = &ty.inner else {
                panic!("{} is not a struct", layout.name);
            };
            let offsets = Vec::from_iter(members.iter().map(|member| member.offset as usize));
            let expected_offsets = Vec::from_iter(layout.fields.iter().map(|field| field.offset));
            assert_eq!(
                (offsets, *span as usize),
                (expected_offsets, layout.size),
                "{}",
                layout.name
            );
        }
    }
}

/// WebGPU's default limits are within those of Direct3D 11.0, which has 8 writable bindings in all.
#[test]
fn binding_counts_are_within_direct3d_11_and_webgpu_limits() {
    let limits = wgpu::Limits::default();
    for template in PIPELINE_TEMPLATES {
        let mut groups = Vec::from_iter(
            template
                .groups
                .iter()
                .map(|table| table.get_layout_entries(true)),
        );
        groups.extend(
            (template.variants == Variants::Mesh).then(|| get_material_layout_entries(ALL_SLOTS)),
        );
        assert!(
            groups.len() as u32 <= limits.max_bind_groups,
            "{}",
            template.shader.name
        );
        for stage in [
            ShaderStages::VERTEX,
            ShaderStages::FRAGMENT,
            ShaderStages::COMPUTE,
        ] {
            let [
                mut uniforms,
                mut buffers,
                mut textures,
                mut storage_textures,
                mut samplers,
                mut writable,
            ] = [0; 6];
            for entry in groups
                .iter()
                .flatten()
                .filter(|entry| entry.visibility.contains(stage))
            {
                match entry.ty {
                    BindingType::Buffer {
                        ty: BufferBindingType::Storage { read_only },
                        ..
                    } => {
                        buffers += 1;
                        writable += u32::from(!read_only);
                    }
                    BindingType::Buffer { .. } => uniforms += 1,
                    BindingType::StorageTexture { .. } => {
                        (storage_textures, writable) = (storage_textures + 1, writable + 1)
                    }
                    BindingType::Sampler(_) => samplers += 1,
                    _ => textures += 1,
                }
            }
            for (kind, count, limit) in [
                (
                    "uniform buffers",
                    uniforms,
                    limits.max_dynamic_uniform_buffers_per_pipeline_layout,
                ),
                (
                    "storage buffers",
                    buffers,
                    limits.max_storage_buffers_per_shader_stage,
                ),
                (
                    "textures",
                    textures,
                    limits.max_sampled_textures_per_shader_stage,
                ),
                (
                    "storage textures",
                    storage_textures,
                    limits.max_storage_textures_per_shader_stage,
                ),
                ("samplers", samplers, limits.max_samplers_per_shader_stage),
                (
                    "writable bindings",
                    writable,
                    if stage == ShaderStages::COMPUTE { 8 } else { 0 },
                ),
            ] {
                assert!(
                    count <= limit,
                    "{} has {count} {kind} in {stage:?}",
                    template.shader.name
                );
            }
        }
    }
}
