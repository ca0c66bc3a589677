//! What the game can read of the engine's state, on any thread.

use std::sync::Mutex;

use super::music::MusicStatus;
use crate::notice::Cause;
use crate::sys::lock::lock;

/// Counts since the start, and the state after the engine's last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Events that reached the engine, in any mode.
    pub fired: u64,
    /// Events and other commands that did not: the queue was full, or the engine had closed.
    pub dropped: u64,
    /// `with` tags that were dropped for being past the first 8.
    pub dropped_tags: u64,
    /// Numbers from the game that were ignored for being NaN or infinite.
    pub invalid_numbers: u64,
    /// One-shots and starts that no rule gave a source.
    pub unbound: u64,
    /// Sounds that began, mixed or virtual.
    pub started: u64,
    /// Sounds that were refused by a limit, a cooldown, a paused bus or a suspended engine.
    pub refused: u64,
    /// Sounds that gave way under a limit.
    pub stolen: u64,
    /// One-shots that were dropped because their file took over 250 ms to load, or because the output
    /// had stopped taking sound.
    pub late: u64,
    /// Sounds whose file is missing or broken.
    pub failed: u64,
    /// Sounds that are mixed now.
    pub real_voices: usize,
    /// Sounds that are alive but not mixed: out of earshot, over the budget, paused or waiting.
    pub virtual_voices: usize,
    /// Emitters that the game has set and not despawned.
    pub emitters: usize,
    /// The memory that decoded clips take.
    pub clip_bytes: usize,
    /// Times that the device ran out of samples.
    pub underruns: u64,
    /// How long a sound takes from the mixer to the speakers, at most, as the device tells it now.
    /// Zero while no device plays. With [`Builder::output`](crate::Builder::output), the length of
    /// the last buffer.
    pub latency: std::time::Duration,
    /// Times that a stream ran out of samples, because its disk or its decoder was slow.
    pub stream_underruns: u64,
    /// Times that the catalog was replaced, by a hot reload or a change of packs.
    pub reloads: u64,
    /// Times that a changed catalog did not load, and the last good one stayed.
    pub failed_reloads: u64,
    /// Times that a kind of event was matched against the rules.
    #[doc(hidden)]
    pub resolutions: u64,
    /// Rays that were cast from a sound to the listener.
    pub rays: u64,
    /// Steps of the engine. This stands still while nothing plays.
    #[doc(hidden)]
    pub ticks: u64,
}

/// One layer of a sound that has begun.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Voice {
    /// The event, or the playlist.
    pub cause: Cause,
    /// The file that plays.
    pub file: String,
    /// The bus that it plays on.
    pub bus: String,
    /// Its amplitude at the listener, after the geometry and before the buses: 1 is the file's own level.
    pub gain: f32,
    /// Seconds into the file.
    pub time: f64,
    /// Whether it keeps its place in time without being mixed.
    pub is_virtual: bool,
    /// Whether it is paused: by its handle, by its bus or one above, or by a suspension.
    pub is_paused: bool,
    /// Whether it loops until it is stopped.
    pub is_looping: bool,
}

/// The stats and the shake, copied out after each tick so that reading them never waits for one.
#[derive(Default)]
pub(crate) struct Status {
    counts: Mutex<(Stats, f32)>,
    pub music: MusicStatus,
}

impl Status {
    pub fn set(&self, stats: Stats, shake: f32) {
        *lock(&self.counts) = (stats, shake);
    }

    pub fn get(&self) -> (Stats, f32) {
        *lock(&self.counts)
    }
}
