//! Decides when enemies come, and which.

use tagtone::prelude::*;

use super::enemy::Kind;
use super::space::COLUMNS;
use crate::tags::{WARNING, WAVE};

const SECONDS_OF_CALM: f32 = 5.0;
const KINDS: [Kind; 4] = [Kind::Scout, Kind::Bomber, Kind::Scout, Kind::Rock];

pub struct Waves {
    /// Of the wave that is on, or was last.
    pub number: usize,
    /// How many of this wave's enemies have come; `None` between two waves.
    sent: Option<usize>,
    /// Seconds until the next enemy.
    wait: f32,
    random: fastrand::Rng,
}

impl Waves {
    pub fn new(random: fastrand::Rng) -> Self {
        Self {
            number: 0,
            sent: None,
            wait: 0.7,
            random,
        }
    }

    pub fn is_on(&self) -> bool {
        self.sent.is_some()
    }

    /// Gives the kind and the column of an enemy that comes now.
    pub fn update(&mut self, is_field_empty: bool, seconds: f32) -> Option<(Kind, f32)> {
        self.wait -= seconds;
        if self.sent == Some(3 + 2 * self.number) {
            if is_field_empty {
                (self.sent, self.wait) = (None, SECONDS_OF_CALM);
                audio_event!(MUSIC, SUCCESS);
                audio_event!(VOICE, WAVE, SUCCESS; line = "computer.clear");
            }
            return None;
        }
        if self.wait > 0.0 {
            return None;
        }
        let sent = self.sent.unwrap_or_else(|| {
            self.number += 1;
            audio_event!(VOICE, WAVE, WARNING; line = "computer.enemies");
            0
        });
        (self.sent, self.wait) = (Some(sent + 1), 0.3 + 1.0 / self.number as f32);
        // A wave starts near the middle, and fans out.
        let reach = (6.0 + 10.0 * sent as f32).min(COLUMNS / 2.0 - 6.0);
        let column = COLUMNS / 2.0 + reach * (2.0 * self.random.f32() - 1.0);
        Some((KINDS[sent % KINDS.len()], column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_is_announced_once_and_is_over_when_the_field_is_empty() {
        let mut waves = Waves::new(fastrand::Rng::with_seed(0));
        let fired = tagtone::record(|| {
            assert_eq!((0..100).filter_map(|_| waves.update(false, 1.0)).count(), 5);
        });
        assert_eq!((fired.len(), fired.count(&[WARNING])), (1, 1));
        assert!(tagtone::record(|| waves.update(true, 1.0)).contains(&[WAVE, SUCCESS]));
        assert!(!waves.is_on());
    }
}
