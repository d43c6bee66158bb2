use camshaft_assets::Shape;
use camshaft_math::{Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider, Joint, JointKind};
use camshaft_scene::Entity;

use crate::{BOX_KINDS, GRAVITY, Lab, STEP, STEP_RATES, assert_at, assert_near, create_model};

fn walker(speed: f32) -> (Lab, Entity) {
    let (mut lab, _) = Lab::floored();
    let hero = lab.scene.spawn((Character::default(),));
    lab.get_character(hero).walk = Vec3::X * speed;
    (lab, hero)
}

/// A block that starts at `x` and runs 40 m on.
fn ledge(lab: &mut Lab, x: f32, height: f32) {
    let block = Collider::cuboid(40.0, height, 9.0);
    (lab.scene).spawn((block, Transform::at(x + 20.0, height / 2.0, 0.0)));
}

/// A slope that rises towards +X from `x`.
fn slope(lab: &mut Lab, x: f32, degrees: f32) {
    let place = Transform::at(x, 0.0, 0.0).with_euler(0.0, 0.0, degrees.to_radians());
    (lab.scene).spawn((Collider::cuboid(40.0, 1.0, 9.0).at(20.0, -0.5, 0.0), place));
}

#[test]
fn it_walks_at_its_speed_and_slides_along_walls() {
    let (mut lab, hero) = walker(3.0);
    ledge(&mut lab, 5.0, 3.0);
    lab.run(1.0);
    assert_at(lab.position(hero), Vec3::X * 3.0, 0.08);
    lab.get_character(hero).walk.z = 1.0;
    lab.run(2.0);
    assert_at(lab.position(hero), vec3(4.64, 0.0, 2.0), 0.1);
}

#[test]
fn it_takes_stairs_both_ways_at_any_pace_but_not_a_high_ledge() {
    for speed in [1.0, 3.0, 7.0] {
        let (mut lab, hero) = walker(speed);
        for stair in 1..=5 {
            ledge(&mut lab, 0.7 + stair as f32 * 0.35, stair as f32 * 0.2);
        }
        ledge(&mut lab, 5.0, 1.5);
        lab.run(6.0 / speed);
        assert_at(lab.position(hero), vec3(4.65, 1.0, 0.0), 0.08);
        lab.get_character(hero).walk.x = -speed;
        for _ in 0..(300.0 / speed) as u32 {
            lab.run(STEP);
            assert!(
                lab.get_character(hero).ground().is_some(),
                "at {speed} m/s, {}",
                lab.position(hero)
            );
        }
        assert_near(lab.position(hero).y, 0.0, 0.03);
    }
}

#[test]
fn it_climbs_and_stands_on_a_gentle_slope_but_slides_off_a_steep_one() {
    let (mut lab, hero) = walker(3.0);
    slope(&mut lab, 1.0, 30.0);
    lab.run(2.0);
    let reached = lab.position(hero);
    assert!(reached.y > 1.8, "{reached}");
    lab.get_character(hero).walk = Vec3::ZERO;
    lab.run(2.0);
    assert_at(lab.position(hero), reached, 0.02);

    let (mut lab, hero) = walker(3.0);
    slope(&mut lab, 1.0, 60.0);
    lab.run(2.0);
    assert!(lab.position(hero).y < 0.4, "{}", lab.position(hero));
    lab.scene
        .teleport(hero, Transform::at(3.0, 4.5, 0.0))
        .unwrap();
    lab.get_character(hero).walk = Vec3::ZERO;
    lab.run(2.5);
    assert_near(lab.position(hero).y, 0.0, 0.1);
}

