use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::*;

use crate::support::*;

const MUD: Area = Area(1);

#[test]
fn a_path_bends_only_at_corners() {
    let mesh = ring().build().unwrap();
    let path = path(&mesh, at(5.0, 1.0), at(9.0, 5.0));
    assert_eq!(path.points(), [at(5.0, 1.0), at(8.0, 2.0), at(9.0, 5.0)]);
    assert!(!path.is_partial());
}

#[test]
fn ends_snap_from_within_the_snap_distance() {
    let mesh = ring().build().unwrap();
    let settings = PathSettings::default().with_snap_distance(1.0);
    let mut path = path_with(&mesh, at(-0.5, 1.0), vec3(5.0, 0.9, 1.0), &settings);
    assert_eq!(path.points(), [at(0.0, 1.0), at(5.0, 1.0)]);
    for far in [at(5.0, 5.0), Vec3::NAN, Vec3::INFINITY] {
        let mut find = |a, b| mesh.find_path(a, b, &settings, &mut path);
        assert_eq!(find(far, at(1.0, 1.0)), Err(PathError::StartOffMesh));
        assert_eq!(find(at(1.0, 1.0), far), Err(PathError::GoalOffMesh));
        assert!(path.points().is_empty());
        assert_eq!(mesh.nearest_point(far, &settings), None);
    }
}

#[test]
fn an_unreachable_goal_gives_a_partial_path_to_the_nearest_place() {
    let layout = floors(&[[0.0, 0.0, 4.0, 4.0], [6.0, 0.0, 9.0, 4.0]]);
    let path = path(&layout.build().unwrap(), at(1.0, 1.0), at(8.0, 3.0));
    assert!(path.is_partial());
    assert_eq!(path.points(), [at(1.0, 1.0), at(4.0, 3.0)]);
}

#[test]
fn a_path_to_the_floor_above_climbs_the_ramp() {
    let mut layout = floors(&[[0.0, 0.0, 10.0, 4.0]]);
    let up = |x, z| vec3(x, 3.0, z);
    let ramp = [at(8.0, 4.0), at(10.0, 4.0), up(10.0, 9.0), up(8.0, 9.0)];
    let landing = rectangle(up(0.0, 9.0), up(10.0, 11.0));
    let balcony = rectangle(up(0.0, 0.0), up(4.0, 9.0));
    for polygon in [ramp, landing, balcony] {
        layout.add_polygon(&polygon, Area::GROUND).unwrap();
    }
    let mesh = layout.build().unwrap();
    let (below, above) = (at(1.0, 1.0), up(2.0, 1.0));
    let climb = path(&mesh, below, above);
    let expected = [below, at(8.0, 4.0), up(8.0, 9.0), up(4.0, 9.0), above];
    assert_eq!(climb.points().len(), expected.len(), "{climb:?}");
    for (&point, expected) in climb.points().iter().zip(expected) {
        assert_near(point, expected, 1e-4);
    }
    let line = mesh.cast_line(below, above, &PathSettings::default());
    assert!(!line.unwrap().clear);

    let straight_over = path(&mesh, at(9.0, 1.0), up(9.0, 10.5));
    assert_eq!(straight_over.points().len(), 4);
    assert_on_mesh(&mesh, &straight_over, 0.1);
}

#[test]
fn costs_choose_between_wading_and_going_round() {
    let mut layout = floors(&[[0.0, 0.0, 20.0, 20.0]]);
    let puddle = Volume::cuboid(at(10.0, 10.0), vec3(4.0, 1.0, 10.0));
    layout.mark_area(&puddle, MUD).unwrap();
    let mesh = layout.build().unwrap();
    let length = |s| path_with(&mesh, at(2.0, 10.3), at(18.0, 10.3), &s).length();
    let round = 4.0 + 2.0 * 6f32.hypot(4.7);
    let settings = PathSettings::default;
    assert!((length(settings()) - 16.0).abs() < 1e-3);
    assert!((length(settings().with_cost(MUD, 1.5)) - 16.0).abs() < 0.05);
    assert!((length(settings().with_cost(MUD, 2.5)) - round).abs() < 1e-3);
    assert!((length(settings().without(MUD)) - round).abs() < 1e-3);
}

