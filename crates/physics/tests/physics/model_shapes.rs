//! Scaled shapes, the nodes of mesh colliders, heightfields, decompositions and rebuilds.

use std::time::Duration;

use camshaft_assets::{Handle, Mesh, Model, Node, Shape};
use camshaft_math::{Transform, Vec3, vec3};
use camshaft_physics::{Body, Character, Collider};

use crate::{Lab, STEP, assert_at, assert_near, create_model, sample_range};

/// Returns a model with a named unit cube at each position.
fn create_kit(nodes: &[(&str, Vec3)]) -> Handle<Model> {
    let cube = create_model(Shape::cube(1.0));
    let nodes = nodes.iter().map(|&(name, position)| Node {
        name: name.into(),
        transform: Transform::from_position(position),
        model: Some(cube.clone()),
        ..Node::default()
    });
    Handle::new(Model {
        nodes: nodes.collect(),
        ..Model::default()
    })
}

/// Steps as the game loop does, without waiting for background builds, until `is_done`.
fn step_until(lab: &mut Lab, is_done: impl Fn(&Lab) -> bool) {
    for _ in 0..30_000 {
        lab.physics.begin_steps(&mut lab.scene, STEP, false);
        lab.step();
        if is_done(lab) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("the background build did not finish");
}

#[test]
fn every_shape_matches_its_mesh_under_uneven_scale_mirroring_and_shear() {
    let mut random = fastrand::Rng::with_seed(5);
    for (collider, mesh) in [
        (Collider::cube(2.0), Shape::cube(2.0)),
        (Collider::sphere(1.0), Shape::sphere(1.0)),
        (Collider::capsule(1.0, 3.0), Shape::capsule(1.0, 3.0)),
        (Collider::cylinder(1.0, 3.0), Shape::cylinder(1.0, 3.0)),
        (Collider::cone(1.0, 3.0), Shape::cone(1.0, 3.0)),
    ] {
        let model = create_model(mesh);
        for trial in 0..8 {
            let mut lab = Lab::default();
            let mut scale = Vec3::from_array([(); 3].map(|()| sample_range(&mut random, 0.6, 2.0)));
            scale[trial % 3] *= if trial < 3 { -1.0 } else { 1.0 };
            let roll = if trial % 2 == 0 { 0.0 } else { 0.4 };
            for (x, collider) in [
                (0.0, Collider::mesh()),
                (10.0, collider),
                (20.0, Collider::hull()),
            ] {
                let parent = lab
                    .scene
                    .spawn((Transform::at(x, 0.0, 0.01).with_scale(scale),));
                let child = (
                    collider,
                    model.clone(),
                    Transform::IDENTITY.with_euler(0.0, 0.0, roll),
                );
                lab.scene.spawn_child(parent, child).unwrap();
            }
            let expected = lab.measure_height(0.3).unwrap();
            assert_near(lab.measure_height(10.3).unwrap(), expected, 0.04);
            assert_near(lab.measure_height(20.3).unwrap(), expected, 0.01);
        }
    }
}

#[test]
fn a_scaled_body_rests_at_its_scaled_height_and_has_its_scaled_mass() {
    let scale = vec3(1.0, 0.2, 2.0);
    let sphere_volume = 4.0 / 3.0 * std::f32::consts::PI;
    for (collider, volume) in [
        (Collider::sphere(1.0), sphere_volume),
        (Collider::hull(), 8.0),
    ] {
        let (mut lab, _) = Lab::floored();
        let transform = Transform::at(0.0, 3.0, 0.0).with_scale(scale);
        let body = (lab.scene).spawn((
            collider,
            create_model(Shape::cube(2.0)),
            Body::dynamic(),
            transform,
        ));
        lab.body(body)
            .apply_impulse(Vec3::X * volume * scale.element_product() * 500.0);
        lab.step();
        assert_near(lab.body(body).velocity.x, 1.0, 0.01);
        lab.body(body).velocity.x = 0.0;
        lab.run(3.0);
        assert_near(lab.position(body).y, 0.2, 0.02);
    }
}

#[test]
fn a_mesh_collider_follows_nodes_that_move_change_or_are_despawned() {
    let mut lab = Lab::default();
    let kit = create_kit(&[("Wall", Vec3::ZERO), ("Door", Vec3::X * 3.0)]);
    let level = lab.scene.spawn((kit, Collider::mesh()));
    let [wall, door] = ["Wall", "Door"].map(|name| lab.scene.find_in(level, name).unwrap());
    let measure = |lab: &mut Lab| {
        lab.step();
        [0.1, 3.1, 6.1].map(|x| {
            lab.cast_down(x)
                .map(|height| (height * 10.0).round() / 10.0)
        })
    };
    assert_eq!(measure(&mut lab), [Some(0.5), Some(0.5), None]);
    lab.scene.transform_mut(door).unwrap().position = vec3(6.0, 1.0, 0.0);
    assert_eq!(measure(&mut lab), [Some(0.5), None, Some(1.5)]);
    lab.scene.add(wall, create_model(Shape::cube(2.0))).unwrap();
    lab.scene.despawn(door).unwrap();
    assert_eq!(measure(&mut lab), [Some(1.0), None, None]);
    lab.scene.remove::<Handle<Model>>(wall).unwrap();
    assert_eq!(measure(&mut lab), [None; 3]);
    lab.scene
        .add(level, create_kit(&[("Other", Vec3::X * 3.0)]))
        .unwrap();
    assert_eq!(measure(&mut lab), [None, Some(0.5), None]);
    lab.scene.remove::<Collider>(level).unwrap();
    assert_eq!(measure(&mut lab), [None; 3]);
}

#[test]
fn a_node_with_a_kinematic_body_carries_a_character() {
    let mut lab = Lab::default();
    let level = lab
        .scene
        .spawn((create_kit(&[("Lift", Vec3::ZERO)]), Collider::mesh()));
    let lift = lab.scene.find_in(level, "Lift").unwrap();
    lab.scene.add(lift, Body::kinematic()).unwrap();
    let hero = lab
        .scene
        .spawn((Character::default(), Transform::at(0.0, 0.5, 0.0)));
    lab.step();
    lab.run_with(1.0, |scene| {
        scene.transform_mut(lift).unwrap().position += STEP
    });
    assert_at(lab.position(hero), vec3(1.0, 1.51, 1.0), 0.01);
}

#[test]
fn the_nodes_of_a_mesh_collider_share_its_mass_and_its_contacts() {
    let (mut lab, floor) = Lab::floored();
    let kit = create_kit(&[("Left", Vec3::NEG_X), ("Right", Vec3::X)]);
    let body = (
        kit,
        Collider::mesh().with_mass(10.0),
        Body::dynamic(),
        Transform::at(0.0, 0.7, 0.0),
    );
    let body = lab.scene.spawn(body);
    lab.body(body).apply_impulse(Vec3::Z * 10.0);
    lab.step();
    assert_near(lab.body(body).velocity.z, 1.0, 1e-3);
    let contacts = lab.run(1.0);
    assert!(
        matches!(contacts[..], [contact] if contact.other_collider(floor) == Some(body)),
        "{contacts:?}"
    );
    lab.scene.despawn(body).unwrap();
    assert!(matches!(lab.step()[..], [contact] if !contact.began));
}

#[test]
fn a_heightfield_matches_the_mesh_and_keeps_its_holes() {
    let mut terrain = Shape::terrain(8.0, 8, |x, z| (x * 1.3).sin() + (z + x * x).cos());
    // The cell from (0, 0) to (1, 1).
    terrain.indices.drain(36 * 6..37 * 6);
    let model = create_model(terrain);
    for scale in [Vec3::ONE, vec3(-1.5, 2.0, 1.0)] {
        let [mut expected, mut actual] =
            [Collider::mesh(), Collider::heightfield()].map(|collider| {
                let mut lab = Lab::default();
                (lab.scene).spawn((
                    collider,
                    model.clone(),
                    Transform::at(0.0, 1.0, -0.3).with_scale(scale),
                ));
                lab
            });
        assert_eq!(actual.measure_height(0.5 * scale.x), None);
        for x in (-70..70).map(|index| index as f32 / 10.0 + 0.03) {
            assert_near(
                actual.measure_height(x).unwrap_or(99.0),
                expected.measure_height(x).unwrap_or(99.0),
                1e-3,
            );
        }
    }
    let mut lab = Lab::default();
    lab.scene
        .spawn((Collider::heightfield(), create_model(Shape::sphere(1.0))));
    assert!(lab.fault().contains("not a regular grid"));
}

#[test]
fn bodies_slide_on_a_heightfield_and_do_not_tunnel_through_it() {
    let mut lab = Lab::default();
    let terrain = create_model(Shape::terrain(40.0, 40, |_, _| 0.0));
    lab.scene
        .spawn((Collider::heightfield().with_friction(0.0), terrain));
    let bodies = [(0.0, 0.5, 0.0), (-9.0, 9.0, -200.0)].map(|(z, y, fall)| {
        let body = Body::dynamic().with_velocity(vec3(6.0, fall, 2.0));
        (lab.scene).spawn((
            body,
            Collider::cube(1.0).with_friction(0.0),
            Transform::at(-8.0, y, z),
        ))
    });
    lab.run(2.0);
    assert_at(lab.position(bodies[0]), vec3(4.0, 0.5, 4.0), 0.1);
    assert!(lab.position(bodies[1]).y > 0.45);
}

#[test]
fn a_convex_decomposition_is_built_in_the_background_and_keeps_the_hollow() {
    let (mut lab, _) = Lab::floored();
    let model = create_model(Shape::torus(2.0, 0.5));
    let ring = (
        Collider::convex_decomposition(),
        model.clone(),
        Body::dynamic(),
        Transform::at(0.0, 2.0, 0.0),
    );
    let ring = lab.scene.spawn(ring);
    step_until(&mut lab, |lab| !lab.physics.is_loading());
    assert_near(lab.position(ring).y, 2.0, 0.01);
    lab.run(1.5);
    assert_near(lab.position(ring).y, 0.5, 0.03);
    assert_near(lab.cast_down(0.0).unwrap(), 0.0, 1e-3);
    assert_near(lab.cast_down(2.0).unwrap(), 1.0, 0.05);

    // A copy at another scale needs no build.
    let transform = Transform::at(20.0, 0.0, 0.0).with_scale(vec3(2.0, 3.0, 1.0));
    lab.scene
        .spawn((Collider::convex_decomposition(), model, transform));
    lab.step();
    assert_near(lab.cast_down(24.0).unwrap(), 1.5, 0.1);
}

#[test]
fn a_large_mesh_keeps_its_old_shape_until_its_rebuild_finishes() {
    let mesh: Handle<Mesh> = Handle::new(Shape::terrain(40.0, 60, |_, _| 0.0));
    let mut lab = Lab::default();
    lab.scene
        .spawn((Collider::mesh(), create_model(mesh.clone())));
    let cube = lab.drop_cube(5.0, 0.5, 5.0);
    lab.run(1.5);
    for _ in 0..20 {
        mesh.edit(|mesh| mesh.uvs[0].x += 0.01);
        lab.step();
        // A new shape would wake it.
        assert!(lab.body(cube).is_asleep());
    }
    mesh.edit(|mesh| mesh.positions.iter_mut().for_each(|point| point.y -= 1.0));
    step_until(&mut lab, |lab| {
        lab.cast_down(0.1).expect("it always has a shape") < -0.5
    });
    lab.run(1.5);
    assert_near(lab.position(cube).y, -0.5, 0.01);
}
