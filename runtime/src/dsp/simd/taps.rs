//! Filters that work out each frame by itself, so that it is the same however the frames are split.

use super::Vectors;

/// How many frames are worked out side by side: each waits on its own sum.
const SIDE_BY_SIDE: usize = 8;

#[inline(always)]
pub(super) fn dot<V: Vectors, const TAPS: usize>(
    v: V,
    taps: &[[f32; 8]; TAPS],
    frames: &[f32],
    stride: usize,
    out: &mut [f32],
) {
    let (runs, rest) = out.as_chunks_mut::<SIDE_BY_SIDE>();
    let done = runs.len() * SIDE_BY_SIDE;
    for (at, run) in runs.iter_mut().enumerate() {
        dots(v, taps, &frames[at * SIDE_BY_SIDE * stride..], stride, run);
    }
    for (at, one) in rest.iter_mut().enumerate() {
        dots(
            v,
            taps,
            &frames[(done + at) * stride..],
            stride,
            std::array::from_mut(one),
        );
    }
}

#[inline(always)]
fn dots<V: Vectors, const TAPS: usize, const N: usize>(
    v: V,
    taps: &[[f32; 8]; TAPS],
    frames: &[f32],
    stride: usize,
    out: &mut [f32; N],
) {
    let mut windows: [&[[f32; 8]]; N] = [&[]; N];
    for (at, window) in windows.iter_mut().enumerate() {
        *window = &frames[at * stride..].as_chunks().0[..TAPS];
    }
    let mut sums = [v.splat(0.0); N];
    for (tap, eight) in taps.iter().enumerate() {
        let eight = v.load(eight);
        for (sum, window) in sums.iter_mut().zip(windows) {
            *sum = v.mul_add(eight, v.load(&window[tap]), *sum);
        }
    }
    for (sums, out) in sums.chunks(4).zip(out.chunks_mut(4)) {
        let mut four = [v.splat(0.0); 4];
        four[..sums.len()].copy_from_slice(sums);
        let [a, b, c, d] = v.transpose_halves(four);
        let (mut low, mut high) = ([0.0; 4], [0.0; 4]);
        v.store_halves(v.add(v.add(a, b), v.add(c, d)), &mut low, &mut high);
        for (at, out) in out.iter_mut().enumerate() {
            *out = low[at] + high[at];
        }
    }
}

#[inline(always)]
pub(super) fn raise<V: Vectors, const TAPS: usize>(
    v: V,
    taps: &[[f32; 8]; TAPS],
    frames: &[f32],
    out: &mut [[f32; 8]],
) {
    for (window, out) in frames.windows(TAPS).zip(out) {
        let mut sums = [v.splat(0.0); 2];
        for (at, (eight, &frame)) in taps.iter().zip(window).enumerate() {
            sums[at % 2] = v.mul_add(v.load(eight), v.splat(frame), sums[at % 2]);
        }
        v.store(v.add(sums[0], sums[1]), out);
    }
}
