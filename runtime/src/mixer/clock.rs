//! The one clock: the count of frames that have been output.

use crate::units::{Frames, Rate, Seconds};

/// The engine gets the count as a time, frames over the rate. So a time stays valid when another
/// device brings another rate, and may lie between two frames, where a beat or a track ends.
pub(super) struct Clock {
    pub rate: Rate,
    /// The next frame that is output.
    pub frame: Frames,
    /// A frame and its time, since which the rate has held.
    epoch: (Frames, Seconds),
}

impl Clock {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            frame: 0,
            epoch: (0, Seconds::ZERO),
        }
    }

    pub fn now(&self) -> Seconds {
        self.epoch.1 + self.rate.time_of(self.frame - self.epoch.0)
    }

    /// From the next frame to the one that is nearest to `time`. Negative if that is past.
    pub fn frames_until(&self, time: Seconds) -> i64 {
        let frame = self.frames_to(time).round() as i64;
        frame.saturating_sub_unsigned(self.frame - self.epoch.0)
    }

    /// By how much of a frame the one that is nearest to `time` lies after it.
    pub fn rounding(&self, time: Seconds) -> f64 {
        self.frames_to(time).round() - self.frames_to(time)
    }

    fn frames_to(&self, time: Seconds) -> f64 {
        (time - self.epoch.1).0 * self.rate.per_second()
    }

    /// Goes on at `rate`, after a time in which nothing was output.
    pub fn resume(&mut self, skipped: Seconds, rate: Rate) {
        (self.epoch, self.rate) = ((self.frame, self.now() + skipped), rate);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_keeps_its_meaning_when_the_rate_changes() {
        let mut clock = Clock::new(Rate::new(1_000).unwrap());
        clock.frame += 500;
        assert_eq!(clock.frames_until(Seconds(2.0)), 1_500);
        clock.resume(Seconds(0.25), Rate::new(4_000).unwrap());
        clock.frame += 1_000;
        assert_eq!(clock.now(), Seconds(1.0));
        assert_eq!(
            [2.0, 0.5].map(|time| clock.frames_until(Seconds(time))),
            [4_000, -2_000]
        );
    }
}
