//! How large a buffer to ask of the device: larger after underruns, and small again once they stop.

use std::time::Duration;

const DEFAULT: Duration = Duration::from_millis(20);
/// The least and the most that a game can ask for.
const RANGE: [Duration; 2] = [Duration::from_millis(2), Duration::from_secs(1)];
/// Underruns grow it no further.
const GROWN: Duration = Duration::from_millis(160);
/// Underruns count together within this time.
const WINDOW: Duration = Duration::from_secs(30);
/// The time without an underrun after which a grown buffer first shrinks.
const CALM: Duration = Duration::from_secs(10);
/// How many times longer that is while something sounds, since resizing leaves a gap.
const WHILE_SOUNDING: u32 = 6;

pub(super) struct Buffer {
    asked: Duration,
    size: Duration,
    /// Doubles at each shrinking, so that a machine that needs the larger buffer keeps it.
    calm_needed: Duration,
    calm: Duration,
    /// The underruns of the present window, and its age.
    recent: (u64, Duration),
}

impl Buffer {
    pub fn new(asked: Option<Duration>) -> Self {
        let asked = asked.unwrap_or(DEFAULT).clamp(RANGE[0], RANGE[1]);
        Self {
            asked,
            size: asked,
            calm_needed: CALM,
            calm: Duration::ZERO,
            recent: Default::default(),
        }
    }

    pub fn size(&self) -> Duration {
        self.size
    }

    pub fn has_grown_fully(&self) -> bool {
        self.size > self.asked && self.size == GROWN
    }

    /// Takes what happened in the time that has `passed`. Returns whether the size has changed.
    pub fn adapt(&mut self, passed: Duration, underruns: u64, is_silent: bool) -> bool {
        if self.recent.1 > WINDOW {
            self.recent = Default::default();
        }
        self.recent = (self.recent.0 + underruns, self.recent.1 + passed);
        self.calm = match underruns {
            0 => self.calm + passed,
            _ => Duration::ZERO,
        };
        let (too_many, calm_needed) = match is_silent {
            true => (2, self.calm_needed),
            false => (4, self.calm_needed.saturating_mul(WHILE_SOUNDING)),
        };
        if self.size < GROWN && self.recent.0 >= too_many {
            self.size = (2 * self.size).min(GROWN);
        } else if self.size > self.asked && self.calm >= calm_needed {
            self.size = self.asked;
            self.calm_needed = self.calm_needed.saturating_mul(2);
        } else {
            return false;
        }
        (self.calm, self.recent) = Default::default();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn seconds_to_shrink(buffer: &mut Buffer, is_silent: bool) -> Option<u32> {
        (1..1_000).find(|_| buffer.adapt(SECOND, 0, is_silent))
    }

    #[test]
    fn underruns_double_it_up_to_160_ms() {
        let mut buffer = Buffer::new(Some(Duration::from_millis(30)));
        let sizes = [3, 1, 4, 4, 4].map(|underruns| {
            buffer.adapt(SECOND, underruns, false);
            buffer.size().as_millis()
        });
        assert_eq!(sizes, [30, 60, 120, 160, 160]);
    }

    #[test]
    fn rare_underruns_leave_it() {
        let mut buffer = Buffer::new(None);
        assert!((0..1_000).all(|at| !buffer.adapt(SECOND, u64::from(at % 20 == 0), false)));
    }

    #[test]
    fn it_shrinks_to_what_was_asked_and_waits_twice_as_long_each_time() {
        for (is_silent, waits) in [(true, [10, 20, 40]), (false, [60, 120, 240])] {
            let mut buffer = Buffer::new(None);
            for wait in waits {
                assert!(buffer.adapt(SECOND, 4, false) && buffer.adapt(SECOND, 4, false));
                assert_eq!(seconds_to_shrink(&mut buffer, is_silent), Some(wait));
                assert_eq!(buffer.size(), DEFAULT);
            }
            assert_eq!(seconds_to_shrink(&mut buffer, is_silent), None);
        }
    }

    #[test]
    fn any_size_that_is_asked_for_is_brought_into_range() {
        let size = |asked| Buffer::new(Some(asked)).size().as_millis();
        assert_eq!([Duration::ZERO, Duration::MAX].map(size), [2, 1_000]);
    }
}
