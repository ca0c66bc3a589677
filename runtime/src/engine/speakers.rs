//! Step 3 of the tick: plays the level's speakers.

use std::collections::BTreeMap;

use tagtone_registry::{Mode, SiteId};

use super::Engine;
use super::lifecycle::Launch;
use super::sound::{Key, Kind, Stage};
use crate::catalog::{Pattern, Speaker};
use crate::diagnostic::did_you_mean;
use crate::fire::firing::Firing;
use crate::notice::Ending;
use crate::sys::log;
use crate::units::Seconds;

/// The least time between two plays of a speaker that repeats.
const FASTEST: Seconds = Seconds(0.01);

struct State {
    firing: Firing,
    pattern: Pattern,
    is_on: bool,
    /// When it plays next.
    due: Option<Seconds>,
}

#[derive(Default)]
pub(super) struct Speakers {
    states: BTreeMap<SiteId, State>,
    /// The earliest that any is due.
    next: Option<Seconds>,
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

impl Engine {
    /// When the speakers next need a tick.
    pub(super) fn speakers_due(&self) -> Option<Seconds> {
        self.speakers
            .next
            .filter(|_| !self.level.is_loading() && !self.is_finishing)
            .map(|due| due - self.lead)
    }

    fn set_due(&mut self, id: SiteId, due: Option<Seconds>) {
        self.speakers
            .states
            .entry(id)
            .and_modify(|state| state.due = due);
        self.speakers.next = self
            .speakers
            .next
            .into_iter()
            .chain(due)
            .reduce(Seconds::min);
    }

    pub(super) fn silence_speakers(&mut self) {
        for state in std::mem::take(&mut self.speakers).states.into_values() {
            self.silence(Key::of(&state.firing));
        }
    }

    /// Brings the speakers in line with the level. One that a reload has left as it was plays on.
    pub(super) fn follow_speakers(&mut self) {
        let (catalog, mut before) = (
            self.catalog.clone(),
            std::mem::take(&mut self.speakers.states),
        );
        for speaker in self
            .level
            .of(&catalog)
            .iter()
            .flat_map(|level| &level.speakers)
        {
            let (firing, pattern) = (firing(speaker), speaker.pattern);
            let key = Key::of(&firing);
            let is_alike = |old: &State| {
                Key::of(&old.firing) == key
                    && std::mem::discriminant(&old.pattern) == std::mem::discriminant(&pattern)
            };
            if let Some(old) = before.get(&speaker.id).filter(|old| is_alike(old)) {
                self.move_started(key, &firing);
                self.speakers.states.insert(
                    speaker.id,
                    State {
                        firing,
                        pattern,
                        ..*old
                    },
                );
                before.remove(&speaker.id);
                continue;
            }
            let is_on = !speaker.is_triggered;
            self.speakers.states.insert(
                speaker.id,
                State {
                    firing,
                    pattern,
                    is_on,
                    due: None,
                },
            );
            // Speakers with a random wait do not all sound as the level starts.
            let wait = match pattern {
                Pattern::Every(every) => Seconds(every.at(self.chance.draw().delay)) - every.0,
                _ => Seconds::ZERO,
            };
            self.set_due(speaker.id, is_on.then_some(self.now + wait));
        }
        before
            .into_values()
            .for_each(|gone| self.silence(Key::of(&gone.firing)));
    }

    pub(super) fn trigger(&mut self, name: &str) {
        let speakers = self
            .level
            .of(&self.catalog)
            .map_or(&[][..], |level| &level.speakers);
        let found = speakers.iter().find(|speaker| speaker.name == name);
        let Some((id, state)) = found
            .and_then(|speaker| Some((speaker.id, self.speakers.states.get_mut(&speaker.id)?)))
        else {
            if self.speakers.warned.len() < 100
                && !self.speakers.warned.iter().any(|warned| warned == name)
            {
                self.speakers.warned.push(name.into());
                let mend = did_you_mean(name, speakers.iter().map(|speaker| &*speaker.name));
                let mend = mend.unwrap_or_else(|| {
                    format!("add `[speaker.{name}]` to the level that is loaded")
                });
                log::warn(format_args!(
                    "the game triggers the speaker `{name}`, and there is none: {mend}"
                ));
            }
            return;
        };
        state.is_on = !state.is_on || state.pattern == Pattern::Once;
        let (is_on, key) = (state.is_on, Key::of(&state.firing));
        self.set_due(id, is_on.then_some(self.now));
        if !is_on {
            // A play that has begun rings out; one that is only planned does not begin.
            for id in self.sounds.by_key.get((key, Kind::OneShot)).to_vec() {
                if self
                    .sounds
                    .get(id)
                    .is_some_and(|sound| sound.stage < Stage::Playing)
                {
                    self.stop(id, Ending::Stopped, None);
                }
            }
            self.stop_started(key);
        }
    }

    /// They wait for the level's geometry, or they would begin as if there were no walls.
    pub(super) fn play_speakers(&mut self) {
        if self.speakers_due().is_none_or(|due| due > self.now) {
            return;
        }
        let horizon = self.now + self.lead;
        let due = self
            .speakers
            .states
            .iter()
            .filter(|(_, state)| state.due.is_some_and(|due| due <= horizon));
        for id in due.map(|(&id, _)| id).collect::<Vec<_>>() {
            while let Some(state) = self.speakers.states.get(&id)
                && let Some(due) = state.due.filter(|&due| due <= horizon)
            {
                // Plays that were missed, while the level loaded or the machine slept, are not made up for.
                let (firing, pattern, due) =
                    (state.firing.clone(), state.pattern, due.max(self.now));
                let next = match pattern {
                    Pattern::Every(every) => {
                        Some(due + Seconds(every.at(self.chance.draw().delay)).max(FASTEST))
                    }
                    _ => None,
                };
                self.set_due(id, next);
                let kind = if pattern == Pattern::Loop {
                    Kind::Started
                } else {
                    Kind::OneShot
                };
                self.play_own(
                    kind,
                    firing,
                    Launch {
                        wait: due - self.now,
                        ..Launch::of(kind)
                    },
                );
            }
        }
        self.speakers.next = self
            .speakers
            .states
            .values()
            .filter_map(|state| state.due)
            .reduce(Seconds::min);
    }
}
