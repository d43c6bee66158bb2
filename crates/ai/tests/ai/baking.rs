use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::*;

use crate::support::*;

fn settings() -> BakeSettings {
    BakeSettings {
        cell_size: Some(0.2),
        ..BakeSettings::default()
    }
}

/// A floor of 12 by 6 m with `parts` on it.
fn bake(parts: &[Vec<[Vec3; 3]>], settings: BakeSettings) -> NavLayout {
    let floor = face(&rectangle(at(0.0, 0.0), at(12.0, 6.0)));
    NavLayout::bake(&[floor, parts.concat()].concat(), &settings).unwrap()
}

fn crosses(parts: &[Vec<[Vec3; 3]>], settings: BakeSettings, height: f32) -> bool {
    let mesh = bake(parts, settings).build().unwrap();
    let path = path(&mesh, at(1.5, 3.0), vec3(10.5, height, 3.0));
    assert_on_mesh(&mesh, &path, 0.25);
    assert_near(path.points()[0], at(1.5, 3.0), 0.01);
    !path.is_partial() && (end(&path).y - height).abs() < 0.11
}

fn wall_with_gap() -> [Vec<[Vec3; 3]>; 2] {
    [(0.0, 2.2), (3.8, 6.0)].map(|(from, to)| block(at(5.8, from), vec3(6.2, 3.0, to)))
}

#[test]
fn the_radius_decides_what_gaps_are_wide_enough() {
    let with = |radius| BakeSettings {
        radius,
        ..settings()
    };
    assert!(crosses(&wall_with_gap(), with(0.4), 0.0));
    assert!(!crosses(&wall_with_gap(), with(1.0), 0.0));
}

#[test]
fn the_height_decides_what_can_be_walked_under() {
    let beam = [block(vec3(5.0, 1.4, 0.0), vec3(6.0, 3.0, 6.0))];
    let with = |height| BakeSettings {
        height,
        ..settings()
    };
    assert!(crosses(&beam, with(1.0), 0.0));
    assert!(!crosses(&beam, with(1.8), 0.0));
}

#[test]
fn the_step_decides_what_can_be_climbed() {
    let platform = [block(at(6.0, 0.0), vec3(12.0, 0.6, 6.0))];
    let with = |step_height| BakeSettings {
        step_height,
        ..settings()
    };
    assert!(crosses(&platform, with(0.7), 0.6));
    assert!(!crosses(&platform, with(0.4), 0.6));
}

#[test]
fn the_slope_decides_what_can_be_walked_up() {
    let top = |z| vec3(8.0, 2.3, z);
    let ramp = face(&[at(4.0, 0.0), at(4.0, 6.0), top(6.0), top(0.0)]);
    let hill = [ramp, block(at(8.0, 0.0), vec3(12.0, 2.3, 6.0))];
    let with = |degrees: f32| BakeSettings {
        max_slope: degrees.to_radians(),
        ..settings()
    };
    assert!(crosses(&hill, with(35.0), 2.3));
    assert!(!crosses(&hill, with(25.0), 2.3));
}

#[test]
fn a_closed_door_keeps_agents_a_radius_away() {
    let mut layout = bake(&wall_with_gap(), settings());
    let leaf = Volume::cuboid(vec3(6.0, 1.0, 3.0), vec3(0.1, 2.0, 1.6));
    layout.add_door("door", &leaf).unwrap();
    let mut mesh = layout.build().unwrap();
    assert_eq!(path(&mesh, at(1.0, 3.0), at(11.0, 3.0)).points().len(), 2);
    mesh.set_open("door", false).unwrap();
    let stopped = path(&mesh, at(1.0, 3.0), at(11.0, 3.0));
    assert!(stopped.is_partial());
    assert_near(end(&stopped), at(5.55, 3.0), 0.02);
}

#[test]
fn paths_follow_rolling_ground() {
    let height = |x: f32, z: f32| 0.8 * (0.5 * x).sin() * (0.4 * z).cos();
    let cells = (0..256).map(|i| at((i % 16) as f32, (i / 16) as f32));
    let quads = cells.map(|c| rectangle(c, c + 1.0).map(|p| p.with_y(height(p.x, p.z))));
    let hills: Vec<_> = quads.flat_map(|quad| face(&quad)).collect();
    let mesh = NavLayout::bake(&hills, &settings())
        .unwrap()
        .build()
        .unwrap();
    let path = path(&mesh, at(1.0, 1.0), at(15.0, 14.0));
    assert!(!path.is_partial());
    assert_on_mesh(&mesh, &path, 0.1);
    for point in path.points() {
        assert!((point.y - height(point.x, point.z)).abs() < 0.25, "{point}");
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let floor = face(&rectangle(at(0.0, 0.0), at(12.0, 6.0)));
    let refusal = |triangles: &[_], change: fn(&mut BakeSettings)| {
        let mut settings = settings();
        change(&mut settings);
        NavLayout::bake(triangles, &settings)
            .unwrap_err()
            .to_string()
    };
    let upside_down: Vec<_> = floor.iter().map(|&[a, b, c]| [a, c, b]).collect();
    let vast = face(&rectangle(at(0.0, 0.0), at(9000.0, 9000.0)));
    for (message, expected) in [
        (refusal(&[], |_| ()), "nowhere to walk"),
        (refusal(&upside_down, |_| ()), "must face up"),
        (refusal(&vast, |_| ()), "raise `cell_size`"),
        (refusal(&[[Vec3::NAN; 3]], |_| ()), "triangle 0"),
        (refusal(&floor, |s| s.max_slope = 45.0), "radians"),
        (refusal(&floor, |s| s.radius = f32::NAN), "`radius`"),
        (refusal(&floor, |s| s.step_height = 2.0), "`step_height`"),
        (refusal(&floor, |s| s.height = 0.0), "`height`"),
        (refusal(&floor, |s| s.cell_size = Some(0.0)), "`cell_size`"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}
