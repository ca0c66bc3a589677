//! A clip's second form, which is quick to play at any pitch: a one_pole curve with three 16-bit
//! knots for every two frames. Made on a worker.
//!
//! The knots hold the sound after the mixer's shortest sinc filter, divided by the spline's own
//! frequency response. So four knots give what 16 taps would, and a voice can change between the
//! two from one block to the next.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::kaiser::{window, windowed_sinc};

/// The frames of the clip that one knot is made from.
const TAPS: usize = 24;

/// One channel. Knot `n` lies at frame `n / 1.5`.
#[derive(Default)]
pub(crate) struct Spline {
    pub knots: Vec<i16>,
    /// What a knot of 1 stands for.
    pub unit: f32,
}

impl Spline {
    /// How many frames to each side of a position have a part in its value.
    pub const REACH: usize = TAPS / 2 + 2;

    /// The shares of four knots in the curve, `x` of the way from the second to the third. The shape,
    /// a Kaiser window times a parabola, was fitted to keep 63 dB up to a third of the clip's rate; a
    /// cubic keeps 52.
    pub fn shares(x: f64) -> [f64; 4] {
        let shape = |away: f64| window(away, 8.55) * (1.0 - 0.385 * away * away);
        let shares = [1.0 + x, x, 1.0 - x, 2.0 - x].map(|distance| shape(distance / 2.0));
        let sum: f64 = shares.iter().sum();
        shares.map(|share| share / sum)
    }

    /// Its loops have no iterators, which would be ten times slower in a debug build.
    pub fn through(samples: &[f32]) -> Self {
        const RUN: usize = 512;
        // Even and odd frames apart, so that each tap is one pass over memory in one piece.
        let pairs = samples.len() / 2;
        let mut halves = [(); 2].map(|()| vec![0.0_f32; pairs + TAPS]);
        let (halves, mut at) = (halves.each_mut().map(Vec::as_mut_slice), 0);
        while at < samples.len() {
            let frame = at + TAPS / 2 - 1;
            halves[frame % 2][frame / 2] = samples[at];
            at += 1;
        }

        let mut exact = vec![0.0_f32; 3 * pairs];
        for (run, triples) in exact.chunks_mut(3 * RUN).enumerate() {
            for (phase, weights) in WEIGHTS.iter().enumerate() {
                let (sums, mut at) = (&mut [0.0; RUN][..triples.len() / 3], 0);
                for (tap, weights) in (phase / 2..).step_by(4).zip(weights.as_chunks().0) {
                    let frames = |tap: usize| &halves[tap % 2][run * RUN + tap / 2..];
                    add([tap, tap + 1, tap + 2, tap + 3].map(frames), *weights, sums);
                }
                while at < sums.len() {
                    triples[3 * at + phase] = sums[at];
                    at += 1;
                }
            }
        }

        let unit = super::peak(&exact) / f32::from(i16::MAX);
        if !unit.is_normal() {
            return Self::default();
        }
        let mut knots = vec![0; exact.len()];
        let (exact, rounded, mut at) = (&exact[..], &mut knots[..], 0);
        while at < exact.len() {
            // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits.
            rounded[at] = (exact[at] / unit + 12_582_912.0).to_bits() as i16;
            at += 1;
        }
        Self { knots, unit }
    }
}

fn add(frames: [&[f32]; 4], weights: [f32; 4], sums: &mut [f32]) {
    let (count, mut at) = (sums.len(), 0);
    let [a, b, c, d] = frames.map(|frames| &frames[..count]);
    while at < count {
        sums[at] +=
            a[at] * weights[0] + b[at] * weights[1] + c[at] * weights[2] + d[at] * weights[3];
        at += 1;
    }
}

/// For the knots that lie 0, 2/3 and 4/3 of a frame after an even frame.
static WEIGHTS: LazyLock<[[f32; TAPS]; 3]> = LazyLock::new(|| {
    const STEPS: u32 = 96;
    // Both filters, as their values at places in the clip's frames.
    let thirds = (-24..=24).map(|third| f64::from(third) / 3.0);
    let sinc: Vec<_> = thirds.map(|x| (x, windowed_sinc(x, 1.0, 8.0))).collect();
    let phases = (0..16).map(|phase| (f64::from(phase) + 0.5) / 16.0);
    let spline = |x: f64| {
        [1.0 + x, x, 1.0 - x, 2.0 - x]
            .map(|knots| knots / 1.5)
            .into_iter()
            .zip(Spline::shares(x))
    };
    let spline: Vec<_> = phases.flat_map(spline).collect();

    // In cycles for each frame, up to the knots' Nyquist frequency.
    let wanted: Vec<_> = (0..STEPS)
        .map(|step| 0.75 * (f64::from(step) + 0.5) / f64::from(STEPS))
        .map(|cycles| {
            (
                cycles,
                cosine_sum(&sinc, cycles) / cosine_sum(&spline, cycles),
            )
        })
        .collect();
    [0.0, 2.0 / 3.0, 1.0 / 3.0].map(|fraction| {
        let weights: [f64; TAPS] = std::array::from_fn(|tap| {
            cosine_sum(&wanted, tap as f64 - (TAPS / 2 - 1) as f64 - fraction)
        });
        let sum: f64 = weights.iter().sum();
        weights.map(|weight| (weight / sum) as f32)
    })
});

/// The Fourier transform of an even function that has these values at these places.
fn cosine_sum(points: &[(f64, f64)], at: f64) -> f64 {
    let waves = points
        .iter()
        .map(|(place, value)| value * (TAU * place * at).cos());
    waves.sum()
}
