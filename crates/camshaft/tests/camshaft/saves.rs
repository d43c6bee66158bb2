use std::{env, fs, process::Command, thread, time::Duration};

use camshaft::{bail, prelude::*, save};
use serde::{Deserialize, Serialize, Serializer};

#[test]
fn a_restored_scene_looks_the_same_and_its_slot_has_a_thumbnail() -> Result {
    let mut game = Harness::new(|cx| {
        let model = Model::solid(Shape::cube(1.0), Color::ORANGE);
        let model = cx.assets.add_named("box", model);
        let base = cx.scene.spawn((model.clone(),));
        let top = (model, Transform::at(0.0, 1.0, 0.0), Tint(Color::RED));
        cx.scene.spawn_child(base, top)?;
        cx.scene
            .set_camera(Camera::fixed(vec3(2.0, 2.0, 4.0), Vec3::ZERO));
        cx.scene.environment.sky = Sky::Color(Color::BLUE);
        Ok(())
    })?;
    game.window.request_picture();
    game.step(1)?;
    let before = game.window.take_picture().expect("it was asked for");
    let folder = tempfile::tempdir()?;
    let saves = Saves::in_folder(folder.path());
    let metadata = Metadata::default().thumbnail(before.thumbnail(64));
    saves.save_in_background("slot", game.capture_scene()?, metadata);

    game.scene.clear();
    game.scene.environment = Environment::default();
    game.step(1)?;
    assert!(game.picture()?.difference(&before) > 0.05);
    game.restore_scene(&saves.load("slot")?.data)?;
    game.step(1)?;
    assert!(game.picture()?.difference(&before) < 0.002);

    let png = saves.list()?.remove(0).info?.metadata.thumbnail;
    fs::write(folder.path().join("small.png"), png)?;
    let small = Picture::load(folder.path().join("small.png"))?;
    assert_eq!((small.width(), small.height()), (64, 36));
    assert_eq!(small.pixel(0, 0), before.pixel(0, 0));
    Ok(())
}

#[cfg(all(feature = "physics", feature = "audio"))]
#[test]
fn physics_carries_on_from_a_save_as_it_would_have() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    game.physics.gravity = Vec3::NEG_Y * 5.0;
    let beep = game.assets.add_named("beep", Sound::from_fn(0.1, |_| 0.1));
    let scene = &mut game.scene;
    scene.spawn((
        Collider::cuboid(200.0, 1.0, 200.0),
        Transform::at(0.0, -0.5, 0.0),
    ));
    let mut block = |x, y, body: Body| {
        scene.spawn((
            body,
            Collider::cuboid(1.0, 1.0, 1.0),
            Transform::at(x, y, 0.0),
        ))
    };
    let thrown = block(
        10.0,
        20.0,
        Body::dynamic().with_velocity(Vec3::X).with_spin(Vec3::Y),
    );
    let asleep = block(20.0, 9.0, Body::dynamic().asleep());
    let (post, swing) = (
        block(30.0, 9.0, Body::kinematic()),
        block(33.0, 9.0, Body::dynamic()),
    );
    let car = block(0.0, 0.9, Body::dynamic());
    scene.add(
        swing,
        Joint::new(JointKind::Hinge(Vec3::Z), post).at(-3.0, 0.0, 0.0),
    )?;
    let hubs = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
    let mut vehicle = Vehicle::new(hubs.map(|(x, z)| Wheel::new(vec3(x, -0.5, z), 0.4)));
    vehicle.throttle = 0.3;
    scene.add_all(car, (vehicle, SoundEmitter::looping(&beep)))?;
    game.skip(30)?;

    let saved = game.capture_scene()?;
    game.skip(40)?;
    let objects = [thrown, asleep, swing, car];
    let expected = objects.map(|object| game.scene.transform(object).unwrap());
    let folder = tempfile::tempdir()?;
    for format in [save::Format::Binary, save::Format::Json] {
        let saves = Saves::in_folder(folder.path()).format(format);
        saves.save("slot", &saved)?;
        game.physics.gravity = Vec3::ZERO;
        let ids = game.restore_scene(&saves.load("slot")?.data)?;
        game.skip(40)?;
        for (object, expected) in objects.into_iter().zip(expected) {
            let actual = game.scene.transform(ids.get(object))?;
            assert!(
                actual.matrix().abs_diff_eq(expected.matrix(), 0.01),
                "{actual:?} is not {expected:?}"
            );
        }
        assert_eq!(game.audio.voice_count(), 1);
    }
    Ok(())
}

