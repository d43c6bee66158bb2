//! A list of choices, worked by keys, a gamepad or the mouse.

use camshaft::{input::Event, prelude::*};

use crate::{controls::*, game::Game, hud::Layout, words::Text};

/// One line. `T` says what it does.
pub struct Row<T> {
    pub action: T,
    pub label: Text,
    pub value: Value,
}

/// What stands at the right of a row.
pub enum Value {
    None,
    Note(String),
    /// One of several, which left and right step through.
    Setting(String),
}

impl<T> Row<T> {
    pub fn new(action: T, label: Text) -> Self {
        Self {
            action,
            label,
            value: Value::None,
        }
    }

    pub fn with(self, value: Value) -> Self {
        Self { value, ..self }
    }
}

/// Only the selection is kept: a state lists its rows afresh in each frame.
#[derive(Default)]
pub struct Menu {
    pub selected: usize,
}

impl Menu {
    /// The row that the player chose, and for a setting whether to step it by 1 or by -1.
    pub fn update<T: Copy>(
        &mut self,
        cx: &mut Context,
        game: &Game,
        rows: &[Row<T>],
    ) -> Option<(T, isize)> {
        let (input, layout, before) = (&cx.input, Layout::of(cx), self.selected);
        let towards =
            |less, more| isize::from(input.repeated(more)) - isize::from(input.repeated(less));
        self.selected = step_round(self.selected, towards(MENU_UP, MENU_DOWN), rows.len());

        let cursor = input.cursor().map(|cursor| cursor / layout.scale);
        let area = |index| layout.menu_row(index, rows.len());
        let under_cursor =
            cursor.and_then(|cursor| (0..rows.len()).find(|&index| area(index).contains(cursor)));
        let clicked = under_cursor.is_some() && input.pressed(MouseButton::Left);
        let moved = input
            .events()
            .iter()
            .any(|event| matches!(event, Event::Cursor(_)));
        self.selected = under_cursor
            .filter(|_| moved || clicked)
            .unwrap_or(self.selected);

        let row = &rows[self.selected];
        let is_setting = matches!(row.value, Value::Setting(_));
        let [less, _] = Layout::menu_arrows(area(self.selected));
        let step =
            if clicked && is_setting && cursor.is_some_and(|cursor| cursor.distance(less) < 30.0) {
                -1
            } else if clicked || input.pressed(MENU_CHOOSE) {
                1
            } else {
                isize::from(is_setting) * towards(MENU_LEFT, MENU_RIGHT)
            };
        if step != 0 || self.selected != before {
            cx.audio
                .play(&game.content.sounds.tick)
                .bus(Bus::Interface)
                .pitch(if step == 0 { 1.0 } else { 1.4 });
        }
        if step != 0 {
            game.profile.dismiss_trouble();
        }
        (step != 0).then_some((row.action, step))
    }
}

/// Steps an index through `count` things, and round from either end to the other.
pub fn step_round(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count as isize) as usize
}
