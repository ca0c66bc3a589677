//! Decodes Vorbis of more than two channels, with lewton. symphonia 0.6 undoes the steps of channel
//! coupling in the wrong order, which matters once a channel is in two of them.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{self, HeaderReadError, IdentHeader, SetupHeader};

use super::vorbis::Modes;

pub(super) struct Surround {
    identification: IdentHeader,
    setup: SetupHeader,
    modes: Modes,
    overlap: PreviousWindowRight,
    /// lewton gives frames up to the next block's overlap, but granule positions count up to the
    /// middle of a block. The frames between wait here for the next packet.
    held: Vec<Vec<f32>>,
}

impl Surround {
    pub fn new(identification: &[u8], setup: &[u8], modes: Modes) -> Result<Self, HeaderReadError> {
        let identification = header::read_header_ident(identification)?;
        let sizes = (identification.blocksize_0, identification.blocksize_1);
        Ok(Self {
            setup: header::read_header_setup(setup, identification.audio_channels, sizes)?,
            identification,
            modes,
            overlap: PreviousWindowRight::new(),
            held: Vec::new(),
        })
    }

    pub fn reset(&mut self) {
        self.overlap = PreviousWindowRight::new();
    }

    pub fn decode(&mut self, packet: &[u8]) -> Option<Vec<Vec<f32>>> {
        let (is_first, overhang) = (self.overlap.is_empty(), self.modes.overhang(packet));
        let mut channels = self.read(packet)?;
        // lewton drops all of a first block, even the end that needs no block before it.
        if is_first && overhang > 0 {
            channels = self.read(packet)?;
        }
        self.held.resize(channels.len(), Vec::new());
        for (channel, held) in channels.iter_mut().zip(&mut self.held) {
            let later = channel.split_off(channel.len().saturating_sub(overhang));
            channel.splice(..0, std::mem::replace(held, later));
            if is_first {
                channel.clear();
            }
        }
        Some(channels)
    }

    fn read(&mut self, packet: &[u8]) -> Option<Vec<Vec<f32>>> {
        read_audio_packet_generic(&self.identification, &self.setup, packet, &mut self.overlap).ok()
    }
}
