//! A clip's knots, made beforehand for one range of speeds. Made on a worker, and read on the audio
//! thread.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use super::fir::Fir;
use super::prefilter::{Prefilter, Prefilters, UNFILTERED_STEP};
use super::simd::{ONE, ReadHead, Simd, Upcoming};
use super::spline::Spline;
use super::{Knots, Slope, prefilter, unit_for};
use crate::sys::slices::pause;
use crate::units::Rate;

/// A range of steps. Its filter is so steep that it keeps 18 kHz at the lowest, and lets nothing fold
/// back at the highest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Level(u8);

impl Level {
    pub const COUNT: usize = 6;
    const HIGHEST_STEPS: [f64; Self::COUNT] = [UNFILTERED_STEP, 1.525, 2.0, 2.52, 3.18, 4.0];
    /// The taps of a filter, for each frame between two knots.
    const TAPS: usize = 96;

    /// None if it is past the last.
    #[inline]
    pub fn of(step: f64) -> Option<Self> {
        let index = Self::HIGHEST_STEPS
            .iter()
            .position(|&highest| step <= highest)?;
        Some(Self(index as u8))
    }

    /// As read heads count them. They reach a little below its own, so that a wavering pitch does not
    /// go back and forth between two filters.
    fn steps(self) -> RangeInclusive<u64> {
        let highest = |index: usize| (Self::HIGHEST_STEPS[index] * ONE as f64) as u64;
        self.index()
            .checked_sub(1)
            .map_or(0, |below| highest(below) / 50 * 49)..=highest(self.index())
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// It makes fresh knots that sound as this level does.
    fn prefilter(self, file: Rate) -> Prefilter {
        static FILTERS: [OnceLock<Fir>; Level::COUNT] = [const { OnceLock::new() }; _];
        let unfiltered = Prefilters::get().for_step(UNFILTERED_STEP, file);
        let design = || prefilter::steep(Self::HIGHEST_STEPS[self.index()], Self::TAPS);
        match self.0 {
            0 => unfiltered,
            _ => Prefilter {
                last: FILTERS[self.index()].get_or_init(design),
                dense: None,
                ..unfiltered
            },
        }
    }
}

/// Works out the filters that the first clip of each level, or the first response, would wait for.
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) fn design_filters() {
    for level in 0..Level::COUNT as u8 {
        Level(level).prefilter(Rate::STANDARD);
    }
    for filters in [&DENSE, &LOW_RATE] {
        LazyLock::force(filters);
    }
    crate::sys::slices::finish(super::resample(&[0.0], 2.0));
}

/// All knots of a clip's channels. The lowest level, at which most voices play, has a dense spline.
/// A voice keeps a clone, which spares it several misses of the cache in each block.
#[derive(Clone)]
pub(crate) struct StoredKnots {
    /// Those that it serves.
    pub steps: RangeInclusive<u64>,
    spline: Spline,
    /// For stereo, the mean of the channels and then half their difference: a sound that is heard from
    /// one point needs only the first.
    values: Arc<[i16]>,
    per_channel: usize,
    unit: f32,
    /// For the blocks at the clip's seams, which must sound as the others do.
    pub prefilter: Prefilter,
    /// The logarithm of the frames for each knot of a sparse spline.
    shift: u32,
    /// How many frames to each side of a position have a part in its value, or may be loaded.
    pub reach: usize,
}

impl StoredKnots {
    /// For each sample, at any level.
    pub const MOST_BYTES: u64 = 3;

