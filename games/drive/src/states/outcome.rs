use camshaft::prelude::*;

use super::freeze;
use crate::{
    Delivering, Ending, Progress, Title,
    game::Shared,
    hud,
    menu::{Menu, Row},
    words,
};

/// Seconds for which the menu is deaf, since the player's hands are still driving.
const DEAF_TIME: f32 = 0.6;

#[derive(Clone, Copy)]
enum Choice {
    Drive,
    Title,
}

/// The screen of a win, or of a delivery that failed.
pub struct Outcome {
    /// Which it is.
    pub ending: Ending,
    game: Shared,
    progress: Progress,
    menu: Menu,
    age: f32,
}

impl Outcome {
    pub(crate) fn new(game: Shared, ending: Ending, progress: Progress) -> Self {
        Self {
            ending,
            game,
            progress,
            menu: Menu::default(),
            age: 0.0,
        }
    }

    fn rows(&self) -> [Row<Choice>; 2] {
        let title = Row::new(Choice::Title, words::TO_TITLE);
        match self.ending {
            Ending::Won => [title, Row::new(Choice::Drive, words::NEW_GAME)],
            _ => [Row::new(Choice::Drive, words::TRY_AGAIN), title],
        }
    }
}

impl State for Outcome {
    fn enter(&mut self, cx: &mut Context) -> Result {
        freeze(cx, true);
        let sounds = &self.game.content.sounds;
        let jingle = if self.ending == Ending::Won {
            &sounds.success
        } else {
            &sounds.failure
        };
        cx.audio.play(jingle).bus(Bus::Interface);
        Ok(())
    }

    fn exit(&mut self, cx: &mut Context) -> Result {
        freeze(cx, false);
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        self.age += cx.time.real_delta();
        if self.age < DEAF_TIME {
            return Ok(Next::Stay);
        }
        let (game, rows) = (self.game.clone(), self.rows());
        Ok(
            match self.menu.update(cx, &game, &rows).map(|(choice, _)| choice) {
                Some(Choice::Drive) => {
                    let unfinished = (self.ending != Ending::Won).then(|| self.progress.clone());
                    Next::replace(Delivering::new(cx, game, unfinished.unwrap_or_default())?)
                }
                Some(Choice::Title) => Next::replace(Title::new(cx, game)?),
                None => Next::Stay,
            },
        )
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        hud::draw(cx, &self.game, |pen| {
            let (heading, note) = match self.ending {
                Ending::Won => {
                    pen.scorecard(&self.progress.stars);
                    let time = hud::clock(self.progress.past_time, 0);
                    (words::WON, format!("{} {time}", pen.say(words::TOTAL_TIME)))
                }
                Ending::Late => (words::LATE, pen.say(words::LATE_ADVICE).into()),
                Ending::Caught => (words::CAUGHT, pen.say(words::CAUGHT_ADVICE).into()),
            };
            pen.menu(heading, &note, &self.menu, &self.rows());
            Ok(())
        })
    }
}
