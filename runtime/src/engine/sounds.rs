//! The sounds that are alive, found by key, emitter or limit, each in constant time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;
use tagtone_registry::{Tag, hash};

use super::jobs::Ticket;
use super::occlusion::Occlusion;
use super::space::{Body, Space};
use super::voice::{Output, Voice};
use crate::catalog::{RuleId, Settings, Source};
use crate::command::Firing;
use crate::event::EmitterId;
use crate::media::StreamReader;
use crate::mixer::Fade;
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
    /// In place of its `fade_in`.
    pub rise: Option<Fade>,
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

    /// `reader` is none if the stream did not open.
    pub fn take_stream(&mut self, ticket: Ticket, reader: Option<StreamReader>) {
        let output = &mut self.voices[ticket.voice].output;
        match (&*output, reader) {
            (&Output::Opening(awaited, played), Some(reader)) if awaited == ticket => {
                *output = Output::Opened(reader, played)
            }
            (&Output::Opening(awaited, _), None) if awaited == ticket => self.fail(ticket.voice),
            _ => {}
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

/// Sounds under keys, each under one at most.
pub(super) struct Groups<K> {
    members: HashMap<K, SmallVec<[SoundId; 1]>>,
    /// By a sound's index: its key, and its place among that key's members.
    places: Vec<Option<(K, usize)>>,
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self {
            members: HashMap::default(),
            places: Vec::new(),
        }
    }
}

impl<K: Copy + Eq + Hash> Groups<K> {
    pub fn get(&self, key: K) -> &[SoundId] {
        self.members.get(&key).map_or(&[], |members| members)
    }

    /// Moves the sound under `key`, or under none.
    pub fn put(&mut self, id: SoundId, key: Option<K>) {
        self.places
            .resize(self.places.len().max(id.index + 1), None);
        if let Some((old, at)) = self.places[id.index].take()
            && let Some(members) = self.members.get_mut(&old)
        {
            members.swap_remove(at);
            match members.get(at) {
                Some(moved) => self.places[moved.index] = Some((old, at)),
                None if members.is_empty() => drop(self.members.remove(&old)),
                None => {}
            }
        }
        if let Some(key) = key {
            let members = self.members.entry(key).or_default();
            self.places[id.index] = Some((key, members.len()));
            members.push(id);
        }
    }
}

#[derive(Default)]
struct Cell {
    sound: Option<Sound>,
    is_dirty: bool,
    alarm: Option<Seconds>,
}

#[derive(Default)]
pub(super) struct Sounds {
    cells: Vec<Cell>,
    free: Vec<usize>,
    pub by_key: Groups<(Key, Kind)>,
    pub by_emitter: Groups<EmitterId>,
    pub by_limit: Groups<RuleId>,
    pub shaking: Groups<()>,
    /// The indices of the sounds that must be placed anew.
    dirty: Vec<usize>,
    /// By index, how much farther the listener may move before a sound must be placed anew.
    leeways: Vec<f64>,
    /// By the bits of their times, which are ordered as the times are.
    alarms: BinaryHeap<Reverse<(u64, SoundId)>>,
}

impl Sounds {
    pub fn len(&self) -> usize {
        self.cells.len() - self.free.len()
    }

    pub fn insert(&mut self, sound: Sound) -> SoundId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.cells.push(Cell::default());
            self.leeways.push(0.0);
            self.cells.len() - 1
        });
        let id = SoundId {
            serial: sound.serial,
            index,
        };
        let is_keyed = matches!(sound.kind, Kind::OneShot | Kind::Started);
        self.by_key
            .put(id, is_keyed.then(|| (Key::of(&sound.firing), sound.kind)));
        self.by_emitter.put(id, sound.firing.on);
        self.cells[index].sound = Some(sound);
        self.regroup(id);
        id
    }

    /// After a change of the sound's settings, or of its `ending`.
    pub fn regroup(&mut self, id: SoundId) {
        let Some(sound) = self.get(id) else { return };
        let (is_ending, shakes) = (sound.ending.is_some(), sound.settings.shake > 0.0);
        let limit = sound
            .settings
            .limit
            .filter(|_| !is_ending && sound.kind != Kind::Parting);
        self.by_limit.put(id, limit.map(|(_, rule)| rule));
        self.shaking.put(id, shakes.then_some(()));
        if is_ending {
            self.by_key.put(id, None);
        }
        self.touch(id);
    }

    pub fn remove(&mut self, id: SoundId) -> Option<Sound> {
        let cell = &mut self.cells[id.index];
        let sound = cell.sound.take_if(|sound| sound.serial == id.serial)?;
        cell.alarm = None;
        self.by_key.put(id, None);
        self.by_emitter.put(id, None);
        self.by_limit.put(id, None);
        self.shaking.put(id, None);
        self.free.push(id.index);
        if self.len() == 0 {
            self.alarms.clear();
        } else if self.alarms.len() > 8 * self.cells.len() {
            // Sounds that end early would leave their alarms to pile up.
            let cells = &self.cells;
            self.alarms.retain(|&Reverse((bits, id))| {
                let cell = &cells[id.index];
                cell.alarm.is_some_and(|alarm| alarm.0.to_bits() == bits)
                    && cell
                        .sound
                        .as_ref()
                        .is_some_and(|sound| sound.serial == id.serial)
            });
        }
        Some(sound)
    }

    pub fn get(&self, id: SoundId) -> Option<&Sound> {
        self.cells[id.index]
            .sound
            .as_ref()
            .filter(|sound| sound.serial == id.serial)
    }

    pub fn get_mut(&mut self, id: SoundId) -> Option<&mut Sound> {
        self.cells[id.index]
            .sound
            .as_mut()
            .filter(|sound| sound.serial == id.serial)
    }

    pub fn id_at(&self, index: usize) -> Option<SoundId> {
        self.cells[index].sound.as_ref().map(|sound| SoundId {
            serial: sound.serial,
            index,
        })
    }

    pub fn ids(&self) -> Vec<SoundId> {
        (0..self.cells.len())
            .filter_map(|index| self.id_at(index))
            .collect()
    }

    /// The sound that a `start` with this key began.
    pub fn started(&self, key: Key) -> Option<SoundId> {
        self.by_key.get((key, Kind::Started)).first().copied()
    }

    /// Has the sound placed anew in this tick.
    pub fn touch(&mut self, id: SoundId) {
        Self::touch_cell(&mut self.cells, &mut self.dirty, id.index);
    }

    fn touch_cell(cells: &mut [Cell], dirty: &mut Vec<usize>, index: usize) {
        if !std::mem::replace(&mut cells[index].is_dirty, true) {
            dirty.push(index);
        }
    }

    pub fn touch_emitter(&mut self, emitter: EmitterId) {
        for id in self.by_emitter.get(emitter) {
            Self::touch_cell(&mut self.cells, &mut self.dirty, id.index);
        }
    }

    pub fn touch_all(&mut self) {
        (0..self.cells.len())
            .for_each(|index| Self::touch_cell(&mut self.cells, &mut self.dirty, index));
    }

    pub fn set_leeway(&mut self, id: SoundId, distance: f32) {
        self.leeways[id.index] = distance.into();
    }

    /// The listener has moved this far, or has only turned.
    pub fn touch_by_listener(&mut self, distance: f64) {
        for (index, leeway) in self.leeways.iter_mut().enumerate() {
            *leeway -= distance;
            if *leeway <= 0.0 {
                Self::touch_cell(&mut self.cells, &mut self.dirty, index);
            }
        }
    }

    /// Has the sound placed anew at `time`, or sooner.
    pub fn set_alarm(&mut self, id: SoundId, time: Seconds) {
        let alarm = &mut self.cells[id.index].alarm;
        // A time that is worked out again differs in its last digits.
        if alarm.is_none_or(|alarm| time.0 < alarm.0 - 1e-6) {
            *alarm = Some(time);
            self.alarms.push(Reverse((time.0.to_bits(), id)));
        }
    }

    pub fn next_alarm(&self) -> Option<Seconds> {
        self.alarms
            .peek()
            .map(|Reverse((bits, _))| Seconds(f64::from_bits(*bits)))
    }

    pub fn has_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// Moves the sounds that must be placed anew to `into`.
    pub fn take_dirty(&mut self, now: Seconds, into: &mut Vec<SoundId>) {
        while let Some(time) = self.next_alarm().filter(|&time| time <= now) {
            if let Some(Reverse((_, id))) = self.alarms.pop()
                && self.get(id).is_some()
                && self.cells[id.index]
                    .alarm
                    .take_if(|alarm| *alarm == time)
                    .is_some()
            {
                self.touch(id);
            }
        }
        for index in self.dirty.drain(..) {
            let cell = &mut self.cells[index];
            cell.is_dirty = false;
            into.extend(cell.sound.as_ref().map(|sound| SoundId {
                serial: sound.serial,
                index,
            }));
        }
    }
}
