//! Mixes moving voices offline. peers/kira does the same with kira's own spatial tracks.

use std::{f32::consts::TAU, time::Instant};

use camshaft::{
    audio::{Audio, AudioSettings},
    ensure,
    prelude::*,
};
use camshaft_scenes::{milliseconds, process::cpu_time};
use serde_json::json;

const SECONDS: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// How many emitters circle the listener. The first 256 each have a sound of their own.
    #[arg(long, default_value_t = 256)]
    count: usize,
    /// How many of them are mixed.
    #[arg(long, default_value_t = 256)]
    limit: usize,
    /// The sample rate of the sounds, in hertz.
    #[arg(long, default_value_t = 44_100)]
    rate: u32,
    /// The pitch of every voice.
    #[arg(long, default_value_t = 1.0)]
    pitch: f32,
    /// Whether the sounds have two channels.
    #[arg(long)]
    stereo: bool,
}

struct Orbit(usize);

/// Prints the time that a second of sound takes, on the game's thread and the mixer's together.
pub fn run(options: &Options) -> Result {
    let mut audio = Audio::new(AudioSettings {
        voice_limit: options.limit,
        offline: true,
    });
    let mut scene = Scene::new();
    scene.set_camera(Camera::default());
    let tone = |hertz| {
        let rate = options.rate;
        let samples = (0..rate).map(|i| 0.01 * (TAU * hertz as f32 * i as f32 / rate as f32).sin());
        Handle::new(match options.stereo {
            true => Sound::stereo(rate, &samples.map(|sample| [sample; 2]).collect::<Vec<_>>()),
            false => Sound::mono(rate, samples.collect()),
        })
    };
    let sounds: Vec<_> = (200..200 + options.count.min(256)).map(tone).collect();
    for (voice, sound) in (0..options.count).zip(sounds.iter().cycle()) {
        scene.spawn((
            SoundEmitter::looping(sound).with_pitch(options.pitch),
            Orbit(voice),
        ));
    }

    let mut best_ms = f64::MAX;
    let cpu_start = cpu_time();
    for second in 0..SECONDS {
        audio.start_recording();
        let start = Instant::now();
        for frame in second * 60..(second + 1) * 60 {
            for (transform, &Orbit(voice)) in scene.query_mut::<(&mut Transform, &Orbit)>() {
                let (sin, cos) = (voice as f32 + frame as f32 / 60.0).sin_cos();
                let radius = (5 + voice % 32) as f32;
                transform.position = vec3(cos * radius + 3.0, 0.0, sin * radius);
            }
            audio.update(&mut scene, 1.0 / 60.0);
        }
        best_ms = best_ms.min(milliseconds(start.elapsed()));
        let heard = audio.take_recording();
        ensure!(
            heard.iter().any(|frame| frame[0] != 0.0),
            "nothing was mixed"
        );
    }
    let cpu_ms = milliseconds(cpu_time() - cpu_start) / SECONDS as f64;
    let line = json!({"engine": "camshaft", "voices": options.count, "ms_per_second": best_ms, "cpu_ms_per_second": cpu_ms});
    println!("{line}");
    Ok(())
}
