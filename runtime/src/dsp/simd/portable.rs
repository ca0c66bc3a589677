//! The inner loops for any processor.

use super::{BATCH, BatchEntry, FLOOR, ReadHead, SplineRun};
use crate::dsp::BLOCK;
use crate::dsp::sinc::Filter;

pub(super) fn resample(filter: &Filter, window: &[f32], mut head: ReadHead, out: &mut [f32]) {
    for out in out {
        let (frame, phase, between) = head.next();
        let Some(frames) = window.get(frame..frame + filter.taps()) else {
            return;
        };
        let mut lanes = [0.0; 8];
        for (taps, frames) in filter.rows[phase * filter.groups..]
            .iter()
            .zip(frames.as_chunks::<8>().0)
        {
            for lane in 0..8 {
                lanes[lane] += (taps.base[lane] + taps.slope[lane] * between) * frames[lane];
            }
        }
        let [a, b, c, d, e, f, g, h] = lanes;
        *out = ((a + e) + (c + g)) + ((b + f) + (d + h));
    }
}

pub(super) fn interpolate(mut run: SplineRun, out: &mut [f32; BLOCK]) {
    for out in out {
        let (knots, weights) = run.next();
        let term = |tap: usize| i32::from(knots[tap]) * i32::from(weights[tap]);
        *out = (term(0) + term(1) + term(2) + term(3)) as f32 * run.scale;
    }
}

pub(super) fn add_batch(batch: &[BatchEntry; BATCH], sides: [&mut [f32; BLOCK]; 2]) {
    let [a, b, c, d] = *batch;
    for (side, sums) in sides.into_iter().enumerate() {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum += (a.0[at] * a.1[side] + b.0[at] * b.1[side])
                + (c.0[at] * c.1[side] + d.0[at] * d.1[side]);
        }
    }
}

/// Four samples at a time, of which only the last is waited for by the next four.
pub(super) fn one_pole(samples: &mut [f32], pole: f32, last: &mut f32) {
    let (feed, powers) = (
        1.0 - pole,
        [
            pole,
            pole * pole,
            pole * pole * pole,
            pole * pole * pole * pole,
        ],
    );
    let (fours, rest) = samples.as_chunks_mut::<4>();
    let mut y = *last;
    for four in fours {
        let a = four[0] * feed + FLOOR;
        let b = four[1] * feed + a * pole;
        let c = four[2] * feed + b * pole;
        let d = four[3] * feed + c * pole;
        *four = [
            a + y * powers[0],
            b + y * powers[1],
            c + y * powers[2],
            d + y * powers[3],
        ];
        y = four[3];
    }
    for sample in rest {
        y = *sample * feed + y * pole;
        *sample = y;
    }
    *last = y;
}
