//! Physics in the game loop. The simulation itself is tested in its own crate.

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/character.rs"]
mod example;

use camshaft::prelude::*;

/// Runs until the hero has stood on `name`, and gives the names of all that it stood on by the way.
fn until_on(game: &mut Harness, name: &str) -> Result<Vec<String>> {
    let (hero, mut trodden) = (game.scene.find("Hero")?, Vec::<String>::new());
    for _ in 0..600 {
        game.skip(1)?;
        let ground = game.scene.get::<Character>(hero)?.ground();
        trodden.push(
            ground
                .and_then(|ground| game.scene.name(ground))
                .unwrap_or("air")
                .into(),
        );
        trodden.dedup();
        if trodden.last().is_some_and(|last| last == name) {
            return Ok(trodden);
        }
    }
    camshaft::bail!("the hero never reached {name}, only {trodden:?}")
}

#[test]
fn a_character_climbs_steps_rides_a_ferry_and_takes_the_prize() -> Result {
    let mut game = Harness::new(example::Course::new)?;
    let (hero, ferry) = (game.scene.find("Hero")?, game.scene.find("Ferry")?);
    let place = |game: &Harness, entity| game.scene.world_position(entity);

    game.skip(2)?;
    game.tap(Key::Space);
    assert_eq!(until_on(&mut game, "Ground")?, ["air", "Ground"]);
    game.press(Key::W);
    assert_eq!(
        until_on(&mut game, "Near quay")?,
        ["Ground", "Step", "Near quay"]
    );

    // It waits for the ferry's return, boards, and stands still while it crosses.
    game.skip(45)?;
    game.release(Key::W);
    while place(&game, ferry)?.z < -10.5 {
        game.skip(1)?;
    }
    game.press(Key::W);
    assert_eq!(until_on(&mut game, "Ferry")?, ["Near quay", "Ferry"]);
    game.skip(20)?;
    game.release(Key::W).skip(1)?;
    let aboard = place(&game, hero)? - place(&game, ferry)?;
    while place(&game, ferry)?.z > -17.5 {
        game.skip(1)?;
    }
    assert!(place(&game, hero)?.distance(place(&game, ferry)? + aboard) < 0.03);

    game.press(Key::W);
    assert_eq!(
        until_on(&mut game, "Summit")?,
        ["Ferry", "Far quay", "Slope", "Summit"]
    );
    assert!(game.scene.find("Prize").is_ok());
    game.skip(30)?;
    assert!(game.scene.find("Prize").is_err());
    assert!((place(&game, hero)?.y - 3.0).abs() < 0.05);
    Ok(())
}

#[test]
fn update_sees_each_contact_once_at_any_time_scale() -> Result {
    struct Counter(usize);
    impl State for Counter {
        fn update(&mut self, cx: &mut Context) -> Result<Next> {
            self.0 += cx.physics.contacts().len();
            Ok(Next::Stay)
        }
    }
    for scale in [0.3, 7.0] {
        let mut game = Harness::new(|cx| {
            cx.time.set_scale(scale);
            cx.scene.spawn((Collider::sphere(0.1), Body::dynamic()));
            cx.scene
                .spawn((Collider::cube(1.0).trigger(), Transform::at(0.0, -1.0, 0.0)));
            Ok(Counter(0))
        })?;
        game.skip((60.0 / scale) as u32)?;
        assert_eq!(game.state::<Counter>().unwrap().0, 2);
    }
    Ok(())
}

#[test]
fn a_force_applied_in_update_is_independent_of_the_frame_rate() -> Result {
    struct Thruster(Entity);
    impl State for Thruster {
        fn update(&mut self, cx: &mut Context) -> Result<Next> {
            cx.scene.get_mut::<Body>(self.0)?.apply_force(Vec3::X);
            Ok(Next::Stay)
        }
    }
    for frame_rate in [30, 60, 144] {
        let cube = (Collider::cube(1.0).with_mass(1.0), Body::dynamic());
        let mut game = Harness::new(|cx| Ok(Thruster(cx.scene.spawn(cube))))?;
        for _ in 0..2 * frame_rate {
            game.skip_after(std::time::Duration::from_secs(1) / frame_rate)?;
        }
        let speed = game
            .scene
            .get::<Body>(game.state::<Thruster>().unwrap().0)?
            .velocity
            .x;
        assert!((speed - 2.0).abs() < 0.06, "{speed} at {frame_rate} Hz");
    }
    Ok(())
}

