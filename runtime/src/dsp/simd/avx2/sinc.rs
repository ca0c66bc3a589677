//! Resampling through a sinc filter.

use std::arch::x86_64::*;

use super::memory::{load, store};
use crate::dsp::simd::{REST_BITS, ReadHead};
use crate::dsp::sinc::Filter;

/// # Safety
/// For each of `out`'s positions along `head`, all taps are inside `window`. `GROUPS` is the
/// filter's, so that the loop over them unrolls, or 0 for any.
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn resample<const GROUPS: usize>(
    filter: &Filter,
    window: &[f32],
    mut head: ReadHead,
    out: &mut [f32],
) {
    let groups = if GROUPS == 0 { filter.groups } else { GROUPS };
    let (rows, samples) = (filter.rows.as_ptr(), window.as_ptr());
    // The position's low bits are followed in every lane too, which saves a slow conversion and
    // broadcast for each frame.
    let [mut fraction, mut step, acceleration] = [
        head.position as i32,
        head.step as i32,
        head.acceleration as i32,
    ]
    .map(|low| _mm256_set1_epi32(low));
    let (mask, unit) = (
        _mm256_set1_epi32((1 << REST_BITS) - 1),
        _mm256_set1_ps(1.0 / (1 << REST_BITS) as f32),
    );
    let mut products = || {
        let (frame, phase, _) = head.next();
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
                let frames = load(samples.add(frame + group * 8));
                (load(taps.base.as_ptr()), load(taps.slope.as_ptr()), frames)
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
        unsafe { store(out.as_mut_ptr(), fold(pair_up(pairs[0], pairs[1]))) };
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
