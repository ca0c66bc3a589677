//! What the engine tells the game: made on the engine's thread, read on any.

mod subscription;

use std::sync::Arc;

pub(crate) use subscription::Inbox;
pub use subscription::Subscription;
use tagtone_registry::{Mode, Site, SiteId, Tag};

use crate::catalog::data::Data;
use crate::catalog::tables::TagSet;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;

/// News of an event or its sound.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// An event reached the engine, in any mode, whether or not it has a sound.
    #[non_exhaustive]
    Fired {
        /// The event.
        cause: Cause,
        /// Whether a rule gives it a source, if only `play = []`.
        is_bound: bool,
        /// Whether that source is `play = []`.
        is_silent: bool,
        /// Whether it only changes or stops a sound, as a second `start` does too.
        is_control: bool,
        /// The `data` table of its rules.
        data: Option<Arc<Data>>,
    },
    /// A sound began, after its `delay`.
    #[non_exhaustive]
    Started {
        /// The event, or the playlist.
        cause: Cause,
        /// The file that was picked; of several layers, the first one's. It is empty for a line
        /// that has text and no recording.
        file: String,
        /// The text of the picked file in the table of lines, or else that of the event's line, or else
        /// the `subtitle` of its rules.
        subtitle: Option<Arc<str>>,
        /// The `data` table of its rules or its playlist.
        data: Option<Arc<Data>>,
        /// Whether it is within earshot, whatever the buses' volumes.
        is_in_earshot: bool,
    },
    /// A beat of the music is heard. Only a playlist with a `bpm` has any.
    #[non_exhaustive]
    Beat {
        /// The playlist.
        cause: Cause,
        /// From 1, at the track's `first_beat`.
        bar: u32,
        /// From 1, within that bar.
        beat: u32,
    },
    /// A sound is over, or was refused before it began.
    #[non_exhaustive]
    Ended {
        /// The event, or the playlist.
        cause: Cause,
        /// What ended it.
        why: Ending,
    },
}

impl Notice {
    /// The event that the notice is about.
    pub fn cause(&self) -> &Cause {
        match self {
            Self::Fired { cause, .. }
            | Self::Started { cause, .. }
            | Self::Beat { cause, .. }
            | Self::Ended { cause, .. } => cause,
        }
    }
}

/// Why a sound ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It played to its end.
    Finished,
    /// By `stop`, `despawn`, `finish`, or a crossfade to another sound.
    Stopped,
    /// A newer sound took its place under a `limit`.
    Stolen,
    /// Refused: its source played on this emitter within its `cooldown`.
    Cooldown,
    /// Refused: a `limit` was reached, or it has waited for a place until its `max_wait`.
    Limit,
    /// Refused: it is a one-shot, and its bus is paused or the engine is suspended.
    Paused,
    /// Refused: it is a one-shot, and its file took over 250 ms to load or the output has stalled.
    Late,
    /// Its file is missing or broken, or its line has neither a recording nor a text.
    Failed,
}

/// The event behind a notice or a voice. Music has the tag `MUSIC` and its playlist's.
#[derive(Clone, Debug)]
pub struct Cause(pub(crate) Arc<Facts>);

#[derive(Debug)]
pub(crate) struct Facts {
    pub serial: u64,
    pub firing: Firing,
    pub tags: Vec<Tag>,
    pub surrounding: TagSet,
    pub position: Option<[f32; 3]>,
}

impl Cause {
    /// A number that all notices of one event share, and those of no other.
    pub fn serial(&self) -> u64 {
        self.0.serial
    }

    /// The event's own tags, heaviest first: its site's or its `retag`, and its `with` tags.
    pub fn tags(&self) -> &[Tag] {
        &self.0.tags
    }

    /// The tags in the code, whatever the `retag`.
    pub fn written_tags(&self) -> &[Tag] {
        &self.0.firing.tags
    }

    /// The tags given as `with`.
    pub fn with(&self) -> &[Tag] {
        &self.0.firing.with
    }

    /// The tags of its emitter and of the context, as it was last matched with them.
    pub fn surrounding_tags(&self) -> &[Tag] {
        &self.0.surrounding
    }

    /// What the event does to its sound.
    pub fn mode(&self) -> Mode {
        self.0.firing.mode
    }

    /// The ID of the site that fired.
    pub fn id(&self) -> Option<SiteId> {
        self.0.firing.id
    }

    /// The site that fired, if it is in this program.
    pub fn site(&self) -> Option<&'static Site> {
        self.0.firing.site
    }

    /// Where the sound is: at its `at`, or else where its emitter is.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.0.position
    }

    /// The emitter given as `on`.
    pub fn on(&self) -> Option<EmitterId> {
        self.0.firing.on
    }

    /// The number given as `sub`, or 0.
    pub fn sub(&self) -> u32 {
        self.0.firing.sub
    }

    /// The name given as `line`.
    pub fn line(&self) -> Option<&str> {
        self.0.firing.line.as_deref()
    }

    /// The latest value of one param.
    pub fn param(&self, name: &str) -> Option<f32> {
        self.0.firing.param(name)
    }
}
