use camshaft_assets::{Handle, Mesh, Model, Node, Shape};
use camshaft_math::{Color, Transform, vec3};
use camshaft_physics::{Body, Collider, CollisionLayers};

use crate::{Lab, assert_near, create_model};

#[test]
fn each_primitive_fills_the_same_space_as_its_shape() {
    for (collider, mesh) in [
        (
            Collider::cuboid(2.0, 3.0, 1.0),
            Shape::cuboid(2.0, 3.0, 1.0),
        ),
        (Collider::sphere(1.0), Shape::sphere(1.0)),
        (Collider::capsule(1.0, 3.0), Shape::capsule(1.0, 3.0)),
        (Collider::cylinder(1.0, 3.0), Shape::cylinder(1.0, 3.0)),
        (Collider::cone(1.0, 3.0), Shape::cone(1.0, 3.0)),
    ] {
        let mut lab = Lab::default();
        let at = |x| Transform::at(x, 0.0, 0.0).scaled(2.0);
        lab.scene.spawn((collider, at(0.0)));
        lab.scene
            .spawn((Collider::hull(), create_model(mesh.clone()), at(10.0)));
        lab.scene
            .spawn((Collider::mesh(), create_model(mesh), at(20.0)));
        let expected = lab.measure_height(1.2).unwrap();
        assert_near(lab.measure_height(11.2).unwrap(), expected, 0.03);
        assert_near(lab.measure_height(21.2).unwrap(), expected, 0.03);
        assert_eq!(lab.measure_height(2.1), None);
    }
}

#[test]
fn a_mesh_keeps_the_hollow_that_a_hull_fills() {
    let mut lab = Lab::default();
    let ring = lab
        .scene
        .spawn((Collider::mesh(), create_model(Shape::torus(2.0, 0.5))));
    assert_eq!(lab.measure_height(0.0), None);
    lab.scene.add(ring, Collider::hull()).unwrap();
    assert_near(lab.measure_height(0.0).unwrap(), 0.5, 1e-3);
}

#[test]
fn a_collider_follows_its_models_nodes_edits_and_scale() {
    let mut lab = Lab::default();
    let mesh = Handle::new(Shape::cube(1.0));
    let node = Node {
        transform: Transform::at(0.0, 4.0, 0.0),
        model: Some(Handle::new(Model::solid(mesh.clone(), Color::WHITE))),
        ..Node::default()
    };
    let tree = Handle::new(Model {
        nodes: vec![node],
        ..Model::default()
    });
    let object = lab.scene.spawn((Collider::mesh(), tree));
    assert_near(lab.measure_height(0.1).unwrap(), 4.5, 1e-3);
    mesh.set(Shape::cube(3.0));
    assert_near(lab.measure_height(0.1).unwrap(), 5.5, 1e-3);
    lab.scene.transform_mut(object).unwrap().scale = vec3(-1.0, 2.0, 1.0);
    assert_near(lab.measure_height(0.1).unwrap(), 11.0, 1e-3);
    lab.scene
        .add(object, create_model(Shape::cube(1.0)))
        .unwrap();
    assert_near(lab.measure_height(0.1).unwrap(), 1.0, 1e-3);
}

#[test]
fn a_collider_waits_for_its_model_to_load() {
    let mut assets = camshaft_assets::Assets::default();
    assets.register(|_| Ok(Model::solid(Shape::cube(2.0), Color::WHITE)));
    assets.embed("level.box", b"box");
    let mut lab = Lab::default();
    lab.scene
        .spawn((Collider::mesh(), assets.load::<Model>("level.box")));
    assert_eq!(lab.measure_height(0.1), None);
    assets.wait_until_idle();
    assert_near(lab.measure_height(0.1).unwrap(), 1.0, 1e-3);
}

#[test]
fn a_box_slides_over_terrain_without_tripping() {
    let mut lab = Lab::default();
    let terrain = create_model(Shape::terrain(40.0, 40, |_, _| 0.0));
    lab.scene
        .spawn((Collider::mesh().with_friction(0.0), terrain));
    let body = Body::dynamic().with_velocity(vec3(6.0, 0.0, 2.0));
    let cube = Collider::cube(1.0).with_friction(0.0);
    let cube = lab.scene.spawn((body, cube, Transform::at(-8.0, 0.5, 0.0)));
    lab.run(2.0);
    assert_near(lab.position(cube).x, 4.0, 0.1);
    assert_near(lab.position(cube).y, 0.5, 0.02);
}

#[test]
fn children_make_one_body() {
    let (mut lab, _) = Lab::floored();
    let table = lab
        .scene
        .spawn((Body::dynamic(), Transform::at(0.0, 4.0, 0.0)));
    for x in [-2.0, 2.0] {
        let leg = (Collider::cuboid(1.0, 2.0, 1.0), Transform::at(x, -1.0, 0.0));
        lab.scene.spawn_child(table, leg).unwrap();
    }
    let contacts = lab.run(2.0);
    assert_near(lab.position(table).y, 2.0, 0.02);
    assert!(!contacts.is_empty());
    assert!(
        contacts
            .iter()
            .all(|contact| contact.objects.contains(&table) && !contact.colliders.contains(&table))
    );
}

#[test]
fn layers_choose_what_collides() {
    let (mut lab, floor) = Lab::floored();
    let ghosts = CollisionLayers::only(3);
    lab.scene.get_mut::<Collider>(floor).unwrap().touches = !ghosts;
    let (solid, ghost) = (lab.drop_cube(0.0, 1.0, 0.0), lab.drop_cube(3.0, 1.0, 0.0));
    lab.run(1.5);
    lab.scene.get_mut::<Collider>(ghost).unwrap().layers = ghosts;
    lab.run(1.5);
    assert!(lab.position(solid).y > 0.0 && lab.position(ghost).y < -3.0);
}

#[test]
fn a_bouncy_ball_keeps_its_share_of_speed() {
    let (mut lab, _) = Lab::floored();
    let ball = (
        Collider::sphere(0.5).with_bounce(0.8),
        Body::dynamic(),
        Transform::at(0.0, 5.5, 0.0),
    );
    let ball = lab.scene.spawn(ball);
    lab.run(1.8);
    assert_near(lab.position(ball).y, 0.5 + 5.0 * 0.64, 0.3);
}

#[test]
fn a_model_that_cannot_collide_is_an_error() {
    let mut lab = Lab::default();
    lab.scene.spawn((Collider::mesh(),));
    assert!(lab.fault().contains("it has none"));
    lab.scene
        .spawn((Collider::mesh(), create_model(Mesh::default())));
    assert!(lab.fault().contains("no triangles"));
    lab.scene.spawn((
        Collider::hull(),
        create_model(Shape::cube(1.0).scaled(0.0, 0.0, 0.0)),
    ));
    assert!(lab.fault().contains("too flat"));
}
