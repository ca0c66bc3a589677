//! The quantities that cross the modules' borders.

pub(crate) mod vector;

use std::ops::{Add, Sub};

/// Two channels of a file that has more, which one voice plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Pair {
    /// All, mixed down.
    #[default]
    All,
    Front,
    /// The centre and the LFE.
    Middle,
    Back,
    Sides,
}

impl Pair {
    /// Besides the front, in the order of a WAV file.
    pub const OTHERS: [Self; 3] = [Self::Middle, Self::Back, Self::Sides];
}

/// A change of level.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Decibels(pub f32);

impl Decibels {
    pub fn gain(self) -> Gain {
        // Levels add up, so many that are in range can make one that is not.
        Gain(10_f32.powf(self.0.min(96.0) / 20.0))
    }
}

/// A factor on the amplitude.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Gain(pub f32);

impl Gain {
    /// −100 dB: no quieter sound is worth a voice.
    pub const FAINTEST: Self = Self(1e-5);
}

/// A change of pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Semitones(pub f32);

impl Semitones {
    pub fn speed(self) -> Speed {
        Speed((self.0 / 12.0).exp2())
    }
}

/// A factor on the pace at which a file plays, and so on its frequencies.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Speed(pub f32);

/// A frequency.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Hertz(pub f32);

impl Hertz {
    /// A low-pass filter at or above this frequency is off.
    pub const OPEN: Self = Self(20_000.0);
    /// A high-pass filter at this frequency is off.
    pub const LOWEST: Self = Self(10.0);

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

/// A length of time, or a time since the engine started.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Seconds(pub f64);

impl Seconds {
    pub const ZERO: Self = Self(0.0);

    pub fn frames(self, rate: Rate) -> Frames {
        (self.0 * rate.per_second()).round() as Frames
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

impl Add for Seconds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Seconds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// A number of frames, each one sample of every channel; or the index of one.
pub(crate) type Frames = u64;

/// Frames in a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rate(u32);

impl Rate {
    /// The rate of the built-in sounds, and of every output that has none of its own.
    pub const STANDARD: Self = Self(48_000);
    pub const RANGE: std::ops::RangeInclusive<u32> = 1_000..=768_000;

    pub fn new(hertz: u32) -> Option<Self> {
        Self::RANGE.contains(&hertz).then_some(Self(hertz))
    }

    pub fn get(self) -> u32 {
        self.0
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.0)
    }

    pub fn time_of(self, frames: Frames) -> Seconds {
        Seconds(frames as f64 / self.per_second())
    }
}
