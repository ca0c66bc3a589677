//! The sounds that are alive, from their start to their end, and their voices in the mixer. On the
//! engine's thread.

mod budget;
mod buses;
mod cued;
mod handled;
mod hearing;
mod index;
mod limits;
mod live;
mod loading;
mod occlusion;
mod onsets;
mod placement;
mod placing;
mod queries;
mod rays;
mod slots;
mod sound;
mod sounds;
mod streams;
#[cfg(test)]
mod tests;
mod views;
mod voice;
mod waiting;

use std::collections::BTreeSet;
use std::sync::Arc;

use placing::{Measured, Placer};
pub(super) use sound::Sound;
use sound::Stage;
use sounds::Sounds;
use voice::{EngineVoice, VoiceState};

use super::ids::{Key, Kind, SoundId};
use super::jobs::{Passing, Ticket};
use super::tick::Tick;
use super::world::{Body, Changes};
use crate::assets::files::FileId;
use crate::assets::media::{Asset, StreamError, StreamReader, StreamWriter};
use crate::catalog::tables::values::Quantize;
use crate::catalog::{Catalog, Settings, Source};
use crate::dsp::{Fade, Fading};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::mixer::{Outbox, Reply};
use crate::notice::Ending;
use crate::units::Seconds;

/// An end that another part must hear of.
pub(super) enum Ended {
    Track(SoundId, Ending),
    /// A started loop whose file did not play, or whose input has gone.
    FailedLoop(Box<Firing>, Asset),
}

#[derive(Default)]
pub(super) struct Voices {
    sounds: Sounds,
    placer: Placer,
    /// The sounds that are being placed. Some stay here while their files are waited for.
    open: Vec<SoundId>,
    /// Those with a param of their own that is on its way, and when they were last touched for it.
    gliding: (BTreeSet<SoundId>, Seconds),
    ended: Vec<Ended>,
    /// The new sounds that are to wait for a point of the music.
    stingers: Vec<(SoundId, Quantize)>,
    shapes: views::Shapes,
}

/// Starting, changing and ending sounds.
impl Voices {
    /// Adds a sound in place of `rivals`.
    pub fn admit(&mut self, sound: Sound, rivals: Vec<SoundId>, tick: &mut Tick) -> SoundId {
        rivals.into_iter().for_each(|id| self.give_way(id, tick));
        let is_fired = sound.kind != Kind::OnStop && sound.firing.owner != Firing::AUDITION;
        // One that crosses over from another goes with that one's fade.
        let quantize = sound
            .settings
            .quantize
            .filter(|_| is_fired && sound.voices[0].fader.is_none() && sound.wait.is_none());
        let id = self.sounds.insert(sound);
        self.stingers
            .extend(quantize.map(|quantize| (id, quantize)));
        self.sounds
            .get_mut(id)
            .into_iter()
            .for_each(|sound| self.placer.onsets.join(id, sound));
        id
    }

    /// A loop waits for another place, and any other sound ends.
    fn give_way(&mut self, id: SoundId, tick: &mut Tick) {
        match self.sounds.get(id).is_some_and(Sound::loops) {
            true => limits::set_waiting(&mut self.sounds, id, true),
            false => self.stop(id, Ending::Stolen, Some(Fade::linear(Fade::SHORTEST)), tick),
        }
    }

    /// The sounds that are admitted until [`Self::close_cohort`] begin on one frame.
    pub fn open_cohort(&mut self) {
        self.placer.onsets.open_cohort();
    }

    pub fn close_cohort(&mut self) {
        self.placer.onsets.close_cohort();
    }

    /// To change a sound's event. The sound is placed anew.
    pub fn firing_mut(&mut self, id: SoundId) -> Option<&mut Firing> {
        self.sounds.touch(id);
        self.sounds.get_mut(id).map(|sound| &mut sound.firing)
    }

    /// After [`Self::firing_mut`] has changed its params.
    pub fn follow_params(&mut self, id: SoundId, tick: &Tick) {
        if let Some(sound) = self.sounds.get_mut(id) {
            sound.follow_params(false, tick);
            (self.gliding.0).extend(sound.smoothed.is_moving(tick.now()).then_some(id));
        }
    }

    /// The sound keeps its source, and its other keys follow.
    pub fn follow(&mut self, id: SoundId, settings: Arc<Settings>, catalog: &Catalog) {
        let sound = self.sounds.get_mut(id);
        if let Some(sound) = sound.filter(|sound| !Arc::ptr_eq(&sound.settings, &settings)) {
            let was_over_limit = sound.is_over_limit;
            sound.follow(settings, catalog);
            self.sounds.regroup(id);
            // Its limit may have gone.
            if was_over_limit {
                self.end_wait(id);
            }
        }
    }

