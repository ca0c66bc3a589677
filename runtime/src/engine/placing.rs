//! Step 5 of the tick: works out how each changed sound is heard, and moves voices in and out of
//! the mix. A sound that nothing has touched costs nothing here.

use super::Engine;
use super::budget::Claim;
use super::hearing;
use super::jobs::{Job, Ticket};
use super::library::{Fetched, RETRY};
use super::listening::{leeway, listen};
use super::sound::{Kind, Sound, SoundId, Stage};
use super::teller::Subject;
use super::voice::{Output, Voice};
use crate::assets::media::{Media, Origin};
use crate::notice::{Ending, Notice};
use crate::units::{Gain, Seconds};

/// Live, a one-shot that could not start within this time is dropped.
const LATE: Seconds = Seconds(0.25);
/// How long before its onset a streamed sound is made ready.
const STREAM_LEAD: Seconds = Seconds(0.5);
/// A sound that falls silent within this time no longer counts against the voice budget.
const BRIEF: Seconds = Seconds(0.06);

impl Sound {
    /// Whether its files are there, and its first ray.
    fn is_loaded(&self) -> bool {
        self.occlusion.passing().is_some() && self.live_voices().all(|voice| voice.media.is_some())
    }

    fn is_ready(&self) -> bool {
        self.is_loaded()
            && !self
                .voices
                .iter()
                .any(|voice| matches!(voice.output, Output::Opening(..)))
    }

    /// Whether it plays on as it did: mixed, or as a loop that is not and so needs no alarm.
    fn is_steady(&self) -> bool {
        let is_steady = |voice: &Voice| match (&voice.output, &voice.media) {
            _ if voice.head.is_paused => false,
            (Output::Real(_), _) => self.was_mixed == Some(true),
            (Output::Virtual, Some((_, region))) => {
                self.was_mixed == Some(false) && region.loop_from.is_some()
            }
            _ => false,
        };
        self.stage == Stage::Playing
            && self.ending.is_none()
            && self.occlusion.passing().is_some()
            && self.live_voices().all(is_steady)
    }

    fn is_paused(&self) -> bool {
        self.live_voices().all(|voice| voice.head.is_paused)
    }

    fn is_almost_gone(&self) -> bool {
        self.ending.is_some()
            && self.live_voices().all(|voice| {
                voice.is_real()
                    && voice
                        .fader()
                        .time_to_silence()
                        .is_some_and(|left| left <= BRIEF)
            })
    }

    /// How long until it must be ready to go to the mixer; not more than zero if it must be now.
    fn slack(&self, lead: Seconds) -> Seconds {
        let lead = if self.voices.iter().any(Voice::is_streamed) {
            STREAM_LEAD.max(lead)
        } else {
            lead
        };
        Seconds::ZERO - self.age() - lead
    }
}

impl Engine {
    pub(super) fn place(&mut self) {
        // Orders would only pile up; what is dirty stays so.
        if self.link.is_behind() {
            return;
        }
        let mut touched = std::mem::take(&mut self.touched);
        self.place_touched(&mut touched);
        self.touched = touched;
    }

    /// Offline, it stops short whenever it has asked for a file or a ray, and goes on once that is there: what
    /// happens at one moment must not depend on what was loaded before.
    fn place_touched(&mut self, touched: &mut Vec<SoundId>) {
        let is_resumed = !touched.is_empty();
        self.sounds.take_dirty(self.now, touched);
        if is_resumed {
            touched.sort_unstable();
            touched.dedup();
        }
        let must_wait = |engine: &Self| !engine.is_live && !engine.jobs.is_empty();
        touched.retain(|&id| !self.measure(id));
        if !self.sounds.contested.is_empty() {
            self.fill_limits();
            let mut changed = Vec::new();
            self.sounds.take_dirty(self.now, &mut changed);
            touched.extend(changed.into_iter().filter(|&id| !self.measure(id)));
            self.sounds.contested.clear();
        }
        self.cast_first_rays();
        if must_wait(self) {
            return;
        }
        let measured = touched.len();
        for id in self.streams.decide() {
            self.claim(id);
            touched.push(id);
        }
        self.budget.decide(self.catalog.voice_budget(), |index| {
            touched.extend(self.sounds.id_at(index))
        });
        for &id in &touched[measured..] {
            self.follow_closely(id);
        }
        touched.iter().for_each(|&id| self.prepare(id));
        if must_wait(self) {
            return;
        }
        self.cohorts.retain(|cohort| {
            let is_waiting = cohort
                .iter()
                .any(|&id| self.sounds.get(id).is_some_and(|sound| !sound.is_ready()));
            for &id in cohort.iter().filter(|_| !is_waiting) {
                self.sounds
                    .get_mut(id)
                    .into_iter()
                    .for_each(|sound| sound.is_held = false);
                touched.push(id);
            }
            is_waiting
        });
        touched.drain(..).for_each(|id| self.play_on(id));
    }

