//! The sounds that are alive, found by key, emitter or limit, each in constant time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::index::Index;
use super::sound::Sound;
use super::voice::EngineVoice;
use crate::catalog::RuleId;
use crate::engine::ids::{Key, Kind, SoundId};
use crate::fire::event::EmitterId;
use crate::limits;
use crate::units::Seconds;

#[derive(Default)]
struct Cell {
    sound: Option<Sound>,
    alarm: Option<Seconds>,
}

/// The indices of the sounds that must be placed anew, each once. The marks are kept apart from the
/// sounds, where setting one would miss the cache.
#[derive(Default)]
struct Dirty {
    indices: Vec<usize>,
    marks: Vec<bool>,
}

impl Dirty {
    #[inline]
    fn add(&mut self, index: usize) {
        if !std::mem::replace(&mut self.marks[index], true) {
            self.indices.push(index);
        }
    }
}

#[derive(Default)]
pub(crate) struct Sounds {
    cells: Vec<Cell>,
    free: Vec<usize>,
    one_shots: usize,
    pub by_key: Index<(Key, Kind)>,
    pub by_emitter: Index<EmitterId>,
    /// Those that have a place under a rule's `limit`, and those that wait for one.
    pub by_limit: Index<RuleId>,
    pub over_limit: Index<RuleId>,
    /// The limits under which a waiting sound may now have a place.
    pub contested: Vec<RuleId>,
    /// Loops that are fading out in a crossfade, by the key that they had.
    pub crossing: Index<Key>,
    /// The started sound of each key that was stopped last, while it fades out.
    stopped: Index<Key>,
    pub shaking: Index<()>,
    /// Those with a curve over a param.
    pub following_params: Index<()>,
    /// Those that play what the game supplies.
    supplied: Index<()>,
    dirty: Dirty,
    /// By index, how much farther the listener may move before a sound must be placed anew.
    leeways: Vec<f64>,
    /// By the bits of their times, which are ordered as the times are.
    alarms: BinaryHeap<Reverse<(u64, SoundId)>>,
}

impl Sounds {
    pub fn len(&self) -> usize {
        self.cells.len() - self.free.len()
    }

    /// Loops and music do not count.
    pub fn has_room_for_one_shot(&self) -> bool {
        self.one_shots < limits::ONE_SHOTS
    }

    pub fn insert(&mut self, sound: Sound) -> SoundId {
        self.one_shots += usize::from(sound.is_one_shot());
        let index = self.free.pop().unwrap_or_else(|| {
            self.cells.push(Cell::default());
            self.leeways.push(0.0);
            self.dirty.marks.push(false);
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
        let Some(sound) = self.get_mut(id) else {
            return;
        };
        let is_ending = sound.ending.is_some();
        let limit = sound
            .limit()
            .filter(|_| !is_ending && sound.kind != Kind::OnStop);
        let limit = limit.map(|(_, rule)| rule);
        sound.is_over_limit &= limit.is_some();
        let is_over_limit = sound.is_over_limit;
        let shakes = sound.settings.shake > 0.0 && !is_over_limit;
        let follows = (sound.voices.iter()).any(|voice| voice.settings.params().next().is_some());
        let is_supplied = sound.voices.iter().any(EngineVoice::may_be_live);
        self.following_params.put(id, follows.then_some(()));
        self.supplied.put(id, is_supplied.then_some(()));
        self.contest(id);
        self.by_limit.put(id, limit.filter(|_| !is_over_limit));
        self.over_limit.put(id, limit.filter(|_| is_over_limit));
        self.contest(id);
        self.shaking.put(id, shakes.then_some(()));
        if is_ending {
            self.by_key.put(id, None);
        }
        self.touch(id);
    }

    /// The sound has come, gone or changed its loudness, which may change who has a place under its limit.
    #[inline]
    pub fn contest(&mut self, id: SoundId) {
        if !self.over_limit.is_empty()
            && let Some(rule) = self.by_limit.key_of(id).or(self.over_limit.key_of(id))
            && self.contested.last() != Some(&rule)
        {
            self.contested.push(rule);
        }
    }

    /// Returns the sound of this key that was stopped before, if it is still alive.
    pub fn replace_stopped(&mut self, key: Key, id: SoundId) -> Option<SoundId> {
        let older = self.stopped.get(key).first().copied();
        older.inspect(|&older| self.stopped.put(older, None));
        self.stopped.put(id, Some(key));
        older
    }

    pub fn take_contested(&mut self) -> Vec<RuleId> {
        let mut rules = std::mem::take(&mut self.contested);
        rules.sort_unstable_by_key(|rule| rule.0);
        rules.dedup();
        rules
    }

    /// Its emitter has gone, and the game may give the number to another object.
    pub fn detach(&mut self, id: SoundId) {
        self.by_emitter.put(id, None);
        self.crossing.put(id, None);
        self.stopped.put(id, None);
        self.by_key.put(id, None);
    }

    pub fn remove(&mut self, id: SoundId) -> Option<Sound> {
        let cell = &mut self.cells[id.index];
        let sound = cell.sound.take_if(|sound| sound.serial == id.serial)?;
        cell.alarm = None;
        self.one_shots -= usize::from(sound.is_one_shot());
        self.detach(id);
        self.contest(id);
        self.by_limit.put(id, None);
        self.over_limit.put(id, None);
        self.shaking.put(id, None);
        self.following_params.put(id, None);
        self.supplied.put(id, None);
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

    #[inline]
    pub fn prefetch(&self, id: SoundId) {
        crate::sys::prefetch::prefetch(&self.cells[id.index]);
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
        self.dirty.add(id.index);
    }

    #[inline]
    pub fn touch_emitter(&mut self, emitter: EmitterId) {
        for id in self.by_emitter.get(emitter) {
            self.dirty.add(id.index);
        }
    }

    /// Those with a curve over a param that `has_changed`.
    pub fn touch_by_params(&mut self, has_changed: impl Fn(&str) -> bool) {
        for id in self.following_params.get(()) {
            let mut voices = self.get(*id).into_iter().flat_map(|sound| &sound.voices);
            if voices.any(|voice| voice.settings.params().any(&has_changed)) {
                drop(voices);
                self.dirty.add(id.index);
            }
        }
    }

    /// Those with such an input or generator.
    pub fn touch_live(&mut self, is_meant: fn(&EngineVoice) -> bool) {
        for id in self.supplied.get(()) {
            if (self.get(*id)).is_some_and(|sound| sound.voices.iter().any(is_meant)) {
                self.dirty.add(id.index);
            }
        }
    }

    pub fn touch_all(&mut self) {
        (0..self.cells.len()).for_each(|index| self.dirty.add(index));
    }

    pub fn set_leeway(&mut self, id: SoundId, distance: f32) {
        self.leeways[id.index] = distance.into();
    }

    /// The listener has moved this far, or has only turned.
    pub fn touch_by_listener(&mut self, distance: f64) {
        for (index, leeway) in self.leeways.iter_mut().enumerate() {
            *leeway -= distance;
            if *leeway <= 0.0 {
                self.dirty.add(index);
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
        !self.dirty.indices.is_empty() || !self.contested.is_empty()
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
        for index in self.dirty.indices.drain(..) {
            self.dirty.marks[index] = false;
            into.extend(self.cells[index].sound.as_ref().map(|sound| SoundId {
                serial: sound.serial,
                index,
            }));
        }
    }
}
