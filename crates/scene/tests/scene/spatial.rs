use camshaft_assets::{Handle, Model, Shape};
use camshaft_math::{Aabb, Color, Ray, Transform, Vec3, vec2, vec3};
use camshaft_scene::{Camera, Entity, Layers, Scene};
use fastrand::Rng;

use crate::support::{Outcome, assert_near, cube, point, transform};

const UNIT: Aabb = Aabb::new(Vec3::splat(-0.5), Vec3::splat(0.5));

/// Scattered, on round numbers, all at one point, huge or very far away.
fn awkward_place(random: &mut Rng, reach: f32) -> Transform {
    let placed = transform(random, reach);
    match random.u32(..20) {
        0..=2 => Transform::from_position((placed.position / 8.0).round() * 8.0),
        3..=5 => Transform::at(3.0, 3.0, 3.0),
        6 => placed.scaled(reach * random.f32()),
        7 => placed.with_position(placed.position * 10f32.powi(random.i32(1..12))),
        _ => placed,
    }
}

fn check_against_brute_force(scene: &Scene, random: &mut Rng, reach: f32) -> Outcome {
    let mut all = Vec::new();
    for id in scene.entities() {
        let local = if scene.has::<Handle<Model>>(id) {
            UNIT
        } else {
            Aabb::new(Vec3::ZERO, Vec3::ZERO)
        };
        all.push((id, local.transformed(&scene.world_matrix(id)?)));
    }
    let passing = |test: &dyn Fn(Aabb) -> bool| -> Vec<Entity> {
        all.iter()
            .filter(|object| test(object.1))
            .map(|object| object.0)
            .collect()
    };
    let frustum = scene.frustum(scene.main_camera()?)?;
    assert_eq!(
        Vec::from_iter(scene.in_frustum(&frustum)),
        passing(&|b| frustum.intersects(b))
    );
    for _ in 0..6 {
        let (at, radius) = (
            awkward_place(random, reach).position,
            random.f32() * reach / 2.0,
        );
        let aabb = Aabb::centered(at, point(random, reach).abs());
        assert_eq!(
            Vec::from_iter(scene.in_box(aabb)),
            passing(&|b| b.intersects(aabb))
        );
        let within = passing(&|b| b.distance_squared(at) <= radius * radius);
        assert_eq!(Vec::from_iter(scene.in_sphere(at, radius)), within);

        let wanted = |id: Entity| id.slot().is_multiple_of(3);
        let distances = all
            .iter()
            .filter(|o| wanted(o.0))
            .map(|o| o.1.distance_squared(at).sqrt());
        let nearest = distances
            .filter(|&distance| distance <= reach)
            .reduce(f32::min);
        assert_eq!(
            scene.nearest(at, reach, wanted).map(|found| found.1),
            nearest
        );

        let origin = point(random, reach);
        let ray = Ray::new(origin, point(random, reach / 4.0) - origin);
        let mut first = None::<f32>;
        for id in scene.entities_with::<&Handle<Model>>() {
            let inverse = scene.world_matrix(id)?.inverse();
            let (origin, direction) = (
                inverse.transform_point3(origin),
                inverse.transform_vector3(ray.direction),
            );
            // From inside a box, the ray meets the face by which it leaves.
            let leave = (UNIT.max * direction.signum() - origin) / direction;
            let hit = Ray { origin, direction }.hit_aabb(UNIT);
            let hit = hit.map(|enter| {
                if enter > 0.0 {
                    enter
                } else {
                    leave.min_element()
                }
            });
            first = hit
                .into_iter()
                .chain(first)
                .filter(|&hit| hit < 4.0 * reach)
                .reduce(f32::min);
        }
        match (scene.cast_ray(ray, 4.0 * reach), first) {
            (Some(hit), Some(first)) => assert!((hit.distance - first).abs() < 1e-2),
            (hit, first) => assert_eq!(hit.map(|hit| hit.distance), first),
        }
    }
    Ok(())
}

#[test]
fn queries_agree_with_brute_force_in_a_changing_world() -> Outcome {
    let (random, model) = (&mut Rng::with_seed(4), cube());
    let mut scene = Scene::new();
    for round in 0..24 {
        // The world keeps outgrowing the tree's root.
        let reach = 10.0 * 1.2f32.powi(round);
        for id in scene.entities_with::<&Handle<Model>>() {
            match random.u32(..20) {
                _ if !scene.contains(id) => {}
                0 => scene.despawn(id)?,
                1 => _ = scene.remove::<Handle<Model>>(id)?,
                2 => _ = scene.spawn_child(id, (model.clone(), transform(random, 2.0)))?,
                3 | 4 => *scene.transform_mut(id)? = awkward_place(random, reach),
                5..10 => scene.transform_mut(id)?.translate(point(random, 1.0)),
                _ => {}
            }
        }
        for _ in 0..40 {
            scene.spawn((model.clone(), awkward_place(random, reach)));
        }
        scene.set_camera(Camera::fixed(point(random, reach), Vec3::ZERO));
        check_against_brute_force(&scene, random, reach)?;
    }
    Ok(())
}

