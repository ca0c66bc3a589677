//! Follows a spline, eight frames at a time. The weights are worked out in 16 bits, for all eight at
//! once. Each four frames load the knots that they lie among, and a swizzle deals a pair to each frame.
//!
//! Every shuffle here is one or two instructions on x86 and on Arm; engines make others of several.
//! Nothing loops over the taps, since a build for size would not unroll that.

use std::arch::wasm32::*;
use std::hint::black_box;

use crate::dsp::Spline;
use crate::dsp::simd::SplineRun;
use crate::dsp::simd::spline_run::LANE_BITS;

/// Each is the same in all eight lanes.
#[derive(Clone, Copy)]
struct Constants {
    /// The spline's [shape](Spline::shape).
    terms: [[v128; 5]; 3],
    sign: v128,
    half: v128,
    /// For a swizzle, knot `n` is the bytes 2n and 2n + 1.
    first_knot: v128,
    next_knot: v128,
}

impl Constants {
    const fn new(spline: Spline) -> Self {
        const fn splat(n: i16) -> v128 {
            i16x8(n, n, n, n, n, n, n, n)
        }
        let (shape, mut terms, mut at) = (spline.shape(), [[splat(0); 5]; 3], 0);
        while at < 5 * shape.len() {
            terms[at / 5][at % 5] = splat(shape[at / 5][at % 5]);
            at += 1;
        }
        Self {
            terms,
            sign: splat(i16::MIN),
            half: splat(0x4000),
            first_knot: splat(0x0100),
            next_knot: splat(0x0202),
        }
    }
}

/// The wrapped positions of every other frame.
struct Lanes {
    positions: v128,
    strides: v128,
}

impl Lanes {
    /// `sums` are those of the lanes before each of `lanes`.
    #[inline(always)]
    fn new(run: &SplineRun, lanes: v128, sums: v128) -> Self {
        let ([position, step, gained], [stride, gain]) = (run.positions, run.strides);
        let moved = i32x4_add(
            i32x4_mul(splat(step), lanes),
            i32x4_mul(splat(gained), sums),
        );
        Self {
            positions: i32x4_add(splat(position), moved),
            strides: i32x4_add(splat(stride), i32x4_mul(splat(gain), lanes)),
        }
    }

    #[inline(always)]
    fn advance(&mut self, acceleration: v128) {
        self.positions = i32x4_add(self.positions, self.strides);
        self.strides = i32x4_add(self.strides, acceleration);
    }
}

#[inline(always)]
pub(super) fn follow<const TAPS: usize>(run: &SplineRun, mut take: impl FnMut(usize, [v128; 2])) {
    // Hidden, or V8 would build each anew in every turn of the loop.
    let constants = *black_box(&const { Constants::new(Spline::with(TAPS)) });
    let mut evens = Lanes::new(run, i32x4(0, 2, 4, 6), i32x4(0, 1, 6, 15));
    let mut odds = Lanes::new(run, i32x4(1, 3, 5, 7), i32x4(0, 3, 10, 21));
    let ((mut low, mut low_stride), (mut high, mut high_stride)) = (run.lane(0), run.lane(4));
    let (knots, acceleration, mut at) = (run.knots.as_ptr(), splat(run.acceleration), 0);
    while at < run.eights {
        let fractions = weave(u32x4_shr(evens.positions, 8), i32x4_shl(odds.positions, 8));
        let weights = weights::<TAPS>(&constants, v128_xor(fractions, constants.sign));
        let pairs = pairs(
            &constants,
            weave(u32x4_shr(evens.positions, 16), odds.positions),
        );
        // SAFETY: twelve knots are loaded from the positions of two lanes, and a run has more at each.
        let sums = unsafe {
            let near = [
                knots.add((low >> LANE_BITS) as usize),
                knots.add((high >> LANE_BITS) as usize),
            ];
            let sums = add(
                weigh(near, 0, pairs, &weights),
                weigh(near, 2, pairs, &weights),
            );
            match TAPS {
                4 => sums,
                _ => add(sums, weigh(near, 4, pairs, &weights)),
            }
        };
        take(
            at,
            [f32x4_convert_i32x4(sums[0]), f32x4_convert_i32x4(sums[1])],
        );

        evens.advance(acceleration);
        odds.advance(acceleration);
        (low, high, at) = (low + low_stride, high + high_stride, at + 1);
        low_stride += run.acceleration;
        high_stride += run.acceleration;
    }
}

