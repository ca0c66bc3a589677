//! A long file, decoded while it plays. A worker fills a ring that the mixer reads. The writer
//! trims and loops, so the mixer sees one unbroken run of frames.

use std::sync::Arc;

use rtrb::{Consumer, Producer, RingBuffer};

use super::decode::Decoder;
use super::{Format, Planes, Region};
use crate::assets::files::{File, Unpacked};
use crate::diagnostic::Diagnostic;
use crate::sys::slices::pause;
use crate::units::Frames;

/// 2.7 seconds at 48 kHz, in 1 MiB: as long as a disk may stall.
const RING: usize = 1 << 17;
/// What one job decodes. It is little, so that a stream starts at once.
const CHUNK: usize = 1 << 14;
const PACKETS_IN_A_SLICE: usize = 4;

/// The mixer's half. It is abandoned when the sound has no more frames.
pub(crate) type StreamReader = Consumer<[f32; 2]>;

/// Why a stream cannot go on.
pub(crate) enum StreamError {
    /// The file is no longer the one that was loaded.
    Changed,
    Failed(Diagnostic),
}

/// The workers' half.
pub(crate) struct StreamWriter {
    file: Arc<File>,
    version: Option<u64>,
    format: Format,
    decoder: Decoder,
    region: Region,
    ring: Producer<[f32; 2]>,
    /// Decoded, but not yet in the ring.
    waiting: Planes,
    /// Whether a frame has been decoded since the last seek.
    has_advanced: bool,
    at_end: bool,
    pub problem: Option<Diagnostic>,
    /// For the voice to keep while it is virtual.
    pub unpacked: Option<Unpacked>,
    /// Once set, nothing more is written. The ring stays, so that its voice can fade out.
    pub is_broken: bool,
}

impl StreamWriter {
    /// Starts `played` frames into the region, with a first chunk in the ring.
    pub async fn open(
        file: &Arc<File>,
        format: Format,
        region: Region,
        played: Frames,
    ) -> Result<(Box<Self>, StreamReader), StreamError> {
        let version = file.version();
        let mut decoder = Decoder::open_in_slices(file)
            .await
            .map_err(StreamError::Failed)?;
        decoder.pair = format.pair;
        pause().await;
        seek(&mut decoder, format, region.frame_after(played))?;
        let (ring, reader) = RingBuffer::new(RING);
        let mut writer = Box::new(Self {
            file: file.clone(),
            version,
            format,
            is_broken: false,
            decoder,
            region,
            ring,
            waiting: Planes::default(),
            // The start may lie past the true end of a file that is cut off.
            has_advanced: played > 0,
            at_end: false,
            problem: None,
            unpacked: file.unpacked(),
        });
        writer.refill().await;
        Ok((writer, reader))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether all is in the ring, or the voice is gone.
    pub fn is_done(&self) -> bool {
        self.ring.is_abandoned() || self.at_end && !self.is_broken && self.waiting[0].is_empty()
    }

    pub fn has_room(&self) -> bool {
        !self.is_broken && self.ring.slots() >= CHUNK
    }

    pub async fn refill(&mut self) {
        let mut packets = 0;
        while self.waiting[0].len() < CHUNK && !self.at_end {
            self.decode();
            packets += 1;
            if packets % PACKETS_IN_A_SLICE == 0 {
                pause().await;
            }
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
        let is_over = wanted == 0 || file_ended;
        let damage = self
            .decoder
            .damage(file_ended || wanted == 0 && self.region.is_to_the_end);
        // A loop opens its file again, and a file that is overwritten ends early.
        let needs_file = self.region.loop_from.is_some() || damage.is_some();
        if is_over && needs_file && self.file.version() != self.version {
            return (self.is_broken, self.at_end) = (true, true);
        }
        self.problem = self.problem.take().or(damage);
        if !is_over {
            return;
        }
        // A loop that yields nothing would spin for ever.
        let has_advanced = std::mem::take(&mut self.has_advanced);
        let from = self.region.loop_from.filter(|_| has_advanced);
        match from.map(|from| seek(&mut self.decoder, self.format, from)) {
            Some(Ok(())) => {}
            Some(Err(error)) => {
                (self.is_broken, self.at_end) = (true, true);
                if let StreamError::Failed(problem) = error {
                    self.problem = Some(problem);
                }
            }
            None => self.at_end = true,
        }
    }
}

/// The file may have changed since it was loaded, and the mixer goes by the format of then.
fn seek(decoder: &mut Decoder, format: Format, frame: Frames) -> Result<(), StreamError> {
    decoder.seek(frame).map_err(StreamError::Failed)?;
    let frames = decoder.declared.unwrap_or(format.frames);
    match (decoder.rate, decoder.is_stereo, frames)
        == (format.rate, format.is_stereo, format.frames)
    {
        true => Ok(()),
        false => Err(StreamError::Changed),
    }
}
