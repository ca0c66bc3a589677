//! Reads the mixer's clock from another thread, where it moves in steps and may stand still.

use std::time::{Duration, Instant};

use crate::engine::Timing;
use crate::units::{Rate, Seconds};

/// An output that takes no frames for this long has stalled.
const STALL: Duration = Duration::from_secs(2);
/// Between two readings that are further apart, the clock may have made several steps.
const ONE_STEP: Duration = Duration::from_millis(10);
/// What is left of the longest step after each shorter one.
const DECAY: f64 = 0.99;

pub(super) struct ClockReader {
    time: Seconds,
    read_at: Instant,
    moved_at: Instant,
    /// A callback may take its frames in several pieces, so only the clock tells how many.
    longest_step: Seconds,
}

impl ClockReader {
    pub fn new(at: Instant) -> Self {
        Self {
            time: Seconds::ZERO,
            read_at: at,
            moved_at: at,
            longest_step: Seconds::ZERO,
        }
    }

    /// The clock is meant to stand, so that is no stall.
    pub fn excuse(&mut self, at: Instant) {
        self.moved_at = at;
    }

    /// The clock showed `now` at `at`.
    pub fn read(&mut self, now: Seconds, rate: Rate, latency: Seconds, at: Instant) -> Timing {
        if now != self.time {
            if at - self.read_at <= ONE_STEP {
                self.longest_step = Seconds(self.longest_step.0 * DECAY).max(now - self.time);
            }
            (self.time, self.moved_at) = (now, at);
        }
        self.read_at = at;
        let buffer = latency.max(self.longest_step).min(Seconds(1.0));
        Timing {
            now,
            lead: super::lead(rate) + buffer,
            buffer,
            reaction: buffer + Seconds(0.01),
            delay: latency,
            is_stalled: at - self.moved_at > STALL,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_covers_a_callback_that_fills_in_pieces_but_not_a_sleep() {
        let start = Instant::now();
        let mut reader = ClockReader::new(start);
        let mut read = |now, millis| {
            let at = start + Duration::from_millis(millis);
            reader.read(Seconds(now), Rate::STANDARD, Seconds(0.001), at)
        };
        assert_eq!(read(0.5, 500).buffer, Seconds(0.001));
        assert_eq!(read(0.625, 502).buffer, Seconds(0.125));
        let later = read(0.625, 2_600);
        assert!(later.is_stalled && later.lead > Seconds(0.125));
        assert!(!read(0.75, 2_602).is_stalled);
    }
}
