use std::fs;

use camshaft::prelude::{Key::*, *};
use drive::{FreeDrive, Language, Loading, Paused, Start, Title};

use crate::{
    session::{Session, new_folder, tap_all},
    sounds::{listen, peak},
};

#[test]
fn a_loading_screen_leads_to_a_title_that_the_mouse_and_a_gamepad_work() -> Result {
    let mut game = Session::new(new_folder()?, Start::Title)?;
    game.skip(1)?;
    assert!(game.state::<Loading>().is_some());
    assert!(
        matches!(
            game.picture()?.pixel(160, 99),
            [200..=255, 130..200, 0..80, _]
        ),
        "no bar"
    );
    game.skip(1)?;
    assert!(game.state::<Title>().is_some());

    game.move_cursor(vec2(50.0, 99.0))
        .tap(MouseButton::Left)
        .skip(1)?;
    assert!(game.state::<FreeDrive>().is_some());
    for button in [
        GamepadButton::Start,
        GamepadButton::DpadDown,
        GamepadButton::DpadDown,
        GamepadButton::South,
    ] {
        game.tap(button).skip(1)?;
    }
    assert!(game.state::<Title>().is_some() && !game.time.is_paused());
    tap_all(&mut game, &[Up, Enter])?;
    assert!(!game.is_running());
    Ok(())
}

#[test]
fn escape_pauses_everything_over_the_same_view_until_pressed_again() -> Result {
    let (mut game, car) = Session::free_drive()?;
    let state = |game: &Session| {
        (
            game.scene.transform(car).unwrap(),
            game.state::<FreeDrive>().unwrap().laps,
        )
    };
    game.press(W).skip(130)?;
    game.tap(Escape).skip(1)?;
    let paused = state(&game);
    assert!(game.state::<Paused>().is_some() && paused.1.time > 0.0);
    game.skip(30)?;
    assert_eq!(state(&game), paused);
    let covered = game.picture()?;

    game.tap(Escape).skip(1)?;
    let uncovered = game.picture()?;
    assert!(covered.pixel(230, 100)[0].abs_diff(uncovered.pixel(230, 100)[0]) < 8);
    assert!(covered.pixel(2, 100)[0] < uncovered.pixel(2, 100)[0]);
    game.skip(5)?;
    assert!(state(&game).0.position.z < paused.0.position.z - 1.0);
    Ok(())
}

#[test]
fn settings_take_effect_at_once_and_are_there_at_the_next_start() -> Result {
    let mut game = Session::title(new_folder()?)?;
    assert!(peak(&listen(&mut game, 40)?) > 0.02 && !game.graphics.msaa);
    tap_all(&mut game, &[Down, Down, Enter])?;
    tap_all(&mut game, &[Right, Down, Right, Down, Left, Down, Down])?;
    tap_all(&mut game, &[Left; 9])?;
    // I accelerates, and then F brakes, which leaves the horn the key that braked.
    tap_all(
        &mut game,
        &[
            Down, Enter, Enter, I, Down, Enter, F, Down, Enter, Escape, Escape, Escape,
        ],
    )?;
    assert!(game.graphics.msaa && peak(&listen(&mut game, 10)?) == 0.0);

    let mut game = game.restart()?;
    let settings = game.profile().settings().clone();
    let chosen = (
        settings.language,
        settings.api,
        settings.quality,
        settings.volume,
    );
    assert_eq!(
        chosen,
        (
            Language::Chinese,
            Some(Api::AVAILABLE[0]),
            Quality::Ultra,
            0
        )
    );
    let first_key = |action: &str| settings.bindings.actions[action][0];
    assert_eq!(
        ["brake", "horn", "left"].map(first_key),
        [F, S, A].map(Button::Key)
    );

    tap_all(&mut game, &[Down, Enter])?;
    let car = game.scene.find("Car")?;
    game.press(W).skip(20)?;
    assert!(game.speed(car)? < 0.1);
    game.press(I).skip(20)?;
    assert!(game.speed(car)? > 2.0 && game.graphics.msaa);
    Ok(())
}

#[test]
fn a_mistake_in_the_settings_file_is_shown_and_the_file_is_preserved() -> Result {
    let (folder, text) = (new_folder()?, "\u{feff}{\r\n\"volume\": loud\r\n}");
    let file = folder.path().join("settings.json");
    fs::write(&file, text)?;
    let mut game = Session::new(folder, Start::Title)?;
    game.skip(1)?;
    assert!(
        matches!(game.picture()?.pixel(206, 24), [120..160, 0..50, 0..50, _]),
        "no red notice"
    );
    assert!(game.profile().trouble().unwrap().contains("line 2"));
    game.skip(1)?;
    tap_all(&mut game, &[Down, Down, Enter, Right])?;
    let mut entries = fs::read_dir(file.with_file_name(""))?.flatten();
    assert!(
        entries.any(|entry| fs::read(entry.path()).is_ok_and(|bytes| bytes == text.as_bytes()))
    );
    Ok(())
}
