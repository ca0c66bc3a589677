//! Follows a spline, eight frames at a time. Each half of a register loads the knots that its four
//! frames lie among, and a shuffle of bytes deals a pair to each frame. The weights are worked out in
//! 16 bits: a table would need a load for each frame, and more phases than the cache holds.

use std::arch::x86_64::*;

use super::Avx2;
use super::memory::load;
use crate::dsp::Spline;
use crate::dsp::simd::spline_run::LANE_BITS;
use crate::dsp::simd::{SplineRun, Vectors};

const fn lanes(lanes: [u32; 8]) -> __m256i {
    // SAFETY: both are 32 bytes, and any bits are valid.
    unsafe { std::mem::transmute(lanes) }
}

/// A shuffle that gives each lane these of its own bytes.
const fn own(bytes: [u8; 4]) -> __m256i {
    let (first, next) = (u32::from_le_bytes(bytes), 0x0404_0404);
    let [b, c, d] = [first + next, first + 2 * next, first + 3 * next];
    lanes([first, b, c, d, first, b, c, d])
}

/// For each power, the terms of a pair of knots: the first two, or the third and its mirror image.
/// The square is halved, so that it cannot overflow, which the terms make up for.
const fn terms(spline: Spline, is_middle: bool) -> [__m256i; 5] {
    let shape = spline.shape();
    let (mut terms, mut power) = ([lanes([0; 8]); 5], 0);
    while power < 5 {
        let [first, second] = match (is_middle, power % 2) {
            (false, _) => [shape[0][power], shape[1][power]],
            (true, 0) => [shape[2][power]; 2],
            (true, _) => [shape[2][power], -shape[2][power]],
        };
        let (first, second) = (first << (power / 2), second << (power / 2));
        terms[power] = lanes([first as u16 as u32 | (second as u16 as u32) << 16; 8]);
        power += 1;
    }
    terms
}

const LANES: __m256i = lanes([0, 1, 2, 3, 4, 5, 6, 7]);
const LANE_SUMS: __m256i = lanes([0, 0, 1, 3, 6, 10, 15, 21]);
const MIDDLE: [__m256i; 5] = terms(Spline::Sparse, true);
const WHOLE_PART: __m256i = own([3; 4]);
const FIRST_WHOLE_PART: __m256i = lanes([0x0303_0303; 8]);
const FRACTION: __m256i = own([1, 2, 1, 2]);
const SWAP: __m256i = own([2, 3, 0, 1]);
const HALF: __m256i = lanes([0x4000_4000; 8]);
const SIGNS: __m256i = lanes([0x8000_8000; 8]);
const PAIR: __m256i = lanes([0x0302_0100; 8]);
const SWAPPED_PAIR: __m256i = lanes([0x0100_0302; 8]);

