//! A player who delivers the parcels with a gamepad.

use std::time::Duration;

use camshaft::{ensure, input::Event, prelude::*};
use drive::{Delivering, Duty, Ending, Outcome, Pilot};

const TIME_ALLOWED: Duration = Duration::from_secs(600);

/// Follows the route on the map until so many parcels have arrived, and tries again if it fails.
pub fn deliver(game: &mut Harness, parcels: usize, frame: Duration) -> Result {
    let (mut pilot, mut failures) = (Pilot::default(), 0.0);
    loop {
        ensure!(
            frame * (game.time.frame() as u32) < TIME_ALLOWED,
            "the courier does not get through"
        );
        if let Some(outcome) = game.state::<Outcome>() {
            if outcome.ending == Ending::Won {
                return Ok(());
            }
            failures += 1.0;
            game.skip(60)?;
            game.tap(Key::Enter).skip(1)?;
        }
        let shift = game
            .state::<Delivering>()
            .expect("the courier is in the car");
        if shift.progress().stars.len() == parcels {
            return Ok(());
        }
        let (car, route) = (game.scene.find("Car")?, shift.route());
        let (place, speed) = (
            game.scene.transform(car)?,
            game.scene.get::<Vehicle>(car)?.speed(),
        );
        // Another speed meets the patrols at other places.
        let cruise = if shift.alert() == Duty::Chasing {
            28.0
        } else {
            16.0 - 0.3 * failures
        };
        let to_stop = (10.0 * route[route.len() - 1].distance(place.position)).sqrt() - 3.0;
        let controls = pilot.follow(
            route,
            place,
            speed,
            to_stop.clamp(2.5, cruise),
            frame.as_secs_f32(),
        );

        let pad = Default::default();
        game.send(Event::GamepadStick(
            pad,
            Stick::Left,
            Vec2::X * controls.steer,
        ));
        for (trigger, way) in [
            (GamepadButton::RightTrigger, 1.0),
            (GamepadButton::LeftTrigger, -1.0),
        ] {
            game.send(Event::GamepadButton(
                pad,
                trigger,
                (way * controls.pedals).max(0.0),
            ));
        }
        game.skip_after(frame)?;
    }
}
