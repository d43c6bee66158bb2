use camshaft_ai::glam::Vec3;
use camshaft_ai::*;

use crate::support::*;

const STEP: f32 = 1.0 / 60.0;
const RADIUS: f32 = 0.35;

fn create_obstacle(position: Vec3, velocity: Vec3) -> Obstacle {
    Obstacle {
        position,
        velocity,
        radius: RADIUS,
    }
}

/// Walks an agent for up to 15 s. Returns it, with its least distance from the centre of an obstacle.
fn walk_agent(
    mesh: &NavMesh,
    [start, goal]: [Vec3; 2],
    obstacles: &mut [Obstacle],
) -> (Agent, f32) {
    let mut agents = [Agent::new(start, AgentSettings::default())];
    agents[0].go_to(goal);
    let (mut crowd, mut min_distance) = (Crowd::new(), f32::MAX);
    for _ in 0..900 {
        crowd.set_obstacles(obstacles.iter().copied());
        crowd.update(mesh, &mut agents, STEP);
        for obstacle in &mut *obstacles {
            obstacle.position += obstacle.velocity * STEP;
            min_distance = min_distance.min(obstacle.position.distance(agents[0].position()));
        }
    }
    let [agent] = agents;
    (agent, min_distance)
}

#[test]
fn an_agent_passes_standing_obstacles_on_the_side_that_has_room() {
    let corridor = floors(&[[-6.0, -1.0, 6.0, 1.0]]).build().unwrap();
    for agent_z in [-1.0, -0.6, 0.0, 0.3, 1.0] {
        for obstacle_z in [-1.0, -0.5, -0.3, 0.0, 0.3, 0.5, 1.0] {
            let mut obstacles = [create_obstacle(at(0.0, obstacle_z), Vec3::ZERO)];
            let ends = [at(-5.0, agent_z), at(5.0, agent_z)];
            let (agent, distance) = walk_agent(&corridor, ends, &mut obstacles);
            assert_eq!(
                agent.status(),
                AgentStatus::Arrived,
                "{agent_z} {obstacle_z}: {agent:?}"
            );
            assert!(distance > 0.4 + RADIUS, "{distance}");
        }
    }
}

#[test]
fn an_agent_passes_a_row_of_obstacles_and_one_on_a_corner() {
    let hall = floors(&[[-6.0, -6.0, 6.0, 6.0]]).build().unwrap();
    let mut row = [-1.0, 0.0, 1.0].map(|z| create_obstacle(at(0.0, z), Vec3::ZERO));
    let (agent, distance) = walk_agent(&hall, [at(-5.0, 0.4), at(5.0, 0.4)], &mut row);
    assert!(
        agent.status() == AgentStatus::Arrived && distance > 0.4 + RADIUS,
        "{agent:?}"
    );

    let mesh = ring().build().unwrap();
    let mut on_corner = [create_obstacle(at(1.9, 1.9), Vec3::ZERO)];
    let (agent, distance) = walk_agent(&mesh, [at(6.0, 1.5), at(1.5, 6.0)], &mut on_corner);
    assert!(
        agent.status() == AgentStatus::Arrived && distance > 0.4 + RADIUS,
        "{agent:?}"
    );
}

#[test]
fn an_agent_avoids_an_obstacle_that_walks_towards_it_or_across_its_path() {
    let hall = floors(&[[-6.0, -6.0, 6.0, 6.0]]).build().unwrap();
    for start in [at(4.0, 0.0), at(0.0, 4.0), at(3.0, -3.0)] {
        let mut obstacles = [create_obstacle(start, -start / 2.5)];
        let (agent, distance) = walk_agent(&hall, [at(-5.0, 0.0), at(5.0, 0.0)], &mut obstacles);
        assert_eq!(agent.status(), AgentStatus::Arrived);
        assert!(distance > 0.4 + RADIUS - 0.05, "{start}: {distance}");
    }
}

#[test]
fn an_agent_stops_at_an_obstacle_that_blocks_its_path_or_stands_on_its_goal() {
    let corridor = floors(&[[-6.0, -0.3, 6.0, 0.3]]).build().unwrap();
    for (goal, expected) in [
        (at(5.0, 0.0), AgentStatus::Moving),
        (Vec3::ZERO, AgentStatus::Arrived),
    ] {
        let mut obstacles = [create_obstacle(Vec3::ZERO, Vec3::ZERO)];
        let (agent, distance) = walk_agent(&corridor, [at(-5.0, 0.1), goal], &mut obstacles);
        assert_eq!(agent.status(), expected);
        assert!((0.4 + RADIUS..0.95).contains(&distance), "{distance}");
        assert!(agent.position().x < 0.0);
    }
}
