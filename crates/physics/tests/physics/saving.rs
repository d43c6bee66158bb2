use camshaft_math::{Transform, Vec3};
use camshaft_physics::{Body, Character, Collider, Joint, JointKind, Vehicle};
use camshaft_scene::{Component, Entity, EntityMap};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Lab, assert_at, vehicles::spawn_car};

fn copy<T: Component + Serialize + DeserializeOwned>(from: &Lab, to: &mut Lab, ids: &EntityMap) {
    for (entity, component) in from.scene.query::<(Entity, &T)>() {
        let text = serde_json::to_string(component).unwrap();
        let component: T = ids.remapping(|| serde_json::from_str(&text)).unwrap();
        to.scene.add(ids.get(entity), component).unwrap();
    }
}

#[test]
fn components_alone_carry_a_simulation_on() {
    let (mut lab, _) = Lab::floored();
    let resting = lab.drop_cube(10.0, 0.5, 0.0);
    let thrown = lab.drop_cube(20.0, 60.0, 0.0);
    *lab.body(thrown) = Body::dynamic().with_velocity(Vec3::X).with_spin(Vec3::Z);
    let door = lab.drop_cube(30.0, 9.0, 0.0);
    let hinge = Joint::new(JointKind::Hinge(Vec3::Y), None).at(-2.0, 0.0, 0.0);
    lab.scene
        .add(door, hinge.with_limits(0.0, 1.5).with_motor(1.0, 500.0))
        .unwrap();
    lab.scene
        .spawn((Character::default(), Transform::at(40.0, 30.0, 0.0)));
    let (car, _) = spawn_car(&mut lab, 1200.0);
    let vehicle = lab.scene.get_mut::<Vehicle>(car).unwrap();
    (vehicle.throttle, vehicle.steer) = (1.0, -0.5);
    lab.run(1.0);

    let mut loaded = Lab::default();
    let mut ids = EntityMap::default();
    for entity in lab.scene.entities() {
        let copy = loaded.scene.spawn(());
        ids.extend([(entity, copy)]);
        let parent = lab.scene.parent(entity).map(|parent| ids.get(parent));
        loaded.scene.set_parent(copy, parent).unwrap();
    }
    copy::<Transform>(&lab, &mut loaded, &ids);
    copy::<Body>(&lab, &mut loaded, &ids);
    copy::<Collider>(&lab, &mut loaded, &ids);
    copy::<Joint>(&lab, &mut loaded, &ids);
    copy::<Character>(&lab, &mut loaded, &ids);
    copy::<Vehicle>(&lab, &mut loaded, &ids);

    for seconds in [0.1, 1.0] {
        lab.run(seconds);
        loaded.run(seconds);
        assert!(loaded.body(ids.get(resting)).is_asleep());
        assert_eq!(
            loaded.physics.awake_body_count(),
            lab.physics.awake_body_count()
        );
        for entity in lab.scene.entities() {
            assert_at(loaded.position(ids.get(entity)), lab.position(entity), 0.01);
        }
    }
}

#[test]
fn components_of_version_1_load_with_defaults_for_the_later_fields() {
    let text = r#"{"walk":[1.0,0.0,0.0],"rise":-2.0,"step_height":0.5,"max_slope":0.7,"mass":60.0,"ground":null}"#;
    let mut expected = Character::default();
    (expected.walk, expected.rise, expected.step_height) = (Vec3::X, -2.0, 0.5);
    (expected.max_slope, expected.mass) = (0.7, 60.0);
    assert_eq!(serde_json::from_str::<Character>(text).unwrap(), expected);

    let text =
        r#"{"kind":"Dynamic","bullet":true,"asleep":true,"pushes":[{"Force":[0.0,1.0,0.0]}]}"#;
    let mut expected = Body::dynamic().asleep();
    expected.bullet = true;
    expected.apply_force(Vec3::Y);
    assert_eq!(serde_json::from_str::<Body>(text).unwrap(), expected);
}
