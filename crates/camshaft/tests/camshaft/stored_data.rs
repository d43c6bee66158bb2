//! Files written by earlier releases open whole. Never regenerate the fixtures.

use camshaft::{
    ai::{Agent, AgentSettings, NavLayout},
    assets::{Channel, Clip, Interpolation, Node, Property},
    prelude::*,
    scene::ToneMapping,
};

const DIRECTORY: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/camshaft/stored_data/0.1.0"
);

/// The model that the saved scenes name `hero`.
fn create_animated_model() -> Model {
    let create_clip = |name: &str, end_x: f32| Clip {
        name: name.into(),
        duration: 2.0,
        channels: vec![Channel {
            node: 0,
            property: Property::Position,
            interpolation: Interpolation::Linear,
            times: vec![0.0, 2.0],
            values: vec![0.0, 0.0, 0.0, end_x, 0.0, 0.0],
        }],
    };
    let mut model = Model::solid(Shape::cube(1.0), Color::RED);
    model.nodes.push(Node {
        name: "Hand".into(),
        ..Node::default()
    });
    model.clips = vec![create_clip("Walk", 2.0), create_clip("Run", 8.0)];
    model
}

#[test]
fn saved_scenes_restore_in_both_formats() -> Result {
    for slot in ["binary", "json"] {
        let mut game = Harness::new(|_| Ok(()))?;
        game.assets.add_named("hero", create_animated_model());
        let loaded = Saves::in_folder(DIRECTORY).load::<SavedScene>(slot)?;
        game.restore_scene(&loaded.data)?;
        assert_eq!(loaded.ignored_fields, [""; 0]);
        assert_eq!(loaded.data.get_ignored_fields(), [""; 0]);

        let scene = &game.scene;
        let (hero, ball, lamp) = (
            scene.find("hero")?,
            scene.find("ball")?,
            scene.find("lamp")?,
        );
        let body = scene.get::<Body>(ball)?;
        assert_eq!((body.velocity, body.spin), (Vec3::X * 3.0, Vec3::Y * 2.0));
        assert_eq!((body.damping, body.spin_damping), (0.25, 0.5));
        assert_eq!(scene.get::<Collider>(ball)?.bounce, 0.75);
        assert_eq!(scene.get::<Joint>(scene.find("link")?)?.other, Some(ball));
        let character = scene.get::<Character>(scene.find("player")?)?;
        assert_eq!((character.walk, character.rise), (Vec3::Z * 1.5, 2.5));
        assert_eq!(character.step_height, 0.2);
        let light = scene.get::<Light>(lamp)?;
        assert_eq!(
            (light.strength, light.range, light.shadows),
            (12.0, 9.0, true)
        );
        assert_eq!(scene.get::<Emitter>(lamp)?.rate, 17.0);
        scene.get::<Agent>(scene.find("guard")?)?;
        let environment = &scene.environment;
        assert_eq!((environment.exposure, environment.sky_light), (1.5, 0.25));
        assert_eq!(environment.sun.strength, 3.0);
        assert_eq!(environment.tone_mapping, ToneMapping::Filmic);
        assert!(environment.bloom.is_some());
        assert_eq!(scene.origin().to_array(), [0.0; 3]);

        // The cross-fade was half done: "Run" was at 0.25 s, and its event is due in 1.5 s.
        game.skip(1)?;
        let hand = game.scene.find_in(hero, "Hand")?;
        let hand_x = game.scene.transform(hand)?.position.x;
        assert!((hand_x - 1.025).abs() < 0.02, "{hand_x}");
        let mut event_count = 0;
        for _ in 0..100 {
            game.skip(1)?;
            event_count += u32::from(game.scene.get::<Animator>(hero)?.fired("step"));
        }
        assert_eq!(event_count, 1);
    }
    Ok(())
}

#[test]
fn an_agent_crosses_the_stored_navigation_mesh() -> Result {
    let bytes = std::fs::read(format!("{DIRECTORY}/level.navmesh"))?;
    let mut game = Harness::new(|_| Ok(()))?;
    let mesh = game.assets.add(NavLayout::from_bytes(&bytes)?.build()?);
    game.navigation.set_mesh(mesh);
    let (start, goal) = (Vec3::Z * -5.0, Vec3::Z * 5.0);
    let mut agent = Agent::new(start, AgentSettings::default());
    agent.go_to(goal);
    let guard = game.scene.spawn((agent, Transform::from_position(start)));
    game.skip(600)?;
    let position = game.scene.world_position(guard)?;
    assert!(position.distance(goal) < 0.5, "{position}");
    Ok(())
}

#[test]
fn the_stored_recording_flies_the_camera() -> Result {
    let app = App::new("Stored").replay(format!("{DIRECTORY}/flight.jsonl"));
    let mut game = Harness::with(app, |cx| {
        let camera = Camera::free().placed(Vec3::Z * 8.0, Vec3::ZERO);
        cx.scene.set_camera(camera);
        Ok(())
    })?;
    game.skip(u32::MAX)?;
    let camera_z = game.scene.transform(game.scene.main_camera()?)?.position.z;
    // W is held for 20 frames, and the free camera flies at 10 m/s.
    let expected = 8.0 - 10.0 * 20.0 / 60.0;
    assert!((camera_z - expected).abs() < 0.01, "{camera_z}");
    Ok(())
}
