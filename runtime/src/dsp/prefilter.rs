//! The filters that make a sparse spline's knots from frames, one for each semitone of speed. Each
//! lifts what the spline dulls, and takes out what would alias at its speed. Built once, before the
//! audio thread needs them.

use std::sync::LazyLock;

use super::fir::Fir;
use super::least_squares::{Wish, fit};
use super::simd::ReadHead;
use super::spline::{Spline, cosine_sum};
use super::windowed_sinc;
use crate::units::Rate;

/// The most frames of a file for one frame of output.
pub(crate) const MAX_STEP: f64 = 32.0;
/// The highest step that needs no filter against aliases: 44.1 kHz, pitched up by a quarter. What
/// aliases there stays above 20 kHz.
pub(crate) const UNFILTERED_STEP: f64 = 1.16;
/// The most frames to each side of a position that have a part in its value, at any step.
pub(crate) const MAX_REACH: usize = 576;

/// A file below this rate has its images, the mirrored tones past half its rate, within hearing. They
/// are then taken out by longer filters, which make three knots for two frames.
const LOW_RATE: u32 = 40_000;

/// Above this step, the frames are first brought to half their rate.
const HIGHEST_BAND: f64 = 4.0;
/// In cycles for each frame of output. At 48 kHz this is a little under the 28 kHz that would fold
/// back to 20.
const FOLDS_BACK: f64 = 0.573;

/// The way from frames to knots at one step.
#[derive(Clone, Copy)]
pub(crate) struct Prefilter {
    /// How many times the rate is halved first, and by what.
    pub(super) halvings: (u32, &'static Fir),
    pub(super) last: &'static Fir,
    /// In place of those, for a file of a low rate: see [`dense`].
    pub(super) dense: Option<&'static [Fir; 3]>,
}

impl PartialEq for Prefilter {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.last, other.last) && self.halvings.0 == other.halvings.0
    }
}

impl Prefilter {
    /// Whether it makes three knots for two frames.
    pub fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    /// The logarithm of the frames for each knot, unless it is dense.
    pub fn shift(&self) -> u32 {
        match self.dense {
            Some(_) => 0,
            None => self.halvings.0 + self.last.decimation().ilog2(),
        }
    }

    /// The same head, counted in its knots.
    #[inline]
    pub fn in_knots(&self, head: ReadHead) -> ReadHead {
        match self.dense {
            Some(_) => head.denser(),
            None => head.halved(self.shift()),
        }
    }

    /// How many frames to each side of a knot have a part in it.
    pub fn knot_reach(&self) -> usize {
        let (count, halving) = self.halvings;
        (self.last.reach << count) + halving.reach * ((1 << count) - 1)
    }

    /// How many frames to each side of a position have a part in its value.
    pub fn reach(&self) -> usize {
        self.knot_reach() + ((Spline::Sparse.taps() / 2) << self.shift())
    }
}

pub(crate) struct Prefilters {
    /// Each with the highest step that it serves.
    bands: Vec<(f64, Fir)>,
    halving: Fir,
    low_rate: [Fir; 3],
}

impl Prefilters {
    pub fn get() -> &'static Self {
        static PREFILTERS: LazyLock<Prefilters> = LazyLock::new(Prefilters::new);
        &PREFILTERS
    }

    fn new() -> Self {
        let gains = spline_gains(128);
        let band = |semitones: u8| {
            let step = (f64::from(semitones) / 12.0).exp2();
            let decimation = decimation(step) as f64;
            let taps = 8 * (3.0 * step / decimation).ceil() as usize;
            // At its lowest step that is 20 kHz. It is exact on low tones, where a change of filter
            // would otherwise click, and less so towards the top.
            let weight =
                |heard: f64| (heard < 0.441).then(|| 0.1_f64.powf(10.5 * (heard - 0.167).max(0.0)));
            (step, against_aliases(step, taps, &gains, weight))
        };
        let unfiltered = (UNFILTERED_STEP, Fir::new(&unfiltered(&gains), 1));
        let halving = (-15..=15).map(|away| windowed_sinc(away.into(), 2.0, 16.0));

        Self {
            low_rate: without_images(Spline::Sparse),
            bands: [unfiltered].into_iter().chain((3..=24).map(band)).collect(),
            halving: Fir::new(&Vec::from_iter(halving), 2),
        }
    }

    /// For reading `step` frames of a file for each frame of output. That is two knots at most.
    pub fn for_step(&'static self, step: f64, file: Rate) -> Prefilter {
        if step <= UNFILTERED_STEP && file.get() < LOW_RATE {
            return Prefilter {
                halvings: (0, &self.halving),
                last: &self.low_rate[0],
                dense: Some(&self.low_rate),
            };
        }
        let (mut step, mut halvings) = (step.min(MAX_STEP), 0);
        while step > HIGHEST_BAND {
            (step, halvings) = (step / 2.0, halvings + 1);
        }
        let band = self.bands.partition_point(|(highest, _)| *highest < step);
        Prefilter {
            halvings: (halvings, &self.halving),
            last: &self.bands[band.min(self.bands.len() - 1)].1,
            dense: None,
        }
    }
}

