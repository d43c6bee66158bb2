//! glTF 2.0 files, as JSON or GLB.

mod accessor;
mod buffers;
mod clip;
mod glb;
mod material;
mod meshopt;
mod primitive;
mod schema;
mod tree;

use camshaft_assets::{Handle, LoadResult, Model, Source};
use rayon::prelude::*;
use serde::Deserialize;

pub use self::glb::pack_glb;
use self::{
    buffers::{Buffers, View},
    material::Materials,
    schema::{Asset, Document},
    tree::Tree,
};
use crate::limits::Budget;

/// The extensions that a file may require.
const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// A document with its binary data at hand.
struct File<'a> {
    source: &'a Source<'a>,
    document: &'a Document,
    views: Vec<View<'a>>,
    budget: Budget,
}

pub fn load(source: &Source, bytes: &[u8]) -> LoadResult<Model> {
    let (json, chunk) = if bytes.starts_with(b"glTF") {
        glb::split(bytes)?
    } else {
        (bytes, None)
    };
    let document = parse(encoding_rs::UTF_8.decode(json).0.as_bytes())?;
    let mut unsupported = document.extensions_required.clone();
    unsupported.retain(|name| !SUPPORTED.contains(&name.as_str()));
    ensure!(
        unsupported.is_empty(),
        "it requires an extension that is not supported: {}",
        unsupported.join(", ")
    );
    let tree = Tree::new(&document)?;
    let buffers = Buffers::read(source, &document, chunk)?;
    let budget = Budget::new(bytes.len() + buffers.external_bytes());
    let views = buffers.views(&document, &budget)?;
    let file = File {
        source,
        document: &document,
        views,
        budget,
    };

    let materials = Materials::new(&file);
    let shared = primitive::shared_positions(&document);
    let used = tree.used_meshes(&document)?;
    let meshes: Vec<Option<Handle<Model>>> = (document.meshes.par_iter().zip(used).enumerate())
        .map(|(index, (mesh, used))| {
            let model = used.then(|| primitive::model(&file, mesh, &materials, &shared));
            within(
                "mesh",
                index,
                model.transpose().map(|model| model.map(Handle::new)),
            )
        })
        .collect::<LoadResult<_>>()?;
    if meshes.iter().all(Option::is_none) && !meshes.is_empty() {
        source.warn("its scene uses none of its meshes");
    }
    let mut model = tree.model(&file, &meshes)?;
    model.clips = (document.animations.par_iter().enumerate())
        .map(|(index, clip)| within("animation", index, clip::clip(&file, clip, &tree, &model)))
        .collect::<LoadResult<_>>()?;
    Ok(model)
}

fn parse(json: &[u8]) -> LoadResult<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }
    let check = |Asset { version }: &Asset| -> LoadResult<()> {
        // Some writers give a number.
        let version = (version.as_str()).map_or_else(|| version.to_string(), str::to_owned);
        ensure!(
            version.split('.').next() == Some("2"),
            "it is glTF {version}, and only 2 is supported"
        );
        Ok(())
    };
    // Some writers pad a GLB's JSON with zeros.
    let json = &json[..json
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)];
    let json = String::from_utf8_lossy(json);
    match serde_json::from_str::<Document>(&json) {
        Ok(document) => check(&document.asset).map(|()| document),
        Err(error) => {
            serde_json::from_str(&json).map_or(Ok(()), |header: Header| check(&header.asset))?;
            bail!("it is not valid glTF: {error}")
        }
    }
}

/// The entry of one of the document's lists that an index names.
fn item<'a, T>(list: &'a [T], index: schema::Int, kind: &str) -> LoadResult<&'a T> {
    let missing = || {
        format!(
            "there is no {kind} {}; the file has {}",
            index.0,
            list.len()
        )
    };
    Ok(list.get(index.0).ok_or_else(missing)?)
}

/// Says in which entry an error lies.
fn within<T>(kind: &str, index: usize, result: LoadResult<T>) -> LoadResult<T> {
    result.map_err(|cause| format!("{kind} {index}: {cause}").into())
}
