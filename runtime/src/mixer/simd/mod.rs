//! The mixer's inner loops, in the widest instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(test)]
mod tests;

use super::sinc::{Filter, PHASE_BITS};

/// Positions and steps are frames with this many bits of fraction.
pub(super) const FRACTION_BITS: u32 = 32;
pub(super) const ONE: u64 = 1 << FRACTION_BITS;

/// The bits of a fraction that lie between two of a filter's phases.
const REST_BITS: u32 = FRACTION_BITS - PHASE_BITS;

/// A position that moves through a file at a speed that changes steadily.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    pub position: u64,
    pub step: u64,
    /// Added to the step after each frame. The step never falls below zero.
    pub acceleration: i64,
}

impl Walk {
    /// The position after `frames` frames.
    pub fn after(&self, frames: usize) -> u64 {
        let frames = frames as u64;
        let gained = self.acceleration * (frames * frames.saturating_sub(1) / 2) as i64;
        (self.position + self.step * frames).wrapping_add_signed(gained)
    }

    /// The first tap's frame, the filter's phase, and how far that is on to the next phase.
    #[inline(always)]
    fn next(&mut self) -> (usize, usize, f32) {
        let (frame, fraction) = (
            (self.position >> FRACTION_BITS) as usize,
            self.position as u32,
        );
        self.position += self.step;
        self.step = self.step.wrapping_add_signed(self.acceleration);
        let rest = (fraction & ((1 << REST_BITS) - 1)) as i32;
        (
            frame,
            (fraction >> REST_BITS) as usize,
            rest as f32 * (1.0 / (1 << REST_BITS) as f32),
        )
    }
}

/// A gain that changes steadily over a run of frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slope {
    pub start: f32,
    pub step: f32,
}

impl Slope {
    pub const UNITY: Self = Self {
        start: 1.0,
        step: 0.0,
    };

    pub fn between(from: f32, to: f32, frames: usize) -> Self {
        Self {
            start: from,
            step: (to - from) / frames as f32,
        }
    }

    pub fn is_silent(&self) -> bool {
        self.start == 0.0 && self.step == 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Simd {
    /// Plain Rust, in a form that the compiler turns into SSE2 or NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Simd {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// Fills `out` with `window` as it sounds along `walk`, whose position is that of the first tap.
    /// Leaves `out` alone if the window is too short.
    pub fn resample(self, filter: &Filter, window: &[f32], walk: Walk, out: &mut [f32]) {
        match self {
            Self::Portable => portable::resample(filter, window, walk, out),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.resample(filter, window, walk, out),
        }
    }

    /// Adds `source` to `sum`, times a gain.
    pub fn add(self, source: &[f32], gain: Slope, sum: &mut [f32]) {
        match self {
            _ if gain.is_silent() => {}
            Self::Portable => portable::add(source, gain, sum),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.add(source, gain, sum),
        }
    }
}

/// The largest magnitude among finite samples.
pub(super) fn peak(samples: &[f32]) -> f32 {
    // As integers, magnitudes keep their order, and the loop vectorises.
    f32::from_bits(
        samples
            .iter()
            .fold(0, |peak, sample| sample.abs().to_bits().max(peak)),
    )
}
