use camshaft_assets::Shape;
use camshaft_math::{Ray, Transform, Vec3, vec3};
use camshaft_physics::{Body, BodyKind, CastFilter, Collider};
use camshaft_scene::{Name, Watch};

use crate::{GRAVITY, Lab, STEP, assert_at, assert_near, create_model};

#[test]
fn a_body_falls_as_newton_says_and_is_drawn_between_steps() {
    let mut lab = Lab::default();
    let cube = lab.drop_cube(0.0, 0.0, 0.0);
    lab.run(1.0);
    assert_near(lab.position(cube).y, -GRAVITY / 2.0, 0.03);
    assert_near(lab.body(cube).velocity.y, -GRAVITY, 0.01);

    lab.scene.set_step_blend(0.5);
    let drawn = lab.scene.drawn_matrix(cube).unwrap().translation.y;
    assert_near(drawn, lab.position(cube).y + GRAVITY * STEP / 2.0, 0.003);
}

#[test]
fn a_resting_body_sleeps_and_is_never_written_until_disturbed() {
    let (mut lab, _) = Lab::floored();
    let cube = lab.drop_cube(0.0, 1.0, 0.0);
    lab.run(2.0);
    assert!(lab.body(cube).is_asleep());
    assert_near(lab.position(cube).y, 0.5, 0.01);

    let (mut moves, mut bodies) = (Watch::<Transform>::default(), Watch::<Body>::default());
    // Borrowed but unchanged.
    lab.scene.transform_mut(cube).unwrap();
    moves.update(&lab.scene);
    bodies.update(&lab.scene);
    lab.run(0.2);
    moves.update(&lab.scene);
    bodies.update(&lab.scene);
    assert_eq!((moves.changed.len(), bodies.changed.len()), (0, 0));
    assert_eq!(lab.physics.awake_body_count(), 0);

    lab.body(cube).velocity = Vec3::Y * 5.0;
    lab.run(0.2);
    assert!(!lab.body(cube).is_asleep() && lab.position(cube).y > 1.2);
}

#[test]
fn pushes_follow_the_mass_from_the_first_step() {
    let mut lab = Lab::default();
    lab.physics.gravity = Vec3::ZERO;
    let [kicked, pushed, spun, twisted] =
        [0.0, 9.0, 18.0, 27.0].map(|z| lab.drop_cube(0.0, 0.0, z));
    lab.body(kicked).apply_impulse(Vec3::X * 20.0);
    lab.body(spun)
        .apply_impulse_at(Vec3::X * 10.0, vec3(0.0, 0.0, 18.5));
    lab.run_with(1.0, |scene| {
        scene
            .get_mut::<Body>(pushed)
            .unwrap()
            .apply_force(Vec3::X * 30.0);
        scene
            .get_mut::<Body>(twisted)
            .unwrap()
            .apply_torque(Vec3::Y * 5.0);
    });
    assert_at(lab.body(kicked).velocity, Vec3::X * 2.0, 1e-3);
    assert_at(lab.body(pushed).velocity, Vec3::X * 3.0, 1e-3);
    // A 10 kg cube of 1 m has an inertia of 10 / 6.
    assert_at(lab.body(spun).spin, Vec3::Y * 3.0, 0.2);
    assert_at(lab.body(twisted).spin, Vec3::Y * 3.0, 0.2);
}

#[test]
fn setting_a_transform_moves_the_body_even_under_a_parent() {
    let (mut lab, _) = Lab::floored();
    let cube = lab.drop_cube(0.0, 0.5, 0.0);
    let level = lab
        .scene
        .spawn((Transform::at(100.0, 0.0, 0.0).with_euler(1.0, 0.0, 0.0),));
    lab.scene.set_parent(cube, level).unwrap();
    lab.run(1.0);
    assert_at(lab.position(cube), vec3(100.0, 0.5, 0.0), 0.02);
    lab.scene.transform_mut(level).unwrap().position = vec3(50.0, 3.0, 0.0);
    lab.run(2.0);
    assert_at(lab.position(cube), vec3(50.0, 0.5, 0.0), 0.05);
}

