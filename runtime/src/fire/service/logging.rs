//! A service that tells what passes through it.

use super::Service;
use crate::fire::event::Event;
use crate::sys::log::{Level, report};

/// Logs each event with its ID and its place in the source, then hands it on.
///
/// Lines go to the `log` crate at the `info` level, or to stderr if the program has no logger.
///
/// ```
/// use tagtone::prelude::*;
///
/// tagtone::install(tagtone::Logging::new(tagtone::Null));
/// audio_event!(GUI, OK); // tagtone: GUI, OK [3fa1c2d4e5f60718 at src/main.rs:4]
/// ```
#[derive(Clone, Debug)]
pub struct Logging<S>(S);

impl<S: Service> Logging<S> {
    /// Logs what goes to `inner`.
    pub fn new(inner: S) -> Self {
        Self(inner)
    }
}

impl<S: Service> Service for Logging<S> {
    fn fire(&self, event: &Event) {
        let site = event.site();
        let (id, file, line) = (site.id(), site.file(), site.line());
        report(Level::Info, format_args!("{event} [{id} at {file}:{line}]"));
        self.0.fire(event);
    }
}
