//! `camshaft info`.

use std::{
    collections::HashSet,
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Result, anyhow, bail};
use camshaft::assets::{Assets, Image, Model};
use camshaft::math::{Aabb, Vec3};
use camshaft_audio::{SOUND_EXTENSIONS, Sound};
use camshaft_import::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use serde_json::{Value, json};

use crate::file::AssetFile;

#[derive(clap::Args)]
pub struct Options {
    /// A model, an image or a sound.
    file: PathBuf,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    /// The folder outside which nothing is read [default: one that covers the usual layouts].
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let file = AssetFile::locate(&options.file, options.root.as_deref())?;
    let mut assets = Assets::new(file.settings(false));
    camshaft_import::register(&mut assets);
    camshaft_audio::register(&mut assets);
    let extension = file.extension();
    let facts = if MODEL_EXTENSIONS.contains(&&*extension) {
        describe(&assets, &file, model_facts)
    } else if IMAGE_EXTENSIONS.contains(&&*extension) {
        describe(&assets, &file, image_facts)
    } else if SOUND_EXTENSIONS.contains(&&*extension) {
        describe(&assets, &file, sound_facts)
    } else {
        let known = [MODEL_EXTENSIONS, IMAGE_EXTENSIONS, SOUND_EXTENSIONS]
            .concat()
            .join(", ");
        bail!(
            "{}: its name must end in one of {known}",
            options.file.display()
        );
    };
    let facts = facts.map_err(|cause| anyhow!("{}: {cause}", options.file.display()))?;
    let text = if options.json {
        format!("{facts:#}\n")
    } else {
        table(&facts)
    };
    Ok(stdout().write_all(text.as_bytes())?)
}

fn describe<T: Send + Sync + 'static>(
    assets: &Assets,
    file: &AssetFile,
    facts: impl Fn(&T) -> Value,
) -> Result<Value, String> {
    let handle = assets
        .load_now::<T>(&file.path)
        .map_err(|error| error.cause)?;
    let mut facts = facts(&*handle.get().ok_or("it did not load")?);
    facts["warnings"] = handle.warnings().into();
    Ok(facts)
}

fn model_facts(model: &Model) -> Value {
    let (mut triangles, mut vertices, mut bounds) = (0, 0, Aabb::EMPTY);
    let (mut meshes, mut materials, mut images) = (HashSet::new(), HashSet::new(), HashSet::new());
    for (matrix, part) in model.placed_parts() {
        let (mesh, material) = (
            part.mesh.get().unwrap_or_default(),
            part.material.get().unwrap_or_default(),
        );
        if meshes.insert(part.mesh.id()) {
            vertices += mesh.positions.len();
        }
        materials.insert(part.material.id());
        let loaded = material
            .textures()
            .filter(|texture| texture.image.is_ready());
        images.extend(loaded.map(|texture| texture.image.id()));
        triangles += mesh.triangle_count();
        bounds = bounds.union(Aabb::around(mesh.triangles(matrix).flatten()));
    }
    // Through text, so that 0.1 does not become 0.10000000149011612.
    let corner = |point: Vec3| {
        let point = if bounds.is_empty() {
            Vec3::ZERO
        } else {
            point + Vec3::ZERO
        };
        point
            .to_array()
            .map(|number| number.to_string().parse::<f64>().ok())
    };
    let bones: HashSet<_> = model.skins.iter().flat_map(|skin| &skin.joints).collect();
    json!({
        "triangles": triangles,
        "vertices": vertices,
        "bbox_min": corner(bounds.min),
        "bbox_max": corner(bounds.max),
        "nodes": model.nodes.len(),
        "meshes": meshes.len(),
        "materials": materials.len(),
        "textures": images.len(),
        "bones": bones.len(),
        "animations": model.clips.len(),
        "clips": Vec::from_iter(model.clips.iter().map(|clip| &clip.name)),
    })
}

fn image_facts(image: &Image) -> Value {
    json!({
        "width": image.width,
        "height": image.height,
        "mips": image.mips,
        "faces": image.faces,
        "format": format!("{:?}", image.format),
    })
}

fn sound_facts(sound: &Sound) -> Value {
    json!({
        "channels": sound.channels(),
        "rate": sound.rate(),
        "frames": sound.frames(),
        "seconds": (f64::from(sound.duration()) * 1000.0).round() / 1000.0,
        "streamed": sound.is_streamed(),
    })
}

/// A line for each fact, and for each text of a list.
fn table(facts: &Value) -> String {
    let mut table = String::new();
    for (key, value) in facts.as_object().into_iter().flatten() {
        let lines = match value {
            Value::Array(items) if items.iter().all(Value::is_string) => &items[..],
            other => std::slice::from_ref(other),
        };
        for (index, line) in lines.iter().enumerate() {
            let text = line
                .as_str()
                .map_or_else(|| line.to_string(), str::to_owned);
            // Names come from the file, and must not steer the terminal.
            let text = text.replace(char::is_control, " ");
            table += &format!("{:<12}{text}\n", if index == 0 { key } else { "" });
        }
    }
    table
}
