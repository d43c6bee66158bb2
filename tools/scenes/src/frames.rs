//! Draws a scene offscreen and times its frames, as the Bevy program in `peers/bevy` does.

use std::{
    path::{Path, PathBuf},
    thread,
    time::Instant,
};

use anyhow::Context as _;
use camshaft::{assets::AssetSettings, bail, ensure, prelude::*};
use clap::{Arg, Command, value_parser};
use serde_json::json;

use crate::{Benchmark, formulas::Frame, milliseconds, options::Options, process, stage};

/// How many frames a scene may take to appear.
const PATIENCE: u32 = 100;

/// Sets up one frame of a scene.
pub trait Animation: FnMut(&mut Context, Frame) -> Result + 'static {}

impl<F: FnMut(&mut Context, Frame) -> Result + 'static> Animation for F {}

type Setup = dyn FnOnce(&mut Context, u32) -> Result<Box<dyn Animation>>;

/// Spawns the level file at a path. Returns its number of model instances, and its animation.
pub type LevelSetup = fn(&mut Context, &Path) -> Result<(u32, Box<dyn Animation>)>;

/// Makes benchmarks of scenes.
#[derive(Clone, Copy)]
pub struct Suite {
    /// When the program began.
    pub start: Instant,
}

impl Suite {
    /// `setup` fills the context with so many things, and gives a closure that sets up each frame.
    pub fn scene<A: Animation>(
        self,
        name: &'static str,
        about: &'static str,
        default_count: u32,
        setup: fn(&mut Context, u32) -> Result<A>,
    ) -> Benchmark {
        self.boxed_scene(
            name,
            about,
            default_count,
            Box::new(move |cx, count| Ok(Box::new(setup(cx, count)?))),
        )
    }

    fn boxed_scene(
        self,
        name: &'static str,
        about: &'static str,
        default_count: u32,
        setup: Box<Setup>,
    ) -> Benchmark {
        Benchmark::with_flags(name, about, Options::add_to, move |matches| {
            let options = &Options::read(matches);
            // A scene of one thing has no count to choose.
            let count = options.count.filter(|_| default_count > 1);
            let count = count.unwrap_or(default_count);
            let game = start_harness(App::new(name), options, |cx| {
                stage::prepare(cx);
                setup(cx, count)
            })?;
            self.measure(game, name, count, options)
        })
    }

    /// The benchmark `level --file FILE`, whose asset root is the directory `assets` beside `FILE`.
    pub fn create_level_benchmark(self, setup: LevelSetup) -> Benchmark {
        let add_flags = |command: Command| {
            let file = Arg::new("file").long("file").help("The level file");
            Options::add_to(command).arg(file.required(true).value_parser(value_parser!(PathBuf)))
        };
        let about = "A level of artists' models, at default quality";
        Benchmark::with_flags("level", about, add_flags, move |matches| {
            let options = &Options::read(matches);
            let file: &PathBuf = matches.get_one("file").context("--file is required")?;
            let app = App::new("level").assets(AssetSettings {
                root: std::path::absolute(file)?.with_file_name("assets"),
                ..AssetSettings::default()
            });
            let mut instance_count = 0;
            let game = start_harness(app, options, |cx| {
                let animation;
                (instance_count, animation) = setup(cx, file)?;
                Ok(animation)
            })?;
            self.measure(game, "level", instance_count, options)
        })
    }

