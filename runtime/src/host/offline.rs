//! The offline host: time stands still until every load is done.

use super::Assembly;
use super::stepper::{BlockLoader, Stepper};
use super::workers::Workers;
use crate::engine::jobs::{Done, Job, Loader};

pub(crate) fn host(assembly: Assembly) -> Stepper {
    let workers = Workers::new(assembly.workers, None, || ());
    Stepper::new(assembly, Waiting(workers))
}

struct Waiting(Workers);

impl Loader for Waiting {
    fn submit(&mut self, job: Job) {
        match job {
            // Waking a thread would take longer.
            Job::Rays(..) => self.0.run_here(job),
            _ => self.0.submit(job),
        }
    }

    fn catch_up(&mut self) -> bool {
        self.0.wait()
    }

    fn take_results(&mut self) -> Vec<Done> {
        self.0.take_results()
    }
}

impl BlockLoader for Waiting {}
