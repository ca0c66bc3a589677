//! The inner loops, in the widest instructions that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod spline_run;
#[cfg(test)]
mod tests;

pub(crate) use spline_run::SplineRun;

use super::sinc::{Filter, PHASE_BITS};
use super::{BLOCK, Slope};

/// Positions and steps are frames with this many bits of fraction.
pub(crate) const FRACTION_BITS: u32 = 32;
pub(crate) const ONE: u64 = 1 << FRACTION_BITS;

/// The bits of a fraction that lie between two of a filter's phases.
const REST_BITS: u32 = FRACTION_BITS - PHASE_BITS;

/// Added to a filter's input: far below hearing, it keeps a decay clear of denormals.
const FLOOR: f32 = 1e-20;

/// A block of samples, with its gain on the left and on the right.
pub(crate) type BatchEntry<'a> = (&'a [f32; BLOCK], [f32; 2]);
/// How many are added in one pass: their gains fill half of the registers.
pub(crate) const BATCH: usize = 4;

/// A position that moves through a file at a speed that changes steadily.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadHead {
    pub position: u64,
    pub step: u64,
    /// Added to the step after each frame. The step never falls below zero.
    pub acceleration: i64,
}

impl ReadHead {
    /// The position after `frames` frames.
    pub fn after(&self, frames: usize) -> u64 {
        let frames = frames as u64;
        let gained = self.acceleration * (frames * frames.saturating_sub(1) / 2) as i64;
        (self.position + self.step * frames).wrapping_add_signed(gained)
    }

    /// The step after `frames` frames.
    pub fn last_step(&self, frames: usize) -> u64 {
        self.step
            .wrapping_add_signed(self.acceleration * frames as i64)
    }

    pub fn fastest(&self, frames: usize) -> u64 {
        self.step.max(self.last_step(frames))
    }

    /// Whether it lands on every frame of the file in turn.
    pub fn is_plain(&self) -> bool {
        self.step == ONE && self.acceleration == 0 && self.position.is_multiple_of(ONE)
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Simd {
    /// Plain Rust.
    #[cfg_attr(
        target_arch = "aarch64",
        allow(dead_code, reason = "only tests choose it")
    )]
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Simd {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        let best = avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2);
        #[cfg(target_arch = "aarch64")]
        let best = Self::Neon;
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let best = Self::Portable;
        best
    }

    /// Fills `out` with `window` as it sounds along `head`, whose position is that of the first tap.
    /// Leaves `out` alone if the window is too short.
    pub fn resample(self, filter: &Filter, window: &[f32], head: ReadHead, out: &mut [f32]) {
        match self {
            Self::Portable => portable::resample(filter, window, head, out),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::resample(filter, window, head, out),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.resample(filter, window, head, out),
        }
    }

    /// Fills `out` with a spline as it sounds along a run.
    #[inline]
    pub fn interpolate(self, run: SplineRun, out: &mut [f32; BLOCK]) {
        match self {
            Self::Portable => portable::interpolate(run, out),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::interpolate(run, out),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.interpolate(run, out),
        }
    }

    /// [`Self::interpolate`] and [`Self::pan`] in one.
    #[inline]
    pub fn interpolate_and_pan(
        self,
        run: SplineRun,
        gains: [Slope; 2],
        sides: [&mut [f32; BLOCK]; 2],
    ) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.interpolate_and_pan(run, gains, sides),
            _ => {
                let mut samples = [0.0; BLOCK];
                self.interpolate(run, &mut samples);
                self.pan(&samples, gains, sides.map(|side| &mut side[..]));
            }
        }
    }

    /// A one-pole low-pass, which keeps the share `pole` of its `last` output.
    #[inline]
    pub fn one_pole(self, samples: &mut [f32], pole: f32, last: &mut f32) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.one_pole(samples, pole, last),
            _ => portable::one_pole(samples, pole, last),
        }
    }

    /// Adds them all to the left and the right.
    #[inline]
    pub fn add_batch(self, batch: &[BatchEntry; BATCH], sides: [&mut [f32; BLOCK]; 2]) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.add_batch(batch, sides),
            _ => portable::add_batch(batch, sides),
        }
    }

    /// Adds `source` to `sum`, times a gain.
    #[inline]
    pub fn add(self, source: &[f32], gain: Slope, sum: &mut [f32]) {
        match self {
            _ if gain.is_silent() => {}
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.add(source, [gain], [sum]),
            _ => gain.add(source, 0, sum),
        }
    }

    /// Adds `source` to the left and the right, each times its gain.
    #[inline]
    pub fn pan(self, source: &[f32], gains: [Slope; 2], [left, right]: [&mut [f32]; 2]) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.add(source, gains, [left, right]),
            _ => {
                self.add(source, gains[0], left);
                self.add(source, gains[1], right);
            }
        }
    }
}
