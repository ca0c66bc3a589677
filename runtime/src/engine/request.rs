//! What a director asks for, and what it may know of the result. On the engine's thread.

use std::sync::Arc;

use super::ids::{Key, Kind, SoundId};
use crate::catalog::{BusId, Settings};
use crate::command::Timeline;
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
    /// Whether it begins in mid-sound if it is late, and does not slip.
    pub keeps_time: bool,
    /// How long before its onset it goes to the mixer, at least.
    pub lead: Seconds,
    pub track: Option<TrackStart>,
}

/// Where a piece of music begins.
#[derive(Clone, Copy)]
pub(crate) struct TrackStart {
    /// The index of its file, unless that is to be picked.
    pub file: Option<usize>,
    /// The time in that.
    pub from: Option<Seconds>,
    /// From its first frame, and exact to the frame.
    pub rise: Option<Fade>,
}

/// How long before its onset a stream or a track goes to the mixer. A busy machine must not open a
/// gap in the music.
pub(crate) const LONG_LEAD: Seconds = Seconds(0.5);

impl Launch {
    /// As the rules say.
    pub fn of(kind: Kind) -> Self {
        Self {
            kind,
            delay: None,
            wait: Seconds::ZERO,
            fade_in: None,
            may_loop: kind == Kind::Started,
            keeps_time: false,
            lead: if kind == Kind::Music {
                LONG_LEAD
            } else {
                Seconds::ZERO
            },
            track: None,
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
    /// Has a sound begin so long from now, and says whether it then keeps time.
    Aim(SoundId, Seconds, bool),
    /// Has a piece of music fade out from so long after now. With none, that is undone.
    Cut(SoundId, Option<(Seconds, Fade)>),
}

/// A piece of music or a stinger that is alive, as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub has_begun: bool,
    /// Whether its onset has gone to the mixer.
    pub is_scheduled: bool,
    /// Whether that is so, or will be in time.
    pub is_ready: bool,
    /// Whether the mixer has yet to say on which frame it began.
    pub may_slip: bool,
    pub bus: BusId,
    /// Until it begins, but for its `delay`.
    pub wait: Seconds,
    /// The index of its first layer's file.
    pub file: usize,
    /// None until its files are loaded.
    pub line: Option<Timeline>,
    /// Seconds of its bus's delays and fades in one of the clock.
    pub pace: f64,
    pub fader: Fader,
}