#[test]
fn a_path_leaves_costly_ground_for_a_road_beside_it_and_comes_back() {
    let mut layout = floors(&[[0.0, 0.0, 30.0, 2.0]]);
    let field = rectangle(at(0.0, 2.0), at(30.0, 10.0));
    layout.add_polygon(&field, MUD).unwrap();
    let settings = PathSettings::default().with_cost(MUD, 4.0);
    let path = path_with(
        &layout.build().unwrap(),
        at(3.0, 5.0),
        at(27.0, 5.0),
        &settings,
    );
    // By Snell's law the road is met where the sine of the angle is a quarter.
    let inset = 3.0 * 0.25f32.asin().tan();
    assert_eq!(path.points().len(), 4, "{path:?}");
    assert_near(path.points()[1], at(3.0 + inset, 2.0), 0.01);
    assert_near(path.points()[2], at(27.0 - inset, 2.0), 0.01);
}

#[test]
fn links_are_taken_only_their_own_way_and_while_open() {
    let mut layout = floors(&[[0.0, 0.0, 4.0, 4.0], [6.0, 0.0, 9.0, 4.0]]);
    let jump = layout.add_link(NavLink {
        door: Some("gap".into()),
        ..NavLink::one_way(at(3.5, 3.0), at(6.5, 3.0))
    });
    let mut mesh = layout.clone().build().unwrap();
    let (west, east) = (at(1.0, 1.0), at(8.0, 1.0));
    let over = path(&mesh, west, east);
    assert_eq!(over.points(), [west, at(3.5, 3.0), at(6.5, 3.0), east]);
    assert_eq!(
        [0, 1, 2].map(|i| over.link_from(i)),
        [None, Some(jump), None]
    );
    assert!(path(&mesh, east, west).is_partial());
    mesh.set_open("gap", false).unwrap();
    assert!(path(&mesh, west, east).is_partial());

    layout.add_link(NavLink::two_way(at(3.5, 1.0), at(6.5, 1.0)));
    let mesh = layout.clone().build().unwrap();
    assert_eq!(path(&mesh, east, west).length(), 7.0);

    layout.add_link(NavLink::two_way(west, at(50.0, 0.0)));
    let error = layout.build().unwrap_err().to_string();
    assert!(error.starts_with("link 2 ends at [50, 0, 0]"), "{error}");
}

#[test]
fn doors_close_and_open() {
    let mut layout = ring();
    for (name, z) in [("north", 1.0), ("south", 9.0)] {
        let doorway = Volume::cuboid(at(5.0, z), vec3(1.0, 2.0, 3.0));
        layout.add_door(name, &doorway).unwrap();
    }
    let mut mesh = layout.build().unwrap();
    let walk = |mesh: &NavMesh| path(mesh, at(1.0, 1.0), at(9.0, 1.0));
    assert_eq!(walk(&mesh).length(), 8.0);
    mesh.set_open("north", false).unwrap();
    assert!((walk(&mesh).length() - (6.0 + 2.0 * 50f32.sqrt())).abs() < 1e-3);
    mesh.set_open("south", false).unwrap();
    assert!(walk(&mesh).is_partial());
    assert_near(end(&walk(&mesh)), at(4.5, 1.0), 1e-3);
    mesh.set_open("north", true).unwrap();
    assert_eq!(walk(&mesh).length(), 8.0);
    assert_eq!(mesh.is_open("south"), Ok(false));
    let unknown = NavError::UnknownDoor("west".into());
    assert_eq!(mesh.set_open("west", true), Err(unknown));
}

#[test]
fn overlapping_obstacles_block_only_their_own_ground() {
    let mut layout = floors(&[[0.0, 0.0, 20.0, 20.0]]);
    let barrel = Volume::cylinder(at(10.0, 10.0), 2.0, 1.0);
    let cart = Volume::cuboid(at(10.0, 10.0), vec3(8.0, 1.0, 1.0)).rotated_y(0.5);
    layout.add_door("barrel", &barrel).unwrap();
    layout.add_door("cart", &cart).unwrap();
    let overhead = Volume::cylinder(vec3(10.0, 5.0, 10.0), 2.0, 1.0);
    assert!(layout.add_door("lamp", &overhead).is_err());
    let mut mesh = layout.build().unwrap();
    let is_free = |mesh: &NavMesh, point| {
        let here = PathSettings::default().with_snap_distance(0.0);
        mesh.nearest_point(point, &here).is_some()
    };
    let cart_tip = at(10.0 + 3.5 * 0.5f32.cos(), 10.0 - 3.5 * 0.5f32.sin());
    let probes = [at(10.0, 10.0), at(10.0, 11.8), cart_tip, at(10.0, 12.2)];
    mesh.set_open("barrel", false).unwrap();
    mesh.set_open("cart", false).unwrap();
    assert_eq!(
        probes.map(|p| is_free(&mesh, p)),
        [false, false, false, true]
    );
    assert_on_mesh(&mesh, &path(&mesh, at(10.0, 2.0), at(10.0, 18.0)), 0.005);
    mesh.set_open("barrel", true).unwrap();
    assert_eq!(
        probes.map(|p| is_free(&mesh, p)),
        [false, true, false, true]
    );
    mesh.set_open("cart", true).unwrap();
    assert_eq!(path(&mesh, at(10.0, 2.0), at(11.0, 18.0)).points().len(), 2);
}

