//! What the other parts and the game read of the sounds.

use super::sound::{Sound, Stage};
use super::{Voices, limits, views};
use crate::catalog::tables::values::Steal;
use crate::catalog::{BusId, Catalog};
use crate::engine::ids::{Key, SoundId};
use crate::engine::report::{Shape, Voice};
use crate::engine::world::World;
use crate::fire::event::EmitterId;
use crate::units::{Gain, Seconds};

impl Voices {
    pub fn get(&self, id: SoundId) -> Option<&Sound> {
        self.sounds.get(id)
    }

    pub fn len(&self) -> usize {
        self.sounds.len()
    }

    pub fn ids(&self) -> Vec<SoundId> {
        self.sounds.ids()
    }

    /// The sound that a `start` with this key began.
    pub fn started(&self, key: Key) -> Option<SoundId> {
        self.sounds.started(key)
    }

    pub fn on_emitter(&self, emitter: EmitterId) -> Vec<SoundId> {
        self.sounds.by_emitter.get(emitter).to_vec()
    }

    pub fn has_any_on(&self, emitter: EmitterId) -> bool {
        !self.sounds.by_emitter.get(emitter).is_empty()
    }

    /// The sounds that would have to go for one more to fit, the first to go first.
    pub fn rivals(&self, limit: Option<super::sound::Limit>, steal: Steal) -> Vec<SoundId> {
        let rivals = |limit| limits::rivals(&self.sounds, limit, steal);
        limit.map(rivals).unwrap_or_default()
    }

    pub fn has_room_for_one_shot(&self) -> bool {
        self.sounds.has_room_for_one_shot()
    }

    /// The bus and the loudness of each voice that is heard.
    pub fn sounding(&self) -> impl Iterator<Item = (BusId, Gain)> {
        self.placer.slots.voices().filter_map(|(id, voice)| {
            let voice = &self
                .get(id)
                .filter(|sound| sound.stage == Stage::Playing)?
                .voices[voice];
            Some((voice.settings.bus, voice.loudness))
        })
    }

    /// How many sounds are in the mix.
    pub fn mixed(&self) -> usize {
        self.placer.slots.sounds()
    }

    /// Whether no sound is alive, and none is fading out in the mixer.
    pub fn is_silent(&self) -> bool {
        self.sounds.len() == 0 && self.placer.slots.is_empty()
    }

    pub fn has_touched(&self) -> bool {
        self.sounds.has_dirty()
    }

    /// Whether it needs a tick soon, even with no alarm.
    pub fn is_busy(&self) -> bool {
        self.placer.is_busy()
            || self.has_touched()
            || !self.stingers.is_empty()
            || !self.sounds.shaking.is_empty()
            || !self.gliding.0.is_empty()
    }

    pub fn next_alarm(&self) -> Option<Seconds> {
        self.sounds.next_alarm()
    }

    pub fn shake(&mut self, now: Seconds) -> f32 {
        views::shake(&mut self.sounds, now)
    }

    /// Oldest first. With `most`, only so many, and the mixed come first.
    pub fn list(
        &self,
        most: Option<usize>,
        world: &World,
        catalog: &Catalog,
        now: Seconds,
    ) -> Vec<Voice> {
        let voices = views::playing(&self.sounds, most)
            .flat_map(|sound| views::describe(sound, world, catalog, now));
        voices.take(most.unwrap_or(usize::MAX)).collect()
    }

    /// Also of the sounds that came and went since the last call.
    pub fn shapes(&mut self, world: &World) -> Vec<Shape> {
        self.shapes.take(&mut self.sounds, world)
    }
}
