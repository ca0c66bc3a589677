//! The polled host, for a platform with no threads: between two blocks, it does a few slices of its loads.

use std::collections::BTreeMap;

use super::Assembly;
use super::stepper::{BlockLoader, Stepper};
use crate::engine::jobs::{Done, Job, Loader, Task, Urgency};

/// How much work there is time for.
pub(crate) trait Budget: Send + 'static {
    /// Before each block. Returns whether a job that was put off may get another answer now.
    fn renew(&mut self) -> bool;

    /// Returns whether there is time for one more.
    fn spend_slice(&mut self) -> bool;

    fn admit(&mut self, _job: &Job) -> Admission {
        Admission::InSlices
    }
}

#[cfg_attr(
    not(all(feature = "card", target_family = "wasm")),
    expect(dead_code, reason = "only a browser puts jobs off")
)]
pub(crate) enum Admission {
    InSlices,
    /// Now, and in one piece.
    Whole,
    Later,
}

/// So many in each block, with no look at a clock.
pub(crate) struct Slices {
    each: usize,
    left: usize,
}

impl Slices {
    pub fn new(count: usize) -> Self {
        Self {
            each: count.max(1),
            left: count.max(1),
        }
    }
}

impl Budget for Slices {
    fn renew(&mut self) -> bool {
        self.left = self.each;
        false
    }

    fn spend_slice(&mut self) -> bool {
        (self.left.checked_sub(1).map(|left| self.left = left)).is_some()
    }
}

pub(crate) fn host(assembly: Assembly, budget: impl Budget) -> Stepper {
    let loader = Sliced {
        work: BTreeMap::new(),
        put_off: Vec::new(),
        results: Vec::new(),
        submitted: 0,
        budget,
    };
    Stepper::new(assembly, loader)
}

/// A job's place in the order: its urgency, whether it is ahead of need, and its number.
type Turn = (Urgency, bool, u64);

enum Work {
    Waiting(Job),
    Begun(Task),
}

struct Sliced<B> {
    work: BTreeMap<Turn, Work>,
    put_off: Vec<(Turn, Work)>,
    results: Vec<(u64, Done)>,
    submitted: u64,
    budget: B,
}

impl<B: Budget> Sliced<B> {
    fn do_slice(&mut self, turn: Turn, work: Work) {
        let mut task = match work {
            Work::Begun(task) => task,
            Work::Waiting(job) => match self.budget.admit(&job) {
                Admission::InSlices => job.start(),
                Admission::Whole => return self.results.push((turn.2, job.start().finish())),
                Admission::Later => return self.put_off.push((turn, Work::Waiting(job))),
            },
        };
        match task.step() {
            Some(done) => self.results.push((turn.2, done)),
            None => drop(self.work.insert(turn, Work::Begun(task))),
        }
    }
}

impl<B: Budget> Loader for Sliced<B> {
    fn submit(&mut self, job: Job) {
        self.submitted += 1;
        let turn = (job.urgency(), job.is_ahead_of_need(), self.submitted);
        self.work.insert(turn, Work::Waiting(job));
    }

    fn catch_up(&mut self) -> bool {
        while let Some(mut first) = self.work.first_entry() {
            if !self.budget.spend_slice() {
                let number = first.key().2;
                if let Work::Begun(task) = first.get_mut() {
                    (self.results).extend(task.take_stand_in().map(|done| (number, done)));
                }
                return false;
            }
            let (turn, work) = first.remove_entry();
            self.do_slice(turn, work);
        }
        !self.results.is_empty()
    }

    fn take_results(&mut self) -> Vec<Done> {
        self.results.sort_by_key(|&(number, _)| number);
        self.results.drain(..).map(|(_, done)| done).collect()
    }
}

impl<B: Budget> BlockLoader for Sliced<B> {
    fn begin_block(&mut self) {
        if self.budget.renew() {
            self.work.extend(self.put_off.drain(..));
        }
    }

    fn has_work(&self) -> bool {
        !self.work.is_empty() || !self.results.is_empty()
    }
}
