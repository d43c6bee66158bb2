//! Tests of `camshaft-audio` through its public interface, on the samples that it mixes.

mod buses;
#[cfg(target_os = "linux")]
mod device;
mod files;
mod occlusion;
mod playback;
mod resampling;
mod reverb_zones;
mod spatial;

use std::f64::consts::TAU;

use camshaft_assets::Handle;
use camshaft_audio::{Audio, AudioSettings, MIX_RATE, Sound};
use camshaft_math::Vec2;
use camshaft_scene::Scene;

const STEP: f32 = 1.0 / 60.0;
/// Mixed frames in one game frame.
const FRAME: usize = 800;
/// What each side gets of a mono sound in the middle.
const CENTER: f32 = std::f32::consts::FRAC_1_SQRT_2;

type Frames = [[f32; 2]];

/// A game with nothing but sound.
struct Stage {
    audio: Audio,
    scene: Scene,
}

impl Stage {
    fn new() -> Self {
        Self::with_limit(256)
    }

    fn with_limit(voice_limit: usize) -> Self {
        Self {
            audio: Audio::new(AudioSettings {
                voice_limit,
                offline: true,
            }),
            scene: Scene::new(),
        }
    }

    /// What is heard in so many game frames.
    fn run(&mut self, frames: usize) -> Vec<[f32; 2]> {
        self.run_with(frames, |_| {})
    }

    fn run_with(&mut self, frames: usize, mut update: impl FnMut(&mut Scene)) -> Vec<[f32; 2]> {
        self.audio.start_recording();
        for _ in 0..frames {
            update(&mut self.scene);
            self.audio.update(&mut self.scene, STEP);
        }
        self.audio.take_recording()
    }

    /// The last frame, once changes have taken hold.
    fn level(&mut self) -> [f32; 2] {
        *self.run(3).last().unwrap()
    }
}

fn sine(hertz: f64, rate: u32, frame: usize) -> f32 {
    0.5 * (TAU * hertz * frame as f64 / f64::from(rate)).sin() as f32
}

/// A tenth of a second, which loops without a seam if `hertz` is a multiple of ten.
fn tone(hertz: f64) -> Handle<Sound> {
    let samples = (0..4410).map(|frame| sine(hertz, 44_100, frame));
    Handle::new(Sound::mono(44_100, samples.collect()))
}

/// A second of one value, so that each mixed sample shows the gain.
fn steady(value: f32) -> Handle<Sound> {
    Handle::new(Sound::from_fn(1.0, |_| value))
}

/// From the times at which the left side rises through zero.
fn frequency(frames: &Frames) -> f32 {
    let rises: Vec<_> = (frames.windows(2).enumerate())
        .filter(|(_, pair)| pair[0][0] < 0.0 && pair[1][0] >= 0.0)
        .map(|(index, pair)| index as f32 + pair[0][0] / (pair[0][0] - pair[1][0]))
        .collect();
    (rises.len() - 1) as f32 * MIX_RATE as f32 / (rises[rises.len() - 1] - rises[0])
}

fn rms(frames: &Frames, side: usize) -> f32 {
    let power: f64 = frames.iter().map(|f| f64::from(f[side]).powi(2)).sum();
    (power / frames.len() as f64).sqrt() as f32
}

/// Returns the gain of a first-order low-pass at `hertz`, as a complex number.
fn get_low_pass_response(cutoff: f32, hertz: f32) -> Vec2 {
    let [cutoff, angle] = [cutoff, hertz].map(|value| TAU as f32 * value / MIX_RATE as f32);
    let pole = (-cutoff).exp();
    let denominator = Vec2::X - pole * Vec2::from_angle(-angle);
    (1.0 - pole) * denominator * Vec2::new(1.0, -1.0) / denominator.length_squared()
}

/// The largest step from one sample to the next: a click, if the sound itself is steady.
fn largest_jump(frames: &Frames) -> f32 {
    let jumps = frames.windows(2).map(|f| (f[1][0] - f[0][0]).abs());
    jumps.fold(0.0, f32::max)
}

#[track_caller]
fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N], tolerance: f32) {
    let mut errors = actual.iter().zip(expected).map(|(a, b)| (a - b).abs());
    assert!(
        errors.all(|error| error <= tolerance),
        "{actual:?} is not {expected:?}"
    );
}

/// A 16-bit WAV file.
fn wav(rate: u32, channels: u16, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let data: Vec<_> = samples
        .flat_map(|s| ((s * 32768.0).round() as i16).to_le_bytes())
        .collect();
    let (size, align) = (data.len() as u32, 2 * u32::from(channels));
    let format = [
        16,
        1 | u32::from(channels) << 16,
        rate,
        rate * align,
        align | 16 << 16,
    ];
    let format = format.map(u32::to_le_bytes);
    let riff = [&b"RIFF"[..], &(size + 36).to_le_bytes(), b"WAVEfmt "].concat();
    [
        &riff,
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}
