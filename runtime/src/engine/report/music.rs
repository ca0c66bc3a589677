//! Where the music is, for the game to read on any thread.

use std::sync::Mutex;

use crate::catalog::Meter;
use crate::command::Timeline;
use crate::sys::lock::lock;
use crate::units::Seconds;

/// The music as it is heard at one moment, from [`Audio::music`](crate::Audio::music).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Music {
    seconds: f64,
    /// The beats, and how many pass in a minute.
    pulse: Option<(f64, f64)>,
}

impl Music {
    /// The time in the track's file.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The beats since the track's bar 1, and below 0 in its pickup. None if its playlist has no `bpm`.
    pub fn beats(&self) -> Option<f64> {
        self.pulse.map(|pulse| pulse.0)
    }

    /// Its playlist's `bpm`, times the speed at which it plays.
    pub fn bpm(&self) -> Option<f64> {
        self.pulse.map(|pulse| pulse.1)
    }
}

/// One piece, and the positions between which it is the one that counts.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub line: Timeline,
    pub meter: Meter,
    pub from: f64,
    pub until: f64,
    /// What is heard goes on from where it was paused, and so is never before that.
    pub least: f64,
}

type Passages = [Option<Passage>; 3];

#[derive(Default)]
pub(crate) struct MusicStatus {
    told: Mutex<Passages>,
    /// It stands in while the engine writes.
    seen: Mutex<Passages>,
}

impl MusicStatus {
    pub fn set(&self, passages: Passages) {
        *lock(&self.told) = passages;
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn passages(&self) -> Passages {
        *lock(&self.told)
    }

    /// At this time of the clock.
    pub fn get(&self, heard: Seconds) -> Option<Music> {
        let mut seen = lock(&self.seen);
        if let Ok(told) = self.told.try_lock() {
            *seen = *told;
        }
        Music::at(&seen, heard)
    }
}

impl Music {
    pub(crate) fn at(passages: &Passages, heard: Seconds) -> Option<Self> {
        let (passage, position) = passages.iter().flatten().rev().find_map(|passage| {
            let least = passage.least.min(passage.line.played);
            let position = passage.line.played_at(heard);
            let position = if passage.line.is_paused {
                position
            } else {
                position.max(least)
            };
            (position > passage.from - 1e-9).then_some((passage, position))
        })?;
        let seconds = passage
            .line
            .loop_from
            .map_or(position, |_| passage.line.in_file(position));
        let pulse = passage.meter.tempo.map(|tempo| {
            let beats = (seconds - passage.meter.first_beat) / tempo.beat();
            (beats, tempo.bpm * passage.line.speed)
        });
        (position < passage.until).then_some(Music { seconds, pulse })
    }
}
