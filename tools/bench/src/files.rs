//! Writes meshes as model files, for the benchmarks that load them.

mod fbx;

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use camshaft::prelude::*;
use serde_json::json;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    Glb,
    Gltf,
    Obj,
    Fbx,
    FbxText,
}

/// Rolling ground of about this many triangles, with normals and texture coordinates.
pub fn ground(triangles: u32, phase: f32) -> Mesh {
    let cells = (triangles as f32 / 2.0).sqrt().ceil() as u32;
    Shape::terrain(10.0, cells, |x, z| {
        0.3 * (1.3 * x + phase).sin() * (0.9 * z + 0.2 * x).cos()
    })
}

/// Writes `stem` with the format's extension, and gives that path. glTF can name a colour map.
pub fn write(
    mesh: &Mesh,
    format: Format,
    stem: &Path,
    texture: Option<&str>,
) -> io::Result<PathBuf> {
    let path = stem.with_extension(match format {
        Format::Glb => "glb",
        Format::Gltf => "gltf",
        Format::Obj => "obj",
        Format::Fbx | Format::FbxText => "fbx",
    });
    let mut file = BufWriter::new(File::create(&path)?);
    match format {
        Format::Glb => {
            let (json, binary) = gltf(mesh, texture);
            file.write_all(&camshaft_import::pack_glb(json.to_string(), &binary))?;
        }
        Format::Gltf => {
            let (mut json, binary) = gltf(mesh, texture);
            let side = stem.with_extension("bin");
            json["buffers"][0]["uri"] = side
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into();
            fs::write(side, binary)?;
            write!(file, "{json}")?;
        }
        Format::Obj => obj(mesh, &mut file)?,
        Format::Fbx => fbx::write_binary(mesh, &mut file)?,
        Format::FbxText => fbx::write_text(mesh, &mut file)?,
    }
    file.flush().map(|()| path)
}

fn gltf(mesh: &Mesh, texture: Option<&str>) -> (serde_json::Value, Vec<u8>) {
    let (vertices, bounds) = (mesh.positions.len(), mesh.bounds());
    let lists: [(&[u8], _, _, _); 4] = [
        (
            bytemuck::cast_slice(&mesh.positions),
            "VEC3",
            5126,
            vertices,
        ),
        (bytemuck::cast_slice(&mesh.normals), "VEC3", 5126, vertices),
        (bytemuck::cast_slice(&mesh.uvs), "VEC2", 5126, vertices),
        (
            bytemuck::cast_slice(&mesh.indices),
            "SCALAR",
            5125,
            mesh.indices.len(),
        ),
    ];
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (bytes, kind, component, count) in lists {
        accessors.push(json!({"bufferView": views.len(), "type": kind, "componentType": component, "count": count}));
        views.push(json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len()}));
        binary.extend_from_slice(bytes);
    }
    (accessors[0]["min"], accessors[0]["max"]) = (json!(bounds.min), json!(bounds.max));
    let attributes = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2});
    let mut json = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": binary.len()}],
    });
    if let Some(uri) = texture {
        json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        (json["textures"], json["images"]) = (json!([{"source": 0}]), json!([{"uri": uri}]));
    }
    (json, binary)
}

fn obj(mesh: &Mesh, file: &mut impl Write) -> io::Result<()> {
    for Vec3 { x, y, z } in &mesh.positions {
        writeln!(file, "v {x:.6} {y:.6} {z:.6}")?;
    }
    for Vec2 { x, y } in &mesh.uvs {
        writeln!(file, "vt {x:.6} {:.6}", 1.0 - y)?;
    }
    for Vec3 { x, y, z } in &mesh.normals {
        writeln!(file, "vn {x:.4} {y:.4} {z:.4}")?;
    }
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| index + 1);
        writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
    }
    Ok(())
}
