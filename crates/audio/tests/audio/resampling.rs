//! Each test plays a sine, subtracts the ideal output, and measures all that is left.

use camshaft_math::glam::{DMat2, DVec2};

use crate::*;

/// In decibels relative to the sine.
const MAX_ARTIFACT_LEVEL: f64 = -60.0;
const NYQUIST: f64 = MIX_RATE as f64 / 2.0;
/// The RMS of [`sine`].
const SINE_RMS: f64 = 0.5 * std::f64::consts::FRAC_1_SQRT_2;

/// Returns the gain of the sine at `hertz` in `output`, and the level in decibels of the residual.
/// Above the Nyquist frequency, all of `output` is residual.
fn fit_sine(output: &Frames, channel: usize, hertz: f64) -> (f64, f64) {
    let samples = output.iter().enumerate().map(|(index, frame)| {
        let phase = TAU * hertz * index as f64 / f64::from(MIX_RATE);
        (DVec2::from_angle(phase), f64::from(frame[channel]))
    });
    let (mut normal_matrix, mut projection) = (DMat2::ZERO, DVec2::ZERO);
    for (basis, sample) in samples.clone() {
        normal_matrix += DMat2::from_cols(basis * basis.x, basis * basis.y);
        projection += basis * sample;
    }
    let amplitudes = match hertz < NYQUIST {
        true => normal_matrix.inverse() * projection,
        false => DVec2::ZERO,
    };
    let residuals = samples.map(|(basis, sample)| (sample - basis.dot(amplitudes)).powi(2));
    let residual_rms = (residuals.sum::<f64>() / output.len() as f64).sqrt();
    (
        amplitudes.length() / 0.5,
        20.0 * (residual_rms / SINE_RMS).log10(),
    )
}

/// Checks `channel` of `output`, which played a sine of `hertz` that was sampled at `rate`.
#[track_caller]
fn assert_band_limited(output: &Frames, channel: usize, rate: u32, hertz: f64, pitch: f32) {
    // The mixer's step is an `f32`.
    let step = f64::from(pitch * rate as f32 / MIX_RATE as f32);
    let output_hertz = hertz / f64::from(rate) * step * f64::from(MIX_RATE);
    let (gain, artifact_level) = fit_sine(output, channel, output_hertz);
    let description = format!("{hertz} Hz at rate {rate} and pitch {pitch}");
    assert!(
        artifact_level < MAX_ARTIFACT_LEVEL,
        "{description}: artifacts at {artifact_level} dB"
    );
    if hertz < 0.41 * f64::from(rate) && output_hertz < 18_000.0 {
        assert!((gain - 1.0).abs() < 0.002, "{description}: gain {gain}");
    }
}

#[test]
fn images_and_aliases_stay_60_db_down_at_any_rate_and_pitch() {
    let mut rng = fastrand::Rng::with_seed(4);
    let rates = [
        1000, 8000, 11_025, 22_050, 44_100, 48_000, 96_000, 192_000, 384_000,
    ];
    let mut stage = Stage::new();
    for round in 0..450 {
        let rate = rates[round % rates.len()];
        let step = match round / rates.len() {
            0..5 => rate as f32 / MIX_RATE as f32,
            _ => (rng.f32() * 10.0 - 5.0).exp2(),
        };
        let pitch = step * MIX_RATE as f32 / rate as f32;
        // Whole cycles in the loop: any count on the left, one near the band edge on the right.
        let length = rng.usize(2000..4000);
        let edge = length as f32 / 2.0 / step.max(1.0);
        let edge_cycles = (edge * (0.7 + 0.4 * rng.f32())) as usize;
        let frequencies = [rng.usize(20..length / 2), edge_cycles.min(length / 2 - 1)]
            .map(|cycles| cycles as f64 * f64::from(rate) / length as f64);
        let frames = (0..length).map(|frame| frequencies.map(|hertz| sine(hertz, rate, frame)));
        let sound = Handle::new(Sound::stereo(rate, &frames.collect::<Vec<_>>()));
        let id = stage.audio.play(&sound).looping().pitch(pitch).id();
        let output = stage.run(3);
        for (channel, hertz) in frequencies.into_iter().enumerate() {
            assert_band_limited(&output, channel, rate, hertz, pitch);
        }
        stage.audio.voice(id).stop();
        stage.run(2);
    }
}

#[test]
fn one_shots_are_band_limited_and_keep_their_duration() {
    for (rate, hertz) in [(11_025, 4000.0), (96_000, 40_000.0), (96_000, 15_000.0)] {
        let samples = (0..rate as usize / 5).map(|frame| sine(hertz, rate, frame));
        let mut stage = Stage::new();
        stage
            .audio
            .play(&Handle::new(Sound::mono(rate, samples.collect())))
            .pan(-1.0);
        let output = stage.run(14);
        assert_band_limited(&output[200..12 * FRAME - 200], 0, rate, hertz, 1.0);
        assert_eq!(rms(&output[12 * FRAME + 200..], 0), 0.0);
    }
}

#[test]
fn a_stream_is_band_limited_across_its_loop_point_and_pitch_changes() {
    let (rate, frequencies) = (4000, [50.0, 1500.0]);
    let frames = (0..21 * 4000).map(|frame| frequencies.map(|hertz| sine(hertz, rate, frame)));
    let music = files::load(&wav(rate, 2, frames.flatten())).unwrap();
    assert!(music.get().unwrap().is_streamed());
    let mut stage = Stage::new();
    let id = stage.audio.play(&music).looping().id();
    for pitch in [12.0, 1.0, 384.0, 0.3, 13.0, 17.0, 380.0, 100.0] {
        stage.audio.voice(id).pitch(pitch);
        stage.run(1);
        let output = stage.run(4);
        for (channel, hertz) in frequencies.into_iter().enumerate() {
            assert_band_limited(&output, channel, rate, hertz, pitch);
        }
    }
}

#[test]
fn a_rising_pitch_does_not_alias() {
    let mut stage = Stage::new();
    let mut pitch = 1.61;
    let id = stage
        .audio
        .play(&tone(15_000.0))
        .looping()
        .pan(-1.0)
        .pitch(pitch)
        .id();
    for _ in 0..50 {
        let output = stage.run(1);
        let level = 20.0 * (f64::from(rms(&output, 0)) / SINE_RMS).log10();
        assert!(level < MAX_ARTIFACT_LEVEL, "{level} dB");
        pitch *= 1.05;
        stage.audio.voice(id).pitch(pitch);
    }
}
