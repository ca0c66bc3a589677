//! A voice's own level over time: its fades, and its entering and leaving in mid-sound.

use crate::dsp::{Fade, Fader, Ramp};
use crate::units::{Frames, Rate, Seconds};

pub(super) struct Envelope {
    pub fader: Fader,
    /// Of the fader.
    pub pace: f32,
    /// 1 in the mix, 0 out of it.
    presence: Ramp<1>,
    pub is_leaving: bool,
}

impl Envelope {
    pub fn new(fader: Fader, pace: f32, is_midway: bool) -> Self {
        Self {
            fader,
            pace,
            presence: Ramp::at([if is_midway { 0.0 } else { 1.0 }]),
            is_leaving: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_leaving && self.presence.value() == [0.0] || self.fader.has_faded_out()
    }

    /// Whether it is at 1, and stays there until it is told otherwise.
    pub fn is_open(&self) -> bool {
        !self.is_leaving && self.fader == Fader::FULL && self.presence.is_at([1.0])
    }

    /// Moves on, and returns the levels before and after. A starved voice is out by the end of
    /// these frames.
    pub fn advance(&mut self, frames: usize, rate: Rate, is_starved: bool) -> [f32; 2] {
        let edge = match is_starved {
            true => frames,
            false => Fade::SHORTEST.frames(rate) as usize,
        };
        self.presence
            .set_target([(!self.is_leaving && !is_starved).into()], edge);
        let before = self.level();
        let pace = f64::from(self.pace).min(self.fader.highest_pace());
        self.fader = self
            .fader
            .after(Seconds(rate.time_of(frames as Frames).0 * pace));
        self.presence.advance(frames);
        [before, self.level()]
    }

    fn level(&self) -> f32 {
        self.fader.level() * self.presence.value()[0]
    }
}
