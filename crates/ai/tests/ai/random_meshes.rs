//! Paths on random meshes against a brute-force visibility graph.
//!
//! A world is a grid of cells. The mesh sees it turned, sheared and moved, so that its many
//! collinear points are collinear only up to rounding.

use camshaft_ai::glam::{DAffine2, DMat2, DVec2, Vec3, Vec3Swizzles, dvec2};
use camshaft_ai::{Area, NavLayout, NavLink, NavMesh, PathSettings};
use fastrand::Rng;

use crate::support::{assert_near, assert_on_mesh, at, end, path_with};

const SIZE: i32 = 9;
const FORBIDDEN: Area = Area(9);
/// Obstacles grow by this much, so that nothing squeezes between two that touch.
const PADDING: f64 = 1e-5;
/// Worlds in which rounding puts a corner between two cones of the search, or in a sliver of one.
const NEAR_MISSES: [u64; 7] = [403, 464, 692, 868, 1037, 1103, 1716];
/// Worlds in which a line of sight cuts a corner by less than 2 mm.
const BRUSHES: [u64; 3] = [1749, 2430, 2625];
/// The 2 mm by which `cast_line` may cut a corner, in cells of the most squashed world.
const BRUSH: f64 = 0.0033;
/// A world in which a path runs along a row of corners, each within 1 mm of the line to the next.
const ROW_OF_CORNERS: u64 = 2879;

struct World {
    blocked: Vec<DVec2>,
    free: Vec<DVec2>,
    links: Vec<[DVec2; 2]>,
    transform: DAffine2,
    mesh: NavMesh,
}

fn place(transform: DAffine2, point: DVec2) -> Vec3 {
    let point = transform.transform_point2(point).as_vec2();
    at(point.x, point.y)
}

fn point_in(cells: &[DVec2], rng: &mut Rng) -> DVec2 {
    cells[rng.usize(..cells.len())] + 0.01 + 0.98 * dvec2(rng.f64(), rng.f64())
}

impl World {
    fn new(rng: &mut Rng) -> Self {
        let shear = DMat2::from_cols(dvec2(1.0 + rng.f64(), 0.0), dvec2(rng.f64(), 1.0));
        let skewed = DMat2::from_angle(rng.f64() * 7.0) * shear;
        let transform = match rng.u8(..3) {
            0 => DAffine2::IDENTITY,
            _ => DAffine2::from_mat2_translation(skewed, 100.0 * dvec2(rng.f64(), -rng.f64())),
        };
        let (density, areas) = (0.4 * rng.f64(), rng.u8(1..4));
        let (mut layout, mut blocked, mut free) = (NavLayout::new(), Vec::new(), Vec::new());
        for cell in (0..SIZE * SIZE).map(|i| dvec2(f64::from(i % SIZE), f64::from(i / SIZE))) {
            let is_blocked = rng.f64() < density;
            if is_blocked { &mut blocked } else { &mut free }.push(cell);
            let area = match is_blocked {
                true if areas == 1 || rng.bool() => continue,
                true => FORBIDDEN,
                false => Area(rng.u8(..areas)),
            };
            let [a, b, c, d] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|c| cell + c);
            let (ab, cd) = (a.midpoint(b), c.midpoint(d));
            let pieces = match rng.u8(..4) {
                0 => vec![vec![a, b, c], vec![a, d, c]],
                1 => vec![vec![a, ab, cd, d], vec![ab, b, c, cd]],
                _ => vec![vec![a, b, c, d]],
            };
            for piece in pieces {
                let corners: Vec<_> = piece.iter().map(|&c| place(transform, c)).collect();
                layout.add_polygon(&corners, area).unwrap();
            }
        }
        let links: Vec<_> = (0..rng.usize(..3))
            .map(|_| [(); 2].map(|()| point_in(&free, rng)))
            .collect();
        for link in &links {
            let [from, to] = link.map(|end| place(transform, end));
            layout.add_link(NavLink::one_way(from, to));
        }
        Self {
            blocked,
            free,
            links,
            transform,
            mesh: layout.build().unwrap(),
        }
    }

    fn sees(&self, a: DVec2, b: DVec2, padding: f64) -> bool {
        self.blocked.iter().all(|&cell| {
            let [low, high] =
                [cell - padding, cell + 1.0 + padding].map(|side| (side - a) / (b - a));
            low.min(high).max_element().max(0.0) > low.max(high).min_element().min(1.0)
        })
    }

    /// The shortest lengths from `points[0]` to the others, by Dijkstra's method.
    fn shortest(&self, points: &[DVec2]) -> Vec<f64> {
        let corners = self.blocked.iter().flat_map(|&cell| {
            let outward = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            outward.map(|(x, y)| cell + 0.5 + dvec2(x, y) * (0.5 + 2.0 * PADDING))
        });
        let mut nodes = [points, self.links.as_flattened()].concat();
        nodes.extend(corners.filter(|c| c.min_element() > 0.0 && c.max_element() < SIZE.into()));
        let mut lengths = vec![f64::INFINITY; nodes.len()];
        lengths[0] = 0.0;
        let mut waiting: Vec<_> = (0..nodes.len()).collect();
        while !waiting.is_empty() {
            waiting.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
            let from = waiting.pop().unwrap();
            for &to in &waiting {
                let (a, b) = (nodes[from], nodes[to]);
                let length = lengths[from] + self.transform.transform_vector2(b - a).length();
                if length < lengths[to]
                    && (self.links.contains(&[a, b]) || self.sees(a, b, PADDING))
                {
                    lengths[to] = length;
                }
            }
        }
        lengths
    }
}

