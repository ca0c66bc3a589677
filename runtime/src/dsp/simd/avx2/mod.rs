//! The inner loops in AVX2, FMA and BMI2.
#![allow(unsafe_code)]

mod memory;
mod pole;
mod sinc;
mod spline;
mod sums;

use super::{BATCH, BatchEntry, FRACTION_BITS, ReadHead, Slope, SplineRun};
use crate::dsp::BLOCK;
use crate::dsp::sinc::Filter;

/// Proof that the processor has all three.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_vectors = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        (has_vectors && is_x86_feature_detected!("bmi2")).then_some(Self(()))
    }

    pub(super) fn resample(self, filter: &Filter, window: &[f32], head: ReadHead, out: &mut [f32]) {
        let last = (head.after(out.len().saturating_sub(1)) >> FRACTION_BITS) as usize;
        let last_step = head.last_step(out.len()) as i64;
        if last_step < 0 || last + filter.taps() > window.len() {
            return;
        }
        // SAFETY: `self` proves the features. The head only moves forwards, and its last position
        // has all its taps inside the window.
        unsafe {
            match filter.groups {
                2 => sinc::resample::<2>(filter, window, head, out),
                3 => sinc::resample::<3>(filter, window, head, out),
                _ => sinc::resample::<0>(filter, window, head, out),
            }
        }
    }

    #[inline]
    pub(super) fn interpolate(self, run: SplineRun, out: &mut [f32; BLOCK]) {
        // SAFETY: `self` proves the features.
        unsafe { spline::interpolate(&run, out) }
    }

    #[inline]
    pub(super) fn interpolate_and_pan(
        self,
        run: SplineRun,
        gains: [Slope; 2],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { spline::interpolate_and_pan(&run, &gains, left, right) }
    }

    #[inline]
    pub(super) fn add_batch(
        self,
        batch: &[BatchEntry; BATCH],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { sums::add_batch(batch, left, right) }
    }

    #[inline]
    pub(super) fn one_pole(self, samples: &mut [f32], pole: f32, last: &mut f32) {
        // SAFETY: `self` proves the features.
        unsafe { pole::one_pole(samples, pole, last) }
    }

    #[inline]
    pub(super) fn add<const SUMS: usize>(
        self,
        source: &[f32],
        gains: [Slope; SUMS],
        sums: [&mut [f32]; SUMS],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { sums::add(source, gains, sums) }
    }
}
