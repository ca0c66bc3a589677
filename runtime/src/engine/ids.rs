//! What the engine's parts know a sound by. On the engine's thread.

use std::ops::RangeInclusive;

use tagtone_registry::{Tag, hash};

use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;

/// Never names another sound than the one it was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SoundId {
    /// Counts up with each event and each track: the lower is the older.
    pub serial: u64,
    pub index: usize,
}

/// What `update` and `stop` find a sound by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key {
    pub on: Option<EmitterId>,
    pub tags: u64,
    pub sub: u32,
}

impl Key {
    pub fn of(firing: &Firing) -> Self {
        let unknown = firing.unknown_tags().map(hash::text);
        Self {
            on: firing.on,
            tags: unknown.fold(Tag::set_hash(&firing.tags), u64::wrapping_add) ^ firing.owner,
            sub: firing.sub,
        }
    }

    pub fn all_on(emitter: EmitterId) -> RangeInclusive<Self> {
        let key = |tags, sub| Self {
            on: Some(emitter),
            tags,
            sub,
        };
        key(0, 0)..=key(u64::MAX, u32::MAX)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    OneShot,
    Started,
    /// From `play_on_stop`: a one-shot that no key finds and no limit counts.
    OnStop,
    Music,
}
