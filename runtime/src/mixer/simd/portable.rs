//! The inner loops for any processor.

use super::{Slope, Walk};
use crate::mixer::sinc::Filter;

pub(super) fn resample(filter: &Filter, window: &[f32], mut walk: Walk, out: &mut [f32]) {
    for out in out {
        let (frame, phase, between) = walk.next();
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

pub(super) fn add(source: &[f32], gain: Slope, sum: &mut [f32]) {
    for (index, (sum, sample)) in (0_i32..).zip(sum.iter_mut().zip(source)) {
        *sum += sample * (gain.start + gain.step * index as f32);
    }
}