#[test]
fn reachability_length_and_sight_agree_with_brute_force() {
    let settings = PathSettings::default().without(FORBIDDEN);
    let (mut reached, mut unreachable, mut ratios) = (0, 0, 0.0);
    for seed in (0..100).chain(NEAR_MISSES).chain(BRUSHES) {
        let mut rng = Rng::with_seed(seed);
        let world = World::new(&mut rng);
        let points: Vec<_> = (0..12).map(|_| point_in(&world.free, &mut rng)).collect();
        let start = place(world.transform, points[0]);
        for (&point, shortest) in points.iter().zip(world.shortest(&points)).skip(1) {
            let goal = place(world.transform, point);
            let path = path_with(&world.mesh, start, goal, &settings);
            let case = format!("seed {seed}, shortest {shortest}, {path:?}");
            assert_eq!(path.is_partial(), shortest.is_infinite(), "{case}");
            assert_on_mesh(&world.mesh, &path, 0.005);
            let line = world.mesh.cast_line(start, goal, &settings).unwrap();
            let padding = if line.clear { -BRUSH } else { PADDING };
            assert_eq!(line.clear, world.sees(points[0], point, padding), "{case}");
            if path.is_partial() {
                unreachable += 1;
                assert!(end(&path).distance(goal) <= start.distance(goal), "{case}");
                continue;
            }
            reached += 1;
            assert_near(end(&path), goal, 1e-3);
            let length = f64::from(path.length());
            assert!(length > shortest - 0.005, "{case}");
            assert!(length < 1.04 * shortest + 0.005, "{case}");
            ratios += length / shortest;
        }
    }
    assert!(ratios / f64::from(reached) < 1.005);
    assert!(
        reached > 400 && unreachable > 20,
        "{reached}, {unreachable}"
    );
}

#[test]
fn ends_on_vertices_and_edges_give_the_same_length_both_ways() {
    for seed in (0..60).chain([148, 265, 371, 507, 908, 6219, 8056]) {
        let mut rng = Rng::with_seed(seed);
        let world = World::new(&mut rng);
        let settings = PathSettings::default();
        let edges: Vec<_> = world.mesh.edges().collect();
        for _ in 0..if world.links.is_empty() { 40 } else { 0 } {
            let [a, b] = [(); 2].map(|()| {
                let [from, to] = edges[rng.usize(..edges.len())];
                from.lerp(to, [0.0, 1e-4, 4e-4, 1e-3, 2e-3, 0.5][rng.usize(..6)])
            });
            let there = path_with(&world.mesh, a, b, &settings);
            let back = path_with(&world.mesh, b, a, &settings);
            assert_on_mesh(&world.mesh, &there, 0.005);
            let lengths = [&there, &back].map(|path| path.length());
            let apart = (lengths[0] - lengths[1]).abs();
            let agree =
                there.is_partial() || back.is_partial() || apart < 0.04 * lengths[0] + 0.005;
            assert!(agree, "seed {seed}: {there:?} {back:?}");
            assert!(there.is_partial() || end(&there).xz().distance(b.xz()) < 0.005);
        }
    }
}

#[test]
fn paths_over_uneven_costs_reach_the_same_places_and_cross_no_wall() {
    let even = PathSettings::default().without(FORBIDDEN);
    let uneven = even.clone().with_cost(Area(1), 3.0).with_cost(Area(2), 0.7);
    for seed in (0..60).chain([ROW_OF_CORNERS]) {
        let mut rng = Rng::with_seed(seed);
        let world = World::new(&mut rng);
        for _ in 0..10 {
            let [a, b] = [(); 2].map(|()| place(world.transform, point_in(&world.free, &mut rng)));
            let [short, cheap] = [&even, &uneven].map(|costs| path_with(&world.mesh, a, b, costs));
            let case = format!("seed {seed}: {short:?} {cheap:?}");
            assert_eq!(short.is_partial(), cheap.is_partial(), "{case}");
            assert!(
                cheap.length() <= 3.0 / 0.7 * short.length() + 0.01,
                "{case}"
            );
            for (index, leg) in cheap.points().windows(2).enumerate() {
                let line = world.mesh.cast_line(leg[0], leg[1], &uneven).unwrap();
                assert!(line.clear || cheap.link_from(index).is_some(), "{case}");
            }
        }
    }
}
