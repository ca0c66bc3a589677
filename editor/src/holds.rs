//! What a page has changed in the sound without saving it. Each such change ends when its page goes.
//!
//! A hidden page stops asking for news, and a designer who solos a bus then turns to the game. So a
//! page counts as there while it keeps a request open, which the browser closes with its tab.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tagtone::tools::editor::NO_MUSIC;
use tagtone::{Monitor, Tag};

/// For the request of a page to arrive, or to be made anew.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    Mute(String),
    Solo(String),
    /// An audition that never ends by itself.
    Loop,
    /// These two only with no game.
    Music,
    Level,
}

#[derive(Default)]
pub struct Holds {
    /// Each with when its page was last there. What no page has asked for lasts as long as the editor.
    held: BTreeMap<Held, Option<(String, Instant)>>,
    /// How many requests each page has open.
    present: HashMap<String, usize>,
}

impl Holds {
    pub fn set(&mut self, held: Held, page: Option<String>, is_on: bool) {
        match is_on {
            true => self
                .held
                .insert(held, page.map(|page| (page, Instant::now()))),
            false => self.held.remove(&held),
        };
    }

    pub fn has(&self, held: &Held) -> bool {
        self.held.contains_key(held)
    }

    pub fn arrive(&mut self, page: &str) {
        *self.present.entry(page.to_owned()).or_default() += 1;
    }

    pub fn leave(&mut self, page: &str) {
        self.present
            .get_mut(page)
            .into_iter()
            .for_each(|open| *open -= 1);
        self.present.retain(|_, open| *open > 0);
    }

    /// Undoes what the pages that have gone were holding.
    pub fn sweep(&mut self, monitor: &Monitor) {
        let now = Instant::now();
        self.held.retain(|held, holder| {
            let Some((page, seen)) = holder else {
                return true;
            };
            if self.present.contains_key(page) {
                *seen = now;
            } else if now - *seen > GRACE {
                held.release(monitor);
                return false;
            }
            true
        });
    }

    pub fn to_json(&self) -> Value {
        let all = self.held.keys().map(|held| match held {
            Held::Mute(bus) => json!({"kind": "muted", "bus": bus}),
            Held::Solo(bus) => json!({"kind": "solo", "bus": bus}),
            Held::Loop => json!({"kind": "loop"}),
            Held::Music => json!({"kind": "music"}),
            Held::Level => json!({"kind": "level"}),
        });
        all.collect()
    }
}

impl Held {
    pub fn release(&self, monitor: &Monitor) {
        match (self, monitor.audio()) {
            (Self::Mute(bus), _) => monitor.set_muted(bus, false),
            (Self::Solo(bus), _) => monitor.set_solo(bus, false),
            (Self::Loop, _) => monitor.end_audition(),
            (Self::Music, Some(audio)) => audio.set_context(&[Tag::named(NO_MUSIC)]),
            (Self::Level, Some(audio)) => drop(audio.load_level("")),
            (_, None) => {}
        }
    }
}
