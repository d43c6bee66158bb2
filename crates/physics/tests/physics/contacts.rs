use camshaft_math::{Transform, Vec3, vec3};
use camshaft_physics::Collider;

use crate::{GRAVITY, Lab, STEP, assert_at, assert_near};

#[test]
fn a_landing_tells_where_and_how_hard() {
    let (mut lab, floor) = Lab::floored();
    let ball = lab.drop_cube(3.0, 5.5, 0.0);
    lab.scene.add(ball, Collider::sphere(0.5)).unwrap();
    let contacts = lab.run(2.0);
    let [contact] = contacts[..] else {
        panic!("{contacts:?}");
    };
    assert!(contact.began && !contact.trigger);
    assert_eq!(contact.other(ball), Some(floor));
    assert_at(contact.point, vec3(3.0, 0.0, 0.0), 0.2);
    let towards_second = if contact.objects[0] == floor {
        1.0
    } else {
        -1.0
    };
    assert_at(contact.normal, Vec3::Y * towards_second, 1e-3);
    assert_near(contact.speed, (2.0 * GRAVITY * 5.0).sqrt(), 0.3);

    lab.scene.despawn(ball).unwrap();
    let contacts = lab.run(0.1);
    assert!(matches!(contacts[..], [end] if !end.began && end.other(floor) == Some(ball)));
}

#[test]
fn a_trigger_is_entered_and_left_but_stops_nothing() {
    let mut lab = Lab::default();
    let gate = (lab.scene).spawn((Collider::cube(2.0).trigger(), Transform::at(0.0, -3.0, 0.0)));
    let cube = lab.drop_cube(0.0, 0.0, 0.0);
    let contacts = lab.run(2.0);
    let story = contacts
        .iter()
        .map(|contact| (contact.began, contact.trigger, contact.other(gate)));
    assert!(story.eq([(true, true, Some(cube)), (false, true, Some(cube))]));
    assert_near(lab.body(cube).velocity.y, -2.0 * GRAVITY, 0.01);
}

#[test]
fn frames_and_steps_each_see_a_contact_once() {
    let (mut lab, _) = Lab::floored();
    for place in 0..8 {
        let ball = lab.drop_cube(place as f32 * 2.0, 1.0 + place as f32 * 0.3, 0.0);
        lab.scene.add(ball, Collider::sphere(0.5)).unwrap();
    }
    let (mut by_steps, mut by_frames) = (0, 0);
    for steps in [0, 3, 1, 0, 0, 2].repeat(15) {
        lab.physics.begin_steps(&mut lab.scene, STEP, true);
        for _ in 0..steps {
            by_steps += lab.physics.contacts().len();
            lab.run(STEP);
        }
        lab.physics.end_steps();
        by_frames += lab.physics.contacts().len();
    }
    assert_eq!((by_steps, by_frames), (8, 8));
}