#[test]
fn a_large_world_that_moves_at_once_is_found_in_its_new_place() {
    let mut scene = Scene::new();
    let ids = Vec::from_iter((0..9000).map(|x| scene.spawn(Transform::at(x as f32, 0.0, 0.0))));
    for height in [0.0, 0.4, 50.0, 1e6] {
        scene.par_query::<&mut Transform>(|transform| transform.position.y = height);
        assert_eq!(
            Vec::from_iter(scene.in_sphere(vec3(8500.0, height, 0.0), 1.1)),
            ids[8499..8502]
        );
    }
}

#[test]
fn objects_with_no_place_are_left_out_until_they_have_one() -> Outcome {
    let mut scene = Scene::new();
    assert_eq!(scene.nearest(Vec3::ZERO, f32::INFINITY, |_| true), None);
    let lost = scene.spawn((cube(), Transform::at(f32::NAN, 0.0, f32::INFINITY)));
    assert_eq!(scene.in_sphere(Vec3::ZERO, f32::INFINITY).len(), 0);
    scene.transform_mut(lost)?.position = Vec3::X;
    assert_eq!(scene.nearest(Vec3::ZERO, 1.0, |_| true), Some((lost, 0.5)));
    Ok(())
}

#[test]
fn rays_meet_triangles_and_bounds_follow_an_edited_mesh() -> Outcome {
    let mut scene = Scene::new();
    let mesh = Handle::new(Shape::sphere_with(1.0, 32, 64));
    let mirrored = Transform::IDENTITY.with_scale(vec3(-2.0, 2.0, 2.0));
    let ball = scene.spawn((
        Handle::new(Model::solid(mesh.clone(), Color::RED)),
        mirrored,
    ));
    let down = |x, z| Ray::new(vec3(x, 10.0, z), Vec3::NEG_Y);
    let hit = scene.cast_ray(down(1.2, 0.0), 20.0).unwrap();
    assert!((hit.distance - 8.4).abs() < 0.01 && hit.normal.dot(vec3(0.6, 0.8, 0.0)) > 0.99);
    assert_eq!(
        scene.cast_ray(down(1.8, 1.8), 20.0),
        None,
        "inside the box, beside the ball"
    );
    assert_eq!(scene.cast_ray(down(0.0, 0.0), 7.9), None);
    assert_eq!(
        scene.cast_ray_where(down(0.0, 0.0), 20.0, |id| id != ball),
        None
    );

    mesh.edit(|mesh| mesh.positions.iter_mut().for_each(|at| at.z += 50.0));
    assert_near(scene.bounds(ball)?.center(), Vec3::Z * 100.0);
    assert_eq!(scene.cast_ray(down(0.0, 0.0), 20.0), None);
    assert_near(
        scene.cast_ray(down(0.0, 100.0), 20.0).unwrap().point,
        vec3(0.0, 2.0, 100.0),
    );
    mesh.edit(|mesh| mesh.indices[0] = u32::MAX);
    assert_eq!(
        scene.cast_ray(down(0.0, 100.0), 20.0),
        None,
        "a broken mesh is not drawn"
    );
    Ok(())
}

#[test]
fn picking_finds_only_what_the_camera_shows() -> Outcome {
    let mut scene = Scene::new();
    scene.screen_size = vec2(200.0, 100.0);
    let [body, hidden, other_layer, target] =
        [0.0, -2.0, -4.0, -6.0].map(|z| scene.spawn((cube(), Transform::at(0.0, 0.0, z))));
    scene.set_visible(hidden, false)?;
    scene.add(other_layer, Layers::only(1))?;
    scene.set_camera(Camera::first_person(body, Vec3::ZERO).with_layers(Layers::only(0)));
    let hit = scene.pick(vec2(100.0, 50.0)).unwrap();
    assert_eq!(hit.entity, target);
    assert_near(hit.point, Vec3::Z * -5.5);
    assert_near(hit.normal, Vec3::Z);
    assert_eq!(scene.pick(vec2(10.0, 10.0)), None);
    Ok(())
}

#[test]
fn what_a_first_person_body_carries_is_picked_on_that_bodys_layers() -> Outcome {
    let mut scene = Scene::default();
    scene.screen_size = vec2(200.0, 100.0);
    let body = scene.spawn((Layers::only(1),));
    let carried = scene.spawn_child(body, cube())?;
    let mut eyes = Camera::first_person(body, Vec3::ZERO);
    eyes.order = -1;
    scene.spawn(eyes);
    scene.set_camera(Camera::fixed(Vec3::Z * 5.0, Vec3::ZERO));
    for (layer, expected) in [(0, None), (1, Some(carried))] {
        scene.camera_mut()?.layers = Layers::only(layer);
        let hit = scene.pick(vec2(100.0, 50.0));
        assert_eq!(hit.map(|hit| hit.entity), expected);
    }
    Ok(())
}

#[test]
fn a_raycast_inside_an_edit_hits_the_mesh_as_it_was() {
    let mut scene = Scene::new();
    let mesh = Handle::new(Shape::plane(2.0, 2.0));
    scene.spawn(Model::solid(mesh.clone(), Color::WHITE));
    let ray = Ray::new(vec3(0.1, 5.0, 0.2), Vec3::NEG_Y);
    mesh.edit(|mesh| {
        for position in &mut mesh.positions {
            position.y = scene.cast_ray(ray, 9.0).unwrap().point.y + 1.0;
        }
    });
    assert_near(scene.cast_ray(ray, 9.0).unwrap().point, vec3(0.1, 1.0, 0.2));
}