#[test]
fn bindings_and_graphics_settings_are_stored_and_a_wrong_key_has_its_line() -> Result {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Settings {
        quality: Option<Quality>,
        keys: Bindings,
    }
    let folder = tempfile::tempdir()?;
    let file = SettingsFile::at(folder.path().join("settings.json"));
    let mut settings = Settings {
        quality: Some(Quality::Low),
        keys: Bindings::default(),
    };
    settings.keys.bind("jump", Key::Space);
    file.save(&settings)?;
    let loaded = file.load()?.expect("it was saved");
    assert_eq!(
        (loaded.quality, &loaded.keys),
        (Some(Quality::Low), &settings.keys)
    );

    let text = fs::read_to_string(file.path())?.replace("Space", "Spase");
    fs::write(file.path(), &text)?;
    let line = 1 + text
        .lines()
        .position(|line| line.contains("Spase"))
        .unwrap();
    let loaded = file.load_with_report()?;
    assert_eq!(loaded.data.expect("it was saved").keys, settings.keys);
    let message = loaded.recovered_from.expect("it has a mistake").to_string();
    assert!(
        message.contains(&format!("line {line}: ")) && message.contains("Spase"),
        "{message}"
    );
    Ok(())
}

#[test]
fn a_behaviour_cannot_save_a_scene_that_lacks_it() -> Result {
    struct Checkpoint;
    impl Behaviour for Checkpoint {
        fn update(&mut self, _: Entity, cx: &mut Context) -> Result {
            cx.capture_scene().map(drop)
        }
    }
    let mut game = Harness::new(|_| Ok(()))?;
    game.add_behaviour::<Checkpoint>();
    game.scene.spawn((Checkpoint,));
    assert!(
        game.skip(1)
            .unwrap_err()
            .to_string()
            .contains("from a state")
    );
    Ok(())
}

/// Runs itself again as a game that starts a slow save, fails, and exits as soon as it can.
#[test]
fn quitting_waits_for_a_background_save() -> Result {
    const FOLDER_VARIABLE: &str = "CAMSHAFT_TEST_SAVE_FOLDER";
    struct Slow;
    impl Serialize for Slow {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            thread::sleep(Duration::from_millis(700));
            serializer.serialize_str("saved")
        }
    }
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        let outcome = App::new("Quitter").run::<()>(|_| {
            // As in a static, so that dropping it does not do the waiting.
            let saves = Box::leak(Box::new(Saves::in_folder(folder)));
            saves.save_in_background("slot", Slow, Metadata::default());
            bail!("the game fell over")
        });
        std::process::exit(outcome.is_ok().into());
    }
    let folder = tempfile::tempdir()?;
    let mut game = Command::new(env::current_exe()?);
    game.arg("quitting_waits_for_a_background_save")
        .env("CAMSHAFT_HEADLESS", "1");
    assert!(
        game.env(FOLDER_VARIABLE, folder.path())
            .output()?
            .status
            .success()
    );
    assert!(save::show(folder.path().join("slot.save"))?.contains("\"saved\""));
    Ok(())
}

#[test]
fn an_asset_that_could_not_be_found_again_is_refused_by_capture_scene() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    let rock = || Ok(Model::solid(Shape::cube(1.0), Color::WHITE));
    let made = game.assets.make("rock", rock);
    game.assets.wait(&made)?;
    game.scene.spawn(made);
    let error = game.capture_scene().unwrap_err();
    assert!(format!("{error:#}").contains("add_named"), "{error:#}");
    Ok(())
}

#[test]
fn a_saved_scene_can_be_added_to_the_one_that_is_there() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    let first = game.scene.spawn(Transform::at(1.0, 2.0, 3.0));
    let saved = game.capture_scene()?;
    let second = game.append_scene(&saved)?.get(first);
    assert!(second != first && game.scene.entities().count() == 2);
    assert_eq!(game.scene.transform(second)?, game.scene.transform(first)?);
    Ok(())
}
