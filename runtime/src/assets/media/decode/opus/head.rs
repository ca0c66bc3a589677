//! The first packet of an Ogg Opus stream, by section 5.1 of RFC 7845.

use crate::assets::media::decode::refusal::{Refusal, undecodable, unsupported};
use crate::units::Decibels;

/// In a mapping, a channel that is silent.
const SILENT: u8 = 255;

#[derive(Clone)]
pub(in crate::assets::media::decode) struct Head {
    /// The frames that decode before the sound's first.
    pub pre_skip: u16,
    pub gain: Decibels,
    /// The streams in each packet. The stereo ones come first.
    pub streams: usize,
    stereo_streams: usize,
    /// For each channel of the sound, its number among the channels of all streams.
    pub mapping: Vec<u8>,
}

impl Head {
    pub fn parse(packet: &[u8]) -> Result<Self, Refusal> {
        let damaged = || undecodable("its Opus header is damaged or cut off");
        let (fixed, table) = packet.split_first_chunk::<19>().ok_or_else(damaged)?;
        let (version, channels, family) = (fixed[8], fixed[9], fixed[18]);
        if version > 15 {
            return Err(unsupported("a later version of Ogg Opus"));
        }
        let (streams, stereo_streams, mapping) = match (family, channels, table) {
            (0, 1, _) => (1, 0, &[0][..]),
            (0, 2, _) => (1, 1, &[0, 1][..]),
            (1, 1..=8, [streams @ 1..=255, stereo, mapping @ ..]) if stereo <= streams => {
                let mapping = mapping.get(..channels.into()).ok_or_else(damaged)?;
                (usize::from(*streams), usize::from(*stereo), mapping)
            }
            (0 | 1, ..) => return Err(damaged()),
            _ => return Err(unsupported("Opus whose channels are not for speakers")),
        };
        let exists =
            |&number: &u8| number == SILENT || usize::from(number) < streams + stereo_streams;
        if streams + stereo_streams > usize::from(SILENT) || !mapping.iter().all(exists) {
            return Err(damaged());
        }
        Ok(Self {
            pre_skip: u16::from_le_bytes([fixed[10], fixed[11]]),
            gain: Decibels(f32::from(i16::from_le_bytes([fixed[16], fixed[17]])) / 256.0),
            streams,
            stereo_streams,
            mapping: mapping.to_vec(),
        })
    }

    /// The numbers of one stream's channels.
    pub fn channels_of(&self, stream: usize) -> std::ops::Range<usize> {
        let first = |stream: usize| stream + stream.min(self.stereo_streams);
        first(stream)..first(stream + 1)
    }
}
