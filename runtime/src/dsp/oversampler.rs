//! Runs a curve at eight times the rate, so that its overtones do not fold back. The filters have
//! minimum phase, which delays the sound by 4 frames and not by 24.

use std::sync::OnceLock;

use realfft::RealFftPlanner;

use super::simd::Simd;
use super::{BLOCK, windowed_sinc};

/// Eight frames at the higher rate: one at the lower.
pub(crate) type Eight = [f32; 8];

/// The frames that each filter reaches back, at the lower rate.
pub(crate) const UP: usize = 16;
pub(crate) const DOWN: usize = 32;

pub(crate) struct Oversampler {
    filters: &'static ([Eight; UP], [Eight; DOWN]),
    /// Each begins with the last frames of the run before.
    input: Box<[f32; UP + BLOCK]>,
    raised: Box<[Eight; DOWN + BLOCK]>,
}

impl Oversampler {
    pub const REACH: usize = UP + DOWN;

    pub fn new() -> Self {
        static FILTERS: OnceLock<([Eight; UP], [Eight; DOWN])> = OnceLock::new();
        let filters = FILTERS.get_or_init(|| {
            let (up, down) = (lowpass(8 * UP, 0.5), lowpass(8 * DOWN, 0.44));
            // The oldest frame comes first.
            (
                std::array::from_fn(|at| {
                    std::array::from_fn(|phase| 8.0 * up[8 * (UP - 1 - at) + phase])
                }),
                std::array::from_fn(|at| {
                    std::array::from_fn(|phase| down[8 * (DOWN - at) - 1 - phase])
                }),
            )
        });
        Self {
            filters,
            input: Box::new([0.0; _]),
            raised: Box::new([[0.0; 8]; _]),
        }
    }

    /// A block at most.
    #[inline(always)]
    pub fn run(&mut self, samples: &mut [f32], curve: impl Fn(f32) -> f32) {
        let (simd, count) = (Simd::detect(), samples.len());
        self.input[UP..][..count].copy_from_slice(samples);
        let raised = &mut self.raised[DOWN..][..count];
        simd.raise(&self.filters.0, &self.input[1..], raised);
        simd.widely(
            #[inline(always)]
            || {
                raised
                    .as_flattened_mut()
                    .iter_mut()
                    .for_each(|sample| *sample = curve(*sample))
            },
        );
        simd.dot(
            &self.filters.1,
            &self.raised.as_flattened()[8..],
            8,
            samples,
        );
        self.input.copy_within(count..count + UP, 0);
        self.raised.copy_within(count..count + DOWN, 0);
    }
}

/// It is 6 dB down at this share of the lower rate. The phase comes from the folded cepstrum.
fn lowpass(length: usize, cutoff: f64) -> Vec<f32> {
    const SIZE: usize = 16_384;
    let (mut planner, half) = (RealFftPlanner::<f32>::new(), length as f64 / 2.0);
    let (forward, inverse) = (
        planner.plan_fft_forward(SIZE),
        planner.plan_fft_inverse(SIZE),
    );
    let (mut time, mut bins) = (forward.make_input_vec(), forward.make_output_vec());
    for (at, tap) in time[..length].iter_mut().enumerate() {
        *tap = windowed_sinc(at as f64 + 0.5 - half, 4.0 / cutoff, half) as f32;
    }
    // The lengths fit, and the bins at both ends are real.
    let _ = forward.process(&mut time, &mut bins);
    bins.iter_mut()
        .for_each(|bin| *bin = (bin.norm() + 1e-5).ln().into());
    let _ = inverse.process(&mut bins, &mut time);
    for (at, value) in time.iter_mut().enumerate() {
        *value *= (f32::from(at <= SIZE / 2) + f32::from(at > 0 && at < SIZE / 2)) / SIZE as f32;
    }
    let _ = forward.process(&mut time, &mut bins);
    bins.iter_mut().for_each(|bin| *bin = bin.exp());
    let _ = inverse.process(&mut bins, &mut time);
    let sum: f32 = time[..length].iter().sum();
    Vec::from_iter(time[..length].iter().map(|tap| tap / sum))
}
