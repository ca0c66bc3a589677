//! Decodes one part from any frame on, in the format of its whole file.

use super::codec::Codec;
use super::downmix;
use super::downmix::Decoded;
use super::part::{Packets, Part};
use super::upsample::Upsampler;
use crate::assets::media::Planes;
use crate::units::{Frames, Pair, Rate};

/// How far before its target a seek lands: MP3, Vorbis and Opus need the packets before.
const PRE_ROLL: Frames = 16_384;
/// How many undecodable packets in a row end a part.
const PATIENCE: usize = 256;

pub(super) struct Cursor {
    codec: Codec,
    packets: Packets,
    upsampler: Option<Upsampler>,
    rate: Rate,
    is_stereo: bool,
    /// The part's frame to start with, until it has come.
    first: Option<Frames>,
    /// The part's frame at which padding starts.
    end: Frames,
    pub is_damaged: bool,
    pub decoded: Decoded,
}

impl Cursor {
    /// Starts at `frame`, counted at `rate`.
    pub fn new(part: &Part, codec: Codec, rate: Rate, is_stereo: bool, frame: Frames) -> Self {
        let mut cursor = Self {
            codec,
            packets: Box::new(std::iter::empty()),
            upsampler: None,
            rate,
            is_stereo,
            first: None,
            end: (part.frames.filter(|_| part.is_padded)).unwrap_or(Frames::MAX),
            is_damaged: false,
            decoded: Decoded::default(),
        };
        cursor.seek(part, frame);
        cursor
    }

    /// Goes to another frame of the same part.
    pub fn seek(&mut self, part: &Part, frame: Frames) {
        let (upsampler, first) = (part.rate != self.rate)
            .then(|| Upsampler::new(part.rate, self.rate, self.is_stereo, frame))
            .unzip();
        let first = first.unwrap_or(frame);
        self.codec.reset();
        self.packets = part.track.packets(first.saturating_sub(PRE_ROLL));
        (self.upsampler, self.first) = (upsampler, Some(first));
    }

    /// Makes every `read` return false, until the next seek.
    pub fn close(&mut self) {
        (self.packets, self.upsampler) = (Box::new(std::iter::empty()), None);
    }

    /// Appends the next packet's frames. Returns false at the end.
    pub fn read(&mut self, pair: Pair, planes: &mut Planes) -> bool {
        if !self.decode() {
            let rest = self.upsampler.take();
            self.close();
            return rest.map(|rest| rest.finish(planes)).is_some();
        }
        let Decoded {
            channels, places, ..
        } = &mut self.decoded;
        match &mut self.upsampler {
            Some(upsampler) => {
                downmix::append(
                    channels,
                    (places, pair),
                    self.is_stereo,
                    &mut upsampler.input,
                );
                upsampler.drain(planes);
            }
            None => downmix::append(channels, (places, pair), self.is_stereo, planes),
        }
        true
    }

    /// Leaves the wanted frames of the next packet in `decoded`.
    fn decode(&mut self) -> bool {
        for packet in self.packets.by_ref().take(PATIENCE) {
            self.is_damaged |= packet.follows_loss;
            let decoded = (self.codec).decode(&packet.data, packet.frames, &mut self.decoded);
            if decoded.is_none() {
                // The first packets after a seek lack what went before them.
                self.is_damaged |= self.first.is_none_or(|first| first == 0);
                continue;
            }
            self.is_damaged |= self.decoded.is_concealed;
            let length = self.decoded.channels.first().map_or(0, Vec::len);
            let index = |frame: Frames| {
                (i128::from(frame) - i128::from(packet.start)).clamp(0, length as i128) as usize
            };
            let (from, to) = (self.first.map_or(0, index), index(self.end));
            for channel in &mut self.decoded.channels {
                channel.truncate(to);
                channel.drain(..from.min(channel.len()));
            }
            self.first = self.first.filter(|_| from == length);
            return true;
        }
        false
    }
}
