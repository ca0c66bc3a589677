//! Panners: from where a sound is to how loud it is in each channel. Runs on the audio thread.

mod stereo;

pub(crate) use stereo::Stereo;

use crate::dsp::MAX_CHANNELS;
use crate::units::Gain;
use crate::units::vector::Vector;

/// Where a sound comes from, for the listener.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Direction {
    /// To the right, up and back. Of length 1, and shorter for a sound that is so near that it is
    /// heard from all around.
    pub towards: Vector,
    /// From 0 for a point to 1 for all around.
    pub spread: f32,
}

/// From each of a sound's two channels to each of the output's.
pub(crate) type Gains = [[f32; MAX_CHANNELS]; 2];

/// A layout of speakers.
pub(crate) trait Panner: Send + Sync {
    fn channels(&self) -> usize;

    /// `direction` is none for an unpositioned sound.
    fn gains(&self, direction: Option<Direction>, gain: Gain, is_stereo: bool) -> Gains;
}
