//! Saves and loads a large scene. peers/bevy-save does the same with Bevy.

use std::{fs, time::Instant};

use camshaft::{SceneFormat, ensure, prelude::*, save::Format};
use camshaft_scenes::milliseconds;
use serde::{Deserialize, Serialize};
use serde_json::json;

const ROUNDS: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// How many objects the scene has.
    #[arg(long, default_value_t = 100_000)]
    count: usize,
    /// Save as JSON rather than binary.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Health {
    current: f32,
    max: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Target(Entity);

/// Groups of ten: a named parent that targets the parent before it, and nine children.
fn build(objects: usize, assets: &Assets) -> Result<Scene> {
    let model = |index| assets.add_named(&format!("models/prop{index}.glb"), Model::default());
    let models: Vec<_> = (0..16).map(model).collect();
    let mut scene = Scene::new();
    let mut parent = None;
    for index in 0..objects {
        let x = index as f32;
        let object = scene.spawn((
            Transform::at(x * 0.37, x.sin(), x * -0.11).with_rotation(Quat::from_rotation_y(x)),
            models[index % 16].clone(),
            Health {
                current: x * 0.01,
                max: index as u32,
            },
        ));
        if index % 10 == 0 {
            let target = Target(parent.replace(object).unwrap_or(object));
            scene.add_all(object, (Name::new(format!("group {index}")), target))?;
        } else {
            scene.set_parent(object, parent)?;
        }
    }
    Ok(scene)
}

/// Prints the best of a few rounds. Saving replaces an earlier save,
/// so it includes checking and keeping that one, and syncing both.
pub fn run(options: &Options) -> Result {
    let assets = Assets::default();
    let scene = build(options.count, &assets)?;
    let mut scene_format = SceneFormat::default();
    scene_format
        .register::<Health>("Health")
        .register::<Target>("Target");
    let folder = tempfile::tempdir()?;
    let since = |start: Instant| milliseconds(start.elapsed());

    let format = if options.json {
        Format::Json
    } else {
        Format::Binary
    };
    let saves = Saves::in_folder(folder.path()).format(format);
    saves.save("scene", &scene_format.capture(&scene)?)?;
    let [mut capture_ms, mut save_ms, mut load_ms] = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let saved = scene_format.capture(&scene)?;
        capture_ms = capture_ms.min(since(start));
        saves
            .save_in_background("scene", saved, Metadata::default())
            .wait()?;
        save_ms = save_ms.min(since(start));

        let start = Instant::now();
        let mut loaded = Scene::new();
        scene_format.restore(&saves.load("scene")?.data, &mut loaded, &assets)?;
        load_ms = load_ms.min(since(start));
        ensure!(loaded.query::<&Health>().count() == options.count);
    }
    let line = json!({
        "engine": "camshaft",
        "format": format,
        "objects": options.count,
        "capture_ms": capture_ms,
        "save_ms": save_ms,
        "load_ms": load_ms,
        "bytes": fs::metadata(saves.path("scene"))?.len(),
    });
    println!("{line}");
    Ok(())
}
