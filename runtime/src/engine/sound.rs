//! One sound that is alive, with all its layers, and what it is known by. On the engine's thread.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;
use tagtone_registry::{Tag, hash};

use super::occlusion::Occlusion;
use super::space::{Body, Space};
use super::voice::{Output, Voice};
use crate::catalog::{Settings, Source};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;

use crate::notice::Ending;
use crate::units::{Gain, Seconds};

/// Never names another sound than the one it was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SoundId {
    /// Counts up with each event and each track: the lower is the older.
    pub serial: u64,
    pub index: usize,
}

/// What `update` and `stop` find a sound by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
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
pub(super) enum Kind {
    OneShot,
    Started,
    /// From `play_on_stop`: a one-shot that no key finds and no limit counts.
    Parting,
    Music,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Waiting for its files, or for its time to come near.
    Preparing,
    /// Its onset is fixed.
    Scheduled,
    Playing,
}

pub(super) struct Sound {
    pub serial: u64,
    pub kind: Kind,
    pub firing: Firing,
    pub source: Arc<Source>,
    pub settings: Arc<Settings>,
    pub voices: SmallVec<[Voice; 1]>,
    pub stage: Stage,
    /// Whether it waits for the others that were fired together with it.
    pub is_held: bool,
    pub may_loop: bool,
    /// Whether it is a loop that waits, unheard, for a place under its `limit`.
    pub is_over_limit: bool,
    /// Whether it may have the streams that it needs. None if it asks for none.
    pub has_streams: Option<bool>,
    /// What is left of its emitter after `despawn`.
    pub remains: Option<Box<Body>>,
    /// Set once it has been told to end, or has failed.
    pub ending: Option<Ending>,
    /// Its loudest layer's amplitude at the listener, after the buses.
    pub loudness: Gain,
    /// The same with no geometry in the way and no bus turned down, and whether that was audible when it was last placed.
    pub reach: Gain,
    pub was_in_earshot: bool,
    pub occlusion: Occlusion,
    /// Whether it was mixed when the journal last heard of it, and whether it ever was.
    pub was_mixed: Option<bool>,
    pub has_played: bool,
    /// Whether a debug view has been given its shape.
    pub is_sketched: bool,
}

impl Sound {
    pub fn is_one_shot(&self) -> bool {
        matches!(self.kind, Kind::OneShot | Kind::Parting)
    }

    pub fn live_voices(&self) -> impl Iterator<Item = &Voice> {
        self.voices.iter().filter(|voice| !voice.is_done())
    }

    /// Whether it would go on for ever.
    pub fn loops(&self) -> bool {
        self.live_voices().any(|voice| match &voice.media {
            Some((_, region)) => region.loop_from.is_some(),
            None => self.may_loop && voice.settings.loops,
        })
    }

    /// One layer's file is broken. The others play on.
    pub fn fail(&mut self, voice: usize) {
        (self.voices[voice].output, self.voices[voice].media) = (Output::Done, None);
        if self
            .voices
            .iter()
            .all(|voice| voice.is_done() && voice.media.is_none())
        {
            self.ending.get_or_insert(Ending::Failed);
        }
    }

    pub fn body<'a>(&'a self, space: &'a Space) -> &'a Body {
        self.remains
            .as_deref()
            .unwrap_or_else(|| space.body(self.firing.on))
    }

    /// The age of the layer that begins first.
    pub fn age(&self) -> Seconds {
        self.voices
            .iter()
            .map(|voice| voice.head.age)
            .fold(Seconds(f64::MIN), Seconds::max)
    }
}
