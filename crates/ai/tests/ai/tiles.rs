//! Bakes that span several tiles, which are 17 m wide by default.

use camshaft_ai::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use camshaft_ai::*;

use crate::support::*;

fn get_hill_height(x: f32, z: f32) -> f32 {
    2.0 * (0.21 * x).sin() * (0.21 * z).cos()
}

fn create_floor(size: f32) -> Vec<[Vec3; 3]> {
    face(&rectangle(at(-size, -size) / 2.0, at(size, size) / 2.0))
}

/// A box with no bottom, turned about its vertical axis.
fn create_box(base: Vec3, size: Vec3, angle: f32) -> Vec<[Vec3; 3]> {
    let triangles = block(-size.with_y(0.0) / 2.0, size * vec3(0.5, 1.0, 0.5));
    let transform = |corner| Quat::from_rotation_y(angle) * corner + base;
    triangles
        .iter()
        .map(|triangle| triangle.map(transform))
        .collect()
}

fn has_ground(mesh: &NavMesh, point: Vec3) -> bool {
    let settings = PathSettings::default().with_snap_distance(0.1);
    mesh.nearest_point(point, &settings).is_some()
}

#[test]
fn agents_cross_tiles_in_a_straight_line_within_5_cm_of_the_terrain() {
    let terrains: [fn(f32, f32) -> f32; 3] = [
        get_hill_height,
        |x, z| 0.3 * (1.1 * x).sin() + 0.25 * (0.9 * z + x).cos(),
        |x, z| 300.0 + 0.5 * x + 0.2 * z.abs(),
    ];
    for get_height in terrains {
        let mesh = bake_mesh(&create_terrain(44, get_height));
        let get_ground = |x, z| vec3(x, get_height(x, z), z);
        for z in (-18..=18).step_by(4).map(|z| z as f32) {
            let mut agent = Agent::new(get_ground(-20.0, z), AgentSettings::default());
            agent.go_to(get_ground(20.0, -z));
            agent.update(&mesh, &Crowd::new(), 0.05);
            assert_eq!(agent.waypoints().len(), 1);
            for _ in 0..600 {
                agent.update(&mesh, &Crowd::new(), 0.05);
                let position = agent.position();
                let error = position.y - interpolate_terrain(get_height, position);
                assert!(error.abs() < 0.05, "{error} m at {position}");
            }
            assert_eq!(agent.status(), AgentStatus::Arrived);
        }
    }
}

