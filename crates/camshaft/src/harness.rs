use std::{
    ops::{Deref, DerefMut},
    time::Duration,
};

use anyhow::ensure;
use camshaft_input::{Button, Event};
use camshaft_math::{Vec2, vec2};
use camshaft_save::TestIsolation;

use crate::{
    App, Context, Picture, Result, State, Timing, logger,
    runner::{LocalSetup, Runner},
    saving,
    stats::Stopwatch,
    time::SIXTIETH,
    window::SCALES,
};

/// Runs a game offscreen, a frame at a time, for tests and benchmarks.
///
/// It runs the same stages as a window does, at 1/60 s a frame, and waits for assets, so a test
/// always goes the same way. It dereferences to the game's [`Context`]. Of the engine's environment
/// variables, it heeds only `CAMSHAFT_BACKEND` and `CAMSHAFT_USER_DIR`.
///
/// A failed asset load, an invalid shader and a failed background save each fail one call, unless
/// they are [allowed](Self::allow_errors). Any message from wgpu or a validation layer is an error.
///
/// The game's saves and settings go to a temporary directory, which is separate for each test.
pub struct Harness {
    /// Behind a vtable, or the code that drops a whole engine would be compiled again with each
    /// edit of a test.
    runner: Box<dyn DerefMut<Target = Runner>>,
    running: bool,
    /// How many more frames run before loading resumes.
    load_delay_frames: u32,
    allowed_errors: Vec<String>,
    reported_shader_errors: Vec<String>,
    /// Last, since states may save when they are dropped.
    _isolation: TestIsolation,
}

impl Harness {
    /// Starts a game at 320 x 180, with validation on. No frame has run yet.
    pub fn new<S: State>(setup: impl FnOnce(&mut Context) -> Result<S>) -> Result<Self> {
        Self::with(App::new("Test").size(320, 180).validation(true), setup)
    }

    /// Starts a game with settings of your own.
    pub fn with<S: State>(app: App, setup: impl FnOnce(&mut Context) -> Result<S>) -> Result<Self> {
        Self::start(app, Box::new(|cx| Ok(Box::new(setup(cx)?))))
    }

    fn start(app: App, setup: Box<LocalSetup<'_>>) -> Result<Self> {
        logger::install();
        let isolation = TestIsolation::start();
        Ok(Self {
            runner: Box::new(Box::new(Runner::start(app, None, setup)?)),
            running: true,
            load_delay_frames: 0,
            allowed_errors: Vec::new(),
            reported_shader_errors: Vec::new(),
            _isolation: isolation,
        })
    }

    /// Runs and draws this many frames, or until the game ends.
    pub fn step(&mut self, frames: u32) -> Result {
        self.run(frames, true)?;
        self.settle()
    }

    /// Runs frames without drawing them, which is far quicker on a software renderer.
    pub fn skip(&mut self, frames: u32) -> Result {
        self.run(frames, false)?;
        self.settle()
    }

    /// Runs one frame without drawing it, as if the clock had moved by `elapsed` since the last.
    pub fn skip_after(&mut self, elapsed: Duration) -> Result {
        self.runner.tick.elapsed = elapsed;
        let outcome = self.skip(1);
        self.runner.tick.elapsed = SIXTIETH;
        outcome
    }

    /// Runs and times frames as fast as they go, with the game a frame ahead of the renderer.
    pub fn time_frames(&mut self, frames: u32) -> Result<Timing> {
        self.runner.rendering.call(|stage| {
            stage.stopwatch = Some(Stopwatch::start(stage.gpu()?));
            Ok(())
        })?;
        self.run(frames, true)?;
        let timing = self.runner.rendering.call(|stage| {
            let stopwatch = stage.stopwatch.take().expect("it was started above");
            Ok(stopwatch.stop(stage.gpu()?))
        })?;
        self.settle().map(|()| timing)
    }

    /// The last frame. One that was skipped is drawn now.
    pub fn picture(&mut self) -> Result<Picture> {
        let picture = self.runner.picture()?;
        self.settle().map(|()| picture)
    }

    /// The highest state of this type on the stack.
    pub fn state<S: State>(&self) -> Option<&S> {
        self.runner.game.states.find()
    }

    /// The same state as [`state`](Self::state), to change.
    pub fn state_mut<S: State>(&mut self) -> Option<&mut S> {
        self.runner.game.states.find_mut()
    }

    /// Whether the game has neither quit nor failed, nor come to the end of a replay. The states of
    /// a game that has ended stay as they were, until [`close`](Self::close).
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Ends the game as closing its window would: every state exits, and background saves finish.
    pub fn close(&mut self) -> Result {
        self.running = false;
        let game = &mut self.runner.game;
        game.states.clear(&mut game.cx)?;
        camshaft_save::wait_for_saves();
        self.check_game_errors()
    }

