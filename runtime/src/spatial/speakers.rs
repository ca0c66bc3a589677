//! The sets of speakers that a mix can have, and how one is mixed down to another.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use crate::dsp::MAX_CHANNELS;

/// A gain for each speaker of 7.1, in the order of a WAV file: FL FR C LFE BL BR SL SR.
pub(super) type Spread = [f32; MAX_CHANNELS];

pub(super) const LFE: usize = 3;

/// Each stands for its number of channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Speakers {
    #[default]
    Stereo = 2,
    Quad = 4,
    Surround51 = 6,
    Surround71 = 8,
}

impl Speakers {
    /// The most that a device with so many channels has.
    pub fn within(channels: usize) -> Self {
        match channels {
            ..4 => Self::Stereo,
            4..6 => Self::Quad,
            6..8 => Self::Surround51,
            _ => Self::Surround71,
        }
    }

    #[inline]
    pub fn channels(self) -> usize {
        self as usize
    }

    /// Each channel's place among those of 7.1.
    pub fn places(self) -> &'static [usize] {
        match self {
            Self::Quad => &[0, 1, 4, 5],
            _ => &[0, 1, 2, 3, 4, 5, 6, 7][..self.channels()],
        }
    }

    /// Whether this channel, of so many, is the LFE.
    pub fn is_lfe(channel: usize, channels: usize) -> bool {
        channel == LFE && channels >= Self::Surround51.channels()
    }

    /// Gives what the speakers that it lacks have to their neighbours, but for the LFE.
    pub(super) fn fold(self, all: Spread) -> Spread {
        let [fl, fr, centre, lfe, bl, br, sl, sr] = all;
        let front = |own: f32, others: f32| own + HALF_POWER * (centre + others);
        let back = |own: f32, side: f32| own + HALF_POWER * side;
        match self {
            Self::Stereo => [
                front(fl, bl + sl),
                front(fr, br + sr),
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
            ],
            Self::Quad => [
                front(fl, sl),
                front(fr, sr),
                0.0,
                0.0,
                back(bl, sl),
                back(br, sr),
                0.0,
                0.0,
            ],
            Self::Surround51 => [fl, fr, centre, lfe, bl + sl, br + sr, 0.0, 0.0],
            Self::Surround71 => all,
        }
    }

    /// The gains of its own channels, in their order.
    pub(super) fn take(self, all: Spread) -> [f32; MAX_CHANNELS] {
        let all = self.fold(all);
        std::array::from_fn(|channel| self.places().get(channel).map_or(0.0, |&place| all[place]))
    }
}
