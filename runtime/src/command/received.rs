//! A packet on its way from the thread that received it to the engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The bytes that received packets hold while they wait.
#[derive(Clone, Default)]
pub(crate) struct Backlog(Arc<AtomicUsize>);

impl Backlog {
    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

/// Counts towards its backlog until it is dropped.
pub(crate) struct Received {
    bytes: Box<[u8]>,
    pub is_essential: bool,
    backlog: Backlog,
}

impl Received {
    pub fn new(bytes: &[u8], is_essential: bool, backlog: &Backlog) -> Self {
        let received = Self {
            bytes: bytes.into(),
            is_essential,
            backlog: backlog.clone(),
        };
        backlog.0.fetch_add(received.weight(), Ordering::Relaxed);
        received
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// With about what its place in the queue takes.
    fn weight(&self) -> usize {
        self.bytes.len() + 256
    }
}

impl Drop for Received {
    fn drop(&mut self) {
        self.backlog.0.fetch_sub(self.weight(), Ordering::Relaxed);
    }
}
