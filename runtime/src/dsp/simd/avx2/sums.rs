//! Adding samples to a bus, times their gains.

use std::arch::x86_64::*;

use super::memory::{load, store};
use crate::dsp::BLOCK;
use crate::dsp::simd::{BATCH, BatchEntry, Slope};

/// One pass over `source` for all the sums. Without iterators, for the sake of debug builds.
#[target_feature(enable = "avx2,fma")]
pub(super) fn add<const SUMS: usize>(
    source: &[f32],
    gains: [Slope; SUMS],
    sums: [&mut [f32]; SUMS],
) {
    let (mut frames, mut to) = (source.len(), [std::ptr::null_mut(); SUMS]);
    let mut ramps = [(_mm256_setzero_ps(), _mm256_setzero_ps()); SUMS];
    for side in 0..SUMS {
        ramps[side] = lanes(gains[side], 1.0);
        (frames, to[side]) = (frames.min(sums[side].len()), sums[side].as_mut_ptr());
    }
    let (from, mut at) = (source.as_ptr(), 0);
    while at + 8 <= frames {
        // SAFETY: every slice holds `frames` floats.
        unsafe {
            let (samples, mut side) = (load(from.add(at)), 0);
            while side < SUMS {
                let (gains, step) = ramps[side];
                add_eight(samples, gains, to[side].add(at));
                ramps[side].0 = _mm256_add_ps(gains, step);
                side += 1;
            }
        }
        at += 8;
    }
    if at < frames {
        for (gain, sum) in gains.into_iter().zip(sums) {
            gain.add(&source[at..], at, &mut sum[at..]);
        }
    }
}

#[target_feature(enable = "avx2,fma")]
pub(super) fn add_batch(
    batch: &[BatchEntry; BATCH],
    left: &mut [f32; BLOCK],
    right: &mut [f32; BLOCK],
) {
    let mut gains = [[_mm256_setzero_ps(); 2]; BATCH];
    for (gains, (_, [left, right])) in gains.iter_mut().zip(batch) {
        *gains = [_mm256_set1_ps(*left), _mm256_set1_ps(*right)];
    }
    let (left, right, mut at) = (left.as_mut_ptr(), right.as_mut_ptr(), 0);
    while at < BLOCK {
        // SAFETY: sixteen frames from `at` on are inside every block.
        unsafe {
            let mut lefts = [load(left.add(at)), load(left.add(at + 8))];
            let mut rights = [load(right.add(at)), load(right.add(at + 8))];
            let mut entry = 0;
            while entry < BATCH {
                let (from, [left, right]) = (batch[entry].0.as_ptr().add(at), gains[entry]);
                _mm_prefetch::<_MM_HINT_T1>(from.wrapping_add(BLOCK).cast());
                let (first, second) = (load(from), load(from.add(8)));
                lefts = [
                    _mm256_fmadd_ps(first, left, lefts[0]),
                    _mm256_fmadd_ps(second, left, lefts[1]),
                ];
                rights = [
                    _mm256_fmadd_ps(first, right, rights[0]),
                    _mm256_fmadd_ps(second, right, rights[1]),
                ];
                entry += 1;
            }
            store(left.add(at), lefts[0]);
            store(left.add(at + 8), lefts[1]);
            store(right.add(at), rights[0]);
            store(right.add(at + 8), rights[1]);
        }
        at += 16;
    }
}

/// A gain for each of the first eight frames, and what it gains by the next eight.
#[target_feature(enable = "avx2,fma")]
#[inline]
pub(super) fn lanes(gain: Slope, scale: f32) -> (__m256, __m256) {
    let indices = _mm256_setr_ps(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0);
    let (start, step) = (gain.start * scale, gain.step * scale);
    (
        _mm256_fmadd_ps(_mm256_set1_ps(step), indices, _mm256_set1_ps(start)),
        _mm256_set1_ps(8.0 * step),
    )
}

/// # Safety
/// `sum` is eight floats.
#[target_feature(enable = "avx2,fma")]
#[inline]
pub(super) unsafe fn add_eight(samples: __m256, gains: __m256, sum: *mut f32) {
    // SAFETY: the caller vouches for it.
    unsafe { store(sum, _mm256_fmadd_ps(samples, gains, load(sum))) }
}
