//! A bus's low-pass and high-pass filters.

use super::{Param, Stage};
use crate::dsp::{BLOCK, MAX_CHANNELS, Pass, TwoPole};
use crate::effect::Setup;
use crate::units::{Hertz, Rate, Seconds};

/// In hertz.
pub(crate) const LOWPASS: Param = Param(0);
pub(crate) const HIGHPASS: Param = Param(1);

const RAMP: Seconds = Seconds(0.01);

pub(crate) struct Filter {
    rate: Rate,
    /// By their params.
    passes: [TwoPole<MAX_CHANNELS>; 2],
}

impl Filter {
    pub fn new(setup: &Setup) -> Self {
        Self {
            rate: setup.rate,
            passes: [Pass::Low, Pass::High].map(TwoPole::new),
        }
    }
}

impl Stage for Filter {
    fn set(&mut self, param: Param, cutoff: f32) {
        self.passes[usize::from(param == HIGHPASS)]
            .set_target(Hertz(cutoff), RAMP.frames(self.rate) as usize);
    }

    fn settle(&mut self) {
        self.passes.iter_mut().for_each(TwoPole::settle);
    }

    fn is_active(&self) -> bool {
        self.passes.iter().any(TwoPole::is_on)
    }

    fn is_ringing(&self) -> bool {
        self.passes.iter().any(TwoPole::is_ringing)
    }

    fn process(&mut self, channels: &mut [&mut [f32]], at: usize) {
        for pass in &mut self.passes {
            pass.process(channels, self.rate, at, BLOCK);
        }
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        let frames = channels.first().map_or(1, |all| all.len());
        for mut copy in self.passes {
            copy.process(channels, self.rate, 0, frames);
        }
    }
}