#[test]
fn a_straight_line_stops_at_a_wall_but_may_brush_one() {
    let mesh = ring().build().unwrap();
    let test = |a, b| mesh.cast_line(a, b, &PathSettings::default()).unwrap();
    let blocked = test(at(1.0, 5.0), at(9.0, 5.0));
    assert!(!blocked.clear);
    assert_near(blocked.end, at(2.0, 5.0), 0.005);
    assert!(test(at(0.0, 2.0), at(10.0, 2.0)).clear);
    assert!(test(at(1.0, 3.0), at(3.0, 1.0)).clear);
    assert!(test(at(2.0, 2.0), at(1.0, 7.0)).clear);
    assert!(!test(at(1.0, 1.0), at(-1.0, 1.0)).clear);
}

#[test]
fn random_points_are_even_and_near_ones_are_reachable() {
    let layout = floors(&[[0.0, 0.0, 3.0, 4.0], [4.0, 0.0, 5.0, 4.0]]);
    let (mesh, settings) = (layout.build().unwrap(), PathSettings::default());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut strips = [0; 5];
    for _ in 0..2000 {
        strips[mesh.random_point(&settings, || rng.f32()).unwrap().x as usize] += 1;
    }
    let even = [0, 1, 2, 4]
        .iter()
        .all(|&i| (430..570).contains(&strips[i]));
    assert!(even && strips[3] == 0, "{strips:?}");

    let center = at(2.5, 2.0);
    let near = (0..200).map(|_| mesh.random_point_near(center, 2.0, &settings, || rng.f32()));
    let near: Vec<_> = near.map(Option::unwrap).collect();
    assert!(near.iter().all(|p| p.x <= 3.0 && p.distance(center) <= 2.0));
    assert!(near.iter().any(|p| p.x < 1.0));
    assert_eq!(
        mesh.random_point(&settings.without(Area::GROUND), || 0.5),
        None
    );
}

#[test]
fn a_batch_gives_what_single_queries_do() {
    let (mesh, settings) = (ring().build().unwrap(), PathSettings::default());
    let mut rng = fastrand::Rng::with_seed(2);
    let mut point = || at(10.0 * rng.f32(), 10.0 * rng.f32());
    let mut batch: Vec<_> = (0..300)
        .map(|_| PathRequest::new(point(), point()))
        .collect();
    mesh.find_paths(&mut batch, &settings);
    assert!(batch.iter().any(|request| request.error.is_some()));
    for request in batch {
        let mut path = NavPath::new();
        let result = mesh.find_path(request.start, request.goal, &settings, &mut path);
        assert_eq!((request.error, request.path), (result.err(), path));
    }
}

#[test]
fn bad_polygons_are_refused_by_number() {
    let mut layout = ring();
    let dart = [at(0.0, 0.0), at(4.0, 2.0), at(0.0, 4.0), at(1.0, 2.0)];
    let star = [0.0f32, 2.0, 4.0, 1.0, 3.0].map(|i| (i * 1.2566).sin_cos());
    let cases: [(&[Vec3], _); 4] = [
        (&dart, "polygon 4 is not convex"),
        (&star.map(|(x, z)| at(x, z)), "polygon 4 is not convex"),
        (&dart[..2], "polygon 4 has fewer than three"),
        (
            &[Vec3::NAN; 3],
            "polygon 4 has a corner that is not a number",
        ),
    ];
    for (corners, message) in cases {
        let error = layout.add_polygon(corners, MUD).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(layout, ring());
    assert_eq!(NavLayout::new().build().unwrap_err(), NavError::Empty);
}
