//! A bus's low-pass filter.

use super::{Effect, Param, Setup};
use crate::dsp::{BLOCK, Lowpass, MAX_CHANNELS};
use crate::units::{Hertz, Rate, Seconds};

/// In hertz.
pub(crate) const CUTOFF: Param = Param(0);

const RAMP: Seconds = Seconds(0.01);

pub(crate) struct Filter {
    rate: Rate,
    lowpass: Lowpass<MAX_CHANNELS>,
}

impl Filter {
    pub fn new(setup: &Setup) -> Self {
        Self {
            rate: setup.rate,
            lowpass: Lowpass::new(Hertz::OPEN),
        }
    }
}

impl Effect for Filter {
    fn set(&mut self, _: Param, cutoff: f32) {
        self.lowpass
            .set_target(Hertz(cutoff), RAMP.frames(self.rate) as usize);
    }

    fn settle(&mut self) {
        self.lowpass.settle();
    }

    fn is_active(&self) -> bool {
        self.lowpass.is_on()
    }

    fn is_ringing(&self) -> bool {
        self.lowpass.is_ringing()
    }

    fn process(&mut self, channels: &mut [&mut [f32]], at: usize) {
        self.lowpass.process(channels, self.rate, at, BLOCK);
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        let (mut copy, frames) = (self.lowpass, channels.first().map_or(1, |all| all.len()));
        copy.process(channels, self.rate, 0, frames);
    }
}
