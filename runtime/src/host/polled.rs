//! The polled host, for a platform with no threads and no clock: between two blocks, it does a few
//! slices of its loads.

use std::collections::BTreeMap;

use super::Assembly;
use super::stepper::{BlockLoader, Stepper};
use crate::engine::jobs::{self, Done, Job, Loader, Step, Urgency};

/// `slices` is the budget of one block.
pub(crate) fn host(assembly: Assembly, slices: usize) -> Stepper {
    let loader = Sliced {
        jobs: BTreeMap::new(),
        results: Vec::new(),
        submitted: 0,
        slices,
        left: slices,
    };
    Stepper::new(assembly, loader)
}

struct Sliced {
    /// By urgency and number. With each, whether the engine has something to go on with.
    jobs: BTreeMap<(Urgency, u64), (Job, bool)>,
    results: Vec<(u64, Done)>,
    submitted: u64,
    slices: usize,
    left: usize,
}

impl Loader for Sliced {
    fn submit(&mut self, job: Job) {
        self.submitted += 1;
        self.jobs
            .insert((job.urgency(), self.submitted), (job, false));
    }

    fn catch_up(&mut self) -> bool {
        while self.left > 0
            && let Some((key, (job, has_stand_in))) = self.jobs.pop_first()
        {
            self.left -= 1;
            let failure = job.failure();
            match jobs::guarded(|| job.step()).unwrap_or(Step::Done(failure)) {
                Step::Done(done) => self.results.push((key.1, done)),
                Step::More(job) => {
                    let stand_in = job.meanwhile().filter(|_| self.left == 0 && !has_stand_in);
                    self.jobs
                        .insert(key, (job, has_stand_in || stand_in.is_some()));
                    self.results.extend(stand_in.map(|done| (key.1, done)));
                }
            }
        }
        self.jobs.is_empty() && !self.results.is_empty()
    }

    fn take_results(&mut self) -> Vec<Done> {
        self.results.sort_by_key(|&(number, _)| number);
        self.results.drain(..).map(|(_, done)| done).collect()
    }
}

impl BlockLoader for Sliced {
    fn begin_block(&mut self) {
        self.left = self.slices;
    }
}