#[test]
fn a_kinematic_platform_carries_what_lies_on_it() {
    let mut lab = Lab::default();
    let platform = (lab.scene).spawn((Body::kinematic(), Collider::cuboid(8.0, 1.0, 8.0)));
    let cube = lab.drop_cube(0.0, 1.0, 0.0);
    lab.run(1.5);
    lab.run_with(2.0, |scene| {
        scene.transform_mut(platform).unwrap().position.x += STEP
    });
    assert_at(lab.body(platform).velocity, Vec3::X, 1e-3);
    assert_at(lab.position(cube), vec3(1.92, 1.0, 0.0), 0.06);
}

#[test]
fn kinds_and_locks_can_change() {
    let mut lab = Lab::default();
    let cube = lab.drop_cube(0.0, 0.0, 0.0);
    lab.body(cube).kind = BodyKind::Fixed;
    lab.run(1.0);
    assert_eq!(lab.position(cube), Vec3::ZERO);
    *lab.body(cube) = Body::dynamic().with_velocity(Vec3::X);
    lab.body(cube).locked_movement[1] = true;
    lab.run(1.0);
    assert_at(lab.position(cube), Vec3::X, 1e-3);
    lab.scene.remove::<Body>(cube).unwrap();
    lab.run(1.0);
    assert_at(lab.position(cube), Vec3::X, 1e-3);
    let down = Ray::new(vec3(1.0, 5.0, 0.0), Vec3::NEG_Y);
    assert!(
        lab.physics
            .cast_ray(down, 9.0, CastFilter::SOLIDS)
            .is_some()
    );
}

#[test]
fn despawning_removes_the_body_and_wakes_what_lay_on_it() {
    let (mut lab, _) = Lab::floored();
    let (lower, upper) = (lab.drop_cube(0.0, 0.5, 0.0), lab.drop_cube(0.0, 1.5, 0.0));
    lab.run(1.5);
    assert!(lab.body(upper).is_asleep());
    lab.scene.despawn(lower).unwrap();
    lab.run(1.5);
    assert_near(lab.position(upper).y, 0.5, 0.01);
    lab.scene.clear();
    let alone = lab.drop_cube(0.0, 1.0, 0.0);
    lab.run(1.0);
    assert!(lab.position(alone).y < -3.0);
    assert_eq!(lab.physics.awake_body_count(), 1);
}

#[test]
fn a_bullet_does_not_pass_through_a_moving_plate() {
    let mut lab = Lab::default();
    lab.physics.gravity = Vec3::ZERO;
    (lab.scene).spawn((
        Body::dynamic(),
        Collider::cuboid(0.02, 9.0, 9.0),
        Transform::at(11.0, 0.0, 0.0),
    ));
    let mut body = Body::dynamic().with_velocity(Vec3::X * 250.0);
    body.bullet = true;
    let bullet = lab.scene.spawn((body, Collider::sphere(0.05)));
    lab.run(0.3);
    assert!(lab.position(bullet).x < 11.2);
}

#[test]
fn bad_numbers_are_errors_that_name_the_object_and_spare_the_rest() {
    let (mut lab, _) = Lab::floored();
    let (good, bad) = (lab.drop_cube(0.0, 3.0, 0.0), lab.drop_cube(5.0, 3.0, 0.0));
    lab.scene.add(bad, Name::new("Barrel")).unwrap();
    lab.body(bad).velocity.x = f32::NAN;
    assert!(lab.fault().contains("\"Barrel\": its velocity"));
    lab.scene.transform_mut(bad).unwrap().position.y = f32::INFINITY;
    assert!(lab.fault().contains("its transform is not finite"));
    lab.scene.add(bad, Collider::sphere(-1.0)).unwrap();
    assert!(lab.fault().contains("size of its collider"));
    lab.run(2.0);
    assert_near(lab.position(good).y, 0.5, 0.01);
}

