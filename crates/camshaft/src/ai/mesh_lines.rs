//! Draws a navigation mesh with debug lines.

use camshaft_ai::{Agent, Area, NavMesh};
use camshaft_math::{Color, Vec3};
use camshaft_scene::Scene;

/// Keeps lines out of the floor, which a baked mesh follows only to within a few centimetres.
const LIFT: Vec3 = Vec3::new(0.0, 0.08, 0.0);
const AREA_COLORS: [Color; 4] = [Color::ORANGE, Color::GREEN, Color::MAGENTA, Color::BLUE];

pub fn draw(scene: &mut Scene, mesh: &NavMesh) {
    // Taken out so that the agents can be read meanwhile.
    let mut debug = std::mem::take(&mut scene.debug);
    let mut line = |a: Vec3, b: Vec3, color| debug.line(a + LIFT, b + LIFT, color);
    for [a, b] in mesh.edges() {
        line(a, b, Color::CYAN);
    }
    for triangle in mesh.triangles() {
        let color = match triangle.area {
            _ if !triangle.open => Color::RED,
            Area::GROUND => continue,
            Area(area) => AREA_COLORS[usize::from(area - 1) % AREA_COLORS.len()],
        };
        let [a, b, c] = triangle.corners;
        for hatch in (1..=6).map(|i| i as f32 / 6.0) {
            line(a.lerp(b, hatch), a.lerp(c, hatch), color);
        }
    }
    for link in mesh.layout().links() {
        let is_closed = |door| mesh.is_open(door) == Ok(false);
        let color = match link.door.as_deref().is_some_and(is_closed) {
            true => Color::RED,
            false => Color::YELLOW,
        };
        let top = link.from.midpoint(link.to) + Vec3::Y * 0.25 * link.from.distance(link.to);
        line(link.from, top, color);
        line(top, link.to, color);
    }
    for agent in scene.query::<&Agent>() {
        let mut from = agent.position();
        for &to in agent.waypoints() {
            line(std::mem::replace(&mut from, to), to, Color::WHITE);
        }
    }
    scene.debug = debug;
}