    /// Brings a sound up to now, and says whether it wants a voice. Returns whether that was all
    /// there is to do, as it is for most: they are in the mix or out of it, and have only moved.
    fn measure(&mut self, id: SoundId) -> bool {
        let Some(sound) = self.sounds.get_mut(id) else {
            return true;
        };
        for index in 0..sound.voices.len() {
            let voice = &mut sound.voices[index];
            voice.advance(self.now);
            if voice.is_done() {
                continue;
            }
            if voice.is_lost()
                && sound.stage > Stage::Preparing
                && voice.remaining().is_some_and(|left| left.0 <= 1e-6)
            {
                voice.output = Output::Done;
            } else if let Output::Lost(retry_at) = voice.output {
                if retry_at > self.now {
                    continue;
                }
                // A pack that was saved anew has other handles on its files.
                if let Origin::File(file) = &mut voice.asset.origin
                    && let Some(newest) = self
                        .catalog
                        .files
                        .find(&file.path)
                        .files
                        .iter()
                        .find(|newest| newest.path == file.path)
                {
                    *file = newest.clone();
                }
                match self.library.fetch(&voice.asset, Some(id), &mut self.jobs) {
                    Fetched::Ready(media) => {
                        voice.take_media(media, &sound.source.layers[voice.layer], sound.may_loop)
                    }
                    Fetched::Pending => {}
                    Fetched::Failed if voice.is_looping() => {
                        voice.output = Output::Lost(self.now + RETRY)
                    }
                    Fetched::Failed => sound.fail(index),
                }
            } else if voice.media.is_none() {
                match self.library.fetch(&voice.asset, Some(id), &mut self.jobs) {
                    Fetched::Ready(media) => {
                        voice.take_media(media, &sound.source.layers[voice.layer], sound.may_loop)
                    }
                    Fetched::Pending => {}
                    Fetched::Failed => {
                        sound.fail(index);
                        let file = || Some(sound.voices[index].asset.name());
                        self.teller.note(
                            self.now,
                            "failed",
                            Subject::of(sound, &self.space, &self.catalog),
                            file,
                        );
                    }
                }
            } else if sound.stage > Stage::Preparing
                && !voice.is_real()
                && voice.remaining().is_some_and(|left| left.0 <= 1e-6)
            {
                voice.output = Output::Done;
            }
        }
        if sound.live_voices().next().is_none() {
            // A very short sound may be over before a tick has seen it begin.
            if sound.stage == Stage::Scheduled && sound.ending.is_none() {
                self.announce(id);
            }
            self.retire(id);
            return true;
        }
        listen(sound, &self.space, &self.buses);
        let is_occluded = self.scenery.scene().is_some()
            && sound
                .live_voices()
                .any(|voice| voice.settings.is_occluded && !voice.settings.global);
        let at = is_occluded
            .then(|| hearing::position(&sound.firing, sound.body(&self.space)))
            .flatten();
        self.rays.watch(
            id,
            sound,
            at.map(|at| (at, self.space.listener.origin())),
            self.now,
        );
        sound.was_in_earshot = sound.reach > Gain::FAINTEST;
        let is_steady = sound.is_steady();
        self.claim(id);
        self.sounds.contest(id);
        let Some(sound) = self.sounds.get_mut(id) else {
            return true;
        };
        // If the budget decides otherwise, it has the sound placed again.
        let is_done = is_steady && sound.was_mixed == Some(self.budget.is_granted(id.index));
        if is_done {
            sound
                .voices
                .iter_mut()
                .for_each(|voice| voice.steer(&mut self.link));
        }
        let leeway = match is_done && sound.was_mixed == Some(false) {
            true => leeway(sound, &self.space, is_occluded),
            false => 0.0,
        };
        self.sounds.set_leeway(id, leeway);
        is_done
    }

