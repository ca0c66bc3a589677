//! How much loading fits between two blocks in the worklet.

use std::time::Duration;

use super::hush::Hush;
use crate::assets::files::fetched;
use crate::engine::jobs::Job;
use crate::host::polled::{Admission, Budget};
use crate::sys::time::Instant;

/// Of a block's 5.3 ms, while there is sound and while there is none. The clock counts whole
/// milliseconds, so half of one is lost on average.
const TIME: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(4)];
/// A browser may coarsen its clock to 100 ms.
const MOST_SLICES: usize = 96;

pub(super) struct BlockBudget {
    hush: Hush,
    since: Instant,
    slices: usize,
    arrivals: u64,
}

impl BlockBudget {
    pub fn new(hush: Hush) -> Self {
        Self {
            hush,
            since: Instant::now(),
            slices: 0,
            arrivals: 0,
        }
    }
}

impl Budget for BlockBudget {
    fn renew(&mut self) -> bool {
        (self.since, self.slices) = (Instant::now(), 0);
        let arrivals = std::mem::replace(&mut self.arrivals, fetched::arrivals());
        arrivals != self.arrivals || self.hush.is_granted()
    }

    fn spend_slice(&mut self) -> bool {
        self.slices += 1;
        // One at least, so that streams go on however slow the device is.
        self.slices == 1
            || self.slices <= MOST_SLICES
                && self.since.elapsed() < TIME[usize::from(self.hush.is_silent())]
    }

    fn admit(&mut self, job: &Job) -> Admission {
        match job.request_files() {
            true if !job.has_long_slice() => Admission::InSlices,
            true if self.hush.ask() => Admission::Whole,
            _ => Admission::Later,
        }
    }
}
