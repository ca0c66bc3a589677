//! Fits a head's filters to its measurements. The lows get each direction's level and phase. The highs
//! get its level alone, which leaves the fit free to choose the phase: magnitude least squares.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

use realfft::num_complex::Complex64;

use super::harmonics::{HARMONICS, harmonics};
use super::{DELAY, Head, RATE, TAPS};
use crate::dsp::solve;
use crate::units::vector::Vector;

/// The frequencies that are fitted lie evenly from 0 to half the rate.
const BINS: usize = 128;
const SPACING: f64 = RATE / (2 * BINS) as f64;
/// Up to here, in hertz, the ear goes by the phase, and three orders can follow it.
const PHASED: f64 = 1_700.0;
/// Loudspeakers give little above this, so the measurements are noise there.
const HIGHEST: f64 = 18_500.0;
const ROUNDS: usize = 6;
/// On each side of the head.
const POINTS: usize = 1_000;
/// The cosine of 12°. With no measurement so near, a point has only a guess, which counts for less.
const NEAR: f32 = 0.978;
const GUESS: f64 = 0.1;

pub(super) struct Measurement<'a> {
    /// To the right, up and back. Of length 1.
    pub direction: Vector,
    /// At the left and the right ear.
    pub responses: [&'a [f32]; 2],
    /// Seconds by which the left is later, besides what the responses show.
    pub lag: f64,
}

struct Point {
    harmonics: [f64; HARMONICS],
    weight: f64,
    /// By bin: the level at each ear, and the phase by which the left one leads.
    wanted: Vec<[f64; 3]>,
}

type Fit = [Complex64; HARMONICS];

/// None if the measurements are silent at some frequency, or are not numbers.
pub(super) fn design(measurements: &[Measurement], rate: f64) -> Option<Head> {
    let points = points(measurements, rate)?;
    let inverse = inverse(&points);
    let total: f64 = points.iter().map(|point| point.weight).sum();
    let mean = |value: &dyn Fn(&Point) -> f64| {
        points
            .iter()
            .map(|point| point.weight * value(point))
            .sum::<f64>()
            / total
    };
    let mut fits = vec![[Fit::default(); 2]; BINS + 1];
    // No head is in the way of the lowest tones.
    fits[0]
        .iter_mut()
        .for_each(|fit| fit[0] = FRAC_1_SQRT_2.into());
    for bin in 1..=BINS {
        let is_phased = bin as f64 * SPACING <= PHASED;
        let pair = [0, 1].map(|ear| {
            let rounds = 0..if is_phased { 1 } else { ROUNDS };
            rounds.fold(fits[bin - 1][ear], |before, _| {
                fit(&points, &inverse, |point| {
                    let wanted = point.wanted[bin];
                    let heard = at(&before, point);
                    wanted[ear]
                        * match is_phased {
                            true => Complex64::cis(wanted[2] * (0.5 - ear as f64)),
                            false => heard / heard.norm_sqr().sqrt().max(1e-30),
                        }
                })
            })
        });
        // Takes out the colour that all directions share, and gives both ears the power of two speakers.
        let power = mean(&|point| pair.iter().map(|fit| at(fit, point).norm_sqr()).sum());
        fits[bin] = pair.map(|fit| fit.map(|value| value / power.sqrt()));
    }
    let head = Head(
        [0, 1].map(|ear| std::array::from_fn(|harmonic| filter(|bin| fits[bin][ear][harmonic]))),
    );
    let mut taps = head.0.as_flattened().as_flattened().iter();
    taps.all(|tap| tap.abs() < 2.0).then_some(head)
}

