//! What a `Harness` isolates, delays and reports.

use camshaft::{assets::Shader, prelude::*, save::Format};

const GAME: &str = "Camshaft Harness Test";

fn start_game() -> Result<Harness> {
    Harness::with(App::new("Test").size(32, 32), |_| Ok(()))
}

#[track_caller]
fn assert_error_contains(result: Result, expected: &str) {
    let message = result.expect_err(expected).to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_test_prepares_and_restarts_its_game_in_a_temporary_directory() -> Result {
    struct LaunchCounter(u32);
    impl State for LaunchCounter {
        fn exit(&mut self, _: &mut Context) -> Result {
            Ok(Saves::new(GAME)?.save("launches", &(self.0 + 1))?)
        }
    }
    let saves = Saves::new(GAME)?;
    assert!(saves.folder().starts_with(std::env::temp_dir()));
    saves.save("launches", &5)?;
    for _ in 0..2 {
        Harness::new(|_| Ok(LaunchCounter(Saves::new(GAME)?.load("launches")?.data)))?.close()?;
    }
    assert_eq!(saves.load::<u32>("launches")?.data, 7);
    Ok(())
}

#[test]
fn a_failed_load_fails_one_call_unless_it_is_handled_or_allowed() -> Result {
    let mut game = start_game()?;
    let _level = game.assets.load::<Model>("missing.glb");
    assert_error_contains(game.skip(5), "missing.glb");
    assert!(game.is_running());

    assert!(game.assets.load_now::<Model>("handled.glb").is_err());
    let _logo = game.assets.load::<Image>("optional.png");
    game.allow_errors("optional.png").skip(1)?;
    let _sky = game.assets.load::<Image>("required.png");
    assert_error_contains(game.skip(1), "required.png");
    Ok(())
}

#[test]
fn an_invalid_shader_fails_one_call_whether_or_not_frames_are_drawn() -> Result {
    let mut game = start_game()?;
    game.scene
        .set_camera(Camera::fixed(Vec3::Z * 4.0, Vec3::ZERO));
    for (name, run) in [
        (
            "drawn.wgsl",
            Harness::step as fn(&mut Harness, u32) -> Result,
        ),
        ("skipped.wgsl", Harness::skip),
    ] {
        let shader = Shader {
            name: name.into(),
            source: "fn surface(in: Surface) -> Surface { not WGSL }".into(),
        };
        let material = Material {
            shader: Some(shader.into()),
            ..Material::default()
        };
        game.scene.spawn(Model::new(Shape::cube(1.0), material));
        assert_error_contains(run(&mut game, 1), name);
        run(&mut game, 1)?;
    }
    Ok(())
}

#[test]
fn a_background_save_that_failed_unnoticed_fails_the_test() -> Result {
    let mut game = start_game()?;
    let saves = Saves::new(GAME)?.format(Format::Json);
    saves.save_in_background("autosave", f32::NAN, Metadata::default());
    assert_error_contains(game.close(), "autosave.save");
    Ok(())
}

#[test]
fn loads_are_delayed_for_exactly_the_given_frames() -> Result {
    let mut game = start_game()?;
    let level = game.assets.make("level", || Ok(Model::default()));
    game.delay_loads(3).skip(3)?;
    assert!(!level.is_ready());
    game.skip(1)?;
    assert!(level.is_ready());
    Ok(())
}

#[test]
fn a_requested_screenshot_survives_a_lost_device() -> Result {
    let mut game = start_game()?;
    game.step(1)?;
    game.lose_device()?;
    game.window.request_picture();
    game.step(1)?;
    assert_eq!(
        game.window.take_picture().map(|picture| picture.width()),
        Some(32)
    );
    Ok(())
}

#[test]
fn a_screenshot_that_cannot_be_written_is_an_error() -> Result {
    let mut game = start_game()?;
    game.step(1)?;
    let (screenshot, directory) = (game.picture()?, tempfile::tempdir()?);
    let missing_path = directory.path().join("missing/frame.png");
    assert_error_contains(screenshot.save(missing_path), "frame.png");
    if cfg!(target_os = "linux") {
        assert_error_contains(screenshot.save("/dev/full"), "cannot write /dev/full");
    }
    Ok(())
}
