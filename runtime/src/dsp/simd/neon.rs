//! Vectors in NEON, which every AArch64 processor has.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::spline_run::LANE_BITS;
use super::{SplineRun, Vectors};
use crate::dsp::Spline;

#[derive(Clone, Copy)]
pub(super) struct Neon;

type Floats = [float32x4_t; 2];

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "NEON is there, and each load and store is of an array as large as its registers"
)]
impl Vectors for Neon {
    type Floats = Floats;

    #[inline(always)]
    fn splat(self, value: f32) -> Floats {
        unsafe { [vdupq_n_f32(value); 2] }
    }

    #[inline(always)]
    fn load(self, from: &[f32; 8]) -> Floats {
        unsafe { std::mem::transmute(*from) }
    }

    #[inline(always)]
    fn store(self, values: Floats, to: &mut [f32; 8]) {
        *to = unsafe { std::mem::transmute::<Floats, [f32; 8]>(values) };
    }

    #[inline(always)]
    fn load_whole(self, from: &[i16; 8]) -> Floats {
        unsafe {
            let whole = vld1q_s16(from.as_ptr());
            let (low, high) = (vmovl_s16(vget_low_s16(whole)), vmovl_high_s16(whole));
            [vcvtq_f32_s32(low), vcvtq_f32_s32(high)]
        }
    }

    #[inline(always)]
    fn store_whole(self, [low, high]: Floats, to: &mut [i16; 8]) {
        unsafe {
            let low = vqmovn_s32(vcvtnq_s32_f32(low));
            vst1q_s16(to.as_mut_ptr(), vqmovn_high_s32(low, vcvtnq_s32_f32(high)));
        }
    }

    #[inline(always)]
    fn add(self, a: Floats, b: Floats) -> Floats {
        unsafe { [vaddq_f32(a[0], b[0]), vaddq_f32(a[1], b[1])] }
    }

    #[inline(always)]
    fn sub(self, a: Floats, b: Floats) -> Floats {
        unsafe { [vsubq_f32(a[0], b[0]), vsubq_f32(a[1], b[1])] }
    }

    #[inline(always)]
    fn mul(self, a: Floats, b: Floats) -> Floats {
        unsafe { [vmulq_f32(a[0], b[0]), vmulq_f32(a[1], b[1])] }
    }

    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        unsafe { [vfmaq_f32(c[0], a[0], b[0]), vfmaq_f32(c[1], a[1], b[1])] }
    }

    #[inline(always)]
    fn louder(self, peaks: Floats, samples: Floats) -> Floats {
        unsafe {
            [
                vmaxq_f32(peaks[0], vabsq_f32(samples[0])),
                vmaxq_f32(peaks[1], vabsq_f32(samples[1])),
            ]
        }
    }

    #[inline(always)]
    fn load_halves(self, low: &[f32; 4], high: &[f32; 4]) -> Floats {
        unsafe { [vld1q_f32(low.as_ptr()), vld1q_f32(high.as_ptr())] }
    }

    #[inline(always)]
    fn store_halves(self, values: Floats, low: &mut [f32; 4], high: &mut [f32; 4]) {
        unsafe {
            vst1q_f32(low.as_mut_ptr(), values[0]);
            vst1q_f32(high.as_mut_ptr(), values[1]);
        }
    }

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [Floats; 4]) -> [Floats; 4] {
        let mut columns = [a, b, c, d];
        for half in 0..2 {
            unsafe {
                let (even, odd) = (vzipq_f32(a[half], c[half]), vzipq_f32(b[half], d[half]));
                let (early, late) = (vzipq_f32(even.0, odd.0), vzipq_f32(even.1, odd.1));
                (columns[0][half], columns[1][half]) = (early.0, early.1);
                (columns[2][half], columns[3][half]) = (late.0, late.1);
            }
        }
        columns
    }

    /// Loads the knots that eight frames lie among, and deals one to each frame by a table look-up.
    #[inline(always)]
    fn follow_with<const TAPS: usize>(self, run: &SplineRun, mut take: impl FnMut(usize, Floats)) {
        let ([positions, strides], (mut first, mut stride)) = (run.lanes(), run.lane(0));
        unsafe {
            let (mut positions, mut strides) = (
                vld1q_s32_x2(positions.as_ptr()),
                vld1q_s32_x2(strides.as_ptr()),
            );
            let acceleration = vdupq_n_s32(run.acceleration as i32);
            for at in 0..run.eights {
                let whole = first >> LANE_BITS;
                let near = vld1q_u8_x3(run.knots[whole as usize..][..24].as_ptr().cast());
                let tops = vshrn_high_n_s32::<16>(vshrn_n_s32::<16>(positions.0), positions.1);
                let away = vsubq_s16(tops, vdupq_n_s16((whole << 8) as i16));
                // A knot is the bytes 2n and 2n + 1.
                let bytes = vmlaq_n_s16(vdupq_n_s16(0x0100), vshrq_n_s16::<8>(away), 0x0202);
                let knots = |tap: usize| {
                    let bytes = vaddq_u8(vreinterpretq_u8_s16(bytes), vdupq_n_u8(2 * tap as u8));
                    vreinterpretq_s16_u8(vqtbl3q_u8(near, bytes))
                };

                let fraction = vshrn_high_n_s32::<8>(vshrn_n_s32::<8>(positions.0), positions.1);
                let z = veorq_s16(fraction, vdupq_n_s16(i16::MIN));
                let (square, mut sums) = (vqrdmulhq_s16(z, z), [vdupq_n_s32(0); 2]);
                // Weights that add up exactly leave no noise on low tones.
                let mut rest = vdupq_n_s16(0x4000);
                for (tap, &[a, b, c, d, e]) in Spline::with(TAPS).shape().iter().enumerate() {
                    let even = vaddq_s16(vqrdmulhq_n_s16(square, e), vdupq_n_s16(c));
                    let even = match tap + 1 == TAPS / 2 {
                        true => rest,
                        false => vaddq_s16(vqrdmulhq_s16(even, square), vdupq_n_s16(a)),
                    };
                    rest = vsubq_s16(rest, even);
                    let odd = vaddq_s16(vqrdmulhq_n_s16(square, d), vdupq_n_s16(b));
                    let odd = vqrdmulhq_s16(odd, z);
                    for (knots, weights) in [
                        (knots(tap), vaddq_s16(even, odd)),
                        (knots(TAPS - 1 - tap), vsubq_s16(even, odd)),
                    ] {
                        sums = [
                            vmlal_s16(sums[0], vget_low_s16(knots), vget_low_s16(weights)),
                            vmlal_high_s16(sums[1], knots, weights),
                        ];
                    }
                }
                take(at, [vcvtq_f32_s32(sums[0]), vcvtq_f32_s32(sums[1])]);

                positions.0 = vaddq_s32(positions.0, strides.0);
                positions.1 = vaddq_s32(positions.1, strides.1);
                strides.0 = vaddq_s32(strides.0, acceleration);
                strides.1 = vaddq_s32(strides.1, acceleration);
                (first, stride) = (first + stride, stride + run.acceleration);
            }
        }
    }
}