    /// `read` fills a slice with a channel's frames from one on, and with zeros where there are none.
    pub async fn new(
        (level, file): (Level, Rate),
        [channels, frames]: [usize; 2],
        read: impl Fn(usize, i64, &mut [f32]),
    ) -> Self {
        let (prefilter, simd) = (level.prefilter(file), Simd::detect());
        let (spline, filters) = match level.0 {
            0 if prefilter.is_dense() => (Spline::Dense, &LOW_RATE[..]),
            0 => (Spline::Dense, &DENSE[..]),
            _ => (Spline::Sparse, std::slice::from_ref(prefilter.last)),
        };
        let mut exact = Vec::new();
        for channel in 0..channels {
            exact.push(filter(simd, filters, frames, |from, out| read(channel, from, out)).await);
        }
        let loudest = exact
            .iter()
            .map(|knots| simd.peak(knots))
            .fold(0.0, f32::max);
        if let [left, right] = &exact[..] {
            let halves = |sign| {
                let mut sum = vec![0.0; left.len()];
                simd.add(left, Slope::between(0.5, 0.5, 1), &mut sum);
                simd.add(right, Slope::between(sign, sign, 1), &mut sum);
                sum
            };
            let mean = halves(0.5);
            pause().await;
            exact = vec![mean, halves(-0.5)];
            pause().await;
        }
        let (unit, per_channel) = (unit_for(loudest), exact[0].len());
        let mut values = vec![0; channels * per_channel];
        for (index, knots) in exact.iter().enumerate() {
            simd.narrow(
                knots,
                unit,
                &mut values[index * per_channel..][..per_channel],
            );
        }
        Self {
            steps: level.steps(),
            spline,
            unit,
            values: values.into(),
            per_channel,
            prefilter,
            shift: prefilter.shift(),
            reach: prefilter.reach() + (super::simd::OVERREAD << prefilter.shift()),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.values)
    }

    pub fn is_stereo(&self) -> bool {
        self.values.len() > self.per_channel
    }

    /// What a block from this frame on reads of the mean.
    #[inline]
    pub fn upcoming(&self, frame: u64, step: u64) -> Upcoming {
        let bytes_of = |frames: u64| match self.spline {
            Spline::Dense => 3 * frames as usize,
            Spline::Sparse => (2 * frames as usize) >> self.shift,
        };
        Upcoming {
            address: self.values.as_ptr().addr().wrapping_add(bytes_of(frame)),
            bytes: bytes_of(8 * step / ONE + 1),
        }
    }

    /// The knots from a position's first on, and the head counted in those. `head` counts the clip's
    /// frames. `part` is 0 for the mean, and 1 for half the difference.
    #[inline]
    pub fn along(&self, part: usize, head: ReadHead) -> Option<(Knots<'_>, ReadHead)> {
        let head = match self.spline {
            Spline::Dense => head.denser(),
            Spline::Sparse => head.halved(self.shift),
        };
        let values = self.values.get(part * self.per_channel..)?;
        let first = ((head.position / ONE) as usize).wrapping_sub(self.spline.behind());
        let knots = Knots {
            spline: self.spline,
            values: values.get(first..)?,
            unit: self.unit,
        };
        let position = head.position % ONE;
        Some((knots, ReadHead { position, ..head }))
    }
}

/// The results of filters that take turns. All have one reach and decimation.
async fn filter(
    simd: Simd,
    filters: &[Fir],
    frames: usize,
    read: impl Fn(i64, &mut [f32]),
) -> Vec<f32> {
    const RUN: usize = 1_024;
    let first = &filters[0];
    let [mut window, mut results, mut spare] = [(); 3].map(|()| vec![0.0; first.frames_for(RUN)]);
    let mut all = vec![0.0; frames / first.decimation() * filters.len()];
    for (index, run) in all.chunks_mut(RUN * filters.len()).enumerate() {
        if index % 4 == 3 {
            pause().await;
        }
        read(
            (index * RUN * first.decimation()) as i64 - first.reach as i64,
            &mut window,
        );
        let count = run.len() / filters.len();
        for (turn, filter) in filters.iter().enumerate() {
            filter.apply(simd, &window, count, [&mut results, &mut spare]);
            // Without iterators, which would be ten times slower in a debug build.
            let (results, mut at) = (&results[..count], 0);
            while at < count {
                run[at * filters.len() + turn] = results[at];
                at += 1;
            }
        }
    }
    all
}

/// With these the dense spline sounds as the sparse one does, so a voice can change between the two
/// from one block to the next.
static DENSE: LazyLock<[Fir; 3]> =
    LazyLock::new(|| prefilter::dense(Spline::Dense, prefilter::unfiltered_response(), 15));
static LOW_RATE: LazyLock<[Fir; 3]> = LazyLock::new(|| prefilter::without_images(Spline::Dense));
