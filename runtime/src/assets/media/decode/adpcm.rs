//! Reads the blocks of a WAV in ADPCM. symphonia 0.6 seeks in them as if each held one frame.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS};

use super::bytes::Bytes;
use super::codec::Codec;
use super::part::{self, Packet, Packets, Part, Track};
use super::refusal::{Refusal, undecodable};
use crate::assets::media::Depth;
use crate::units::Frames;

#[derive(Clone, Copy)]
pub(super) enum Adpcm {
    Microsoft,
    Ima,
}

impl Adpcm {
    /// The frames in a block of `size` bytes: those of its header, and a nibble for each other sample.
    fn frames(self, size: u64, channels: u64) -> Frames {
        let frames = match (self, channels) {
            (Self::Microsoft, _) => size.checked_sub(7 * channels).map(|n| 2 + n * 2 / channels),
            (Self::Ima, 1) => size.checked_sub(4).map(|rest| 1 + rest * 2),
            // The channels take turns, four bytes at a time.
            (Self::Ima, _) => (size / (4 * channels)).checked_sub(1).map(|n| 1 + n * 8),
        };
        frames.unwrap_or(0)
    }
}

/// The part whose blocks start at `start`, and should fill `size` bytes.
pub(super) fn part(
    kind: Adpcm,
    rate: u32,
    channels: u16,
    block_size: u16,
    bytes: Bytes,
    start: u64,
    size: u64,
) -> Result<Part, Refusal> {
    let block_size = u64::from(block_size);
    let block_frames = kind.frames(block_size, channels.into());
    if block_frames == 0 {
        return Err(undecodable("its blocks are too small"));
    }
    // The last block may be short.
    let frames_in = |size: u64| {
        let whole = (size / block_size).saturating_mul(block_frames);
        whole.saturating_add(kind.frames(size % block_size, channels.into()))
    };
    let is_whole = bytes.end - start == size;
    let mut params = AudioCodecParameters::new();
    params
        .for_codec(match kind {
            Adpcm::Microsoft => CODEC_ID_ADPCM_MS,
            Adpcm::Ima => CODEC_ID_ADPCM_IMA_WAV,
        })
        .with_sample_rate(rate)
        .with_channels(Channels::Discrete(channels))
        .with_frames_per_block(block_frames)
        .with_max_frames_per_packet(block_frames);
    Ok(Part {
        rate: part::rate(rate)?,
        channels: channels.into(),
        frames: Some(frames_in(size)),
        is_padded: true,
        depth: Depth::SixteenBits,
        track: Box::new(Blocks {
            count: match is_whole {
                true => frames_in(size).div_ceil(block_frames),
                false => (bytes.end - start) / block_size,
            },
            params,
            bytes,
            start,
            size: block_size,
            frames: block_frames,
        }),
    })
}

struct Blocks {
    params: AudioCodecParameters,
    bytes: Bytes,
    start: u64,
    count: u64,
    /// Of each block, as is `frames`.
    size: u64,
    frames: Frames,
}

impl Track for Blocks {
    fn codec(&self) -> Result<Codec, Refusal> {
        if self.params.channels.as_ref().map_or(0, Channels::count) > 2 {
            return Err(super::refusal::unsupported(
                "ADPCM of more than two channels",
            ));
        }
        Codec::new(&self.params).map_err(undecodable)
    }

    fn packets(&self, frame: Frames) -> Packets {
        let (start, size, frames) = (self.start, self.size, self.frames);
        let mut bytes = self.bytes.clone();
        Box::new((frame / frames..self.count).map_while(move |index| {
            let mut data = bytes.at(start + index * size, size as usize).to_vec();
            data.first()?;
            data.resize(size as usize, 0);
            Some(Packet {
                start: (index * frames) as i64,
                frames,
                data: data.into(),
                follows_loss: false,
            })
        }))
    }
}