fn decimation(step: f64) -> usize {
    if step > 2.0 { 2 } else { 1 }
}

/// The frequencies at which a filter is fitted, in cycles for each knot, each with the spline's gain.
/// So many lie below half the knots' rate, and as many above.
fn spline_gains(points: usize) -> Vec<(f64, f64)> {
    let response = Spline::Sparse.response();
    let cycles = (0..2 * points).map(|at| (at as f64 + 0.5) / (2 * points) as f64);
    cycles.map(|cycles| (cycles, response(cycles))).collect()
}

/// With these taps the spline goes through the frames, so a voice can change between the two.
fn unfiltered(gains: &[(f64, f64)]) -> Vec<f64> {
    let with_images = gains.iter().zip(gains.iter().rev()).take(gains.len() / 2);
    let wishes = with_images.map(|(&(cycles, gain), (_, image))| Wish {
        cycles,
        gain: (gain + image).recip(),
        weight: gain * 0.1_f64.powf(3.0 * cycles + 7.0 * (cycles - 0.3).max(0.0)),
    });
    fit(11, wishes)
}

/// The gain of that filter and the spline together, by cycles for each frame.
pub(super) fn unfiltered_response() -> impl Fn(f64) -> f64 {
    let (taps, spline) = (unfiltered(&spline_gains(128)), Spline::Sparse.response());
    let middle = (taps.len() / 2) as f64;
    let taps: Vec<_> = (0..).map(|at| f64::from(at) - middle).zip(taps).collect();
    move |cycles| cosine_sum(&taps, cycles) * spline(cycles)
}

/// The filters of a file of a low rate. They pass up to 0.44 cycles a frame, and stop from 0.56.
pub(super) fn without_images(spline: Spline) -> [Fir; 3] {
    let places = (-80..=80).map(|quarters| f64::from(quarters) / 4.0);
    let sinc = Vec::from_iter(places.map(|away| (away, windowed_sinc(away, 1.0, 20.0))));
    dense(spline, |cycles| cosine_sum(&sinc, cycles), 23)
}

/// For the knots that lie 0, 2/3 and 4/3 of a frame after an even frame. With them, the spline has
/// this response, by cycles for each frame.
pub(super) fn dense(spline: Spline, response: impl Fn(f64) -> f64, reach: i32) -> [Fir; 3] {
    const POINTS: u32 = 96;
    let spline = spline.response();
    // Up to half the knots' rate.
    let wanted: Vec<_> = (0..POINTS)
        .map(|point| 0.75 * (f64::from(point) + 0.5) / f64::from(POINTS))
        .map(|cycles| (cycles, response(cycles) / spline(cycles / 1.5)))
        .collect();
    [0.0, 2.0 / 3.0, 4.0 / 3.0].map(|place| {
        let taps = (-reach..=reach).map(|frame| cosine_sum(&wanted, f64::from(frame) - place));
        Fir::new(&Vec::from_iter(taps), 2)
    })
}

/// One that passes nearly all below where it must stop at this step.
pub(super) fn steep(step: f64, taps: usize) -> Fir {
    let passes = FOLDS_BACK - 2.9 * step / (taps * decimation(step)) as f64;
    let weight =
        |heard: f64| (heard < passes).then(|| 0.1_f64.powf(25.0 * (heard - 0.42).max(0.0)));
    against_aliases(step, taps, &spline_gains(3 * taps), weight)
}

/// `taps` are for each frame between two knots. `passes` gives the weight of a frequency that is
/// kept, by its cycles for each frame of output.
fn against_aliases(
    step: f64,
    taps: usize,
    gains: &[(f64, f64)],
    passes: impl Fn(f64) -> Option<f64>,
) -> Fir {
    let decimation = decimation(step);
    let points = gains
        .iter()
        .zip(gains.iter().rev())
        .take(decimation * gains.len() / 2);
    let wishes = points.map(|(&(cycles, own), (_, mirrored))| {
        // What lies past half the knots' rate comes out as its mirror image.
        let (cycles, spline) = (cycles / decimation as f64, own.max(*mirrored));
        let (gain, weight) = match passes(cycles * step) {
            Some(weight) => (1.0, weight),
            None if cycles * step >= FOLDS_BACK => (0.0, 4.0),
            None => (0.0, 2e-6),
        };
        Wish {
            cycles,
            gain: gain / spline,
            weight: weight * spline,
        }
    });
    Fir::new(&fit(taps * decimation / 2 - 1, wishes), decimation)
}