#[test]
fn it_jumps_only_from_the_ground_and_bumps_its_head() {
    let (mut lab, hero) = walker(0.0);
    lab.run(0.1);
    assert!(lab.get_character(hero).jump(5.0));
    lab.run(0.5);
    assert!(!lab.get_character(hero).jump(5.0));
    assert_near(lab.position(hero).y, 25.0 / (2.0 * GRAVITY), 0.04);
    lab.run(0.6);
    (lab.scene).spawn((Collider::cube(2.0), Transform::at(0.0, 3.1, 0.0)));
    assert!(lab.get_character(hero).jump(5.0));
    lab.run(0.4);
    assert!(lab.get_character(hero).ground().is_some());
}

#[test]
fn it_rides_a_platform_that_moves_rises_sinks_and_turns() {
    for (velocity, spin) in [
        (Vec3::X * 4.0, 0.0),
        (Vec3::Y * 3.0, 0.0),
        (Vec3::NEG_Y * 3.0, 0.0),
        (Vec3::ZERO, 1.0),
    ] {
        let mut lab = Lab::default();
        let deck = Collider::cuboid(6.0, 1.0, 6.0).at(0.0, -0.5, 0.0);
        let platform = lab.scene.spawn((Body::kinematic(), deck));
        let hero = (lab.scene).spawn((Character::default(), Transform::at(2.0, 0.1, 0.0)));
        lab.run(0.5);
        lab.run_with(1.5, |scene| {
            let platform = scene.transform_mut(platform).unwrap();
            platform.position += velocity * STEP;
            platform.rotate_y(spin * STEP);
        });
        let deck = lab.scene.transform(platform).unwrap();
        assert_at(
            lab.position(hero),
            deck.transform_point(Vec3::X * 2.0),
            0.07,
        );
        assert_at(
            lab.scene.transform(hero).unwrap().forward(),
            deck.forward(),
            0.01,
        );
        assert_eq!(lab.get_character(hero).ground(), Some(platform));
    }
}

#[test]
fn a_moving_wall_shoves_it() {
    let (mut lab, hero) = walker(0.0);
    let wall = (
        Body::kinematic(),
        Collider::cuboid(1.0, 4.0, 4.0),
        Transform::at(-2.0, 2.0, 0.0),
    );
    let wall = lab.scene.spawn(wall);
    lab.run_with(2.0, |scene| {
        scene.transform_mut(wall).unwrap().position.x += 2.0 * STEP
    });
    assert_at(lab.position(hero), Vec3::X * 2.85, 0.1);
}

#[test]
fn it_shoves_crates_and_sets_off_triggers() {
    let (mut lab, hero) = walker(2.0);
    let cube = lab.drop_cube(2.0, 0.5, 0.0);
    let gate = (lab.scene).spawn((Collider::cube(0.2).trigger(), Transform::at(1.0, 1.5, 0.0)));
    let contacts = lab.run(3.0);
    assert!(lab.position(cube).x > 4.0, "{}", lab.position(cube));
    let at_gate = contacts
        .iter()
        .filter(|contact| contact.other(gate) == Some(hero));
    assert!(at_gate.map(|contact| contact.began).eq([true, false]));
}

#[test]
fn it_never_snags_on_a_level_platform() {
    for place in 0..40 {
        let mut lab = Lab::default();
        let top = vec3(-5.0, 0.3 * place as f32, -40.0);
        let width = [3.0, 30.0][place % 2];
        let deck = Collider::cuboid(width, 0.3, width + 5.0).at(0.0, -0.15, 0.0);
        let platform = (lab.scene).spawn((Body::kinematic(), deck, Transform::from_position(top)));
        let body = Collider::capsule(0.38, 1.3).at(0.0, 0.65, 0.0);
        let start = Transform::from_position(top + vec3(0.02 * place as f32, 0.1, 3.0));
        let hero = lab.scene.spawn((Character::default(), body, start));
        lab.run(0.3);
        lab.get_character(hero).walk = Vec3::NEG_Z * 6.0;
        lab.run_with(1.0, |scene| {
            scene.transform_mut(platform).unwrap().position.z -= STEP
        });
        assert_near(lab.position(hero).z - lab.position(platform).z, -3.0, 0.02);
        assert_near(lab.position(hero).y, top.y, 0.02);
    }
}

