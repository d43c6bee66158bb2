//! The time and memory that loading a model takes, beside a peer's.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context as _, ensure};
use camshaft::{assets::AssetSettings, prelude::*};
use camshaft_scenes::{milliseconds, process};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::{self, Format};

#[derive(clap::Args)]
pub struct Options {
    /// The size of the generated model.
    #[arg(long, default_value_t = 100_000)]
    triangles: u32,
    /// The formats to write it in [default: all].
    #[arg(long, value_delimiter = ',')]
    formats: Vec<Format>,
    /// Loads of each file, of which the quickest counts.
    #[arg(long, default_value_t = 5)]
    runs: u32,
    /// A program to compare with, built from peers/assimp/load.c.
    #[arg(long)]
    peer: Option<PathBuf>,
    /// Write the files to this folder, and leave them there.
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Load this one file, and print JSON as the peer does.
    #[arg(long, exclusive = true)]
    file: Option<PathBuf>,
}

/// One load, in a process of its own so that its peak memory can be read.
#[derive(Serialize, Deserialize)]
struct Measure {
    seconds: f64,
    triangles: usize,
    /// 0 where the system does not say.
    peak_kib: u64,
}

pub fn run(options: &Options) -> Result {
    if let Some(file) = &options.file {
        println!("{}", serde_json::to_string(&load(file)?)?);
        return Ok(());
    }
    let mesh = files::ground(options.triangles, 0.0);
    let formats = if options.formats.is_empty() {
        Format::value_variants()
    } else {
        &options.formats
    };
    for &format in formats {
        let folder = tempfile::tempdir()?;
        let folder = options.keep.as_deref().unwrap_or(folder.path());
        let file = files::write(&mesh, format, &folder.join(format!("{format:?}")), None)?;
        let mut programs = vec![Command::new(env::current_exe()?)];
        programs[0].args(["load", "--file"]);
        programs.extend(options.peer.iter().map(Command::new));
        let mut line = json!({"format": format!("{format:?}"), "triangles": mesh.triangle_count()});
        for (program, name) in programs.iter_mut().zip(["camshaft", "peer"]) {
            let Measure {
                seconds,
                triangles,
                peak_kib,
            } = quickest(program.arg(&file), options.runs)?;
            ensure!(
                triangles == mesh.triangle_count(),
                "{name} read {triangles} triangles"
            );
            line[format!("{name}_ms")] = milliseconds(Duration::from_secs_f64(seconds)).into();
            line[format!("{name}_peak_mib")] = (peak_kib >> 10).into();
        }
        println!("{line}");
    }
    Ok(())
}

fn quickest(program: &mut Command, runs: u32) -> Result<Measure> {
    let mut measures = Vec::new();
    for _ in 0..runs {
        let output = program.output().with_context(|| format!("{program:?}"))?;
        ensure!(
            output.status.success(),
            "{program:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        measures.push(serde_json::from_slice::<Measure>(&output.stdout)?);
    }
    measures
        .into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .context("--runs is 0")
}

fn load(file: &Path) -> Result<Measure> {
    let file = std::path::absolute(file)?;
    let root = file.parent().context("the file has no folder")?.into();
    let start = Instant::now();
    let mut assets = Assets::new(AssetSettings {
        root,
        hot_reload: false,
    });
    camshaft_import::register(&mut assets);
    let model = assets.load_now::<Model>(&file)?.get().unwrap_or_default();
    let seconds = start.elapsed().as_secs_f64();

    let meshes = model
        .placed_parts()
        .into_iter()
        .filter_map(|(_, part)| part.mesh.get());
    Ok(Measure {
        seconds,
        triangles: meshes.map(|mesh| mesh.triangle_count()).sum(),
        peak_kib: process::peak_memory_kib(),
    })
}
