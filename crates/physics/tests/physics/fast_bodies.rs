//! Continuous collision detection, and the absence of speed limits.

use camshaft_assets::Shape;
use camshaft_math::{Quat, Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider};
use camshaft_scene::{Entity, Scene};

use crate::{Lab, STEP, assert_at, assert_near, create_model, sample_range};

fn create_weightless_lab() -> Lab {
    let mut lab = Lab::default();
    lab.physics.gravity = Vec3::ZERO;
    lab
}

fn fire(lab: &mut Lab, collider: Collider, position: Vec3, velocity: Vec3) -> Entity {
    let body = Body::dynamic()
        .with_velocity(velocity)
        .with_damping(0.0, 0.0);
    let model = create_model(Shape::cube(0.1));
    (lab.scene).spawn((
        collider.with_mass(0.01),
        model,
        body,
        Transform::from_position(position),
    ))
}

#[test]
fn velocity_and_spin_have_no_limit() {
    let mut lab = create_weightless_lab();
    let bullet = fire(
        &mut lab,
        Collider::sphere(0.05),
        Vec3::ZERO,
        Vec3::X * 900.0,
    );
    lab.body(bullet).spin = Vec3::Y * 200.0;
    lab.run(1.0);
    assert_near(lab.position(bullet).x, 900.0, 0.1);
    assert_near(lab.body(bullet).spin.y, 200.0, 0.1);
}

#[test]
fn a_rolling_ball_keeps_its_speed() {
    for (radius, speed) in [(0.5, 15.0), (0.11, 15.0), (0.11, 45.0), (0.02, 12.0)] {
        let (mut lab, _) = Lab::floored();
        let ball = fire(
            &mut lab,
            Collider::sphere(radius),
            Vec3::Y * radius,
            Vec3::X * speed,
        );
        lab.body(ball).spin = Vec3::NEG_Z * speed / radius;
        lab.run(3.0);
        assert_at(lab.body(ball).velocity, Vec3::X * speed, 0.01);
        assert_near(lab.position(ball).x, 3.0 * speed, 0.02);
        assert_near(lab.position(ball).y, radius, 0.002);
    }
}

#[test]
fn friction_turns_a_sliding_ball_into_a_rolling_one() {
    let (mut lab, _) = Lab::floored();
    let ball = fire(
        &mut lab,
        Collider::sphere(0.11),
        Vec3::Y * 0.11,
        Vec3::X * 21.0,
    );
    lab.run(2.0);
    // A solid sphere keeps 5/7 of its speed.
    assert_at(lab.body(ball).velocity, Vec3::X * 15.0, 0.1);
    let (spin, start) = (
        lab.body(ball).spin,
        lab.scene.transform(ball).unwrap().rotation,
    );
    assert_at(spin, Vec3::NEG_Z * 15.0 / 0.11, 1.0);
    lab.step();
    let rotation = lab.scene.transform(ball).unwrap().rotation;
    assert_near(
        rotation.angle_between(Quat::from_scaled_axis(spin * STEP) * start),
        0.0,
        0.01,
    );
}

