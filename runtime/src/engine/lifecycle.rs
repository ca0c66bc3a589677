//! A sound's life in the engine: made, kept up with its rules, stopped, and gone.

use std::sync::Arc;

use super::Engine;
use super::listening;
use super::sound::{Kind, Sound, SoundId, Stage};
use super::teller::Subject;
use super::voice::{Output, Voice};
use crate::catalog::{Settings, Source};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::mixer::{Fade, Fader, Fading};
use crate::notice::{Ending, Notice};
use crate::units::{Gain, Seconds};

/// Where a sound departs from its rules.
pub(super) struct Launch {
    /// In place of its `delay`.
    pub delay: Option<Seconds>,
    /// Before its `delay`.
    pub wait: Seconds,
    /// In place of its `fade_in`.
    pub rise: Option<Fader>,
    pub may_loop: bool,
}

impl Launch {
    /// As the rules say.
    pub fn of(kind: Kind) -> Self {
        Self {
            delay: None,
            wait: Seconds::ZERO,
            rise: None,
            may_loop: kind == Kind::Started,
        }
    }
}

impl Engine {
    pub(super) fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    /// Picks the files and draws the random values of a new sound.
    pub(super) fn compose(
        &mut self,
        kind: Kind,
        serial: u64,
        firing: Firing,
        settings: Arc<Settings>,
        source: Arc<Source>,
        launch: Launch,
    ) -> Sound {
        let shared = self.chance.draw();
        let voices = source.layers.iter().enumerate().map(|(index, layer)| {
            let asset = layer.variations[self.chance.pick(layer)].clone();
            let mut voice = Voice::new(
                index,
                asset,
                settings.voice(layer),
                [shared, self.chance.draw()],
                self.now,
            );
            voice.head.age = launch
                .delay
                .map_or(voice.head.age, |delay| Seconds::ZERO - delay)
                - launch.wait;
            voice.fader = launch.rise.map(|fader| (fader, Seconds::ZERO));
            voice
        });
        let mut sound = Sound {
            serial,
            kind,
            firing,
            voices: voices.collect(),
            source,
            settings,
            stage: Stage::Preparing,
            is_held: false,
            may_loop: launch.may_loop,
            is_over_limit: false,
            has_streams: None,
            remains: None,
            ending: None,
            loudness: Gain(0.0),
            reach: Gain(0.0),
            was_in_earshot: false,
            occlusion: Default::default(),
            was_mixed: None,
            has_played: false,
            is_sketched: false,
        };
        listening::listen(&mut sound, &self.space, &self.buses);
        sound
    }

    pub(super) fn admit(&mut self, mut sound: Sound) -> SoundId {
        sound.is_held = self.cohort.is_some() && sound.kind != Kind::Music;
        let is_held = sound.is_held;
        let id = self.sounds.insert(sound);
        self.cohort
            .iter_mut()
            .filter(|_| is_held)
            .for_each(|cohort| cohort.push(id));
        id
    }

    /// Matches a sound anew. It keeps its source, and its other keys follow.
    pub(super) fn refresh(&mut self, id: SoundId) {
        let sound = self.sounds.get(id);
        let Some(sound) = sound.filter(|sound| sound.firing.owner != Firing::AUDITION) else {
            return;
        };
        let settings = if sound.kind == Kind::Music {
            let mut playlists = self
                .catalog
                .playlists
                .iter()
                .map(|playlist| &playlist.settings);
            let own = playlists.find(|settings| {
                settings
                    .source
                    .as_ref()
                    .is_some_and(|source| source.id == sound.source.id)
            });
            own.unwrap_or(&sound.settings).clone()
        } else {
            self.resolver.resolve(
                &self.catalog,
                &sound.firing,
                [&sound.body(&self.space).tags, &self.space.context],
            )
        };
        let Some(sound) = self
            .sounds
            .get_mut(id)
            .filter(|sound| !Arc::ptr_eq(&sound.settings, &settings))
        else {
            return;
        };
        let latest = self
            .catalog
            .source(sound.source.id)
            .or(settings.source.as_ref());
        for voice in &mut sound.voices {
            let layer = &sound.source.layers[voice.layer];
            let latest =
                latest.and_then(|source| source.layers.iter().find(|latest| latest.id == layer.id));
            voice.follow(settings.voice(latest.unwrap_or(layer)));
        }
        sound.settings = settings;
        self.sounds.regroup(id);
    }

    pub(super) fn refresh_all(&mut self) {
        self.sounds
            .ids()
            .into_iter()
            .for_each(|id| self.refresh(id));
    }

