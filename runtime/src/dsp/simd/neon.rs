//! The inner loops in NEON, which every AArch64 processor has. The compiler does as well with the
//! portable forms of the others.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::{ReadHead, SplineRun};
use crate::dsp::BLOCK;
use crate::dsp::sinc::Filter;

pub(super) fn resample(filter: &Filter, window: &[f32], mut head: ReadHead, out: &mut [f32]) {
    for out in out {
        let (frame, phase, between) = head.next();
        let Some(frames) = window.get(frame..frame + filter.taps()) else {
            return;
        };
        let groups = filter.rows[phase * filter.groups..].iter();
        // SAFETY: NEON is there, and each load is of an array of eight floats.
        *out = unsafe {
            let mut sums = [vdupq_n_f32(0.0); 2];
            for (taps, frames) in groups.zip(frames.as_chunks::<8>().0) {
                let base = vld1q_f32_x2(taps.base.as_ptr());
                let slope = vld1q_f32_x2(taps.slope.as_ptr());
                let frames = vld1q_f32_x2(frames.as_ptr());
                sums = [
                    vfmaq_f32(sums[0], vfmaq_n_f32(base.0, slope.0, between), frames.0),
                    vfmaq_f32(sums[1], vfmaq_n_f32(base.1, slope.1, between), frames.1),
                ];
            }
            vaddvq_f32(vaddq_f32(sums[0], sums[1]))
        };
    }
}

pub(super) fn interpolate(mut run: SplineRun, out: &mut [f32; BLOCK]) {
    let scale = run.scale;
    // SAFETY: NEON is there, and each load and store is of an array of four.
    unsafe {
        let mut products = || {
            let (knots, weights) = run.next();
            vmull_s16(vld1_s16(knots.as_ptr()), vld1_s16(weights.as_ptr()))
        };
        for out in out.as_chunks_mut::<4>().0 {
            let pairs = [
                vpaddq_s32(products(), products()),
                vpaddq_s32(products(), products()),
            ];
            let sums = vcvtq_f32_s32(vpaddq_s32(pairs[0], pairs[1]));
            vst1q_f32(out.as_mut_ptr(), vmulq_n_f32(sums, scale));
        }
    }
}
