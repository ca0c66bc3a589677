//! The end of step 4 of the tick: lets a matched event play, if its limits allow.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Engine;
use super::budget::INCUMBENCY;
use super::lifecycle::Launch;
use super::sound::{Kind, Sound, SoundId};
use super::teller::Subject;
use crate::catalog::tables::values::Steal;
use crate::catalog::{RuleId, Settings};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::limits;
use crate::mixer::Fade;
use crate::notice::{Ending, Notice};
use crate::units::Seconds;

#[derive(Default)]
pub(super) struct Cooldowns {
    /// For each source on each emitter.
    until: BTreeMap<(Option<EmitterId>, u64), Seconds>,
    /// The size at which those that are over are next swept out.
    sweep_at: usize,
}

impl Cooldowns {
    /// The game may give the number to another object.
    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        let all = (Some(emitter), 0)..=(Some(emitter), u64::MAX);
        self.until.extract_if(all, |_, _| true).for_each(drop);
    }

    fn begin(&mut self, key: (Option<EmitterId>, u64), now: Seconds, length: Seconds) {
        if self.until.len() >= self.sweep_at {
            self.until.retain(|_, until| *until > now);
            if self.until.len() > limits::COOLDOWNS {
                self.until.clear();
            }
            self.sweep_at = 2 * self.until.len() + 64;
        }
        self.until.insert(key, now + length);
    }
}

impl Engine {
    /// No cooldown refuses a loop that takes over from another, or that the engine keeps by itself.
    pub(super) fn play(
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
        let cooldown = (firing.on, source.id.0);
        let loops = launch.may_loop && settings.voices.iter().any(|voice| voice.loops);
        let is_cooling = settings.cooldown > Seconds::ZERO
            && self
                .cooldowns
                .until
                .get(&cooldown)
                .is_some_and(|until| self.now.0 < until.0 - 1e-9);
        let is_paused = settings
            .voices
            .iter()
            .all(|voice| self.buses.route(voice.bus).is_paused);
        let rivals = settings
            .limit
            .map_or(Vec::new(), |limit| self.rivals(limit, settings.steal));
        let refusal = match kind {
            Kind::OneShot if is_paused => Some(Ending::Paused),
            _ if is_cooling && !is_exempt => Some(Ending::Cooldown),
            Kind::OneShot if !self.sounds.has_room_for_one_shot() => Some(Ending::Limit),
            _ if settings.limit.is_some_and(|(most, _)| most == 0) => Some(Ending::Limit),
            _ if !rivals.is_empty() && settings.steal == Steal::None && !loops => {
                Some(Ending::Limit)
            }
            _ => None,
        };
        // Refused before a variation is picked, so that a shuffle or a sequence skips none.
        if let Some(why) = refusal {
            return self.refuse(serial, &firing, &settings, why);
        }

        let mut sound = self.compose(kind, serial, firing, settings.clone(), source, launch);
        sound.is_over_limit = self.loses_to(&rivals, &sound);
        if sound.is_over_limit && !loops {
            return self.refuse(serial, &sound.firing, &settings, Ending::Limit);
        } else if !sound.is_over_limit {
            rivals.into_iter().for_each(|id| self.give_way(id));
        }
        if settings.cooldown > Seconds::ZERO {
            self.cooldowns.begin(cooldown, self.now, settings.cooldown);
        }
        self.admit(sound);
    }

    fn loses_to(&self, rivals: &[SoundId], newcomer: &Sound) -> bool {
        let first = rivals.first().and_then(|&id| self.sounds.get(id));
        first.is_some_and(|rival| match newcomer.settings.steal {
            Steal::Oldest => false,
            Steal::Quietest => rival.loudness > newcomer.loudness,
            Steal::None => true,
        })
    }

    /// A loop waits for another place, and any other sound ends.
    fn give_way(&mut self, id: SoundId) {
        match self.sounds.get(id).is_some_and(Sound::loops) {
            true => self.set_over_limit(id, true),
            false => self.stop(id, Ending::Stolen, Some(Fade::linear(Fade::SHORTEST))),
        }
    }

    fn set_over_limit(&mut self, id: SoundId, is_over_limit: bool) {
        if let Some(sound) = self.sounds.get_mut(id) {
            sound.is_over_limit = is_over_limit;
            self.sounds.regroup(id);
        }
    }

    /// Has a loop that comes back from a crossfade wait if its limit has no place for it.
    pub(super) fn wait_if_full(&mut self, id: SoundId) {
        let limit = self.sounds.get(id).and_then(|sound| sound.settings.limit);
        if limit.is_some_and(|(most, rule)| self.sounds.by_limit.get(rule).len() > most) {
            self.set_over_limit(id, true);
        }
    }

    /// Gives waiting loops the places that are free, and those of sounds that have become quieter
    /// than they. The sounds that this changes are touched.
    pub(super) fn fill_limits(&mut self) {
        let mut rules = std::mem::take(&mut self.sounds.contested);
        rules.sort_unstable_by_key(|rule| rule.0);
        rules.dedup();
        for rule in rules {
            while let Some((id, rivals)) = self.next_to_enter(rule) {
                rivals.into_iter().for_each(|id| self.give_way(id));
                self.set_over_limit(id, false);
            }
        }
        self.sounds.contested.clear();
    }

    /// The waiting loop with the best claim, if it wins, and the sounds that make room for it.
    fn next_to_enter(&self, rule: RuleId) -> Option<(SoundId, Vec<SoundId>)> {
        let waiting = self.sounds.over_limit.get(rule).iter();
        let waiting = waiting.filter_map(|&id| Some((id, self.sounds.get(id)?)));
        let (id, best) = waiting.max_by_key(|&(id, sound)| match sound.settings.steal {
            Steal::Oldest => (id.serial, Reverse(id)),
            Steal::Quietest => (sound.loudness.0.to_bits().into(), Reverse(id)),
            Steal::None => (0, Reverse(id)),
        })?;
        let limit = best.settings.limit.filter(|&(most, _)| most > 0)?;
        let rivals = self.rivals(limit, best.settings.steal);
        let is_beaten = |&id: &SoundId| {
            let rival = self
                .sounds
                .get(id)
                .filter(|_| best.settings.steal == Steal::Quietest);
            rival.is_some_and(|rival| rival.loudness.0 * INCUMBENCY < best.loudness.0)
        };
        rivals.iter().all(is_beaten).then_some((id, rivals))
    }

    pub(super) fn is_paused(&self, sound: &Sound) -> bool {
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
            self.matching.keep_dormant(firing);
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
}
