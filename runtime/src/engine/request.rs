//! What a director asks for, and what it may know of the result. On the engine's thread.

use std::sync::Arc;

use super::ids::{Key, Kind, SoundId};
use crate::catalog::Settings;
use crate::dsp::{Fade, Fader, Fading};
use crate::fire::firing::Firing;
use crate::units::Seconds;

/// How a sound begins, where that is not as its rules say.
pub(crate) struct Launch {
    pub kind: Kind,
    /// In place of its `delay`.
    pub delay: Option<Seconds>,
    /// Before its `delay`.
    pub wait: Seconds,
    /// In place of its `fade_in`.
    pub fade_in: Option<Fader>,
    pub may_loop: bool,
}

impl Launch {
    /// As the rules say.
    pub fn of(kind: Kind) -> Self {
        Self {
            kind,
            delay: None,
            wait: Seconds::ZERO,
            fade_in: None,
            may_loop: kind == Kind::Started,
        }
    }
}

pub(crate) enum Request {
    /// Matches the event and plays it, within its limits.
    Play(Firing, Launch),
    /// Plays a track of a playlist. The music is told its ID.
    PlayTrack(Arc<Settings>, Launch),
    /// Gives the started sound of this event's key the event's place.
    Move(Firing),
    /// Stops the started sound as `stop` does, with its `play_on_stop`.
    Stop(Key),
    /// Fades the started sound out while another takes over.
    HandOver(Key, Fade),
    /// Stops all that has this key, with no `play_on_stop`.
    Silence(Key),
    /// Drops the one-shots of this key that have not begun.
    Cancel(Key),
    StopTrack(SoundId, Fade),
    TurnFade(SoundId, Fading),
}

/// A track that is alive, as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub has_begun: bool,
    /// None for a loop, and until the mixer has said on which frame the track began.
    pub remaining: Option<Seconds>,
    /// Seconds of its bus's delays and fades in one of the clock.
    pub pace: f64,
    pub fader: Fader,
}
