//! A pool of threads for whatever reads files or decodes. It knows nothing of the jobs but their
//! order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::sys::contain::contain;
use crate::sys::log;

/// How long closing waits for a worker that is stuck on a disk.
const PATIENCE: Duration = Duration::from_secs(1);

/// Each class leaves one more worker free than the one before, so slow jobs hold up only their own
/// kind and later ones.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    /// A sound that plays would suffer.
    Playing,
    /// A sound waits to begin.
    Starting,
    Loading,
}

pub(crate) trait Job: Send + 'static {
    type Done: Send + 'static;

    fn class(&self) -> Class;

    /// The result to give if `run` panics.
    fn failure(&self) -> Self::Done;

    /// `early` hands over a result before the last.
    fn run(self, early: &mut dyn FnMut(Self::Done)) -> Self::Done;
}

/// A result, with its job's number and whether it is that job's last.
type Report<J> = (u64, bool, <J as Job>::Done);

struct Backlog<J> {
    /// By class.
    queues: [VecDeque<(u64, J)>; 3],
    /// How many more jobs may run of each class and the later ones together.
    room: [usize; 3],
    is_closed: bool,
}

impl<J> Backlog<J> {
    fn take(&mut self) -> Option<(usize, u64, J)> {
        let class = (0..3)
            .take_while(|&class| self.room[class] > 0)
            .find(|&class| !self.queues[class].is_empty())?;
        self.room[..=class].iter_mut().for_each(|room| *room -= 1);
        self.queues[class]
            .pop_front()
            .map(|(number, job)| (class, number, job))
    }
}

struct Shared<J> {
    backlog: Mutex<Backlog<J>>,
    changed: Condvar,
}

impl<J> Shared<J> {
    fn backlog(&self) -> MutexGuard<'_, Backlog<J>> {
        crate::sys::lock::lock(&self.backlog)
    }
}

pub(crate) struct Workers<J: Job> {
    shared: Arc<Shared<J>>,
    threads: Vec<JoinHandle<()>>,
    reports: Receiver<Report<J>>,
    arrived: Vec<Report<J>>,
    submitted: u64,
    /// Jobs whose last result has not been taken.
    outstanding: usize,
}

impl<J: Job> Workers<J> {
    /// With no threads, jobs run as they are submitted. `on_result` is called on the workers.
    pub fn new(count: usize, on_result: impl Fn() + Clone + Send + 'static) -> Self {
        let backlog = Backlog {
            queues: Default::default(),
            room: [0, 1, 2].map(|kept_free| count.saturating_sub(kept_free).max(1)),
            is_closed: false,
        };
        let shared = Arc::new(Shared {
            backlog: Mutex::new(backlog),
            changed: Condvar::new(),
        });
        let (sender, reports) = mpsc::channel();
        let threads = (0..count).map_while(|_| {
            let (shared, sender, on_result) = (shared.clone(), sender.clone(), on_result.clone());
            let builder = thread::Builder::new().name("tagtone-worker".into());
            builder
                .spawn(move || work(&shared, &sender, &on_result))
                .ok()
        });
        Self {
            threads: threads.collect(),
            shared,
            reports,
            arrived: Vec::new(),
            submitted: 0,
            outstanding: 0,
        }
    }

    pub fn submit(&mut self, job: J) {
        self.dispatch(job, self.threads.is_empty());
    }

    /// For a short job that the caller would wait for anyway: waking a thread costs more.
    pub fn run_here(&mut self, job: J) {
        self.dispatch(job, true);
    }

    fn dispatch(&mut self, job: J, is_here: bool) {
        (self.submitted, self.outstanding) = (self.submitted + 1, self.outstanding + 1);
        if is_here {
            return self
                .arrived
                .push((self.submitted, true, run(job, &mut drop)));
        }
        self.shared.backlog().queues[job.class() as usize].push_back((self.submitted, job));
        self.shared.changed.notify_one();
    }

    /// Whether results are here to be taken, with no worker having said so.
    pub fn has_results(&self) -> bool {
        !self.arrived.is_empty()
    }

    /// Blocks until every job is done. Returns whether there was any.
    pub fn wait(&mut self) -> bool {
        let mut running = self.outstanding - self.arrived.iter().filter(|report| report.1).count();
        while running > 0 {
            let Ok(report) = self.reports.recv() else {
                return false;
            };
            running -= usize::from(report.1);
            self.arrived.push(report);
        }
        self.outstanding > 0
    }

    /// The results so far, in the order in which their jobs were submitted.
    pub fn take_results(&mut self) -> Vec<J::Done> {
        if self.outstanding == 0 {
            return Vec::new();
        }
        self.arrived.extend(self.reports.try_iter());
        self.arrived.sort_by_key(|report| report.0);
        self.outstanding -= self.arrived.iter().filter(|report| report.1).count();
        self.arrived.drain(..).map(|report| report.2).collect()
    }
}

fn run<J: Job>(job: J, early: &mut dyn FnMut(J::Done)) -> J::Done {
    // Rays that panic would do so many times a second.
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    let failure = job.failure();
    contain(|| job.run(early)).unwrap_or_else(|panic| {
        if !HAS_WARNED.swap(true, Ordering::Relaxed) {
            log::warn(format_args!(
                "a worker panicked, and all else plays on: {panic}"
            ));
        }
        failure
    })
}

fn work<J: Job>(shared: &Shared<J>, reports: &Sender<Report<J>>, on_result: &dyn Fn()) {
    let report = |report| {
        // Nobody listens once the engine has closed.
        let _ = reports.send(report);
        on_result();
    };
    let mut backlog = shared.backlog();
    while !backlog.is_closed {
        let Some((class, number, job)) = backlog.take() else {
            backlog = shared
                .changed
                .wait(backlog)
                .unwrap_or_else(PoisonError::into_inner);
            continue;
        };

        drop(backlog);
        let done = run(job, &mut |early| report((number, false, early)));
        report((number, true, done));
        backlog = shared.backlog();
        backlog.room[..=class]
            .iter_mut()
            .for_each(|room| *room += 1);
        // This worker may take another class's job than the one that it made room for.
        shared.changed.notify_one();
    }
}

impl<J: Job> Drop for Workers<J> {
    fn drop(&mut self) {
        self.shared.backlog().is_closed = true;
        self.shared.changed.notify_all();
        let since = Instant::now();
        for thread in self.threads.drain(..) {
            while !thread.is_finished() && since.elapsed() < PATIENCE {
                thread::sleep(Duration::from_micros(200));
            }
            if thread.is_finished() {
                let _ = thread.join();
            }
        }
    }
}
