//! A service that keeps events, for tests.

use std::sync::{Arc, Mutex, MutexGuard};

use tagtone_registry::Tag;

use super::{Service, scoped};
use crate::fire::event::Event;
use crate::sys::lock::lock;

/// Runs `body`, and returns the events that it fired on this thread. None of them plays.
///
/// ```
/// use tagtone::prelude::*;
///
/// let fired = tagtone::record(|| audio_event!(GUI, BUTTON, OK));
/// assert!(fired.contains(&[GUI, OK]));
/// assert!(!fired.contains(&[CANCEL]));
/// ```
pub fn record<T>(body: impl FnOnce() -> T) -> Recording {
    let recorder = Recorder::new();
    scoped(&recorder, body);
    recorder.take()
}

/// Keeps every event. Clones share the events, so install one and ask another.
#[derive(Clone, Debug, Default)]
pub struct Recorder(Arc<Mutex<Recording>>);

impl Recorder {
    /// A recorder with no events.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether some event so far had at least these tags.
    pub fn contains(&self, tags: &[Tag]) -> bool {
        self.recording().contains(tags)
    }

    /// Returns the events so far, and forgets them.
    pub fn take(&self) -> Recording {
        std::mem::take(&mut self.recording())
    }

    fn recording(&self) -> MutexGuard<'_, Recording> {
        lock(&self.0)
    }
}

impl Service for Recorder {
    fn fire(&self, event: &Event) {
        self.recording().0.push(event.clone());
    }
}

/// Events in the order in which they were fired. Derefs to a slice of them.
#[derive(Clone, Debug, Default)]
pub struct Recording(Vec<Event>);

impl Recording {
    /// Whether some event had at least these tags, written or given as `with`.
    pub fn contains(&self, tags: &[Tag]) -> bool {
        self.count(tags) > 0
    }

    /// How many events had at least these tags.
    pub fn count(&self, tags: &[Tag]) -> usize {
        self.iter().filter(|event| event.has(tags)).count()
    }
}

impl std::ops::Deref for Recording {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Recording {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
