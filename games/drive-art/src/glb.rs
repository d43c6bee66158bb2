//! Writes binary glTF. Normals and colours are bytes, to keep the files small.

use std::{collections::BTreeMap, rc::Rc};

use camshaft::{math::glam::Mat4, prelude::*};
use serde_json::{Value, json};

use crate::{
    finish::Finish,
    piece::{Clip, Keys, Piece, flatten},
};

// glTF's numbers for the types of components.
const I8: u32 = 5120;
const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// A model that has clips is skinned: its first tree is the skeleton, whose pieces the meshes'
/// joints count in the order of [`flatten`].
pub fn encode(pieces: &[Piece], clips: &[Clip]) -> Result<Vec<u8>> {
    let mut file = File::default();
    let roots = file.nodes(pieces)?;
    if !clips.is_empty() {
        file.skin(&pieces[..1]);
        clips.iter().for_each(|clip| file.animation(clip));
    }
    file.push("scenes", json!({"nodes": roots}));
    file.push("buffers", json!({"byteLength": file.bytes.len()}));

    let mut root = json!(file.lists);
    root["asset"] = json!({"version": "2.0", "generator": "drive-art"});
    root["scene"] = json!(0);
    root["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    root["extensionsUsed"] = json!([
        "KHR_mesh_quantization",
        "KHR_materials_emissive_strength",
        "KHR_materials_unlit"
    ]);
    Ok(camshaft_import::pack_glb(
        serde_json::to_string(&root)?,
        &file.bytes,
    ))
}

#[derive(Default)]
struct File {
    lists: BTreeMap<&'static str, Vec<Value>>,
    bytes: Vec<u8>,
    meshes: Vec<Rc<[(Mesh, Finish)]>>,
    node_named: BTreeMap<&'static str, usize>,
}

impl File {
    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn push_once(&mut self, list: &'static str, item: Value) -> usize {
        let known = self
            .lists
            .get(list)
            .and_then(|items| items.iter().position(|old| *old == item));
        known.unwrap_or_else(|| self.push(list, item))
    }

    fn nodes(&mut self, pieces: &[Piece]) -> Result<Vec<usize>> {
        pieces.iter().map(|piece| self.node(piece)).collect()
    }

    fn node(&mut self, piece: &Piece) -> Result<usize> {
        let Transform {
            position,
            rotation,
            scale,
        } = piece.place;
        let mut node = json!({"name": piece.name});
        for (key, numbers, default) in [
            ("translation", &position.to_array()[..], &[0.0; 3][..]),
            ("rotation", &rotation.to_array(), &[0.0, 0.0, 0.0, 1.0]),
            ("scale", &scale.to_array(), &[1.0; 3]),
        ] {
            if numbers != default {
                let short = |&number: &f32| (f64::from(number) * 1e4).round() / 1e4;
                node[key] = numbers.iter().map(short).collect();
            }
        }
        if !piece.parts.is_empty() {
            node["mesh"] = self.mesh(&piece.parts)?.into();
        }
        if piece.parts.iter().any(|(mesh, _)| !mesh.joints.is_empty()) {
            node["skin"] = 0.into();
        }
        if !piece.children.is_empty() {
            node["children"] = self.nodes(&piece.children)?.into();
        }
        let index = self.push("nodes", node);
        self.node_named.insert(piece.name, index);
        Ok(index)
    }

    fn mesh(&mut self, parts: &Rc<[(Mesh, Finish)]>) -> Result<usize> {
        if let Some(index) = self.meshes.iter().position(|old| Rc::ptr_eq(old, parts)) {
            return Ok(index);
        }
        self.meshes.push(parts.clone());
        let primitives = parts
            .iter()
            .map(|(mesh, finish)| self.primitive(mesh, finish));
        let primitives = primitives.collect::<Result<Vec<_>>>()?;
        Ok(self.push("meshes", json!({"primitives": primitives})))
    }

