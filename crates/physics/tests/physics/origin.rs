use camshaft_math::{Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider, Joint, JointKind, Vehicle};
use camshaft_scene::Entity;

use crate::{Lab, STEP, assert_at, vehicles::spawn_car};

/// Returns a scene with one of everything, and its moving platform.
fn create_busy_lab() -> (Lab, Entity) {
    let (mut lab, _) = Lab::floored();
    for level in 0..4 {
        lab.drop_cube(10.0, 0.5 + level as f32, 0.0);
    }
    let ball = Body::dynamic()
        .with_velocity(Vec3::X * 0.5)
        .with_spin(Vec3::NEG_Z);
    (lab.scene).spawn((ball, Collider::sphere(0.5), Transform::at(20.0, 0.5, 0.0)));
    let rope = JointKind::Rope {
        end: vec3(42.0, 9.0, 0.0),
        length: 2.0,
    };
    let hinge = Joint::new(JointKind::Hinge(Vec3::Z), None).at(2.0, 0.0, 0.0);
    for (x, joint) in [(30.0, hinge), (40.0, Joint::new(rope, None))] {
        let pendulum = lab.drop_cube(x, 9.0, 0.0);
        lab.scene.add(pendulum, joint).unwrap();
    }
    let deck = (
        Body::kinematic(),
        Collider::cuboid(6.0, 1.0, 6.0),
        Transform::at(60.0, 2.0, 0.0),
    );
    let deck = lab.scene.spawn(deck);
    lab.drop_cube(62.0, 3.0, 0.0);
    for position in [
        vec3(58.0, 2.5, 0.0),
        vec3(70.0, 0.0, 0.0),
        vec3(80.0, 30.0, 0.0),
    ] {
        lab.scene
            .spawn((Character::default(), Transform::from_position(position)));
    }
    let (car, _) = spawn_car(&mut lab, 1200.0);
    lab.scene.get_mut::<Vehicle>(car).unwrap().throttle = 0.5;
    (lab, deck)
}

#[test]
fn shifting_the_origin_changes_no_motion_contact_or_sleep() {
    let [mut expected, mut actual] = [(); 2].map(|()| create_busy_lab());
    for step_index in 0..200 {
        if [100, 101, 150].contains(&step_index) {
            actual.0.scene.shift_origin(vec3(100.0, -30.0, 64.5));
        }
        let event_counts = [&mut expected, &mut actual].map(|(lab, deck)| {
            lab.scene.transform_mut(*deck).unwrap().position.z += STEP;
            lab.step().len()
        });
        assert_eq!(event_counts[1], event_counts[0], "step {step_index}");
        let (expected, actual) = (&expected.0, &actual.0);
        let [expected_bodies, bodies] =
            [expected, actual].map(|lab| lab.scene.query::<(Entity, &Body)>());
        for ((original, expected_body), (entity, body)) in expected_bodies.zip(bodies) {
            let position = actual.position(entity) + actual.scene.origin().as_vec3();
            assert_at(position, expected.position(original), 0.01);
            assert_at(body.velocity, expected_body.velocity, 0.02);
            assert_eq!(
                body.is_asleep(),
                expected_body.is_asleep(),
                "step {step_index}, {position}"
            );
        }
    }
    assert_eq!(
        actual.0.physics.awake_body_count(),
        expected.0.physics.awake_body_count()
    );
}

#[test]
fn a_teleport_and_an_impulse_in_the_frame_of_a_shift_take_effect() {
    let (mut lab, _) = Lab::floored();
    let [teleported, pushed] = [0.0, 9.0].map(|x| lab.drop_cube(x, 0.5, 0.0));
    lab.run(5.0);
    assert!(lab.body(teleported).is_asleep());
    let (center, offset) = (lab.position(pushed), Vec3::X * 500.0);
    lab.body(pushed).apply_impulse_at(Vec3::Y * 50.0, center);
    (lab.scene.teleport(teleported, Transform::at(0.0, 3.0, 0.0))).unwrap();
    lab.scene.shift_origin(offset);
    lab.physics.follow_origin(&mut lab.scene).unwrap();
    lab.run(0.1);
    assert!(lab.body(pushed).spin.length() < 0.1);
    assert!(lab.position(pushed).y > 0.7);
    lab.run(2.0);
    assert_at(lab.position(teleported), Vec3::Y * 0.5 - offset, 0.03);
}
