//! Runs scenes on Bevy and on Camshaft in turn, and prints a table.

use std::{
    env,
    hint::black_box,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::Context as _;
use camshaft::{Timing, ensure, prelude::*};
use camshaft_scenes::formulas::spread;
use serde_json::Value;

const SYNTHETIC_SCENES: [&str; 8] = [
    "swarm", "traffic", "churn", "sprites", "city", "hello", "crowd", "lamps",
];
/// The files `levels/NAME.json` of the corpus.
const CORPUS_LEVELS: [&str; 4] = ["room", "dungeon", "forest", "harbor"];
/// Bevy's candidate switches for a level. Deferred shading is absent because it excludes MSAA.
const LEVEL_TUNINGS: [&str; 6] = [
    "all-cores",
    "all-cores,no-bindless",
    "all-cores,no-bindless,direct",
    "all-cores,no-bindless,prepass",
    "all-cores,no-bindless,occlusion",
    "all-cores,no-bindless,occlusion,shadow-occlusion,gpu-cull",
];

#[derive(clap::Args)]
pub struct Options {
    /// The program built from peers/bevy.
    bevy: PathBuf,
    /// Scene names and level files (*.json). The default is the levels of CAMSHAFT_CORPUS and every
    /// synthetic scene.
    scenes: Vec<String>,
    /// Bevy's switches for levels. If there are several, a short run of each selects the fastest.
    #[arg(long = "tuning", default_values = LEVEL_TUNINGS)]
    tunings: Vec<String>,
    /// Where the last frames are kept.
    #[arg(long, default_value = "target/compare")]
    pictures: PathBuf,
    /// Flags for both programs.
    #[arg(last = true)]
    flags: Vec<String>,
}

fn list_default_scenes() -> Result<Vec<String>> {
    let corpus = env::var("CAMSHAFT_CORPUS")
        .context("set CAMSHAFT_CORPUS for the default levels, or name the scenes to run")?;
    let levels = CORPUS_LEVELS.map(|name| format!("{corpus}/levels/{name}.json"));
    Ok([&levels[..], &SYNTHETIC_SCENES.map(String::from)].concat())
}

pub fn run(options: &Options) -> Result {
    let scenes = match &options.scenes[..] {
        [] => list_default_scenes()?,
        scenes => scenes.to_vec(),
    };
    std::fs::create_dir_all(&options.pictures)
        .with_context(|| format!("cannot make {}", options.pictures.display()))?;
    println!(
        "| Scene | Bevy, ms | Camshaft, ms | Speed-up | p99 / median | That of fixed work | First frame, ms | Peak memory, MiB | Picture |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for scene in &scenes {
        let is_level = scene.ends_with(".json");
        let mut arguments = if is_level {
            vec!["level", "--file", scene]
        } else {
            vec![scene.as_str()]
        };
        arguments.extend(options.flags.iter().map(String::as_str));
        let mut bevy_arguments = arguments.clone();
        if is_level {
            bevy_arguments.extend(["--tune", select_fastest_tuning(options, &arguments)?]);
        }
        let scene = Path::new(scene).file_stem().unwrap_or_default().display();
        let measure_engine = |program: &Path, engine: &str, arguments: &[&str]| -> Result<_> {
            let png = options.pictures.join(format!("{scene}-{engine}.png"));
            let line = run_program(Command::new(program).args(arguments).arg("--png").arg(&png))?;
            Ok((line, Picture::load(png)?))
        };
        let (theirs, their_picture) = measure_engine(&options.bevy, "bevy", &bevy_arguments)?;
        let (ours, our_picture) = measure_engine(&env::current_exe()?, "camshaft", &arguments)?;
        let both =
            |field: &str| [&theirs, &ours].map(|line| line[field].as_f64().unwrap_or(f64::NAN));
        let [mean, median, p99, first, memory] = [
            "mean_ms",
            "median_ms",
            "p99_ms",
            "first_frame_ms",
            "peak_rss_mib",
        ]
        .map(both);
        println!(
            "| {scene} | {:.2} | {:.2} | {:.1}x | {:.2} against {:.2} | {:.2} | {:.0} against {:.0} | {:.0} against {:.0} | {:.1}% |",
            mean[0],
            mean[1],
            mean[0] / mean[1],
            p99[1] / median[1],
            p99[0] / median[0],
            machine_spread(),
            first[1],
            first[0],
            memory[1],
            memory[0],
            100.0 * shrunk_difference(&their_picture, &our_picture),
        );
    }
    Ok(())
}

/// The p99 over the median of a few milliseconds of arithmetic that never changes: the machine's own
/// unevenness, which no frame that the CPU limits can avoid.
fn machine_spread() -> f32 {
    let mut timing = Timing::default();
    for _ in 0..300 {
        let start = Instant::now();
        (0..1 << 20).for_each(|index| _ = black_box(spread(black_box(index))));
        timing.intervals.push(start.elapsed());
    }
    timing
        .percentile(99)
        .div_duration_f32(timing.percentile(50))
}

/// Returns the entry of `options.tunings` with the shortest frames. One that fails is skipped.
fn select_fastest_tuning<'a>(options: &'a Options, arguments: &[&str]) -> Result<&'a str> {
    if let [only_tuning] = &options.tunings[..] {
        return Ok(only_tuning);
    }
    let frame_times = options.tunings.iter().filter_map(|tuning| {
        let mut command = Command::new(&options.bevy);
        command.args(arguments);
        command.args(["--frames", "20", "--warmup", "5", "--tune", tuning]);
        Some((run_program(&mut command).ok()?["mean_ms"].as_f64()?, tuning))
    });
    let fastest = frame_times.min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(fastest.context("Bevy failed with every tuning")?.1)
}

/// Returns the program's line of JSON, and copies it to standard error.
fn run_program(command: &mut Command) -> Result<Value> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    let line: Value = serde_json::from_slice(&output.stdout)?;
    eprintln!("{line}");
    Ok(line)
}

/// The root mean square difference, from 0 to 1, at a quarter of the width and height.
fn shrunk_difference(a: &Picture, b: &Picture) -> f64 {
    let (columns, rows) = (a.width() / 4, a.height() / 4);
    let block = |picture: &Picture, index: u32, channel: usize| {
        let (x, y) = (index % columns * 4, index / columns * 4);
        (0..16)
            .map(|at| f64::from(picture.pixel(x + at % 4, y + at / 4)[channel]))
            .sum::<f64>()
            / (16.0 * 255.0)
    };
    let squares = (0..columns * rows).flat_map(|index| {
        (0..3).map(move |channel| (block(a, index, channel) - block(b, index, channel)).powi(2))
    });
    (squares.sum::<f64>() / f64::from(columns * rows * 3)).sqrt()
}
