use camshaft_audio::{Reach, SPEED_OF_SOUND, SoundEmitter};
use camshaft_math::{Transform, Vec3, vec3};
use camshaft_scene::{Camera, Entity};

use crate::*;

/// A camera at the origin, facing -Z, and an emitter.
fn stage(emitter: SoundEmitter, position: Vec3) -> (Stage, Entity, Entity) {
    let mut stage = Stage::new();
    let camera = stage.scene.set_camera(Camera::default());
    let source = stage
        .scene
        .spawn((Transform::from_position(position), emitter));
    (stage, camera, source)
}

fn shift(scene: &mut Scene, object: Entity, by: Vec3) {
    scene.transform_mut(object).unwrap().position += by;
}

#[test]
fn levels_at_known_distances() {
    let (linear, inverse) = (Reach::linear(2.0, 10.0), Reach::inverse(2.0, 102.0));
    for (reach, distance, gain) in [
        (linear, 0.0, 1.0),
        (linear, 2.0, 1.0),
        (linear, 4.0, 0.75),
        (linear, 10.0, 0.0),
        (linear, 50.0, 0.0),
        (inverse, 1.0, 1.0),
        (inverse, 4.0, 0.5),
        (inverse, 40.0, 0.05),
        (inverse, 97.0, 1.0 / 97.0),
        (inverse, 102.0, 0.0),
        (Reach::inverse(2.0, f32::INFINITY), 200.0, 0.01),
    ] {
        let emitter = SoundEmitter::looping(&steady(1.0)).with_reach(reach);
        let (mut stage, ..) = stage(emitter, Vec3::NEG_Z * distance);
        assert_near(stage.level(), [gain * CENTER; 2], 1e-5);
    }
}

#[test]
fn panning_follows_the_listeners_orientation_at_constant_power() {
    let (mut stage, camera, _) = stage(SoundEmitter::looping(&steady(1.0)), Vec3::X);
    let mut facing = |degrees: f32| {
        let pose = Transform::IDENTITY.with_euler(degrees.to_radians(), 0.0, 0.0);
        stage.scene.add(camera, pose.scaled(3.0)).unwrap();
        stage.level()
    };
    assert_near(facing(0.0), [0.0, 1.0], 1e-4);
    assert_near(facing(180.0), [1.0, 0.0], 1e-4);
    assert_near(facing(-90.0), [CENTER; 2], 1e-4);
    for degrees in (5..360).step_by(25) {
        let [left, right] = facing(degrees as f32);
        assert_near([left.hypot(right)], [1.0], 1e-4);
    }
}

#[test]
fn a_sound_behind_the_listener_loses_treble() {
    for hertz in [200.0, 2000.0, 8000.0] {
        for degrees in [0.0f32, 60.0, 90.0, 135.0, 180.0, 250.0] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let emitter = SoundEmitter::looping(&tone(hertz.into()));
            let (mut stage, ..) = stage(emitter, vec3(sin, 0.0, -cos));
            let output = &stage.run(7)[FRAME..];
            let gain = rms(output, 0).hypot(rms(output, 1)) / (0.5 * CENTER);
            let send = 0.75 * (-cos).max(0.0);
            let expected = Vec2::X.lerp(get_low_pass_response(2500.0, hertz), send);
            assert_near([gain], [expected.length()], 1e-3);
        }
    }
}

#[test]
fn an_object_can_listen_in_place_of_the_camera() {
    let (mut stage, ..) = stage(SoundEmitter::looping(&steady(1.0)), Vec3::X);
    stage.audio.listener = Some(stage.scene.spawn((Transform::at(5.0, 0.0, 0.0),)));
    assert_near(stage.level(), [0.5, 0.0], 1e-4);
}

#[test]
fn doppler_shift_matches_its_formula() {
    // Speeds towards each other, and the source's speed across the line between them.
    for (source_speed, listener_speed, across) in [
        (30.0, 0.0, 0.0),
        (-50.0, 0.0, 0.0),
        (0.0, 40.0, 0.0),
        (60.0, -20.0, 0.0),
        (25.0, -25.0, 0.0),
        (0.0, 0.0, 10.0),
    ] {
        let emitter = SoundEmitter::looping(&tone(1000.0)).with_reach(Reach::linear(500.0, 600.0));
        let (mut stage, camera, source) = stage(emitter, vec3(0.0, -across / 2.0, -200.0));
        let heard = stage.run_with(40, |scene| {
            shift(scene, source, vec3(0.0, across, source_speed) * STEP);
            shift(scene, camera, Vec3::NEG_Z * listener_speed * STEP);
        });
        let expected = 1000.0 * (SPEED_OF_SOUND + listener_speed) / (SPEED_OF_SOUND - source_speed);
        assert_near([frequency(&heard[20 * FRAME..])], [expected], 0.2);
    }
}

