//! Shifting the origin.

use camshaft_math::{Color, DVec3, Transform, Vec3, vec3};
use camshaft_scene::{Camera, Emitter, Scene, SceneError};

use crate::support::{Mirror, Outcome, assert_near, cube};

const OFFSET: Vec3 = vec3(64.0, -8.0, 32.0);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BeforeStepWrite,
    AfterStepWrite,
    Update,
    Draw,
}

/// Runs six frames, shifts the origin in the fourth, and returns every drawn absolute position.
fn record_absolute_positions(
    shift_phase: Option<Phase>,
) -> Result<Vec<Vec3>, Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let mut emitter = Emitter::sparks();
    emitter.inherit_velocity = 1.0;
    let car = scene.spawn((cube(), emitter));
    scene.spawn_child(car, (cube(), Transform::at(0.0, 1.0, 0.0)))?;
    scene.spawn((cube(), Transform::at(5.0, 0.0, 0.0)));
    scene.set_camera(Camera::third_person(car, 6.0));

    let (mut mirror, mut positions) = (Mirror::default(), Vec::new());
    for frame_index in 0..6 {
        let shift_in = |scene: &mut Scene, phase| {
            if frame_index == 3 && shift_phase == Some(phase) {
                scene.shift_origin(OFFSET);
            }
        };
        scene.begin_step();
        shift_in(&mut scene, Phase::BeforeStepWrite);
        scene.transform_mut(car)?.position.x += 1.0;
        let car_position = scene.world_position(car)?;
        scene
            .debug
            .line(car_position, car_position + Vec3::Y, Color::RED);
        shift_in(&mut scene, Phase::AfterStepWrite);
        scene.end_step();
        scene.set_step_blend(0.25);
        scene.transform_mut(car)?.rotate_y(0.1);
        scene
            .debug
            .label(scene.world_position(car)?, "car", Color::RED);
        shift_in(&mut scene, Phase::Update);
        scene.advance(0.05);
        scene.move_cameras(0.05, |_, _, _| None);
        shift_in(&mut scene, Phase::Draw);

        let mut drawn = Vec::from_iter(scene.debug.labels().map(|label| label.0));
        let Mirror { changes, objects } = mirror.follow(&mut scene);
        drawn.extend(
            objects
                .values()
                .map(|object| Vec3::from(object.matrix.translation)),
        );
        drawn.extend(
            changes
                .views
                .iter()
                .map(|view| Vec3::from(view.world.translation)),
        );
        drawn.extend(changes.particles.iter().map(|particle| particle.position));
        drawn.extend(changes.lines.iter().map(|end| end.position));
        positions.extend(
            drawn
                .iter()
                .map(|position| position + scene.origin().as_vec3()),
        );
    }
    assert!(!mirror.changes.particles.is_empty());
    Ok(positions)
}

#[test]
fn a_shift_in_any_phase_of_a_frame_changes_no_absolute_position() -> Outcome {
    let expected = record_absolute_positions(None)?;
    for phase in [
        Phase::BeforeStepWrite,
        Phase::AfterStepWrite,
        Phase::Update,
        Phase::Draw,
    ] {
        let actual = record_absolute_positions(Some(phase))?;
        assert_eq!(actual.len(), expected.len());
        for (&actual, &expected) in actual.iter().zip(&expected) {
            assert_near(actual, expected);
        }
    }
    Ok(())
}

#[test]
fn shifts_accumulate_and_spatial_queries_follow() -> Outcome {
    let mut scene = Scene::new();
    let object = scene.spawn((cube(), Transform::from_position(OFFSET * 2.0)));
    assert_eq!(scene.in_sphere(Vec3::ZERO, 1.0).len(), 0);
    scene.shift_origin(OFFSET);
    scene.shift_origin(OFFSET);
    assert_eq!(scene.origin(), OFFSET.as_dvec3() * 2.0);
    assert_eq!(Vec::from_iter(scene.in_sphere(Vec3::ZERO, 1.0)), [object]);
    Ok(scene.check_deferred_error()?)
}

#[test]
fn a_non_finite_shift_is_an_error_and_moves_nothing() -> Outcome {
    let mut scene = Scene::new();
    let object = scene.spawn(());
    scene.shift_origin(Vec3::NAN);
    let outcome = scene.check_deferred_error();
    assert!(matches!(outcome, Err(SceneError::NonFiniteOriginShift(_))));
    assert_eq!(
        (scene.origin(), scene.world_position(object)?),
        (DVec3::ZERO, Vec3::ZERO)
    );
    Ok(())
}
