//! What a watcher remembers of each emitter, and which of them it has seen since the last sweep.

use std::collections::BTreeMap;

use crate::fire::event::EmitterId;

/// In the order of the emitters, so that a sweep's events are the same on each run.
#[derive(Debug)]
pub(super) struct Memory<T>(BTreeMap<EmitterId, Entry<T>>);

#[derive(Debug)]
struct Entry<T> {
    state: T,
    is_seen: bool,
}

impl<T> Memory<T> {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// The emitter's state, which the next sweep will then keep.
    pub fn see(&mut self, emitter: EmitterId) -> Option<&mut T> {
        let entry = self.0.get_mut(&emitter)?;
        entry.is_seen = true;
        Some(&mut entry.state)
    }

    pub fn insert(&mut self, emitter: EmitterId, state: T) {
        let is_seen = true;
        self.0.insert(emitter, Entry { state, is_seen });
    }

    pub fn forget(&mut self, emitter: EmitterId) {
        self.0.remove(&emitter);
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_seen));
    }
}
