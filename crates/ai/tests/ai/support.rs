use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::{Area, BakeSettings, NavLayout, NavMesh, NavPath, PathSettings};

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// A level rectangle between two corners, at the height of the first.
pub fn rectangle(a: Vec3, b: Vec3) -> [Vec3; 4] {
    [a, a.with_z(b.z), b.with_y(a.y), a.with_x(b.x)]
}

/// Level floors, each given as `[x, z, x, z]`.
pub fn floors(rectangles: &[[f32; 4]]) -> NavLayout {
    let mut layout = NavLayout::new();
    for &[x0, z0, x1, z1] in rectangles {
        let corners = rectangle(at(x0, z0), at(x1, z1));
        layout.add_polygon(&corners, Area::GROUND).unwrap();
    }
    layout
}

/// A 10 m square with a 6 m square hole in its middle.
pub fn ring() -> NavLayout {
    floors(&[
        [0.0, 0.0, 10.0, 2.0],
        [0.0, 8.0, 10.0, 10.0],
        [0.0, 2.0, 2.0, 8.0],
        [8.0, 2.0, 10.0, 8.0],
    ])
}

pub fn path(mesh: &NavMesh, start: Vec3, goal: Vec3) -> NavPath {
    path_with(mesh, start, goal, &PathSettings::default())
}

pub fn path_with(mesh: &NavMesh, start: Vec3, goal: Vec3, settings: &PathSettings) -> NavPath {
    let mut path = NavPath::new();
    mesh.find_path(start, goal, settings, &mut path).unwrap();
    path
}

pub fn end(path: &NavPath) -> Vec3 {
    *path.points().last().unwrap()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    let distance = actual.distance(expected);
    assert!(distance <= tolerance, "{actual} is not {expected}");
}

/// Checks every 10 cm of a path, links apart.
#[track_caller]
pub fn assert_on_mesh(mesh: &NavMesh, path: &NavPath, tolerance: f32) {
    for (index, leg) in path.points().windows(2).enumerate() {
        let samples = (leg[0].distance(leg[1]) * 10.0).ceil();
        for sample in (0..samples as u32).filter(|_| path.link_from(index).is_none()) {
            let point = leg[0].lerp(leg[1], sample as f32 / samples);
            let nearest = mesh.nearest_point(point, &PathSettings::default());
            assert_near(point, nearest.unwrap(), tolerance);
        }
    }
}

/// The triangles of a convex ring that is anticlockwise seen from its front.
pub fn face(ring: &[Vec3]) -> Vec<[Vec3; 3]> {
    let triangles = ring.windows(2).skip(1);
    triangles.map(|w| [ring[0], w[0], w[1]]).collect()
}

/// The top and sides of a box.
pub fn block(min: Vec3, max: Vec3) -> Vec<[Vec3; 3]> {
    let top = rectangle(min.with_y(max.y), max);
    let sides = (0..4).flat_map(|i| {
        let (a, b) = (top[i], top[(i + 1) % 4]);
        face(&[b, a, a.with_y(min.y), b.with_y(min.y)])
    });
    sides.chain(face(&top)).collect()
}

/// A square of `size` metres around the origin, in cells of 1 m.
pub fn create_terrain(size: i32, get_height: impl Fn(f32, f32) -> f32) -> Vec<[Vec3; 3]> {
    let cells =
        (0..size * size).map(|i| at((i % size - size / 2) as f32, (i / size - size / 2) as f32));
    let quads = cells.map(|c| rectangle(c, c + 1.0).map(|p| p.with_y(get_height(p.x, p.z))));
    quads.flat_map(|quad| face(&quad)).collect()
}

/// The height of the triangles of [`create_terrain`] at a point.
pub fn interpolate_terrain(get_height: impl Fn(f32, f32) -> f32, point: Vec3) -> f32 {
    let (x, z) = (point.x.floor(), point.z.floor());
    let (u, v) = (point.x - x, point.z - z);
    let third = if u > v {
        get_height(x + 1.0, z)
    } else {
        get_height(x, z + 1.0)
    };
    get_height(x, z) * (1.0 - u.max(v))
        + third * (u - v).abs()
        + get_height(x + 1.0, z + 1.0) * u.min(v)
}

pub fn bake_mesh(triangles: &[[Vec3; 3]]) -> NavMesh {
    let layout = NavLayout::bake(triangles, &BakeSettings::default());
    layout.unwrap().build().unwrap()
}