#[test]
fn it_stands_and_jumps_in_a_groove_and_walks_along_it() {
    for (left, right) in [(55.0, 55.0), (50.0, 80.0), (60.0, 90.0)] {
        let mut lab = Lab::default();
        for degrees in [-left, right] {
            let transform = Transform::IDENTITY.with_euler(0.0, 0.0, f32::to_radians(degrees));
            (lab.scene).spawn((
                Collider::cuboid(40.0, 1.0, 40.0).at(0.0, -0.5, 0.0),
                transform,
            ));
        }
        let hero = lab
            .scene
            .spawn((Character::default(), Transform::at(-0.5, 2.0, 0.0)));
        lab.run(2.0);
        let start = lab.position(hero);
        assert_at(
            lab.get_character(hero).ground_normal().unwrap(),
            Vec3::Y,
            1e-3,
        );
        assert_eq!(lab.get_character(hero).rise, 0.0);
        lab.get_character(hero).walk = vec3(0.5, 0.0, 3.0);
        for _ in 0..60 {
            lab.step();
            assert!(lab.get_character(hero).is_grounded());
        }
        assert_at(lab.position(hero), start + Vec3::Z * 3.0, 0.02);
        lab.get_character(hero).walk = Vec3::ZERO;
        assert!(lab.get_character(hero).jump(5.0));
        lab.run(0.5);
        assert_near(lab.position(hero).y - start.y, 25.0 / (2.0 * GRAVITY), 0.02);
    }
}

#[test]
fn it_walks_on_a_floor_of_any_size() {
    for (size, kind) in [100.0, 10_000.0]
        .into_iter()
        .flat_map(|size| BOX_KINDS.map(|kind| (size, kind)))
    {
        let mut lab = Lab::default();
        lab.spawn_boxes(
            kind,
            Transform::IDENTITY,
            &[[vec3(-size, -1.0, -size), vec3(size, 0.0, size)]],
        );
        let hero = lab
            .scene
            .spawn((Character::default(), Transform::at(1.0, 0.05, 3.0)));
        lab.step();
        let velocity = vec3(-3.0, 0.0, -4.0);
        lab.get_character(hero).walk = velocity;
        for index in 1..=200 {
            lab.step();
            let expected = vec3(1.0, 0.01, 3.0) + velocity * STEP * index as f32;
            assert_at(lab.position(hero), expected, 0.002);
            assert!(lab.get_character(hero).is_grounded());
        }
    }
}

#[test]
fn it_crouches_into_a_tunnel_and_stands_only_with_headroom() {
    for collider in [
        Collider::capsule(0.35, 1.8),
        Collider::cylinder(0.35, 1.8),
        Collider::hull(),
    ] {
        let (mut lab, hero) = walker(2.0);
        let model = create_model(Shape::cuboid(0.7, 1.8, 0.7));
        lab.scene
            .add_all(hero, (collider.at(0.0, 0.9, 0.0), model))
            .unwrap();
        (lab.scene).spawn((
            Collider::cuboid(2.0, 1.0, 9.0),
            Transform::at(2.0, 1.7, 0.0),
        ));
        lab.run(1.0);
        assert_near(lab.position(hero).x, 0.64, 0.02);
        lab.get_character(hero).crouch = true;
        lab.step();
        assert_near(
            lab.cast_down(lab.position(hero).x).unwrap(),
            0.01 + 1.8 * 0.6,
            0.01,
        );
        lab.run(0.5);
        lab.get_character(hero).crouch = false;
        lab.run(0.5);
        assert!(lab.get_character(hero).is_crouching());
        lab.run(0.6);
        assert!(!lab.get_character(hero).is_crouching());
        assert_near(lab.position(hero).y, 0.01, 0.002);
        assert_near(lab.cast_down(lab.position(hero).x).unwrap(), 1.81, 0.01);
    }
}

