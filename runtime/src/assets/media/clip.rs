//! A whole sound in memory.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use super::depth::UNIT;
use super::{Depth, Format, Planes};
use crate::dsp::simd::Simd;
use crate::dsp::{Level, StoredKnots, peak, unit_for};
use crate::limits;
use crate::units::{Frames, Rate};

/// Few voices play a longer clip at once, so its memory counts for more than their speed.
const MOST_KNOTS: Frames = 1 << 20;

/// What all clips in the process take. An engine's budget frees none that is playing.
static BYTES_TAKEN: AtomicUsize = AtomicUsize::new(0);

/// A left and a right channel. For mono, the right is empty.
pub(crate) enum Samples {
    Float([Box<[f32]>; 2]),
    /// With what 1 stands for.
    Whole([Box<[i16]>; 2], f32),
}

impl Samples {
    /// In 16 bits where that changes no sample, and for a file of that depth that is too loud
    /// for its unit.
    fn new(planes: Planes, peak: f32, depth: Depth) -> Self {
        let simd = Simd::detect();
        let is_exact = planes
            .iter()
            .flat_map(|plane| plane.chunks(256))
            .all(|run| {
                let (whole, back) = (&mut [0; 256][..run.len()], &mut [0.0; 256][..run.len()]);
                simd.narrow(run, UNIT, whole);
                simd.widen(whole, UNIT, back);
                run == back
            });
        match (is_exact, depth) {
            (true, _) => Self::whole(planes.each_ref().map(Vec::as_slice), UNIT),
            (false, Depth::SixteenBits) => Self::up_to(planes.each_ref().map(Vec::as_slice), peak),
            (false, _) => Self::Float(planes.map(Vec::into_boxed_slice)),
        }
    }

    fn up_to(planes: [&[f32]; 2], peak: f32) -> Self {
        Self::whole(planes, unit_for(peak))
    }

    fn whole(planes: [&[f32]; 2], unit: f32) -> Self {
        let narrow = |plane: &[f32]| {
            let mut whole = vec![0; plane.len()].into_boxed_slice();
            Simd::detect().narrow(plane, unit, &mut whole);
            whole
        };
        Self::Whole(planes.map(narrow), unit)
    }
}

/// Every sample is finite.
pub(crate) struct Clip {
    pub format: Format,
    pub samples: Samples,
    pub peak: f32,
    is_lossy: bool,
    /// Each is made once a voice plays at its speed. Until then, the mixer makes the knots that it needs.
    levels: [OnceLock<StoredKnots>; Level::COUNT],
    /// A bit for each that voices have asked for.
    ordered_levels: AtomicU8,
}

impl Clip {
    pub fn new(rate: Rate, planes: Planes, depth: Depth) -> Self {
        let peak = planes.iter().map(|plane| peak(plane)).fold(0.0, f32::max);
        let clip = Self {
            format: Format {
                frames: planes[0].len() as Frames,
                ..Format::endless(rate, !planes[1].is_empty())
            },
            samples: Samples::new(planes, peak, depth),
            peak,
            is_lossy: depth == Depth::Lossy,
            levels: Default::default(),
            ordered_levels: AtomicU8::new(0),
        };
        BYTES_TAKEN.fetch_add(clip.bytes(), Ordering::Relaxed);
        clip
    }

    /// The same in 16 bits and with no knots, if it is lossy and has floats. Until it is resampled or
    /// preloaded it keeps those, and so equals its stream.
    pub fn compacted(&self) -> Option<Self> {
        let Samples::Float(planes) = &self.samples else {
            return None;
        };
        let clip = self.is_lossy.then(|| Self {
            samples: Samples::up_to([&planes[0], &planes[1]], self.peak),
            levels: Default::default(),
            ordered_levels: AtomicU8::new(self.ordered_levels.load(Ordering::Relaxed)),
            ..*self
        })?;
        BYTES_TAKEN.fetch_add(clip.bytes(), Ordering::Relaxed);
        Some(clip)
    }

    /// How many bytes of samples one more clip may have.
    pub(super) fn room() -> u64 {
        let taken = BYTES_TAKEN.load(Ordering::Relaxed) as u64;
        limits::ALL_CLIPS_BYTES
            .saturating_sub(taken)
            .min(limits::CLIP_BYTES)
    }

