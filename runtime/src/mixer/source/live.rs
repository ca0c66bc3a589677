//! A source whose frames are made as they are needed, by a generator or from an input. Frame 0 is the
//! oldest that is kept.

use super::Source;
use crate::assets::media::{Format, Region};
use crate::dsp::prefilter::{MAX_REACH, MAX_STEP};
use crate::dsp::{BLOCK, KnotMaker};
use crate::units::Frames;

/// More than a block reads, at any speed.
const CAPACITY: usize = KnotMaker::MOST_FRAMES + 2 * MAX_REACH;

/// Makes each frame once, in order.
pub(crate) trait Producer: Send {
    /// Fills one or two channels of a block at most. Fewer frames than asked for are the last.
    fn produce(&mut self, channels: &mut [&mut [f32]]) -> usize;

    fn set(&mut self, _param: &str, _value: f32) {}

    /// See [`Source::drift`].
    fn drift(&self) -> f64 {
        1.0
    }
}

pub(crate) struct LiveSource<P> {
    producer: P,
    format: Format,
    /// For its `length`, and the number there of the next frame that is made.
    region: (Region, Frames),
    planes: [Box<[f32]>; 2],
    made: usize,
    has_ended: bool,
}

impl<P: Producer> LiveSource<P> {
    pub fn new(producer: P, format: Format, region: Region, played: Frames) -> Self {
        let plane = |is_used| vec![0.0; CAPACITY * usize::from(is_used)].into();
        Self {
            producer,
            format,
            region: (region, played),
            planes: [true, format.is_stereo].map(plane),
            made: 0,
            has_ended: false,
        }
    }

    fn make_until(&mut self, frame: usize) {
        let (frame, channels) = (frame.min(CAPACITY), 1 + usize::from(self.format.is_stereo));
        while self.made < frame && !self.has_ended {
            let (region, next) = &mut self.region;
            let wanted = (frame - self.made).min(BLOCK);
            let asked = region.end.saturating_sub(*next).min(wanted as Frames) as usize;
            let span = self.made..self.made + asked;
            let mut planes = (self.planes.each_mut())
                .map(|plane| plane.get_mut(span.clone()).unwrap_or_default());
            let count = match asked {
                0 => 0,
                _ => self.producer.produce(&mut planes[..channels]).min(asked),
            };
            (planes[..channels].iter_mut())
                .for_each(|plane| region.taper(&mut plane[..count], *next));
            *next += count as Frames;
            (self.made, self.has_ended) = (self.made + count, count < wanted);
        }
    }
}

impl<P: Producer> Source for LiveSource<P> {
    fn format(&self) -> Format {
        self.format
    }

    fn end(&self) -> Option<Frames> {
        self.has_ended.then_some(self.made as Frames)
    }

    fn read<'a>(&'a mut self, channel: usize, from: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        let to = (from + scratch.len() as i64).max(0) as usize;
        self.make_until(to);
        let made = self.planes[channel].get(from.max(0) as usize..to.min(self.made));
        let made = made.unwrap_or_default();
        if made.len() == scratch.len() {
            return made;
        }
        let before = ((-from).max(0) as usize).min(scratch.len());
        scratch.fill(0.0);
        scratch[before..before + made.len()].copy_from_slice(made);
        scratch
    }

    fn advance(&mut self, frame: Frames) -> Frames {
        // A voice that enters very late has nothing to catch up with.
        if frame > CAPACITY as Frames && !self.has_ended {
            self.made = 0;
            return frame;
        }
        self.make_until(frame as usize);
        let passed = (frame as usize).saturating_sub(MAX_REACH).min(self.made);
        // At high speeds only some frames have a knot, and these must stay the same.
        let passed = passed - passed % MAX_STEP as usize;
        for plane in self.planes.iter_mut().filter(|plane| !plane.is_empty()) {
            plane.copy_within(passed..self.made, 0);
        }
        self.made -= passed;
        passed as Frames
    }

    fn set(&mut self, param: &str, value: f32) {
        self.producer.set(param, value);
    }

    fn drift(&self) -> f64 {
        self.producer.drift()
    }
}
