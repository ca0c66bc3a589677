//! A two-pole Butterworth low-pass. It is a trapezoidal state-variable filter and not a biquad,
//! whose state would jump as the frequency moves.

use std::f32::consts::{PI, SQRT_2};

use super::{Ramp, Slope};
use crate::units::{Hertz, Rate};

/// Frames between two updates of a moving filter's coefficients.
const STRIDE: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Lowpass<const CHANNELS: usize> {
    /// The logarithm of the frequency.
    octave: Ramp<1>,
    /// 0 while the filter is off, and the samples are left untouched.
    wet: Ramp<1>,
    state: [[f32; 2]; CHANNELS],
    /// For the present run of frames: its share of filtered sound, and the frames between updates.
    /// None if the filter is off.
    run: Option<(Slope, usize)>,
    coefficients: [f32; 3],
}

impl<const CHANNELS: usize> Lowpass<CHANNELS> {
    pub fn new(cutoff: Hertz) -> Self {
        let mut filter = Self {
            octave: Ramp::at([0.0]),
            wet: Ramp::at([0.0]),
            state: [[0.0; 2]; CHANNELS],
            run: None,
            coefficients: [0.0; 3],
        };
        filter.set_target(cutoff, 1);
        filter.settle();
        filter
    }

    pub fn is_on(&self) -> bool {
        !self.wet.is_at([0.0])
    }

    /// Whether the filter would still sound with no input.
    pub fn is_ringing(&self) -> bool {
        self.state != [[0.0; 2]; CHANNELS]
    }

    pub fn set_target(&mut self, cutoff: Hertz, frames: usize) {
        let is_wanted = cutoff < Hertz::OPEN;
        match (is_wanted, self.is_on()) {
            (true, true) => self.octave.set_target([cutoff.0.log2()], frames),
            (true, false) => self.octave = Ramp::at([cutoff.0.log2()]),
            (false, _) => {}
        }
        self.wet.set_target([is_wanted.into()], frames);
    }

    /// Jumps to the target. Only for a filter through which nothing sounds.
    pub fn settle(&mut self) {
        self.octave.finish();
        self.wet.finish();
    }

    /// For a filter that is skipped, because nothing of it would be heard.
    pub fn forget(&mut self) {
        self.settle();
        self.state = [[0.0; 2]; CHANNELS];
    }

    /// Filters the frames from `at` on of a run of `length`. How a run is split changes no sample.
    pub fn process(&mut self, channels: &mut [&mut [f32]], rate: Rate, at: usize, length: usize) {
        if at == 0 {
            self.run = self.is_on().then(|| {
                let [[from], [to]] = self.wet.advance(length);
                let stride = if self.octave.is_still() {
                    length
                } else {
                    STRIDE
                };
                (Slope::between(from, to, length), stride)
            });
        }
        let Some((wet, stride)) = self.run else {
            return;
        };
        let (mut start, last) = (at, at + channels.first().map_or(0, |channel| channel.len()));
        while start < last {
            if start.is_multiple_of(stride) {
                let [_, [octave]] = self.octave.advance(stride.min(length - start));
                let g = (PI * (octave.exp2() / rate.get() as f32).min(0.49)).tan();
                let a1 = 1.0 / (1.0 + g * (g + SQRT_2));
                self.coefficients = [a1, g * a1, g * g * a1];
            }
            let (end, [a1, a2, a3]) = (
                (start + 1).next_multiple_of(stride).min(last),
                self.coefficients,
            );
            for (channel, [s1, s2]) in channels.iter_mut().zip(&mut self.state) {
                for (index, sample) in (start..end).zip(&mut channel[start - at..end - at]) {
                    let error = *sample - *s2;
                    let band = a1 * *s1 + a2 * error;
                    let low = *s2 + a2 * *s1 + a3 * error;
                    (*s1, *s2) = (2.0 * band - *s1, 2.0 * low - *s2);
                    *sample += (low - *sample) * (wet.start + wet.step * index as f32);
                }
            }
            start = end;
        }
        // A decay would end in denormals, which are slow.
        let is_on = self.is_on();
        for state in self.state.iter_mut().filter(|_| last == length) {
            if !is_on || state.iter().all(|value| value.abs() < 1e-9) {
                *state = [0.0; 2];
            }
        }
    }
}