    /// Gives the next frame an input event.
    pub fn send(&mut self, event: Event) -> &mut Self {
        self.runner.tick.events.push(event);
        self
    }

    /// Holds down a key, a mouse button or a button of gamepad 0.
    pub fn press(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send(Event::press(button))
    }

    /// Lets a button go.
    pub fn release(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send(Event::release(button))
    }

    /// Presses a button and lets it go before the next frame.
    pub fn tap(&mut self, button: impl Into<Button>) -> &mut Self {
        let button = button.into();
        self.press(button).release(button)
    }

    /// Puts the cursor at a place in logical pixels.
    pub fn move_cursor(&mut self, to: Vec2) -> &mut Self {
        self.send(Event::Cursor(Some(to)))
    }

    /// Moves the mouse itself, right and down.
    pub fn move_mouse(&mut self, by: Vec2) -> &mut Self {
        self.send(Event::MouseMotion(by))
    }

    /// Turns the wheel away from the player.
    pub fn scroll(&mut self, notches: f32) -> &mut Self {
        self.send(Event::Wheel(vec2(0.0, notches)))
    }

    /// Types text, without pressing keys.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.send(Event::Text(text.into()))
    }

    /// Gives the window a size in real pixels. A side of 0 minimises it.
    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        self.runner.tick.viewport.resize([width, height]);
        self
    }

    /// Sets how many real pixels make a logical one, from 0.1 to 100.
    pub fn set_scale_factor(&mut self, scale: f32) -> &mut Self {
        self.runner.tick.viewport.scale = scale.max(*SCALES.start()).min(*SCALES.end());
        self
    }

    /// Whether frames wait for loads and uploads, as they do at first. Without that, assets stream
    /// in as they do in a window, and a run no longer repeats exactly.
    pub fn set_waits_for_assets(&mut self, waits: bool) -> &mut Self {
        self.runner.game.repeatable = waits;
        self
    }

    /// Keeps background loads unfinished for the next `frames` frames, as a slow disk would. That
    /// includes those that `setup` started. `load_now` and `wait` still complete their asset.
    pub fn delay_loads(&mut self, frames: u32) -> &mut Self {
        self.load_delay_frames = frames;
        if frames > 0 {
            self.assets.suspend_loading();
        } else {
            self.assets.resume_loading();
        }
        self
    }

    /// Stops the asset, shader and background save errors whose message contains `text`, such as a
    /// file name, from failing the test. An empty `text` allows them all.
    pub fn allow_errors(&mut self, text: &str) -> &mut Self {
        self.allowed_errors.push(text.into());
        self
    }

    /// Destroys the graphics device, as a driver reset would. The loop finds out by itself.
    pub fn lose_device(&mut self) -> Result {
        self.runner.rendering.call(|stage| {
            stage.gpu()?.lose_device();
            Ok(())
        })
    }

    fn run(&mut self, frames: u32, visible: bool) -> Result {
        for _ in 0..frames {
            if !self.running {
                break;
            }
            self.running = self
                .runner
                .frame(visible)
                .inspect_err(|_| self.running = false)?;
            if self.load_delay_frames > 0 {
                self.delay_loads(self.load_delay_frames - 1);
            }
        }
        Ok(())
    }

    /// Lets the renderer catch up, so that its errors and figures are those of the last frame.
    fn settle(&mut self) -> Result {
        let (errors, stats) = self
            .runner
            .rendering
            .call(|stage| Ok((stage.gpu()?.take_errors(), stage.last_stats().clone())))?;
        self.stats = stats;
        ensure!(
            errors.is_empty(),
            "the graphics API was misused:\n{}",
            errors.join("\n")
        );
        self.check_game_errors()
    }

    /// Fails with the errors that a running game only logs. Each is reported once.
    fn check_game_errors(&mut self) -> Result {
        let mut errors = saving::take_save_errors();
        let load_errors = self.assets.take_load_errors();
        errors
            .extend((load_errors.iter()).map(|error| format!("an asset failed to load: {error}")));

        let shader_errors = self.stats.renderer.shader_errors.clone();
        let is_new = |error: &&String| !self.reported_shader_errors.contains(error);
        let new_errors = shader_errors.iter().filter(is_new);
        errors.extend(new_errors.map(|error| format!("a shader is invalid: {error}")));
        self.reported_shader_errors = shader_errors;

        errors.retain(|error| !self.allowed_errors.iter().any(|text| error.contains(text)));
        ensure!(
            errors.is_empty(),
            "{}\n(if the test expects this, call `Harness::allow_errors`)",
            errors.join("\n")
        );
        Ok(())
    }
}

impl Deref for Harness {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.runner.game.cx
    }
}

impl DerefMut for Harness {
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.runner.game.cx
    }
}
