//! What the player listens on.

use std::fmt;
use std::str::FromStr;

use super::speakers::{Speakers, Spread};
use crate::diagnostic::{Diagnostic, Error};
use crate::dsp::MAX_CHANNELS;

/// What the player listens on, for [`Builder::layout`](crate::Builder::layout) and
/// [`Audio::set_layout`](crate::Audio::set_layout).
///
/// Channels are in the order of a WAV file: front left and right, centre, LFE, back left and right,
/// side left and right, less those that the layout lacks. It prints and parses as its name in
/// `tagtone render --layout`.
///
/// ```
/// let layout: tagtone::Layout = "5.1".parse()?;
/// let (_audio, renderer) = tagtone::Audio::builder().layout(layout).offline(48_000)?;
/// assert_eq!(renderer.channels(), 6);
/// # Ok::<(), tagtone::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Two speakers.
    #[default]
    Stereo,
    /// One speaker, or the same sound in both.
    Mono,
    /// Positioned sounds go through the filters of a measured head. This needs the feature `hrtf`.
    Headphones,
    /// Four speakers, at ±45° and ±135°.
    Quad,
    /// Speakers at ±30°, 0° and ±110°, and an LFE.
    Surround51,
    /// Speakers at ±30°, 0°, ±90° and ±150°, and an LFE.
    Surround71,
    /// As many speakers as the system says that the device has. With no device, stereo.
    Device,
}

impl Layout {
    /// In the order of their numbers.
    pub(crate) const ALL: [(Self, &str); 7] = [
        (Self::Stereo, "stereo"),
        (Self::Mono, "mono"),
        (Self::Headphones, "headphones"),
        (Self::Quad, "quad"),
        (Self::Surround51, "5.1"),
        (Self::Surround71, "7.1"),
        (Self::Device, "device"),
    ];

    pub(crate) fn of(speakers: Speakers) -> Self {
        match speakers {
            Speakers::Stereo => Self::Stereo,
            Speakers::Quad => Self::Quad,
            Speakers::Surround51 => Self::Surround51,
            Speakers::Surround71 => Self::Surround71,
        }
    }

    /// None if they are the device's.
    pub(crate) fn speakers(self) -> Option<Speakers> {
        match self {
            Self::Stereo | Self::Mono | Self::Headphones => Some(Speakers::Stereo),
            Self::Quad => Some(Speakers::Quad),
            Self::Surround51 => Some(Speakers::Surround51),
            Self::Surround71 => Some(Speakers::Surround71),
            Self::Device => None,
        }
    }

    /// The gains of a mix's channels, once what this layout lacks has been mixed down.
    pub(super) fn onto(self, mix: Speakers, all: Spread) -> [f32; MAX_CHANNELS] {
        let mut all = self.speakers().unwrap_or(mix).fold(all);
        if self == Self::Mono {
            let mean = all[0].midpoint(all[1]);
            all[..2].fill(mean);
        }
        mix.take(all)
    }

    /// The same for each channel of the mix itself.
    pub(crate) fn downmix(self, mix: Speakers) -> [[f32; MAX_CHANNELS]; MAX_CHANNELS] {
        std::array::from_fn(|channel| {
            let place = mix.places().get(channel);
            self.onto(mix, std::array::from_fn(|at| f32::from(Some(&at) == place)))
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL[*self as usize].1)
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = Self::ALL.into_iter();
        let found = all.find(|known| known.1.eq_ignore_ascii_case(name.trim()));
        found.map(|found| found.0).ok_or_else(|| {
            let names = Self::ALL.map(|known| known.1).join("`, `");
            let error = Diagnostic::invalid(format!("there is no layout {name:?}"));
            error.help(format!("the layouts are `{names}`")).into()
        })
    }
}
