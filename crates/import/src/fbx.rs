//! FBX files, read by ufbx.

mod clip;
mod material;
mod mesh;

use std::{borrow::Cow, ffi::CStr};

use camshaft_assets::{Handle, LoadResult, Model, Node, Part, Skin, Source};
use camshaft_math::{Affine3A, Quat, Transform, Vec3, glam::DAffine3};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::{
    geometry,
    limits::{self, Budget},
    surface, transcode_text,
};

pub fn load(source: &Source, bytes: Cow<[u8]>) -> LoadResult<Model> {
    let budget = Budget::new(bytes.len());
    let scene = read(&transcode_text(bytes)?, &budget)?;
    limits::check_node_count(scene.nodes.len())?;
    let mut model = Model::default();
    // ufbx lists parents first, and the root before all. Axes and units leave that one unmoved.
    for node in scene.nodes.iter().skip(1) {
        let ufbx::Transform {
            translation,
            rotation,
            scale,
        } = node.local_transform;
        let transform = Transform {
            position: vec3(translation),
            rotation: quat(rotation),
            scale: vec3(scale),
        };
        let name = node.element.name.to_string();
        ensure!(
            transform.matrix().is_finite(),
            "the transform of the node {name} is not finite"
        );
        let parent = node.parent.as_deref().and_then(place);
        model.nodes.push(Node {
            name,
            parent,
            transform,
            ..Node::default()
        });
    }

    let materials = surface::materials(source, &material::surfaces(source, &scene));
    let mut pieces = Vec::new();
    for mesh in scene
        .meshes
        .iter()
        .filter(|mesh| !mesh.element.instances.is_empty())
    {
        let within = |cause| {
            format!(
                "the FBX mesh {}: {cause}",
                mesh.element.instances[0].element.name
            )
        };
        for (slot, geometry) in mesh::split(mesh, &budget).map_err(within)? {
            let material = material_index(&scene, &mesh.element.instances[0], slot);
            pieces.push((mesh.element.typed_id, slot, material, geometry));
        }
    }
    pieces.par_iter_mut().try_for_each(|(.., material, mesh)| {
        geometry::complete(mesh, &materials[*material].get().unwrap_or_default())
    })?;
    let mut meshes: HashMap<_, Vec<_>> = HashMap::default();
    for (id, slot, _, mesh) in pieces {
        meshes
            .entry(id)
            .or_default()
            .push((slot, Handle::new(mesh)));
    }

    // Instances of a mesh may each have materials of their own.
    let mut models = HashMap::default();
    for (node, entry) in model.nodes.iter_mut().zip(scene.nodes.iter().skip(1)) {
        let Some(mesh) = &entry.mesh else { continue };
        node.morph_weights = mesh::blend_channels(mesh)
            .map(|channel| channel.weight as f32)
            .collect();
        budget.spend(node.morph_weights.len(), size_of::<f32>())?;
        let Some(pieces) = meshes.get(&mesh.element.typed_id) else {
            continue;
        };
        budget.spend(pieces.len(), size_of::<Part>())?;
        let used = Vec::from_iter(
            pieces
                .iter()
                .map(|(slot, _)| material_index(&scene, entry, *slot)),
        );
        let shared = models
            .entry((mesh.element.typed_id, used))
            .or_insert_with_key(|(_, used)| {
                let part = |((_, mesh), &material): (&(_, Handle<_>), &usize)| Part {
                    mesh: mesh.clone(),
                    material: materials[material].clone(),
                };
                Handle::new(Model {
                    parts: pieces.iter().zip(used).map(part).collect(),
                    ..Model::default()
                })
            });
        node.model = Some(shared.clone());

        if let Some(deformer) = mesh::skin(mesh) {
            budget.spend(
                deformer.clusters.len() + deformer.vertices.len() / 16,
                size_of::<Affine3A>(),
            )?;
            node.skin = Some(model.skins.len());
            model.skins.push(skin(deformer, entry));
        }
    }
    model.clips = clip::clips(&scene, &budget)?;
    Ok(model)
}

fn read(bytes: &[u8], budget: &Budget) -> LoadResult<ufbx::SceneRoot> {
    // Blender keeps metres and scales its top nodes by 100, which adjusting them undoes. Other
    // tools keep centimetres throughout. Either way the nodes end with a scale of 1.
    let from_blender = bytes[..bytes.len().min(1024)]
        .windows(7)
        .any(|word| word == b"Blender");
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        space_conversion: if from_blender {
            ufbx::SpaceConversion::AdjustTransforms
        } else {
            ufbx::SpaceConversion::ModifyGeometry
        },
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| describe(&error))?;
    ensure!(
        !scene.metadata.ascii || text_is_whole(bytes),
        "the FBX file is cut short or damaged"
    );
    Ok(scene)
}

/// ufbx takes the end of the text for the end of a section. The connections come after the objects.
fn text_is_whole(text: &[u8]) -> bool {
    // A zero byte ends it too.
    let text = CStr::from_bytes_until_nul(text).map_or(text, CStr::to_bytes);
    let lines = text.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut statements = lines.filter(|line| !matches!(line, [] | [b';', ..]));
    statements
        .clone()
        .next()
        .is_some_and(|last| last.ends_with(b"}"))
        && statements.any(|line| line.starts_with(b"Connections:"))
}

fn allocator(budget: &Budget) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit: budget.limit(),
        ..Default::default()
    }
}

fn describe(error: &ufbx::Error) -> String {
    format!(
        "it is not a whole, valid FBX file: {} {}",
        error.description,
        error.info()
    )
    .trim_end()
    .into()
}

/// The index in the model of one of the file's nodes, unless it is the root.
fn place(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

/// An index into [`material::surfaces`], whose last entry is for faces without a material.
fn material_index(scene: &ufbx::Scene, node: &ufbx::Node, slot: usize) -> usize {
    node.materials
        .get(slot)
        .map_or(scene.materials.len(), |material| {
            material.element.typed_id as usize
        })
}

fn skin(deformer: &ufbx::SkinDeformer, node: &ufbx::Node) -> Skin {
    let own = place(node).unwrap_or_default();
    let joint = |cluster: &ufbx::SkinCluster| match cluster.bone_node.as_deref().and_then(place) {
        Some(bone) => (bone, affine(&cluster.geometry_to_bone)),
        None => (own, Affine3A::IDENTITY),
    };
    // Vertices that no bone moves follow the mesh's own node, as one more joint.
    let any_loose = deformer
        .vertices
        .iter()
        .any(|vertex| mesh::influences(deformer, vertex).is_none());
    let loose = any_loose.then_some((own, Affine3A::IDENTITY));
    let (joints, inverse_binds) = deformer
        .clusters
        .iter()
        .map(|cluster| joint(cluster))
        .chain(loose)
        .unzip();
    Skin {
        joints,
        inverse_binds,
    }
}

fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn quat(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}

fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ];
    DAffine3::from_cols_array_2d(&columns).as_affine3a()
}
