use camshaft_assets::Shape;
use camshaft_math::{Quat, Transform, Vec3, vec3};
use camshaft_physics::{Body, Collider};

use crate::{BOX_KINDS, BoxKind, GRAVITY, Lab, assert_near, create_model, sample_range};

/// Returns a floor of unit cubes from x = -2 to 30, with its top at height 0.
fn create_tiled_lab(kind: BoxKind) -> Lab {
    let corners = (-2..30).flat_map(|x| (-2..4).map(move |z| vec3(x as f32, -1.0, z as f32)));
    let mut lab = Lab::default();
    lab.spawn_boxes(
        kind,
        Transform::IDENTITY,
        &Vec::from_iter(corners.map(|corner| [corner, corner + 1.0])),
    );
    lab
}

#[test]
fn bodies_slide_over_aligned_tiles_as_over_one_floor() {
    let shapes = [
        (Collider::cuboid(0.8, 1.0, 0.8), 0.5),
        (Collider::cuboid(2.5, 0.2, 1.5), 0.1),
        (Collider::sphere(0.11), 0.11),
        (Collider::sphere(0.5), 0.5),
        (Collider::cylinder(0.4, 0.3), 0.15),
    ];
    let mut failures = Vec::new();
    for kind in BOX_KINDS {
        let mut lab = create_tiled_lab(kind);
        for (collider, height) in shapes {
            for speed in [0.5_f32, 6.0, 25.0] {
                let body = (
                    collider.with_friction(0.0),
                    Body::dynamic(),
                    Transform::at(0.45, height, 0.45),
                );
                let body = lab.scene.spawn(body);
                lab.run(0.3);
                let (velocity, seconds) = (vec3(speed, 0.0, speed * 0.07), (24.0 / speed).min(3.0));
                lab.body(body).velocity = velocity;
                let mut max_error = 0.0_f32;
                let step_count = (seconds * 60.0) as u32;
                for _ in 0..step_count {
                    lab.step();
                    max_error = max_error.max(lab.body(body).velocity.distance(velocity));
                }
                let lag = 0.45 + speed * step_count as f32 / 60.0 - lab.position(body).x;
                if max_error > 0.1 || lag > 0.1 {
                    failures.push(format!(
                        "{kind:?} {:?} at {speed} m/s: error {max_error}, lag {lag}",
                        collider.shape
                    ));
                }
                lab.scene.despawn(body).unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_ball_bounces_straight_on_a_tiled_floor() {
    for kind in BOX_KINDS {
        let mut lab = create_tiled_lab(kind);
        let ball = Collider::sphere(0.3).with_friction(0.0).with_bounce(0.9);
        let body = Body::dynamic().with_velocity(Vec3::X * 4.3);
        let ball = lab.scene.spawn((ball, body, Transform::at(0.0, 0.6, 0.5)));
        lab.run(6.0);
        assert_near(lab.body(ball).velocity.x, 4.3, 0.05);
    }
}

#[test]
fn a_kerb_stops_even_a_body_that_is_thinner_than_a_seam() {
    for kind in BOX_KINDS {
        for (thickness, kerb_height) in [(0.006, 0.5), (0.4, 0.03)] {
            let mut lab = create_tiled_lab(kind);
            let kerb = [vec3(2.0, 0.0, -2.0), vec3(3.0, kerb_height, 4.0)];
            lab.spawn_boxes(kind, Transform::IDENTITY, &[kerb]);
            let body = Body::dynamic().with_velocity(Vec3::X);
            let collider = Collider::cuboid(1.0, thickness, 1.0).with_friction(0.0);
            let body = lab
                .scene
                .spawn((collider, body, Transform::at(0.0, thickness / 2.0, 0.5)));
            lab.run(2.5);
            assert!(
                lab.position(body).x < 1.52,
                "{kind:?}, {thickness}: {}",
                lab.position(body)
            );
        }
    }
}

#[test]
fn bodies_slide_down_a_tiled_ramp_at_any_heading_and_position() {
    let mut random = fastrand::Rng::with_seed(11);
    let corners = (-2..14).flat_map(|x| (-2..2).map(move |z| vec3(x as f32, -1.0, z as f32)));
    let tiles = Vec::from_iter(corners.map(|corner| [corner, corner + 1.0]));
    let mut failures = Vec::new();
    for (index, kind) in BOX_KINDS.into_iter().cycle().take(36).enumerate() {
        let [x, z, yaw, slope] = [(-100.0, 100.0), (-100.0, 100.0), (0.0, 6.0), (0.05, 0.5)]
            .map(|(min, max)| sample_range(&mut random, min, max));
        let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_z(-slope);
        let frame = Transform::at(x, 0.0, z).with_rotation(rotation);
        let mut lab = Lab::default();
        lab.spawn_boxes(kind, frame, &tiles);
        let collider = [Collider::cube(0.6), Collider::sphere(0.3), Collider::hull()][index % 3];
        let transform = Transform::from_position(frame.transform_point(vec3(0.69, 0.3, 0.2)))
            .with_rotation(rotation);
        let model = create_model(Shape::cube(0.6));
        let body = (lab.scene).spawn((
            collider.with_friction(0.0),
            model,
            Body::dynamic(),
            transform,
        ));
        lab.run(2.0);
        let error =
            (lab.body(body).velocity).distance(rotation * Vec3::X * GRAVITY * slope.sin() * 2.0);
        if error > 0.1 {
            failures.push(format!(
                "trial {index}, {kind:?}, slope {slope}: error {error}"
            ));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
