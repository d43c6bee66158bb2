use std::{
    collections::VecDeque,
    sync::Arc,
    thread::{self, JoinHandle},
};

use parking_lot::{Condvar, Mutex};

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Queue {
    /// `None` tells a worker to exit.
    tasks: Mutex<VecDeque<Option<Task>>>,
    has_tasks: Condvar,
}

/// Runs tasks in order on a bounded number of threads, which start on demand. It is separate from
/// rayon's pool, where a long task would delay the game thread.
pub struct TaskPool {
    queue: Arc<Queue>,
    workers: Vec<JoinHandle<()>>,
    max_worker_count: usize,
}

impl TaskPool {
    pub fn new(max_worker_count: usize) -> Self {
        Self {
            queue: Arc::default(),
            workers: Vec::new(),
            max_worker_count,
        }
    }

    pub fn spawn(&mut self, task: impl FnOnce() + Send + 'static) {
        self.queue.tasks.lock().push_back(Some(Box::new(task)));
        self.queue.has_tasks.notify_one();
        if self.workers.len() < self.max_worker_count {
            let queue = self.queue.clone();
            self.workers.push(thread::spawn(move || {
                while let Some(task) = queue.wait_for_task() {
                    task();
                }
            }));
        }
    }
}

impl Queue {
    fn wait_for_task(&self) -> Option<Task> {
        let mut tasks = self.tasks.lock();
        loop {
            if let Some(task) = tasks.pop_front() {
                return task;
            }
            self.has_tasks.wait(&mut tasks);
        }
    }
}

impl Drop for TaskPool {
    /// Cancels the queued tasks and joins the running ones: a thread that is inside the driver when
    /// the process exits can crash it.
    fn drop(&mut self) {
        *self.queue.tasks.lock() = self.workers.iter().map(|_| None).collect();
        self.queue.has_tasks.notify_all();
        for worker in self.workers.drain(..) {
            worker.join().ok();
        }
    }
}
