//! `kira-peer [VOICES [RATE [PITCH]]]`: the voices of `camshaft-bench voices`, each on a spatial
//! track, as kira's manual teaches. Prints the same JSON line. kira has no Doppler shift and no
//! anti-aliasing filter, so it does less. Its sounds always have two channels.

use std::{env, error::Error, f32::consts::TAU, fs, time::Instant};

use kira::{
    AudioManager, AudioManagerSettings, Capacities, Frame, Tween,
    backend::mock::{MockBackend, MockBackendSettings},
    sound::static_sound::{StaticSoundData, StaticSoundSettings},
    track::SpatialTrackBuilder,
};

const SECONDS: usize = 5;
const BLOCK: usize = 160;

fn main() -> Result<(), Box<dyn Error>> {
    let voices = env::args().nth(1).map_or(Ok(256), |text| text.parse())?;
    let rate: u32 = env::args().nth(2).map_or(Ok(44_100), |text| text.parse())?;
    let pitch: f64 = env::args().nth(3).map_or(Ok(1.0), |text| text.parse())?;
    let settings = AudioManagerSettings::<MockBackend> {
        capacities: Capacities {
            sub_track_capacity: voices,
            ..Capacities::default()
        },
        internal_buffer_size: BLOCK,
        backend_settings: MockBackendSettings {
            sample_rate: 48_000,
        },
        ..AudioManagerSettings::default()
    };
    let mut manager = AudioManager::new(settings).map_err(|()| "no mixer")?;
    let listener = manager.add_listener([0.0f32; 3], [0.0f32, 0.0, 0.0, 1.0])?;
    let mut tracks = Vec::new();
    for voice in 0..voices {
        let hertz = (200 + voice) as f32;
        let wave = |i| Frame::from_mono(0.01 * (TAU * hertz * i as f32 / rate as f32).sin());
        let mut track =
            manager.add_spatial_sub_track(&listener, [0.0f32; 3], SpatialTrackBuilder::new())?;
        track.play(StaticSoundData {
            sample_rate: rate,
            frames: (0..rate).map(wave).collect(),
            settings: StaticSoundSettings::new()
                .loop_region(..)
                .playback_rate(pitch),
            slice: None,
        })?;
        tracks.push(track);
    }

    let mut best_ms = f64::MAX;
    let cpu_start_ms = read_cpu_milliseconds();
    for second in 0..SECONDS {
        let start = Instant::now();
        for frame in second * 60..(second + 1) * 60 {
            for (voice, track) in tracks.iter_mut().enumerate() {
                let (sin, cos) = (voice as f32 + frame as f32 / 60.0).sin_cos();
                let radius = (5 + voice % 32) as f32;
                track.set_position([cos * radius + 3.0, 0.0, sin * radius], Tween::default());
            }
            manager.backend_mut().on_start_processing();
            (0..800 / BLOCK).for_each(|_| manager.backend_mut().process());
        }
        best_ms = best_ms.min(start.elapsed().as_secs_f64() * 1e3);
    }
    let cpu_ms = (read_cpu_milliseconds() - cpu_start_ms) / SECONDS as f64;
    println!(
        r#"{{"engine":"kira","voices":{voices},"ms_per_second":{best_ms:.2},"cpu_ms_per_second":{cpu_ms:.2}}}"#
    );
    Ok(())
}

/// Returns the main thread's CPU time on Linux, and 0 on other systems.
fn read_cpu_milliseconds() -> f64 {
    let schedstat = fs::read_to_string("/proc/self/schedstat").unwrap_or_default();
    let nanoseconds = schedstat
        .split(' ')
        .next()
        .and_then(|field| field.parse::<f64>().ok());
    nanoseconds.unwrap_or(0.0) / 1e6
}
