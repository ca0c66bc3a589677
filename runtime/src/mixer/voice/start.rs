//! What the engine says of a voice. Every time is on the mixer's clock.

use crate::dsp::{Cutoffs, Fader};
use crate::limits;
use crate::mixer::graph::NodeId;
use crate::mixer::source::Source;
use crate::spatial::Pan;
use crate::units::{Gain, Hertz, Seconds, Speed};

/// A voice's place in the mixer. The engine may use it again once the mixer has told of its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub u32);

/// The nodes that a voice plays into.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    pub bus: NodeId,
    /// On the way to the zone's reverb and the echoes.
    pub send: NodeId,
}

/// How a voice is mixed. Every change is ramped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub gain: Gain,
    pub pan: Pan,
    /// From each of the sound's channels.
    pub send: Gain,
    pub speed: Speed,
    /// How fast its fades go.
    pub pace: f32,
    pub lowpass: Hertz,
    pub highpass: Hertz,
    /// The low-pass of the walls in the way, which the send does not get.
    pub occlusion: Hertz,
    pub inputs: Inputs,
}

impl Placement {
    pub(super) fn cutoffs(&self) -> Cutoffs {
        [self.lowpass, self.highpass, self.occlusion]
    }
}

/// The buses that a voice sends to besides its own, each with its gain. The places that are left have none.
pub(crate) type SendGains = [(NodeId, f32); limits::SENDS];

/// When a voice begins, and where in its source.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    /// With its first frame.
    Onset {
        at: Seconds,
        /// The first onset of the voices that begin together. If that has passed when the message
        /// arrives, they all slip by as much. None once one of them is under way.
        leader: Option<Seconds>,
    },
    /// As soon as can be, where a voice is that had played so many of its frames at this time.
    Midway { at: Seconds, played: f64 },
}

pub(crate) struct Start {
    pub source: Box<dyn Source>,
    pub entry: Entry,
    pub placement: Placement,
    pub sends: SendGains,
    pub fader: Fader,
    /// False for one that must add up with a stream as their files would: both then get one filter.
    pub may_use_stored_knots: bool,
}
