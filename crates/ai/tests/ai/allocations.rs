use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::*;

use crate::support::*;

#[track_caller]
fn assert_no_allocations_once_warm(mut work: impl FnMut()) {
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn queries_allocate_nothing() {
    let mut layout = ring();
    let across = Volume::cuboid(at(5.0, 5.0), vec3(1.0, 1.0, 12.0));
    layout.add_door("wall", &across).unwrap();
    let (mut mesh, settings) = (layout.build().unwrap(), PathSettings::default());
    let mut path = NavPath::new();
    assert_no_allocations_once_warm(|| {
        for open in [true, false] {
            mesh.set_open("wall", open).unwrap();
            let (start, goal) = (at(1.0, 5.0), at(9.0, 6.0));
            mesh.find_path(start, goal, &settings, &mut path).unwrap();
            assert_eq!(path.is_partial(), !open);
            mesh.cast_line(start, goal, &settings).unwrap();
            mesh.random_point_near(start, 9.0, &settings, || 0.3)
                .unwrap();
        }
    });
}

#[test]
fn a_step_of_crowd_perception_and_trees_allocates_nothing() {
    let mesh = ring().build().unwrap();
    let tree = BehaviourTree::new(Node::sequence([
        Node::wait(0.2),
        Node::action("go", |agent: &mut Agent, _| {
            agent.go_to(at(9.0, 9.0));
            Status::Running
        }),
    ]));
    let (tree, mut crowd, mut stimuli) = (tree.unwrap(), Crowd::new(), Stimuli::new());
    let mut agents = vec![Agent::new(Vec3::ZERO, AgentSettings::default()); 8];
    let mind = |id| (TreeState::new(), Perception::new(id, Senses::default()));
    let mut minds: Vec<_> = (0..8).map(mind).collect();
    assert_no_allocations_once_warm(|| {
        for (id, agent) in agents.iter_mut().enumerate() {
            agent.teleport(at(id as f32, 1.0));
        }
        for _ in 0..40 {
            for (id, agent) in agents.iter().enumerate() {
                stimuli.show(id, agent.position());
                stimuli.sound(id, agent.position(), 1.0);
                stimuli.damage(0, id, agent.position(), 1.0);
            }
            stimuli.publish();
            crowd.gather(&mut agents);
            for (agent, (state, perception)) in agents.iter_mut().zip(&mut minds) {
                perception.update(&stimuli, agent.position(), Vec3::X, 0.1, |_| true);
                tree.tick(state, agent, 0.1);
                agent.update(&mesh, &crowd, 0.1);
            }
        }
    });
}
