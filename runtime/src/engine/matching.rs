//! Step 4 of the tick: matches each event to its rules, and starts, updates or stops its sound.

use std::collections::BTreeMap;
use std::sync::Arc;

use tagtone_registry::Mode;

use super::Engine;
use super::library::{Fetched, RETRY};
use super::lifecycle::Launch;
use super::sound::{Key, Kind, SoundId};
use super::teller::Subject;
use crate::assets::media::Asset;
use crate::catalog::Settings;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::mixer::{Fade, Fader, Fading};
use crate::notice::{Ending, Notice};
use crate::units::Seconds;

/// The shortest crossfade, when a started sound's `with` changes.
const CROSSFADE: Seconds = Seconds(0.05);

#[derive(Default)]
pub(super) struct Matching {
    /// Starts that had nothing to play. They play if a reload gives them a loop before their `stop`.
    dormant: BTreeMap<Key, Firing>,
    /// The files that some of those failed on. They also play once that file does.
    failed: BTreeMap<Key, Asset>,
}

impl Matching {
    pub fn keep_dormant(&mut self, firing: Firing) {
        self.dormant.insert(Key::of(&firing), firing);
    }

    pub fn keep_failed(&mut self, firing: Firing, file: Asset) {
        self.failed.insert(Key::of(&firing), file);
        self.keep_dormant(firing);
    }

    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        self.dormant
            .extract_if(Key::all_on(emitter), |_, _| true)
            .for_each(drop);
    }

    pub fn forget_key(&mut self, key: Key) {
        self.dormant.remove(&key);
    }

    pub fn forget_dormant(&mut self) {
        self.dormant.clear();
    }
}

impl Engine {
    pub(super) fn resolve(&mut self, firing: &Firing) -> Arc<Settings> {
        self.resolver.resolve(
            &self.catalog,
            firing,
            [&self.space.body(firing.on).tags, &self.space.context],
        )
    }

    pub(super) fn handle_event(&mut self, firing: Firing) {
        self.stats.fired += 1;
        let (serial, settings, key) = (self.next_serial(), self.resolve(&firing), Key::of(&firing));
        let subject = Subject {
            serial,
            firing: &firing,
            settings: &settings,
            body: self.space.body(firing.on),
            catalog: &self.catalog,
        };
        let (is_bound, data) = (settings.source.is_some(), &settings.data);
        self.teller.tell(subject, |cause| Notice::Fired {
            cause,
            is_bound,
            is_silent: (settings.source.as_ref())
                .is_some_and(|source| source.layers.is_empty() && !source.is_incomplete),
            is_control: match firing.mode {
                Mode::Start => self.sounds.started(key).is_some(),
                mode => matches!(mode, Mode::Update | Mode::Stop),
            },
            data: data.clone(),
        });

        match (firing.mode, self.sounds.started(key)) {
            (Mode::Stop, _) => {
                self.stop_one_shots(key);
                self.stop_started(key);
            }
            (Mode::Start | Mode::Update, Some(id)) => self.update(id, firing, serial),
            (Mode::Start | Mode::Update, None) => self.start_anew(key, firing, serial),
            _ => self.play(
                Kind::OneShot,
                serial,
                firing,
                settings,
                Launch::of(Kind::OneShot),
            ),
        }
    }

    /// A start that has nothing to play is kept, and is updated like any other.
    fn start_anew(&mut self, key: Key, newer: Firing, serial: u64) {
        let firing = match self.matching.dormant.remove(&key) {
            None if newer.mode == Mode::Update => return,
            None => newer,
            Some(mut dormant) => {
                dormant.update(&newer);
                if newer.mode == Mode::Update && !dormant.changes_with(&newer) {
                    self.matching.dormant.insert(key, dormant);
                    return;
                }
                dormant.rematched(newer)
            }
        };
        let settings = self.resolve(&firing);
        self.play(
            Kind::Started,
            serial,
            firing,
            settings,
            Launch::of(Kind::Started),
        );
    }

    fn update(&mut self, id: SoundId, newer: Firing, serial: u64) {
        self.sounds.touch(id);
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        sound.firing.update(&newer);
        if !sound.firing.changes_with(&newer) {
            return;
        }
        let firing = sound.firing.clone().rematched(newer);
        let settings = self.resolve(&firing);
        let Some(sound) = self.sounds.get_mut(id) else {
            return;
        };
        if settings
            .source
            .as_ref()
            .is_some_and(|source| source.id == sound.source.id)
        {
            sound.firing = firing;
            return self.refresh(id);
        }
        let fades_out = sound.voices.iter().map(|voice| voice.settings.fade_out);
        let length = fades_out
            .chain(settings.voices.iter().map(|voice| voice.fade_in))
            .fold(CROSSFADE, Seconds::max);
        let (key, fade) = (Key::of(&firing), Fade::crossfade(length));
        self.stop(id, Ending::Stopped, Some(fade));
        self.sounds.crossing.put(id, Some(key));
        let source = settings.source.as_ref().map(|source| source.id);
        let is_wanted = |&id: &SoundId| {
            self.sounds
                .get(id)
                .is_some_and(|old| Some(old.source.id) == source && old.loops())
        };
        let crossing = self.sounds.crossing.get(key).to_vec();
        let returning = crossing.iter().copied().find(is_wanted);
        for id in crossing.into_iter().filter(|&id| Some(id) != returning) {
            self.turn_fade(id, Fading::Out(fade));
        }
        let Some(id) = returning else {
            let launch = Launch {
                rise: Some(Fader::fading_in(fade, 0.0)),
                ..Launch::of(Kind::Started)
            };
            return self.play(Kind::Started, serial, firing, settings, launch);
        };
        self.sounds
            .get_mut(id)
            .into_iter()
            .for_each(|sound| sound.firing = firing.clone());
        self.sounds.crossing.put(id, None);
        self.turn_fade(id, Fading::In(length));
        self.sounds.by_key.put(id, Some((key, Kind::Started)));
        self.refresh(id);
        self.wait_if_full(id);
    }

