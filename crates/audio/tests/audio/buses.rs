use camshaft_assets::Handle;
use camshaft_audio::{Bus, Sound};

use crate::*;

#[test]
fn volumes_multiply_and_pauses_hold() {
    let mut stage = Stage::new();
    stage.audio.play(&steady(1.0)).pan(-1.0);
    stage.audio.play_music(&steady(1.0), 0.0).pan(1.0);
    stage.audio.bus(Bus::Music).set_volume(0.4);
    stage.audio.bus(Bus::Master).set_volume(0.5);
    assert_near(stage.run(1)[0], [0.5, 0.2], 1e-4);

    stage.audio.bus(Bus::Effects).set_paused(true);
    stage.run(70);
    assert_near(stage.level(), [0.0, 0.2], 1e-4);
    stage.audio.bus(Bus::Effects).set_paused(false);
    stage.audio.bus(Bus::Music).set_volume(0.0);
    assert_near(stage.level(), [0.5, 0.0], 1e-4);
}

#[test]
fn one_shots_played_on_a_paused_bus_keep_their_spacing() {
    // Each sample is a tenth of its own time, so the mix is the sum of the playheads.
    let ramp = Handle::new(Sound::from_fn(0.5, |time| 0.1 * time));
    for paused_bus in [Bus::Effects, Bus::Master] {
        let mut stage = Stage::new();
        stage.audio.bus(paused_bus).set_paused(true);
        for _ in 0..50 {
            stage.audio.play(&ramp).pan(-1.0);
            assert_eq!(rms(&stage.run(12), 0), 0.0);
        }
        stage.run(100);
        assert_eq!(stage.audio.voice_count(), 3);
        stage.audio.bus(paused_bus).set_paused(false);
        let playheads = [0.0, 0.2, 0.4].map(|offset| offset + 3.0 * STEP);
        assert_near(
            stage.level(),
            [0.1 * playheads.iter().sum::<f32>(), 0.0],
            1e-4,
        );
    }
}

#[test]
fn a_paused_bus_holds_earlier_sounds_and_new_loops() {
    let ramp = Handle::new(Sound::from_fn(1.0, |time| time));
    let mut stage = Stage::new();
    stage.audio.play(&ramp).pan(-1.0);
    stage.run(6);
    stage.audio.bus(Bus::Effects).set_paused(true);
    stage.audio.play(&ramp).pan(1.0).looping();
    for _ in 0..100 {
        stage.audio.play(&steady(0.0));
        stage.run(1);
    }
    stage.audio.bus(Bus::Effects).set_paused(false);
    // The first sound also advanced during its 16 ms fade-out.
    assert_near(stage.level(), [9.0 * STEP + 0.016, 3.0 * STEP], 1e-3);
}

#[test]
fn low_pass_follows_the_butterworth_curve() {
    for hertz in [100.0f32, 500.0, 2000.0] {
        let mut stage = Stage::new();
        stage.audio.play(&tone(hertz.into())).looping();
        let plain = rms(&stage.run(6), 0);
        let mut gain = |cutoff| {
            stage.audio.bus(Bus::Effects).set_low_pass(cutoff, 0.0);
            stage.run(3);
            rms(&stage.run(6), 0) / plain
        };
        let expected = (1.0 + (hertz / 500.0).powi(4)).sqrt().recip();
        assert_near([gain(Some(500.0)), gain(None)], [expected, 1.0], 0.005);
    }
}

#[test]
fn reverb_rings_on_for_about_its_decay_time() {
    let mut stage = Stage::new();
    stage.audio.bus(Bus::Master).set_reverb(0.5, 1.0);
    stage.run(10);
    let thump = Sound::from_fn(0.01, |time| (time * 100.0 * std::f32::consts::TAU).sin());
    stage.audio.play(&Handle::new(thump));
    let heard = stage.run(48);
    let [early, late] = [6, 36].map(|frame| rms(&heard[frame * FRAME..][..12 * FRAME], 0));
    assert!(early > 1e-3);
    assert_near([20.0 * (early / late).log10()], [30.0], 5.0);
}

#[test]
fn a_mix_that_is_too_loud_is_turned_down_rather_than_clipped() {
    let mut stage = Stage::new();
    stage.audio.play(&tone(440.0)).volume(10.0).looping();
    stage.run(2);
    // A full-scale sine has this level; a clipped one has more.
    assert_near([rms(&stage.run(6), 0)], [CENTER], 0.01);
}
