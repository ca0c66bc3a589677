//! Vectors in WebAssembly's SIMD. A module cannot ask whether it may use that, so the build decides.
#![allow(unsafe_code)]

mod spline;

use std::arch::wasm32::*;

use super::{SplineRun, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Simd128;

type Floats = [v128; 2];

impl Vectors for Simd128 {
    type Floats = Floats;

    #[inline(always)]
    fn splat(self, value: f32) -> Floats {
        [f32x4_splat(value); 2]
    }

    #[inline(always)]
    fn load(self, from: &[f32; 8]) -> Floats {
        let halves = from.as_chunks().0;
        self.load_halves(&halves[0], &halves[1])
    }

    #[inline(always)]
    fn store(self, [low, high]: Floats, to: &mut [f32; 8]) {
        let halves = to.as_chunks_mut().0;
        (halves[0], halves[1]) = (floats(low), floats(high));
    }

    #[inline(always)]
    fn load_whole(self, from: &[i16; 8]) -> Floats {
        // SAFETY: each reads four of the eight, and needs no alignment.
        let [low, high] = unsafe {
            [
                i32x4_load_extend_i16x4(from.as_ptr()),
                i32x4_load_extend_i16x4(from.as_ptr().add(4)),
            ]
        };
        [f32x4_convert_i32x4(low), f32x4_convert_i32x4(high)]
    }

    #[inline(always)]
    fn store_whole(self, [low, high]: Floats, to: &mut [i16; 8]) {
        let whole = i16x8_narrow_i32x4(nearest(low), nearest(high));
        // SAFETY: both are 16 bytes, and any bits are valid.
        *to = unsafe { std::mem::transmute::<v128, [i16; 8]>(whole) };
    }

    #[inline(always)]
    fn add(self, a: Floats, b: Floats) -> Floats {
        [f32x4_add(a[0], b[0]), f32x4_add(a[1], b[1])]
    }

    #[inline(always)]
    fn sub(self, a: Floats, b: Floats) -> Floats {
        [f32x4_sub(a[0], b[0]), f32x4_sub(a[1], b[1])]
    }

    #[inline(always)]
    fn mul(self, a: Floats, b: Floats) -> Floats {
        [f32x4_mul(a[0], b[0]), f32x4_mul(a[1], b[1])]
    }

    /// Only relaxed SIMD fuses the two, and not every browser has that.
    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        self.add(self.mul(a, b), c)
    }

    /// `pmax` passes over a NaN, and is one instruction on x86, where `max` is eight.
    #[inline(always)]
    fn louder(self, peaks: Floats, samples: Floats) -> Floats {
        [
            f32x4_pmax(peaks[0], f32x4_abs(samples[0])),
            f32x4_pmax(peaks[1], f32x4_abs(samples[1])),
        ]
    }

    #[inline(always)]
    fn load_halves(self, low: &[f32; 4], high: &[f32; 4]) -> Floats {
        [vector(*low), vector(*high)]
    }

    #[inline(always)]
    fn store_halves(self, values: Floats, low: &mut [f32; 4], high: &mut [f32; 4]) {
        (*low, *high) = (floats(values[0]), floats(values[1]));
    }

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [Floats; 4]) -> [Floats; 4] {
        let low = transpose([a[0], b[0], c[0], d[0]]);
        let high = transpose([a[1], b[1], c[1], d[1]]);
        [
            [low[0], high[0]],
            [low[1], high[1]],
            [low[2], high[2]],
            [low[3], high[3]],
        ]
    }

    #[inline(always)]
    fn follow_with<const TAPS: usize>(self, run: &SplineRun, take: impl FnMut(usize, Floats)) {
        spline::follow::<TAPS>(run, take);
    }
}

#[inline(always)]
fn vector(floats: [f32; 4]) -> v128 {
    // SAFETY: both are 16 bytes, and any bits are valid.
    unsafe { std::mem::transmute(floats) }
}

#[inline(always)]
fn floats(vector: v128) -> [f32; 4] {
    // SAFETY: as above.
    unsafe { std::mem::transmute(vector) }
}

/// The nearest whole numbers that fit in 16 bits. WebAssembly's own conversion is slow on x86.
#[inline(always)]
fn nearest(values: v128) -> v128 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits.
    let rounding = f32x4_splat(12_582_912.0);
    let values = f32x4_pmax(f32x4_splat(-32_768.0), values);
    let values = f32x4_pmin(f32x4_splat(32_767.0), values);
    i32x4_sub(f32x4_add(values, rounding), rounding)
}

#[inline(always)]
fn transpose([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let (early, late) = (i32x4_shuffle::<0, 4, 1, 5>, i32x4_shuffle::<2, 6, 3, 7>);
    let (even, odd) = ([early(a, c), late(a, c)], [early(b, d), late(b, d)]);
    [
        early(even[0], odd[0]),
        late(even[0], odd[0]),
        early(even[1], odd[1]),
        late(even[1], odd[1]),
    ]
}
