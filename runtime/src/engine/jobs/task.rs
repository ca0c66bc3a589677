//! A job that has begun, which its host takes on slice by slice. On any thread.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::Done;
use crate::sys::contain::{abandon, contain};
use crate::sys::lock::lock;
use crate::sys::{log, slices};

/// Where a job leaves a result to go on with.
#[derive(Clone, Default)]
pub(super) struct StandIn(Arc<Mutex<Option<Done>>>);

impl StandIn {
    pub fn set(&self, done: Done) {
        *lock(&self.0) = Some(done);
    }
}

pub(crate) struct Task {
    work: Option<Pin<Box<dyn Future<Output = Done> + Send>>>,
    /// The result if a slice panics.
    failure: Option<Done>,
    stand_in: StandIn,
}

impl Task {
    pub(super) fn new<W>(failure: Done, work: impl FnOnce(StandIn) -> W) -> Self
    where
        W: Future<Output = Done> + Send + 'static,
    {
        let stand_in = StandIn::default();
        Self {
            work: Some(Box::pin(work(stand_in.clone()))),
            failure: Some(failure),
            stand_in,
        }
    }

    /// Does one slice. Once that has given the result, it is not to be called again.
    pub fn step(&mut self) -> Option<Done> {
        // Rays that panic would do so many times a second.
        static HAS_WARNED: AtomicBool = AtomicBool::new(false);
        contain(|| slices::step(self.work.as_mut()?.as_mut())).unwrap_or_else(|panic| {
            if !HAS_WARNED.swap(true, Ordering::Relaxed) {
                log::warn(format_args!(
                    "a worker panicked, and all else plays on: {panic}"
                ));
            }
            abandon(&mut self.work);
            self.failure.take()
        })
    }

    pub fn finish(mut self) -> Done {
        loop {
            if let Some(done) = self.step() {
                return done;
            }
        }
    }

    /// A result to go on with, for a host that finds the job slow. A job has one at most.
    pub fn take_stand_in(&mut self) -> Option<Done> {
        lock(&self.stand_in.0).take()
    }
}