#[test]
fn random_levels_are_walkable_exactly_where_there_is_room() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let get_height = |x, z| (seed % 3) as f32 * 0.4 * get_hill_height(x, z);
        let mut triangles = create_terrain(30, get_height);
        let mut boxes = Vec::new();
        for _ in 0..25 {
            let base = vec3(random.f32() * 28.0 - 14.0, -3.0, random.f32() * 28.0 - 14.0);
            let size = vec3(0.05 + random.f32() * 5.0, 12.0, 0.05 + random.f32() * 4.0);
            let angle = random.f32() * 3.0 * f32::from(random.bool());
            triangles.extend(create_box(base, size, angle));
            boxes.push((base, size, angle));
        }
        let radius = [0.4, 0.15, 0.0, 0.7][seed as usize % 4];
        let settings = BakeSettings {
            radius,
            cell_size: Some(0.15),
            ..BakeSettings::default()
        };
        let layout = NavLayout::bake(&triangles, &settings).unwrap();
        let mesh = NavLayout::from_bytes(&layout.to_bytes())
            .unwrap()
            .build()
            .unwrap();
        let get_clearance = |point: Vec3| {
            let distances = boxes.iter().map(|&(base, size, angle)| {
                let outside = (Quat::from_rotation_y(-angle) * (point - base)).abs() - size / 2.0;
                outside.xz().max(Vec3::ZERO.xz()).length() + outside.xz().max_element().min(0.0)
            });
            distances.fold(15.0 - point.xz().abs().max_element(), f32::min)
        };
        let mut pick_point = || {
            let point = at(random.f32() * 30.0 - 15.0, random.f32() * 30.0 - 15.0);
            point.with_y(interpolate_terrain(get_height, point))
        };
        for _ in 0..1500 {
            let (point, other) = (pick_point(), pick_point());
            if get_clearance(point) < radius - 0.35 {
                assert!(!has_ground(&mesh, point), "seed {seed}: {point}");
            } else if get_clearance(point) > radius + 1.1 {
                assert!(has_ground(&mesh, point), "seed {seed}: {point}");
                let goal = point.move_towards(other, 6.0);
                let mut line = (0..=30).map(|i| point.lerp(goal, i as f32 / 30.0));
                if line.all(|point| get_clearance(point) > radius + 0.6) {
                    let cast = mesh
                        .cast_line(point, goal, &PathSettings::default())
                        .unwrap();
                    assert!(
                        cast.end.xz().distance(goal.xz()) < 0.01,
                        "seed {seed}: {point} to {goal}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_spiral_ramp_is_walkable_wherever_tile_borders_cut_it() {
    for center in [at(0.0, 0.0), at(8.5, 8.5), at(3.3, -4.1)] {
        let get_point = |step: i32, radius: f32| {
            let turns = step as f32 / 24.0;
            center
                + Quat::from_rotation_y(turns * std::f32::consts::TAU)
                    * vec3(radius, 3.0 * turns, 0.0)
        };
        let quads = (0..72).map(|i| [(i, 2.5), (i, 6.0), (i + 1, 6.0), (i + 1, 2.5)]);
        let ramp: Vec<_> = quads
            .flat_map(|quad| face(&quad.map(|(step, radius)| get_point(step, radius))))
            .collect();
        let mesh = bake_mesh(&ramp);
        let path = path(&mesh, get_point(1, 4.0), get_point(71, 4.0));
        assert!(!path.is_partial());
        assert_near(end(&path), get_point(71, 4.0), 0.05);
        assert!((50.0..66.0).contains(&path.length()), "{}", path.length());
    }
}

#[test]
fn stairs_and_slopes_need_no_more_than_their_own_step_height() {
    let steps = (0..12).flat_map(|i| {
        block(
            at(0.25 * i as f32, -2.0),
            vec3(6.0, 0.25 * (i + 1) as f32, 2.0),
        )
    });
    let mesh = bake_mesh(&[create_floor(14.0), steps.collect()].concat());
    assert!(!path(&mesh, at(-3.0, 0.0), vec3(5.0, 3.0, 0.0)).is_partial());

    let settings = BakeSettings {
        step_height: 0.0,
        ..BakeSettings::default()
    };
    let slope = NavLayout::bake(&create_terrain(10, |x, _| 0.9 * x), &settings);
    let mesh = slope.unwrap().build().unwrap();
    assert!(!path(&mesh, vec3(-4.0, -3.6, 0.0), vec3(4.0, 3.6, 0.0)).is_partial());
}

#[test]
fn no_island_forms_inside_a_solid() {
    let size = vec3(8.0, 4.0, 8.0);
    let bottom = face(&rectangle(at(-4.0, 4.0), at(4.0, -4.0)));
    for solid in [
        create_box(Vec3::ZERO, size, 0.0),
        [create_box(Vec3::ZERO, size, 0.0), bottom].concat(),
        create_box(-Vec3::Y, size, 0.7),
        create_box(-Vec3::Y, vec3(38.0, 4.0, 38.0), 0.0),
        [
            create_box(at(-3.0, 0.0), size, 0.0),
            create_box(at(3.0, 1.0), size * 1.2, 0.3),
        ]
        .concat(),
        create_terrain(20, |x, z| 6.0 - 0.8 * x.abs().max(z.abs())),
    ] {
        let mesh = bake_mesh(&[create_floor(44.0), solid].concat());
        assert!(!has_ground(&mesh, at(0.3, 0.2)) && !has_ground(&mesh, at(-2.5, 1.5)));
        assert!(has_ground(&mesh, at(20.5, 20.5)));
        let roof = mesh.nearest_point(vec3(2.0, 4.0, 0.0), &PathSettings::default());
        assert!(roof.unwrap().y > 2.9);
    }
    let hillside = create_terrain(20, |x, z| 0.3 * x + 0.3 * z);
    let mesh = bake_mesh(&[hillside, create_box(-4.0 * Vec3::Y, size.with_y(12.0), 0.0)].concat());
    assert!(!has_ground(&mesh, Vec3::ZERO));
}

#[test]
fn sealed_rooms_and_floors_under_one_sided_floors_are_kept() {
    let upper_floor = face(&rectangle(vec3(-5.0, 3.0, -5.0), at(5.0, 5.0)));
    let walls = [
        (-5.0, 0.0, 0.0),
        (5.0, 0.0, 0.0),
        (0.0, -5.0, 1.57),
        (0.0, 5.0, 1.57),
    ]
    .map(|(x, z, angle)| create_box(at(x, z), vec3(0.3, 3.0, 10.0), angle));
    for parts in [vec![], walls.concat()] {
        let mesh = bake_mesh(&[create_floor(10.0), upper_floor.clone(), parts].concat());
        assert!(has_ground(&mesh, Vec3::ZERO) && has_ground(&mesh, 3.0 * Vec3::Y));
    }
}

#[test]
fn a_rebake_redoes_only_the_touched_tiles_and_matches_a_full_bake() {
    let create_level = |x, z| {
        let obstacle = create_box(vec3(x, -3.0, z), vec3(2.0, 9.0, 2.0), 0.4);
        [create_terrain(60, get_hill_height), obstacle].concat()
    };
    let mut baker = NavBaker::new(BakeSettings::default());
    // The obstacle stays within a tile, moves to another, and then to a corner of four.
    for (x, z, expected_count) in [
        (8.0, 8.0, 16),
        (8.0, 8.0, 0),
        (9.0, 8.0, 1),
        (-9.0, 8.0, 2),
        (0.0, 0.0, 4),
    ] {
        let mut level = create_level(x, z);
        let layout = baker.bake(&level).unwrap();
        assert_eq!(
            (baker.baked_tile_count(), baker.tile_count()),
            (expected_count, 16)
        );
        level.reverse();
        let expected = NavLayout::bake(&level, &BakeSettings::default()).unwrap();
        assert!(layout.to_bytes() == expected.to_bytes());
    }
    let mesh = baker.bake(&create_floor(10.0)).unwrap().build().unwrap();
    assert!(baker.tile_count() == 4 && !has_ground(&mesh, at(20.0, 0.0)));
}

#[test]
fn an_obstacle_on_a_door_or_a_link_does_not_fail_a_rebake() {
    let mut baker = NavBaker::new(BakeSettings::default());
    baker.bake(&create_floor(20.0)).unwrap();
    let covered = [
        create_floor(20.0),
        create_box(Vec3::ZERO, Vec3::splat(6.0), 0.0),
    ]
    .concat();
    let mut layout = baker.bake(&covered).unwrap();
    layout
        .add_door("hatch", &Volume::cuboid(Vec3::ZERO, Vec3::ONE))
        .unwrap();
    layout.add_link(NavLink::two_way(Vec3::ZERO, at(8.0, 0.0)));
    assert_eq!(layout.build().unwrap().is_open("hatch"), Ok(true));
}

#[test]
fn a_door_on_hills_blocks_only_while_it_is_closed() {
    let terrain = create_terrain(44, get_hill_height);
    let mut layout = NavLayout::bake(&terrain, &BakeSettings::default()).unwrap();
    let wall = Volume::cuboid(at(6.0, 0.0), vec3(1.0, 8.0, 90.0)).rotated_y(0.2);
    layout.add_door("wall", &wall).unwrap();
    let mut mesh = layout.build().unwrap();
    for is_open in [true, false] {
        mesh.set_open("wall", is_open).unwrap();
        for z in (-20..=20).map(|z| z as f32) {
            let [start, goal] = [-20.0, 20.0].map(|x| vec3(x, get_hill_height(x, z), z));
            assert_eq!(
                mesh.cast_line(start, goal, &PathSettings::default())
                    .unwrap()
                    .clear,
                is_open
            );
            assert_eq!(path(&mesh, start, goal).is_partial(), !is_open);
        }
    }
}
