//! A FIR filter that keeps every frame, or every other one.

use super::simd::{FIR_RUN, FIR_TAPS, Simd};

pub(super) struct Fir {
    /// Its taps, dealt out in turn, and filled up with zeros to eights.
    phases: Vec<Vec<f32>>,
    /// How many taps lie before the middle one.
    pub reach: usize,
}

impl Fir {
    /// The taps are scaled to add up to 1. `decimation` is 1 or 2.
    pub fn new(taps: &[f64], decimation: usize) -> Self {
        let sum: f64 = taps.iter().sum();
        let phase = |first| {
            let taps = taps.iter().skip(first).step_by(decimation);
            let mut phase: Vec<_> = taps.map(|tap| (tap / sum) as f32).collect();
            phase.resize(phase.len().next_multiple_of(8), 0.0);
            phase
        };
        Self {
            phases: (0..decimation).map(phase).collect(),
            reach: taps.len() / 2,
        }
    }

    pub fn decimation(&self) -> usize {
        self.phases.len()
    }

    /// How many frames [`Self::apply`] reads for so many results.
    pub fn frames_for(&self, count: usize) -> usize {
        (count.next_multiple_of(FIR_RUN) + self.phases[0].len()) * self.decimation()
    }

    /// The first of the `count` results lies `reach` frames into `frames`. A few more are written.
    /// `spare` has room for the frames.
    pub fn apply(&self, simd: Simd, frames: &[f32], count: usize, [out, spare]: [&mut [f32]; 2]) {
        let frames = &frames[..self.frames_for(count)];
        let out = &mut out[..count.next_multiple_of(FIR_RUN)];
        let mut inputs = [frames; 2];
        if self.decimation() == 2 {
            let (even, odd) = spare[..frames.len()].split_at_mut(frames.len() / 2);
            simd.deinterleave(frames.as_chunks().0, [even, odd]);
            inputs = [even, odd];
        }
        let mut adds = false;
        for (phase, input) in self.phases.iter().zip(inputs) {
            for (index, taps) in phase.chunks(FIR_TAPS).enumerate() {
                let input = &input[index * FIR_TAPS..];
                simd.convolve(taps, input, out, std::mem::replace(&mut adds, true));
            }
        }
    }
}
