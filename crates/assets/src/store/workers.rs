//! The threads that run loaders. A job may wait for other jobs, to any depth, without deadlock.

use std::{
    cell::Cell,
    collections::VecDeque,
    mem,
    sync::{Arc, Barrier, LazyLock},
    thread::{self, ThreadId},
    time::Duration,
};

use foldhash::HashMap;
use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK_SIZE: usize = 16 << 20;
/// The number of jobs that may nest on one stack. The next one gets a new thread.
const MAX_NESTING_DEPTH: u32 = 16;
/// How long a job that another thread waits for stays queued before it gets a new thread. Every
/// worker may be blocked on the thread that waits.
const QUEUE_TIMEOUT: Duration = Duration::from_millis(50);

static QUEUE: Mutex<VecDeque<Arc<Job>>> = Mutex::new(VecDeque::new());
static JOB_QUEUED: Condvar = Condvar::new();
/// The job that each blocked thread waits for.
static AWAITED_JOBS: LazyLock<Mutex<HashMap<ThreadId, Arc<Job>>>> = LazyLock::new(Mutex::default);

thread_local! {
    /// The number of jobs on this thread's stack, or `None` if it is not a loader thread.
    static NESTING_DEPTH: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Separate from rayon's global pool, so that a loader's parallel work never delays a frame's.
///
/// Jobs are not rayon tasks: a thread inside `join` would steal one, and deadlock if the stolen job
/// waited for the job below it on the stack.
static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    // The game and render threads keep a core each.
    let worker_count = core_count.saturating_sub(2).max(2);
    let workers = create_pool("asset loader", worker_count);
    let dispatcher = create_pool("asset dispatcher", 1);
    let started = Barrier::new(worker_count);
    workers.spawn_broadcast(move |_| {
        NESTING_DEPTH.set(Some(0));
        started.wait();
        loop {
            let job = QUEUE.lock().pop_front();
            // While it waits for another pool, a worker runs the parallel work of other jobs.
            job.unwrap_or_else(|| dispatcher.install(wait_for_queued_job))
                .run();
        }
    });
    workers
});

fn create_pool(name: &'static str, thread_count: usize) -> ThreadPool {
    ThreadPoolBuilder::new()
        .num_threads(thread_count)
        .thread_name(move |index| format!("{name} {index}"))
        .stack_size(STACK_SIZE)
        .build()
        .expect("the system can start threads")
}

fn wait_for_queued_job() -> Arc<Job> {
    let mut queue = QUEUE.lock();
    loop {
        if let Some(job) = queue.pop_front() {
            return job;
        }
        JOB_QUEUED.wait(&mut queue);
    }
}

/// Runs `work`, which must not panic, on a loader thread.
pub fn spawn_background_job(work: impl FnOnce() + Send + 'static) {
    Job::spawn(work);
}

/// Returns true if the current thread runs jobs.
pub(super) fn is_loader_thread() -> bool {
    NESTING_DEPTH.get().is_some()
}

/// Work that runs once, on the first thread that claims it.
pub(crate) struct Job {
    state: Mutex<JobState>,
    finished: Condvar,
}

enum JobState {
    Queued(Box<dyn FnOnce() + Send>),
    Running(ThreadId),
    Finished,
}

/// The job cannot finish until the thread that would wait for it continues.
pub(super) struct CircularWait;

impl Job {
    /// Queues `work`, which must not panic.
    pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> Arc<Self> {
        let job = Arc::new(Self {
            state: Mutex::new(JobState::Queued(Box::new(work))),
            finished: Condvar::new(),
        });
        LazyLock::force(&WORKERS);
        QUEUE.lock().push_back(job.clone());
        JOB_QUEUED.notify_one();
        job
    }

    /// Does nothing if another thread has claimed the job.
    fn run(&self) {
        let mut state = self.state.lock();
        let work = match mem::replace(&mut *state, JobState::Running(thread::current().id())) {
            JobState::Queued(work) => work,
            claimed => return *state = claimed,
        };
        drop(state);
        let depth = NESTING_DEPTH.get().unwrap_or(0);
        NESTING_DEPTH.set(Some(depth + 1));
        work();
        NESTING_DEPTH.set(Some(depth));
        *self.state.lock() = JobState::Finished;
        self.finished.notify_all();
    }

    /// Blocks until the job has finished. A job that is still queued runs ahead of the others.
    pub(super) fn wait(self: &Arc<Self>) -> Result<(), CircularWait> {
        let mut timeout = Duration::ZERO;
        match NESTING_DEPTH.get() {
            Some(depth) if depth < MAX_NESTING_DEPTH => self.run(),
            Some(_) => {}
            None => {
                QUEUE.lock().push_front(self.clone());
                JOB_QUEUED.notify_one();
                timeout = QUEUE_TIMEOUT;
            }
        }
        let thread_id = thread::current().id();
        self.register_waiter(thread_id)?;
        let is_pending = |state: &mut JobState| !matches!(state, JobState::Finished);
        let mut state = self.state.lock();
        (self.finished).wait_while_for(&mut state, is_pending, timeout);
        if matches!(*state, JobState::Queued(_)) {
            let job = self.clone();
            let builder = thread::Builder::new().name("asset loader".into());
            (builder.stack_size(STACK_SIZE).spawn(move || job.run()))
                .expect("the system can start threads");
        }
        self.finished.wait_while(&mut state, is_pending);
        drop(state);
        AWAITED_JOBS.lock().remove(&thread_id);
        Ok(())
    }

    /// Records that `waiter` blocks on this job, unless the job is blocked on `waiter`.
    fn register_waiter(self: &Arc<Self>, waiter: ThreadId) -> Result<(), CircularWait> {
        let mut awaited_jobs = AWAITED_JOBS.lock();
        let mut next_job = Some(self);
        while let Some(job) = next_job
            && let JobState::Running(runner) = *job.state.lock()
        {
            if runner == waiter {
                return Err(CircularWait);
            }
            next_job = awaited_jobs.get(&runner);
        }
        awaited_jobs.insert(waiter, self.clone());
        Ok(())
    }
}