    fn primitive(&mut self, mesh: &Mesh, finish: &Finish) -> Result<Value> {
        let bounds = mesh.bounds();
        let range = json!({"min": bounds.min, "max": bounds.max});
        let normals = mesh
            .normals
            .iter()
            .map(|normal| (*normal * 127.0).round().extend(0.0));
        let normals = Vec::from_iter(normals.map(|normal| normal.to_array().map(|n| n as i8)));
        let mut attributes = json!({
            "POSITION": self.accessor(&mesh.positions, "VEC3", F32, range),
            "NORMAL": self.accessor(&normals, "VEC3", I8, json!({"normalized": true})),
        });
        if finish.color_map.is_some() {
            attributes["TEXCOORD_0"] = self.accessor(&mesh.uvs, "VEC2", F32, json!({})).into();
        }
        for (name, shares) in [("COLOR_0", &mesh.colors), ("WEIGHTS_0", &mesh.weights)] {
            let bytes = Vec::from_iter(
                shares
                    .iter()
                    .map(|four| four.map(|n| (n * 255.0).round() as u8)),
            );
            if !bytes.is_empty() {
                attributes[name] = self
                    .accessor(&bytes, "VEC4", U8, json!({"normalized": true}))
                    .into();
            }
        }
        if !mesh.joints.is_empty() {
            attributes["JOINTS_0"] = self.accessor(&mesh.joints, "VEC4", U16, json!({})).into();
        }
        let indices = mesh.indices.iter().map(|&index| u16::try_from(index));
        let indices = indices.collect::<Result<Vec<_>, _>>()?;
        Ok(json!({
            "attributes": attributes,
            "indices": self.accessor(&indices, "SCALAR", U16, json!({})),
            "material": self.material(finish),
        }))
    }

    fn material(&mut self, finish: &Finish) -> usize {
        let mut material = json!({
            "name": finish.name,
            "pbrMetallicRoughness": {"metallicFactor": finish.metallic, "roughnessFactor": finish.roughness},
            "emissiveFactor": finish.glow.to_linear().truncate(),
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": finish.glow_strength}},
        });
        for (key, map) in [
            ("baseColorTexture", finish.color_map),
            ("metallicRoughnessTexture", finish.metallic_roughness_map),
        ] {
            if let Some(map) = map {
                material["pbrMetallicRoughness"][key] = self.texture(map);
            }
        }
        if let Some(map) = finish.glow_map {
            material["emissiveTexture"] = self.texture(map);
        }
        if finish.ghostly {
            material["alphaMode"] = "BLEND".into();
            material["doubleSided"] = true.into();
            material["extensions"] = json!({"KHR_materials_unlit": {}});
        }
        self.push_once("materials", material)
    }

    fn texture(&mut self, file: &str) -> Value {
        let image = self.push_once("images", json!({"uri": format!("textures/{file}")}));
        json!({"index": self.push_once("textures", json!({"source": image}))})
    }

    fn skin(&mut self, skeleton: &[Piece]) {
        let bones = flatten(skeleton).into_iter();
        let (joints, binds): (Vec<_>, Vec<_>) = bones
            .map(|(bone, matrix)| (self.node_named[bone.name], Mat4::from(matrix.inverse())))
            .unzip();
        let binds = self.accessor(&binds, "MAT4", F32, json!({}));
        self.push(
            "skins",
            json!({"joints": joints, "inverseBindMatrices": binds}),
        );
    }

    fn animation(&mut self, clip: &Clip) {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for (name, keys) in &clip.tracks {
            let (path, count, output) = match keys {
                Keys::Positions(keys) => (
                    "translation",
                    keys.len(),
                    self.accessor(keys, "VEC3", F32, json!({})),
                ),
                Keys::Rotations(keys) => (
                    "rotation",
                    keys.len(),
                    self.accessor(keys, "VEC4", F32, json!({})),
                ),
            };
            let times = Vec::from_iter(
                (0..count).map(|key| key as f32 / (count - 1) as f32 * clip.seconds),
            );
            let input = self.accessor(
                &times,
                "SCALAR",
                F32,
                json!({"min": [0], "max": [clip.seconds]}),
            );
            let target = json!({"node": self.node_named[name], "path": path});
            channels.push(json!({"sampler": samplers.len(), "target": target}));
            samplers.push(json!({"input": input, "output": output}));
        }
        self.push(
            "animations",
            json!({"name": clip.name, "channels": channels, "samplers": samplers}),
        );
    }

    /// Stores items, and completes the `accessor` that reads them.
    fn accessor<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        shape: &str,
        component: u32,
        mut accessor: Value,
    ) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(items)});
        if component == I8 {
            // A normal's three bytes are padded to four.
            view["byteStride"] = 4.into();
        }
        self.bytes.extend(bytemuck::cast_slice(items));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        accessor["bufferView"] = self.push("bufferViews", view).into();
        accessor["type"] = shape.into();
        accessor["componentType"] = component.into();
        accessor["count"] = items.len().into();
        self.push("accessors", accessor)
    }
}
