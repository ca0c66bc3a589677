//! Lets a matched event play, if its cooldown, its limit and its bus allow.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::catalog::tables::values::Steal;
use crate::catalog::{Settings, Source, line_key};
use crate::engine::ids::{Kind, SoundId};
use crate::engine::report::Subject;
use crate::engine::request::Launch;
use crate::engine::tick::Tick;
use crate::engine::voices::{Sound, Voices};
use crate::engine::world;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::limits;
use crate::notice::{Ending, Notice};
use crate::units::Seconds;

/// An event with its number and its rules.
pub(super) struct Matched {
    pub serial: u64,
    pub firing: Firing,
    pub settings: Arc<Settings>,
}

impl Matched {
    pub fn subject<'a>(&'a self, tick: &Tick<'a>) -> Subject<'a> {
        let Self {
            serial,
            firing,
            settings,
        } = self;
        let position = world::position(firing, tick.world.space().body(firing.on));
        Subject {
            serial: *serial,
            firing,
            settings,
            position,
            catalog: tick.catalog,
        }
    }

    pub fn into_sound(self, source: Arc<Source>, launch: Launch, tick: &mut Tick) -> Sound {
        Sound::new(
            self.serial,
            self.firing,
            self.settings,
            source,
            launch,
            tick,
        )
    }
}

#[derive(Default)]
pub(crate) struct Cooldowns {
    /// For each source and line on each emitter.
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

    fn is_running(&self, key: (Option<EmitterId>, u64), now: Seconds) -> bool {
        self.until
            .get(&key)
            .is_some_and(|until| now.0 < until.0 - 1e-9)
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

/// No cooldown refuses a loop that takes over from another, or that the engine keeps by itself.
pub(super) fn admit(
    event: Matched,
    source: Arc<Source>,
    launch: Launch,
    cooldowns: &mut Cooldowns,
    voices: &mut Voices,
    tick: &mut Tick,
) -> Option<SoundId> {
    let (settings, now) = (event.settings.clone(), tick.now());
    let is_exempt =
        launch.fade_in.is_some() || launch.kind == Kind::Started && event.firing.owner != 0;
    let cooldown = (settings.cooldown > Seconds::ZERO).then(|| {
        (
            event.firing.on,
            source.id.0 ^ line_key(event.firing.line.as_deref()),
        )
    });
    let loops = launch.may_loop && settings.voices.iter().any(|voice| voice.loops);
    let is_paused = settings
        .voices
        .iter()
        .all(|voice| tick.buses.route(voice.bus).is_paused);
    let limit = settings.limit_on(event.firing.on.map(EmitterId::as_u64));
    let rivals = voices.rivals(limit, settings.steal);
    let refusal = match launch.kind {
        Kind::OneShot if is_paused => Some(Ending::Paused),
        Kind::OneShot if tick.timing.is_stalled => Some(Ending::Late),
        _ if !is_exempt && cooldown.is_some_and(|key| cooldowns.is_running(key, now)) => {
            Some(Ending::Cooldown)
        }
        Kind::OneShot if !voices.has_room_for_one_shot() => Some(Ending::Limit),
        _ if settings.limit.is_some_and(|(most, _)| most == 0) => Some(Ending::Limit),
        _ if !rivals.is_empty() && settings.steal == Steal::None && !loops => Some(Ending::Limit),
        _ => None,
    };
    // Refused before a variation is picked, so that a shuffle or a sequence skips none.
    if let Some(why) = refusal {
        refuse(event.subject(tick), why, tick);
        return None;
    }
    // A place that has just come free is for those that wait, unless this one crosses over into it.
    let is_behind = launch.fade_in.is_none() && limit.is_some_and(|limit| voices.has_queue(limit));
    let mut sound = event.into_sound(source, launch, tick);
    let weakest = rivals.first().and_then(|&id| voices.get(id));
    sound.is_over_limit = weakest.is_some_and(|rival| match settings.steal {
        Steal::Oldest | Steal::Wait => false,
        Steal::Quietest => rival.loudness > sound.loudness,
        Steal::None => true,
    });
    if sound.is_over_limit && !loops {
        refuse(sound.subject(tick.world, tick.catalog), Ending::Limit, tick);
        return None;
    }
    if settings.steal == Steal::Wait && (is_behind || !rivals.is_empty()) {
        sound.begin_to_wait(tick);
    }
    cooldown.inspect(|&key| cooldowns.begin(key, now, settings.cooldown));
    let rivals = if sound.is_over_limit {
        Vec::new()
    } else {
        rivals
    };
    Some(voices.admit(sound, rivals, tick))
}

pub(super) fn refuse(subject: Subject, why: Ending, tick: &mut Tick) {
    if subject.firing.owner == Firing::AUDITION {
        return;
    }
    let stats = &mut tick.report.stats;
    let (count, what) = match why {
        Ending::Failed => (&mut stats.failed, Some("failed")),
        Ending::Late => (&mut stats.late, None),
        Ending::Cooldown => (&mut stats.refused, Some("cooldown")),
        Ending::Limit => (&mut stats.refused, Some("limit")),
        _ => (&mut stats.refused, None),
    };
    *count += 1;
    what.inspect(|what| tick.report.note(tick.now(), what, subject, || None));
    tick.report
        .notify(subject, |cause| Notice::Ended { cause, why });
}
