//! Writes small glTF files.

use serde_json::{Value, json};

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut gltf = Self {
            json,
            binary: Vec::new(),
        };
        gltf.floats("VEC3", &TRIANGLE);
        gltf
    }

    /// A skinned, morphing, animated, textured and instanced triangle with a sparse accessor.
    pub fn everything() -> Self {
        let mut gltf = Self::triangle();
        let uvs = gltf.accessor("VEC2", 5123, &[0_u16, 65535, 65535, 65535, 0, 0]);
        gltf.json["accessors"][uvs]["normalized"] = true.into();
        let (places, offsets) = (gltf.view(&[2_u16]), gltf.view(&[0.0_f32, 0.0, 5.0]));
        let sparse = json!({"count": 1, "indices": {"bufferView": places, "componentType": 5123}, "values": {"bufferView": offsets}});
        let target = gltf.push(
            "accessors",
            json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse}),
        );
        *gltf.primitive() = json!({
            "attributes": {
                "POSITION": 0,
                "NORMAL": gltf.accessor("VEC3", 5120, &[0_i8, 0, 127].repeat(3)),
                "TEXCOORD_0": uvs,
                "TEXCOORD_1": gltf.floats("VEC2", &[0.5; 6]),
                "COLOR_0": gltf.floats("VEC3", &[0.25; 9]),
                "JOINTS_0": gltf.accessor("VEC4", 5121, &[0_u8, 1, 9, 9].repeat(3)),
                "WEIGHTS_0": gltf.floats("VEC4", &[0.5, 1.5, 0.0, 0.0].repeat(3)),
            },
            "indices": gltf.accessor("SCALAR", 5121, &[0_u8, 1, 2]),
            "targets": [{"POSITION": target}],
            "material": 0,
        });
        gltf.json["meshes"][0]["weights"] = json!([0.5]);
        gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["smile"]});
        let instances = json!({"attributes": {"TRANSLATION": gltf.floats("VEC3", &TRIANGLE)}});
        gltf.json["scenes"][0]["nodes"] = json!([0, 2, 3]);
        gltf.json["nodes"] = json!([
            {"name": "body", "mesh": 0, "skin": 0},
            {"name": "hand", "translation": [0, 4, 0]},
            {"name": "arm", "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 8, 0, 0, 1]},
            {"name": "crowd", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instances}},
        ]);
        let identity = camshaft_math::Mat4::IDENTITY.to_cols_array();
        gltf.json["skins"] = json!([{"joints": [2, 1], "inverseBindMatrices": gltf.floats("MAT4", &identity.repeat(2))}]);
        let times = gltf.floats("SCALAR", &[0.0, 2.0]);
        gltf.json["animations"] = json!([{
            "name": "wave",
            "samplers": [
                {"input": times, "output": gltf.floats("VEC3", &[1.0; 18]), "interpolation": "CUBICSPLINE"},
                {"input": times, "output": times, "interpolation": "STEP"},
            ],
            "channels": [
                {"sampler": 0, "target": {"node": 1, "path": "scale"}},
                {"sampler": 1, "target": {"node": 0, "path": "weights"}},
                {"sampler": 1, "target": {"path": "pointer"}},
            ],
        }]);
        gltf.json["images"] = json!([{"bufferView": gltf.view(&crate::png(&[[1, 2, 3, 4]]))}]);
        gltf.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33648}]);
        gltf.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        let transform = json!({"offset": [1, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 2], "texCoord": 1});
        gltf.json["materials"] = json!([{
            "name": "paint",
            "alphaMode": "MASK",
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.5, 0.5, 0.5, 1],
                "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
            },
            "normalTexture": {"index": 0, "scale": 3},
        }]);
        gltf
    }

    /// The triangle with its positions and indices compressed, and no fallback.
    pub fn compressed() -> Self {
        let mut gltf = Self::triangle();
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5125, &[0_u32; 3]).into();
        let streams = [
            (
                meshopt::encode_vertex_buffer(TRIANGLE.as_chunks::<3>().0),
                "ATTRIBUTES",
                12,
            ),
            (meshopt::encode_index_buffer(&[0, 1, 2], 3), "TRIANGLES", 4),
        ];
        for (view, (bytes, mode, stride)) in streams.into_iter().enumerate() {
            let stored = gltf.view(&bytes.unwrap());
            let mut packed = gltf.json["bufferViews"][stored].clone();
            (packed["mode"], packed["byteStride"], packed["count"]) =
                (mode.into(), stride.into(), 3.into());
            gltf.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": 3 * stride, "extensions": {"EXT_meshopt_compression": packed}});
        }
        gltf.push("buffers", json!({"byteLength": 48}));
        gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        self.accessor(kind, 5126, numbers)
    }

    pub fn accessor<T: bytemuck::Pod>(
        &mut self,
        kind: &str,
        component: u32,
        numbers: &[T],
    ) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let (view, count) = (self.view(numbers), numbers.len() / width);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    fn view<T: bytemuck::Pod>(&mut self, numbers: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(numbers)});
        self.binary.extend_from_slice(bytemuck::cast_slice(numbers));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn glb(&self) -> Vec<u8> {
        camshaft_import::pack_glb(self.json.to_string(), &self.binary)
    }
}
