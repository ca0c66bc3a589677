//! A pool of threads for the engine's jobs.

use std::collections::VecDeque;

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::engine::jobs::{Done, Job};
use crate::sys::time::Instant;

/// How long closing waits for a worker that is stuck on a disk.
const CLOSING: Duration = Duration::from_secs(1);

/// A result, with its job's number and whether it is that job's last.
type Report = (u64, bool, Done);

struct Backlog {
    /// By urgency.
    queues: [VecDeque<(u64, Job)>; 3],
    /// How many more jobs may run of each urgency and the later ones together. Each leaves one
    /// more worker free than the one before, so slow jobs hold up only their own kind and later ones.
    room: [usize; 3],
    is_closed: bool,
}

impl Backlog {
    fn take(&mut self) -> Option<(usize, u64, Job)> {
        let class = (0..3)
            .take_while(|&class| self.room[class] > 0)
            .find(|&class| !self.queues[class].is_empty())?;
        self.room[..=class].iter_mut().for_each(|room| *room -= 1);
        self.queues[class]
            .pop_front()
            .map(|(number, job)| (class, number, job))
    }
}

struct Shared {
    backlog: Mutex<Backlog>,
    changed: Condvar,
    patience: Option<Duration>,
}

impl Shared {
    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        crate::sys::lock::lock(&self.backlog)
    }
}

pub(super) struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    reports: Receiver<Report>,
    arrived: Vec<Report>,
    submitted: u64,
    /// Jobs whose last result has not been taken.
    outstanding: usize,
}

impl Workers {
    /// With no threads, jobs run as they are submitted. `on_result` is called on the workers. A job
    /// that takes longer than `patience` hands over a result to go on with.
    pub fn new(
        count: usize,
        patience: Option<Duration>,
        on_result: impl Fn() + Clone + Send + 'static,
    ) -> Self {
        let backlog = Backlog {
            queues: Default::default(),
            room: [0, 1, 2].map(|kept_free| count.saturating_sub(kept_free).max(1)),
            is_closed: false,
        };
        let shared = Arc::new(Shared {
            backlog: Mutex::new(backlog),
            changed: Condvar::new(),
            patience,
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

    pub fn submit(&mut self, job: Job) {
        self.dispatch(job, self.threads.is_empty());
    }

    /// For a short job that the caller would wait for anyway: waking a thread costs more.
    pub fn run_here(&mut self, job: Job) {
        self.dispatch(job, true);
    }

    fn dispatch(&mut self, job: Job, is_here: bool) {
        (self.submitted, self.outstanding) = (self.submitted + 1, self.outstanding + 1);
        if is_here {
            return self
                .arrived
                .push((self.submitted, true, run(job, None, &drop)));
        }
        self.shared.backlog().queues[job.urgency() as usize].push_back((self.submitted, job));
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
    pub fn take_results(&mut self) -> Vec<Done> {
        if self.outstanding == 0 {
            return Vec::new();
        }
        self.arrived.extend(self.reports.try_iter());
        self.arrived.sort_by_key(|report| report.0);
        self.outstanding -= self.arrived.iter().filter(|report| report.1).count();
        self.arrived.drain(..).map(|report| report.2).collect()
    }
}

/// After `patience`, `early` gets what the job has to go on with.
fn run(job: Job, patience: Option<Duration>, early: &dyn Fn(Done)) -> Done {
    let (mut task, deadline) = (job.start(), patience.map(|time| Instant::now() + time));
    loop {
        if let Some(done) = task.step() {
            return done;
        }
        if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            task.take_stand_in().into_iter().for_each(early);
        }
    }
}

fn work(shared: &Shared, reports: &Sender<Report>, on_result: &dyn Fn()) {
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
        let done = run(job, shared.patience, &|early| {
            report((number, false, early))
        });
        report((number, true, done));
        backlog = shared.backlog();
        backlog.room[..=class]
            .iter_mut()
            .for_each(|room| *room += 1);
        // This worker may take another class's job than the one that it made room for.
        shared.changed.notify_one();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.backlog().is_closed = true;
        self.shared.changed.notify_all();
        let since = Instant::now();
        for thread in self.threads.drain(..) {
            while !thread.is_finished() && since.elapsed() < CLOSING {
                thread::sleep(Duration::from_micros(200));
            }
            if thread.is_finished() {
                let _ = thread.join();
            }
        }
    }
}
