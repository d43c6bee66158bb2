use camshaft_math::{Quat, Ray, Transform, Vec3, vec3};
use camshaft_physics::{Body, CastFilter, Character, Collider, CollisionLayers, Primitive};
use camshaft_scene::{Camera, Entity};

use crate::{Lab, STEP, assert_at, assert_near};

const BALL: Primitive = Primitive::Sphere { radius: 0.25 };

/// A trigger, a body and a wall on layer 2, along +X.
fn row() -> (Lab, [Entity; 3]) {
    let mut lab = Lab::default();
    let (cube, at) = (Collider::cube(1.0), |x| Transform::at(x, 0.0, 0.0));
    let objects = [
        lab.scene.spawn((cube.trigger(), at(2.0))),
        lab.scene.spawn((cube, Body::dynamic(), at(4.0))),
        (lab.scene).spawn((cube.with_layers(CollisionLayers::only(2)), at(6.0))),
    ];
    lab.physics.refresh(&mut lab.scene).unwrap();
    (lab, objects)
}

#[test]
fn filters_choose_what_a_ray_hits() {
    let (lab, [trigger, body, wall]) = row();
    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    let first = |distance, filter| {
        lab.physics
            .cast_ray(ray, distance, filter)
            .map(|hit| hit.entity)
    };
    let solids = CastFilter::SOLIDS;
    assert_eq!(first(f32::INFINITY, solids), Some(body));
    assert_eq!(first(3.0, solids), None);
    assert_eq!(first(9.0, CastFilter::except(body)), Some(wall));
    assert_eq!(
        first(9.0, CastFilter::on(CollisionLayers::only(2))),
        Some(wall)
    );
    assert_eq!(
        first(
            9.0,
            CastFilter {
                triggers: true,
                ..solids
            }
        ),
        Some(trigger)
    );
    assert_eq!(
        first(
            9.0,
            CastFilter {
                dynamic: false,
                ..solids
            }
        ),
        Some(wall)
    );
    assert_eq!(
        lab.physics
            .cast_ray(Ray::new(Vec3::NAN, Vec3::X), 9.0, solids),
        None
    );
}

#[test]
fn a_shape_stops_a_radius_short_and_overlaps_what_it_touches() {
    let (lab, [_, body, wall]) = row();
    let (ray, solids) = (Ray::new(Vec3::ZERO, Vec3::X), CastFilter::SOLIDS);
    let hit = lab
        .physics
        .cast_shape(BALL, Quat::IDENTITY, ray, 9.0, solids)
        .unwrap();
    assert_near(hit.distance, 3.25, 1e-3);
    assert_at(hit.point, vec3(3.5, 0.0, 0.0), 1e-2);
    assert_at(hit.normal, Vec3::NEG_X, 1e-2);

    let rod = Primitive::Capsule {
        radius: 0.1,
        height: 7.0,
    };
    let overlaps = |turn| {
        lab.physics
            .overlaps(rod, Vec3::X * 5.0, Quat::from_rotation_z(turn), solids)
    };
    assert_eq!(overlaps(0.0), []);
    assert_eq!(overlaps(1.57), [body, wall]);
}

#[test]
fn a_third_person_camera_stays_out_of_walls_but_ignores_debris() {
    let (mut lab, _) = Lab::floored();
    let hero = lab
        .scene
        .spawn((Collider::cube(1.0), Transform::at(0.0, 1.0, 0.0)));
    let wall = (lab.scene).spawn((
        Collider::cuboid(9.0, 9.0, 1.0),
        Transform::at(0.0, 0.0, 3.5),
    ));
    let camera = lab.scene.set_camera(Camera::third_person(hero, 8.0));
    let settle = |lab: &mut Lab| {
        lab.run(STEP);
        let Lab { scene, physics, .. } = lab;
        scene.move_cameras(9.0, |arm, distance, target| {
            physics.camera_room(arm, distance, target)
        });
        lab.position(camera)
    };
    assert_near(settle(&mut lab).z, 2.75, 0.01);
    lab.scene.add(wall, Body::dynamic()).unwrap();
    assert_near(settle(&mut lab).distance(Vec3::Y), 8.0, 0.01);
    lab.scene.despawn(wall).unwrap();
    let passer_by = (Character::default(), Transform::at(0.0, 0.0, 1.2));
    lab.scene.spawn(passer_by);
    assert_near(settle(&mut lab).distance(Vec3::Y), 8.0, 0.01);
}
