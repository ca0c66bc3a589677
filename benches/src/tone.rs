//! Makes sines, and finds them again in a mix.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::scenes::RATE;

/// One second of a mono sine. Its frequency is whole, so it loops without a seam.
#[derive(Clone)]
pub struct Clip {
    pub hertz: u32,
    pub amplitude: f64,
    pub rate: u32,
    pub samples: Arc<[f32]>,
}

impl Clip {
    pub fn new(hertz: u32, amplitude: f64, rate: u32) -> Self {
        let step = TAU * f64::from(hertz) / f64::from(rate);
        let samples = (0..rate).map(|at| (amplitude * (step * f64::from(at)).sin()) as f32);
        Self {
            hertz,
            amplitude,
            rate,
            samples: samples.collect(),
        }
    }
}

/// The Hann window at `fraction` of its length, scaled to a mean of 1.
pub fn window(fraction: f64) -> f64 {
    1.0 - (TAU * fraction).cos()
}

/// A stretch of stereo output, under that window.
pub struct Windowed(Vec<[f64; 2]>);

impl Windowed {
    pub fn new(frames: &[[f32; 2]]) -> Self {
        let weighted = frames.iter().enumerate().map(|(at, frame)| {
            let weight = window(at as f64 / frames.len() as f64) * 2.0 / frames.len() as f64;
            frame.map(|sample| f64::from(sample) * weight)
        });
        Self(weighted.collect())
    }

    /// For each side, how much it has of the cosine and of the sine at this frequency.
    fn phasors(&self, hertz: f64) -> [[f64; 2]; 2] {
        let mut sums = [[0.0; 2]; 2];
        for (frame, [cos, sin]) in self.0.iter().zip(oscillator(hertz)) {
            for (sum, sample) in sums.iter_mut().zip(frame) {
                *sum = [sum[0] + sample * cos, sum[1] + sample * sin];
            }
        }
        sums
    }

    /// On the left and on the right.
    pub fn amplitudes(&self, hertz: f64) -> [f64; 2] {
        self.phasors(hertz).map(|[cos, sin]| cos.hypot(sin))
    }
}

fn oscillator(hertz: f64) -> impl Iterator<Item = [f64; 2]> {
    let (im, re) = (TAU * hertz / f64::from(RATE)).sin_cos();
    let turn = move |&[cos, sin]: &[f64; 2]| Some([cos * re - sin * im, cos * im + sin * re]);
    std::iter::successors(Some([1.0, 0.0]), turn)
}

/// The frequency of the tone on the left side that is within a fraction of a hertz of this one,
/// from how far its phase moves between the two halves.
fn true_hertz(frames: &[[f32; 2]], hertz: f64) -> f64 {
    let half = frames.len() / 2;
    let [early, late] = [0, half].map(|from| {
        let [[cos, sin], _] = Windowed::new(&frames[from..from + half]).phasors(hertz);
        cos.atan2(sin) / TAU
    });
    let seconds = half as f64 / f64::from(RATE);
    let turns = late - early - hertz * seconds;
    hertz + (turns - turns.round()) / seconds
}

/// Decibels from a steady tone down to all else, on the left side. A pitch that is rounded in its
/// last bits is not noise.
pub fn signal_to_noise(frames: &[[f32; 2]], hertz: f64) -> f64 {
    let hertz = true_hertz(frames, hertz);
    let [[of_cos, of_sin], _] = Windowed::new(frames).phasors(hertz);
    let (mut signal, mut noise) = (0.0, 0.0);
    for (frame, [cos, sin]) in frames.iter().zip(oscillator(hertz)) {
        let tone = of_cos * cos + of_sin * sin;
        signal += tone.powi(2);
        noise += (f64::from(frame[0]) - tone).powi(2);
    }
    10.0 * (signal / noise).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faint_second_tone_is_noise_and_a_slight_detuning_is_not() {
        let sine = |hertz: f64, at: u32| (TAU * hertz * f64::from(at) / f64::from(RATE)).sin();
        let frame = |at| [(sine(5_000.2, at) + 1e-4 * sine(7_000.0, at)) as f32; 2];
        let frames: Vec<_> = (0..RATE).map(frame).collect();
        assert!((signal_to_noise(&frames, 5_000.0) - 80.0).abs() < 0.1);
    }
}