#[test]
fn it_takes_a_step_under_a_low_ceiling() {
    let (mut lab, hero) = walker(2.0);
    ledge(&mut lab, 1.0, 0.2);
    (lab.scene).spawn((
        Collider::cuboid(2.0, 1.0, 9.0),
        Transform::at(2.0, 2.55, 0.0),
    ));
    lab.run(1.0);
    assert_at(lab.position(hero), vec3(2.0, 0.21, 0.0), 0.03);
}

#[test]
fn it_jumps_within_coyote_time_of_a_ledge_but_only_once() {
    for step_rate in STEP_RATES {
        for (delay, expected) in [(0.04, true), (0.15, false)] {
            let (mut lab, hero) = walker(-3.0);
            lab.step_rate = Some(step_rate);
            ledge(&mut lab, -1.0, 5.0);
            lab.scene
                .teleport(hero, Transform::at(0.0, 5.0, 0.0))
                .unwrap();
            lab.step();
            while lab.get_character(hero).is_grounded() {
                lab.step();
            }
            lab.run(delay);
            assert_eq!(lab.get_character(hero).jump(5.0), expected);
            lab.step();
            assert_eq!(lab.get_character(hero).has_jumped(), expected);
            assert!(!lab.get_character(hero).jump(5.0));
        }
    }
}

#[test]
fn a_jump_just_before_landing_is_buffered() {
    for step_rate in STEP_RATES {
        // The fall takes 0.45 s.
        for (delay, expected_jump_count) in [(0.4, 1), (0.3, 0)] {
            let (mut lab, hero) = walker(0.0);
            lab.step_rate = Some(step_rate);
            lab.scene
                .teleport(hero, Transform::at(0.0, 1.0, 0.0))
                .unwrap();
            lab.run(delay);
            assert!(!lab.get_character(hero).jump(3.0));
            let mut jump_count = 0;
            for _ in 0..2 * step_rate {
                lab.step();
                jump_count += u32::from(lab.get_character(hero).has_jumped());
            }
            assert_eq!(
                jump_count, expected_jump_count,
                "{step_rate} Hz, after {delay} s"
            );
        }
    }
}

#[test]
fn it_reports_a_wall_once_and_no_floor_or_step() {
    let (mut lab, hero) = walker(3.0);
    ledge(&mut lab, 1.0, 0.3);
    let wall = (lab.scene).spawn((
        Collider::cuboid(1.0, 9.0, 9.0),
        Transform::at(3.5, 0.0, 0.0),
    ));
    let contacts = lab.run(2.0);
    let [contact] = contacts[..] else {
        panic!("{contacts:?}");
    };
    assert!(contact.began && !contact.trigger && contact.objects == [hero, wall]);
    assert_at(contact.normal, Vec3::X, 1e-3);
    assert_near(contact.speed, 3.0, 1e-3);
    let touched = lab.get_character(hero).wall().unwrap();
    assert_eq!(
        (touched.entity, touched.normal.round()),
        (wall, Vec3::NEG_X)
    );
    assert_near(touched.point.x, 3.0, 1e-3);

    lab.get_character(hero).walk.x = -3.0;
    let contacts = lab.run(1.0);
    assert!(matches!(contacts[..], [end] if !end.began && end.other(hero) == Some(wall)));
    assert_eq!(lab.get_character(hero).wall(), None);
}

#[test]
fn two_characters_block_each_other_and_report_one_contact() {
    let (mut lab, hero) = walker(2.0);
    let other = lab
        .scene
        .spawn((Character::default(), Transform::at(3.0, 0.0, 0.0)));
    lab.get_character(other).walk.x = -2.0;
    assert_eq!(lab.run(2.0).len(), 1);
    assert_near(lab.position(other).x - lab.position(hero).x, 0.71, 0.002);
    lab.scene.despawn(other).unwrap();
    assert!(matches!(lab.run(0.1)[..], [end] if !end.began));
}

