use std::cell::Cell;

use camshaft_audio::OcclusionRay;
use camshaft_math::{Vec3, vec3};

use crate::*;

/// Returns the output of `frame_count` frames with a wall of `half_width` in the plane z = -1, and
/// the number of rays cast.
fn run_with_wall(stage: &mut Stage, half_width: f32, frame_count: usize) -> (Vec<[f32; 2]>, usize) {
    let ray_count = Cell::new(0);
    let find_obstacle = |_: &Scene, ray: &OcclusionRay| {
        ray_count.update(|count| count + 1);
        let fraction = (-1.0 - ray.start.z) / (ray.end.z - ray.start.z);
        let point = ray.start.lerp(ray.end, fraction);
        ((0.0..=1.0).contains(&fraction) && point.x.abs() < half_width).then_some(point)
    };
    stage.audio.start_recording();
    for _ in 0..frame_count {
        (stage.audio).update_with_occlusion(&mut stage.scene, STEP, find_obstacle);
    }
    (stage.audio.take_recording(), ray_count.get())
}

const BEHIND_WALL: Vec3 = vec3(0.0, 0.0, -2.0);

#[test]
fn an_obstacle_attenuates_and_filters_from_the_first_frame() {
    for (half_width, scale, level) in [
        (0.0, 1.0, 0.0),
        (0.3, 1.0, 0.4),
        (9.0, 1.0, 1.0),
        (9.0, 0.5, 0.5),
        (9.0, 0.0, 0.0),
    ] {
        for hertz in [120.0, 4800.0] {
            let mut stage = Stage::new();
            stage
                .audio
                .play(&tone(hertz.into()))
                .at(BEHIND_WALL)
                .occlusion(scale);
            let (output, _) = run_with_wall(&mut stage, half_width, 1);
            let response = get_low_pass_response(1000.0, hertz);
            let filter_gain = Vec2::X.lerp(response.rotate(response), level).length();
            let expected = 0.25 * filter_gain * (1.0 - 0.65 * level);
            assert_near([rms(&output[FRAME / 2..], 0)], [expected], 2e-4);
        }
    }
}

#[test]
fn occlusion_changes_without_a_click() {
    let mut stage = Stage::new();
    stage.audio.occlusion.volume = 0.2;
    stage.audio.play(&steady(1.0)).looping().at(BEHIND_WALL);
    let mut output = Vec::new();
    for (half_width, enabled, gain) in [
        (0.0, true, 1.0),
        (9.0, true, 0.2),
        (0.0, true, 1.0),
        (9.0, true, 0.2),
        (9.0, false, 1.0),
    ] {
        stage.audio.occlusion.enabled = enabled;
        output.extend(run_with_wall(&mut stage, half_width, 15).0);
        assert_near(*output.last().unwrap(), [gain * CENTER; 2], 1e-4);
    }
    assert!(largest_jump(&output) < 2e-3);
}

#[test]
fn rays_are_cast_only_for_audible_positional_voices_and_within_a_budget() {
    let sound = steady(0.001);
    let mut stage = Stage::new();
    stage.audio.play(&sound);
    stage.audio.play(&sound).at(BEHIND_WALL * 1000.0);
    stage.audio.play(&sound).at(BEHIND_WALL).volume(0.0);
    stage.audio.play(&sound).at(BEHIND_WALL).occlusion(0.0);
    assert_eq!(run_with_wall(&mut stage, 0.0, 5).1, 0);

    let mut stage = Stage::new();
    for _ in 0..100 {
        stage.audio.play(&sound).looping().at(BEHIND_WALL);
    }
    assert_eq!(run_with_wall(&mut stage, 0.0, 1).1, 100);
    assert!(run_with_wall(&mut stage, 0.0, 10).1 <= 10 * 16);
    let (output, _) = run_with_wall(&mut stage, 9.0, 20);
    assert_near(
        *output.last().unwrap(),
        [100.0 * 0.001 * 0.35 * CENTER; 2],
        1e-5,
    );

    stage.audio.occlusion.enabled = false;
    assert_eq!(run_with_wall(&mut stage, 9.0, 5).1, 0);
}
