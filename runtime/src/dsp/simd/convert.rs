//! Samples from one form into another. These loops have no iterators, which would be most of their
//! time in a debug build.

use super::Vectors;

#[inline(always)]
pub(super) fn widen<V: Vectors>(v: V, whole: &[i16], unit: f32, out: &mut [f32]) {
    let ((eights, rest), (outs, last)) = (whole.as_chunks(), out[..whole.len()].as_chunks_mut());
    let (units, mut at) = (v.splat(unit), 0);
    while at < eights.len() {
        v.store(v.mul(v.load_whole(&eights[at]), units), &mut outs[at]);
        at += 1;
    }
    for (&whole, out) in rest.iter().zip(last) {
        *out = f32::from(whole) * unit;
    }
}

#[inline(always)]
pub(super) fn narrow<V: Vectors>(v: V, samples: &[f32], unit: f32, out: &mut [i16]) {
    let (eights, rest) = samples.as_chunks();
    let (outs, last) = out[..samples.len()].as_chunks_mut();
    let (scales, mut at) = (v.splat(unit.recip()), 0);
    while at < eights.len() {
        v.store_whole(v.mul(v.load(&eights[at]), scales), &mut outs[at]);
        at += 1;
    }
    for (sample, out) in rest.iter().zip(last) {
        *out = (sample * unit.recip()).round_ties_even() as i16;
    }
}

#[inline(always)]
pub(super) fn peak<V: Vectors>(v: V, samples: &[f32]) -> f32 {
    let (eights, rest) = samples.as_chunks();
    let (mut peaks, mut lanes, mut at) = (v.splat(0.0), [0.0; 8], 0);
    while at < eights.len() {
        peaks = v.louder(peaks, v.load(&eights[at]));
        at += 1;
    }
    v.store(peaks, &mut lanes);
    crate::dsp::peak(&lanes).max(crate::dsp::peak(rest))
}

/// The compiler vectorises this.
#[inline(always)]
pub(super) fn deinterleave(pairs: &[[f32; 2]], [firsts, seconds]: [&mut [f32]; 2]) {
    let (firsts, seconds) = (&mut firsts[..pairs.len()], &mut seconds[..pairs.len()]);
    let mut at = 0;
    while at < pairs.len() {
        [firsts[at], seconds[at]] = pairs[at];
        at += 1;
    }
}

/// Fills whole eights, as many as all three have.
#[inline(always)]
pub(super) fn separate<V: Vectors>(v: V, parts: [&[i16]; 2], channel: usize, out: &mut [i16]) {
    let (means, sides, outs) = (
        parts[0].as_chunks().0,
        parts[1].as_chunks().0,
        out.as_chunks_mut().0,
    );
    let (sign, count) = (
        v.splat([1.0, -1.0][channel]),
        means.len().min(sides.len()).min(outs.len()),
    );
    let mut at = 0;
    while at < count {
        // The next block's.
        v.prefetch(
            [means, sides][channel]
                .as_ptr()
                .wrapping_add(at + count)
                .addr(),
        );
        let (mean, side) = (v.load_whole(&means[at]), v.load_whole(&sides[at]));
        v.store_whole(v.mul_add(side, sign, mean), &mut outs[at]);
        at += 1;
    }
}
