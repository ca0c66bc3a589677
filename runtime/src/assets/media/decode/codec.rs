//! Turns a packet into samples.

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::downmix::{self, Decoded};
#[cfg(feature = "opus")]
use super::opus::Opus;
#[cfg(feature = "ogg")]
use super::surround::Surround;

pub(super) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    #[cfg(feature = "ogg")]
    Surround(Box<Surround>),
    #[cfg(feature = "opus")]
    Opus(Opus),
}

impl Codec {
    pub fn new(params: &AudioCodecParameters) -> symphonia::core::errors::Result<Self> {
        let codecs = symphonia::default::get_codecs();
        let codec = codecs.make_audio_decoder(params, &AudioDecoderOptions::default())?;
        Ok(Self::Symphonia(codec))
    }

    /// Forgets the packets so far.
    pub fn reset(&mut self) {
        match self {
            Self::Symphonia(codec) => codec.reset(),
            #[cfg(feature = "ogg")]
            Self::Surround(codec) => codec.reset(),
            #[cfg(feature = "opus")]
            Self::Opus(codec) => codec.reset(),
        }
    }

    /// None if the packet is damaged.
    pub fn decode(&mut self, data: &[u8], frames: u64, into: &mut Decoded) -> Option<()> {
        match self {
            Self::Symphonia(codec) => {
                let packet = PacketRef::new(0, Timestamp::ZERO, Duration::new(frames), data);
                let decoded = codec.decode_ref(&packet).ok()?;
                decoded.copy_to_vecs_planar(&mut into.channels);
                if into.channels.len() > 2 {
                    into.places = downmix::places(decoded.spec().channels());
                }
            }
            #[cfg(feature = "ogg")]
            Self::Surround(codec) => {
                into.channels = codec.decode(data)?;
                into.places = downmix::ogg_places(into.channels.len());
            }
            #[cfg(feature = "opus")]
            Self::Opus(codec) => codec.decode(data, frames as usize, into),
        }
        Some(())
    }
}
