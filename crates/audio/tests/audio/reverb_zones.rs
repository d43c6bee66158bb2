use camshaft_audio::{Bus, ReverbZone};
use camshaft_math::{Transform, Vec3, vec3};

use crate::*;

/// Returns the response of `bus` to a short pulse, once the reverb's parameters have settled.
fn record_pulse(stage: &mut Stage, bus: Bus) -> Vec<[f32; 2]> {
    stage.run(10);
    let pulse = Sound::from_fn(0.01, |time| (time * 200.0 * TAU as f32).sin());
    stage.audio.play(&Handle::new(pulse)).bus(bus);
    stage.run(10)
}

/// Checks that `zones` sound at `position` as a bus reverb with `amount` and `decay` does.
#[track_caller]
fn assert_reverb(zones: &[(Transform, ReverbZone)], position: Vec3, amount: f32, decay: f32) {
    let mut stage = Stage::new();
    for &zone in zones {
        stage.scene.spawn(zone);
    }
    stage.audio.listener = Some(stage.scene.spawn(Transform::from_position(position)));
    let mut reference = Stage::new();
    reference.audio.bus(Bus::Effects).set_reverb(amount, decay);
    let [actual, expected] =
        [stage, reference].map(|mut stage| record_pulse(&mut stage, Bus::Effects));
    assert_eq!(rms(&expected[FRAME..], 0) > 1e-3, amount > 0.0);
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert_near(actual, expected, 1e-4);
    }
}

#[test]
fn a_zone_fades_with_the_distance_from_its_shape() {
    let sphere = ReverbZone::sphere(2.0).with_reverb(0.6, 2.0);
    let zones = [(Transform::at(10.0, 0.0, 0.0).scaled(2.0), sphere)];
    for (x, amount) in [
        (10.0, 0.6),
        (13.9, 0.6),
        (15.0, 0.3),
        (4.5, 0.15),
        (16.1, 0.0),
    ] {
        assert_reverb(&zones, Vec3::X * x, amount, 2.0);
    }

    let corridor = ReverbZone::cuboid(20.0, 4.0, 2.0).with_fade_distance(0.0);
    let zones = [(
        Transform::IDENTITY.with_euler(90f32.to_radians(), 0.0, 0.0),
        corridor,
    )];
    assert_reverb(&zones, vec3(0.9, 1.9, 9.0), 0.3, 1.5);
    assert_reverb(&zones, vec3(1.1, 0.0, 0.0), 0.0, 1.5);
}

#[test]
fn the_smaller_of_two_zones_has_priority() {
    let hall = (
        Transform::IDENTITY,
        ReverbZone::sphere(50.0).with_reverb(0.6, 4.0),
    );
    let room = (
        Transform::IDENTITY,
        ReverbZone::cuboid(4.0, 4.0, 4.0).with_reverb(0.2, 0.5),
    );
    for zones in [[hall, room], [room, hall]] {
        assert_reverb(&zones, Vec3::ZERO, 0.2, 0.5);
        assert_reverb(&zones, Vec3::X * 3.0, 0.4, (0.3 * 4.0 + 0.1 * 0.5) / 0.4);
        assert_reverb(&zones, Vec3::X * 9.0, 0.6, 4.0);
    }
}

#[test]
fn music_stays_dry_and_a_despawned_zone_fades_out() {
    let mut stage = Stage::new();
    let zone = stage.scene.spawn(ReverbZone::default());
    assert!(rms(&record_pulse(&mut stage, Bus::Music)[FRAME..], 0) < 1e-9);
    assert!(rms(&record_pulse(&mut stage, Bus::Effects)[FRAME..], 0) > 1e-3);
    stage.scene.despawn(zone).unwrap();
    assert!(rms(&record_pulse(&mut stage, Bus::Effects)[FRAME..], 0) < 1e-9);
}

#[test]
fn invalid_zones_leave_the_mix_finite() {
    let mut stage = Stage::new();
    for value in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        for zone in [
            ReverbZone::sphere(value),
            ReverbZone::cuboid(value, 1.0, 1.0),
        ] {
            stage
                .scene
                .spawn(zone.with_reverb(value, value).with_fade_distance(value));
        }
        stage
            .scene
            .spawn((Transform::IDENTITY.scaled(0.0), ReverbZone::default()));
        let output = record_pulse(&mut stage, Bus::Effects);
        assert!(
            output
                .as_flattened()
                .iter()
                .all(|sample| sample.is_finite())
        );
    }
}
