//! A two-pole Butterworth low-pass. It is a trapezoidal state-variable filter and not a biquad,
//! whose state would jump as the frequency moves.

use std::f32::consts::{PI, SQRT_2};

use super::ramp::Ramp;
use crate::units::{Hertz, Rate};

/// Frames between two updates of a moving filter's coefficients.
const STRIDE: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Lowpass {
    /// The logarithm of the frequency.
    octave: Ramp<1>,
    /// 0 while the filter is off, and the samples are left untouched.
    wet: Ramp<1>,
    state: [[f32; 2]; 3],
}

impl Lowpass {
    pub fn new(cutoff: Hertz) -> Self {
        let mut filter = Self {
            octave: Ramp::at([0.0]),
            wet: Ramp::at([0.0]),
            state: [[0.0; 2]; 3],
        };
        filter.head_for(cutoff, 1);
        filter.settle();
        filter
    }

    pub fn is_on(&self) -> bool {
        !self.wet.is_at([0.0])
    }

    /// Whether the filter would still sound with no input.
    pub fn is_ringing(&self) -> bool {
        self.state != [[0.0; 2]; 3]
    }

    pub fn head_for(&mut self, cutoff: Hertz, frames: usize) {
        let is_wanted = cutoff < Hertz::OPEN;
        match (is_wanted, self.is_on()) {
            (true, true) => self.octave.head_for([cutoff.0.log2()], frames),
            (true, false) => self.octave = Ramp::at([cutoff.0.log2()]),
            (false, _) => {}
        }
        self.wet.head_for([is_wanted.into()], frames);
    }

    /// Jumps to the target. Only for a filter through which nothing sounds.
    pub fn settle(&mut self) {
        self.octave.finish();
        self.wet.finish();
    }

    /// For a filter that is skipped, because nothing of it would be heard.
    pub fn forget(&mut self) {
        self.settle();
        self.state = [[0.0; 2]; 3];
    }

    /// The filter as it is set now, with no memory of any input.
    pub fn blank(&self) -> Self {
        Self {
            octave: Ramp::at(self.octave.value()),
            wet: Ramp::at(self.wet.value()),
            state: [[0.0; 2]; 3],
        }
    }

    /// Goes on as if `other`'s input, times `gain`, had been added to its own: the filter is linear.
    pub fn absorb(&mut self, other: &Self, gain: f32) {
        for (own, other) in self
            .state
            .as_flattened_mut()
            .iter_mut()
            .zip(other.state.as_flattened())
        {
            *own += other * gain;
        }
    }

    pub fn process(&mut self, channels: &mut [&mut [f32]], rate: Rate) {
        let frames = channels.first().map_or(0, |channel| channel.len());
        if !self.is_on() || frames == 0 {
            return;
        }
        let [[wet_from], [wet_to]] = self.wet.advance(frames);
        let wet_step = (wet_to - wet_from) / frames as f32;
        let stride = if self.octave.is_still() {
            frames
        } else {
            STRIDE
        };
        for start in (0..frames).step_by(stride) {
            let end = (start + stride).min(frames);
            let [_, [octave]] = self.octave.advance(end - start);
            let g = (PI * (octave.exp2() / rate.get() as f32).min(0.49)).tan();
            let a1 = 1.0 / (1.0 + g * (g + SQRT_2));
            let (a2, a3) = (g * a1, g * g * a1);
            for (channel, [s1, s2]) in channels.iter_mut().zip(&mut self.state) {
                for (index, sample) in (start..end).zip(&mut channel[start..end]) {
                    let error = *sample - *s2;
                    let band = a1 * *s1 + a2 * error;
                    let low = *s2 + a2 * *s1 + a3 * error;
                    (*s1, *s2) = (2.0 * band - *s1, 2.0 * low - *s2);
                    *sample += (low - *sample) * (wet_from + wet_step * index as f32);
                }
            }
        }
        // A decay would end in denormals, which are slow.
        let is_on = self.is_on();
        for state in &mut self.state {
            if !is_on || state.iter().all(|value| value.abs() < 1e-9) {
                *state = [0.0; 2];
            }
        }
    }
}
