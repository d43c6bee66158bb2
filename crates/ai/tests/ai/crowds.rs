use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::*;

use crate::support::*;

const STEP: f32 = 1.0 / 30.0;

fn agent(start: Vec3, goal: Vec3) -> Agent {
    let mut agent = Agent::new(start, AgentSettings::default());
    agent.go_to(goal);
    agent
}

/// Runs until nobody is on the way, checking speeds and footing.
/// Gives the seconds taken and the least distance between two agents.
fn run(mesh: &NavMesh, agents: &mut [Agent], limit: f32) -> (f32, f32) {
    let (mut crowd, mut time, mut closest) = (Crowd::new(), 0.0, f32::MAX);
    let busy = |a: &Agent| matches!(a.status(), AgentStatus::Moving | AgentStatus::OnLink(_));
    while time == 0.0 || (time < limit && agents.iter().any(busy)) {
        crowd.update(mesh, agents, STEP);
        time += STEP;
        for (index, agent) in agents.iter().enumerate() {
            assert!(agent.velocity().length() <= agent.settings.speed * 1.01);
            if !matches!(agent.status(), AgentStatus::OnLink(_)) {
                let ground = mesh.nearest_point(agent.position(), &agent.settings.paths);
                assert_near(agent.position(), ground.unwrap(), 0.005);
            }
            let others = agents[..index].iter().map(Agent::position);
            closest = others.fold(closest, |d, other| d.min(other.distance(agent.position())));
        }
    }
    (time, closest)
}

fn assert_arrived(agents: &[Agent]) {
    for agent in agents {
        assert_eq!(agent.status(), AgentStatus::Arrived, "{agent:?}");
    }
}

#[test]
fn an_agent_rounds_corners_in_about_the_time_that_its_path_takes() {
    let mesh = ring().build().unwrap();
    let (start, goal) = (at(4.0, 1.0), at(3.0, 9.0));
    let mut agents = [agent(start, goal)];
    let (time, _) = run(&mesh, &mut agents, 30.0);
    assert_arrived(&agents);
    assert_near(agents[0].position(), goal, 0.1);
    let least = path(&mesh, start, goal).length() / 2.0;
    assert!((least - 0.1..least + 0.6).contains(&time), "{time} {least}");
}

#[test]
fn an_agent_replans_when_a_door_shuts_and_waits_for_one_to_open() {
    let mut layout = ring();
    for (name, z) in [("north", 1.0), ("south", 9.0)] {
        let doorway = Volume::cuboid(at(6.0, z), vec3(1.0, 2.0, 3.0));
        layout.add_door(name, &doorway).unwrap();
    }
    let mut mesh = layout.build().unwrap();
    let mut agents = [agent(at(1.0, 1.0), at(9.0, 1.0))];
    run(&mesh, &mut agents, 1.0);
    mesh.set_open("north", false).unwrap();
    run(&mesh, &mut agents, 4.0);
    assert!(agents[0].position().z > 6.0);
    mesh.set_open("south", false).unwrap();
    run(&mesh, &mut agents, 30.0);
    assert_eq!(agents[0].status(), AgentStatus::Blocked);
    assert_near(agents[0].position(), at(5.5, 1.0), 0.1);
    mesh.set_open("north", true).unwrap();
    run(&mesh, &mut agents, 30.0);
    assert_arrived(&agents);
}

#[test]
fn an_agent_crosses_a_link_and_says_so() {
    let mut layout = floors(&[[0.0, 0.0, 4.0, 4.0], [6.0, 0.0, 9.0, 4.0]]);
    let link = layout.add_link(NavLink::one_way(at(3.5, 3.0), at(6.5, 3.0)));
    let mesh = layout.build().unwrap();
    let mut agents = [agent(at(1.0, 1.0), at(8.0, 1.0))];
    run(&mesh, &mut agents, 2.3);
    assert_eq!(agents[0].status(), AgentStatus::OnLink(link));
    run(&mesh, &mut agents, 30.0);
    assert_arrived(&agents);
}

