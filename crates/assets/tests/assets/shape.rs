use std::{
    collections::HashMap,
    f32::consts::{PI, TAU},
};

use camshaft_assets::{Mesh, Shape};
use camshaft_math::{Color, Quat, Transform, Vec2, Vec3, vec2, vec3};

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    triangles.map(|triangle| triangle.map(|index| index as usize))
}

/// Positive when the triangles face outwards.
fn volume(mesh: &Mesh) -> f32 {
    let corners = triangles(mesh).map(|triangle| triangle.map(|index| mesh.positions[index]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Edges that no other triangle runs along the other way.
fn open_edges(mesh: &Mesh) -> usize {
    let key = |index: usize| (mesh.positions[index] * 1e4).round().as_ivec3();
    let mut balance = HashMap::new();
    for [a, b, c] in triangles(mesh) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((key(from), key(to))).or_insert(0) += 1;
            *balance.entry((key(to), key(from))).or_insert(0) -= 1;
        }
    }
    balance.values().filter(|&&count| count > 0).count()
}

fn assert_well_lit(name: &str, mesh: &Mesh) {
    assert_eq!(mesh.normals.len(), mesh.positions.len(), "{name}");
    assert_eq!(mesh.uvs.len(), mesh.positions.len(), "{name}");
    assert!(mesh.uvs.iter().all(|uv| uv.is_finite()), "{name}");
    for triangle in triangles(mesh) {
        let [a, b, c] = triangle.map(|index| mesh.positions[index]);
        let facing = (b - a).cross(c - a).normalize();
        for normal in triangle.map(|index| mesh.normals[index]) {
            assert!(normal.is_normalized(), "{name}: {normal}");
            assert!(normal.dot(facing) > 0.5, "{name}: {normal} on {facing}");
        }
    }
}

/// A name, a closed mesh, and the size and volume of the ideal shape.
fn solids() -> Vec<(&'static str, Mesh, Vec3, f32)> {
    let ball = 4.0 / 3.0 * PI;
    let square = |y: f32, r: f32| [(r, r), (r, -r), (-r, -r), (-r, r)].map(|(x, z)| vec3(x, y, z));
    let barrel = [
        (0., 1.),
        (1., 1.),
        (1., 1.),
        (1., -1.),
        (1., -1.),
        (0., -1.),
    ]
    .map(Vec2::from);
    let box_size = vec3(2.0, 3.0, 4.0);
    let tall = vec3(2.0, 3.0, 2.0);
    let rounded = 6.0 + 11.0 + 6.0 * PI / 4.0 + ball / 8.0;
    let frustum = Shape::loft(&[square(-1.5, 1.0), square(1.5, 0.5)]).faceted();
    vec![
        ("cube", Shape::cube(2.0), Vec3::splat(2.0), 8.0),
        ("cuboid", Shape::cuboid(2.0, 3.0, 4.0), box_size, 24.0),
        (
            "rounded",
            Shape::rounded_cuboid(2.0, 3.0, 4.0, 0.5),
            box_size,
            rounded,
        ),
        ("wedge", Shape::wedge(2.0, 3.0, 4.0), box_size, 12.0),
        ("sphere", Shape::sphere(1.0), Vec3::splat(2.0), ball),
        ("cylinder", Shape::cylinder(1.0, 3.0), tall, 3.0 * PI),
        ("cone", Shape::cone(1.0, 3.0), tall, PI),
        ("capsule", Shape::capsule(1.0, 3.0), tall, ball + PI),
        (
            "torus",
            Shape::torus(2.0, 0.5),
            vec3(5.0, 1.0, 5.0),
            TAU * 2.0 * PI / 4.0,
        ),
        ("lathe", Shape::lathe(&barrel, 32), Vec3::splat(2.0), TAU),
        ("loft", frustum, tall, 7.0),
    ]
}

#[test]
fn solids_are_closed_centred_and_of_the_right_size() {
    for (name, mesh, size, ideal) in solids() {
        assert_well_lit(name, &mesh);
        assert_eq!(open_edges(&mesh), 0, "{name}");
        assert!(mesh.bounds().size().abs_diff_eq(size, 1e-4), "{name}");
        assert!(mesh.bounds().center().length() < 1e-4, "{name}");
        let share = volume(&mesh) / ideal;
        assert!((0.94..1.001).contains(&share), "{name}: {share}");
    }
}

#[test]
fn textures_are_never_mirrored() {
    for (name, mesh, ..) in solids() {
        for triangle in triangles(&mesh) {
            let [a, b, c] = triangle.map(|index| mesh.uvs[index]);
            // V runs downwards, so anticlockwise in the picture is a negative area.
            assert!((b - a).perp_dot(c - a) < 0.0, "{name}");
        }
    }
}

#[test]
fn detail_sets_the_triangle_count() {
    let count = |mesh: Mesh| mesh.indices.len() / 3;
    assert_eq!(count(Shape::cube(1.0)), 12);
    assert_eq!(count(Shape::sphere_with(0.5, 8, 12)), 168);
    assert_eq!(count(Shape::cylinder_with(0.5, 1.0, 12)), 44);
    assert_eq!(count(Shape::cone_with(0.5, 1.0, 12)), 22);
    assert_eq!(count(Shape::capsule_with(0.5, 2.0, 2, 4)), 32);
    assert_eq!(count(Shape::sphere_with(0.5, 0, 0)), 6);
    assert_eq!(count(Shape::lathe(&[Vec2::ONE], 8)), 0);
    assert_eq!(count(Shape::loft(&[[Vec3::X, Vec3::Y, Vec3::Z]])), 0);
}

#[test]
fn a_tube_is_open_at_both_ends() {
    let tube = Shape::tube_with(1.0, 2.0, 10);
    assert_well_lit("tube", &tube);
    assert_eq!(open_edges(&tube), 20);
}

#[test]
fn a_wedge_rises_forwards() {
    let wedge = Shape::wedge(2.0, 2.0, 2.0);
    let mut top = wedge.positions.iter().filter(|point| point.y > 0.0);
    assert!(top.all(|point| point.z == -1.0));
}

#[test]
fn a_plane_faces_up_and_repeats_its_texture() {
    let plane = Shape::plane_with(4.0, 6.0, vec2(2.0, 3.0));
    assert_well_lit("plane", &plane);
    for (position, uv) in plane.positions.iter().zip(&plane.uvs) {
        assert_eq!(*uv, vec2(position.x + 2.0, position.z + 3.0) / 2.0);
    }
    assert_eq!(plane.normals, [Vec3::Y; 4]);
}

#[test]
fn terrain_follows_its_heights() {
    let slope = Shape::terrain(10.0, 5, |x, z| x - 2.0 * z);
    assert_well_lit("terrain", &slope);
    assert_eq!(slope.indices.len(), 5 * 5 * 6);
    for (point, normal) in slope.positions.iter().zip(&slope.normals) {
        assert_eq!(point.y, point.x - 2.0 * point.z);
        assert!(normal.abs_diff_eq(vec3(-1.0, 1.0, 2.0).normalize(), 1e-5));
    }
}

#[test]
fn sizes_of_zero_give_finite_meshes() {
    for mesh in [
        Shape::cube(0.0),
        Shape::rounded_cuboid(0.0, 1.0, 1.0, 5.0),
        Shape::wedge(0.0, 0.0, 0.0),
        Shape::sphere(0.0),
        Shape::cone(0.0, 0.0),
        Shape::capsule(1.0, 0.0),
        Shape::terrain(0.0, 0, |_, _| 0.0),
    ] {
        assert!(mesh.positions.iter().all(|point| point.is_finite()));
        assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
        assert!(mesh.uvs.iter().all(|uv| uv.is_finite()));
    }
}

#[test]
fn a_stretched_and_mirrored_mesh_faces_outwards() {
    let transform = Transform {
        position: vec3(1.0, 2.0, 3.0),
        rotation: Quat::from_rotation_x(0.7),
        scale: vec3(-1.0, 2.0, 4.0),
    };
    let wedge = Shape::wedge(1.0, 1.0, 1.0).transformed(transform);
    assert!((volume(&wedge) - 4.0).abs() < 1e-3);
    for triangle in triangles(&wedge) {
        let [a, b, c] = triangle.map(|index| wedge.positions[index]);
        let facing = (b - a).cross(c - a).normalize();
        assert!(wedge.normals[triangle[0]].abs_diff_eq(facing, 1e-4));
    }
}

#[test]
fn joining_fills_in_what_a_mesh_lacks() {
    let bare = Mesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        indices: vec![0, 1, 2],
        ..Mesh::default()
    };
    let red = Shape::cube(1.0).colored(Color::RED).moved(5.0, 0.0, 0.0);
    let whole = Mesh::join([bare, red, Shape::cube(2.0)]);
    assert_well_lit("joined", &whole);
    assert!((volume(&whole) - 9.0).abs() < 1e-4);
    assert_eq!(whole.colors.len(), whole.positions.len());
    for (point, color) in whole.positions.iter().zip(&whole.colors) {
        assert_eq!(color[1], if point.x > 4.0 { 0.0 } else { 1.0 });
    }
}