#[test]
fn random_edits_never_leave_a_ghost_or_lose_a_collider() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut lab = Lab::default();
    lab.physics.gravity = Vec3::ZERO;
    let mut objects = vec![lab.scene.spawn(())];
    for round in 0..1500 {
        let [one, other] = [(); 2].map(|()| objects[random.usize(..objects.len())]);
        // Refusals, such as a cycle or a stale id, are part of the game.
        let scene = &mut lab.scene;
        let _ = match random.u32(..9) {
            0 | 1 => {
                objects.push(lab.drop_cube(round as f32 * 3.0, 0.0, 0.0));
                Ok(())
            }
            2 => scene.despawn(one),
            3 => scene.remove::<Body>(one).map(drop),
            4 => scene.add(
                one,
                [Body::dynamic, Body::kinematic, Body::fixed][random.usize(..3)](),
            ),
            5 => scene.remove::<Collider>(one).map(drop),
            6 => scene.add(one, Collider::sphere(0.5)),
            7 => scene.set_parent_in_place(one, other),
            _ => scene.transform_mut(one).map(|at| at.position.y += 2.0),
        };
        objects.drain(..objects.len().saturating_sub(12));
        if random.bool() {
            lab.run(STEP);
            for &object in objects.iter().filter(|&&object| lab.scene.contains(object)) {
                let ray = Ray::new(lab.position(object) + Vec3::Z * 5.0, Vec3::NEG_Z);
                let hit = lab.physics.cast_ray(ray, 9.0, CastFilter::SOLIDS);
                let expected = lab.scene.has::<Collider>(object).then_some(object);
                assert_eq!(hit.map(|hit| hit.collider), expected, "round {round}");
            }
        }
    }
}

#[test]
fn a_body_with_no_mass_falls_and_rotates_like_any_other() {
    let mut lab = Lab::default();
    let sphere = Collider::sphere(0.5);
    let colliders = [
        sphere.trigger(),
        sphere.with_mass(0.0),
        Collider::mesh(),
        Collider::mesh().with_mass(1.0),
    ];
    let mut bodies = vec![
        lab.scene
            .spawn((Body::dynamic(), Transform::at(-5.0, 0.0, 0.0))),
    ];
    for (index, collider) in colliders.into_iter().enumerate() {
        let transform = Transform::at(5.0 * index as f32, 0.0, 0.0);
        let model = create_model(Shape::plane(1.0, 1.0));
        bodies.push(
            lab.scene
                .spawn((Body::dynamic(), collider, model, transform)),
        );
    }
    for &body in &bodies {
        lab.body(body).apply_impulse(Vec3::Z * 2.0);
        lab.body(body).apply_torque(Vec3::Y * 10.0);
    }
    lab.run(1.0);
    for &body in &bodies {
        assert_at(
            lab.position(body).with_x(0.0),
            vec3(0.0, -GRAVITY / 2.0, 2.0),
            0.03,
        );
        // The inertia of a box of 1 kg and 1 m is 1/6.
        assert_near(lab.body(body).spin.y, 10.0 * STEP * 6.0, 0.06);
    }
    // The default mass is dropped when a collider has one.
    lab.scene.add(bodies[0], sphere.with_mass(4.0)).unwrap();
    lab.body(bodies[0]).apply_impulse(Vec3::Z * 4.0);
    lab.step();
    assert_near(lab.body(bodies[0]).velocity.z, 3.0, 1e-3);
}

#[test]
fn a_force_applied_once_a_frame_is_independent_of_the_frame_rate() {
    for frame_rate in [20, 30, 60, 144, 500] {
        let mut lab = Lab::default();
        lab.physics.gravity = Vec3::ZERO;
        let (cube, frame_delta) = (lab.drop_cube(0.0, 0.0, 0.0), 1.0 / frame_rate as f32);
        let mut step_count = 0;
        for frame in 1..=2 * frame_rate {
            lab.body(cube).apply_force(Vec3::X * 10.0);
            lab.physics.begin_steps(&mut lab.scene, frame_delta, true);
            while step_count < frame * 60 / frame_rate {
                lab.body(cube).apply_force(Vec3::Z * 30.0);
                lab.step();
                step_count += 1;
            }
            lab.physics.end_steps();
        }
        assert_at(lab.body(cube).velocity, vec3(2.0, 0.0, 6.0), 0.02);
        assert_at(lab.position(cube), vec3(2.0, 0.0, 6.0), 0.06);

        // A paused frame has no length, so its forces do not accumulate.
        lab.body(cube).apply_force(Vec3::X * 1e4);
        lab.physics.begin_steps(&mut lab.scene, 0.0, true);
        lab.run(0.1);
        assert_near(lab.body(cube).velocity.x, 2.0, 0.02);
    }
}
