use camshaft::prelude::*;

use super::rebinding::Rebinding;
use crate::{
    controls,
    game::Shared,
    hud,
    menu::{Menu, Row, Value, step_round},
    words,
};

#[derive(Clone, Copy)]
enum Choice {
    Language,
    Api,
    Quality,
    Fullscreen,
    Volume,
    Controls,
    Back,
}

/// The settings menu. Each change is stored at once.
pub struct Options {
    game: Shared,
    menu: Menu,
}

impl Options {
    pub fn new(game: Shared) -> Self {
        Self {
            game,
            menu: Menu::default(),
        }
    }

    fn rows(&self, cx: &Context) -> [Row<Choice>; 7] {
        let settings = self.game.profile.settings();
        let say = |text| settings.language.say(text).to_owned();
        let setting = |choice, label, value| Row::new(choice, label).with(Value::Setting(value));
        let quality = words::QUALITIES[index_of(&Quality::ALL, settings.quality)];
        let fullscreen = words::OFF_OR_ON[usize::from(cx.window.is_fullscreen())];
        [
            setting(Choice::Language, words::LANGUAGE, say(words::THIS_LANGUAGE)),
            setting(
                Choice::Api,
                words::GRAPHICS_API,
                settings
                    .api
                    .map_or(say(words::AUTOMATIC), |api| api.to_string()),
            ),
            setting(Choice::Quality, words::QUALITY, say(quality)),
            setting(Choice::Fullscreen, words::FULLSCREEN, say(fullscreen)),
            setting(
                Choice::Volume,
                words::VOLUME,
                format!("{}%", settings.volume),
            ),
            Row::new(Choice::Controls, words::CONTROLS),
            Row::new(Choice::Back, words::BACK),
        ]
    }
}

impl State for Options {
    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        let (game, rows) = (&self.game, self.rows(cx));
        let Some((choice, step)) = self.menu.update(cx, game, &rows) else {
            return Ok(if cx.input.pressed(controls::MENU_BACK) {
                Next::Pop
            } else {
                Next::Stay
            });
        };
        let mut settings = game.profile.settings().clone();
        match choice {
            Choice::Language => settings.language = settings.language.other(),
            Choice::Api => {
                let apis = Vec::from_iter(
                    [None]
                        .into_iter()
                        .chain(Api::AVAILABLE.iter().copied().map(Some)),
                );
                settings.api = stepped(&apis, settings.api, step);
            }
            Choice::Quality => settings.quality = stepped(&Quality::ALL, settings.quality, step),
            Choice::Fullscreen => {
                settings.fullscreen = !cx.window.is_fullscreen();
                cx.window.set_fullscreen(settings.fullscreen);
            }
            Choice::Volume => {
                settings.volume = settings
                    .volume
                    .saturating_add_signed(10 * step as i8)
                    .min(100)
            }
            Choice::Controls => return Ok(Next::push(Rebinding::new(game.clone()))),
            Choice::Back => return Ok(Next::Pop),
        }
        game.change_settings(cx, |stored| *stored = settings);
        Ok(Next::Stay)
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        let rows = self.rows(cx);
        hud::draw(cx, &self.game, |pen| {
            let on_api = matches!(rows[self.menu.selected].action, Choice::Api);
            pen.frame_rate();
            pen.menu(
                words::SETTINGS,
                if on_api {
                    pen.say(words::AFTER_RESTART)
                } else {
                    ""
                },
                &self.menu,
                &rows,
            );
            Ok(())
        })
    }
}

fn index_of<T: PartialEq>(values: &[T], value: T) -> usize {
    values.iter().position(|other| *other == value).unwrap_or(0)
}

fn stepped<T: Copy + PartialEq>(values: &[T], value: T, step: isize) -> T {
    values[step_round(index_of(values, value), step, values.len())]
}
