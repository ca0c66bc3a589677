//! The sounds that the game has handles on.

use std::collections::BTreeMap;

use super::ids::SoundId;
use super::voices::Voices;
use crate::command::{Handle, Timeline};
use crate::sys::lock::lock;
use crate::units::Seconds;

struct Entry {
    handle: Handle,
    sound: SoundId,
    /// Those of the sounds that it was of before.
    jumps: u64,
}

#[derive(Default)]
pub(super) struct Handles(BTreeMap<u64, Entry>);

impl Handles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, handle: Handle, sound: SoundId) {
        self.0.insert(
            handle.number,
            Entry {
                handle,
                sound,
                jumps: 0,
            },
        );
    }

    pub fn sound(&self, number: u64) -> Option<SoundId> {
        Some(self.0.get(&number)?.sound)
    }

    /// A started sound has crossfaded to another.
    pub fn follow(&mut self, old: SoundId, new: SoundId, voices: &Voices) {
        let jumps = voices.get(old).map_or(0, |sound| sound.seeks) + 1;
        for entry in self.0.values_mut().filter(|entry| entry.sound == old) {
            (entry.sound, entry.jumps) = (new, entry.jumps + jumps);
        }
    }

    /// Tells the game where each sound is, or that it is done.
    pub fn publish(&mut self, voices: &Voices, now: Seconds) {
        self.0.retain(|_, entry| {
            let timeline = voices.timeline(entry.sound, now);
            if let Some((line, shared)) = timeline.zip(entry.handle.whereabouts.as_ref()) {
                let jumps = line.jumps + entry.jumps;
                let mut told = lock(&shared.timeline);
                *told = Some(Timeline { jumps, ..line }.after(*told));
            }
            voices.get(entry.sound).is_some() && !entry.handle.is_abandoned()
        });
    }
}
