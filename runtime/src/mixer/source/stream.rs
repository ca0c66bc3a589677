//! A ring that the loader fills. Frame 0 is the oldest in the ring.

use super::Source;
use crate::assets::media::{Format, StreamReader};
use crate::dsp::prefilter::{MAX_REACH, MAX_STEP};
use crate::sys::prefetch::prefetch;
use crate::units::Frames;

pub(crate) struct StreamSource {
    ring: StreamReader,
    format: Format,
}

impl StreamSource {
    pub fn new(ring: StreamReader, format: Format) -> Self {
        Self { ring, format }
    }

    /// The compiler vectorises this for each `sample`.
    fn copy(&mut self, from: i64, out: &mut [f32], sample: impl Fn([f32; 2]) -> f32) {
        let (before, mut rest) = out.split_at_mut(((-from).max(0) as usize).min(out.len()));
        before.fill(0.0);
        // Dropped without a commit, the chunk stays in the ring.
        if let Ok(chunk) = self.ring.read_chunk(self.ring.slots()) {
            let mut skip = from.max(0) as usize;
            for part in <[_; 2]>::from(chunk.as_slices()) {
                let frames = part.get(skip..).unwrap_or_default();
                let (out, later) = rest.split_at_mut(frames.len().min(rest.len()));
                let (frames, next) = frames.split_at(out.len());
                (out.iter_mut().zip(frames)).for_each(|(out, frame)| *out = sample(*frame));
                // Another core wrote them.
                prefetch(&next[..next.len().min(out.len())]);
                (rest, skip) = (later, skip.saturating_sub(part.len()));
            }
        }
        rest.fill(0.0);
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
        match channel {
            0 => self.copy(from, scratch, |[left, _]| left),
            _ => self.copy(from, scratch, |[_, right]| right),
        }
        scratch
    }

    fn read_mean<'a>(&'a mut self, from: i64, [scratch, _]: [&'a mut [f32]; 2]) -> &'a [f32] {
        self.copy(from, scratch, |[left, right]| 0.5 * (left + right));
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
