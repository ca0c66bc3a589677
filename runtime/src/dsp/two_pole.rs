//! A two-pole Butterworth low-pass or high-pass. It is a trapezoidal state-variable filter and not
//! a biquad, whose state would jump as the frequency moves.

use std::f32::consts::{PI, SQRT_2};

use super::{Ramp, Slope};
use crate::units::{Hertz, Rate};

/// Frames between two updates of a moving filter's coefficients.
const STRIDE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pass {
    Low,
    High,
}

/// A filter's frequency, and its coming on and going off, over time.
#[derive(Clone, Copy)]
pub(super) struct Cutoff {
    pass: Pass,
    /// The logarithm of the frequency.
    pub octave: Ramp<1>,
    /// 0 while the filter is off, and the samples are left untouched.
    pub wet: Ramp<1>,
}

impl Cutoff {
    pub fn new(pass: Pass, hertz: Hertz) -> Self {
        let mut cutoff = Self {
            pass,
            octave: Ramp::at([0.0]),
            wet: Ramp::at([0.0]),
        };
        cutoff.set_target(hertz, 1);
        cutoff.settle();
        cutoff
    }

    pub fn is_on(&self) -> bool {
        !self.wet.is_at([0.0])
    }

    pub fn set_target(&mut self, cutoff: Hertz, frames: usize) {
        let is_wanted = match self.pass {
            Pass::Low => cutoff < Hertz::OPEN,
            Pass::High => cutoff > Hertz::LOWEST,
        };
        match (is_wanted, self.is_on()) {
            (true, true) => self.octave.set_target([cutoff.0.log2()], frames),
            (true, false) => self.octave = Ramp::at([cutoff.0.log2()]),
            (false, _) => {}
        }
        self.wet.set_target([is_wanted.into()], frames);
    }

    pub fn settle(&mut self) {
        self.octave.finish();
        self.wet.finish();
    }

    /// For the frequency that it has now.
    pub fn coefficients(&self, rate: Rate) -> [f32; 3] {
        let angle = PI * (self.octave.value()[0].exp2() / rate.get() as f32).min(0.49);
        // The tangent is `sine / cosine`, by Lambert's continued fraction.
        let x2 = angle * angle;
        let sine = angle * (1.0 - x2 * (5.0 / 39.0 - x2 * (2.0 / 715.0 - x2 / 135_135.0)));
        let cosine = 1.0 - x2 * (6.0 / 13.0 - x2 * (10.0 / 429.0 - x2 * (4.0 / 19_305.0)));
        let scale = (cosine * cosine + sine * (sine + SQRT_2 * cosine)).recip();
        [cosine * cosine, sine * cosine, sine * sine].map(|term| term * scale)
    }
}

/// A state below this is dropped: a decay would end in denormals, which are slow.
pub(super) const FAINTEST: f32 = 1e-9;

#[derive(Clone, Copy)]
pub(crate) struct TwoPole<const CHANNELS: usize> {
    cutoff: Cutoff,
    state: [[f32; 2]; CHANNELS],
    /// For the present run of frames: its share of filtered sound, and the frames between updates.
    /// None if the filter is off.
    run: Option<(Slope, usize)>,
    coefficients: [f32; 3],
}

impl<const CHANNELS: usize> TwoPole<CHANNELS> {
    /// It is off.
    pub fn new(pass: Pass) -> Self {
        let off = if pass == Pass::Low {
            Hertz::OPEN
        } else {
            Hertz::LOWEST
        };
        Self {
            cutoff: Cutoff::new(pass, off),
            state: [[0.0; 2]; CHANNELS],
            run: None,
            coefficients: [0.0; 3],
        }
    }

    pub fn is_on(&self) -> bool {
        self.cutoff.is_on()
    }

    /// Whether the filter would still sound with no input.
    pub fn is_ringing(&self) -> bool {
        self.state != [[0.0; 2]; CHANNELS]
    }

    pub fn set_target(&mut self, cutoff: Hertz, frames: usize) {
        self.cutoff.set_target(cutoff, frames);
    }

    /// Jumps to the target. Only for a filter through which nothing sounds.
    pub fn settle(&mut self) {
        self.cutoff.settle();
    }

    /// Filters the frames from `at` on of a run of `length`. How a run is split changes no sample.
    pub fn process(&mut self, channels: &mut [&mut [f32]], rate: Rate, at: usize, length: usize) {
        if at == 0 {
            self.run = self.is_on().then(|| {
                let [[from], [to]] = self.cutoff.wet.advance(length);
                let stride = if self.cutoff.octave.is_still() {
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
                self.cutoff.octave.advance(stride.min(length - start));
                self.coefficients = self.cutoff.coefficients(rate);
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
                    let change = match self.cutoff.pass {
                        Pass::Low => low - *sample,
                        Pass::High => -SQRT_2 * band - low,
                    };
                    *sample += change * (wet.start + wet.step * index as f32);
                }
            }
            start = end;
        }
        let is_on = self.is_on();
        for state in self.state.iter_mut().filter(|_| last == length) {
            if !is_on || state.iter().all(|value| value.abs() < FAINTEST) {
                *state = [0.0; 2];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coefficients_are_those_of_the_true_tangent() {
        for hertz in [10.0, 200.0, 3_000.0, 12_000.0, 19_999.0] {
            let g = (std::f64::consts::PI * hertz / 44_100.0).tan();
            let a1 = 1.0 / (1.0 + g * (g + std::f64::consts::SQRT_2));
            let found = Cutoff::new(Pass::Low, Hertz(hertz as f32))
                .coefficients(Rate::new(44_100).unwrap());
            for (found, expected) in found.into_iter().zip([a1, g * a1, g * g * a1]) {
                assert!((f64::from(found) / expected - 1.0).abs() < 1e-4, "{hertz}");
            }
        }
    }
}