#[test]
fn an_idle_character_sleeps_until_it_or_its_surroundings_change() {
    type Disturbance = fn(&mut Lab, Entity, Entity);
    let disturbances: [(Disturbance, Vec3); 6] = [
        (
            |lab, hero, _| lab.get_character(hero).walk.x = 1.0,
            vec3(1.0, 1.0, 0.0),
        ),
        (
            |lab, _, block| lab.scene.despawn(block).unwrap(),
            Vec3::ZERO,
        ),
        (
            |lab, _, block| lab.scene.transform_mut(block).unwrap().position.x = 50.0,
            Vec3::ZERO,
        ),
        (
            |lab, _, block| lab.scene.get_mut::<Collider>(block).unwrap().trigger = true,
            Vec3::ZERO,
        ),
        (
            |lab, _, block| lab.scene.add(block, Body::dynamic()).unwrap(),
            Vec3::Y * 0.5,
        ),
        (
            |lab, hero, _| lab.scene.transform_mut(hero).unwrap().position.x = 9.0,
            Vec3::X * 9.0,
        ),
    ];
    for (disturb, expected) in disturbances {
        let (mut lab, hero) = walker(0.0);
        let block = (lab.scene).spawn((
            Collider::cuboid(4.0, 0.5, 4.0),
            Transform::at(0.0, 0.75, 0.0),
        ));
        lab.scene
            .teleport(hero, Transform::at(0.0, 1.2, 0.0))
            .unwrap();
        // An assignment of the same value must not keep it awake.
        lab.run_with(1.0, |scene| {
            scene.get_mut::<Character>(hero).unwrap().walk = Vec3::ZERO
        });
        assert_eq!(
            (
                lab.physics.awake_character_count(),
                lab.physics.awake_body_count()
            ),
            (0, 0)
        );
        disturb(&mut lab, hero, block);
        lab.run(1.0);
        assert_at(lab.position(hero), expected, 0.03);
    }
}

#[test]
fn it_is_lifted_out_of_the_ground_and_never_pressed_through_it() {
    for kind in BOX_KINDS {
        let mut lab = Lab::default();
        lab.spawn_boxes(
            kind,
            Transform::IDENTITY,
            &[[vec3(-9.0, -3.0, -9.0), vec3(9.0, 0.0, 9.0)]],
        );
        let hero = lab
            .scene
            .spawn((Character::default(), Transform::at(1.0, -0.8, 2.0)));
        lab.run(0.1);
        assert_at(lab.position(hero), vec3(1.0, 0.01, 2.0), 0.002);
        let press = (
            Body::kinematic(),
            Collider::cuboid(9.0, 1.0, 9.0),
            Transform::at(0.0, 2.5, 0.0),
        );
        let press = lab.scene.spawn(press);
        for _ in 0..60 {
            lab.scene.transform_mut(press).unwrap().position.y -= STEP;
            lab.step();
            assert!(lab.position(hero).y > 0.0, "{kind:?}");
        }
    }
}

#[test]
fn its_weight_tips_a_seesaw() {
    let (mut lab, hero) = walker(0.0);
    let hinge = Joint::new(JointKind::Hinge(Vec3::Z), None);
    let plank = Collider::cuboid(6.0, 0.1, 1.0).with_mass(100.0);
    let plank = (lab.scene).spawn((Body::dynamic(), plank, hinge, Transform::at(0.0, 0.5, 0.0)));
    lab.scene
        .teleport(hero, Transform::at(2.0, 0.7, 0.0))
        .unwrap();
    lab.run(2.0);
    assert_near(lab.scene.transform(plank).unwrap().right().y, -0.15, 0.01);
    assert_eq!(lab.get_character(hero).ground(), Some(plank));
}
