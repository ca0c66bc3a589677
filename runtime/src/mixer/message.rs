//! What passes between the engine and the mixer.

use std::sync::Arc;

use super::graph::{Binaural, Change, NodeId, Rewiring, Schedule};
use super::source::{Edge, Source};
use super::voice::{Ended, Placement, SendGains, Slot, Slots, Start};
use crate::dsp::Fading;
use crate::units::Seconds;

/// A start names its time. Any other change holds from the first block that is not yet mixed.
pub(crate) enum Message {
    /// Boxed, so that the many messages that only place a voice stay small.
    Start(Slot, Box<Option<Start>>),
    Place(Slot, Placement),
    Sends(Slot, SendGains),
    /// A voice that has faded out ends.
    Fade(Slot, Fading),
    /// Moves the onset of a voice that has not begun.
    Move(Slot, Seconds),
    Cut(Slot, Option<Edge>),
    /// A param, for its source.
    Set(Slot, Arc<str>, f32),
    /// Ends the voice as fast as can be without a click.
    Remove(Slot),
    /// Moves the voices to more space.
    Grow(Slots),
    Graph(Box<Schedule>),
    Node(NodeId, Change),
    Rewire(NodeId, Box<Rewiring>),
    Binaural(Box<Binaural>),
    Suspend(bool),
}

/// What the mixer tells, with the memory that the engine is to free for it.
#[expect(dead_code, reason = "some fields are only there to be dropped")]
pub(crate) enum Reply {
    /// With how much its onset has slipped.
    Started(Slot, Seconds, Box<Option<Start>>),
    Ended(Slot, Box<dyn Source>),
    /// A piece of music whose speed has changed will have played so many frames at this time.
    Located(Slot, Seconds, f64),
    Name(Arc<str>),
    Slots(Slots),
    Rewired(Box<Rewiring>),
    Binaural(Box<Binaural>),
    Graph(Box<Schedule>),
}

impl From<Ended> for Reply {
    fn from(Ended(slot, source): Ended) -> Self {
        Self::Ended(slot, source)
    }
}
