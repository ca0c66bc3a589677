//! Decodes Opus packets, with rusty-opus. Its own decoder for surround knows only the usual
//! mappings, so the streams of a packet are split here.

mod head;

use rusty_opus::OpusDecoder;
use rusty_opus::repacketizer::{nb_frames, parse_packet, samples_per_frame};

pub(super) use self::head::Head;
use super::downmix::{self, Decoded};
use crate::sys::contain::{abandon, contain};
use crate::units::Frames;

/// Of every Opus stream, whatever it was encoded from.
pub(super) const RATE: u32 = 48_000;
/// 120 ms.
const LONGEST: i32 = 5_760;

/// What a packet decodes to. None if it holds no sound: the headers read as too long to be any.
pub(super) fn frames(packet: &[u8]) -> Option<Frames> {
    let frames = samples_per_frame(*packet.first()?, RATE as i32) * nb_frames(packet).ok()?;
    (1..=LONGEST).contains(&frames).then_some(frames as Frames)
}

pub(super) struct Opus {
    head: Head,
    /// For each stream, made when it is first heard.
    decoders: Vec<Option<Box<OpusDecoder>>>,
    /// One stream's samples, interleaved.
    samples: Vec<f32>,
}

impl Opus {
    pub fn new(head: Head) -> Self {
        Self {
            head,
            decoders: Vec::new(),
            samples: Vec::new(),
        }
    }

    pub fn reset(&mut self) {
        self.decoders.clear();
    }

    /// Gives `frames` frames even for a damaged packet, so that all after it keeps its time.
    pub fn decode(&mut self, packet: &[u8], frames: usize, into: &mut Decoded) {
        into.channels.resize(self.head.mapping.len(), Vec::new());
        for channel in &mut into.channels {
            channel.clear();
            channel.resize(frames, 0.0);
        }
        if into.channels.len() > 2 {
            into.places = downmix::ogg_places(into.channels.len());
        }
        let whole = contain(|| self.decode_streams(packet, frames, &mut into.channels));
        if whole.is_err() {
            abandon(&mut self.decoders);
            self.reset();
        }
        into.is_concealed = !whole.unwrap_or(false);
    }

    /// Returns whether all was whole.
    fn decode_streams(&mut self, packet: &[u8], frames: usize, into: &mut [Vec<f32>]) -> bool {
        let (head, gain) = (&self.head, self.head.gain.gain().0);
        self.decoders.resize_with(head.streams, || None);
        let (mut rest, mut is_whole) = (packet, true);
        for (stream, decoder) in self.decoders.iter_mut().enumerate() {
            let pieces = take_pieces(&mut rest, stream + 1 < head.streams);
            let (numbers, mapping) = (head.channels_of(stream), head.mapping.iter());
            let mapping = mapping.map(|&number| usize::from(number));
            // A header may state 255 streams, of which at most eight are heard.
            if !mapping.clone().any(|number| numbers.contains(&number)) {
                continue;
            }
            if decoder.is_none() {
                *decoder = OpusDecoder::new(RATE as i32, numbers.len())
                    .ok()
                    .map(Box::new);
            }
            let Some(decoder) = decoder else { return false };
            self.samples.resize(frames * numbers.len(), 0.0);
            if decode_pieces(decoder, pieces, frames, &mut self.samples).is_none() {
                is_whole = false;
                // Given no packet, it carries the sound before on.
                if decoder.decode(&[], frames, &mut self.samples).is_err() {
                    continue;
                }
            }
            for (channel, number) in into.iter_mut().zip(mapping) {
                if numbers.contains(&number) {
                    let own = self.samples[number - numbers.start..].iter();
                    for (sample, decoded) in channel.iter_mut().zip(own.step_by(numbers.len())) {
                        *sample = decoded * gain;
                    }
                }
            }
        }
        is_whole
    }
}

/// Takes one stream off a packet, as a packet for each of its Opus frames. All streams but the last
/// state their size, in a framing that the decoder does not read. None are left after damage.
fn take_pieces(rest: &mut &[u8], states_size: bool) -> Vec<Vec<u8>> {
    let packet = std::mem::take(rest);
    let Ok((kind, ranges, end)) = parse_packet(packet, states_size) else {
        return Vec::new();
    };
    *rest = packet.get(end..).unwrap_or_default();
    // The lowest two bits count the frames, and 0 is one.
    let piece = |(start, size)| Some([&[kind & !3], packet.get(start..start + size)?].concat());
    let pieces = ranges.into_iter().map(piece);
    pieces.collect::<Option<_>>().unwrap_or_default()
}

/// None unless they decode to exactly `frames`.
fn decode_pieces(
    decoder: &mut OpusDecoder,
    pieces: Vec<Vec<u8>>,
    frames: usize,
    samples: &mut [f32],
) -> Option<()> {
    let each = self::frames(pieces.first()?)? as usize;
    if each * pieces.len() != frames {
        return None;
    }
    let shares = samples.chunks_mut(samples.len() / pieces.len());
    (pieces.iter().zip(shares))
        .all(|(piece, share)| {
            decoder
                .decode(piece, each, share)
                .is_ok_and(|got| got == each)
        })
        .then_some(())
}
