//! The mixer's slots: which voice of which sound is in each, and the messages for them.

use std::sync::Arc;

use crate::dsp::Fading;
use crate::engine::ids::SoundId;
use crate::mixer::{Edge, Message, Outbox, Placement, SendGains, Slot, Slots, Start};
use crate::units::Seconds;

#[derive(Default)]
pub(crate) struct SlotTable {
    /// A voice that was removed owns its slot no longer, though it still fades out there.
    owners: Vec<Option<(SoundId, usize)>>,
    free: Vec<Slot>,
    /// By a sound's index, how many slots it owns.
    counts: Vec<u8>,
    sounds: usize,
    pub outbox: Outbox,
}

impl SlotTable {
    pub fn start(&mut self, start: Start, sound: SoundId, voice: usize) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        self.counts
            .resize(self.counts.len().max(sound.index + 1), 0);
        self.owners[slot.0 as usize] = Some((sound, voice));
        self.sounds += usize::from(self.counts[sound.index] == 0);
        self.counts[sound.index] += 1;
        self.outbox
            .push(Message::Start(slot, Box::new(Some(start))));
        slot
    }

    /// Returns the first of the new slots.
    fn grow(&mut self) -> Slot {
        let (first, count) = (self.owners.len() as u32, (2 * self.owners.len()).max(64));
        self.owners.resize(count, None);
        self.outbox.push(Message::Grow(Slots::new(count)));
        self.free.extend((first + 1..count as u32).rev().map(Slot));
        Slot(first)
    }

    #[inline]
    pub fn place(&mut self, slot: Slot, placement: Placement) {
        self.outbox.push(Message::Place(slot, placement));
    }

    pub fn send(&mut self, slot: Slot, gains: SendGains) {
        self.outbox.push(Message::Sends(slot, gains));
    }

    pub fn fade(&mut self, slot: Slot, fading: Fading) {
        self.outbox.push(Message::Fade(slot, fading));
    }

    pub fn move_onset(&mut self, slot: Slot, to: Seconds) {
        self.outbox.push(Message::Move(slot, to));
    }

    pub fn cut(&mut self, slot: Slot, fall: Option<Edge>) {
        self.outbox.push(Message::Cut(slot, fall));
    }

    pub fn owner(&self, slot: Slot) -> Option<(SoundId, usize)> {
        self.owners[slot.0 as usize]
    }

    pub fn set(&mut self, slot: Slot, param: Arc<str>, value: f32) {
        self.outbox.push(Message::Set(slot, param, value));
    }

    pub fn remove(&mut self, slot: Slot) {
        self.outbox.push(Message::Remove(slot));
        self.disown(slot);
    }

    /// The mixer is done with the slot. Returns whose it was.
    pub fn ended(&mut self, slot: Slot) -> Option<(SoundId, usize)> {
        self.free.push(slot);
        self.disown(slot)
    }

    fn disown(&mut self, slot: Slot) -> Option<(SoundId, usize)> {
        let (sound, voice) = self.owners[slot.0 as usize].take()?;
        self.counts[sound.index] -= 1;
        self.sounds -= usize::from(self.counts[sound.index] == 0);
        Some((sound, voice))
    }

    pub fn voices(&self) -> impl Iterator<Item = (SoundId, usize)> {
        self.owners.iter().flatten().copied()
    }

    /// How many sounds own a slot.
    pub fn sounds(&self) -> usize {
        self.sounds
    }

    /// Whether the mixer has no voice, not even one that is fading out.
    pub fn is_empty(&self) -> bool {
        self.free.len() == self.owners.len()
    }
}