#[test]
fn no_projectile_passes_through_any_kind_of_target() {
    const PLATE: Vec3 = vec3(0.02, 9.0, 9.0);
    fn create_plate() -> Collider {
        Collider::cuboid(PLATE.x, PLATE.y, PLATE.z)
    }
    let targets: [fn(&mut Scene) -> Entity; 6] = [
        |scene| scene.spawn((create_plate(),)),
        |scene| scene.spawn((create_plate(), Body::kinematic())),
        |scene| scene.spawn((create_plate(), Body::dynamic())),
        |scene| scene.spawn((create_plate(), Body::dynamic().asleep())),
        |scene| scene.spawn((Character::default(), Transform::at(0.0, -0.9, 0.0))),
        |scene| {
            let upright = Transform::IDENTITY.with_euler(0.0, 0.0, 90_f32.to_radians());
            scene.spawn((
                Collider::mesh(),
                create_model(Shape::plane(9.0, 9.0)),
                upright,
            ))
        },
    ];
    let shapes = [
        Collider::sphere(0.05),
        Collider::cube(0.1),
        Collider::capsule(0.02, 0.5),
        Collider::hull(),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (target_index, spawn_target) in targets.iter().enumerate() {
        for shot in 0..24 {
            let mut lab = create_weightless_lab();
            let target = spawn_target(&mut lab.scene);
            let direction = Quat::from_rotation_y(sample_range(&mut random, -0.6, 0.6)) * Vec3::X;
            let speed = sample_range(&mut random, 15.0, 900.0);
            let start = -direction * speed * STEP * sample_range(&mut random, 3.0, 4.0);
            let bullet = fire(
                &mut lab,
                shapes[shot % shapes.len()],
                start,
                direction * speed,
            );
            let contacts = lab.run(8.0 * STEP);
            let hit = contacts
                .iter()
                .find(|contact| contact.other(bullet) == Some(target));
            let label = format!("target {target_index}, shot {shot} at {speed} m/s");
            assert!(
                hit.is_some_and(|hit| hit.speed > 0.7 * speed),
                "{label}: {hit:?}"
            );
            // It may glance off the round character.
            assert!(
                target_index == 4 || lab.position(bullet).x < lab.position(target).x,
                "{label}"
            );
        }
    }
}

#[test]
fn fast_bodies_meet_head_on_and_at_right_angles() {
    for (direction, index) in [Vec3::NEG_X, Vec3::Z]
        .into_iter()
        .flat_map(|d| (0..10).map(move |i| (d, i)))
    {
        let mut lab = create_weightless_lab();
        let time = 0.1 + index as f32 * 0.0017;
        let bullets = [Vec3::X * 50.0, direction * 80.0]
            .map(|velocity| fire(&mut lab, Collider::sphere(0.1), -velocity * time, velocity));
        lab.body(bullets[0]).bullet = index % 2 == 0;
        lab.body(bullets[1]).bullet = index % 2 == 0;
        let contacts = lab.run(0.2);
        assert!(
            contacts.iter().any(|contact| contact.began),
            "{direction}, {index}"
        );
        let momentum = lab.body(bullets[0]).velocity + lab.body(bullets[1]).velocity;
        assert_at(momentum, Vec3::X * 50.0 + direction * 80.0, 0.1);
        assert!(lab.body(bullets[0]).velocity.x < 40.0);
    }
}

#[test]
fn a_fast_kinematic_paddle_hits_a_resting_ball() {
    let mut lab = create_weightless_lab();
    let ball = fire(&mut lab, Collider::sphere(0.05), Vec3::X * 3.3, Vec3::ZERO);
    let paddle = (lab.scene).spawn((Body::kinematic(), Collider::cuboid(0.02, 1.0, 1.0)));
    lab.run(1.0);
    lab.run_with(0.2, |scene| {
        scene.transform_mut(paddle).unwrap().position.x += 0.7
    });
    assert!(lab.position(ball).x > lab.position(paddle).x);
    assert_near(lab.body(ball).velocity.x, 42.0, 1.0);
}

#[test]
fn a_light_body_does_not_interrupt_a_heavy_one() {
    let mut lab = create_weightless_lab();
    let ball = fire(&mut lab, Collider::sphere(0.1), Vec3::X * 5.3, Vec3::ZERO);
    let block = lab.drop_cube(0.0, 0.0, 0.0);
    lab.body(block).velocity = Vec3::X * 60.0;
    lab.run(0.2);
    assert_near(lab.position(block).x, 12.0, 0.02);
    assert!(lab.position(ball).x > 12.5);
}

#[test]
fn a_trigger_crossed_within_a_step_is_reported_unless_it_is_behind_a_door() {
    let mut lab = create_weightless_lab();
    let plate = Collider::cuboid(0.1, 4.0, 4.0);
    let [near, _] = [7.0, 9.0].map(|x| {
        lab.scene
            .spawn((plate.trigger(), Transform::at(x, 0.0, 0.0)))
    });
    (lab.scene).spawn((plate, Body::kinematic(), Transform::at(8.0, 0.0, 0.0)));
    let bullet = fire(
        &mut lab,
        Collider::sphere(0.05),
        Vec3::ZERO,
        Vec3::X * 300.0,
    );
    let contacts = lab.run(4.0 * STEP);
    let events = (contacts.iter().filter(|contact| contact.trigger))
        .map(|contact| (contact.began, contact.other(bullet)));
    assert_eq!(
        Vec::from_iter(events),
        [(true, Some(near)), (false, Some(near))]
    );
}