#[test]
fn a_camera_cut_or_a_teleport_does_not_bend_the_pitch() {
    let emitter = SoundEmitter::looping(&tone(1000.0)).with_reach(Reach::linear(900.0, 999.0));
    let (mut stage, camera, source) = stage(emitter, Vec3::NEG_Z * 400.0);
    let mut heard = stage.run(4);
    for (object, metres) in [
        (camera, 0.5),
        (camera, -2.0),
        (camera, 300.0),
        (source, 1.0),
    ] {
        shift(&mut stage.scene, object, Vec3::Z * metres);
        heard.extend(stage.run(4));
    }
    let other = stage
        .scene
        .spawn((Transform::at(0.0, 0.0, -50.0), Camera::default()));
    stage.scene.set_main_camera(other).unwrap();
    heard.extend(stage.run(4));
    for frame in heard.chunks(FRAME) {
        assert_near([frequency(frame)], [1000.0], 0.1);
    }
}

#[test]
fn an_origin_shift_does_not_change_the_mix() {
    let record_mix = |offset: Vec3| {
        let sound = tone(1000.0);
        let emitter = SoundEmitter::looping(&sound).with_volume(0.2);
        let (mut stage, camera, source) = stage(emitter, vec3(-8.0, 0.0, -4.0));
        let play_at = |stage: &mut Stage, position: Vec3| {
            let position = position - stage.scene.origin().as_vec3();
            stage.audio.play(&sound).volume(0.2).at(position).id()
        };
        let fixed = play_at(&mut stage, vec3(4.0, 0.0, 2.0));
        stage.audio.voice(fixed).looping();
        let moving = play_at(&mut stage, Vec3::ZERO);
        stage.audio.voice(moving).looping();
        let mut output = Vec::new();
        for frame in 0..24 {
            shift(&mut stage.scene, camera, Vec3::NEG_Z / 4.0);
            shift(&mut stage.scene, source, Vec3::X / 2.0);
            // Positions are set both before and after shifts, some in consecutive frames.
            if (8..11).contains(&frame) {
                stage.scene.shift_origin(offset);
            }
            let position = vec3(3.0, 0.0, -frame as f32) - stage.scene.origin().as_vec3();
            stage.audio.voice(moving).at(position);
            if frame % 8 == 0 {
                play_at(&mut stage, vec3(1.0, 0.0, -6.0));
            }
            if (16..19).contains(&frame) {
                stage.scene.shift_origin(offset);
            }
            output.extend(stage.run(1));
        }
        output
    };
    let expected = record_mix(Vec3::ZERO);
    for offset in [Vec3::X * 64.0, vec3(-4096.0, 0.0, 2048.0)] {
        for (actual, &expected) in record_mix(offset).into_iter().zip(&expected) {
            assert_near(actual, expected, 1e-4);
        }
    }
}

#[test]
fn a_source_passing_through_the_listener_stays_smooth() {
    let (mut stage, _, source) = stage(SoundEmitter::looping(&steady(1.0)), Vec3::NEG_X);
    let heard = stage.run_with(32, |scene| shift(scene, source, Vec3::X / 16.0));
    assert_near(heard[16 * FRAME - 1], [CENTER; 2], 1e-4);
    assert!(largest_jump(&heard) < 1e-3);
}

#[test]
fn an_emitter_lives_and_changes_with_its_component() {
    let (mut stage, _, source) = stage(SoundEmitter::looping(&steady(1.0)), Vec3::X);
    stage.scene.get_mut::<SoundEmitter>(source).unwrap().volume = 0.5;
    assert_near(stage.level(), [0.0, 0.5], 1e-4);
    stage.scene.get_mut::<SoundEmitter>(source).unwrap().sound = steady(0.2);
    assert_near(stage.level(), [0.0, 0.1], 1e-4);
    stage.scene.despawn(source).unwrap();
    assert_eq!((stage.level(), stage.audio.voice_count()), ([0.0; 2], 0));

    let once = stage.scene.spawn((SoundEmitter::once(&tone(440.0)),));
    assert!(rms(&stage.run(5), 0) > 0.2 && stage.scene.has::<SoundEmitter>(once));
    stage.run(3);
    assert!(!stage.scene.has::<SoundEmitter>(once));
}

#[test]
fn a_sound_out_of_reach_keeps_its_time() {
    let clock = Handle::new(Sound::from_fn(1.0, |time| time));
    let (mut stage, _, source) = stage(SoundEmitter::once(&clock), Vec3::X * 500.0);
    assert_eq!(rms(&stage.run(27), 1), 0.0);
    stage
        .scene
        .add(source, Transform::at(1.0, 0.0, 0.0))
        .unwrap();
    assert_near(stage.level(), [0.0, 0.5], 1e-3);
}
