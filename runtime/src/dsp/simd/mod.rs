//! The inner loops, in the widest instructions that the processor has.
//!
//! Most are written once, against [`Vectors`]. Each kind of processor follows a spline in its own way.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod convert;
mod convolve;
mod filter;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
mod portable;
mod read_head;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod spline_run;
mod sums;
mod taps;
#[cfg(test)]
mod tests;
mod vectors;

pub(crate) use convolve::{FIR_RUN, FIR_TAPS};
pub(crate) use filter::{FilterLanes, FilterState, HighTuning, LANES, Tuning};
pub(crate) use read_head::{FRACTION_BITS, ONE, ReadHead};
pub(crate) use spline_run::{OVERREAD, SplineRun, Upcoming};
pub(crate) use sums::{BATCH, BatchEntry};
pub(crate) use vectors::Sample;
use vectors::Vectors;

use super::{BLOCK, Slope};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Simd {
    /// Plain Rust. Beside `Wasm` it would only add to the download.
    #[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
    #[cfg_attr(
        target_arch = "aarch64",
        allow(dead_code, reason = "only tests choose it")
    )]
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm,
}

/// Compiles an expression for each kind of processor, with `$vectors` as that kind's [`Vectors`].
macro_rules! dispatch {
    ($simd:expr, |$vectors:ident| $kernel:expr) => {
        match $simd {
            #[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
            Simd::Portable => {
                let $vectors = portable::Portable;
                $kernel
            }
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => {
                let $vectors = neon::Neon;
                $kernel
            }
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2($vectors) => $vectors.enable(
                #[inline(always)]
                || $kernel,
            ),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Simd::Wasm => {
                let $vectors = simd128::Simd128;
                $kernel
            }
        }
    };
}

impl Simd {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        let best = avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2);
        #[cfg(target_arch = "aarch64")]
        let best = Self::Neon;
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let best = Self::Wasm;
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            all(target_arch = "wasm32", target_feature = "simd128")
        )))]
        let best = Self::Portable;
        best
    }

    /// Runs plain loops, which the compiler may then vectorise as widely as the processor can. `work`
    /// must be inlined for that.
    #[inline(always)]
    pub fn widely(self, work: impl FnOnce()) {
        dispatch!(self, |_v| work())
    }

    /// Fills `out` with a spline as it sounds along a run.
    #[inline]
    pub fn interpolate(self, run: &SplineRun, out: &mut [f32; BLOCK]) {
        dispatch!(self, |v| sums::interpolate(v, run, out))
    }

    /// [`Self::interpolate`] and [`Self::pan`] in one.
    #[inline(always)]
    pub fn interpolate_and_pan(
        self,
        run: &SplineRun,
        gains: [Slope; 2],
        sides: [&mut [f32; BLOCK]; 2],
    ) {
        dispatch!(self, |v| sums::interpolate_and_pan(v, run, gains, sides))
    }

    /// Gives each of `out` the frames from its own place on, times `taps`, or adds that to it. There
    /// are 16 to [`FIR_TAPS`] taps in eights, `out` is whole [runs](FIR_RUN), and `frames` is as long as both.
    pub fn convolve(self, taps: &[f32], frames: &[f32], out: &mut [f32], adds: bool) {
        dispatch!(self, |v| convolve::convolve(v, taps, frames, out, adds))
    }

    /// Gives each of `out` the frames from its own place on, times `taps`. The places lie `stride` apart.
    pub fn dot<const N: usize>(
        self,
        taps: &[[f32; 8]; N],
        frames: &[f32],
        stride: usize,
        out: &mut [f32],
    ) {
        dispatch!(self, |v| taps::dot(v, taps, frames, stride, out))
    }

    /// Gives each of `out` the frames from its own place on, times eight filters.
    pub fn raise<const N: usize>(self, taps: &[[f32; 8]; N], frames: &[f32], out: &mut [[f32; 8]]) {
        dispatch!(self, |v| taps::raise(v, taps, frames, out))
    }

    /// [`Self::interpolate_and_pan`] into two buses.
    #[inline]
    pub fn interpolate_and_pan_twice(
        self,
        run: &SplineRun,
        gains: [Slope; 4],
        sides: [&mut [f32; BLOCK]; 4],
    ) {
        dispatch!(self, |v| sums::interpolate_and_pan_twice(
            v, run, gains, sides
        ))
    }

    /// Runs a block through the filters of all lanes.
    pub fn filter(self, lanes: &mut FilterLanes) {
        dispatch!(self, |v| filter::filter(v, lanes))
    }

    /// Runs a block through the high-passes of all lanes.
    pub fn highpass(self, lanes: &mut FilterLanes) {
        dispatch!(self, |v| filter::highpass(v, lanes))
    }

    /// Adds them all to the left and the right.
    #[inline]
    pub fn add_batch<S: Sample>(
        self,
        batch: &[BatchEntry<S>; BATCH],
        sides: [&mut [f32; BLOCK]; 2],
    ) {
        dispatch!(self, |v| sums::add_batch(v, batch, sides))
    }

    /// Adds `source` to `sum`, times a gain.
    #[inline]
    pub fn add(self, source: &[f32], gain: Slope, sum: &mut [f32]) {
        if !gain.is_silent() {
            dispatch!(self, |v| sums::add(v, source, gain, sum))
        }
    }

    /// Adds `source` to the left and the right, each times its gain.
    #[inline]
    pub fn pan(self, source: &[f32], gains: [Slope; 2], sides: [&mut [f32]; 2]) {
        dispatch!(self, |v| sums::pan(v, source, gains, sides))
    }

    /// [`Self::pan`] of the first block, and [`Self::add`] of the second to the third sum, in one.
    #[inline]
    pub fn pan_and_send(
        self,
        blocks: [&[f32; BLOCK]; 2],
        gains: [Slope; 3],
        sums: [&mut [f32]; 3],
    ) {
        dispatch!(self, |v| sums::pan_and_send(v, blocks, gains, sums))
    }

    /// Each of `whole`, times `unit`.
    pub fn widen(self, whole: &[i16], unit: f32, out: &mut [f32]) {
        dispatch!(self, |v| convert::widen(v, whole, unit, out))
    }

    /// Each of `samples`, as the nearest whole number of `unit`s.
    pub fn narrow(self, samples: &[f32], unit: f32, out: &mut [i16]) {
        dispatch!(self, |v| convert::narrow(v, samples, unit, out))
    }

    /// The largest magnitude among finite samples.
    pub fn peak(self, samples: &[f32]) -> f32 {
        dispatch!(self, |v| convert::peak(v, samples))
    }

    /// The left or the right channel's knots, from the mean of both and half their difference.
    pub fn separate(self, parts: [&[i16]; 2], channel: usize, out: &mut [i16]) {
        dispatch!(self, |v| convert::separate(v, parts, channel, out))
    }

    pub fn deinterleave(self, pairs: &[[f32; 2]], out: [&mut [f32]; 2]) {
        dispatch!(self, |_v| convert::deinterleave(pairs, out))
    }
}
