//! Turns a panic on an engine thread into an error, and ends a game that a dead worker has blocked.

use std::{
    cell::Cell,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    sync::{
        Once,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::anyhow;

use crate::Result;

/// How long a game may go without starting a frame, after a thread that panicked has ended.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);

static WATCHING: AtomicBool = AtomicBool::new(false);
static FRAME_COUNT: AtomicU64 = AtomicU64::new(0);
/// The frame count that the latest watchdog waits on.
static WATCHED_FRAME_COUNT: AtomicU64 = AtomicU64::new(u64::MAX);

thread_local! {
    static LAST_PANIC: LastPanic = const { LastPanic(Cell::new(None)) };
}

/// The message of a thread's latest panic. Neither the panic hook nor the end of the thread shows
/// whether a panic was caught, so it is fatal only if the game then stalls.
struct LastPanic(Cell<Option<String>>);

impl Drop for LastPanic {
    fn drop(&mut self) {
        let frame_count = FRAME_COUNT.load(Ordering::Relaxed);
        if let Some(message) = self.0.take()
            && WATCHING.load(Ordering::Relaxed)
            // Set-up may take any time.
            && frame_count > 0
            && WATCHED_FRAME_COUNT.swap(frame_count, Ordering::Relaxed) != frame_count
        {
            // Waiting on this thread would block whoever joins it.
            _ = thread::Builder::new().spawn(move || exit_if_stalled(frame_count, &message));
        }
    }
}

/// Shows that the game is not blocked. The loop calls it in each frame.
pub(crate) fn record_progress() {
    FRAME_COUNT.fetch_add(1, Ordering::Relaxed);
}

fn exit_if_stalled(frame_count: u64, panic_message: &str) {
    const POLL_COUNT: u32 = 100;
    for _ in 0..POLL_COUNT {
        thread::sleep(STALL_TIMEOUT / POLL_COUNT);
        if FRAME_COUNT.load(Ordering::Relaxed) != frame_count || !WATCHING.load(Ordering::Relaxed) {
            return;
        }
    }
    let message = format!("no frame started for {STALL_TIMEOUT:?} after a thread {panic_message}");
    _ = writeln!(io::stderr(), "Error: {message}");
    #[cfg(windows)]
    if crate::console::needs_box() {
        crate::console::show_failure(&message);
    }
    exit_now(101);
}

/// The C library's `exit` would tear the graphics driver down under the render thread, and crash.
#[cfg(unix)]
#[allow(unsafe_code, reason = "std has no `_exit`")]
fn exit_now(code: i32) -> ! {
    // SAFETY: this is the signature that POSIX gives, and the call has no conditions.
    unsafe extern "C" {
        safe fn _exit(code: i32) -> !;
    }
    _exit(code)
}

/// Windows stops the other threads first.
#[cfg(not(unix))]
fn exit_now(code: i32) -> ! {
    std::process::exit(code)
}

/// While it lives, a thread of the game's own that panics, ends and leaves the game blocked ends the
/// process.
pub(crate) struct Watch;

pub(crate) fn watch_threads() -> Watch {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            print(info);
            _ = LAST_PANIC.try_with(|last| last.0.set(Some(info.to_string())));
        }));
    });
    WATCHING.store(true, Ordering::Relaxed);
    Watch
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHING.store(false, Ordering::Relaxed);
    }
}

/// Runs the work of one of the engine's threads, and turns its panic into an error to pass on.
pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    LAST_PANIC.with(|last| last.0.set(None));
    outcome.unwrap_or_else(|payload| {
        let message = camshaft_assets::panic_message(&*payload);
        let thread = thread::current();
        Err(anyhow!(
            "the {} thread panicked: {message}",
            thread.name().unwrap_or("calling")
        ))
    })
}

/// Starts one of the engine's threads, with the stack that a main thread has on Linux.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<thread::JoinHandle<T>> {
    Ok(thread::Builder::new()
        .name(name.into())
        .stack_size(8 << 20)
        .spawn(work)?)
}
