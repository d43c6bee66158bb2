use std::path::PathBuf;

use camshaft_assets::AssetSettings;
use camshaft_gpu::{Api, GpuSettings};

#[cfg(feature = "window")]
use crate::desktop::run as run_in_window;
use crate::{
    Context, Result, State, failure, logger, overrides,
    runner::{Runner, Setup},
    window::{LONGEST_SIDE, WindowSettings},
};

/// How a game starts. The `CAMSHAFT_*` environment variables override what is set here.
#[derive(Clone, Debug)]
#[must_use = "call `run` to start the game"]
pub struct App {
    pub(crate) window: WindowSettings,
    pub(crate) icon: Option<&'static [u8]>,
    pub(crate) gpu: GpuSettings,
    pub(crate) assets: AssetSettings,
    #[cfg(feature = "audio")]
    pub(crate) audio: camshaft_audio::AudioSettings,
    pub(crate) threaded: bool,
    pub(crate) headless: bool,
    pub(crate) frames: Option<u64>,
    pub(crate) screenshot: Option<PathBuf>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
}

impl App {
    /// A game in a resizable window of 1280 x 720, with vsync.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            window: WindowSettings {
                title: title.into(),
                size: [1280, 720],
                forced_pixels: None,
                fullscreen: false,
                resizable: true,
                vsync: true,
                frame_cap: None,
            },
            icon: None,
            gpu: GpuSettings::default(),
            assets: AssetSettings::default(),
            #[cfg(feature = "audio")]
            audio: Default::default(),
            threaded: true,
            headless: false,
            frames: None,
            screenshot: None,
            record: None,
            replay: None,
        }
    }

    /// The window's size in logical pixels.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.window.size = [width, height].map(|side| side.clamp(1, LONGEST_SIDE));
        self
    }

    /// The window's icon: the bytes of a square picture, as from `include_bytes!("icon.png")`.
    /// Without one, Windows shows the program's own icon, resource 1, if it has that.
    pub fn icon(mut self, file: &'static [u8]) -> Self {
        self.icon = Some(file);
        self
    }

    /// Whether the window starts borderless over the whole display.
    pub fn fullscreen(mut self, fullscreen: bool) -> Self {
        self.window.fullscreen = fullscreen;
        self
    }

    /// Whether the player can resize the window.
    pub fn resizable(mut self, resizable: bool) -> Self {
        self.window.resizable = resizable;
        self
    }

    /// Whether frames wait for the display.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.window.vsync = vsync;
        self
    }

    /// The most frames a second.
    pub fn frame_cap(mut self, cap: u32) -> Self {
        self.window.frame_cap = Some(cap);
        self
    }

    /// The only graphics API to try. `None`, the default, takes the first that works.
    pub fn api(mut self, api: impl Into<Option<Api>>) -> Self {
        self.gpu.api = api.into();
        self
    }

    /// Whether to use the graphics API's validation layer where it is installed. By default, it is
    /// on in development builds.
    pub fn validation(mut self, validation: bool) -> Self {
        self.gpu.validation = validation;
        self
    }

    /// Where assets come from, and whether they reload when saved.
    pub fn assets(mut self, settings: AssetSettings) -> Self {
        self.assets = settings;
        self
    }

    /// The most sounds that are mixed at once: 256 by default. Past it, the least audible give way.
    #[cfg(feature = "audio")]
    pub fn voice_limit(mut self, limit: usize) -> Self {
        self.audio.voice_limit = limit;
        self
    }

    /// Whether the game and the renderer each have a thread, as by default, or take turns on the
    /// window's.
    pub fn threaded(mut self, threaded: bool) -> Self {
        self.threaded = threaded;
        self
    }

    /// Writes the input and the length of every frame to a file.
    pub fn record(mut self, path: impl Into<PathBuf>) -> Self {
        self.record = Some(path.into());
        self
    }

    /// Takes input, frame times and the window's size from a recording, and ends when it does.
    /// The game's saves and settings go to a temporary copy of the player's.
    pub fn replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.replay = Some(path.into());
        self
    }

    /// Runs the game to its end. `setup` makes the first state, while the GPU starts.
    ///
    /// On Windows, a failure is also shown in a message box if no terminal or file would take it.
    ///
    /// A process can open its window once. Tests use a [`Harness`](crate::Harness).
    pub fn run<S: State>(
        self,
        setup: impl FnOnce(&mut Context) -> Result<S> + Send + 'static,
    ) -> Result {
        self.run_boxed(Box::new(|cx| Ok(Box::new(setup(cx)?))))
    }

    // Not generic, or the whole loop would be compiled again with each edit of a game.
    fn run_boxed(mut self, setup: Setup) -> Result {
        logger::install();
        let _watch = failure::watch_threads();
        let _saves = crate::saving::FinishSaves;
        let overridden = overrides::apply(&mut self);
        if self.headless || self.replay.is_some() {
            camshaft_save::protect_player_files();
        }
        if !self.headless {
            #[cfg(windows)]
            crate::console::prepare(&self.window.title);
            let outcome = overridden.and_then(|()| run_in_window(self, setup));
            #[cfg(windows)]
            if let Err(error) = &outcome {
                crate::console::show_failure(&format!("{error:#}"));
            }
            return outcome;
        }
        overridden?;
        let mut runner = Runner::start(self, None, setup)?;
        while runner.frame(true)? {}
        runner.finish()
    }
}

#[cfg(not(feature = "window"))]
fn run_in_window(_: App, _: Setup) -> Result {
    crate::bail!("a window needs the cargo feature `window` (CAMSHAFT_HEADLESS=1 runs without one)")
}
