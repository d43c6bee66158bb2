use camshaft_assets::Handle;
use camshaft_audio::{MIX_RATE, Sound};

use crate::*;

#[test]
fn a_stereo_sound_at_the_mix_rate_is_played_sample_for_sample_and_freed() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..1234).map(|_| [rng.f32() - 0.5, rng.f32()]).collect();
    let mut stage = Stage::new();
    let id = stage
        .audio
        .play(&Handle::new(Sound::stereo(MIX_RATE, &noise)))
        .id();
    let heard = stage.run(3);
    assert_eq!(heard.len(), 3 * FRAME);
    for (index, frame) in heard.into_iter().enumerate() {
        assert_near(frame, noise.get(index).copied().unwrap_or_default(), 1e-6);
    }
    assert!(stage.audio.voice(id).is_finished());
    assert_eq!(stage.audio.voice_count(), 0);

    // The old id must not reach the sound that takes its place.
    stage.audio.play(&steady(1.0));
    stage.audio.voice(id).stop();
    assert_near(stage.level(), [CENTER; 2], 1e-4);
}

#[test]
fn volume_and_pan_keep_the_power_constant() {
    let mut stage = Stage::new();
    let id = stage.audio.play(&steady(1.0)).volume(0.5).looping().id();
    for (pan, angle) in [(-1.0, 0.0f32), (0.0, 45.0), (0.5, 67.5), (1.0, 90.0)] {
        stage.audio.voice(id).pan(pan);
        let (right, left) = angle.to_radians().sin_cos();
        assert_near(stage.level(), [0.5 * left, 0.5 * right], 1e-4);
    }
}

#[test]
fn a_loop_has_no_seam_at_any_pitch() {
    for pitch in [1.0, 0.37, 2.0, 19.0] {
        let mut stage = Stage::new();
        stage.audio.play(&tone(440.0)).pitch(pitch).looping();
        for (index, frame) in stage.run(40).into_iter().enumerate() {
            let expected = CENTER * sine(440.0 * f64::from(pitch), MIX_RATE, index);
            assert_near(frame, [expected; 2], 1e-3);
        }
    }
}

#[test]
fn pausing_resuming_and_stopping_do_not_click() {
    let mut stage = Stage::new();
    let id = stage.audio.play(&steady(1.0)).id();
    let mut heard = stage.run(2);
    stage.audio.voice(id).set_paused(true);
    heard.extend(stage.run(100));
    assert_eq!(heard.last(), Some(&[0.0; 2]));
    stage.audio.voice(id).set_paused(false);
    heard.extend(stage.run(3));
    assert_near(*heard.last().unwrap(), [CENTER; 2], 1e-4);
    stage.audio.voice(id).stop();
    heard.extend(stage.run(3));
    assert_eq!(heard.last(), Some(&[0.0; 2]));
    assert!(largest_jump(&heard) < 0.002);
    assert_eq!(stage.audio.voice_count(), 0);
}

#[test]
fn a_fade_takes_its_time() {
    let mut stage = Stage::new();
    let id = stage.audio.play(&steady(1.0)).looping().pan(-1.0).id();
    stage.audio.voice(id).fade_to(0.2, 0.5);
    let heard = stage.run(33);
    assert_near(
        [heard[16 * FRAME][0], heard[32 * FRAME][0]],
        [0.6, 0.2],
        0.01,
    );
    assert!(largest_jump(&heard) < 1e-4);
}

#[test]
fn music_cross_fades_at_constant_power() {
    let [left, right] = [[1.0, 0.0], [0.0, 1.0]].map(|f| Handle::new(Sound::stereo(100, &[f])));
    let mut stage = Stage::new();
    stage.audio.play_music(&left, 0.0);
    stage.run(3);
    stage.audio.play_music(&right, 0.5);
    let mut heard = stage.run(10);
    stage.audio.play_music(&right, 0.5);
    heard.extend(stage.run(25));

    for [left, right] in &heard {
        assert_near([left.hypot(*right)], [1.0], 0.01);
    }
    assert_near(heard[16 * FRAME], [CENTER; 2], 0.01);
    assert_near(heard[34 * FRAME], [0.0, 1.0], 1e-4);
    assert_eq!(stage.audio.voice_count(), 1);
}

#[test]
fn past_the_limit_the_least_audible_gives_way_and_comes_back() {
    let mut stage = Stage::with_limit(2);
    let loud = stage.audio.play(&steady(0.4)).pan(-1.0).id();
    stage.audio.play(&steady(1.0)).volume(0.01).pan(-1.0);
    let mut heard = stage.run(3);
    stage.audio.play(&steady(0.1)).pan(1.0);
    stage.audio.play(&steady(0.001)).pan(1.0);
    heard.extend(stage.run(3));
    assert_near(*heard.last().unwrap(), [0.4, 0.1], 1e-5);
    assert!(largest_jump(&heard) < 1e-4);

    stage.audio.voice(loud).stop();
    assert_near(stage.level(), [0.01, 0.1], 1e-5);
    stage.run(60);
    assert_eq!(stage.audio.voice_count(), 0);
}

#[test]
fn a_sound_can_start_part_of_the_way_in() {
    let mut stage = Stage::new();
    let clock = Handle::new(Sound::from_fn(1.0, |time| time));
    stage.audio.play(&clock).pan(-1.0).start_at(0.5);
    assert_near(stage.level(), [0.5 + 3.0 * STEP, 0.0], 1e-3);
}

#[test]
fn wild_numbers_and_empty_sounds_leave_the_mix_sound() {
    let wild = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        -1.0,
        0.0,
        1e30,
        1.0,
    ];
    let sounds = [vec![], vec![1.0], wild.to_vec()].map(|s| Handle::new(Sound::mono(48_000, s)));
    let mut rng = fastrand::Rng::with_seed(2);
    let mut any = || rng.choice(wild).unwrap();
    let mut stage = Stage::with_limit(8);
    for round in 0..120 {
        let mut voice = stage.audio.play(&sounds[round % 3]);
        voice.looping().pitch(any()).pan(any()).start_at(any());
        voice.fade_to(any(), any()).fade_in(any()).doppler(any());
        if round % 2 == 0 {
            let reach = camshaft_audio::Reach::inverse(any(), any());
            voice.at([any(), any(), 0.0].into()).reach(reach);
        }
        let bus = stage.audio.bus(camshaft_audio::Bus::Effects);
        bus.fade_to(any(), any()).set_reverb(any(), any());
        bus.set_low_pass(Some(any()), any());
        assert!(stage.run(1).as_flattened().iter().all(|s| s.abs() <= 1.0));
    }
}

#[test]
fn playing_in_a_steady_game_allocates_nothing() {
    let (short, hum) = (tone(440.0), steady(0.1));
    let mut stage = Stage::with_limit(4);
    stage
        .scene
        .spawn((camshaft_audio::SoundEmitter::looping(&hum),));
    let mut play = |frames| {
        for _ in 0..frames {
            stage.audio.play(&short).pitch(1.1);
            stage.audio.update(&mut stage.scene, STEP);
        }
    };
    play(20);
    assert_eq!(allocation_counter::measure(|| play(20)).count_total, 0);
}
