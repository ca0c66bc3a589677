//! How a sound's channels reach those of the mix, in each layout.

use std::f32::consts::{FRAC_1_SQRT_2 as HALF_POWER, FRAC_PI_2};

use super::head::Aim;
use super::layout::Layout;
use super::speakers::{LFE, Speakers, Spread};
use super::{ring, stereo};
use crate::dsp::MAX_CHANNELS;
use crate::units::vector::Vector;
use crate::units::{Gain, Pair};

/// Where a sound comes from, for the listener.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Direction {
    /// To the right, up and back. Of length 1, and shorter for a sound that is so near that it is
    /// heard from all around.
    pub towards: Vector,
    /// From 0 for a point to 1 for all around.
    pub spread: f32,
}

impl Direction {
    /// Of each channel. As the spread grows, a stereo sound's part until each is on its own side.
    fn parted(self, is_stereo: bool) -> [Vector; 2] {
        let aside = Vector::RIGHT * (self.spread * f32::from(is_stereo));
        let centre = self.towards * (1.0 - self.spread);
        [centre - aside, centre + aside]
    }
}

/// From each of a sound's two channels to each of the mix's.
pub(crate) type Gains = [[f32; MAX_CHANNELS]; 2];

/// Where a sound is to be heard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pan {
    /// Never [`Layout::Device`].
    pub layout: Layout,
    /// None for an unpositioned sound.
    pub direction: Option<Direction>,
    /// Of an unpositioned sound, from −1 on the left to 1.
    pub balance: f32,
    pub lfe: Gain,
    pub pair: Pair,
}

impl Pan {
    #[inline]
    pub fn gains(&self, Gain(gain): Gain, is_stereo: bool, mix: Speakers) -> Gains {
        match (self.layout, self.direction, self.pair) {
            (Layout::Stereo, Some(Direction { towards, spread }), Pair::All) => {
                let sides = stereo::pan(towards.0[0], spread, is_stereo);
                sides.map(|[left, right]| front([left * gain, right * gain]))
            }
            _ => self.any_gains(gain, is_stereo, mix),
        }
    }

    #[inline(never)]
    fn any_gains(&self, gain: f32, is_stereo: bool, mix: Speakers) -> Gains {
        let mut all = match self.direction {
            Some(_) if self.layout == Layout::Headphones => return Gains::default(),
            Some(direction) => self.positioned(direction, is_stereo),
            None => self.unpositioned(is_stereo),
        };
        let channels = 1 + usize::from(is_stereo);
        for (all, share) in all[..channels].iter_mut().zip(self.shares()) {
            all[LFE] += self.lfe.0 * share / channels as f32;
        }
        all.map(|all| self.layout.onto(mix, all).map(|share| share * gain))
    }

    /// What each channel counts for, when a file's are heard from one place.
    fn shares(&self) -> [f32; 2] {
        match self.pair {
            Pair::All | Pair::Front => [1.0; 2],
            Pair::Middle => [2.0 * HALF_POWER, 0.0],
            Pair::Back | Pair::Sides => [HALF_POWER; 2],
        }
    }

    fn positioned(&self, direction: Direction, is_stereo: bool) -> [Spread; 2] {
        let [first, second] = direction.parted(is_stereo);
        let mut all = match self.layout.speakers().unwrap_or_default() {
            Speakers::Stereo => {
                let side = direction.towards.0[0] * f32::from(self.layout != Layout::Mono);
                stereo::pan(side, direction.spread, is_stereo).map(front)
            }
            speakers if !is_stereo => [ring::pan(speakers, first), Spread::default()],
            speakers => {
                let [left, right] = [first, second].map(|towards| ring::pan(speakers, towards));
                // What both channels share comes out as a mono sound would.
                let power: f32 = left.iter().zip(right).map(|(a, b)| (a + b).powi(2)).sum();
                [left, right].map(|all| all.map(|gain| gain / power.sqrt()))
            }
        };
        for (all, share) in all.iter_mut().zip(self.shares()) {
            *all = all.map(|gain| gain * share);
        }
        all
    }

    fn unpositioned(&self, is_stereo: bool) -> [Spread; 2] {
        let mut all = [Spread::default(); 2];
        let first = Pair::OTHERS
            .iter()
            .position(|&pair| pair == self.pair)
            .map_or(0, |at| 2 + 2 * at);
        let (mut gains, far) = ([1.0; 2], usize::from(self.balance < 0.0));
        if self.balance != 0.0 && self.pair != Pair::Middle {
            gains[far] = ((1.0 - self.balance.abs()) * FRAC_PI_2).sin();
        }
        all[0][first] = gains[0];
        all[usize::from(is_stereo)][first + 1] = gains[1];
        all
    }

    /// For each channel of a sound that goes through the head's filters.
    #[inline]
    pub fn aims(&self, Gain(gain): Gain, is_stereo: bool) -> Option<[Aim; 2]> {
        let direction = self
            .direction
            .filter(|_| self.layout == Layout::Headphones)?;
        let own = match is_stereo {
            true => [0.5 + (HALF_POWER - 0.5) * direction.spread; 2],
            false => [1.0, 0.0],
        };
        let (parted, shares) = (direction.parted(is_stereo), self.shares());
        Some([0, 1].map(|at| {
            let Vector([x, y, z]) = parted[at];
            [gain * own[at] * shares[at], x, y, z]
        }))
    }
}

#[inline]
fn front([left, right]: [f32; 2]) -> Spread {
    [left, right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
}
