use camshaft::prelude::*;

use crate::{
    FreeDrive, Profile, Title,
    content::Content,
    game::{Game, Shared},
    hud,
};

/// Where the game goes once it has loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// To its first menu.
    Title,
    /// Straight into the car.
    FreeDrive,
    /// Round the circuit by itself, and then it quits.
    DemoLap,
}

/// The first state: a progress bar, while the assets load in the background.
pub struct Loading {
    game: Shared,
    group: LoadGroup,
    start: Start,
}

impl Loading {
    /// Sets the game up, and starts every load.
    pub fn new(cx: &mut Context, profile: Profile, start: Start) -> Self {
        profile.settings().apply(cx);
        let mut group = LoadGroup::default();
        let content = Content::load(cx, &mut group);
        Self {
            game: Shared::new(Game { profile, content }),
            group,
            start,
        }
    }
}

impl State for Loading {
    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        if let Some(error) = self.group.errors().pop() {
            return Err(error.into());
        }
        // A window shows the bar at least once, since building the town takes a moment too.
        let has_been_seen = cx.time.frame() > 0 || self.start != Start::Title;
        if !(self.group.is_finished() && has_been_seen) {
            return Ok(Next::Stay);
        }
        let game = self.game.clone();
        Ok(match self.start {
            Start::Title => Next::replace(Title::new(cx, game)?),
            Start::FreeDrive => Next::replace(FreeDrive::new(cx, game)?),
            Start::DemoLap => Next::replace(FreeDrive::demo_lap(cx, game)?),
        })
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        hud::draw(cx, &self.game, |pen| {
            pen.loading_screen(self.group.progress());
            Ok(())
        })
    }
}
