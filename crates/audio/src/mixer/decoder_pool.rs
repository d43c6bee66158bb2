//! The threads that decode every streamed sound.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::stream::StreamDecoder;

/// Two, so that a seek far into one file does not starve the other streams.
const THREAD_COUNT: usize = 2;
/// The mixer cannot signal without risking a block, so full queues are polled. At the largest
/// step a queue lasts 21 ms.
const POLL_INTERVAL: Duration = Duration::from_millis(8);
/// A stream is decoded further once its queue has room for this many frames.
const MIN_FREE_CAPACITY: usize = 2048;

/// Its threads start with the first stream and exit when it is dropped.
#[derive(Default)]
pub struct DecoderPool {
    shared: Arc<Shared>,
    thread_count: usize,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    state_changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The streams that no thread is decoding.
    idle_streams: Vec<StreamDecoder>,
    is_closed: bool,
}

impl DecoderPool {
    pub(super) fn add_stream(&mut self, stream: StreamDecoder) {
        while self.thread_count < THREAD_COUNT {
            let shared = self.shared.clone();
            let builder = thread::Builder::new().name("sound decoder".into());
            if let Err(error) = builder.spawn(move || shared.run_worker()) {
                log::error!("cannot start a thread to decode streamed sounds: {error}");
                break;
            }
            self.thread_count += 1;
        }
        if self.thread_count > 0 {
            self.shared.state.lock().idle_streams.push(stream);
            self.shared.state_changed.notify_one();
        }
    }
}

impl Drop for DecoderPool {
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.state_changed.notify_all();
    }
}

impl Shared {
    fn run_worker(&self) {
        let mut state = self.state.lock();
        while !state.is_closed {
            if let Some(mut stream) = state.take_emptiest_stream() {
                // A codec that panics on a corrupt packet ends its own stream, not the thread.
                let push_frames = AssertUnwindSafe(|| stream.push_frames());
                if MutexGuard::unlocked(&mut state, || catch_unwind(push_frames).unwrap_or(false)) {
                    state.idle_streams.push(stream);
                }
            } else if state.idle_streams.is_empty() {
                self.state_changed.wait(&mut state);
            } else {
                self.state_changed.wait_for(&mut state, POLL_INTERVAL);
            }
        }
    }
}

impl State {
    fn take_emptiest_stream(&mut self) -> Option<StreamDecoder> {
        self.idle_streams.retain(|stream| !stream.is_abandoned());
        let capacities = (self.idle_streams.iter()).map(StreamDecoder::get_free_capacity);
        let (free_capacity, index) = capacities.zip(0..).max()?;
        (free_capacity >= MIN_FREE_CAPACITY).then(|| self.idle_streams.swap_remove(index))
    }
}
