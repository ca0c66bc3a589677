//! Gives a source the recordings of an event's line, and warns once of each line that has nothing.

use std::sync::Arc;

use foldhash::HashSet;
use tagtone_registry::hash;

use crate::catalog::{Source, Speechless, line_key};
use crate::engine::tick::Tick;
use crate::fire::firing::Firing;
use crate::limits;
use crate::sys::log;

#[derive(Default)]
pub(super) struct Speech {
    warned: HashSet<u64>,
}

impl Speech {
    #[inline]
    pub fn cast(
        &mut self,
        source: Arc<Source>,
        firing: &Firing,
        tick: &Tick,
    ) -> Option<Arc<Source>> {
        let line = firing.line.as_deref();
        let cast = tick.catalog.cast(source, line, tick.world.locales());
        cast.inspect_err(|why| self.warn(why, line)).ok()
    }

    #[cold]
    fn warn(&mut self, why: &Speechless, line: Option<&str>) {
        let key = match why {
            Speechless::NoLine(path) => hash::text(path),
            _ => line_key(line),
        };
        if self.warned.len() < limits::FAILED_LINES && self.warned.insert(key) {
            why.problem(line)
                .into_iter()
                .for_each(|problem| log::warn(problem.into_warning()));
        }
    }
}
