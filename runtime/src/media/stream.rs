//! A long file, decoded while it plays. A worker feeds a ring that the mixer reads. The feeder
//! trims and loops, so the mixer sees one unbroken run of frames.

use std::sync::Arc;

use rtrb::{Consumer, Producer, RingBuffer};

use super::decode::Decoder;
use super::{Planes, Region};
use crate::diagnostic::Diagnostic;
use crate::files::File;
use crate::units::Frames;

/// 2.7 seconds at 48 kHz, in 1 MiB: as long as a disk may stall.
const RING: usize = 1 << 17;
/// What one job decodes. It is little, so that a stream starts at once.
const HELPING: usize = 1 << 14;

/// The mixer's half. It is abandoned when the sound has no more frames.
pub(crate) type StreamReader = Consumer<[f32; 2]>;

/// The workers' half.
pub(crate) struct Feeder {
    file: Arc<File>,
    decoder: Decoder,
    region: Region,
    ring: Producer<[f32; 2]>,
    /// Decoded, but not yet in the ring.
    waiting: Planes,
    /// Whether a frame has been decoded since the last seek.
    has_advanced: bool,
    at_end: bool,
    pub problem: Option<Diagnostic>,
}

impl Feeder {
    /// Starts `played` frames into the region, with a first helping in the ring.
    pub fn open(
        file: &Arc<File>,
        region: Region,
        played: Frames,
    ) -> Result<(Box<Self>, StreamReader), Diagnostic> {
        let mut decoder = Decoder::open(file)?;
        decoder.seek(region.frame_after(played))?;
        let (ring, reader) = RingBuffer::new(RING);
        let mut feeder = Box::new(Self {
            file: file.clone(),
            decoder,
            region,
            ring,
            waiting: Planes::default(),
            // The start may lie past the true end of a file that is cut off.
            has_advanced: played > 0,
            at_end: false,
            problem: None,
        });
        feeder.feed();
        Ok((feeder, reader))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether all is in the ring, or the voice is gone.
    pub fn is_done(&self) -> bool {
        self.ring.is_abandoned() || self.at_end && self.waiting[0].is_empty()
    }

    pub fn is_hungry(&self) -> bool {
        self.ring.slots() >= HELPING
    }

    pub fn feed(&mut self) {
        while self.waiting[0].len() < HELPING && !self.at_end {
            self.decode();
        }
        let [left, right] = &mut self.waiting;
        let count = left.len().min(self.ring.slots());
        if let Ok(chunk) = self.ring.write_chunk_uninit(count) {
            let right = right
                .drain(..count.min(right.len()))
                .chain(std::iter::repeat(0.0));
            chunk.fill_from_iter(left.drain(..count).zip(right).map(<[f32; 2]>::from));
        }
    }

    fn decode(&mut self) {
        let (from, before) = (self.decoder.position, self.waiting[0].len());
        let wanted = self.region.end.saturating_sub(from);
        let file_ended = wanted > 0 && !self.decoder.read(&mut self.waiting);
        for plane in self.waiting.iter_mut().filter(|plane| plane.len() > before) {
            plane.truncate(before.saturating_add(wanted.try_into().unwrap_or(usize::MAX)));
            self.region.taper(&mut plane[before..], from);
            self.has_advanced = true;
        }
        self.problem = self.problem.take().or_else(|| {
            self.decoder
                .damage(file_ended || wanted == 0 && self.region.is_to_the_end)
        });
        if wanted > 0 && !file_ended {
            return;
        }
        // A loop that yields nothing would spin for ever.
        let has_advanced = std::mem::take(&mut self.has_advanced);
        match self
            .region
            .loop_from
            .filter(|_| has_advanced)
            .map(|from| self.decoder.seek(from))
        {
            Some(Ok(())) => {}
            Some(Err(problem)) => (self.problem, self.at_end) = (Some(problem), true),
            None => self.at_end = true,
        }
    }
}
