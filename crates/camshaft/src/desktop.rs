//! The window thread. It answers the system and never waits for the game, so that neither can
//! freeze the other.

mod driver;
mod inbox;
mod keys;
mod os_window;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context as _;
use camshaft_gpu::WindowTarget;
use camshaft_math::vec2;
use parking_lot::Mutex;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::WindowId,
};

use self::{driver::Driver, inbox::Inbox, os_window::OsWindow};
use crate::{
    App, Result, failure,
    recording::Replay,
    runner::{Runner, Setup},
    window::Request,
};

/// X11 sends no word of minimising, so a window without the focus asks this often.
const MINIMIZED_CHECK: Duration = Duration::from_millis(250);

/// From the game to the window thread.
enum Message {
    Request(Request),
    Ended(Result),
}

pub(crate) fn run(mut app: App, setup: Setup) -> Result {
    if let Some(path) = &app.replay {
        app.window.forced_pixels = Some(Replay::open(path)?.viewport.pixels);
    }
    let mut builder = EventLoop::with_user_event();
    // Only macOS needs the main thread, and test runners do not give it.
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    let events = builder
        .build()
        .context("cannot open a window (CAMSHAFT_HEADLESS=1 runs without one)")?;
    let mut desktop = Desktop {
        waiting: Some((app, setup)),
        proxy: events.create_proxy(),
        driver: None,
        open: None,
        next_check: Instant::now(),
        outcome: Ok(()),
    };
    events
        .run_app(&mut desktop)
        .context("the window system failed")?;
    desktop.outcome
}

struct Desktop {
    waiting: Option<(App, Setup)>,
    proxy: EventLoopProxy<Message>,
    /// The game, if it has no thread of its own.
    driver: Option<Driver>,
    open: Option<(OsWindow, Arc<Mutex<Inbox>>)>,
    next_check: Instant,
    outcome: Result,
}

impl Desktop {
    fn start(&mut self, events: &ActiveEventLoop, app: App, setup: Setup) -> Result {
        let window = OsWindow::open(events, &app.window, app.icon)?;
        let viewport = window.viewport();
        let target = WindowTarget::new(window.window.clone(), viewport.pixels)?;
        let inbox = Arc::new(Mutex::new(Inbox::new(viewport)));
        self.open = Some((window, inbox.clone()));

        let (threaded, proxy) = (app.threaded, self.proxy.clone());
        let start = move || -> Result<Driver> {
            let runner = Runner::start(app, Some((target, viewport)), setup)?;
            Ok(Driver::new(runner, inbox, proxy))
        };
        if threaded {
            let proxy = self.proxy.clone();
            failure::spawn("game", move || {
                _ = proxy.send_event(Message::Ended(failure::catch(|| start()?.run())));
            })?;
        } else {
            self.driver = Some(failure::catch(start)?);
        }
        Ok(())
    }

    fn end(&mut self, events: &ActiveEventLoop, outcome: Result) {
        self.outcome = outcome;
        self.driver = None;
        self.open = None;
        events.exit();
    }

    fn run_frame_if_due(&mut self, events: &ActiveEventLoop) {
        let Some(mut driver) = self.driver.take_if(|driver| driver.due <= Instant::now()) else {
            return;
        };
        let after = failure::catch(|| match driver.frame()? {
            true => Ok(Some(driver)),
            false => driver.finish().map(|()| None),
        });
        match after {
            Ok(Some(driver)) => self.driver = Some(driver),
            ended => self.end(events, ended.map(drop)),
        }
    }

    /// Gives the time of the next check, if one is needed.
    fn check_minimized(&mut self) -> Option<Instant> {
        let (window, inbox) = self.open.as_ref()?;
        if self.next_check <= Instant::now() {
            let minimized = window.is_minimized();
            inbox.lock().viewport.minimized = minimized;
            self.next_check = Instant::now() + MINIMIZED_CHECK;
        }
        (!window.focused || inbox.lock().viewport.minimized).then_some(self.next_check)
    }
}

impl ApplicationHandler<Message> for Desktop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some((app, setup)) = self.waiting.take()
            && let Err(error) = self.start(events, app, setup)
        {
            self.end(events, Err(error));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, inbox)) = &mut self.open else {
            return;
        };
        match event {
            WindowEvent::Focused(focused) => {
                window.focused = focused;
                window.hold_cursor();
                self.next_check = Instant::now();
            }
            // The click that gave the focus can hold the cursor past the grab above.
            WindowEvent::CursorEntered { .. } => window.hold_cursor(),
            _ => {}
        }
        inbox.lock().receive(event);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some((_, inbox)), DeviceEvent::MouseMotion { delta: (x, y) }) = (&self.open, event)
        {
            inbox.lock().move_mouse(vec2(x as f32, y as f32));
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        match message {
            Message::Request(request) => {
                if let Some((window, inbox)) = &mut self.open
                    && let Some(pixels) = window.apply(request)
                {
                    inbox.lock().viewport.resize(pixels);
                }
            }
            Message::Ended(outcome) => self.end(events, outcome),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.run_frame_if_due(events);
        let due = self.driver.as_ref().map(|driver| driver.due);
        let wake = due.into_iter().chain(self.check_minimized()).min();
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
