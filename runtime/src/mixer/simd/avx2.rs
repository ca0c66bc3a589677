//! The inner loops in AVX2, FMA and BMI2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::course::PHASE_SHIFT;
use super::{Course, FLOOR, FRACTION_BITS, Passenger, REST_BITS, SEATS, Slope, Walk, portable};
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

    #[inline]
    pub(super) fn follow(self, course: Course, out: &mut [f32; BLOCK]) {
        // SAFETY: `self` proves the features.
        unsafe { follow(&course, out) }
    }

    #[inline]
    pub(super) fn follow_and_pan(
        self,
        course: Course,
        gains: [Slope; 2],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { follow_and_pan(&course, &gains, left, right) }
    }

    #[inline]
    pub(super) fn add_together(
        self,
        seats: &[Passenger; SEATS],
        [left, right]: [&mut [f32; BLOCK]; 2],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { add_together(seats, left, right) }
    }

    #[inline]
    pub(super) fn smooth(self, samples: &mut [f32], pole: f32, last: &mut f32) {
        // SAFETY: `self` proves the features.
        unsafe { smooth(samples, pole, last) }
    }

    #[inline]
    pub(super) fn add<const SUMS: usize>(
        self,
        source: &[f32],
        gains: [Slope; SUMS],
        sums: [&mut [f32]; SUMS],
    ) {
        // SAFETY: `self` proves the features.
        unsafe { add(source, gains, sums) }
    }
}

#[target_feature(enable = "avx2,fma,bmi2")]
fn follow(course: &Course, out: &mut [f32; BLOCK]) {
    let (scale, out) = (_mm256_set1_ps(course.scale), out.as_mut_ptr());
    // SAFETY: eight frames from `at` on are inside the block.
    let store = |at, sums| unsafe { _mm256_storeu_ps(out.add(at), _mm256_mul_ps(sums, scale)) };
    match course.walk.acceleration {
        0 => weigh_knots::<false>(course, store),
        _ => weigh_knots::<true>(course, store),
    }
}

#[target_feature(enable = "avx2,fma,bmi2")]
fn follow_and_pan(
    course: &Course,
    gains: &[Slope; 2],
    left: &mut [f32; BLOCK],
    right: &mut [f32; BLOCK],
) {
    let (mut left_gain, left_step) = lanes(gains[0], course.scale);
    let (mut right_gain, right_step) = lanes(gains[1], course.scale);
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
    match course.walk.acceleration {
        0 => weigh_knots::<false>(course, add),
        _ => weigh_knots::<true>(course, add),
    }
}

