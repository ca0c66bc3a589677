//! A ring that the loader fills. Frame 0 is the oldest in the ring.

use super::Source;
use crate::assets::media::{Format, StreamReader};
use crate::dsp::prefilter::{MAX_REACH, MAX_STEP};
use crate::units::Frames;

pub(crate) struct StreamSource {
    ring: StreamReader,
    format: Format,
}

impl StreamSource {
    pub fn new(ring: StreamReader, format: Format) -> Self {
        Self { ring, format }
    }
}

impl Source for StreamSource {
    fn format(&self) -> Format {
        self.format
    }

    fn end(&self) -> Option<Frames> {
        self.ring
            .is_abandoned()
            .then(|| self.ring.slots() as Frames)
    }

    fn pending(&self) -> Option<Frames> {
        (!self.ring.is_abandoned()).then(|| self.ring.slots() as Frames)
    }

    fn read<'a>(&'a mut self, channel: usize, from: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        let (before, mut rest) = scratch.split_at_mut(((-from).max(0) as usize).min(scratch.len()));
        before.fill(0.0);
        // Dropped without a commit, the chunk stays in the ring.
        if let Ok(chunk) = self.ring.read_chunk(self.ring.slots()) {
            let mut skip = from.max(0) as usize;
            for part in <[_; 2]>::from(chunk.as_slices()) {
                let frames = part.get(skip..).unwrap_or_default();
                let (out, later) = rest.split_at_mut(frames.len().min(rest.len()));
                // With a channel that it knows, the compiler vectorises this.
                let pairs = out.iter_mut().zip(frames);
                match channel {
                    0 => pairs.for_each(|(sample, [left, _])| *sample = *left),
                    _ => pairs.for_each(|(sample, [_, right])| *sample = *right),
                }
                (rest, skip) = (later, skip.saturating_sub(part.len()));
            }
        }
        rest.fill(0.0);
        scratch
    }

    /// A voice that has run ahead of the ring drops frames as they come, until they have caught up.
    fn advance(&mut self, frame: Frames) -> Frames {
        let passed = (frame as usize)
            .saturating_sub(MAX_REACH)
            .min(self.ring.slots());
        // At high speeds only some frames have a knot, and these must stay the same.
        let passed = passed - passed % MAX_STEP as usize;
        self.ring
            .read_chunk(passed)
            .into_iter()
            .for_each(|chunk| chunk.commit_all());
        passed as Frames
    }
}