#[test]
fn joining_keeps_skinning() {
    let mut arm = Shape::cube(1.0).moved(5.0, 0.0, 0.0);
    arm.joints = vec![[3, 4, 0, 0]; arm.positions.len()];
    arm.weights = vec![[0.25, 0.75, 0.0, 0.0]; arm.positions.len()];
    let whole = Mesh::join([Shape::cube(1.0), arm, Shape::cube(2.0)]);
    whole.check().unwrap();
    for (index, point) in whole.positions.iter().enumerate() {
        let expected = if point.x > 4.0 { (3, 0.25) } else { (0, 1.0) };
        assert_eq!((whole.joints[index][0], whole.weights[index][0]), expected);
    }
}

#[test]
fn a_loft_is_smooth_but_for_doubled_corners() {
    let corners = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_X, Vec3::Z];
    let loft = Shape::loft(&[-1.0, 0.0, 1.0].map(|y| corners.map(|corner| corner.with_y(y))));
    let middle = loft.positions.iter().zip(&loft.normals);
    for (point, normal) in middle.filter(|(point, _)| point.y == 0.0) {
        let expected = if point.x < 0.0 { 0.5_f32.sqrt() } else { 1.0 };
        assert!((normal.dot(*point) - expected).abs() < 1e-4);
    }
}
