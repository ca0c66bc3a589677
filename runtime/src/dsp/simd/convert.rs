//! Samples from one form into another.

use super::Vectors;

#[inline(always)]
pub(super) fn widen<V: Vectors>(v: V, whole: &[i16], unit: f32, out: &mut [f32]) {
    let ((eights, rest), (out_eights, out_rest)) = (whole.as_chunks(), out.as_chunks_mut());
    for (whole, out) in eights.iter().zip(out_eights) {
        v.store(v.mul(v.load_whole(whole), v.splat(unit)), out);
    }
    for (&whole, out) in rest.iter().zip(out_rest) {
        *out = f32::from(whole) * unit;
    }
}

#[inline(always)]
pub(super) fn narrow<V: Vectors>(v: V, samples: &[f32], unit: f32, out: &mut [i16]) {
    let ((eights, rest), (out_eights, out_rest)) = (samples.as_chunks(), out.as_chunks_mut());
    let scale = unit.recip();
    for (samples, out) in eights.iter().zip(out_eights) {
        v.store_whole(v.mul(v.load(samples), v.splat(scale)), out);
    }
    for (sample, out) in rest.iter().zip(out_rest) {
        *out = (sample * scale).round_ties_even() as i16;
    }
}

/// The compiler vectorises this.
#[inline(always)]
pub(super) fn deinterleave(pairs: &[[f32; 2]], [firsts, seconds]: [&mut [f32]; 2]) {
    for ((pair, first), second) in pairs.iter().zip(firsts).zip(seconds) {
        [*first, *second] = *pair;
    }
}

/// The compiler vectorises this, with the processor's own mean of unsigned numbers.
#[inline(always)]
pub(super) fn mean([left, right]: [&[i16]; 2], out: &mut [i16]) {
    let unsigned = |value: i16| u32::from(value as u16 ^ 0x8000);
    for ((out, &left), &right) in out.iter_mut().zip(left).zip(right) {
        *out = (((unsigned(left) + unsigned(right) + 1) >> 1) as u16 ^ 0x8000) as i16;
    }
}
