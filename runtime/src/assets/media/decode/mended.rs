//! Has symphonia read a WAV, an AIFF or a FLAC behind a clean header of ours. It is strict about
//! sizes and metadata that do not matter to the sound, and some absurd headers make it panic.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::units::Timestamp;

use super::bytes::Bytes;
use super::codec::Codec;
use super::part::{self, Packet, Packets, Part, Track};
use super::refusal::{Refusal, undecodable};
use crate::assets::media::Depth;
use crate::units::Frames;

/// The part that is `header`, and then `bytes` from `start` on.
pub(super) fn part(header: Vec<u8>, bytes: Bytes, start: u64) -> Result<Part, Refusal> {
    let source = Source {
        header,
        bytes,
        start,
        position: 0,
    };
    let mut reader = source.reader().map_err(undecodable)?;
    let found = (reader.tracks().first())
        .and_then(|track| Some((track.num_frames, track.codec_params.as_ref()?.audio()?)));
    let (frames, params) =
        found.ok_or_else(|| undecodable("it has no sound in a known encoding"))?;
    let params = params.clone();
    let first = reader.next_packet().ok().flatten();
    Ok(Part {
        rate: part::rate(params.sample_rate.unwrap_or(0))?,
        channels: params.channels.as_ref().map_or(2, |all| all.count()),
        frames,
        is_padded: false,
        depth: Depth::of_bits(params.bits_per_sample),
        track: Box::new(Mended {
            source,
            params,
            origin: first.map_or(0, |first| first.pts.get()),
        }),
    })
}

struct Mended {
    source: Source,
    params: AudioCodecParameters,
    /// The timestamp of the first frame: not 0 in a FLAC that was cut from a longer one.
    origin: i64,
}

impl Track for Mended {
    fn codec(&self) -> Result<Codec, Refusal> {
        Codec::new(&self.params).map_err(undecodable)
    }

    // Each seek has a new reader: FLAC's skips frames that are older than the last that it gave.
    fn packets(&self, frame: Frames) -> Packets {
        let origin = self.origin;
        let seek = || {
            let mut reader = self.source.reader().ok()?;
            let ts = Timestamp::new(origin.saturating_add_unsigned(frame));
            let landed = reader.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id: 0 });
            landed.is_ok().then_some(reader)
        };
        let mut reader = ((frame > 0).then(seek).flatten()).or_else(|| self.source.reader().ok());
        let mut expected = None;
        Box::new(std::iter::from_fn(move || {
            // Whether an end is early shows against the stated length.
            let packet = reader.as_mut()?.next_packet().ok()??;
            let (start, frames) = (packet.pts.get() - origin, packet.dur.get());
            // The reader skips a damaged frame in silence.
            let expected = expected.replace(start.saturating_add_unsigned(frames));
            Some(Packet {
                start,
                frames,
                data: packet.data,
                follows_loss: expected.is_some_and(|expected| start > expected),
            })
        }))
    }
}

#[derive(Clone)]
struct Source {
    header: Vec<u8>,
    bytes: Bytes,
    start: u64,
    position: u64,
}

impl Source {
    fn reader(&self) -> Result<Box<dyn FormatReader>, Error> {
        let stream = MediaSourceStream::new(Box::new(self.clone()), Default::default());
        let probe = symphonia::default::get_probe();
        probe.probe(&Hint::new(), stream, Default::default(), Default::default())
    }

    fn length(&self) -> u64 {
        self.header.len() as u64 + self.bytes.end.saturating_sub(self.start)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.position.checked_sub(self.header.len() as u64) {
            Some(past) => self.bytes.fill(self.start.saturating_add(past), buffer),
            None => (&self.header[self.position as usize..]).read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length())
    }
}
