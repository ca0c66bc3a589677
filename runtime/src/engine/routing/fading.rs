//! How far a duck or a `when` has faded in.

use crate::units::Seconds;

#[derive(Clone, Copy, Default)]
pub(super) struct Presence {
    is_on: bool,
    /// From 0 to 1.
    pub level: f32,
}

impl Presence {
    /// The time that has passed counts for the state that held then. `fades` are how long it takes
    /// to go, and to come. Returns the level.
    pub fn advance(&mut self, elapsed: Seconds, is_on: bool, fades: [Seconds; 2]) -> f32 {
        for (elapsed, is_on) in [(elapsed, self.is_on), (Seconds::ZERO, is_on)] {
            let fade = fades[usize::from(is_on)];
            let step = if fade > Seconds::ZERO {
                (elapsed.0 / fade.0) as f32
            } else {
                1.0
            };
            self.level = (self.level + if is_on { step } else { -step }).clamp(0.0, 1.0);
        }
        self.is_on = is_on;
        self.level
    }
}