/// For each tap, its weight in each frame. `z` goes from −1 to 1 between the middle two knots.
#[inline(always)]
fn weights<const TAPS: usize>(constants: &Constants, z: v128) -> [v128; 6] {
    let ([first, second, third], square) = (&constants.terms, i16x8_q15mulr_sat(z, z));
    let even = |&[a, _, c, _, e]: &[v128; 5]| match TAPS {
        // The dense spline is a cubic.
        4 => multiply_add(c, square, a),
        _ => multiply_add(multiply_add(e, square, c), square, a),
    };
    let mirrored = |even: v128, &[_, b, _, d, _]: &[v128; 5]| {
        let odd = i16x8_q15mulr_sat(multiply_add(d, square, b), z);
        (i16x8_add(even, odd), i16x8_sub(even, odd))
    };
    // The middle two get what is left: weights that add up exactly leave no noise on low tones.
    let outer = even(first);
    let ((a, f), rest) = (mirrored(outer, first), i16x8_sub(constants.half, outer));
    if TAPS == 4 {
        let (b, c) = mirrored(rest, second);
        return [a, b, c, f, i16x8_splat(0), i16x8_splat(0)];
    }
    let inner = even(second);
    let ((b, e), (c, d)) = (
        mirrored(inner, second),
        mirrored(i16x8_sub(rest, inner), third),
    );
    [a, b, c, d, e, f]
}

/// The swizzles that give each of the early four frames its first two knots, and each of the late four.
/// The high bytes of `tops` are the whole parts of the positions.
#[inline(always)]
fn pairs(constants: &Constants, tops: v128) -> [v128; 2] {
    let firsts = i16x8_shuffle::<0, 0, 0, 0, 4, 4, 4, 4>(tops, tops);
    let away = u16x8_shr(i8x16_sub(tops, firsts), 8);
    let bytes = i16x8_add(i16x8_mul(away, constants.next_knot), constants.first_knot);
    zip(bytes, i16x8_add(bytes, constants.next_knot))
}

/// The sum of each frame's pair of knots from `tap` on, times their weights.
///
/// # Safety
/// Both of `near` have eight knots from `tap` on.
#[inline(always)]
unsafe fn weigh(
    near: [*const i16; 2],
    tap: usize,
    pairs: [v128; 2],
    weights: &[v128; 6],
) -> [v128; 2] {
    // SAFETY: the caller vouches for it, and a load needs no alignment.
    let [early, late] = unsafe {
        [
            v128_load(near[0].add(tap).cast()),
            v128_load(near[1].add(tap).cast()),
        ]
    };
    let weights = zip(weights[tap], weights[tap + 1]);
    [
        i32x4_dot_i16x8(i8x16_swizzle(early, pairs[0]), weights[0]),
        i32x4_dot_i16x8(i8x16_swizzle(late, pairs[1]), weights[1]),
    ]
}

/// Wrapped.
#[inline(always)]
fn splat(value: i64) -> v128 {
    i32x4_splat(value as i32)
}

#[inline(always)]
fn add(a: [v128; 2], b: [v128; 2]) -> [v128; 2] {
    [i32x4_add(a[0], b[0]), i32x4_add(a[1], b[1])]
}

/// `a × b + c`, where `b` is a fraction of 15 bits.
#[inline(always)]
fn multiply_add(a: v128, b: v128, c: v128) -> v128 {
    i16x8_add(i16x8_q15mulr_sat(a, b), c)
}

/// The even lanes of the one, and the odd lanes of the other.
#[inline(always)]
fn weave(evens: v128, odds: v128) -> v128 {
    i16x8_shuffle::<0, 9, 2, 11, 4, 13, 6, 15>(evens, odds)
}

#[inline(always)]
fn zip(a: v128, b: v128) -> [v128; 2] {
    [
        i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
        i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b),
    ]
}
