//! A voice's two filters: the low-pass of its rule, and after it the 6 dB an octave of the walls in
//! the way. This keeps their values and states; [`Simd::filter`](super::simd::Simd::filter) runs
//! those of eight channels side by side.

use super::lowpass::{Cutoff, FAINTEST};
use super::ramp::Ramp;
use super::simd::{FilterState, Tuning};
use crate::units::{Hertz, Rate};

pub(crate) struct VoiceFilter {
    lowpass: Cutoff,
    /// The low-pass's, and the octave that they are for.
    coefficients: ([f32; 3], f32),
    /// How much of its last output the walls' filter keeps. At 0 it is off.
    pole: Ramp<1>,
    /// What it was last told, for the low-pass and the walls.
    targets: [Hertz; 2],
    pub states: [FilterState; 2],
    /// Whether the first state is that of both channels' mean.
    is_merged: bool,
}

impl VoiceFilter {
    pub fn new(lowpass: Hertz, walls: Hertz, rate: Rate) -> Self {
        Self {
            lowpass: Cutoff::new(lowpass),
            coefficients: ([0.0; 3], f32::NAN),
            pole: Ramp::at(pole(walls, rate)),
            targets: [lowpass, walls],
            states: Default::default(),
            is_merged: false,
        }
    }

    #[inline]
    pub fn set_target(&mut self, lowpass: Hertz, walls: Hertz, rate: Rate, frames: usize) {
        let before = std::mem::replace(&mut self.targets, [lowpass, walls]);
        if lowpass != before[0] {
            self.lowpass.set_target(lowpass, frames);
        }
        if walls != before[1] {
            self.pole.set_target(pole(walls, rate), frames);
        }
    }

    #[cfg(feature = "device")]
    pub fn change_rate(&mut self, rate: Rate) {
        (self.pole, self.coefficients.1) = (Ramp::at(pole(self.targets[1], rate)), f32::NAN);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.lowpass.is_on() || !self.pole.is_at([0.0])
    }

    /// Whether the low-pass would still sound with no input.
    pub fn is_ringing(&self) -> bool {
        self.lowpass.is_on() && self.states.iter().any(|state| state[..2] != [0.0; 2])
    }

    /// Jumps to the targets, with no memory. Only while nothing sounds through it.
    pub fn forget(&mut self) {
        self.lowpass.settle();
        self.pole.finish();
        self.states = Default::default();
    }

    /// Whether it filters a stereo sound's mean from now on, in place of each channel.
    #[inline]
    pub fn set_merged(&mut self, is_merged: bool) {
        let [left, right] = self.states;
        match (std::mem::replace(&mut self.is_merged, is_merged), is_merged) {
            (false, true) => {
                self.states = [
                    std::array::from_fn(|at| 0.5 * (left[at] + right[at])),
                    [0.0; 3],
                ]
            }
            (true, false) => self.states = [left; 2],
            _ => {}
        }
    }

    /// Moves on, and returns how it is tuned before and after.
    #[inline]
    pub fn advance(&mut self, frames: usize, rate: Rate) -> [Tuning; 2] {
        let [[pole_before], [pole_after]] = self.pole.advance(frames);
        let [[wet_before], [wet_after]] = self.lowpass.wet.advance(frames);
        if wet_before == 0.0 {
            self.states
                .iter_mut()
                .for_each(|state| state[..2].fill(0.0));
        }
        let mut lowpass = [[0.0; 3]; 2];
        if wet_before + wet_after > 0.0 {
            lowpass[0] = self.coefficients(rate);
            self.lowpass.octave.advance(frames);
            lowpass[1] = self.coefficients(rate);
        }
        let tuning = |[a1, a2, a3]: [f32; 3], wet, pole| [a1, a2, a3, wet, pole];
        [
            tuning(lowpass[0], wet_before, pole_before),
            tuning(lowpass[1], wet_after, pole_after),
        ]
    }

    fn coefficients(&mut self, rate: Rate) -> [f32; 3] {
        let [octave] = self.lowpass.octave.value();
        if self.coefficients.1 != octave {
            self.coefficients = (self.lowpass.coefficients(rate), octave);
        }
        self.coefficients.0
    }

    /// What to keep of a channel's state after a block.
    #[inline]
    pub fn kept(state: FilterState) -> FilterState {
        match state.iter().all(|value| value.abs() < FAINTEST) {
            true => FilterState::default(),
            false => state,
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