#[inline(always)]
pub(super) fn follow<const TAPS: usize, const ACCELERATES: bool>(
    avx2: Avx2,
    run: &SplineRun,
    mut take: impl FnMut(usize, __m256),
) {
    let (knots, mut upcoming) = (run.knots.as_ptr(), run.upcoming.address);
    let ((mut low, mut low_stride), (mut high, mut high_stride)) = (run.lane(0), run.lane(4));
    // SAFETY: `avx2` proves the features. Twelve knots are loaded from the positions of two lanes,
    // and a run has more at each.
    unsafe {
        let ([position, step, gained], [stride, gain]) = (run.positions, run.strides);
        let mut positions =
            _mm256_add_epi32(splat(position), _mm256_mullo_epi32(splat(step), LANES));
        let mut strides = splat(stride);
        if run.positions[2] != 0 {
            positions = _mm256_add_epi32(positions, _mm256_mullo_epi32(splat(gained), LANE_SUMS));
            strides = _mm256_add_epi32(strides, _mm256_mullo_epi32(splat(gain), LANES));
        }
        let (acceleration, mut at) = (splat(run.acceleration), 0);
        // Handed over one turn late, so that whoever takes them need not wait for them.
        let mut done = _mm256_setzero_si256();
        while at < run.eights {
            let near = [
                knots.add((low >> LANE_BITS) as usize),
                knots.add((high >> LANE_BITS) as usize),
            ];
            let away = _mm256_sub_epi8(
                _mm256_shuffle_epi8(positions, WHOLE_PART),
                _mm256_shuffle_epi8(positions, FIRST_WHOLE_PART),
            );
            let away = _mm256_add_epi8(away, away);
            let (pair, swapped) = (
                _mm256_add_epi8(away, PAIR),
                _mm256_add_epi8(away, SWAPPED_PAIR),
            );

            let z = _mm256_xor_si256(_mm256_shuffle_epi8(positions, FRACTION), SIGNS);
            let square = _mm256_mulhi_epi16(z, z);
            let outer = &const { terms(Spline::with(TAPS), false) };
            // The dense spline is a cubic.
            let even = match TAPS {
                4 => outer[2],
                _ => multiply_add(outer[4], square, outer[2]),
            };
            let even = multiply_add(even, square, outer[0]);
            let odd = _mm256_mulhrs_epi16(multiply_add(outer[3], square, outer[1]), z);
            let mut sums = _mm256_add_epi32(
                weigh(near, 0, pair, _mm256_add_epi16(even, odd)),
                weigh(near, TAPS - 2, swapped, _mm256_sub_epi16(even, odd)),
            );
            if TAPS == 6 {
                // Weights that add up exactly leave no noise on low tones.
                let others = _mm256_add_epi16(even, _mm256_shuffle_epi8(even, SWAP));
                let even = _mm256_sub_epi16(HALF, others);
                let odd = _mm256_mulhrs_epi16(multiply_add(MIDDLE[3], square, MIDDLE[1]), z);
                sums = _mm256_add_epi32(sums, weigh(near, 2, pair, _mm256_add_epi16(even, odd)));
            }
            if at > 0 {
                take(at - 1, _mm256_cvtepi32_ps(done));
            }
            done = sums;

            avx2.prefetch(upcoming);
            // Its own next block too, which is wanted only after all other voices.
            _mm_prefetch::<_MM_HINT_T1>(near[0].wrapping_add(run.length).cast());
            upcoming = upcoming.wrapping_add(run.upcoming.bytes);
            positions = _mm256_add_epi32(positions, strides);
            (low, high, at) = (low + low_stride, high + high_stride, at + 1);
            if ACCELERATES {
                strides = _mm256_add_epi32(strides, acceleration);
                low_stride += run.acceleration;
                high_stride += run.acceleration;
            }
        }
        if at > 0 {
            take(at - 1, _mm256_cvtepi32_ps(done));
        }
    }
}

/// Wrapped.
///
/// # Safety
/// The processor has AVX2.
#[inline(always)]
unsafe fn splat(value: i64) -> __m256i {
    // SAFETY: the caller vouches for it.
    unsafe { _mm256_set1_epi32(value as i32) }
}

/// `a × b + c`, where `b` is a fraction of 15 bits.
///
/// # Safety
/// The processor has AVX2.
#[inline(always)]
unsafe fn multiply_add(a: __m256i, b: __m256i, c: __m256i) -> __m256i {
    // SAFETY: the caller vouches for it.
    unsafe { _mm256_add_epi16(_mm256_mulhrs_epi16(a, b), c) }
}

/// The sum of each frame's pair of knots from `first` on, times their weights.
///
/// # Safety
/// The processor has AVX2, and both of `near` have eight knots from `first` on.
#[inline(always)]
unsafe fn weigh(near: [*const i16; 2], first: usize, pair: __m256i, weights: __m256i) -> __m256i {
    // SAFETY: the caller vouches for it.
    unsafe {
        let knots = _mm256_set_m128i(load(near[1].add(first)), load(near[0].add(first)));
        _mm256_madd_epi16(_mm256_shuffle_epi8(knots, pair), weights)
    }
}
