//! Joins the game stage to the render stage. Windowed games, headless games and tests all run this.

use std::{fs, mem, path::PathBuf, time::Instant};

use anyhow::{Context as _, ensure};
use camshaft_gpu::{Gpu, WindowTarget};

use crate::{
    App, Context, Picture, Result, State, Window, failure,
    game::{Game, Tick},
    recording::{Recorder, Replay},
    rendering::{Job, Rendering, Stage},
    saving,
    time::SIXTIETH,
    window::{Request, Viewport},
};

pub(crate) struct Runner {
    pub game: Game,
    pub rendering: Rendering,
    /// What the next frame is given, unless it is replayed.
    pub tick: Tick,
    job: Option<Box<Job>>,
    offscreen: bool,
    recorder: Option<Recorder>,
    replay: Option<Replay>,
    frames: Option<u64>,
    screenshot: Option<PathBuf>,
}

/// Makes a game's first state, on whichever thread runs the game.
pub(crate) type Setup = Box<dyn FnOnce(&mut Context) -> Result<Box<dyn State>> + Send>;
/// The same, on this thread.
pub(crate) type LocalSetup<'a> = dyn FnOnce(&mut Context) -> Result<Box<dyn State>> + 'a;

impl Runner {
    pub fn start(
        mut app: App,
        window: Option<(WindowTarget, Viewport)>,
        setup: Box<LocalSetup<'_>>,
    ) -> Result<Self> {
        // A span panics unless the client has started.
        #[cfg(feature = "tracy")]
        tracy_client::Client::start();
        let offscreen = window.is_none();
        let (target, viewport) = window.unzip();
        let replay = app.replay.as_deref().map(Replay::open).transpose()?;
        let viewport = (replay.as_ref().map(|replay| replay.viewport).or(viewport)).unwrap_or(
            Viewport::new(app.window.forced_pixels.unwrap_or(app.window.size), 1.0),
        );
        if let (Some(record), Some(replay)) = (&app.record, &app.replay) {
            let same = fs::canonicalize(record).ok() == Some(fs::canonicalize(replay)?);
            ensure!(
                !same,
                "cannot record to {} while replaying it",
                record.display()
            );
        }

        app.gpu.vsync = app.window.vsync;
        let rendering = Rendering::start(app.gpu, target, app.threaded)?;

        let recorder = app
            .record
            .map(|path| Recorder::create(&path, viewport))
            .transpose()?;
        let repeatable = offscreen || replay.is_some() || recorder.is_some();
        app.assets.hot_reload &= !repeatable;
        let cx = Context::new(
            Window::new(app.window, viewport, offscreen),
            app.assets,
            #[cfg(feature = "audio")]
            camshaft_audio::AudioSettings {
                offline: offscreen,
                ..app.audio
            },
        );
        let mut runner = Self {
            game: Game::start(cx, repeatable, setup)?,
            rendering,
            tick: Tick {
                elapsed: SIXTIETH,
                viewport,
                events: Vec::new(),
            },
            job: None,
            offscreen,
            recorder,
            replay,
            frames: app.frames,
            screenshot: app.screenshot,
        };
        runner.wait_for_renderer()?;
        Ok(runner)
    }

    /// Waits until the next frame can start, and takes in the renderer's report.
    pub fn wait_for_renderer(&mut self) -> Result {
        self.job = Some(self.take_job()?);
        Ok(())
    }

    /// Runs one frame, and tells whether the game goes on. Only a `visible` one is drawn.
    pub fn frame(&mut self, visible: bool) -> Result<bool> {
        self.wait_for_renderer()?;
        let start = Instant::now();
        failure::record_progress();
        if self.offscreen {
            self.stand_in_for_window();
        }
        // A real window is drawn at its own size, whatever a replay tells the game.
        let real = (!self.offscreen).then_some(self.tick.viewport);
        if let Some(replay) = &mut self.replay
            && !replay.read(&mut self.tick)?
        {
            return Ok(false);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.write(&self.tick)?;
        }
        let mut job = self.take_job()?;
        self.game.update(&mut self.tick)?;
        self.game.draw(&mut job)?;
        self.game.cx.time.end_frame();
        let target = real.unwrap_or(self.tick.viewport);
        job.size = target.pixels;
        job.visible &= visible && !target.minimized;
        job.stats.update_time = start.elapsed();
        self.rendering.submit(job)?;
        if mem::take(&mut self.game.cx.window.wants_picture) && !target.minimized {
            let picture = self.picture().context("cannot capture the screenshot")?;
            self.game.cx.window.picture = Some(picture);
        }
        Ok(self.game.states.is_running() && self.frames != Some(self.game.cx.time.frame()))
    }

    /// The last frame.
    pub fn picture(&mut self) -> Result<Picture> {
        ensure!(
            self.game.cx.time.frame() > 0,
            "no frame has run yet, so there is no picture"
        );
        let capture = |stage: &mut Stage| match stage.picture() {
            // The device was lost during the read-back, and a second call replaces it.
            Err(_) if stage.gpu().is_ok_and(Gpu::is_lost) => stage.picture(),
            result => result,
        };
        if let Some(picture) = self.rendering.call(capture)? {
            return Ok(picture);
        }
        // The device was lost, and the frame with it.
        let mut job = self.take_job()?;
        self.game.draw(&mut job)?;
        job.size = self.tick.viewport.pixels;
        self.rendering.submit(job)?;
        self.rendering
            .call(Stage::picture)?
            .context("the window is minimised, so there is no picture")
    }

    /// Ends a game that met no error.
    pub fn finish(mut self) -> Result {
        let saved = self
            .screenshot
            .take()
            .map_or(Ok(()), |path| self.picture()?.save(path));
        // States exit even if the screenshot failed, since that is where games save.
        self.game.states.clear(&mut self.game.cx)?;
        saving::finish_background_saves()?;
        saved.and(self.rendering.stop())
    }

    fn take_job(&mut self) -> Result<Box<Job>> {
        let mut job = match self.job.take() {
            Some(job) => job,
            None => {
                let mut job = self.rendering.free_job()?;
                mem::swap(&mut self.game.cx.stats, &mut job.stats);
                job
            }
        };
        if job.new_gpu.is_some() {
            self.game.cx.gpu = job.new_gpu.take();
        }
        if self.rendering.take_device_replaced() {
            self.game.resend_all();
        }
        Ok(job)
    }

    fn stand_in_for_window(&mut self) {
        for request in self.game.cx.window.requests.drain(..) {
            if let Request::Pixels(pixels) = request {
                self.tick.viewport.resize(pixels);
            }
        }
    }
}
