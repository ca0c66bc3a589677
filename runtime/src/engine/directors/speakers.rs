//! Plays the level's speakers.

use std::collections::BTreeMap;

use tagtone_registry::{Mode, SiteId};

use crate::catalog::{Pattern, Speaker};
use crate::diagnostic::did_you_mean;
use crate::engine::ids::{Key, Kind};
use crate::engine::request::{Launch, Request};
use crate::engine::rng::Rng;
use crate::fire::firing::Firing;
use crate::sys::log;
use crate::units::Seconds;

/// The least time between two plays of a speaker that repeats.
const FASTEST: Seconds = Seconds(0.01);
/// How many unknown names get a warning.
const WARNINGS: usize = 100;

struct State {
    firing: Firing,
    pattern: Pattern,
    is_on: bool,
    /// When it plays next.
    due: Option<Seconds>,
}

#[derive(Default)]
pub(crate) struct Speakers {
    states: BTreeMap<SiteId, State>,
    /// No speaker is due before this.
    next: Option<Seconds>,
    /// The speaker that played last, while [`Self::next_request`] goes through them.
    cursor: Option<SiteId>,
    warned: Vec<String>,
}

fn firing(speaker: &Speaker) -> Firing {
    let mode = if speaker.pattern == Pattern::Loop {
        Mode::Start
    } else {
        Mode::Once
    };
    Firing {
        id: Some(speaker.id),
        at: speaker.at,
        owner: speaker.id.as_u64(),
        ..Firing::bare(mode, &speaker.tags)
    }
}

impl Speakers {
    pub fn next_due(&self) -> Option<Seconds> {
        self.next
    }

    fn earliest(&self) -> Option<Seconds> {
        self.states
            .values()
            .filter_map(|state| state.due)
            .reduce(Seconds::min)
    }

    pub fn leave_level(&mut self) -> Vec<Request> {
        silence(std::mem::take(self).states).collect()
    }

    /// Takes the level's speakers. One that a reload has left as it was plays on.
    pub fn follow(&mut self, speakers: &[Speaker], now: Seconds, rng: &mut Rng) -> Vec<Request> {
        let (mut before, mut requests) = (std::mem::take(&mut self.states), Vec::new());
        for speaker in speakers {
            let (firing, pattern) = (firing(speaker), speaker.pattern);
            let is_alike = |old: &&State| {
                Key::of(&old.firing) == Key::of(&firing)
                    && std::mem::discriminant(&old.pattern) == std::mem::discriminant(&pattern)
            };
            let (is_on, due) = match before.get(&speaker.id).filter(is_alike) {
                Some(&State { is_on, due, .. }) => {
                    before.remove(&speaker.id);
                    requests.push(Request::Move(firing.clone()));
                    (is_on, due)
                }
                None => {
                    // Speakers with a random wait do not all sound as the level starts.
                    let wait = match pattern {
                        Pattern::Every(every) => Seconds(every.at(rng.draw().delay)) - every.0,
                        _ => Seconds::ZERO,
                    };
                    (
                        !speaker.is_triggered,
                        (!speaker.is_triggered).then_some(now + wait),
                    )
                }
            };
            self.states.insert(
                speaker.id,
                State {
                    firing,
                    pattern,
                    is_on,
                    due,
                },
            );
        }
        self.next = self.earliest();
        requests.extend(silence(before));
        requests
    }

    /// `speakers` are those that it follows.
    pub fn trigger(&mut self, name: &str, speakers: &[Speaker], now: Seconds) -> Vec<Request> {
        let found = speakers.iter().find(|speaker| speaker.name == name);
        let Some(state) = found.and_then(|speaker| self.states.get_mut(&speaker.id)) else {
            self.warn_of(name, speakers);
            return Vec::new();
        };
        state.is_on = !state.is_on || state.pattern == Pattern::Once;
        state.due = state.is_on.then_some(now);
        self.next = self.next.into_iter().chain(state.due).reduce(Seconds::min);
        let key = Key::of(&state.firing);
        match state.is_on {
            true => Vec::new(),
            false => vec![Request::Cancel(key), Request::Stop(key)],
        }
    }

    fn warn_of(&mut self, name: &str, speakers: &[Speaker]) {
        if self.warned.len() < WARNINGS && !self.warned.iter().any(|warned| warned == name) {
            self.warned.push(name.into());
            let mend = did_you_mean(name, speakers.iter().map(|speaker| &*speaker.name));
            let mend = mend
                .unwrap_or_else(|| format!("add `[speaker.{name}]` to the level that is loaded"));
            log::warn(format_args!(
                "the game triggers the speaker `{name}`, and there is none: {mend}"
            ));
        }
    }

    /// The next play that is due within `lead`. They come one at a time, because playing draws
    /// random numbers too, and a seed fixes the order of all draws.
    pub fn next_request(&mut self, now: Seconds, lead: Seconds, rng: &mut Rng) -> Option<Request> {
        self.next.filter(|&next| next - lead <= now)?;
        let mut rest = self
            .states
            .range_mut(self.cursor.take().unwrap_or(SiteId::from_u64(0))..);
        let Some((&id, state)) =
            rest.find(|(_, state)| state.due.is_some_and(|due| due <= now + lead))
        else {
            self.next = self.earliest();
            return None;
        };
        self.cursor = Some(id);
        // Plays that were missed, while the level loaded or the machine slept, are not made up for.
        let due = state.due?.max(now);
        state.due = match state.pattern {
            Pattern::Every(every) => Some(due + Seconds(every.at(rng.draw().delay)).max(FASTEST)),
            _ => None,
        };
        let kind = if state.pattern == Pattern::Loop {
            Kind::Started
        } else {
            Kind::OneShot
        };
        Some(Request::Play(
            state.firing.clone(),
            Launch {
                wait: due - now,
                ..Launch::of(kind)
            },
        ))
    }
}

fn silence(states: BTreeMap<SiteId, State>) -> impl Iterator<Item = Request> {
    states
        .into_values()
        .map(|state| Request::Silence(Key::of(&state.firing)))
}