/// Evenly over the sphere, each with the measurement that is nearest.
fn points(measurements: &[Measurement], rate: f64) -> Option<Vec<Point>> {
    let mut spectra = BTreeMap::new();
    let spiral = (0..POINTS).flat_map(|index| {
        let side = (index as f32 + 0.5) / POINTS as f32;
        let (sine, cosine) = (index as f32 * 2.399_963).sin_cos();
        let radius = (1.0 - side * side).sqrt();
        [side, -side].map(|side| Vector([side, radius * sine, radius * cosine]))
    });
    let point = |place: Vector| {
        let cosines = measurements
            .iter()
            .map(|measured| measured.direction.dot(place));
        let (index, cosine) = cosines.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (direction, weight) = match cosine > NEAR {
            true => (measurements[index].direction, 1.0),
            false => (place, GUESS),
        };
        Some(Point {
            harmonics: harmonics(direction.0).map(f64::from),
            weight,
            wanted: spectra
                .entry(index)
                .or_insert_with(|| spectrum(&measurements[index], rate))
                .clone(),
        })
    };
    spiral.map(point).collect()
}

fn spectrum(measured: &Measurement, rate: f64) -> Vec<[f64; 3]> {
    let mut lead = 0.0;
    let bins = (0..=BINS).map(|bin| {
        let hertz = (bin as f64 * SPACING).min(HIGHEST).min(0.42 * rate);
        let turn = Complex64::cis(-TAU * hertz / rate);
        let [left, right] = measured.responses.map(|response| {
            // A room's later echoes are no part of the head.
            let early = response.iter().take((0.02 * rate) as usize);
            early
                .rev()
                .fold(Complex64::ZERO, |sum, &tap| sum * turn + f64::from(tap))
        });
        if bin > 0 {
            lead +=
                (left * right.conj() * Complex64::cis(-TAU * hertz * measured.lag - lead)).arg();
        }
        [left.norm(), right.norm(), lead]
    });
    bins.collect()
}

/// Of the matrix of the normal equations.
fn inverse(points: &[Point]) -> Vec<Vec<f64>> {
    let product = |a: usize, b: usize| -> f64 {
        let terms = points
            .iter()
            .map(|point| point.weight * point.harmonics[a] * point.harmonics[b]);
        terms.sum::<f64>() + f64::from(a == b)
    };
    let matrix = Vec::from_iter(
        (0..HARMONICS).map(|a| Vec::from_iter((0..HARMONICS).map(|b| product(a, b)))),
    );
    let column = |unit: usize| {
        let rows = matrix.iter().enumerate();
        solve(
            rows.map(|(at, row)| [&row[..], &[f64::from(at == unit)]].concat())
                .collect(),
        )
    };
    (0..HARMONICS).map(column).collect()
}

fn fit(points: &[Point], inverse: &[Vec<f64>], wanted: impl Fn(&Point) -> Complex64) -> Fit {
    let mut sums = Fit::default();
    for point in points {
        let wanted = wanted(point) * point.weight;
        (sums.iter_mut().zip(point.harmonics))
            .for_each(|(sum, harmonic)| *sum += wanted * harmonic);
    }
    std::array::from_fn(|row| {
        sums.iter()
            .zip(&inverse[row])
            .map(|(sum, factor)| sum * factor)
            .sum()
    })
}

fn at(fit: &Fit, point: &Point) -> Complex64 {
    fit.iter()
        .zip(point.harmonics)
        .map(|(value, harmonic)| value * harmonic)
        .sum()
}

fn filter(spectrum: impl Fn(usize) -> Complex64) -> [f32; TAPS] {
    /// The taps at each end that fade.
    const EDGE: f64 = 16.0;
    std::array::from_fn(|tap| {
        let time = tap as f64 - DELAY as f64;
        let waves = (0..=BINS).map(|bin| {
            let share = if bin % BINS == 0 { 0.5 } else { 1.0 } / BINS as f64;
            (spectrum(bin) * Complex64::cis(PI * time * bin as f64 / BINS as f64)).re * share
        });
        let inwards = ((tap.min(TAPS - 1 - tap) + 1) as f64 / EDGE).min(1.0);
        (waves.sum::<f64>() * (0.5 - 0.5 * (PI * inwards).cos())) as f32
    })
}
