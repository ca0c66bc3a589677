//! How far a load has come: written by the engine, read by the game.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// How far a preload or a level has come, for a loading screen. Dropping it does not stop the load.
#[derive(Clone, Debug)]
pub struct Progress(Arc<AtomicU32>);

impl Progress {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn set(&self, done: usize, of: usize) {
        let fraction = if done == of {
            1.0
        } else {
            (done as f32 / of as f32).min(0.999)
        };
        self.0.store(f32::to_bits(fraction), Ordering::Release);
    }

    /// From 0 to 1, by the number of files.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Acquire))
    }

    /// Whether every file has loaded, or failed to.
    pub fn is_done(&self) -> bool {
        self.fraction() == 1.0
    }
}
