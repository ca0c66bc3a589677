//! What passes between the engine and the mixer. Nothing in it depends on the output's rate, which
//! changes with the device.

use std::sync::Arc;

use super::fader::{Fader, Fading};
use super::voice::Voice;
use crate::assets::media::{Clip, Format, Region, StreamReader};
use crate::units::{Gain, Hertz, Seconds, Speed};

/// A voice's place in the mixer. It is the engine's to use again once it has come back as [`Spent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub u32);

/// A bus's place in the mixer. A bus's slot is higher than its parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BusSlot(pub u16);

/// How a voice is mixed. Every change is ramped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// From each of the sound's channels to the left and the right.
    pub gains: [[f32; 2]; 2],
    /// From each channel to the room.
    pub send: Gain,
    pub speed: Speed,
    pub lowpass: Hertz,
    /// The dulling by walls, which the send does not get.
    pub muffle: Hertz,
    pub bus: BusSlot,
}

pub(crate) enum Samples {
    Clip(Arc<Clip>, Region),
    Stream(StreamReader, Format),
}

impl Samples {
    pub fn format(&self) -> Format {
        match self {
            Self::Clip(clip, _) => clip.format,
            Self::Stream(_, format) => *format,
        }
    }
}

/// When a voice begins.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    /// From its first frame, this long after the next frame that is output.
    After(Seconds),
    /// In mid-sound, this many frames into the region or the stream.
    Midway(f64),
}

pub(crate) struct Start {
    pub samples: Samples,
    pub entry: Entry,
    pub placement: Placement,
    pub fader: Fader,
    /// Whether a layer of its sound is streamed. All then get the same filter, so that they add up as
    /// their files would.
    pub is_beside_stream: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BusMix {
    /// None for a bus that plays to the output.
    pub parent: Option<BusSlot>,
    pub gain: Gain,
    pub lowpass: Hertz,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Echo {
    /// In seconds.
    pub delay: f32,
    pub gains: [f32; 2],
}

pub(crate) type Echoes = [Echo; 6];

/// What comes back of the sends. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RoomMix {
    pub wet: Gain,
    pub decay: Seconds,
    pub damping: f32,
    pub echoes: Echoes,
}

/// Space for voices. Only the engine makes or frees one.
pub(crate) struct Slots(pub(super) Vec<Option<Voice>>);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(std::iter::repeat_with(|| None).take(count).collect())
    }
}

/// A start, boxed so that the many orders that only place a voice stay small.
pub(crate) type Parcel = Box<Option<Start>>;

pub(crate) enum Order {
    Start(Slot, Parcel),
    Place(Slot, Placement),
    /// A voice that has faded out ends.
    Fade(Slot, Fading),
    /// Ends the voice as fast as can be without a click.
    Leave(Slot),
    Bus(BusSlot, BusMix),
    Room(RoomMix),
    /// Moves the voices to more room.
    Grow(Slots),
}

/// Memory that the audio thread is done with, on its way to be freed.
pub(crate) enum Spent {
    Voice(Slot, Samples),
    Slots(Slots),
    Parcel(Parcel),
}
