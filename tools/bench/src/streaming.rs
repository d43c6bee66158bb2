//! How long frames get while models and textures stream into a running scene.

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::Context as _;
use camshaft::{
    Timing,
    assets::{AssetSettings, LoadGroup},
    ensure,
    prelude::*,
};
use camshaft_scenes::{milliseconds, stage};
use serde_json::json;

use crate::files::{self, Format};

const TILE_TRIANGLES: u32 = 100_000;
const TILE_SPACING: f32 = 11.0;
const TEXTURE_SIDE: u32 = 2048;
/// The frames that are timed between looks at the picture.
const STRETCH: u32 = 120;
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Options {
    /// How much to stream, as files.
    #[arg(long, default_value_t = 500)]
    megabytes: u64,
    /// The frame rate to hold, as a display would. With 0, frames run as fast as they can.
    #[arg(long, default_value_t = 60)]
    fps: u32,
    /// The picture's height in pixels.
    #[arg(long, default_value_t = 1080)]
    height: u32,
}

pub fn run(options: &Options) -> Result {
    let folder = tempfile::tempdir()?;
    let (mut tiles, mut bytes) = (0, 0);
    // The first tile is on show from the start, so that there is a usual frame to compare with.
    write_tile(folder.path(), 0)?;
    while bytes < options.megabytes * 1_000_000 {
        tiles += 1;
        bytes += write_tile(folder.path(), tiles)?;
    }
    let columns = (tiles + 1_u32).isqrt() + 1;
    let places = Vec::from_iter((0..=tiles).map(|tile| {
        let cell =
            vec2((tile % columns) as f32, (tile / columns) as f32) - (columns - 1) as f32 / 2.0;
        vec3(cell.x, 0.0, cell.y) * TILE_SPACING
    }));

    let settings = AssetSettings {
        root: folder.path().into(),
        hot_reload: false,
    };
    let app = App::new("streaming").size(options.height * 16 / 9, options.height);
    let mut game = Harness::with(app.validation(false).assets(settings), |cx| {
        stage::prepare(cx);
        stage::look_from(cx, vec3(0.0, 1.1, 0.1) * columns as f32 * TILE_SPACING);
        cx.scene.spawn((
            cx.assets.load::<Model>("0.glb"),
            Transform::from_position(places[0]),
        ));
        let period = Duration::from_secs(1)
            .checked_div(options.fps)
            .unwrap_or_default();
        Ok(Pacer {
            period,
            due: Instant::now(),
        })
    })?;
    game.step(10)?;
    game.set_waits_for_assets(false);
    let before = game.time_frames(STRETCH)?;

    let (start, mut group, mut during) = (Instant::now(), LoadGroup::default(), Timing::default());
    for (tile, &place) in places.iter().enumerate().skip(1) {
        let model = group.add(game.assets.load::<Model>(format!("{tile}.glb")));
        game.scene.spawn((model, Transform::from_position(place)));
    }
    while !(group.is_finished() && all_are_textured(&mut game, &places)?) {
        ensure!(
            start.elapsed() < PATIENCE,
            "some tiles were never drawn: {:?}",
            group.errors()
        );
        during
            .intervals
            .extend(game.time_frames(STRETCH)?.intervals);
    }
    let seconds = start.elapsed().as_secs_f32();
    let after = game.time_frames(STRETCH)?;

    // The scene grows as it streams, so its usual frame is that of the whole scene.
    let (usual, longest) = (after.percentile(50), during.percentile(100));
    let gpu = game.gpu.as_ref().context("no GPU was started")?;
    let line = json!({
        "scene": "streaming",
        "adapter": gpu.adapter,
        "backend": gpu.api.short_name(),
        "megabytes": bytes / 1_000_000,
        "models": tiles,
        "fps": options.fps,
        "seconds": seconds,
        "frames": during.intervals.len(),
        "before_ms": milliseconds(before.percentile(50)),
        "usual_ms": milliseconds(usual),
        "longest_idle_ms": milliseconds(after.percentile(100)),
        "p99_ms": milliseconds(during.percentile(99)),
        "longest_ms": milliseconds(longest),
        "longest_over_usual": longest.div_duration_f32(usual),
    });
    println!("{line}");
    Ok(())
}

/// Writes a model with a green texture of its own, and gives the bytes written. Of every four
/// textures one is a plain TGA, whose mipmaps must be made, and three are BC1 with theirs.
fn write_tile(folder: &Path, tile: u32) -> Result<u64> {
    let (name, bytes) = if tile.is_multiple_of(4) {
        let [low, high, ..] = TEXTURE_SIDE.to_le_bytes();
        let header = [
            0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, low, high, low, high, 24, 0,
        ];
        let pixels = [0, 200, 0].repeat(TEXTURE_SIDE.pow(2) as usize);
        (format!("{tile}.tga"), [&header[..], &pixels].concat())
    } else {
        let (mut header, mips) = ([0; 32], TEXTURE_SIDE.ilog2() + 1);
        let [magic, format] = [*b"DDS ", *b"DXT1"].map(u32::from_le_bytes);
        header[..8].copy_from_slice(&[
            magic,
            124,
            0x2_1007,
            TEXTURE_SIDE,
            TEXTURE_SIDE,
            0,
            0,
            mips,
        ]);
        header[19..22].copy_from_slice(&[32, 4, format]);
        let blocks: u32 = (0..mips)
            .map(|level| (TEXTURE_SIDE >> level).div_ceil(4).pow(2))
            .sum();
        let pixels = [0x40, 0x06, 0, 0, 0, 0, 0, 0].repeat(blocks as usize);
        (
            format!("{tile}.dds"),
            [bytemuck::cast_slice(&header), &pixels[..]].concat(),
        )
    };
    fs::write(folder.join(&name), &bytes)?;
    let mesh = files::ground(TILE_TRIANGLES, tile as f32);
    let model = files::write(
        &mesh,
        Format::Glb,
        &folder.join(tile.to_string()),
        Some(&name),
    )?;
    Ok(bytes.len() as u64 + model.metadata()?.len())
}

fn all_are_textured(game: &mut Harness, places: &[Vec3]) -> Result<bool> {
    let picture = game.picture()?;
    let mut points = places
        .iter()
        .map(|&place| game.scene.world_to_screen(place));
    Ok(points.all(|point| {
        point.is_some_and(|point| {
            let [red, green, ..] = picture.pixel(point.x as u32, point.y as u32);
            green.saturating_sub(red) > 60
        })
    }))
}

/// Stands in for the display's wait.
struct Pacer {
    period: Duration,
    due: Instant,
}

impl State for Pacer {
    fn update(&mut self, _: &mut Context) -> Result<Next> {
        self.due = (self.due + self.period).max(Instant::now());
        thread::sleep(self.due.saturating_duration_since(Instant::now()));
        Ok(Next::Stay)
    }
}
