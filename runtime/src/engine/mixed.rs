//! Which voice of which sound is in each of the mixer's slots.

use super::sound::SoundId;
use crate::mixer::Slot;

#[derive(Default)]
pub(super) struct Mixed {
    owners: Vec<Option<(SoundId, usize)>>,
    /// By a sound's index, how many slots it has.
    counts: Vec<u8>,
    sounds: usize,
}

impl Mixed {
    pub fn enter(&mut self, slot: Slot, sound: SoundId, voice: usize) {
        let slot = slot.0 as usize;
        self.owners.resize(self.owners.len().max(slot + 1), None);
        self.counts
            .resize(self.counts.len().max(sound.index + 1), 0);
        self.owners[slot] = Some((sound, voice));
        self.sounds += usize::from(self.counts[sound.index] == 0);
        self.counts[sound.index] += 1;
    }

    /// Returns whose the slot was. A voice that has left owns its slot no longer, though it still
    /// fades out there.
    pub fn leave(&mut self, slot: Slot) -> Option<(SoundId, usize)> {
        let (sound, voice) = self.owners[slot.0 as usize].take()?;
        self.counts[sound.index] -= 1;
        self.sounds -= usize::from(self.counts[sound.index] == 0);
        Some((sound, voice))
    }

    pub fn voices(&self) -> impl Iterator<Item = (SoundId, usize)> {
        self.owners.iter().flatten().copied()
    }

    /// How many sounds have a slot.
    pub fn sounds(&self) -> usize {
        self.sounds
    }
}
