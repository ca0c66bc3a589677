//! Resampling along a clip's spline.

use std::arch::x86_64::*;

use super::memory::{load, store};
use super::sums::{add_eight, lanes};
use crate::dsp::BLOCK;
use crate::dsp::simd::spline_run::PHASE_SHIFT;
use crate::dsp::simd::{FRACTION_BITS, ReadHead, Slope, SplineRun};

#[target_feature(enable = "avx2,fma,bmi2")]
pub(super) fn interpolate(run: &SplineRun, out: &mut [f32; BLOCK]) {
    let (scale, out) = (_mm256_set1_ps(run.scale), out.as_mut_ptr());
    // SAFETY: eight frames from `at` on are inside the block.
    let write = |at, sums| unsafe { store(out.add(at), _mm256_mul_ps(sums, scale)) };
    match run.head.acceleration {
        0 => weigh_knots::<false>(run, write),
        _ => weigh_knots::<true>(run, write),
    }
}

#[target_feature(enable = "avx2,fma,bmi2")]
pub(super) fn interpolate_and_pan(
    run: &SplineRun,
    gains: &[Slope; 2],
    left: &mut [f32; BLOCK],
    right: &mut [f32; BLOCK],
) {
    let (mut left_gain, left_step) = lanes(gains[0], run.scale);
    let (mut right_gain, right_step) = lanes(gains[1], run.scale);
    let (left, right) = (left.as_mut_ptr(), right.as_mut_ptr());
    let add = move |at, sums| {
        // SAFETY: eight frames from `at` on are inside the block.
        unsafe {
            add_eight(sums, left_gain, left.add(at));
            add_eight(sums, right_gain, right.add(at));
        }
        left_gain = _mm256_add_ps(left_gain, left_step);
        right_gain = _mm256_add_ps(right_gain, right_step);
    };
    match run.head.acceleration {
        0 => weigh_knots::<false>(run, add),
        _ => weigh_knots::<true>(run, add),
    }
}

/// Hands over the block eight frames at a time, unscaled, each with its place.
#[target_feature(enable = "avx2,fma,bmi2")]
#[inline]
fn weigh_knots<const ACCELERATES: bool>(run: &SplineRun, mut take: impl FnMut(usize, __m256)) {
    let (knots, weights) = (run.knots.as_ptr(), run.weights.0.as_ptr());
    let ReadHead {
        mut position,
        mut step,
        acceleration,
    } = run.head;
    // Shifts by counts that the compiler cannot see are BMI2's, which need no copy first.
    let (to_knot, to_phase) = std::hint::black_box((FRACTION_BITS, PHASE_SHIFT));
    let mut next = || {
        let at = position;
        position = position.wrapping_add(step);
        if ACCELERATES {
            step = step.wrapping_add(acceleration as u64);
        }
        // SAFETY: a run has eight knots at each position, and a row of weights after each phase's.
        unsafe {
            (
                load::<__m128i, _>(knots.add((at >> to_knot) as usize)),
                load::<__m128i, _>(weights.add((at as u32 >> to_phase) as usize)),
            )
        }
    };
    // The sums of two frames' first two terms, and then of their last two.
    let mut two_frames = || {
        let (first, second) = (next(), next());
        _mm_madd_epi16(
            _mm_unpacklo_epi32(first.0, second.0),
            _mm_unpacklo_epi32(first.1, second.1),
        )
    };
    let mut at = 0;
    while at < BLOCK {
        #[allow(unused_unsafe, reason = "Rust 1.91 asks for it")]
        // SAFETY: a prefetch reads nothing, whatever its address.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(run.upcoming.wrapping_add(2 * at).cast());
        }
        let (a, b, c, d) = (two_frames(), two_frames(), two_frames(), two_frames());
        let (early, late) = (_mm256_set_m128i(c, a), _mm256_set_m128i(d, b));
        let sums = _mm256_add_epi32(
            _mm256_unpacklo_epi64(early, late),
            _mm256_unpackhi_epi64(early, late),
        );
        take(at, _mm256_cvtepi32_ps(sums));
        at += 8;
    }
}