    /// Frees the sound's key at once, and fades it out: with `fall`, or else its own `fade_out`.
    pub(super) fn stop(&mut self, id: SoundId, why: Ending, fall: Option<Fade>) {
        let Some(sound) = self
            .sounds
            .get_mut(id)
            .filter(|sound| sound.ending.is_none())
        else {
            return;
        };
        sound.ending = Some(why);
        for voice in &mut sound.voices {
            voice.advance(self.now);
            let fade = fall.unwrap_or(Fade::linear(voice.settings.fade_out));
            voice.fade(Fading::Out(fade), &mut self.link);
            if !voice.is_real() {
                voice.output = Output::Done;
            }
        }
        if why == Ending::Stolen {
            self.stats.stolen += 1;
            let subject = Subject::of(sound, &self.space, &self.catalog);
            self.teller.note(self.now, "steal", subject, || {
                sound.voices.first().map(|voice| voice.asset.name())
            });
        }
        self.sounds.regroup(id);
    }

    /// Turns a sound's crossfade, whichever way it goes now.
    pub(super) fn turn_fade(&mut self, id: SoundId, fading: Fading) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        let is_back = matches!(fading, Fading::In(_));
        for voice in &mut sound.voices {
            voice.advance(self.now);
            voice.fade(fading, &mut self.link);
            if is_back && voice.is_done() && voice.is_looping() {
                voice.output = Output::Virtual;
            }
        }
        sound.ending.take_if(|_| is_back);
        self.sounds.regroup(id);
    }

    /// Ends a sound as fast as can be without a click, also one that is fading out.
    pub(super) fn cut(&mut self, id: SoundId, why: Ending) {
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.ending.get_or_insert(why);
        for voice in &mut sound.voices {
            if let Output::Real(slot) = std::mem::replace(&mut voice.output, Output::Done) {
                self.link.leave(slot);
                self.mixed.leave(slot);
            }
        }
        self.retire(id);
    }

    /// Removes a sound that has no voice left in the mixer.
    pub(super) fn retire(&mut self, id: SoundId) {
        let is_started = matches!(self.sounds.by_key.key_of(id), Some((_, Kind::Started)));
        let Some(sound) = self.sounds.remove(id) else {
            return;
        };
        self.budget.claim(id.index, None);
        self.streams.claim(id, None);
        let is_loop = sound.may_loop && sound.voices.iter().any(|voice| voice.settings.loops);
        if sound.ending == Some(Ending::Failed) && is_started && is_loop && !self.is_finishing {
            self.matching
                .keep_failed(sound.firing.clone(), sound.voices[0].asset.clone());
        }
        self.sketch_if_unseen(&sound);
        self.library.release();
        let (subject, why) = (
            Subject::of(&sound, &self.space, &self.catalog),
            sound.ending.unwrap_or(Ending::Finished),
        );
        self.stats.late += u64::from(why == Ending::Late);
        self.stats.failed += u64::from(why == Ending::Failed);
        self.teller
            .tell(subject, |cause| Notice::Ended { cause, why });
        if sound.kind == Kind::Music {
            self.music.track_ended(why);
        }
    }

    /// Its loops stop, and its other sounds ring out where it was.
    pub(super) fn despawn(&mut self, emitter: EmitterId) {
        let body = self.space.despawn(emitter);
        self.matching.forget_emitter(emitter);
        self.cooldowns.forget_emitter(emitter);
        self.remote.forget_emitter(emitter);
        self.ambience.forget_ship(emitter);
        for id in self.sounds.by_emitter.get(emitter).to_vec() {
            let Some(sound) = self.sounds.get_mut(id) else {
                continue;
            };
            sound.remains = Some(Box::new(body.clone()));
            if sound.loops() {
                self.stop(id, Ending::Stopped, None);
            }
            // The game may give the number to another object.
            self.sounds.by_emitter.put(id, None);
            self.sounds.crossing.put(id, None);
            self.sounds.by_key.put(id, None);
        }
    }

    /// Stops all that would never end by itself or, if `at_once`, everything.
    pub(super) fn finish(&mut self, at_once: bool) {
        (self.is_finishing, self.is_closing) = (true, at_once);
        self.matching.forget_dormant();
        for id in self.sounds.ids() {
            let Some(sound) = self.sounds.get(id) else {
                continue;
            };
            if at_once
                || sound
                    .voices
                    .iter()
                    .any(|voice| self.buses.route(voice.settings.bus).is_paused)
            {
                self.cut(id, Ending::Stopped);
            } else if sound.loops() || sound.kind == Kind::Music {
                self.stop(id, Ending::Stopped, None);
            }
        }
    }
}