    fn stop_one_shots(&mut self, key: Key) {
        for id in self.sounds.by_key.get((key, Kind::OneShot)).to_vec() {
            self.stop(id, Ending::Stopped, None);
        }
    }

    /// Stops all that has this key, with no `play_on_stop`.
    pub(super) fn silence(&mut self, key: Key) {
        self.stop_one_shots(key);
        self.matching.dormant.remove(&key);
        self.sounds
            .started(key)
            .into_iter()
            .for_each(|id| self.stop(id, Ending::Stopped, None));
    }

    /// Gives the started sound of this key the place that `moved` has.
    pub(super) fn move_started(&mut self, key: Key, moved: &Firing) {
        let id = self
            .sounds
            .started(key)
            .inspect(|&id| self.sounds.touch(id));
        let sound = id.and_then(|id| self.sounds.get_mut(id));
        if let Some(firing) = sound
            .map(|sound| &mut sound.firing)
            .or(self.matching.dormant.get_mut(&key))
        {
            (firing.at, firing.anchor) = (moved.at, moved.anchor);
        }
    }

    /// Plays what no event of the game asked for.
    pub(super) fn play_own(&mut self, kind: Kind, firing: Firing, launch: Launch) {
        let (serial, settings) = (self.next_serial(), self.resolve(&firing));
        self.play(kind, serial, firing, settings, launch);
    }

    pub(super) fn stop_started(&mut self, key: Key) {
        let started = self.sounds.started(key);
        let sound = started.and_then(|id| self.sounds.get(id));
        let stopped = match sound {
            Some(sound) => Some((
                sound.firing.clone(),
                sound.settings.clone(),
                // The end of a loop that is not heard is not heard either.
                Some(sound.source.clone()).filter(|_| !sound.is_over_limit),
            )),
            None => self.matching.dormant.remove(&key).map(|firing| {
                let settings = self.resolve(&firing);
                (firing, settings.clone(), settings.source.clone())
            }),
        };
        started
            .into_iter()
            .for_each(|id| self.stop(id, Ending::Stopped, None));

        let Some((firing, settings, Some(source))) = stopped else {
            return;
        };
        let Some(on_stop) = &source.on_stop else {
            return;
        };
        let source = self.catalog.source(on_stop.id).unwrap_or(on_stop).clone();
        let serial = self.next_serial();
        // The loop's `delay` and `fade_in` are not for the sound of its end.
        let launch = Launch {
            delay: Some(Seconds::ZERO),
            rise: Some(Fader::FULL),
            ..Launch::of(Kind::Parting)
        };
        let sound = self.compose(Kind::Parting, serial, firing, settings, source, launch);
        if !self.is_paused(&sound) && self.sounds.has_room_for_one_shot() {
            self.admit(sound);
        }
    }

    pub(super) fn has_failed_loops(&self) -> bool {
        !self.is_finishing && (!self.matching.failed.is_empty() || self.music.has_given_up())
    }

    /// Looks whether the files of loops and music that could not begin are back.
    pub(super) fn retry_failed(&mut self) {
        if !self.has_failed_loops() || self.now < self.retry_at {
            return;
        }
        self.retry_at = self.now + RETRY;
        let mut is_back = |file: &Asset| {
            matches!(
                self.library.fetch(file, None, &mut self.jobs),
                Fetched::Ready(_)
            )
        };
        self.music.retry_if(&mut is_back);
        let Matching { dormant, failed } = &mut self.matching;
        failed.retain(|key, _| dormant.contains_key(key));
        let back = failed.extract_if(.., |_, file| is_back(file));
        let back: Vec<_> = back.filter_map(|(key, _)| dormant.remove(&key)).collect();
        for firing in back {
            self.play_own(Kind::Started, firing, Launch::of(Kind::Started));
        }
    }

    /// After a reload, starts the loops that were waiting for a sound.
    pub(super) fn wake_dormant(&mut self) {
        for (key, firing) in std::mem::take(&mut self.matching.dormant) {
            let settings = self.resolve(&firing);
            if settings.voices.iter().any(|voice| voice.loops) {
                self.play_own(Kind::Started, firing, Launch::of(Kind::Started));
            } else {
                self.matching.dormant.insert(key, firing);
            }
        }
    }
}
