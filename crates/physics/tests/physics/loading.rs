//! Bodies and characters while the model of a collider is loading.

use camshaft_assets::{Assets, Handle, Model, Shape};
use camshaft_math::{Color, Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider};

use crate::{GRAVITY, Lab, assert_at, assert_near, vehicles::spawn_car};

/// Returns a slab with its top at height 0.5. It becomes ready when the store is waited for.
fn start_loading() -> (Assets, Handle<Model>) {
    let mut assets = Assets::default();
    assets.register(|_| Ok(Model::solid(Shape::cuboid(40.0, 1.0, 40.0), Color::WHITE)));
    assets.embed("level.slab", b"slab");
    let model = assets.load("level.slab");
    (assets, model)
}

#[test]
fn nothing_falls_through_a_level_that_is_loading() {
    for has_floor_below in [false, true] {
        let ((assets, model), mut lab) = (start_loading(), Lab::default());
        lab.scene
            .spawn((model, Collider::mesh(), Transform::at(0.0, -0.5, 0.0)));
        if has_floor_below {
            (lab.scene).spawn((
                Collider::cuboid(99.0, 1.0, 99.0),
                Transform::at(0.0, -3.0, 0.0),
            ));
        }
        let character = lab
            .scene
            .spawn((Character::default(), Transform::at(-5.0, 0.5, 0.0)));
        let stack = [0.5, 1.5].map(|y| lab.drop_cube(5.0, y, 0.0));
        let (car, _) = spawn_car(&mut lab, 1200.0);
        lab.run(2.0);
        assert!(lab.physics.is_loading());
        assert_eq!(lab.position(character).y, 0.5);
        assets.wait_until_idle();
        lab.run(1.0);
        assert!(!lab.physics.is_loading());
        for (entity, height) in [
            (character, 0.01),
            (stack[0], 0.5),
            (stack[1], 1.5),
            (car, 0.0),
        ] {
            assert_near(lab.position(entity).y, height, 0.02);
        }
    }
}

#[test]
fn a_held_body_keeps_its_velocity() {
    let ((assets, model), mut lab) = (start_loading(), Lab::default());
    lab.scene.spawn((model, Collider::mesh()));
    let cube = lab.drop_cube(0.0, 9.0, 0.0);
    lab.body(cube).apply_impulse(Vec3::X * 30.0);
    lab.run(2.0);
    assert_at(lab.position(cube), Vec3::Y * 9.0, 1e-4);
    assets.wait_until_idle();
    lab.run(1.0);
    assert_at(
        lab.position(cube),
        vec3(3.0, 9.0 - GRAVITY / 2.0, 0.0),
        0.03,
    );
}

#[test]
fn play_on_ready_ground_continues_while_other_scenery_loads() {
    let ((_assets, model), (mut lab, _)) = (start_loading(), Lab::floored());
    lab.scene
        .spawn((model, Collider::mesh(), Transform::at(500.0, 0.0, 0.0)));
    let character = lab.scene.spawn((Character::default(),));
    lab.step();
    let thrown = lab.drop_cube(0.0, 3.0, 5.0);
    lab.body(thrown).velocity = Vec3::X;
    lab.get_character(character).walk = Vec3::X * 2.0;
    lab.run(0.5);
    assert!(lab.get_character(character).jump(3.0));
    lab.run(1.5);
    assert_at(lab.position(character), vec3(4.0, 0.01, 0.0), 0.01);
    assert_near(lab.position(thrown).y, 0.5, 0.01);
}

#[test]
fn a_body_waits_for_its_own_model_and_holds_up_no_other() {
    let ((assets, model), (mut lab, _)) = (start_loading(), Lab::floored());
    let slab = (lab.scene).spawn((
        model,
        Collider::hull(),
        Body::dynamic(),
        Transform::at(0.0, 2.0, 0.0),
    ));
    let cube = lab.drop_cube(50.0, 2.0, 0.0);
    lab.run(2.0);
    assert_eq!(
        (lab.position(slab).y, lab.position(cube).y < 0.6),
        (2.0, true)
    );
    assets.wait_until_idle();
    lab.run(1.5);
    assert_near(lab.position(slab).y, 0.5, 0.02);
}

#[test]
fn a_model_that_fails_to_load_is_an_error_that_names_the_file() {
    let (mut assets, mut lab) = (Assets::default(), Lab::default());
    assets.register::<Model>(|_| Err("it is corrupt".into()));
    assets.embed("broken.slab", b"slab");
    lab.scene
        .spawn((assets.load::<Model>("broken.slab"), Collider::mesh()));
    lab.step();
    assets.wait_until_idle();
    assert!(lab.fault().contains("broken.slab"));
    assert!(!lab.physics.is_loading());
}

#[test]
fn neither_a_wall_nor_a_velocity_releases_a_body_of_the_loading_level() {
    let ((assets, model), (mut lab, _)) = (start_loading(), Lab::floored());
    (lab.scene).spawn((model, Collider::mesh(), Transform::at(0.0, 4.5, 0.0)));
    (lab.scene).spawn((
        Collider::cuboid(1.0, 20.0, 4.0),
        Transform::at(0.999, 0.0, 0.0),
    ));
    let cubes = [0.0, -9.0].map(|x| lab.drop_cube(x, 5.5, 0.0));
    lab.body(cubes[1]).velocity = Vec3::Z;
    lab.run(2.0);
    assets.wait_until_idle();
    lab.run(1.0);
    for cube in cubes {
        assert_near(lab.position(cube).y, 5.5, 0.02);
    }
}

#[test]
fn a_character_walks_off_a_ledge_while_other_scenery_loads() {
    let ((_assets, model), (mut lab, _)) = (start_loading(), Lab::floored());
    (lab.scene).spawn((model, Collider::mesh(), Transform::at(500.0, 0.0, 0.0)));
    lab.scene.spawn((Collider::cuboid(2.0, 4.0, 2.0),));
    let character = (lab.scene).spawn((Character::default(), Transform::at(0.0, 2.0, 0.0)));
    lab.get_character(character).walk = Vec3::X * 2.0;
    lab.run(2.0);
    assert_near(lab.position(character).y, 0.01, 0.01);
}
