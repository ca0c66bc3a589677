//! What the music does to a sound that is tied to its time, and learns of it.

use super::Voices;
use super::sound::{Sound, Stage};
use crate::command::Timeline;
use crate::dsp::Fade;
use crate::engine::ids::SoundId;
use crate::engine::request::Track;
use crate::mixer::{Edge, Slot};
use crate::units::Seconds;

impl Voices {
    /// Has a sound that has not begun start so long from now, before its `delay`. One that `keeps_time`
    /// and is late begins in mid-sound.
    pub fn aim(&mut self, id: SoundId, until: Seconds, keeps_time: bool, now: Seconds) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.advance(now);
        sound.keeps_time = keeps_time;
        let may_move = match sound.stage {
            Stage::Preparing => keeps_time || until >= Seconds::ZERO,
            _ => sound.age() < Seconds::ZERO && until >= Seconds::ZERO,
        };
        let has_moved = |sound: &Sound| (wait(sound, now) - until).0.abs() > 1e-7;
        if may_move && has_moved(sound) {
            for voice in &mut sound.voices {
                voice.head.age = Seconds(-until.0 * voice.head.pace) - voice.delay();
                (voice.head.played, voice.has_moved) = (0.0, true);
            }
            self.sounds.touch(id);
        }
    }

    /// Has a piece of music fade out from so long after now. With none, that is undone.
    pub fn cut_at(&mut self, id: SoundId, cut: Option<(Seconds, Fade)>, now: Seconds) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.advance(now);
        for voice in &mut sound.voices {
            let (head, slot) = (voice.head, voice.slot());
            let Some(((media, _), edges)) = voice.media.as_ref().zip(voice.edges.as_mut()) else {
                continue;
            };
            let fall = cut.map(|(until, mut fade)| {
                // It is in the file's time, and must not become too short on the clock.
                let speed = head.frames_per_second / media.format().rate.per_second();
                if fade.length > Seconds::ZERO {
                    fade.length = fade.length.max(Seconds(Fade::SHORTEST.0 * speed));
                }
                let at =
                    head.played + (until.0 + head.elapsed().0.min(0.0)) * head.frames_per_second;
                Edge { at, fade }
            });
            // A tail that is fading since an earlier change goes on with that.
            if edges[1].is_none_or(|earlier| earlier.at > head.played) {
                edges[1] = fall;
                slot.inspect(|&slot| self.placer.slots.cut(slot, fall));
            }
        }
        self.sounds.touch(id);
    }

    /// A change of speed is ramped in the mixer, which then tells how many frames a voice has played
    /// by a time. Its layers that are not mixed go by the first that is.
    pub(super) fn locate(&mut self, slot: Slot, (time, played): (Seconds, f64), now: Seconds) {
        let Some((id, index)) = self.placer.slots.owner(slot) else {
            return;
        };
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.advance(now);
        let head = sound.voices[index].head;
        if head.age <= Seconds::ZERO || head.frames_per_second == 0.0 {
            return;
        }
        let late = (played - head.played) / head.frames_per_second - (time - now).0;
        let is_first = !sound.voices[..index].iter().any(|voice| voice.is_real());
        for (at, voice) in sound.voices.iter_mut().enumerate() {
            if at == index || is_first && !voice.is_real() {
                voice.head.played =
                    (voice.head.played + late * voice.head.frames_per_second).max(0.0);
            }
        }
    }

    pub fn track(&self, id: SoundId, now: Seconds) -> Option<Track> {
        let sound = self.sounds.get(id)?;
        let lines = || {
            sound
                .voices
                .iter()
                .filter_map(|voice| Some((voice, sound.timeline(voice, now)?)))
        };
        // The first layer gives the length, even once a longer one has to tell the time.
        let running = lines().find(|(voice, _)| !voice.is_done());
        let line = lines().next().map(|(_, first)| match running {
            Some((_, line)) => Timeline {
                played: line.played - line.start + first.start,
                speed: line.speed,
                is_paused: line.is_paused,
                ..first
            },
            None => first,
        });
        let voice = running.map_or(&sound.voices[0], |(voice, _)| voice);
        let is_scheduled = sound.stage > Stage::Preparing;
        Some(Track {
            // It may have come to its onset since it was last placed.
            has_begun: sound.stage == Stage::Playing || is_scheduled && wait(sound, now).0 < 1e-4,
            is_scheduled,
            is_ready: is_scheduled || sound.is_ready() && voice.delay() > Seconds::ZERO,
            may_slip: sound.is_unconfirmed,
            bus: voice.settings.bus,
            wait: wait(sound, now),
            file: sound.variation,
            line: line.filter(|_| sound.is_loaded()),
            pace: voice.head.pace,
            fader: voice.fader_at(voice.head.at(now)),
        })
    }
}

/// On the clock, until it begins but for its `delay`.
fn wait(sound: &Sound, now: Seconds) -> Seconds {
    let voice = sound.live_voices().next().unwrap_or(&sound.voices[0]);
    let head = voice.head.at(now);
    Seconds(-(head.age + voice.delay()).0 / head.pace)
}
