//! An impulse response, cut into the parts that a [`Convolver`](super::Convolver) works with.

use std::sync::{Arc, LazyLock};

use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::{BLOCK, windowed_sinc};
use crate::sys::slices::pause;

/// The frames of a long part. Longer ones are less work, but their transforms would stand out in a block.
pub(super) const LONG: usize = 8 * BLOCK;

/// Real and imaginary parts apart, which multiplies faster. A spectrum of 2N frames has N + 1 bins.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Bins(pub [f32; 8], pub [f32; 8]);

/// The transforms for parts of one length.
#[derive(Clone)]
pub(super) struct Transform {
    pub frames: usize,
    pub forward: Arc<dyn RealToComplex<f32>>,
    pub inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Transform {
    /// The [`Bins`] of one spectrum.
    pub fn width(&self) -> usize {
        self.frames / 8 + 1
    }
}

pub(super) struct Parts {
    /// The first block, backwards. It is applied frame by frame, so that nothing is delayed.
    pub head: [[f32; 8]; BLOCK / 8],
    /// The spectra of the further blocks up to two long parts, and those of the rest in long parts.
    pub spectra: [Vec<Bins>; 2],
}

pub(crate) struct Response {
    /// One or two.
    pub(super) channels: Vec<Parts>,
    pub(super) transforms: [Transform; 2],
    pub frames: usize,
}

impl Response {
    /// `ratio` is the output's rate over that of the samples.
    pub async fn new(channels: &[Vec<f32>], ratio: f64) -> Self {
        let mut planner = RealFftPlanner::new();
        let transforms = [BLOCK, LONG].map(|frames| Transform {
            frames,
            forward: planner.plan_fft_forward(2 * frames),
            inverse: planner.plan_fft_inverse(2 * frames),
        });
        let (mut parts, mut frames) = (Vec::new(), 0);
        for samples in channels.iter().filter(|samples| !samples.is_empty()) {
            let samples = resample(samples, ratio).await;
            let (early, late) = samples.split_at(samples.len().min(2 * LONG));
            let tap = |at: usize| early.get(BLOCK - 1 - at).copied().unwrap_or(0.0);
            parts.push(Parts {
                head: std::array::from_fn(|eight| std::array::from_fn(|at| tap(8 * eight + at))),
                spectra: [
                    spectra(early.get(BLOCK..).unwrap_or_default(), &transforms[0]).await,
                    spectra(late, &transforms[1]).await,
                ],
            });
            frames = samples.len();
        }
        Self {
            channels: parts,
            frames,
            transforms,
        }
    }
}

async fn spectra(samples: &[f32], transform: &Transform) -> Vec<Bins> {
    let (mut time, mut bins) = (
        transform.forward.make_input_vec(),
        transform.forward.make_output_vec(),
    );
    let mut all =
        vec![Bins::default(); samples.len().div_ceil(transform.frames) * transform.width()];
    for (part, spectrum) in samples
        .chunks(transform.frames)
        .zip(all.chunks_mut(transform.width()))
    {
        time.fill(0.0);
        // The two transforms together multiply by their length.
        let scale = 0.5 / transform.frames as f32;
        (time.iter_mut().zip(part)).for_each(|(time, sample)| *time = faint(*sample) * scale);
        let _ = transform.forward.process(&mut time, &mut bins);
        split(&bins, spectrum);
        pause().await;
    }
    all
}

/// Zero for what no one can hear. Products of such numbers would be denormal, and slow.
#[inline(always)]
pub(super) fn faint(sample: f32) -> f32 {
    if sample.abs() < 1e-12 { 0.0 } else { sample }
}

#[inline(always)]
pub(super) fn split(bins: &[Complex<f32>], into: &mut [Bins]) {
    let (eights, last) = bins.as_chunks::<8>();
    for (eight, into) in eights.iter().zip(&mut *into) {
        *into = Bins(eight.map(|bin| bin.re), eight.map(|bin| bin.im));
    }
    into[eights.len()].0[0] = last[0].re;
}

/// To a response with the same gain at each frequency.
pub(crate) async fn resample(samples: &[f32], ratio: f64) -> Vec<f32> {
    /// The filter's reach to each side at the lower rate, and the steps of its table in a frame of that.
    const HALF: usize = 32;
    const STEPS: usize = 256;
    const SLICE: usize = 1_024;
    static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let value = |step: usize| windowed_sinc(step as f64 / STEPS as f64, 1.0, HALF as f64);
        let middle = value(0);
        Vec::from_iter((0..HALF * STEPS + 2).map(|step| value(step) / middle))
    });
    if ratio == 1.0 {
        return samples.to_vec();
    }
    let table = &*TABLE;
    let (narrowing, reach) = (ratio.min(1.0), HALF as f64 / ratio.min(1.0));
    let frame = |at: i64| {
        let centre = at as f64 / ratio;
        let near = (centre - reach).ceil().max(0.0) as usize
            ..samples.len().min((centre + reach + 1.0) as usize);
        let sum = near.map(|at| {
            let step = (at as f64 - centre).abs() * narrowing * STEPS as f64;
            let (low, high) = (table[step as usize], table[step as usize + 1]);
            f64::from(samples[at]) * (low + (high - low) * step.fract())
        });
        (sum.sum::<f64>() * narrowing / ratio) as f32
    };
    let edge = (reach * ratio) as i64;
    let length = (samples.len() as f64 * ratio) as i64 + edge;
    let mut all = Vec::with_capacity(length as usize);
    for from in (0..length).step_by(SLICE) {
        all.extend((from..length).take(SLICE).map(frame));
        pause().await;
    }
    // The filter rings before the first frame, and to keep that would delay all.
    all[0] += (-edge..0).map(frame).sum::<f32>();
    all
}
