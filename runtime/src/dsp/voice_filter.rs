//! A voice's filters: the high-pass and the low-pass of its rule, and after them the 6 dB an octave of
//! the walls in the way. This keeps their values and states; [`Simd::filter`](super::simd::Simd::filter)
//! runs those of eight channels side by side.

use super::ramp::Ramp;
use super::simd::{FilterState, HighTuning, Tuning};
use super::two_pole::{Cutoff, FAINTEST, Pass};
use crate::units::{Hertz, Rate};

/// The frequencies of the low-pass, the high-pass and the walls.
pub(crate) type Cutoffs = [Hertz; 3];

/// The low-pass or the high-pass.
struct Stage {
    cutoff: Cutoff,
    /// With the octave that they are for.
    coefficients: ([f32; 3], f32),
}

impl Stage {
    fn new(pass: Pass, hertz: Hertz) -> Self {
        Self {
            cutoff: Cutoff::new(pass, hertz),
            coefficients: ([0.0; 3], f32::NAN),
        }
    }

    /// Moves on, and returns its coefficients and its share before and after.
    #[inline(always)]
    fn advance(&mut self, frames: usize, rate: Rate) -> [[f32; 4]; 2] {
        let [[wet_before], [wet_after]] = self.cutoff.wet.advance(frames);
        if wet_before + wet_after == 0.0 {
            return [[0.0; 4]; 2];
        }
        let before = self.tuning(wet_before, rate);
        self.cutoff.octave.advance(frames);
        [before, self.tuning(wet_after, rate)]
    }

    #[inline(always)]
    fn tuning(&mut self, wet: f32, rate: Rate) -> [f32; 4] {
        let [octave] = self.cutoff.octave.value();
        if self.coefficients.1 != octave {
            self.coefficients = (self.cutoff.coefficients(rate), octave);
        }
        let [a1, a2, a3] = self.coefficients.0;
        [a1, a2, a3, wet]
    }
}

/// How a voice's filters are tuned at the start of a block and at its end.
pub(crate) struct Tunings {
    pub low: [Tuning; 2],
    pub high: Option<[HighTuning; 2]>,
}

pub(crate) struct VoiceFilter {
    lowpass: Stage,
    highpass: Stage,
    /// How much of its last output the walls' filter keeps. At 0 it is off.
    pole: Ramp<1>,
    /// What it was last told.
    targets: Cutoffs,
    pub states: [FilterState; 2],
    /// Whether the first state is that of both channels' mean.
    is_merged: bool,
}

impl VoiceFilter {
    pub fn new(targets @ [lowpass, highpass, walls]: Cutoffs, rate: Rate) -> Self {
        Self {
            lowpass: Stage::new(Pass::Low, lowpass),
            highpass: Stage::new(Pass::High, highpass),
            pole: Ramp::at(pole(walls, rate)),
            targets,
            states: Default::default(),
            is_merged: false,
        }
    }

    #[inline]
    pub fn set_target(&mut self, targets: Cutoffs, rate: Rate, frames: usize) {
        let (before, [lowpass, highpass, walls]) =
            (std::mem::replace(&mut self.targets, targets), targets);
        if lowpass != before[0] {
            self.lowpass.cutoff.set_target(lowpass, frames);
        }
        if highpass != before[1] {
            self.highpass.cutoff.set_target(highpass, frames);
        }
        if walls != before[2] {
            self.pole.set_target(pole(walls, rate), frames);
        }
    }

    #[cfg(feature = "card")]
    pub fn change_rate(&mut self, rate: Rate) {
        self.pole = Ramp::at(pole(self.targets[2], rate));
        (self.lowpass.coefficients.1, self.highpass.coefficients.1) = (f32::NAN, f32::NAN);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.lowpass.cutoff.is_on() || !self.pole.is_at([0.0]) || self.highpass.cutoff.is_on()
    }

    /// Whether the low-pass or the high-pass would still sound with no input.
    pub fn is_ringing(&self) -> bool {
        let rings = |stage: &Stage, at: usize| {
            stage.cutoff.is_on()
                && self
                    .states
                    .iter()
                    .any(|state| state[at..at + 2] != [0.0; 2])
        };
        rings(&self.lowpass, 0) || rings(&self.highpass, 3)
    }

    /// Jumps to the targets, with no memory. Only while nothing sounds through it.
    pub fn forget(&mut self) {
        self.lowpass.cutoff.settle();
        self.highpass.cutoff.settle();
        self.pole.finish();
        self.states = Default::default();
    }

    /// Whether it filters a stereo sound's mean from now on, in place of each channel.
    #[inline]
    pub fn set_merged(&mut self, is_merged: bool) {
        match (std::mem::replace(&mut self.is_merged, is_merged), is_merged) {
            (false, true) => {
                let [left, right] = self.states;
                let mean = std::array::from_fn(|at| 0.5 * (left[at] + right[at]));
                self.states = [mean, FilterState::default()];
            }
            (true, false) => self.states[1] = self.states[0],
            _ => {}
        }
    }

    /// Moves on by so many frames.
    #[inline(always)]
    pub fn advance(&mut self, frames: usize, rate: Rate) -> Tunings {
        let (poles, low) = (
            self.pole.advance(frames),
            self.lowpass.advance(frames, rate),
        );
        let high = (self.highpass.cutoff.is_on()).then(|| self.highpass.advance(frames, rate));
        for (tunings, at) in [(Some(low), 0), (high, 3)] {
            // It comes on with no memory of the last time.
            if tunings.is_some_and(|[[.., wet], _]| wet == 0.0) {
                (self.states.iter_mut()).for_each(|state| state[at..at + 2].fill(0.0));
            }
        }
        let tuning = |[a1, a2, a3, wet]: [f32; 4], [pole]: [f32; 1]| [a1, a2, a3, wet, pole];
        Tunings {
            low: [tuning(low[0], poles[0]), tuning(low[1], poles[1])],
            high,
        }
    }

    /// What to keep of a filter's state after a block.
    #[inline]
    pub fn kept<const N: usize>(state: [f32; N]) -> [f32; N] {
        match state.iter().all(|value| value.abs() < FAINTEST) {
            true => [0.0; N],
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
