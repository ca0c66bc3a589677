//! What the engine tells the game of a sound that has a handle.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::units::Seconds;

/// Where a sound is in its file at any time near `as_of`. Times in the file count every loop.
#[derive(Clone, Copy)]
pub(crate) struct Timeline {
    /// On the mixer's clock.
    pub as_of: Seconds,
    /// Before `start` during a delay.
    pub played: f64,
    /// Seconds of the file in one of the clock.
    pub speed: f64,
    /// Whether it stands still from `as_of` on.
    pub is_paused: bool,
    /// Where it began, or was last sent to.
    pub start: f64,
    pub end: f64,
    pub loop_from: Option<f64>,
    /// None for an input or a generator.
    pub duration: Option<f64>,
    /// Whether its onset is fixed.
    pub has_onset: bool,
    /// How often it has been sent elsewhere.
    pub jumps: u64,
}

impl Timeline {
    /// At a time of the clock.
    pub fn played_at(&self, time: Seconds) -> f64 {
        let time = if self.is_paused {
            time.min(self.as_of)
        } else {
            time
        };
        self.played + self.speed * (time - self.as_of).0
    }

    /// The time in the file, once it has played so far.
    pub fn in_file(&self, played: f64) -> f64 {
        match self.loop_from {
            Some(from) if played >= self.end => from + (played - from) % (self.end - from),
            _ => played.min(self.end),
        }
    }

    /// A pause keeps the time at which it began, since what was output before has yet to be heard.
    pub fn after(self, earlier: Option<Self>) -> Self {
        let pause = earlier.filter(|earlier| earlier.is_paused && self.is_paused);
        Self {
            as_of: pause.map_or(self.as_of, |pause| pause.as_of),
            ..self
        }
    }
}

#[derive(Default)]
pub(crate) struct Whereabouts {
    pub is_done: AtomicBool,
    pub timeline: Mutex<Option<Timeline>>,
}

/// The engine's end of a handle. However that goes, with its sound or in a command that is never
/// applied, the sound is then done.
pub(crate) struct Handle {
    pub number: u64,
    /// None in a replay.
    pub whereabouts: Option<Arc<Whereabouts>>,
}

impl Handle {
    /// Whether no `Sound` is left for it, and no command of one is on its way.
    pub fn is_abandoned(&self) -> bool {
        (self.whereabouts.as_ref()).is_some_and(|shared| Arc::strong_count(shared) == 1)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(shared) = &self.whereabouts {
            shared.is_done.store(true, Ordering::Release);
        }
    }
}
