//! How far a load has come: written by the engine, read by the game.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

/// How far a preload, a level or a change of locale has come, for a loading screen. Dropping it does not stop the load.
#[derive(Clone, Debug)]
pub struct Progress {
    fraction: Arc<AtomicU32>,
    /// A loading screen must not wait for an engine that has gone, however it went.
    engine: Weak<()>,
}

impl Progress {
    /// One that nobody reads.
    pub(crate) fn new() -> Self {
        Self::of(&Weak::new())
    }

    pub(crate) fn of(engine: &Weak<()>) -> Self {
        Self {
            fraction: Arc::default(),
            engine: engine.clone(),
        }
    }

    /// It never goes back, though a reload starts its load anew.
    pub(crate) fn set(&self, done: usize, of: usize) {
        let fraction = if done == of {
            1.0
        } else {
            (done as f32 / of as f32).min(0.999)
        };
        self.raise(fraction);
    }

    pub(crate) fn raise(&self, fraction: f32) {
        self.fraction
            .fetch_max(f32::to_bits(fraction), Ordering::Release);
    }

    /// From 0 to 1, by the number of files.
    pub fn fraction(&self) -> f32 {
        match self.engine.strong_count() {
            0 => 1.0,
            _ => f32::from_bits(self.fraction.load(Ordering::Acquire)),
        }
    }

    /// Whether every file has loaded, or failed to.
    pub fn is_done(&self) -> bool {
        self.fraction() == 1.0
    }
}
