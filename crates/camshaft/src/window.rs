use std::ops::RangeInclusive;

use camshaft_input::{Event, Key};
use camshaft_math::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// What the game is drawn on, as the system last reported it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Viewport {
    /// Never zero.
    pub pixels: [u32; 2],
    pub scale: f32,
    pub minimized: bool,
}

impl Viewport {
    pub fn new(pixels: [u32; 2], scale: f32) -> Self {
        Self {
            pixels: pixels.map(|side| side.max(1)),
            scale,
            minimized: false,
        }
    }

    /// A window with no area counts as minimised and keeps its last size, so no game divides by zero.
    pub fn resize(&mut self, pixels: [u32; 2]) {
        self.minimized = pixels.contains(&0);
        if !self.minimized {
            self.pixels = pixels;
        }
    }
}

/// A change that only the window's own thread can make.
#[derive(Debug)]
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub(crate) enum Request {
    Title(String),
    Pixels([u32; 2]),
    Fullscreen(bool),
    GrabCursor(bool),
    ShowCursor(bool),
    TextInput(Option<Vec2>),
}

/// How the window starts.
#[derive(Clone, Debug)]
pub(crate) struct WindowSettings {
    pub title: String,
    /// In logical pixels.
    pub size: [u32; 2],
    /// A size in real pixels that the game cannot change.
    pub forced_pixels: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub resizable: bool,
    pub vsync: bool,
    pub frame_cap: Option<u32>,
}

/// The game's window. Changes take effect after the frame; setting what is set already costs nothing.
#[derive(Debug)]
pub struct Window {
    settings: WindowSettings,
    offscreen: bool,
    cursor_grabbed: bool,
    cursor_visible: bool,
    text_input: Option<Vec2>,
    alt_held: bool,
    enter_held: bool,
    pub(crate) viewport: Viewport,
    pub(crate) requests: Vec<Request>,
    pub(crate) wants_picture: bool,
    pub(crate) picture: Option<crate::Picture>,
}

impl Window {
    /// Width and height in logical pixels, the unit of the canvas and the cursor. Never zero.
    pub fn size(&self) -> Vec2 {
        self.pixel_size().as_vec2() / self.viewport.scale
    }

    /// Width and height in the display's own pixels. Never zero.
    pub fn pixel_size(&self) -> UVec2 {
        self.viewport.pixels.into()
    }

    /// Real pixels to a logical one. It changes with the display that the window is on.
    pub fn scale_factor(&self) -> f32 {
        self.viewport.scale
    }

    /// Asks for a size in logical pixels. The system may give another.
    pub fn set_size(&mut self, width: u32, height: u32) {
        let scaled = |side| (side as f32 * self.viewport.scale).round() as u32;
        let pixels = [width, height].map(|side| scaled(side).clamp(1, LONGEST_SIDE));
        if self.settings.forced_pixels.is_none() && pixels != self.viewport.pixels {
            self.requests.push(Request::Pixels(pixels));
        }
    }

    /// Whether the window is minimised or has no area. The game then runs at 20 frames a second,
    /// and the GPU rests.
    pub fn is_minimized(&self) -> bool {
        self.viewport.minimized
    }

    /// Whether nobody can see it: in a headless run or a [`Harness`](crate::Harness).
    pub fn is_offscreen(&self) -> bool {
        self.offscreen
    }

    /// The text of the title bar.
    pub fn title(&self) -> &str {
        &self.settings.title
    }

    /// Changes the text of the title bar.
    pub fn set_title(&mut self, title: &str) {
        if self.settings.title != title {
            title.clone_into(&mut self.settings.title);
            self.requests.push(Request::Title(title.into()));
        }
    }

    /// Whether the window covers its display.
    pub fn is_fullscreen(&self) -> bool {
        self.settings.fullscreen
    }

    /// Covers the display with a borderless window, or goes back. Alt+Enter does the same.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        if change(&mut self.settings.fullscreen, fullscreen) {
            self.requests.push(Request::Fullscreen(fullscreen));
        }
    }

    /// Whether the cursor is grabbed.
    pub fn is_cursor_grabbed(&self) -> bool {
        self.cursor_grabbed
    }

    /// Hides the cursor and keeps it in the window, for as long as the window has the focus.
    pub fn set_cursor_grabbed(&mut self, grabbed: bool) {
        if change(&mut self.cursor_grabbed, grabbed) {
            self.requests.push(Request::GrabCursor(grabbed));
        }
    }

    /// Whether the system draws the cursor over the window, while it is not grabbed.
    pub fn is_cursor_visible(&self) -> bool {
        self.cursor_visible
    }

    /// Shows or hides the cursor, for a game that draws its own. It moves as freely as before.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        if change(&mut self.cursor_visible, visible) {
            self.requests.push(Request::ShowCursor(visible));
        }
    }

    /// Where the caret is, while the input method editor is on.
    pub fn text_input(&self) -> Option<Vec2> {
        self.text_input
    }

    /// Turns the input method editor on, with its candidates beside a caret in logical pixels, or off.
    pub fn set_text_input(&mut self, caret: Option<Vec2>) {
        if change(&mut self.text_input, caret) {
            self.requests.push(Request::TextInput(caret));
        }
    }

    /// Asks for a picture of this frame, for a screenshot or a save's thumbnail. That frame waits
    /// for the GPU, and ends with an error if the capture fails.
    pub fn request_picture(&mut self) {
        self.wants_picture = true;
    }

    /// The picture that an earlier frame asked for, once. There is none of a hidden window.
    pub fn take_picture(&mut self) -> Option<crate::Picture> {
        self.picture.take()
    }

    /// Whether frames wait for the display.
    pub fn vsync(&self) -> bool {
        self.settings.vsync
    }

    /// Makes frames wait for the display, or not.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.settings.vsync = vsync;
    }

    /// The most frames a second, if there is a limit.
    pub fn frame_cap(&self) -> Option<u32> {
        self.settings.frame_cap
    }

    /// Limits the frames a second. `None` or 0 lifts the limit.
    pub fn set_frame_cap(&mut self, cap: Option<u32>) {
        self.settings.frame_cap = cap;
    }

    pub(crate) fn new(settings: WindowSettings, viewport: Viewport, offscreen: bool) -> Self {
        Self {
            settings,
            offscreen,
            cursor_grabbed: false,
            cursor_visible: true,
            text_input: None,
            alt_held: false,
            enter_held: false,
            viewport,
            wants_picture: false,
            picture: None,
            requests: Vec::new(),
        }
    }

    /// Acts on Alt+Enter, and tells whether the event is used up.
    pub(crate) fn takes(&mut self, event: &Event) -> bool {
        match *event {
            Event::Key(Key::AltLeft | Key::AltRight, down) => self.alt_held = down,
            Event::Focus(false) => (self.alt_held, self.enter_held) = (false, false),
            Event::Key(Key::Enter | Key::NumpadEnter, down) => {
                let is_new = change(&mut self.enter_held, down);
                if down && self.alt_held {
                    self.set_fullscreen(self.is_fullscreen() ^ is_new);
                    return true;
                }
            }
            _ => {}
        }
        false
    }
}

/// Direct3D 11's largest texture.
pub(crate) const LONGEST_SIDE: u32 = 16384;

/// The scale factors that a recording or a test can give a window.
pub(crate) const SCALES: RangeInclusive<f32> = 0.1..=100.0;

/// Stores a value, and tells whether it is a different one.
fn change<T: PartialEq + Copy>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != value
}
