//! Teleports, hierarchies of bodies, and what platforms carry.

use camshaft_math::{Quat, Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider, Joint, JointKind, Vehicle};
use camshaft_scene::Entity;

use crate::{Lab, STEP, assert_at, assert_near, vehicles::spawn_car};

/// Returns a kinematic deck with its top at height 0, and a crate and a character on it.
fn create_loaded_deck() -> (Lab, Entity, [Entity; 2]) {
    let mut lab = Lab::default();
    let deck = Collider::cuboid(20.0, 0.5, 20.0).at(0.0, -0.25, 0.0);
    let deck = lab.scene.spawn((deck, Body::kinematic()));
    let cube = lab.drop_cube(3.0, 0.5, 0.0);
    let character = lab
        .scene
        .spawn((Character::default(), Transform::at(-3.0, 0.0, 0.0)));
    lab.run(0.2);
    (lab, deck, [cube, character])
}

fn teleport_by(lab: &mut Lab, entity: Entity, offset: Vec3) {
    let mut transform = lab.scene.transform(entity).unwrap();
    transform.position += offset;
    lab.scene.teleport(entity, transform).unwrap();
}

#[test]
fn riders_that_are_teleported_with_their_platform_stay_on_it() {
    for (offset, are_children) in [Vec3::Y * 20.0, vec3(0.5, 1.0, 0.0)]
        .into_iter()
        .flat_map(|o| [(o, false), (o, true)])
    {
        let (mut lab, deck, riders) = create_loaded_deck();
        let starts = riders.map(|rider| lab.position(rider));
        for rider in riders {
            match are_children {
                true => lab.scene.set_parent_in_place(rider, deck).unwrap(),
                false => teleport_by(&mut lab, rider, offset),
            }
        }
        teleport_by(&mut lab, deck, offset);
        for _ in 0..10 {
            lab.step();
            assert_at(lab.position(riders[0]), starts[0] + offset, 0.005);
            assert_at(lab.position(riders[1]), starts[1] + offset, 0.005);
        }
    }
}

#[test]
fn a_teleported_platform_neither_launches_nor_carries_its_riders() {
    for offset in [Vec3::Y * 20.0, Vec3::X * 2.0, Vec3::Y * 0.1] {
        let (mut lab, deck, [cube, character]) = create_loaded_deck();
        teleport_by(&mut lab, deck, offset);
        for _ in 0..5 {
            lab.step();
            assert!(lab.body(cube).velocity.length() < 2.0);
        }
        assert_near(lab.position(cube).x, 3.0, 0.01);
        assert_near(lab.position(character).x, -3.0, 0.01);
    }
    // So does one whose transform jumps.
    let (mut lab, deck, [cube, _]) = create_loaded_deck();
    lab.scene.transform_mut(deck).unwrap().position.y = 20.0;
    lab.step();
    assert!(lab.body(cube).velocity.length() < 1.0);
}

#[test]
fn children_of_a_platform_move_as_they_would_without_a_parent() {
    let ends = [false, true].map(|are_children| {
        let (mut lab, deck, riders) = create_loaded_deck();
        let mut floating = Body::dynamic().asleep();
        floating.gravity_scale = 0.0;
        let floating =
            lab.scene
                .spawn((floating, Collider::cube(1.0), Transform::at(0.0, 5.0, 0.0)));
        lab.step();
        let bodies = [riders[0], riders[1], floating];
        for body in bodies.into_iter().filter(|_| are_children) {
            lab.scene.set_parent_in_place(body, deck).unwrap();
        }
        lab.run_with(2.0, |scene| {
            scene.transform_mut(deck).unwrap().position.x += 2.0 * STEP;
            scene.transform_mut(deck).unwrap().rotate_y(0.3 * STEP);
            scene.transform_mut(riders[1]).unwrap().rotate_y(STEP);
        });
        bodies.map(|body| lab.position(body))
    });
    assert_at(
        ends[0][1],
        Quat::from_rotation_y(0.6) * vec3(-3.0, 0.01, 0.0) + Vec3::X * 4.0,
        0.01,
    );
    for (free, child) in ends[0].into_iter().zip(ends[1]) {
        assert_at(child, free, 0.02);
    }
}

