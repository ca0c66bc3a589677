//! The inner loops in AVX2, FMA and BMI2.
#![allow(unsafe_code)]

mod memory;
mod pole;
mod sinc;
mod spline;
mod sums;

use super::{Course, FRACTION_BITS, Passenger, SEATS, Slope, Walk};
use crate::mixer::BLOCK;
use crate::mixer::sinc::Filter;

/// Proof that the processor has all three.
#[derive(Clone, Copy, Debug)]
pub(in crate::mixer) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_vectors = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        (has_vectors && is_x86_feature_detected!("bmi2")).then_some(Self(()))
    }

    pub(super) fn resample(self, filter: &Filter, window: &[f32], walk: Walk, out: &mut [f32]) {
        let last = (walk.after(out.len().saturating_sub(1)) >> FRACTION_BITS) as usize;
        let last_step = walk.last_step(out.len()) as i64;
        if last_step < 0 || last + filter.taps() > window.len() {
            return;
        }
        // SAFETY: `self` proves the features. The walk only moves forwards, and its last position
        // has all its taps inside the window.
        unsafe {
            match filter.groups {
                2 => sinc::resample::<2>(filter, window, walk, out),
                3 => sinc::resample::<3>(filter, window, walk, out),
                _ => sinc::resample::<0>(filter, window, walk, out),
            }
        }
    }

    #[inline]
    pub(super) fn follow(self, course: Course, out: &mut [f32; BLOCK]) {
        // SAFETY: `self` proves the features.
        unsafe { spline::follow(&course, out) }
    }

    #[inline]
    pub(super) fn follow_and_pan(
        self,
        course: Course,
        gains: [Slope; 2],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { spline::follow_and_pan(&course, &gains, left, right) }
    }

    #[inline]
    pub(super) fn add_together(
        self,
        seats: &[Passenger; SEATS],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { sums::add_together(seats, left, right) }
    }

    #[inline]
    pub(super) fn smooth(self, samples: &mut [f32], pole: f32, last: &mut f32) {
        // SAFETY: `self` proves the features.
        unsafe { pole::smooth(samples, pole, last) }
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