#[test]
fn agents_pass_head_on_and_across_a_circle_without_touching() {
    let mesh = floors(&[[-12.0, -12.0, 12.0, 12.0]]).build().unwrap();
    for count in [2, 4, 24] {
        let angles = (0..count).map(|i| i as f32 / count as f32 * std::f32::consts::TAU);
        let starts = angles.map(|angle| 8.0 * at(angle.cos(), angle.sin()));
        let mut agents: Vec<_> = starts.map(|start| agent(start, -start)).collect();
        let (time, closest) = run(&mesh, &mut agents, 30.0);
        assert_arrived(&agents);
        assert!(closest > 0.72 && time < 20.0, "{count}: {closest} {time}");
    }
}

#[test]
fn two_groups_get_through_one_doorway_in_opposite_directions() {
    let rooms = [
        [-10.0, -5.0, -0.5, 5.0],
        [-0.5, -1.0, 0.5, 1.0],
        [0.5, -5.0, 10.0, 5.0],
    ];
    let mesh = floors(&rooms).build().unwrap();
    let starts = (0..15).map(|i| at(5.0 + 1.5 * (i / 5) as f32, 1.5 * (i % 5) as f32 - 3.0));
    let mut agents: Vec<_> = starts.flat_map(|s| [agent(s, -s), agent(-s, s)]).collect();
    let (time, closest) = run(&mesh, &mut agents, 60.0);
    assert_arrived(&agents);
    assert!(closest > 0.6 && time < 35.0, "{closest} {time}");
}

#[test]
fn agents_on_one_spot_part_and_those_on_other_floors_do_not() {
    let mut layout = floors(&[[0.0, 0.0, 10.0, 10.0]]);
    let upstairs = rectangle(vec3(0.0, 2.0, 0.0), at(10.0, 10.0));
    layout.add_polygon(&upstairs, Area::GROUND).unwrap();
    let mesh = layout.build().unwrap();
    let spots = [0.0, 0.0, 2.0, 9.0].map(|y| vec3(5.0, y, 5.0));
    let mut agents = spots.map(|spot| Agent::new(spot, AgentSettings::default()));
    let mut crowd = Crowd::new();
    for _ in 0..30 {
        crowd.update(&mesh, &mut agents, STEP);
    }
    assert!(agents[0].position().distance(agents[1].position()) > 0.79);
    assert_eq!(agents[2].position(), spots[2]);
    assert_eq!(agents[3].status(), AgentStatus::OffMesh);
}

#[test]
fn a_saved_agent_carries_on() {
    let mesh = ring().build().unwrap();
    let mut agents = [agent(at(4.0, 1.0), at(3.0, 9.0))];
    agents[0].settings.paths = PathSettings::default().without(Area(2));
    run(&mesh, &mut agents, 2.0);
    let mut loaded: [Agent; 1] =
        serde_json::from_str(&serde_json::to_string(&agents).unwrap()).unwrap();
    run(&mesh, &mut agents, 2.0);
    run(&mesh, &mut loaded, 2.0);
    assert_near(loaded[0].position(), agents[0].position(), 0.01);
    assert_eq!(loaded[0].settings, agents[0].settings);
}

#[test]
fn an_agent_ends_exactly_at_a_goal_that_moved_a_little_on_each_step() {
    let mut layout = ring();
    layout
        .add_door("wall", &Volume::cuboid(at(7.0, 5.0), vec3(1.0, 2.0, 12.0)))
        .unwrap();
    let mut mesh = layout.build().unwrap();
    let mut agents = [agent(at(4.0, 1.0), Vec3::ZERO)];
    for is_open in [false, true] {
        mesh.set_open("wall", is_open).unwrap();
        for step in 0..=100 {
            agents[0].go_to(at(9.0, 8.5 + 0.01 * step as f32));
            run(&mesh, &mut agents, STEP);
        }
        run(&mesh, &mut agents, 30.0);
        assert_near(
            agents[0].position(),
            at(if is_open { 9.0 } else { 6.5 }, 9.5),
            0.1,
        );
        assert_eq!(agents[0].status() == AgentStatus::Arrived, is_open);
    }
}
