//! A low-pass of 6 dB an octave, as a wall gives. It is far cheaper than [`super::Lowpass`].

use super::ramp::Ramp;
use super::simd::Simd;
use crate::units::{Hertz, Rate};

/// Frames between two updates of a moving filter.
const STRIDE: usize = 32;

pub(crate) struct OnePole {
    /// How much of its last output the filter keeps. At 0 it is off.
    pole: Ramp<1>,
    last: [f32; 2],
}

impl OnePole {
    pub fn new(cutoff: Hertz, rate: Rate) -> Self {
        Self {
            pole: Ramp::at(pole(cutoff, rate)),
            last: [0.0; 2],
        }
    }

    pub fn set_target(&mut self, cutoff: Hertz, rate: Rate, frames: usize) {
        self.pole.set_target(pole(cutoff, rate), frames);
    }

    pub fn is_on(&self) -> bool {
        !self.pole.is_at([0.0])
    }

    /// Jumps to the target, with no memory. Only for a filter through which nothing sounds.
    pub fn forget(&mut self) {
        self.pole.finish();
        self.last = [0.0; 2];
    }

    pub fn process(&mut self, simd: Simd, channels: &mut [&mut [f32]]) {
        let frames = channels.first().map_or(0, |channel| channel.len());
        if !self.is_on() || frames == 0 {
            return;
        }
        let stride = if self.pole.is_still() { frames } else { STRIDE };
        for start in (0..frames).step_by(stride) {
            let end = (start + stride).min(frames);
            // Starting from the value before, a filter that was off needs no memory.
            let [[pole], _] = self.pole.advance(end - start);
            for (channel, last) in channels.iter_mut().zip(&mut self.last) {
                simd.one_pole(&mut channel[start..end], pole, last);
            }
        }
    }
}

fn pole(cutoff: Hertz, rate: Rate) -> [f32; 1] {
    [if cutoff < Hertz::OPEN {
        (-std::f32::consts::TAU * cutoff.0 / rate.get() as f32).exp()
    } else {
        0.0
    }]
}
