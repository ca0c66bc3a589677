//! The inner loops for any processor.

use super::{Course, FLOOR, Passenger, SEATS, Slope, Walk};
use crate::mixer::BLOCK;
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

pub(super) fn follow(mut course: Course, out: &mut [f32; BLOCK]) {
    for out in out {
        let (knots, weights) = course.next();
        let term = |tap: usize| i32::from(knots[tap]) * i32::from(weights[tap]);
        *out = (term(0) + term(1) + term(2) + term(3)) as f32 * course.scale;
    }
}

pub(super) fn add(source: &[f32], gain: Slope, sum: &mut [f32]) {
    for (index, (sum, sample)) in (0_i32..).zip(sum.iter_mut().zip(source)) {
        *sum += sample * (gain.start + gain.step * index as f32);
    }
}

pub(super) fn add_together(seats: &[Passenger; SEATS], sides: [&mut [f32; BLOCK]; 2]) {
    let [a, b, c, d] = *seats;
    for (side, sums) in sides.into_iter().enumerate() {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum += (a.0[at] * a.1[side] + b.0[at] * b.1[side])
                + (c.0[at] * c.1[side] + d.0[at] * d.1[side]);
        }
    }
}

/// Four samples at a time, of which only the last is waited for by the next four.
pub(super) fn smooth(samples: &mut [f32], pole: f32, last: &mut f32) {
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