    /// Frees the sound's key at once, and fades it out: with `fade`, or else its own `fade_out`.
    pub fn stop(&mut self, id: SoundId, why: Ending, fade: Option<Fade>, tick: &mut Tick) {
        let sound = self.sounds.get_mut(id);
        if let Some(sound) = sound.filter(|sound| sound.ending.is_none()) {
            sound.stop(why, fade, &mut self.placer.slots, tick);
            self.sounds.regroup(id);
        }
    }

    /// Stops a started sound. One that had its key before and still fades out is hurried, or quick
    /// starts and stops would pile up.
    pub fn stop_started(&mut self, id: SoundId, key: Key, tick: &mut Tick) {
        self.stop(id, Ending::Stopped, None, tick);
        if let Some(older) = self.sounds.replace_stopped(key, id) {
            self.turn_fade(older, Fading::Out(Fade::linear(Seconds(0.05))), tick.now());
        }
    }

    /// Stops the one-shots of a key: all, or only those that have not begun.
    pub fn stop_one_shots(&mut self, key: Key, spares_playing: bool, tick: &mut Tick) {
        for id in self.sounds.by_key.get((key, Kind::OneShot)).to_vec() {
            if !spares_playing
                || self
                    .get(id)
                    .is_some_and(|sound| sound.stage < Stage::Playing)
            {
                self.stop(id, Ending::Stopped, None, tick);
            }
        }
    }

    /// Turns a sound's fade, whichever way it goes now.
    pub fn turn_fade(&mut self, id: SoundId, fading: Fading, now: Seconds) {
        if let Some(sound) = self.sounds.get_mut(id) {
            sound.turn_fade(fading, &mut self.placer.slots, now);
            self.sounds.regroup(id);
        }
    }

    /// Fades out the started sound `id` and all that had its key before. If one of those is a loop
    /// of the `wanted` source and line, it comes back instead, and is returned.
    pub fn crossfade(
        &mut self,
        id: SoundId,
        key: Key,
        fade: Fade,
        wanted: (Option<&Source>, Option<&str>),
        tick: &mut Tick,
    ) -> Option<SoundId> {
        self.stop(id, Ending::Stopped, Some(fade), tick);
        self.sounds.crossing.put(id, Some(key));
        let is_wanted = |old: &Sound| old.plays(wanted.0, wanted.1) && old.loops();
        let crossing = self.sounds.crossing.get(key).to_vec();
        let returning = crossing
            .iter()
            .copied()
            .find(|&id| self.get(id).is_some_and(is_wanted));
        for id in crossing.into_iter().filter(|&id| Some(id) != returning) {
            self.turn_fade(id, Fading::Out(fade), tick.now());
        }
        let id = returning?;
        self.sounds.crossing.put(id, None);
        self.turn_fade(id, Fading::In(fade.length), tick.now());
        self.sounds.by_key.put(id, Some((key, Kind::Started)));
        Some(id)
    }

    /// For a loop that has come back.
    pub fn wait_if_full(&mut self, id: SoundId) {
        limits::wait_if_full(&mut self.sounds, id);
    }

    /// The sound rings out, and no `update` or `stop` finds it.
    pub fn release_key(&mut self, id: SoundId) {
        self.sounds.by_key.put(id, None);
    }

    /// Its loops, its inputs and what waits or is paused alone stop, and its other sounds ring out where it was.
    pub fn despawn(&mut self, emitter: EmitterId, remains: &Body, tick: &mut Tick) {
        for id in self.on_emitter(emitter) {
            let Some(sound) = self.sounds.get_mut(id) else {
                continue;
            };
            sound.remains = Some(Box::new(remains.clone()));
            if sound.is_paused_alone || sound.wait.is_some() {
                self.cut(id, Ending::Stopped, tick);
                continue;
            } else if sound.loops() || sound.live_voices().any(EngineVoice::is_input) {
                self.stop(id, Ending::Stopped, None, tick);
            }
            self.sounds.detach(id);
            self.sounds.regroup(id);
        }
    }

    /// Stops all that would never end by itself or, if `at_once`, everything.
    pub fn finish(&mut self, at_once: bool, tick: &mut Tick) {
        for id in self.sounds.ids() {
            let Some(sound) = self.sounds.get(id) else {
                continue;
            };
            if at_once || sound.is_frozen(tick.buses) {
                self.cut(id, Ending::Stopped, tick);
            } else if sound.loops()
                || sound.kind == Kind::Music
                || sound.live_voices().any(|voice| voice.live.is_some())
            {
                self.stop(id, Ending::Stopped, None, tick);
            }
        }
    }

