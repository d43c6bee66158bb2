//! Saves that run on one worker thread, in the order in which they were requested.

use std::{
    collections::{BTreeMap, VecDeque},
    io, mem,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use crate::{Error, ErrorKind, Result};

struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    submitted_count: u64,
    finished_count: u64,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    jobs: VecDeque::new(),
    submitted_count: 0,
    finished_count: 0,
});
static JOB_FINISHED: Condvar = Condvar::new();

/// The failed saves that no later save of their file has superseded.
static FAILED_OUTCOMES: Mutex<Vec<Weak<Outcome>>> = Mutex::new(Vec::new());

/// For each file, the failure of its latest save that no [`PendingSave::wait`] has returned.
type UnhandledErrors = Arc<Mutex<BTreeMap<PathBuf, Error>>>;

thread_local! {
    static UNHANDLED_ERRORS: UnhandledErrors = UnhandledErrors::default();
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_until_finished(count: u64) {
    drop(JOB_FINISHED.wait_while(lock(&QUEUE), |queue| queue.finished_count < count));
}

/// Waits for every background save that this process has started.
///
/// Dropping a [`Saves`](crate::Saves) does so too. Call it before [`std::process::exit`].
pub fn wait_for_saves() {
    let count = lock(&QUEUE).submitted_count;
    wait_until_finished(count);
}

/// Takes the errors of the finished background saves that this thread started, and whose
/// [`PendingSave`] it dropped. A later successful save of the same slot clears its error.
pub fn take_background_errors() -> Vec<Error> {
    UNHANDLED_ERRORS.with(|errors| mem::take(&mut *lock(errors)).into_values().collect())
}

/// Forgets the unhandled error of an earlier save of `path`, which has been saved since.
pub(crate) fn clear_background_error(path: &Path) {
    supersede_failures(path);
    let _ = UNHANDLED_ERRORS.try_with(|errors| lock(errors).remove(path));
}

/// Stops the failed saves of `path` whose [`PendingSave`] is still held from reporting on drop.
fn supersede_failures(path: &Path) {
    lock(&FAILED_OUTCOMES).retain(|outcome| {
        outcome.upgrade().is_some_and(|outcome| {
            let is_superseded = outcome.path == path;
            outcome
                .is_superseded
                .store(is_superseded, Ordering::Relaxed);
            !is_superseded
        })
    });
}

/// Runs jobs until the queue is empty. Exactly one thread does so while any job is unfinished.
fn run_jobs() {
    let mut queue = lock(&QUEUE);
    while let Some(job) = queue.jobs.pop_front() {
        drop(queue);
        job();
        queue = lock(&QUEUE);
        queue.finished_count += 1;
        JOB_FINISHED.notify_all();
    }
}

/// The result of one save, shared by its job and its [`PendingSave`].
#[derive(Debug)]
struct Outcome {
    path: PathBuf,
    error: Mutex<Option<Error>>,
    is_superseded: AtomicBool,
    unhandled_errors: UnhandledErrors,
}

impl Drop for Outcome {
    fn drop(&mut self) {
        if let Some(error) = lock(&self.error).take()
            && !*self.is_superseded.get_mut()
        {
            lock(&self.unhandled_errors).insert(self.path.clone(), error);
        }
    }
}

/// A save that is being written. It carries on if this is dropped, and a failure then goes to
/// [`take_background_errors`]. A failure is always logged.
#[derive(Debug)]
pub struct PendingSave {
    /// The save is finished when this many jobs are.
    sequence_number: u64,
    outcome: Arc<Outcome>,
}

impl PendingSave {
    pub(crate) fn start(path: PathBuf, save: impl FnOnce() -> Result + Send + 'static) -> Self {
        let outcome = Arc::new(Outcome {
            path,
            error: Mutex::default(),
            is_superseded: AtomicBool::new(false),
            unhandled_errors: UNHANDLED_ERRORS.try_with(Arc::clone).unwrap_or_default(),
        });
        let shared = outcome.clone();
        let job = move || {
            let result = panic::catch_unwind(AssertUnwindSafe(save)).unwrap_or_else(|_| {
                let cause = io::Error::other("serialising the save panicked");
                Err(ErrorKind::Io(cause).at(&shared.path))
            });
            supersede_failures(&shared.path);
            match result {
                Ok(()) => drop(lock(&shared.unhandled_errors).remove(&shared.path)),
                Err(error) => {
                    log::error!("{error}");
                    *lock(&shared.error) = Some(error);
                    lock(&FAILED_OUTCOMES).push(Arc::downgrade(&shared));
                }
            }
        };

        let mut queue = lock(&QUEUE);
        let is_idle = queue.finished_count == queue.submitted_count;
        queue.jobs.push_back(Box::new(job));
        queue.submitted_count += 1;
        let sequence_number = queue.submitted_count;
        drop(queue);
        if is_idle
            && (thread::Builder::new()
                .name("save writer".into())
                .spawn(run_jobs))
            .is_err()
        {
            // A stalled frame is better than a lost save.
            run_jobs();
        }
        Self {
            sequence_number,
            outcome,
        }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        lock(&QUEUE).finished_count >= self.sequence_number
    }

    /// Waits until the save is on the disk or has failed.
    pub fn wait(self) -> Result {
        wait_until_finished(self.sequence_number);
        lock(&self.outcome.error).take().map_or(Ok(()), Err)
    }
}
