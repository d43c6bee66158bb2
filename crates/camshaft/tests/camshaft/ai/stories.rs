//! Plays the examples.

#[path = "../../../examples/crowd.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod crowd;
#[path = "../../../examples/guard.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod guard;

use camshaft::{ai::*, prelude::*};

use self::guard::Yard;

/// Plays until `done`, which must be within a time.
#[track_caller]
fn play_until(game: &mut Harness, seconds: u32, mut done: impl FnMut(&mut Harness) -> bool) {
    for _ in 0..seconds * 60 {
        game.skip(1).unwrap();
        if done(game) {
            return;
        }
    }
    panic!("it did not happen within {seconds} s");
}

fn yard(game: &mut Harness) -> &mut Yard {
    game.state_mut().unwrap()
}

fn guard_at(game: &mut Harness) -> Vec3 {
    get_guard_component::<Agent>(game).position()
}

fn get_guard_component<T: camshaft::scene::Component>(game: &mut Harness) -> &T {
    let guard = yard(game).guard;
    game.scene.get(guard).unwrap()
}

fn get_perception(game: &mut Harness) -> &Perception<Entity> {
    get_guard_component(game)
}

fn doing(game: &mut Harness) -> Option<String> {
    let state = get_guard_component::<TreeState>(game);
    state.active_action().map(str::to_owned)
}

/// The guard must go straight from `from` to `to`.
#[track_caller]
fn expect_change(game: &mut Harness, seconds: u32, from: &str, to: &str) {
    play_until(game, seconds, |game| {
        doing(game).is_some_and(|now| now != from)
    });
    assert_eq!(doing(game).unwrap(), to);
}

#[test]
fn the_guard_patrols_hears_sees_chases_searches_and_gives_up() -> Result {
    let game = &mut Harness::new(guard::setup)?;
    let intruder = yard(game).intruder;
    let hiding_place = game.scene.world_position(intruder)?;

    // It walks to its far post and back, though the intruder is near, behind a wall.
    let patrols = |game: &mut Harness| doing(game).is_none_or(|action| action == "patrol");
    for x in [7.0, -7.0] {
        play_until(game, 15, |game| {
            assert!(patrols(game));
            (guard_at(game).x - x).abs() < 0.1
        });
    }

    game.tap(Key::Space);
    expect_change(game, 1, "patrol", "investigate");
    let perception = get_perception(game);
    let heard = perception.last_known(intruder).unwrap();
    assert!(heard.sense == Sense::Sound && heard.position.distance(hiding_place) < 0.1);

    expect_change(game, 8, "investigate", "chase");
    assert!(get_perception(game).sees(intruder));
    assert!(guard_at(game).z > 0.0, "it has come round the wall");

    game.press(Key::S).skip(30)?;
    game.release(Key::S).skip(2)?;
    let last_seen = game.scene.world_position(intruder)?;
    assert!(last_seen.z > hiding_place.z + 2.0);
    assert_eq!(doing(game).unwrap(), "chase");
    assert!(
        get_guard_component::<Agent>(game)
            .goal()
            .unwrap()
            .distance(last_seen)
            < 0.1
    );

    game.scene.transform_mut(intruder)?.position = vec3(7.0, 0.0, 3.0);
    expect_change(game, 1, "chase", "run to last sighting");
    expect_change(game, 4, "run to last sighting", "search");
    let search_began = (game.time.elapsed(), guard_at(game));
    assert!(search_began.1.distance(last_seen) < 1.0);
    game.skip(120)?;
    assert!(guard_at(game).distance(search_began.1) > 0.1);

    expect_change(game, 4, "search", "patrol");
    assert!((game.time.elapsed() - search_began.0 - 5.0).abs() < 0.1);
    assert_eq!(get_perception(game).memories(), []);
    play_until(game, 15, |game| guard_at(game).z < -4.0);
    game.step(1)
}

/// Plays until everyone has arrived. Gives how many went through the gate and over the bridge.
fn swap_sides(game: &mut Harness) -> (usize, usize) {
    let mut routes = [None; 80];
    play_until(game, 90, |game| {
        let agents: Vec<_> = game.scene.query::<(&Agent, &Transform)>().collect();
        for (index, (agent, transform)) in agents.iter().enumerate() {
            let at = agent.position();
            assert_eq!(transform.position, at);
            if at.x.abs() < 0.3 {
                let by_gate = at.y < 0.2 && (1.0..7.0).contains(&at.z);
                assert!(
                    by_gate || (at.y > 2.1 && (-8.5..-3.5).contains(&at.z)),
                    "{at}"
                );
                routes[index] = Some(by_gate);
            }
            if game.time.frame() % 10 == 0 {
                assert!(
                    agents[..index]
                        .iter()
                        .all(|(_, other)| other.position.distance(at) > 0.6)
                );
            }
        }
        agents
            .iter()
            .all(|(agent, _)| agent.status() == AgentStatus::Arrived)
    });
    let count = |by_gate| {
        routes
            .iter()
            .filter(|&&route| route == Some(by_gate))
            .count()
    };
    (count(true), count(false))
}

#[test]
fn the_crowds_swap_sides_and_take_the_bridge_once_the_gate_is_shut() -> Result {
    let game = &mut Harness::new(crowd::setup)?;
    assert!(game.navigation.mesh().is_none(), "it is still baking");
    game.skip(1)?;
    let (by_gate, by_bridge) = swap_sides(game);
    assert!(by_gate > 20 && by_bridge > 20 && by_gate + by_bridge == 80);

    game.tap(Key::Space).skip(60)?;
    game.tap(Key::G);
    assert_eq!(swap_sides(game), (0, 80));
    game.step(1)
}
