//! Agents as components: their positions, characters, saved doors and origin shifts.

use camshaft::{ai::*, prelude::*};

/// A corridor of 40 by 4 m along x, with a gate at x = 0.
fn create_corridor() -> Result<NavMesh> {
    let mut layout = NavLayout::new();
    let corners = [(-20.0, -2.0), (20.0, -2.0), (20.0, 2.0), (-20.0, 2.0)];
    layout.add_polygon(&corners.map(|(x, z)| vec3(x, 0.0, z)), Area::GROUND)?;
    layout.add_door("gate", &Volume::cuboid(Vec3::ZERO, vec3(1.0, 4.0, 8.0)))?;
    Ok(layout.build()?)
}

fn start_game() -> Result<Harness> {
    let mut game = Harness::new(|_| Ok(()))?;
    game.navigation.set_mesh(create_corridor()?);
    Ok(game)
}

fn create_agent(start_x: f32, goal_x: f32) -> Agent {
    let mut agent = Agent::new(Vec3::X * start_x, AgentSettings::default());
    agent.go_to(Vec3::X * goal_x);
    agent
}

#[track_caller]
fn assert_position(game: &Harness, entity: Entity, expected: Vec3) {
    let position = game.scene.world_position(entity).unwrap();
    assert!(
        position.distance(expected) < 0.11,
        "{position}, expected {expected}"
    );
    assert!(
        game.scene
            .get::<Agent>(entity)
            .unwrap()
            .position()
            .distance(position)
            < 1e-3
    );
}

#[test]
fn an_agent_starts_at_its_object_unless_the_object_has_no_position() -> Result {
    let mut game = start_game()?;
    let create_idle = |x| Agent::new(Vec3::X * x, AgentSettings::default());
    let parent = game.scene.spawn(Transform::at(12.0, 0.0, 0.0));
    let expectations = [
        (
            game.scene
                .spawn((create_idle(0.0), Transform::at(5.0, 0.0, 0.0))),
            5.0,
        ),
        (
            game.scene
                .spawn((create_idle(3.0), Transform::at(7.0, 0.0, 0.0))),
            7.0,
        ),
        (game.scene.spawn((create_idle(-9.0),)), -9.0),
        (game.scene.spawn_child(parent, (create_idle(0.0),))?, 12.0),
    ];
    game.skip(3)?;
    for (entity, x) in expectations {
        assert_position(&game, entity, Vec3::X * x);
    }
    Ok(())
}

#[test]
fn an_agent_obeys_each_kind_of_teleport_and_keeps_its_goal() -> Result {
    let mut game = start_game()?;
    let knight = game.scene.spawn((create_agent(-15.0, 10.0),));
    game.skip(5)?;
    game.scene.teleport(knight, Transform::at(-5.0, 0.0, 0.0))?;
    game.skip(1)?;
    assert_position(&game, knight, Vec3::X * -5.0);
    game.scene.transform_mut(knight)?.position.x = 15.0;
    game.skip(1)?;
    assert_position(&game, knight, Vec3::X * 15.0);

    game.scene.get_mut::<Agent>(knight)?.teleport(Vec3::X * 8.0);
    let saved = game.capture_scene()?;
    let knight = game.restore_scene(&saved)?.get(knight);
    game.skip(1)?;
    assert_position(&game, knight, Vec3::X * 8.0);
    game.skip(120)?;
    assert_position(&game, knight, Vec3::X * 10.0);
    Ok(())
}

#[cfg(feature = "physics")]
#[test]
fn an_agent_walks_around_a_character_or_up_to_it_without_moving_it() -> Result {
    let mut game = start_game()?;
    game.scene.spawn((
        Collider::cuboid(40.0, 1.0, 4.0),
        Transform::at(0.0, -0.5, 0.0),
    ));
    let hero = game.scene.spawn(Character::default());
    let collider = Collider::capsule(0.4, 1.8).at(0.0, 0.9, 0.0);
    let enemy = game
        .scene
        .spawn((create_agent(-4.0, 4.0), Body::kinematic(), collider));
    game.skip(330)?;
    assert_position(&game, enemy, Vec3::X * 4.0);
    game.scene.get_mut::<Agent>(enemy)?.go_to(Vec3::ZERO);
    game.skip(180)?;
    assert_eq!(
        game.scene.get::<Agent>(enemy)?.status(),
        AgentStatus::Arrived
    );
    assert!(game.scene.world_position(enemy)?.length() < 1.0);
    assert!(game.scene.world_position(hero)?.xz().length() < 0.01);
    Ok(())
}

#[test]
fn a_saved_door_stays_closed_in_any_order_of_calls_until_the_scene_is_cleared() -> Result {
    let mut game = start_game()?;
    game.navigation.set_open("gate", false)?;
    game.scene
        .spawn((create_agent(-2.0, 2.0), Name::new("guard")));
    let saved = game.capture_scene()?;
    // Set the mesh, restore, or wait.
    for order in ["sr", "rs", "rws", "srs", "srws"] {
        let mut game = Harness::new(|_| Ok(()))?;
        for call in order.chars() {
            match call {
                's' => game.navigation.set_mesh(create_corridor()?),
                'r' => _ = game.restore_scene(&saved)?,
                _ => game.skip(2)?,
            }
        }
        assert!(!game.navigation.is_open("gate")?, "{order}");
        game.skip(120)?;
        assert_position(&game, game.scene.find("guard")?, Vec3::X * -0.5);

        game.scene.clear();
        game.navigation.set_mesh(create_corridor()?);
        game.skip(1)?;
        assert!(game.navigation.is_open("gate")?, "{order}");
    }
    Ok(())
}

#[test]
fn agents_memories_and_the_mesh_follow_an_origin_shift_and_a_restore() -> Result {
    let offset = vec3(1000.0, 20.0, -300.0);
    let mut game = start_game()?;
    let early = game
        .scene
        .spawn((create_agent(-8.0, -4.0), Name::new("early")));
    let (mut stimuli, mut perception) = (Stimuli::new(), Perception::new(early, Senses::default()));
    stimuli.sound(game.scene.spawn(()), Vec3::X, 1.0);
    stimuli.publish();
    perception.update(&stimuli, Vec3::ZERO, Vec3::X, 0.0, |_| true);
    game.scene.add(early, perception)?;
    game.skip(30)?;
    let saved = game.capture_scene()?;

    game.shift_origin(offset)?;
    // A goal that is set after the shift is in the new coordinates.
    (game.scene.get_mut::<Agent>(early)?).go_to(Vec3::X * -4.0 - offset);
    let mut agent = Agent::new(Vec3::X * 8.0 - offset, AgentSettings::default());
    agent.go_to(Vec3::X * 4.0 - offset);
    let late = game
        .scene
        .spawn((Transform::from_position(agent.position()), agent));
    game.skip(180)?;
    assert_position(&game, early, Vec3::X * -4.0 - offset);
    assert_position(&game, late, Vec3::X * 4.0 - offset);
    let memory = game.scene.get::<Perception<Entity>>(early)?.memories()[0];
    assert_eq!(memory.position, Vec3::X - offset);
    let ground = (game.navigation.mesh().unwrap()).nearest_point(-offset, &PathSettings::default());
    assert_eq!(ground, Some(-offset));

    game.restore_scene(&saved)?;
    game.skip(180)?;
    assert_position(
        &game,
        game.scene.find("early")?,
        Vec3::X * -4.0 - game.scene.origin().as_vec3(),
    );
    Ok(())
}