    /// Ends a sound as fast as can be without a click, also one that is fading out.
    fn cut(&mut self, id: SoundId, why: Ending, tick: &mut Tick) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.ending.get_or_insert(why);
        for voice in &mut sound.voices {
            voice.leave_mix(VoiceState::Done, &mut self.placer.slots);
        }
        self.retire(id, tick);
    }

    /// Removes a sound that has no voice left in the mixer.
    fn retire(&mut self, id: SoundId, tick: &mut Tick) {
        let is_started = matches!(self.sounds.by_key.key_of(id), Some((_, Kind::Started)));
        let Some(sound) = self.sounds.remove(id) else {
            return;
        };
        self.placer.withdraw(id);
        self.shapes.keep_if_unseen(&sound, tick.world);
        tick.clips.release();
        let why = sound.announce_end(tick);
        let is_loop = sound.may_loop && sound.voices.iter().any(|voice| voice.settings.loops);
        let has_lost_input = why == Ending::Finished && sound.voices[0].is_input();
        if sound.kind == Kind::Music {
            self.ended.push(Ended::Track(id, why));
        } else if (why == Ending::Failed || has_lost_input) && is_started && is_loop {
            self.ended.push(Ended::FailedLoop(
                Box::new(sound.firing),
                sound.voices[0].asset.clone(),
            ));
        }
    }

    pub fn take_stingers(&mut self) -> impl Iterator<Item = (SoundId, Quantize)> {
        self.stingers.drain(..).inspect(|&(id, _)| {
            if self
                .sounds
                .get_mut(id)
                .is_some_and(|sound| sound.wait.take().is_some())
            {
                self.sounds.touch(id);
            }
        })
    }

    pub fn take_ended(&mut self) -> impl Iterator<Item = Ended> {
        self.ended.drain(..)
    }
}

/// What the mixer and the loader have finished.
impl Voices {
    pub fn take_reply(&mut self, reply: Reply, tick: &mut Tick) {
        match reply {
            Reply::Started(slot, slip, _) => {
                self.placer
                    .onsets
                    .confirm(slot, slip, &mut self.sounds, tick.now())
            }
            Reply::Ended(slot, source) => {
                // This brings a generator home.
                drop(source);
                tick.clips.release();
                if let Some((id, voice)) = self.placer.slots.ended(slot)
                    && let Some(sound) = self.sounds.get_mut(id)
                {
                    loading::end_voice(sound, voice, tick.now());
                    self.sounds.touch(id);
                }
            }
            Reply::Located(slot, time, played) => self.locate(slot, (time, played), tick.now()),
            Reply::Name(_)
            | Reply::Slots(_)
            | Reply::Graph(_)
            | Reply::Rewired(_)
            | Reply::Binaural(_) => {}
        }
    }

    pub fn take_stream(
        &mut self,
        ticket: Ticket,
        file: FileId,
        opened: Result<(Box<StreamWriter>, StreamReader), StreamError>,
        tick: &mut Tick,
    ) {
        let sound = self.sounds.get_mut(ticket.sound);
        if let Some(writer) =
            sound.and_then(|sound| loading::take_stream(sound, ticket, file, opened, tick))
        {
            self.keep_filling(ticket, writer, tick);
        }
        self.sounds.touch(ticket.sound);
    }

    pub fn keep_filling(&mut self, ticket: Ticket, writer: Box<StreamWriter>, tick: &mut Tick) {
        if writer.is_broken {
            self.lose_stream(ticket, tick);
        }
        tick.clips.keep_filling(ticket, writer);
    }

    pub fn lose_stream(&mut self, ticket: Ticket, tick: &mut Tick) {
        if let Some(sound) = self.sounds.get_mut(ticket.sound) {
            loading::lose_stream(sound, ticket, &mut self.placer.slots, tick);
            self.sounds.touch(ticket.sound);
        }
    }

    pub fn take_rays(&mut self, results: Vec<(SoundId, Passing)>, now: Seconds) {
        self.placer
            .rays
            .take_results(results, &mut self.sounds, now);
    }
}

/// Placing. A sound that is touched is placed anew in this tick.
impl Voices {
    pub fn touch(&mut self, ids: Vec<SoundId>) {
        ids.into_iter().for_each(|id| self.sounds.touch(id));
    }

