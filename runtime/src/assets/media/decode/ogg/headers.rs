//! Reads the headers of Vorbis, Opus or FLAC in an Ogg stream.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_VORBIS};

use super::packets::RawPackets;
use crate::assets::media::decode::codec::Codec;
use crate::assets::media::decode::comments;
use crate::assets::media::decode::feature::Feature;
use crate::assets::media::decode::flac::{self, StreamInfo};
#[cfg(feature = "opus")]
use crate::assets::media::decode::opus::{self, Opus};
use crate::assets::media::decode::refusal::{Refusal, undecodable, unsupported};
#[cfg(feature = "ogg")]
use crate::assets::media::decode::surround::Surround;
use crate::assets::media::decode::vorbis::Modes;
use crate::assets::media::{Depth, LoopPoints};

const VORBIS: &[u8] = b"\x01vorbis";
const OPUS: &[u8] = b"OpusHead";
const FLAC: &[u8] = b"\x7fFLAC";

/// What a stream's first packet says that it holds.
#[derive(Clone, Copy)]
pub(super) enum Sound {
    Plays,
    /// This feature is off.
    Needs(Feature),
    /// Known by this name, but never played.
    Foreign(&'static str),
}

impl Sound {
    /// None for what is no sound.
    pub fn of(first: &[u8]) -> Option<Self> {
        let with = |feature: Feature| match feature.is_on {
            true => Self::Plays,
            false => Self::Needs(feature),
        };
        let kinds = [
            (VORBIS, with(Feature::OGG)),
            (FLAC, with(Feature::FLAC)),
            (OPUS, with(Feature::OPUS)),
            (b"Speex", Self::Foreign("Ogg Speex")),
        ];
        let found = kinds.into_iter().find(|kind| first.starts_with(kind.0));
        found.map(|kind| kind.1)
    }
}

/// Every encoding has its comments in its second packet.
pub(super) fn loop_points(mut packets: RawPackets) -> LoopPoints {
    let second = packets.nth(1).map(|packet| packet.data).unwrap_or_default();
    let block = match &second[..] {
        [kind, _, _, _, block @ ..] if kind & 0x7f == flac::COMMENTS => Some(block),
        other => (other.strip_prefix(b"\x03vorbis")).or_else(|| other.strip_prefix(b"OpusTags")),
    };
    block.map(comments::loop_points).unwrap_or_default()
}

pub(super) enum Headers {
    Vorbis {
        identification: [u8; 30],
        setup: Vec<u8>,
        modes: Modes,
    },
    Flac(StreamInfo),
    #[cfg(feature = "opus")]
    Opus(opus::Head),
}

impl Headers {
    pub fn read(mut packets: RawPackets) -> Result<Self, Refusal> {
        let first = packets.next().map(|first| first.data).unwrap_or_default();
        #[cfg(feature = "opus")]
        if first.starts_with(OPUS) {
            return opus::Head::parse(&first).map(Self::Opus);
        }
        let mut read = || {
            if first.starts_with(FLAC) {
                let mut info = *first.get(17..)?.first_chunk()?;
                flac::allow_any_block(&mut info);
                return Some(Self::Flac(info));
            }
            let mut headers = packets.by_ref().take(2).map(|packet| packet.data);
            let setup = headers.find(|header| header.starts_with(b"\x05vorbis"))?;
            Some(Self::Vorbis {
                identification: *first.first_chunk()?,
                modes: Modes::new(&first, &setup)?,
                setup,
            })
        };
        read().ok_or_else(|| undecodable("its Ogg headers are damaged or cut off"))
    }

    pub fn rate(&self) -> u32 {
        match self {
            Self::Vorbis { identification, .. } => {
                u32::from_le_bytes(identification.as_chunks().0[3])
            }
            Self::Flac(info) => u32::from_be_bytes([0, info[10], info[11], info[12]]) >> 4,
            #[cfg(feature = "opus")]
            Self::Opus(_) => opus::RATE,
        }
    }

    pub fn channels(&self) -> u8 {
        match self {
            Self::Vorbis { identification, .. } => identification[11],
            Self::Flac(info) => (info[12] >> 1 & 7) + 1,
            #[cfg(feature = "opus")]
            Self::Opus(head) => head.mapping.len() as u8,
        }
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Vorbis { .. } => Depth::Lossy,
            #[cfg(feature = "opus")]
            Self::Opus(_) => Depth::Lossy,
            Self::Flac(info) => {
                Depth::of_bits(Some(u32::from((info[12] & 1) << 4 | info[13] >> 4) + 1))
            }
        }
    }

    /// The frames of the encoder's delay that granule positions count.
    pub fn pre_skip(&self) -> u16 {
        match self {
            Self::Vorbis { .. } | Self::Flac(_) => 0,
            #[cfg(feature = "opus")]
            Self::Opus(head) => head.pre_skip,
        }
    }

    pub fn lengths(&self) -> Lengths {
        match *self {
            Self::Vorbis { modes, .. } => Lengths::Vorbis(modes, None),
            Self::Flac(_) => Lengths::Flac,
            #[cfg(feature = "opus")]
            Self::Opus(_) => Lengths::Opus,
        }
    }

    pub fn codec(&self) -> Result<Codec, Refusal> {
        let new = |codec, data: Vec<u8>| {
            let mut params = AudioCodecParameters::new();
            Codec::new(params.for_codec(codec).with_extra_data(data.into())).map_err(undecodable)
        };
        match self {
            Self::Flac(info) => new(CODEC_ID_FLAC, info.to_vec()),
            #[cfg(feature = "opus")]
            Self::Opus(head) => Ok(Codec::Opus(Opus::new(head.clone()))),
            _ if self.channels() > 8 => Err(unsupported("Vorbis of more than eight channels")),
            Self::Vorbis {
                identification,
                setup,
                ..
            } => {
                // Also for surround: symphonia refuses the absurd codebooks that lewton would build.
                let codec = new(CODEC_ID_VORBIS, [identification, &setup[..]].concat())?;
                #[cfg(feature = "ogg")]
                if self.channels() > 2
                    && let Self::Vorbis { modes, .. } = *self
                {
                    let codec = Surround::new(identification, setup, modes).map_err(undecodable)?;
                    return Ok(Codec::Surround(Box::new(codec)));
                }
                Ok(codec)
            }
        }
    }
}

/// Tells how many frames each packet in turn decodes to.
#[derive(Clone, Copy)]
pub(super) enum Lengths {
    /// With the size of the block before.
    Vorbis(Modes, Option<usize>),
    Flac,
    #[cfg(feature = "opus")]
    Opus,
}

impl Lengths {
    /// None for a packet that holds no sound.
    pub fn frames(&mut self, packet: &[u8]) -> Option<u64> {
        match self {
            Self::Vorbis(modes, before) => {
                let block = modes.block(packet)?;
                // From the middle of one block to the middle of the next.
                let frames = before.replace(block).map(|before| (before + block) / 4);
                Some(frames.unwrap_or(0) as u64)
            }
            Self::Flac => flac::block_size(packet).map(u64::from),
            #[cfg(feature = "opus")]
            Self::Opus => opus::frames(packet),
        }
    }
}
