//! Step 4 of the tick: matches each event to its rules, and lets it play if the limits allow.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use tagtone_registry::Mode;

use super::Engine;
use super::lifecycle::Launch;
use super::sounds::{Key, Kind, Sound, SoundId};
use super::teller::Subject;
use crate::catalog::tables::values::Steal;
use crate::catalog::{RuleId, Settings};
use crate::command::Firing;
use crate::event::EmitterId;
use crate::limits;
use crate::mixer::Fade;
use crate::notice::{Ending, Notice};
use crate::units::Seconds;

/// The shortest crossfade, when a started sound's `with` changes.
const CROSSFADE: Seconds = Seconds(0.05);

#[derive(Default)]
pub(super) struct Matching {
    /// Starts that had nothing to play. They play if a reload gives them a loop before their `stop`.
    dormant: BTreeMap<Key, Firing>,
    /// Until when each source is cooling down on each emitter.
    cooling: HashMap<(RuleId, Option<EmitterId>), Seconds>,
    /// The size of `cooling` at which those that are over are next swept out.
    sweep_at: usize,
}

impl Matching {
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

    /// Whether a start with this key plays, or waits for something to play.
    pub(super) fn is_started(&self, key: Key) -> bool {
        self.sounds.started(key).is_some() || self.matching.dormant.contains_key(&key)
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
        self.stop(id, Ending::Stopped, Some(Fade::crossfade(length)));
        self.play(
            Kind::Started,
            serial,
            firing,
            settings,
            Launch {
                rise: Some(Fade::crossfade(length)),
                ..Launch::of(Kind::Started)
            },
        );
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
                Some(sound.source.clone()),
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
            rise: Some(Fade::default()),
            ..Launch::of(Kind::Parting)
        };
        let sound = self.compose(Kind::Parting, serial, firing, settings, source, launch);
        if !self.is_paused(&sound) && self.sounds.len() < limits::ONE_SHOTS {
            self.admit(sound);
        }
    }

    /// No cooldown refuses a loop that takes over from another, or that the engine keeps by itself.
    fn play(
        &mut self,
        kind: Kind,
        serial: u64,
        firing: Firing,
        settings: Arc<Settings>,
        launch: Launch,
    ) {
        let is_exempt = launch.rise.is_some() || kind == Kind::Started && firing.owner != 0;
        let Some(source) = settings
            .source
            .clone()
            .filter(|source| !source.layers.is_empty())
        else {
            return self.play_nothing(kind, serial, firing, &settings);
        };
        let cooldown = (source.id, firing.on);
        let is_cooling = settings.cooldown > Seconds::ZERO
            && self
                .matching
                .cooling
                .get(&cooldown)
                .is_some_and(|until| self.now.0 < until.0 - 1e-9);
        let is_paused = settings
            .voices
            .iter()
            .all(|voice| self.buses.route(voice.bus).is_paused);
        let mut rivals = settings
            .limit
            .map_or(Vec::new(), |limit| self.rivals(limit, settings.steal));
        let refusal = match kind {
            Kind::OneShot if is_paused => Some(Ending::Paused),
            _ if is_cooling && !is_exempt => Some(Ending::Cooldown),
            Kind::OneShot if self.sounds.len() >= limits::ONE_SHOTS => Some(Ending::Limit),
            _ if settings.limit.is_some_and(|(most, _)| most == 0) => Some(Ending::Limit),
            _ if !rivals.is_empty() && settings.steal == Steal::None => Some(Ending::Limit),
            _ => None,
        };
        // Refused before a variation is picked, so that a shuffle or a sequence skips none.
        if let Some(why) = refusal {
            return self.refuse(serial, &firing, &settings, why);
        }

        let sound = self.compose(kind, serial, firing, settings.clone(), source, launch);
        let is_louder = |id: &SoundId| {
            self.sounds
                .get(*id)
                .is_some_and(|rival| rival.loudness > sound.loudness)
        };
        if settings.steal == Steal::Quietest && rivals.first().is_some_and(is_louder) {
            return self.refuse(serial, &sound.firing, &settings, Ending::Limit);
        }
        rivals
            .drain(..)
            .for_each(|id| self.stop(id, Ending::Stolen, Some(Fade::linear(Fade::SHORTEST))));
        if settings.cooldown > Seconds::ZERO {
            self.cool_down(cooldown, settings.cooldown);
        }
        self.admit(sound);
    }

    fn is_paused(&self, sound: &Sound) -> bool {
        sound
            .voices
            .iter()
            .all(|voice| self.buses.route(voice.settings.bus).is_paused)
    }

    /// The sounds that would have to go for one more to fit, the first to go first.
    fn rivals(&self, (most, rule): (usize, RuleId), steal: Steal) -> Vec<SoundId> {
        let members = self.sounds.by_limit.get(rule);
        let excess = (members.len() + 1).saturating_sub(most).min(members.len());
        if excess == 0 {
            return Vec::new();
        }
        let rank = |&id: &SoundId| {
            let sound = self.sounds.get(id).filter(|_| steal == Steal::Quietest);
            (sound.map(|sound| sound.loudness.0.to_bits()), id)
        };
        let mut rivals = members.to_vec();
        rivals.select_nth_unstable_by_key(excess - 1, rank);
        rivals.truncate(excess);
        rivals.sort_unstable_by_key(rank);
        rivals
    }

    fn cool_down(&mut self, key: (RuleId, Option<EmitterId>), length: Seconds) {
        let Matching {
            cooling, sweep_at, ..
        } = &mut self.matching;
        if cooling.len() >= *sweep_at {
            cooling.retain(|_, until| *until > self.now);
            if cooling.len() > limits::COOLDOWNS {
                cooling.clear();
            }
            *sweep_at = 2 * cooling.len() + 64;
        }
        cooling.insert(key, self.now + length);
    }

    fn play_nothing(&mut self, kind: Kind, serial: u64, firing: Firing, settings: &Settings) {
        match &settings.source {
            Some(source) if source.is_incomplete => {
                self.refuse(serial, &firing, settings, Ending::Failed)
            }
            Some(_) => {}
            None => {
                self.stats.unbound += 1;
                let body = self.space.body(firing.on);
                let subject = Subject {
                    serial,
                    firing: &firing,
                    settings,
                    body,
                    catalog: &self.catalog,
                };
                self.teller.note(self.now, "unbound", subject, || None);
            }
        }
        if kind == Kind::Started {
            self.matching.dormant.insert(Key::of(&firing), firing);
        }
    }

    fn refuse(&mut self, serial: u64, firing: &Firing, settings: &Settings, why: Ending) {
        let body = self.space.body(firing.on);
        let subject = Subject {
            serial,
            firing,
            settings,
            body,
            catalog: &self.catalog,
        };
        match why {
            Ending::Failed => self.stats.failed += 1,
            _ => self.stats.refused += 1,
        }
        match why {
            Ending::Failed => self.teller.note(self.now, "failed", subject, || None),
            Ending::Cooldown => self.teller.note(self.now, "cooldown", subject, || None),
            Ending::Limit => self.teller.note(self.now, "limit", subject, || None),
            _ => {}
        }
        self.teller
            .tell(subject, |cause| Notice::Ended { cause, why });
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
