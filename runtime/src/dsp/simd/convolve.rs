//! A FIR filter.

use super::Vectors;

/// Results are made this many at a time, at least.
pub(crate) const FIR_RUN: usize = 16;
/// The most taps in one pass.
pub(crate) const FIR_TAPS: usize = 48;

#[inline(always)]
pub(super) fn convolve<V: Vectors>(
    v: V,
    taps: &[f32],
    frames: &[f32],
    out: &mut [f32],
    adds: bool,
) {
    let taps = taps.as_chunks().0;
    match taps.len() {
        2 => with_eights::<V, 2>(v, taps, frames, out, adds),
        3 => with_eights::<V, 3>(v, taps, frames, out, adds),
        4 => with_eights::<V, 4>(v, taps, frames, out, adds),
        5 => with_eights::<V, 5>(v, taps, frames, out, adds),
        _ => with_eights::<V, 6>(v, taps, frames, out, adds),
    }
}

#[inline(always)]
fn with_eights<V: Vectors, const EIGHTS: usize>(
    v: V,
    taps: &[[f32; 8]],
    mut frames: &[f32],
    out: &mut [f32],
    adds: bool,
) {
    let Some(taps) = taps.first_chunk::<EIGHTS>() else {
        return;
    };
    // Eight sums at a time keep both of a processor's multipliers busy.
    let (long_runs, rest) = out.as_chunks_mut().0.as_chunks_mut::<8>();
    for out in long_runs {
        run(v, taps, frames, out, adds);
        frames = &frames[64..];
    }
    for out in rest.as_chunks_mut::<{ FIR_RUN / 8 }>().0 {
        run(v, taps, frames, out, adds);
        frames = &frames[FIR_RUN..];
    }
}

/// Taps that are eight apart want the same frames for neighbouring sums, so these are loaded once.
#[inline(always)]
fn run<V: Vectors, const EIGHTS: usize, const SUMS: usize>(
    v: V,
    taps: &[[f32; 8]; EIGHTS],
    frames: &[f32],
    out: &mut [[f32; 8]; SUMS],
    adds: bool,
) {
    let frames = &frames[..8 * (SUMS + EIGHTS)];
    let mut sums = [v.splat(0.0); SUMS];
    if adds {
        for (sum, out) in sums.iter_mut().zip(&*out) {
            *sum = v.load(out);
        }
    }
    for first in 0..8 {
        let frames = frames[first..][..8 * (SUMS + EIGHTS - 1)].as_chunks().0;
        let (mut weights, mut tap) = ([sums[0]; EIGHTS], 0);
        while tap < EIGHTS {
            (weights[tap], tap) = (v.splat(taps[tap][first]), tap + 1);
        }
        macro_rules! add_frames {
            ($($at:literal)*) => {$(
                if $at < SUMS + EIGHTS - 1 {
                    let (eight, mut tap) = (v.load(&frames[$at]), ($at + 1_usize).saturating_sub(SUMS));
                    while tap < EIGHTS && tap < $at + 1 {
                        sums[$at - tap] = v.mul_add(eight, weights[tap], sums[$at - tap]);
                        tap += 1;
                    }
                }
            )*};
        }
        // As a loop this is too long for the compiler to unroll, and the sums would leave their registers.
        add_frames!(0 1 2 3 4 5 6 7 8 9 10 11 12);
    }
    for (sum, out) in sums.into_iter().zip(out) {
        v.store(sum, out);
    }
}
