//! A ring that the loader fills. Frame 0 is the oldest in the ring.

use super::Source;
use crate::assets::media::{Format, StreamReader};
use crate::dsp::sinc::MAX_TAPS;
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
        scratch.fill(0.0);
        // Dropped without a commit, the chunk stays in the ring.
        if let Ok(chunk) = self.ring.read_chunk(self.ring.slots()) {
            let (first, second) = chunk.as_slices();
            let frames = first.iter().chain(second).skip(from.max(0) as usize);
            for (sample, frame) in scratch.iter_mut().skip((-from).max(0) as usize).zip(frames) {
                *sample = frame[channel];
            }
        }
        scratch
    }

    /// A voice that has run ahead of the ring drops frames as they come, until they have caught up.
    fn advance(&mut self, frame: Frames) -> Frames {
        let passed = (frame as usize)
            .saturating_sub(MAX_TAPS / 2)
            .min(self.ring.slots());
        self.ring
            .read_chunk(passed)
            .into_iter()
            .for_each(|chunk| chunk.commit_all());
        passed as Frames
    }
}