    fn measure(self, mut game: Harness, name: &str, count: u32, options: &Options) -> Result {
        let first_frame = wait_for_scene(&mut game)? - self.start;
        game.time.set_paused(false);
        game.time_frames(options.warmup)?;

        let frames = options.frames;
        let (pipelines, cpu_before) = (game.stats.renderer.pipelines_built, process::cpu_time());
        let timing = game.time_frames(frames)?;
        let cpu = process::cpu_time() - cpu_before;

        let steady = game.stats.renderer.pipelines_built == pipelines;

        let picture = game.picture()?;
        if let Some(path) = &options.png {
            picture.save(path)?;
        }
        ensure!(coverage(&picture) > 0.0, "the last frame is blank");
        ensure!(steady, "pipelines were compiled during the timed frames");

        let gpu = game.gpu.as_ref().context("no GPU was started")?;
        let line = json!({
            "engine": concat!("camshaft ", env!("CARGO_PKG_VERSION")),
            "scene": name,
            "count": count,
            "size": format!("{}x{}", picture.width(), picture.height()),
            "frames": frames,
            "adapter": gpu.adapter,
            "backend": gpu.api.short_name(),
            "threads": thread::available_parallelism()?,
            "workers": rayon::current_num_threads(),
            "tuning": match (options.full_detail, options.no_occlusion) {
                (false, false) => "none",
                (true, false) => "full-detail",
                (false, true) => "no-occlusion",
                (true, true) => "full-detail,no-occlusion",
            },
            "mean_ms": milliseconds(timing.total / frames),
            "median_ms": milliseconds(timing.percentile(50)),
            "p99_ms": milliseconds(timing.percentile(99)),
            "gpu_wait_ms": milliseconds(timing.gpu_wait / frames),
            "cpu_ms": milliseconds(cpu / frames),
            "first_frame_ms": milliseconds(first_frame),
            "peak_rss_mib": process::peak_memory_kib() / 1024,
            "coverage": (coverage(&picture) * 1e4).round() / 1e4,
        });
        println!("{line}");
        if options.profile {
            game.graphics.measure = true;
            game.time_frames(30)?;
            eprintln!("{:?}", game.stats);
        }
        Ok(())
    }
}

/// Starts a scene with its clock paused.
fn start_harness(
    app: App,
    options: &Options,
    setup: impl FnOnce(&mut Context) -> Result<Box<dyn Animation>>,
) -> Result<Harness> {
    let (width, height) = options.size;
    Harness::with(app.size(width, height).validation(false), |cx| {
        if options.full_detail {
            cx.graphics.detail_error = 0.0;
        }
        cx.graphics.occlusion_culling &= !options.no_occlusion;
        cx.time.set_paused(true);
        Ok(Player {
            animation: setup(cx)?,
            frame: Frame(0),
        })
    })
}

/// Holds its scene at frame 0 for as long as the clock is paused.
struct Player {
    animation: Box<dyn Animation>,
    frame: Frame,
}

impl State for Player {
    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        self.frame.0 += u32::from(!cx.time.is_paused());
        (self.animation)(cx, self.frame)?;
        Ok(Next::Stay)
    }
}

/// When the GPU finished the first frame that is not blank and that the next two resemble.
fn wait_for_scene(game: &mut Harness) -> Result<Instant> {
    let mut first: Option<(Instant, Picture, u32)> = None;
    for _ in 0..PATIENCE {
        game.time_frames(1)?;
        let (finished, picture) = (Instant::now(), game.picture()?);
        match &mut first {
            Some((at, first, 1)) if resemble(first, &picture) => return Ok(*at),
            Some((_, first, confirmations)) if resemble(first, &picture) => *confirmations += 1,
            _ => first = (coverage(&picture) > 0.0).then_some((finished, picture, 0)),
        }
    }
    bail!("the scene was never drawn")
}

/// Whether at most one pixel in a thousand differs: ties in depth can fall either way.
fn resemble(a: &Picture, b: &Picture) -> bool {
    let pairs = a.pixels().iter().zip(b.pixels());
    pairs.filter(|(a, b)| a != b).count() <= a.pixels().len() / 1000
}

/// The share of pixels that are not the background.
fn coverage(picture: &Picture) -> f64 {
    let background = stage::BACKGROUND.to_bytes();
    let drawn =
        |pixel: &&[u8; 4]| (0..3).any(|channel| pixel[channel].abs_diff(background[channel]) > 2);
    picture.pixels().iter().filter(drawn).count() as f64 / picture.pixels().len() as f64
}
