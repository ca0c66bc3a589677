//! What the game does to one sound through its handle, and learns of it.

use super::Voices;
use crate::command::Timeline;
use crate::engine::ids::SoundId;
use crate::engine::tick::Tick;
use crate::notice::Ending;
use crate::units::Seconds;

impl Voices {
    pub fn set_paused(&mut self, id: SoundId, is_paused: bool) {
        if let Some(sound) = self.sounds.get_mut(id) {
            sound.is_paused_alone = is_paused;
            self.sounds.touch(id);
        }
    }

    /// Each layer goes on from this time in its own file.
    pub fn seek(&mut self, id: SoundId, to: Seconds, now: Seconds) {
        let sound = self.sounds.get_mut(id);
        if let Some(sound) = sound.filter(|sound| sound.ending.is_none()) {
            sound.advance(now);
            sound.seeks += 1;
            (sound.voices.iter_mut()).for_each(|voice| voice.seek(to, &mut self.placer.slots));
            self.sounds.touch(id);
        }
    }

    /// Stops it. One that is frozen ends at once, even in mid-fade, or it would go on after the pause.
    pub fn end(&mut self, id: SoundId, tick: &mut Tick) {
        match self
            .get(id)
            .is_some_and(|sound| sound.is_frozen(tick.buses) || sound.is_paused())
        {
            true => self.cut(id, Ending::Stopped, tick),
            false => self.stop(id, Ending::Stopped, None, tick),
        }
    }

    /// Of the layer with the longest file. None until the files are there.
    pub fn timeline(&self, id: SoundId, now: Seconds) -> Option<Timeline> {
        let sound = self.get(id).filter(|sound| sound.is_loaded())?;
        let lines = sound
            .voices
            .iter()
            .filter_map(|voice| sound.timeline(voice, now));
        let length = |line: &Timeline| line.duration.unwrap_or(f64::MAX);
        lines.max_by(|a, b| length(a).total_cmp(&length(b)))
    }
}
