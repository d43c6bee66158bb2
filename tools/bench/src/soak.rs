//! Does everything to a game at random for a long time, and fails if its memory grows.
//!
//! The run is eight laps. Each follows the same plan of what happens when, so that it needs the same
//! memory, but with new input, text, colours and sizes, so that a cache without a bound shows. A lost
//! device frees all that the renderer holds and would hide its leaks, so only the first four laps lose it.

mod events;
mod files;
mod heap;
mod memory;
mod objects;
mod screens;

use std::time::Instant;

use anyhow::Context as _;
use camshaft::{assets::AssetSettings, ensure, prelude::*};
use fastrand::Rng;
use serde_json::json;

use self::{files::Files, memory::Lap, objects::Objects, screens::Screens};

const LAPS: u32 = 8;
const FRAMES_BETWEEN_LOSSES: u32 = 1000;
/// Frames that run back to back, with the game ahead of the renderer, between two disturbances.
const TURN: u32 = 2;

#[derive(clap::Args)]
pub struct Options {
    /// How many frames to run.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(i64::from(LAPS * TURN)..))]
    frames: u32,
    /// Decides all that is random.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draws only one turn in so many, for a software adapter. The renderer still takes in every frame.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    draw_every: u32,
    /// The widest that the window gets.
    #[arg(long, default_value_t = 1280, value_parser = clap::value_parser!(u32).range(16..=4096))]
    width: u32,
    /// Keeps an image in every turn, to show that the run then fails.
    #[arg(long)]
    leak: bool,
}

/// The two sources of chance.
struct Dice {
    /// What happens and when. It starts again in each lap.
    plan: Rng,
    /// The details, which never repeat.
    detail: Rng,
}

struct Soak<'a> {
    options: &'a Options,
    game: Harness,
    dice: Dice,
    files: Files,
    objects: Objects,
    screens: Screens,
    leaked: Vec<Handle<Image>>,
    resizes: u32,
    losses: u32,
}

/// Prints what was done and each lap's memory.
pub fn run(options: &Options) -> Result {
    heap::start_counting();
    let (start, folder, screens) = (
        Instant::now(),
        tempfile::tempdir()?,
        Screens::new(options.frames / LAPS),
    );
    let mut game = Harness::with(
        App::new("Soak").size(options.width, options.width / 2),
        |_| Ok(screens.first()),
    )?;
    // An offscreen game neither watches files nor streams them in, and this one must do both.
    let root = folder.path().into();
    game.assets = game.assets.with_settings(AssetSettings {
        root,
        hot_reload: true,
    });
    game.set_waits_for_assets(false).graphics.measure = true;
    // The soak breaks asset files on purpose.
    game.allow_errors("");
    // The overlay takes memory, so it is the plan that shows it.
    game.profiler.key = None;
    let files = Files::new(&game.assets)?;
    let mut soak = Soak {
        options,
        dice: Dice {
            plan: Rng::with_seed(0),
            detail: Rng::with_seed(!options.seed),
        },
        objects: Objects::new(&mut game, &files),
        game,
        files,
        screens,
        leaked: Vec::new(),
        resizes: 0,
        losses: 0,
    };
    let laps = (0..LAPS)
        .map(|lap| soak.lap(lap))
        .collect::<Result<Vec<_>>>()?;
    let (losing, steady) = laps.split_at(laps.len() / 2);
    let gpu = soak.game.gpu.as_ref().context("no GPU was opened")?;
    // A software driver compiles all shaders anew for each device, in this process's own memory, which
    // takes more laps than these to settle.
    let mut faults = memory::faults(losing, "across lost devices", !gpu.software);
    faults.extend(memory::faults(steady, "on one device", true));
    let line = json!({
        "engine": "camshaft",
        "adapter": gpu.adapter,
        "frames": soak.game.time.frame(),
        "seconds": start.elapsed().as_secs(),
        "spawns": soak.objects.spawns,
        "reloads": soak.files.reloads(),
        "resizes": soak.resizes,
        "state_changes": soak.screens.changes(),
        "lost_devices": soak.losses,
        "mean_kib_by_lap": memory::table(&laps),
    });
    println!("{line}");
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

impl Soak<'_> {
    fn lap(&mut self, lap: u32) -> Result<Lap> {
        self.dice.plan.seed(self.options.seed);
        self.objects.despawn_all(&mut self.game.scene);
        self.screens.start_over();
        self.resize(lap);
        self.restyle();

        let mut memory = Lap::default();
        for turn in 0..self.options.frames.div_ceil(LAPS * TURN) {
            if lap < LAPS / 2 && (turn * TURN).is_multiple_of(FRAMES_BETWEEN_LOSSES) {
                self.game.lose_device()?;
                self.losses += 1;
            }
            self.disturb(lap)?;
            match turn % self.options.draw_every {
                0 => self.game.step(TURN)?,
                _ => self.game.skip(TURN)?,
            }
            memory.sample(&self.game.stats);
        }
        eprintln!(
            "lap {} of {LAPS}: {}",
            lap + 1,
            memory::table(std::slice::from_ref(&memory))
        );
        Ok(memory)
    }

    fn disturb(&mut self, lap: u32) -> Result {
        for _ in 0..self.dice.detail.u8(..6) {
            self.game.send(events::random(&mut self.dice.detail));
        }
        self.objects.churn(&mut self.game, &mut self.dice)?;
        match self.dice.plan.u8(..60) {
            0 | 1 => self.resize(lap),
            2 => self.restyle(),
            3 => self.game.window.request_picture(),
            // Minimises it until the next resize.
            4 if self.dice.plan.u8(..4) == 0 => _ = self.game.resize(0, 0),
            5..9 => self.screens.change(&mut self.dice.plan),
            9..13 => self.files.save_one(&mut self.dice.detail)?,
            _ => {}
        }
        if self.options.leak {
            let image = self
                .game
                .assets
                .add(Image::rgba(256, 256, vec![0; 256 * 256 * 4]));
            self.leaked.push(image);
        }
        Ok(())
    }

    fn resize(&mut self, lap: u32) {
        let plan = &mut self.dice.plan;
        // The sizes differ a little from lap to lap, but their areas hardly do.
        let width = plan.u32(1..=self.options.width) ^ lap;
        let height = plan.u32(1..=self.options.width / 2);
        let scale = [1.0, 1.25, 2.0][plan.usize(..3)];
        self.game
            .resize(width.max(1), height)
            .set_scale_factor(scale);
        self.resizes += 1;
    }

    fn restyle(&mut self) {
        let (plan, cx) = (&mut self.dice.plan, &mut *self.game);
        cx.graphics
            .set_quality([Quality::Low, Quality::Medium, Quality::High][plan.usize(..3)]);
        cx.profiler.visible = plan.bool();
        cx.graphics.render_scale = [0.5, 1.0, 1.0][plan.usize(..3)];
        cx.scene.environment.bloom = plan.bool().then(Bloom::default);
        cx.scene.environment.sun.direction = vec3(plan.f32() - 0.5, plan.f32() - 0.9, 0.3);
        let (eye, target) = (vec3(0.0, 6.0, 14.0), self.objects.ground);
        let cameras = [
            Camera::free().placed(eye, Vec3::ZERO),
            Camera::third_person(target, 12.0),
            Camera::first_person(target, eye),
        ];
        cx.scene.set_camera(cameras[plan.usize(..3)].clone());
    }
}