#[test]
fn a_dynamic_child_of_a_dynamic_body_is_independent_and_a_kinematic_one_follows() {
    let (mut lab, _) = Lab::floored();
    let (resting, parent) = (lab.drop_cube(5.0, 0.5, 0.0), lab.drop_cube(0.0, 30.0, 0.0));
    lab.scene.set_parent_in_place(resting, parent).unwrap();
    let follower = (
        Body::kinematic(),
        Collider::cube(1.0),
        Transform::at(9.0, 0.0, 0.0),
    );
    let follower = lab.scene.spawn_child(parent, follower).unwrap();
    lab.run(2.0);
    assert_at(lab.position(resting), vec3(5.0, 0.5, 0.0), 0.01);
    assert_near(
        lab.measure_height(9.0).unwrap(),
        lab.position(follower).y + 0.5,
        0.7,
    );
    assert!(lab.position(follower).y < 11.0);
}

#[test]
fn a_character_that_jumps_on_a_moving_platform_lands_where_it_left() {
    for velocity in [
        vec3(12.0, 0.0, 0.0),
        vec3(2.0, 6.0, 0.0),
        vec3(0.0, -3.0, 4.0),
    ] {
        let (mut lab, deck, [_, character]) = create_loaded_deck();
        let run = |lab: &mut Lab, seconds| {
            lab.run_with(seconds, |scene| {
                scene.transform_mut(deck).unwrap().position += velocity * STEP
            });
            lab.position(character) - lab.position(deck)
        };
        let start = run(&mut lab, 0.2);
        assert!(lab.get_character(character).jump(4.905));
        assert_at(run(&mut lab, 0.5), start + Vec3::Y * 1.226, 0.02);
        assert_at(run(&mut lab, 0.7), start, 0.02);
        assert_eq!(lab.get_character(character).ground(), Some(deck));
    }
}

#[test]
fn a_braked_vehicle_rides_a_platform_that_moves_or_turns() {
    for (velocity, spin) in [
        (Vec3::X * 2.0, 0.0),
        (vec3(0.0, 1.0, 2.0), 0.0),
        (Vec3::ZERO, 0.3),
    ] {
        let (mut lab, deck, _) = create_loaded_deck();
        let (car, _) = spawn_car(&mut lab, 1200.0);
        lab.scene.transform_mut(car).unwrap().position.z = 5.0;
        lab.scene.get_mut::<Vehicle>(car).unwrap().brake = 1.0;
        lab.run(2.0);
        lab.run_with(4.0, |scene| {
            scene.transform_mut(deck).unwrap().position += velocity * STEP;
            scene.transform_mut(deck).unwrap().rotate_y(spin * STEP);
        });
        let deck = lab.scene.transform(deck).unwrap();
        assert_at(lab.position(car), deck.transform_point(Vec3::Z * 5.0), 0.25);
        assert_at(
            lab.scene.transform(car).unwrap().forward(),
            deck.forward(),
            0.05,
        );
        assert_near(lab.scene.get::<Vehicle>(car).unwrap().speed(), 0.0, 0.05);
    }
}

#[test]
fn a_vehicle_weighs_on_a_dynamic_bridge() {
    let (mut lab, _) = Lab::floored();
    let hinge = Joint::new(JointKind::Hinge(Vec3::X), None);
    let bridge = Collider::cuboid(4.0, 0.2, 20.0).with_mass(3000.0);
    let bridge = (lab.scene).spawn((Body::dynamic(), bridge, hinge, Transform::at(0.0, 1.1, 0.0)));
    let (car, _) = spawn_car(&mut lab, 1200.0);
    lab.scene.transform_mut(car).unwrap().position = vec3(0.0, 1.2, -5.0);
    lab.scene.get_mut::<Vehicle>(car).unwrap().brake = 1.0;
    lab.run(3.0);
    assert_near(
        lab.scene.transform(bridge).unwrap().forward().y,
        -0.1,
        0.005,
    );
}

#[test]
fn a_body_stays_on_fixed_scenery_that_is_teleported_with_it() {
    for has_body in [false, true] {
        let (mut lab, floor) = Lab::floored();
        if has_body {
            lab.scene.add(floor, Body::fixed()).unwrap();
        }
        let cube = lab.drop_cube(0.0, 0.5, 0.0);
        lab.run(0.2);
        for offset in [Vec3::Y * 16.0, Vec3::Y * -16.0] {
            let start = lab.position(cube);
            teleport_by(&mut lab, floor, offset);
            teleport_by(&mut lab, cube, offset);
            lab.run(0.2);
            assert_at(lab.position(cube), start + offset, 0.005);
        }
    }
}