#[test]
fn visible_colliders_are_outlined_in_the_colour_of_their_kind() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    game.physics.gravity = Vec3::ZERO;
    game.scene.environment.sky = Sky::Color(Color::BLACK);
    game.scene
        .set_camera(Camera::fixed(vec3(0.0, 3.0, 7.0), Vec3::ZERO));
    let at = |x| Transform::at(x, 0.0, 0.0);
    let mut spawn_hidden = |collider, mesh, x| {
        game.scene
            .spawn((collider, Model::solid(mesh, Color::WHITE), Hidden, at(x)))
    };
    spawn_hidden(
        Collider::heightfield(),
        Shape::terrain(2.0, 4, |x, z| 0.5 * x * z),
        -5.0,
    );
    let hull = spawn_hidden(Collider::hull(), Shape::cuboid(1.0, 2.0, 1.0), -2.0);
    game.scene.add(hull, Body::dynamic())?;
    game.scene
        .spawn((Collider::capsule(0.5, 2.0), Body::kinematic(), at(1.0)));
    game.scene.spawn((
        Collider::sphere(1.0).trigger(),
        at(5.5).with_scale(vec3(1.0, 0.4, 1.0)),
    ));
    let mut find_colors = |is_visible| -> Result<Vec<[bool; 3]>> {
        game.physics.visible = is_visible;
        game.step(2)?;
        let picture = game.picture()?;
        // The dominant channels of the brightest pixel in each quarter of the width.
        let colors = (0..4).filter_map(|quarter| {
            let pixels =
                (quarter * 80..quarter * 80 + 80).flat_map(|x| (0..180).map(move |y| (x, y)));
            let brightest = pixels
                .map(|(x, y)| picture.pixel(x, y))
                .max_by_key(|pixel| pixel[..3].iter().max().copied())?;
            let peak = *brightest[..3].iter().max()?;
            (peak > 50).then(|| [0, 1, 2].map(|channel| brightest[channel] > peak / 4 * 3))
        });
        Ok(colors.collect())
    };
    assert!(find_colors(false)?.is_empty());
    let expected = [
        [false, true, false],
        [true, false, false],
        [false, true, true],
        [true, true, false],
    ];
    assert_eq!(find_colors(true)?, expected);
    Ok(())
}

#[cfg(feature = "ai")]
#[test]
fn a_camera_does_not_come_in_for_an_agent() -> Result {
    use camshaft::ai::{Agent, AgentSettings};

    let mut game = Harness::new(|_| Ok(()))?;
    let target = game.scene.spawn(());
    let camera = game.scene.set_camera(Camera::third_person(target, 5.0));
    game.skip(60)?;
    let position = game.scene.world_position(camera)? / 2.0;
    let obstacle = (
        Body::kinematic(),
        Collider::cube(1.0),
        Transform::from_position(position),
    );
    let obstacle = game.scene.spawn(obstacle);
    game.scene
        .add(obstacle, Agent::new(position, AgentSettings::default()))?;
    game.skip(2)?;
    assert!(game.scene.world_position(camera)?.length() > 4.9);
    game.scene.despawn(obstacle)?;
    game.scene.spawn((
        Body::kinematic(),
        Collider::cube(1.0),
        Transform::from_position(position),
    ));
    game.skip(2)?;
    assert!(game.scene.world_position(camera)?.length() < 2.5);
    Ok(())
}

#[cfg(all(feature = "ai", feature = "audio"))]
#[test]
fn an_origin_shift_keeps_bodies_agents_sounds_and_particles_together() -> Result {
    use camshaft::ai::{Agent, AgentSettings, BakeSettings};

    let play = |offset: Vec3| -> Result<_> {
        let mut game = Harness::new(|_| Ok(()))?;
        let level = (
            Model::solid(Shape::plane(30.0, 30.0), Color::GRAY),
            Collider::mesh(),
        );
        let level = game.scene.spawn(level);
        let mesh = game.bake_navmesh(level, BakeSettings::default(), |_| Ok(()))?;
        game.navigation.set_mesh(mesh);
        let cube = game.assets.add(Model::solid(Shape::cube(1.0), Color::RED));
        let hum = game.assets.add(Sound::from_fn(0.1, |_| 0.5));
        let mut agent = Agent::new(Vec3::X * -4.0, AgentSettings::default());
        agent.go_to(vec3(4.0, 0.0, -6.0));
        let mut character = Character::default();
        character.walk = Vec3::NEG_Z;
        let body = Body::dynamic().with_velocity(Vec3::Y * 3.0);
        let trail = Emitter {
            rate: 60.0,
            speed: 0.0..0.0,
            size: vec![0.5],
            color: vec![Color::BLUE],
            ..Emitter::default()
        };
        let objects = [
            game.scene.spawn((character, trail)),
            game.scene.spawn((
                agent,
                cube.clone(),
                SoundEmitter::looping(&hum),
                Transform::at(-4.0, 0.0, 0.0),
            )),
            game.scene.spawn((
                body,
                cube,
                Collider::cube(1.0),
                Transform::at(3.0, 2.0, 0.0),
            )),
        ];
        let mut rig = ThirdPerson::new(objects[0], 8.0);
        rig.offset = Vec3::Y * 1.4;
        game.scene.set_camera(Camera::new(rig));
        game.skip(40)?;
        game.shift_origin(offset)?;
        game.audio.start_recording();
        game.skip(20)?;
        game.step(1)?;
        let positions = objects.map(|object| game.scene.world_position(object).unwrap() + offset);
        Ok((positions, game.audio.take_recording(), game.picture()?))
    };
    let (expected, actual) = (play(Vec3::ZERO)?, play(vec3(500.0, -20.0, 300.0))?);
    for (actual, expected) in actual.0.into_iter().zip(expected.0) {
        assert!(
            actual.distance(expected) < 0.01,
            "{actual}, expected {expected}"
        );
    }
    assert!(expected.1.iter().any(|frame| frame[0] > 0.001));
    for (&actual, &expected) in actual.1.iter().zip(&expected.1) {
        assert!(Vec2::from(actual).abs_diff_eq(expected.into(), 1e-3));
    }
    assert!(actual.2.difference(&expected.2) < 0.01);
    Ok(())
}
