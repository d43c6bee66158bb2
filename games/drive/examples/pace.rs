//! Times every frame of a whole game, offscreen at 1920 x 1080 with the default settings.
//!
//! The tests' courier plays to a win without drawing, and the recording is then replayed and drawn.

#[path = "../tests/drive/courier.rs"]
mod courier;

use std::time::Duration;

use camshaft::prelude::*;
use drive::{Loading, Profile, Start};

const SIXTIETH: Duration = Duration::from_nanos(16_666_667);
/// The frames that load the town and show the title.
const OPENING: u32 = 2;

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    let recording = folder.path().join("game.jsonl");
    let launch = |app: App, name: &str| -> Result<Harness> {
        let profile = Profile::in_folder(&folder.path().join(name));
        let mut game = Harness::with(app.size(1920, 1080), |cx| {
            Ok(Loading::new(cx, profile, Start::Title))
        })?;
        game.step(OPENING)?;
        Ok(game)
    };

    let mut game = launch(App::new("Played").record(&recording), "played")?;
    game.tap(Key::Enter).skip(1)?;
    courier::deliver(&mut game, usize::MAX, SIXTIETH)?;
    drop(game);

    let mut game = launch(App::new("Timed").replay(&recording), "timed")?;
    // As in a window, no frame waits for a shader or an upload.
    let timing = game.set_waits_for_assets(false).time_frames(u32::MAX)?;
    let late = timing.intervals.iter().filter(|&&frame| frame > SIXTIETH);
    println!(
        "{} frames: median {:.1?}, p99 {:.1?}, longest {:.1?}; {} took over 1/60 s; {:.0}% of the time was spent waiting for the GPU",
        timing.intervals.len(),
        timing.percentile(50),
        timing.percentile(99),
        timing.percentile(100),
        late.count(),
        100.0 * timing.gpu_wait.div_duration_f32(timing.total),
    );
    Ok(())
}
