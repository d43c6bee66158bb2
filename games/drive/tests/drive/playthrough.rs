//! The whole game, from the title to a win, over two sittings.
//!
//! A courier plays with a gamepad and is recorded. The recordings are then replayed on a fresh profile,
//! with nobody at the controls. They are made in each run, so no change to the engine outdates them.

use std::{path::Path, time::Duration};

use camshaft::prelude::*;
use drive::{Delivering, Ending, Outcome, Profile, Progress, Start, Title};

use crate::{
    courier::deliver,
    session::{app, launch, new_folder, tap_all},
};

/// Long frames make a short recording. The fixed steps are the same.
const FRAME: Duration = Duration::from_millis(67);

/// What a sitting leaves: the autosave, and where everything is.
fn end_of(mut game: Harness, folder: &Path) -> Result<(Progress, Vec<Transform>)> {
    game.close()?;
    let saved = Profile::in_folder(folder).progress().expect("it was saved");
    Ok((saved, game.scene.query::<&Transform>().copied().collect()))
}

#[test]
fn a_recorded_game_goes_from_the_menu_through_a_save_and_a_reload_to_a_win() -> Result {
    let (played, replayed) = (new_folder()?, new_folder()?);
    let recordings = ["first.jsonl", "second.jsonl"].map(|name| played.path().join(name));
    let begin = |recording: &Path| -> Result<Harness> {
        let mut game = launch(app().record(recording), played.path(), Start::Title)?;
        game.skip(2)?;
        assert!(game.state::<Title>().is_some());
        tap_all(&mut game, &[Key::Enter])?;
        Ok(game)
    };

    let mut game = begin(&recordings[0])?;
    deliver(&mut game, 3, FRAME)?;
    game.skip(30)?;
    tap_all(&mut game, &[Key::Escape, Key::Up, Key::Enter])?;
    assert!(!game.is_running());
    let first = end_of(game, played.path())?;
    assert!(first.0.stars.len() == 3 && first.0.job_time > 0.4);

    let mut game = begin(&recordings[1])?;
    assert_eq!(game.state::<Delivering>().unwrap().progress(), &first.0);
    assert_eq!(
        game.scene.transform(game.scene.find("Car")?).ok(),
        first.0.car
    );
    deliver(&mut game, usize::MAX, FRAME)?;
    let second = end_of(game, played.path())?;
    assert!(second.0.stars.len() == 8 && second.0.stars.starts_with(&first.0.stars));

    for (recording, end, ending) in [
        (&recordings[0], first, None),
        (&recordings[1], second, Some(Ending::Won)),
    ] {
        let mut game = launch(app().replay(recording), replayed.path(), Start::Title)?;
        game.skip(u32::MAX)?;
        assert_eq!(
            game.state::<Outcome>().map(|outcome| outcome.ending),
            ending
        );
        assert!(
            end_of(game, replayed.path())? == end,
            "the replay went another way"
        );
    }
    Ok(())
}