    #[inline]
    pub fn touch_emitter(&mut self, emitter: EmitterId) {
        self.sounds.touch_emitter(emitter);
    }

    pub fn touch_inputs(&mut self) {
        self.sounds.touch_live(EngineVoice::is_input);
    }

    /// Those in the mix that have sends. The others are placed anew as they enter it.
    pub fn touch_sending(&mut self) {
        for (id, voice) in self.placer.slots.voices() {
            if (self.sounds.get(id)).is_some_and(|sound| sound.voices[voice].sends.is_some()) {
                self.sounds.touch(id);
            }
        }
    }

    pub fn touch_all(&mut self) {
        self.sounds.touch_all();
    }

    pub fn follow_world(&mut self, changes: Changes) {
        changes
            .listener_travel
            .inspect(|&travel| self.sounds.touch_by_listener(travel));
        if changes.has_new_scene {
            self.sounds.touch_all();
        }
        let params = changes.params;
        if !params.names.is_empty() {
            self.sounds
                .touch_by_params(|name| params.names.contains(name));
            self.sounds.touch_live(EngineVoice::is_generator);
        }
        (params.emitters.into_iter()).for_each(|emitter| self.touch_emitter(emitter));
    }

    fn touch_gliding(&mut self, now: Seconds) {
        if std::mem::replace(&mut self.gliding.1, now) != now {
            self.gliding.0.retain(|&id| {
                self.sounds.touch(id);
                (self.sounds.get(id)).is_some_and(|sound| sound.smoothed.is_moving(now))
            });
        }
    }

    pub fn place(&mut self, tick: &mut Tick) {
        self.touch_gliding(tick.now());
        self.placer.rays.ease(&mut self.sounds, tick.now());
        let mut open = std::mem::take(&mut self.open);
        self.place_touched(&mut open, tick);
        self.open = open;
        self.placer.rays.cast_stale(&mut self.sounds, tick);
    }

    /// If the loader can do at once what this has asked for, it stops short, and goes on in the next
    /// tick with the results. What happens at one moment then does not depend on what was loaded before.
    fn place_touched(&mut self, open: &mut Vec<SoundId>, tick: &mut Tick) {
        let is_resumed = !open.is_empty();
        self.sounds.take_dirty(tick.now(), open);
        if is_resumed {
            open.sort_unstable();
            open.dedup();
        }
        let mut kept = 0;
        for at in 0..open.len() {
            open.get(at + 2).inspect(|&&id| self.sounds.prefetch(id));
            if self.is_open(open[at], tick) {
                (open[kept], kept) = (open[at], kept + 1);
            }
        }
        open.truncate(kept);
        if !self.sounds.contested.is_empty() {
            self.fill_limits(open, tick);
        }
        self.placer.rays.cast_first(tick);
        if tick.loader.catch_up() {
            return;
        }
        self.placer.decide(open, &mut self.sounds, tick);
        if tick.loader.catch_up() {
            return;
        }
        self.placer
            .onsets
            .release(&mut self.sounds, tick.timing, open);
        for id in open.drain(..) {
            match self
                .sounds
                .get_mut(id)
                .map(|sound| self.placer.play(id, sound, tick))
            {
                Some(Ok(Some(alarm))) => self.sounds.set_alarm(id, alarm),
                Some(Err(why)) => self.cut(id, why, tick),
                _ => {}
            }
        }
        self.placer.onsets.hold_the_rest(&mut self.sounds);
    }

    fn is_open(&mut self, id: SoundId, tick: &mut Tick) -> bool {
        let measured = self.placer.measure(id, &mut self.sounds, tick);
        if matches!(measured, Measured::Over) {
            self.retire(id, tick);
        }
        matches!(measured, Measured::Open)
    }

    /// Gives waiting sounds the places that are free, and those of sounds that have become quieter.
    fn fill_limits(&mut self, open: &mut Vec<SoundId>, tick: &mut Tick) {
        for rule in self.sounds.take_contested() {
            while let Some((id, rivals)) = limits::next_to_enter(&self.sounds, rule) {
                rivals.into_iter().for_each(|id| self.give_way(id, tick));
                limits::set_waiting(&mut self.sounds, id, false);
                self.end_wait(id);
            }
        }
        let mut changed = Vec::new();
        self.sounds.take_dirty(tick.now(), &mut changed);
        open.extend(changed.into_iter().filter(|&id| self.is_open(id, tick)));
        self.sounds.contested.clear();
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.placer.slots.outbox
    }
}