    /// Says whether the sound wants a voice. One that needs streams must get those first.
    #[inline]
    fn claim(&mut self, id: SoundId) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        let is_due =
            sound.is_steady() || sound.is_loaded() && sound.slack(self.lead) <= Seconds::ZERO;
        let wants_voice = is_due
            && sound.loudness > Gain::FAINTEST
            && !sound.is_over_limit
            && !sound.is_almost_gone();
        let claim = wants_voice.then_some(Claim {
            priority: sound.settings.priority,
            loudness: sound.loudness,
        });
        let streams = sound
            .live_voices()
            .filter(|voice| voice.is_streamed())
            .count();
        if streams > 0 || sound.has_streams.is_some() {
            sound.has_streams = self.streams.claim(id, claim.zip(Some(streams)));
        }
        self.budget
            .claim(id.index, claim.filter(|_| sound.has_streams != Some(false)));
    }

    /// A sound that gains a voice may not have followed the listener's last steps and turns.
    fn follow_closely(&mut self, id: SoundId) {
        self.sounds.set_leeway(id, 0.0);
        if let Some(sound) = self.sounds.get_mut(id) {
            sound
                .voices
                .iter_mut()
                .for_each(|voice| voice.advance(self.now));
            listen(sound, &self.space, &self.buses);
        }
    }

    /// Takes out of the mix the voices that should not be there, and opens the streams of those that should.
    fn prepare(&mut self, id: SoundId) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        let is_granted = self.budget.is_granted(id.index) || sound.is_almost_gone();
        for (index, voice) in sound.voices.iter_mut().enumerate() {
            voice.advance(self.now);
            match (
                &voice.output,
                is_granted && !voice.head.is_paused,
                &voice.media,
            ) {
                (&Output::Real(slot), false, _) => {
                    self.link.leave(slot);
                    self.mixed.leave(slot);
                    voice.output = Output::Virtual;
                }
                (Output::Opening(..) | Output::Opened(..), false, _) => {
                    voice.output = Output::Virtual
                }
                (Output::Virtual, true, Some((Media::Streamed(file, format), region))) => {
                    self.tickets += 1;
                    voice.ticket = self.tickets;
                    let ticket = Ticket {
                        sound: id,
                        voice: index,
                        number: self.tickets,
                    };
                    let played = if sound.stage == Stage::Preparing {
                        0.0
                    } else {
                        voice.head.played.floor()
                    };
                    self.jobs.push(Job::Open {
                        ticket,
                        file: file.clone(),
                        format: *format,
                        region: *region,
                        played: played as u64,
                    });
                    voice.output = Output::Opening(ticket, played);
                }
                _ => {}
            }
        }
    }

    /// Starts what is ready, tells the mixer what has changed, and sets the sound's next alarm.
    fn play_on(&mut self, id: SoundId) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound
            .voices
            .iter_mut()
            .for_each(|voice| voice.advance(self.now));
        let retries = sound.voices.iter().filter_map(|voice| match voice.output {
            Output::Lost(retry_at) if retry_at > self.now => Some(retry_at),
            _ => None,
        });
        if let Some(retry_at) = retries.reduce(Seconds::min) {
            self.sounds.set_alarm(id, retry_at);
        }
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        let is_ready = sound.is_ready();
        if sound.stage == Stage::Preparing {
            let slack = sound.slack(self.lead);
            if !is_ready || sound.is_held || sound.is_paused() {
                return;
            } else if slack > Seconds::ZERO {
                return self.sounds.set_alarm(id, self.now + slack);
            }
            let lateness = sound.age().max(Seconds::ZERO);
            if self.is_live
                && lateness > LATE
                && matches!(sound.kind, Kind::OneShot | Kind::Parting)
            {
                return self.cut(id, Ending::Late);
            }
            for voice in &mut sound.voices {
                (voice.head.age, voice.head.played) = (voice.head.age - lateness, 0.0);
            }
            sound.stage = Stage::Scheduled;
        }

        // Layers enter the mix in one tick, so that they stay in step.
        let may_enter = is_ready && self.budget.is_granted(id.index);
        let has_stream = sound.voices.iter().any(Voice::is_streamed);
        for (index, voice) in sound.voices.iter_mut().enumerate() {
            voice.steer(&mut self.link);
            if may_enter
                && !voice.head.is_paused
                && let Some(start) = voice.start(has_stream)
            {
                let slot = self.link.start(start);
                self.mixed.enter(slot, id, index);
                voice.output = Output::Real(slot);
            }
        }

        let until_onset = Some(Seconds::ZERO - sound.age()).filter(|left| left.0 > 1e-9);
        let unmixed = sound
            .live_voices()
            .filter(|voice| !voice.is_real() && !voice.head.is_paused);
        let alarm = unmixed
            .filter_map(Voice::remaining)
            .chain(until_onset.filter(|_| !sound.is_paused()))
            .reduce(Seconds::min);
        if until_onset.is_none() && is_ready && sound.ending.is_none() {
            self.announce(id);
        }
        if let Some(left) = alarm {
            self.sounds
                .set_alarm(id, self.now + left.max(Seconds::ZERO));
        }
    }

    /// Tells that a sound has begun, and notes when it goes virtual.
    fn announce(&mut self, id: SoundId) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        let is_new = std::mem::replace(&mut sound.stage, Stage::Playing) != Stage::Playing;
        let is_mixed = self.budget.is_granted(id.index);
        let has_changed =
            (is_new || !sound.is_paused()) && sound.was_mixed.replace(is_mixed) != Some(is_mixed);
        let has_played = sound.has_played;
        sound.has_played |= is_mixed;

        let subject = Subject::of(sound, &self.space, &self.catalog);
        let loaded = || sound.voices.iter().filter(|voice| voice.media.is_some());
        if has_changed && !(is_mixed && has_played) {
            let time = if is_new {
                self.now - sound.age()
            } else {
                self.now
            };
            for voice in loaded() {
                self.teller.note(
                    time,
                    if is_mixed { "play" } else { "virtual" },
                    subject,
                    || Some(voice.asset.name()),
                );
            }
        }
        if is_new {
            self.stats.started += 1;
            self.teller.tell(subject, |cause| Notice::Started {
                cause,
                file: loaded()
                    .next()
                    .map(|voice| voice.asset.name())
                    .unwrap_or_default(),
                subtitle: sound.settings.subtitle.clone(),
                data: sound.settings.data.clone(),
                is_in_earshot: loaded().any(|voice| voice.heard > Gain::FAINTEST),
            });
        }
    }
}
