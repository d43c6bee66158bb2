use camshaft_ai::glam::{DVec3, Vec3, vec3};
use camshaft_ai::*;

use crate::support::*;

const OFFSET: Vec3 = vec3(512.0, 16.0, -256.0);

fn create_mesh() -> NavMesh {
    let hills = create_terrain(20, |x, z| 0.5 * (0.4 * x).sin() * (0.3 * z).cos());
    let wall = block(vec3(-1.0, -2.0, -11.0), vec3(1.0, 5.0, 11.0));
    let pillar = block(vec3(4.0, -2.0, -1.0), vec3(5.0, 5.0, 3.0));
    let mut layout =
        NavLayout::bake(&[hills, wall, pillar].concat(), &BakeSettings::default()).unwrap();
    layout.add_link(NavLink::one_way(at(-2.0, 0.0), at(2.0, 0.0)));
    layout.build().unwrap()
}

#[test]
fn an_agent_walks_the_same_path_whenever_the_origin_moves() {
    let original = create_mesh();
    // Before the link, on it, and after it.
    for shift_step in [10, 35, 60] {
        let mut shifted = original.clone();
        let mut expected = Agent::new(at(-7.0, 2.0), AgentSettings::default());
        expected.go_to(at(8.0, 2.0));
        let (mut agent, mut offset) = (expected.clone(), Vec3::ZERO);
        for step in 0..120 {
            if step == shift_step {
                offset = OFFSET;
                shifted.move_origin(OFFSET.as_dvec3());
                agent.shift_origin(OFFSET);
            }
            expected.update(&original, &Crowd::new(), 0.1);
            agent.update(&shifted, &Crowd::new(), 0.1);
            assert_near(agent.position() + offset, expected.position(), 0.01);
        }
        assert_eq!(agent.status(), AgentStatus::Arrived);
    }
}

#[test]
fn a_shifted_layout_is_stored_with_its_origin() {
    let mut mesh = create_mesh();
    let expected = path(&mesh, at(-7.0, 2.0), at(8.0, 2.0));
    mesh.move_origin(OFFSET.as_dvec3());
    let mut loaded = NavLayout::from_bytes(&mesh.layout().to_bytes())
        .unwrap()
        .build()
        .unwrap();
    assert_eq!(loaded.layout().origin(), OFFSET.as_dvec3());
    loaded.move_origin(DVec3::ZERO);
    let actual = path(&loaded, at(-7.0, 2.0), at(8.0, 2.0));
    assert!((actual.length() - expected.length()).abs() < 0.01);
}
