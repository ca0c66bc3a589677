//! The inner loops in AVX2 and FMA.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{FRACTION_BITS, REST_BITS, Slope, Walk, portable};
use crate::mixer::sinc::Filter;

/// Proof that the processor has both.
#[derive(Clone, Copy, Debug)]
pub(in crate::mixer) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Self(()))
    }

    pub(super) fn resample(self, filter: &Filter, window: &[f32], walk: Walk, out: &mut [f32]) {
        let last = (walk.after(out.len().saturating_sub(1)) >> FRACTION_BITS) as usize;
        let last_step = walk.step as i64 + walk.acceleration * out.len() as i64;
        if last_step < 0 || last + filter.taps() > window.len() {
            return;
        }
        // SAFETY: `self` proves the features. The walk only moves forwards, and its last position
        // has all its taps inside the window.
        unsafe {
            match filter.groups {
                2 => resample::<2>(filter, window, walk, out),
                3 => resample::<3>(filter, window, walk, out),
                _ => resample::<0>(filter, window, walk, out),
            }
        }
    }

    pub(super) fn add(self, source: &[f32], gain: Slope, sum: &mut [f32]) {
        // SAFETY: `self` proves the features.
        unsafe { add(source, gain, sum) }
    }
}

/// # Safety
/// For each of `out`'s positions along `walk`, all taps are inside `window`. `GROUPS` is the
/// filter's, so that the loop over them unrolls, or 0 for any.
#[target_feature(enable = "avx2,fma")]
unsafe fn resample<const GROUPS: usize>(
    filter: &Filter,
    window: &[f32],
    mut walk: Walk,
    out: &mut [f32],
) {
    let groups = if GROUPS == 0 { filter.groups } else { GROUPS };
    let (rows, samples) = (filter.rows.as_ptr(), window.as_ptr());
    // The position's low bits are followed in every lane too, which saves a slow conversion and
    // broadcast for each frame.
    let [mut fraction, mut step, acceleration] = [
        walk.position as i32,
        walk.step as i32,
        walk.acceleration as i32,
    ]
    .map(|low| _mm256_set1_epi32(low));
    let (mask, unit) = (
        _mm256_set1_epi32((1 << REST_BITS) - 1),
        _mm256_set1_ps(1.0 / (1 << REST_BITS) as f32),
    );
    let mut products = || {
        let (frame, phase, _) = walk.next();
        let between = _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_and_si256(fraction, mask)), unit);
        (fraction, step) = (
            _mm256_add_epi32(fraction, step),
            _mm256_add_epi32(step, acceleration),
        );
        let (mut sum, mut group) = (_mm256_setzero_ps(), 0);
        while group < groups {
            // SAFETY: the filter has `groups` aligned rows for every phase, and the caller vouches
            // for the window.
            let (base, slope, frames) = unsafe {
                let taps = &*rows.add(phase * groups + group);
                let frames = _mm256_loadu_ps(samples.add(frame + group * 8));
                (
                    _mm256_load_ps(taps.base.as_ptr()),
                    _mm256_load_ps(taps.slope.as_ptr()),
                    frames,
                )
            };
            sum = _mm256_fmadd_ps(_mm256_fmadd_ps(slope, between, base), frames, sum);
            group += 1;
        }
        sum
    };
    let (fours, rest) = out.as_chunks_mut::<4>();
    for out in fours {
        let pairs = [
            pair_up(products(), products()),
            pair_up(products(), products()),
        ];
        // SAFETY: `out` is four floats.
        unsafe { _mm_storeu_ps(out.as_mut_ptr(), fold(pair_up(pairs[0], pairs[1]))) };
    }
    for out in rest {
        let lanes = products();
        let pairs = pair_up(lanes, lanes);
        *out = _mm_cvtss_f32(fold(pair_up(pairs, pairs)));
    }
}

/// Adds neighbours, as `hadd` does, which is microcoded and slower.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn pair_up(a: __m256, b: __m256) -> __m256 {
    _mm256_add_ps(
        _mm256_shuffle_ps::<0b10_00_10_00>(a, b),
        _mm256_shuffle_ps::<0b11_01_11_01>(a, b),
    )
}

#[target_feature(enable = "avx2,fma")]
#[inline]
fn fold(lanes: __m256) -> __m128 {
    _mm_add_ps(
        _mm256_castps256_ps128(lanes),
        _mm256_extractf128_ps::<1>(lanes),
    )
}

#[target_feature(enable = "avx2,fma")]
fn add(source: &[f32], gain: Slope, sum: &mut [f32]) {
    let frames = source.len().min(sum.len());
    let (start, step) = (_mm256_set1_ps(gain.start), _mm256_set1_ps(gain.step));
    let (mut indices, eight) = (
        _mm256_setr_ps(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0),
        _mm256_set1_ps(8.0),
    );
    let (from, to, mut at) = (source.as_ptr(), sum.as_mut_ptr(), 0);
    while at + 8 <= frames {
        let gains = _mm256_fmadd_ps(step, indices, start);
        // SAFETY: both slices hold `frames` floats.
        unsafe {
            let added = _mm256_fmadd_ps(
                _mm256_loadu_ps(from.add(at)),
                gains,
                _mm256_loadu_ps(to.add(at)),
            );
            _mm256_storeu_ps(to.add(at), added);
        }
        (indices, at) = (_mm256_add_ps(indices, eight), at + 8);
    }
    let rest = Slope {
        start: gain.start + gain.step * at as f32,
        ..gain
    };
    portable::add(&source[at..], rest, &mut sum[at..]);
}
