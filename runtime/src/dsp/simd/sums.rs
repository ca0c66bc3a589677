//! Adding samples to a bus, times their gains. The loops that every voice goes through have no
//! iterators, which would be most of a debug build's mixing.

use super::{Sample, SplineRun, Vectors};
use crate::dsp::{BLOCK, Slope};

/// A block of samples, with its gain on the left and on the right.
pub(crate) type BatchEntry<'a, S> = (&'a [S; BLOCK], [f32; 2]);
/// How many are added in one pass: their gains fill half of the registers.
pub(crate) const BATCH: usize = 4;

/// The gains of eight frames, and what they gain by the next eight.
struct Gains<V: Vectors>(V, V::Floats, V::Floats);

impl<V: Vectors> Gains<V> {
    #[inline(always)]
    fn new(v: V, gain: Slope, scale: f32) -> Self {
        let frames = v.load(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (start, step) = (gain.start * scale, gain.step * scale);
        let first = v.mul_add(v.splat(step), frames, v.splat(start));
        Self(v, first, v.splat(8.0 * step))
    }

    /// Adds the next eight samples to their sums.
    #[inline(always)]
    fn add(&mut self, samples: V::Floats, sums: &mut [f32; 8]) {
        let Self(v, gains, step) = self;
        v.store(v.mul_add(samples, *gains, v.load(sums)), sums);
        *gains = v.add(*gains, *step);
    }
}

#[inline(always)]
pub(super) fn add<V: Vectors>(v: V, source: &[f32], gain: Slope, sum: &mut [f32]) {
    let ((eights, rest), (sums, last)) = (source.as_chunks(), sum[..source.len()].as_chunks_mut());
    let (mut gains, mut at) = (Gains::new(v, gain, 1.0), 0);
    while at < eights.len() {
        gains.add(v.load(&eights[at]), &mut sums[at]);
        at += 1;
    }
    gain.add(rest, 8 * at, last);
}

#[inline(always)]
pub(super) fn pan<V: Vectors>(
    v: V,
    source: &[f32],
    gains: [Slope; 2],
    [left, right]: [&mut [f32]; 2],
) {
    let (eights, rest) = source.as_chunks();
    let (lefts, last_left) = left[..source.len()].as_chunks_mut();
    let (rights, last_right) = right[..source.len()].as_chunks_mut();
    let (mut left, mut right) = (Gains::new(v, gains[0], 1.0), Gains::new(v, gains[1], 1.0));
    let mut at = 0;
    while at < eights.len() {
        let samples = v.load(&eights[at]);
        left.add(samples, &mut lefts[at]);
        right.add(samples, &mut rights[at]);
        at += 1;
    }
    gains[0].add(rest, 8 * at, last_left);
    gains[1].add(rest, 8 * at, last_right);
}

#[inline(always)]
pub(super) fn pan_and_send<V: Vectors>(
    v: V,
    [direct, sent]: [&[f32; BLOCK]; 2],
    gains: [Slope; 3],
    [left, right, send]: [&mut [f32]; 3],
) {
    let (direct, sent) = (direct.as_chunks().0, sent.as_chunks().0);
    let (lefts, rights) = (
        left[..BLOCK].as_chunks_mut().0,
        right[..BLOCK].as_chunks_mut().0,
    );
    let (mut left, mut right) = (Gains::new(v, gains[0], 1.0), Gains::new(v, gains[1], 1.0));
    let (sends, mut send, mut at) = (
        send[..BLOCK].as_chunks_mut().0,
        Gains::new(v, gains[2], 1.0),
        0,
    );
    while at < BLOCK / 8 {
        let samples = v.load(&direct[at]);
        left.add(samples, &mut lefts[at]);
        right.add(samples, &mut rights[at]);
        send.add(v.load(&sent[at]), &mut sends[at]);
        at += 1;
    }
}

#[inline(always)]
pub(super) fn interpolate<V: Vectors>(v: V, run: &SplineRun, out: &mut [f32; BLOCK]) {
    let (scale, out) = (v.splat(run.scale), out.as_chunks_mut().0);
    v.follow(
        run,
        #[inline(always)]
        |at, samples| v.store(v.mul(samples, scale), &mut out[at]),
    );
}

#[inline(always)]
pub(super) fn interpolate_and_pan<V: Vectors>(
    v: V,
    run: &SplineRun,
    gains: [Slope; 2],
    [left, right]: [&mut [f32; BLOCK]; 2],
) {
    let (lefts, rights) = (left.as_chunks_mut().0, right.as_chunks_mut().0);
    let mut left = Gains::new(v, gains[0], run.scale);
    let mut right = Gains::new(v, gains[1], run.scale);
    v.follow(
        run,
        #[inline(always)]
        |at, samples| {
            left.add(samples, &mut lefts[at]);
            right.add(samples, &mut rights[at]);
        },
    );
}

#[inline(always)]
pub(super) fn add_batch<V: Vectors, S: Sample>(
    v: V,
    batch: &[BatchEntry<S>; BATCH],
    [left, right]: [&mut [f32; BLOCK]; 2],
) {
    let mut entries = [(&[][..], v.splat(0.0), v.splat(0.0)); BATCH];
    for (entry, (samples, [left, right])) in entries.iter_mut().zip(batch) {
        *entry = (samples.as_chunks().0, v.splat(*left), v.splat(*right));
    }
    let (lefts, rights, mut at) = (left.as_chunks_mut().0, right.as_chunks_mut().0, 0);
    while at < BLOCK / 8 {
        let mut left = [v.load(&lefts[at]), v.load(&lefts[at + 1])];
        let mut right = [v.load(&rights[at]), v.load(&rights[at + 1])];
        let mut entry = 0;
        while entry < BATCH {
            let (eights, left_gain, right_gain) = entries[entry];
            v.prefetch(eights.as_ptr().wrapping_add(at + BLOCK / 8).addr());
            let (first, second) = (S::load(v, &eights[at]), S::load(v, &eights[at + 1]));
            left = [
                v.mul_add(first, left_gain, left[0]),
                v.mul_add(second, left_gain, left[1]),
            ];
            right = [
                v.mul_add(first, right_gain, right[0]),
                v.mul_add(second, right_gain, right[1]),
            ];
            entry += 1;
        }
        v.store(left[0], &mut lefts[at]);
        v.store(left[1], &mut lefts[at + 1]);
        v.store(right[0], &mut rights[at]);
        v.store(right[1], &mut rights[at + 1]);
        at += 2;
    }
}

#[inline(always)]
pub(super) fn interpolate_and_pan_twice<V: Vectors>(
    v: V,
    run: &SplineRun,
    gains: [Slope; 4],
    [a, b, c, d]: [&mut [f32; BLOCK]; 4],
) {
    let mut gains = [
        Gains::new(v, gains[0], run.scale),
        Gains::new(v, gains[1], run.scale),
        Gains::new(v, gains[2], run.scale),
        Gains::new(v, gains[3], run.scale),
    ];
    let sums = [
        a.as_chunks_mut().0,
        b.as_chunks_mut().0,
        c.as_chunks_mut().0,
        d.as_chunks_mut().0,
    ];
    v.follow(
        run,
        #[inline(always)]
        |at, samples| {
            gains[0].add(samples, &mut sums[0][at]);
            gains[1].add(samples, &mut sums[1][at]);
            gains[2].add(samples, &mut sums[2][at]);
            gains[3].add(samples, &mut sums[3][at]);
        },
    );
}