/// Hands over the block eight frames at a time, unscaled, each with its place.
#[target_feature(enable = "avx2,fma,bmi2")]
#[inline]
fn weigh_knots<const ACCELERATES: bool>(course: &Course, mut take: impl FnMut(usize, __m256)) {
    let (knots, weights) = (course.knots.as_ptr(), course.weights.0.as_ptr());
    let Walk {
        mut position,
        mut step,
        acceleration,
    } = course.walk;
    // Shifts by counts that the compiler cannot see are BMI2's, which need no copy first.
    let (to_knot, to_phase) = std::hint::black_box((FRACTION_BITS, PHASE_SHIFT));
    let mut next = || {
        let at = position;
        position = position.wrapping_add(step);
        if ACCELERATES {
            step = step.wrapping_add(acceleration as u64);
        }
        // SAFETY: a course has eight knots at each position, and a row of weights after each phase's.
        unsafe {
            (
                _mm_loadu_si128(knots.add((at >> to_knot) as usize).cast()),
                _mm_loadu_si128(weights.add((at as u32 >> to_phase) as usize).cast()),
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
        _mm_prefetch::<_MM_HINT_T0>(course.upcoming.wrapping_add(2 * at).cast());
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

#[target_feature(enable = "avx2,fma")]
fn add_together(seats: &[Passenger; SEATS], left: &mut [f32; BLOCK], right: &mut [f32; BLOCK]) {
    let mut gains = [[_mm256_setzero_ps(); 2]; SEATS];
    for (gains, (_, [left, right])) in gains.iter_mut().zip(seats) {
        *gains = [_mm256_set1_ps(*left), _mm256_set1_ps(*right)];
    }
    let (left, right, mut at) = (left.as_mut_ptr(), right.as_mut_ptr(), 0);
    while at < BLOCK {
        // SAFETY: sixteen frames from `at` on are inside every block.
        unsafe {
            let mut lefts = [
                _mm256_loadu_ps(left.add(at)),
                _mm256_loadu_ps(left.add(at + 8)),
            ];
            let mut rights = [
                _mm256_loadu_ps(right.add(at)),
                _mm256_loadu_ps(right.add(at + 8)),
            ];
            let mut seat = 0;
            while seat < SEATS {
                let (from, [left, right]) = (seats[seat].0.as_ptr().add(at), gains[seat]);
                _mm_prefetch::<_MM_HINT_T1>(from.wrapping_add(BLOCK).cast());
                let (first, second) = (_mm256_loadu_ps(from), _mm256_loadu_ps(from.add(8)));
                lefts = [
                    _mm256_fmadd_ps(first, left, lefts[0]),
                    _mm256_fmadd_ps(second, left, lefts[1]),
                ];
                rights = [
                    _mm256_fmadd_ps(first, right, rights[0]),
                    _mm256_fmadd_ps(second, right, rights[1]),
                ];
                seat += 1;
            }
            _mm256_storeu_ps(left.add(at), lefts[0]);
            _mm256_storeu_ps(left.add(at + 8), lefts[1]);
            _mm256_storeu_ps(right.add(at), rights[0]);
            _mm256_storeu_ps(right.add(at + 8), rights[1]);
        }
        at += 16;
    }
}

/// Each half of a register is filtered as if silence came before it. What did come is added last.
#[target_feature(enable = "avx2,fma")]
fn smooth(samples: &mut [f32], pole: f32, last: &mut f32) {
    let (square, fourth) = (pole * pole, pole * pole * (pole * pole));
    let powers = _mm_setr_ps(pole, square, square * pole, fourth);
    let [feed, floor] = [_mm256_set1_ps(1.0 - pole), _mm256_set1_ps(FLOOR)];
    let [pole_1, pole_2] = [_mm256_set1_ps(pole), _mm256_set1_ps(square)];
    let pole_4 = _mm_set1_ps(fourth);
    let (eights, rest) = samples.as_chunks_mut::<8>();
    let mut before = _mm_set1_ps(*last);
    for eight in eights {
        // SAFETY: `eight` is eight floats.
        let mut y = _mm256_fmadd_ps(unsafe { _mm256_loadu_ps(eight.as_ptr()) }, feed, floor);
        y = _mm256_fmadd_ps(
            _mm256_castsi256_ps(_mm256_bslli_epi128::<4>(_mm256_castps_si256(y))),
            pole_1,
            y,
        );
        y = _mm256_fmadd_ps(
            _mm256_castsi256_ps(_mm256_bslli_epi128::<8>(_mm256_castps_si256(y))),
            pole_2,
            y,
        );
        let (low, high) = (_mm256_castps256_ps128(y), _mm256_extractf128_ps::<1>(y));
        let between = _mm_fmadd_ps(before, pole_4, _mm_permute_ps::<0xff>(low));
        // SAFETY: as above.
        unsafe {
            _mm_storeu_ps(eight.as_mut_ptr(), _mm_fmadd_ps(before, powers, low));
            _mm_storeu_ps(
                eight.as_mut_ptr().add(4),
                _mm_fmadd_ps(between, powers, high),
            );
        }
        before = _mm_fmadd_ps(between, pole_4, _mm_permute_ps::<0xff>(high));
    }
    *last = _mm_cvtss_f32(before);
    if !rest.is_empty() {
        portable::smooth(rest, pole, last);
    }
}

/// A gain for each of the first eight frames, and what it gains by the next eight.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn lanes(gain: Slope, scale: f32) -> (__m256, __m256) {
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
unsafe fn add_eight(samples: __m256, gains: __m256, sum: *mut f32) {
    // SAFETY: the caller vouches for it.
    unsafe { _mm256_storeu_ps(sum, _mm256_fmadd_ps(samples, gains, _mm256_loadu_ps(sum))) }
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

/// One pass over `source` for all the sums. Without iterators, for the sake of debug builds.
#[target_feature(enable = "avx2,fma")]
fn add<const SUMS: usize>(source: &[f32], gains: [Slope; SUMS], sums: [&mut [f32]; SUMS]) {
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
            let (samples, mut side) = (_mm256_loadu_ps(from.add(at)), 0);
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
            let start = gain.start + gain.step * at as f32;
            portable::add(&source[at..], Slope { start, ..gain }, &mut sum[at..]);
        }
    }
}
