//! The CPU time that sound occlusion adds to a frame, in a field of walls.

use camshaft::prelude::*;
use camshaft_scenes::{milliseconds, process::cpu_time};
use serde_json::json;

const FRAME_COUNT: u32 = 3000;

#[derive(clap::Args)]
pub struct Options {
    /// How many emitters are within reach of the listener.
    #[arg(long, default_value_t = 256)]
    emitters: usize,
    /// How many static walls stand among them.
    #[arg(long, default_value_t = 1000)]
    walls: usize,
}

pub fn run(options: &Options) -> Result {
    // One voice is mixed, so that the mixer's time does not hide the ray casts.
    let app = App::new("occlusion").size(1, 1).voice_limit(1);
    let mut game = Harness::with(app, |cx| {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut generate_transform = || {
            let [x, z] = [(); 2].map(|()| 120.0 * rng.f32() - 60.0);
            Transform::at(x, 0.0, z).with_euler(rng.f32() * std::f32::consts::PI, 0.0, 0.0)
        };
        let sound = cx.assets.add(Sound::from_fn(1.0, |_| 0.1));
        for _ in 0..options.emitters {
            cx.scene
                .spawn((generate_transform(), SoundEmitter::looping(&sound)));
        }
        for _ in 0..options.walls {
            cx.scene
                .spawn((generate_transform(), Collider::cuboid(4.0, 6.0, 0.3)));
        }
        Ok(())
    })?;
    let mut measure_frame_ms = |enabled| -> Result<f64> {
        game.audio.occlusion.enabled = enabled;
        game.skip(10)?;
        let start = cpu_time();
        game.skip(FRAME_COUNT)?;
        Ok(milliseconds((cpu_time() - start) / FRAME_COUNT))
    };
    let line = json!({
        "emitters": options.emitters,
        "walls": options.walls,
        "frame_cpu_ms_disabled": measure_frame_ms(false)?,
        "frame_cpu_ms_enabled": measure_frame_ms(true)?,
    });
    println!("{line}");
    Ok(())
}