    pub fn bytes(&self) -> usize {
        let knots = self.levels.iter().filter_map(OnceLock::get);
        let samples: usize = match &self.samples {
            Samples::Float(planes) => planes.iter().map(|plane| size_of_val(&**plane)).sum(),
            Samples::Whole(planes, _) => planes.iter().map(|plane| size_of_val(&**plane)).sum(),
        };
        samples + knots.map(StoredKnots::bytes).sum::<usize>()
    }

    fn channels(&self) -> usize {
        1 + usize::from(self.format.is_stereo)
    }

    /// Fills `out` with a channel's frames from `from` on, which the clip has.
    pub fn copy(&self, channel: usize, from: usize, out: &mut [f32]) {
        let frames = from..from + out.len();
        match &self.samples {
            Samples::Float(planes) => out.copy_from_slice(&planes[channel][frames]),
            Samples::Whole(planes, unit) => {
                Simd::detect().widen(&planes[channel][frames], *unit, out)
            }
        }
    }

    /// The same frames as [`Self::copy`] gives, in place if they can be.
    pub fn read<'a>(&'a self, channel: usize, from: usize, scratch: &'a mut [f32]) -> &'a [f32] {
        if let Samples::Float(planes) = &self.samples {
            return &planes[channel][from..from + scratch.len()];
        }
        self.copy(channel, from, scratch);
        scratch
    }

    /// How loud the clip is just after a frame, from 0 to 1 at its loudest.
    pub fn envelope(&self, frame: Frames) -> f32 {
        let from = frame.min(self.format.frames);
        let count = (self.format.frames - from).min(u64::from(self.format.rate.get()) / 25);
        let mut scratch = vec![0.0; count as usize];
        let peaks = (0..self.channels())
            .map(|channel| peak(self.read(channel, from as usize, &mut scratch)));
        peaks.fold(0.0, f32::max) / self.peak.max(f32::MIN_POSITIVE)
    }

    #[inline]
    pub fn knots(&self, level: Level) -> Option<&StoredKnots> {
        self.levels[level.index()].get()
    }

    /// Returns whether the caller is to have this level made. A clip gets more than one only while it
    /// `is_shared` by several voices: for one alone, the memory would buy little.
    pub fn order_knots(&self, level: Level, is_shared: bool) -> bool {
        let (ordered, bit) = (
            self.ordered_levels.load(Ordering::Relaxed),
            1 << level.index(),
        );
        let is_wanted = ordered & bit == 0 && (ordered == 0 || is_shared);
        if is_wanted {
            self.ordered_levels.store(ordered | bit, Ordering::Relaxed);
        }
        is_wanted && self.knots(level).is_none() && self.has_room_for_knots()
    }

    pub fn has_room_for_knots(&self) -> bool {
        let frames = self.format.frames;
        frames <= MOST_KNOTS
            && frames * self.channels() as u64 * StoredKnots::MOST_BYTES <= Self::room()
    }

    /// On a worker.
    pub async fn make_knots(&self, level: Level) -> StoredKnots {
        let frames = self.format.frames as i64;
        StoredKnots::new(
            (level, self.format.rate),
            [self.channels(), frames as usize],
            |channel, from, out| {
                let (first, end) = (from.max(0), (from + out.len() as i64).min(frames));
                out.fill(0.0);
                let inside = &mut out[(first - from) as usize..(end - from) as usize];
                self.copy(channel, first as usize, inside);
            },
        )
        .await
    }

    /// Returns by how many bytes the clip has grown.
    pub fn keep_knots(&self, level: Level, knots: StoredKnots) -> usize {
        let bytes = knots.bytes();
        let grown = self.levels[level.index()].set(knots).map_or(0, |()| bytes);
        BYTES_TAKEN.fetch_add(grown, Ordering::Relaxed);
        grown
    }
}

impl Drop for Clip {
    fn drop(&mut self) {
        BYTES_TAKEN.fetch_sub(self.bytes(), Ordering::Relaxed);
    }
}
