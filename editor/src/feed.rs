//! The engine's notices, folded into one row for each kind of event. The server's thread takes them
//! in whether or not a page asks, so a stalled page holds nothing up.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tagtone::{Cause, Ending, Mode, Notice, SiteId, Subscription};
use unicode_normalization::UnicodeNormalization;

use crate::subject::{Subject, names};

/// Past this many rows, the quarter that has been quiet longest is forgotten.
const MOST_ROWS: usize = 20_000;
const MOST_SURROUNDINGS: usize = 16;
/// After so long without firing, a row comes to the top again.
const QUIET: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Played,
    Unbound,
    Silent,
    Control,
    OutOfRange,
    Cooldown,
    Limit,
    Stolen,
    Paused,
    Late,
    Failed,
    Pending,
}

/// In the order of [`Outcome`]. What is pending is not counted.
const NAMES: [&str; 12] = [
    "played",
    "unbound",
    "silent",
    "control",
    "out-of-range",
    "cooldown",
    "limit",
    "stolen",
    "paused",
    "late",
    "failed",
    "pending",
];

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Show {
    #[default]
    All,
    Unbound,
    Played,
    Refused,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    search: String,
    show: Show,
    limit: Option<usize>,
}

struct Row {
    key: u64,
    /// The higher, the nearer to the top.
    rank: u64,
    /// Of the last firing.
    cause: Cause,
    fired_at: Instant,
    count: u64,
    /// False for speakers and music, which are first heard of when they start.
    is_fired_by_game: bool,
    outcome: Outcome,
    /// The serial of the firing that had that outcome.
    settled: u64,
    outcomes: [u64; NAMES.len()],
    sound: Option<String>,
    /// Its tags, origin and ID, [folded].
    words: String,
    /// The last firing in each of the surroundings that it has no sound in. While there is one, the row
    /// shows that, or it would flicker between those and the others.
    unbound: Vec<Cause>,
}

pub struct Feed {
    notices: Subscription,
    /// By the site, the mode, and the own tags' hash.
    rows: HashMap<(Option<SiteId>, Mode, u64), Row>,
    ranks: u64,
    events: u64,
    reloads: u64,
}

impl Feed {
    pub fn new(notices: Subscription) -> Self {
        Self {
            notices,
            rows: HashMap::new(),
            ranks: 0,
            events: 0,
            reloads: 0,
        }
    }

    pub fn clear(&mut self) {
        self.take_notices();
        self.rows.clear();
    }

    /// After a reload, what had no sound may have one.
    pub fn follow(&mut self, reloads: u64) {
        if std::mem::replace(&mut self.reloads, reloads) != reloads {
            self.rows.values_mut().for_each(|row| row.unbound.clear());
        }
    }

    pub fn take_notices(&mut self) {
        let now = Instant::now();
        for notice in self.notices.drain() {
            let cause = notice.cause();
            let tags = BuildHasherDefault::<DefaultHasher>::new().hash_one(cause.tags());
            let key = (cause.id(), cause.mode(), tags);
            let is_fired = matches!(notice, Notice::Fired { .. });
            let outcome = outcome_of(&notice);
            if outcome.is_none() && !self.rows.contains_key(&key) {
                continue;
            }
            let row = self.rows.entry(key).or_insert_with(|| {
                self.ranks += 1;
                Row::new(self.ranks, cause, now)
            });
            let is_unannounced = row.count == 0 || cause.serial() > row.cause.serial();
            if is_fired || is_unannounced && outcome.is_some() && !row.is_fired_by_game {
                if now - row.fired_at > QUIET {
                    self.ranks += 1;
                    row.rank = self.ranks;
                }
                (row.cause, row.fired_at) = (cause.clone(), now);
                row.is_fired_by_game |= is_fired;
                row.count += 1;
                self.events += 1;
            } else if is_unannounced && !row.is_waiting_for_a_rule() {
                // The sound of a loop's end.
                continue;
            }
            row.settle(&notice, outcome);
        }
        if self.rows.len() > MOST_ROWS {
            let mut serials: Vec<_> = self.rows.values().map(|row| row.cause.serial()).collect();
            let oldest_kept = *serials.select_nth_unstable(self.rows.len() / 4).1;
            self.rows.retain(|_, row| row.cause.serial() >= oldest_kept);
        }
    }

    pub fn list(&mut self, filter: &Filter) -> Value {
        self.take_notices();
        let search = folded(&filter.search);
        let passes = |row: &&Row| {
            row.is_among(filter.show) && search.split_whitespace().all(|word| row.has(word))
        };
        let mut rows: Vec<_> = self.rows.values().filter(passes).collect();
        let (matching, limit) = (rows.len(), filter.limit.unwrap_or(200).min(1_000));
        if matching > limit {
            rows.select_nth_unstable_by_key(limit, |row| Reverse(row.rank));
            rows.truncate(limit);
        }
        rows.sort_unstable_by_key(|row| Reverse(row.rank));
        let unbound = self.rows.values().filter(|row| row.is_among(Show::Unbound));
        let mut feed = json!({
            "matching": matching,
            "unbound": unbound.count(),
            "events": self.events,
            "missed": self.notices.dropped(),
        });
        feed["rows"] = rows.into_iter().map(Row::to_json).collect();
        feed
    }
}

/// Without case and accents, as the page's own searches have it.
fn folded(text: &str) -> String {
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => (text
            .to_lowercase()
            .nfd()
            .filter(|letter| !is_accent(letter)))
        .collect(),
    }
}

/// None for the end of a sound that has played.
fn outcome_of(notice: &Notice) -> Option<Outcome> {
    Some(match notice {
        // A `start` with other `with` tags takes over from what plays, also if it has no sound.
        Notice::Fired {
            is_bound: false,
            cause,
            ..
        } if !matches!(cause.mode(), Mode::Update | Mode::Stop) => Outcome::Unbound,
        Notice::Fired {
            is_control: true, ..
        } => Outcome::Control,
        Notice::Fired {
            is_silent: true, ..
        } => Outcome::Silent,
        Notice::Fired { .. } => Outcome::Pending,
        Notice::Started {
            is_in_earshot: false,
            cause,
            ..
        } if cause.position().is_some() => Outcome::OutOfRange,
        Notice::Started { .. } => Outcome::Played,
        Notice::Ended { why, .. } => match why {
            Ending::Stolen => Outcome::Stolen,
            Ending::Cooldown => Outcome::Cooldown,
            Ending::Limit => Outcome::Limit,
            Ending::Paused => Outcome::Paused,
            Ending::Late => Outcome::Late,
            Ending::Failed => Outcome::Failed,
            _ => return None,
        },
        _ => return None,
    })
}

impl Row {
    fn new(key: u64, cause: &Cause, now: Instant) -> Self {
        let mut words = names(cause.tags()).join(" ");
        words.extend(cause.id().map(|id| format!(" {id}")));
        words.extend(cause.site().map(|site| {
            let name = site.name().unwrap_or_default();
            format!(" {} {}:{} {name}", site.item(), site.file(), site.line())
        }));
        Self {
            key,
            rank: key,
            cause: cause.clone(),
            fired_at: now,
            count: 0,
            is_fired_by_game: false,
            outcome: Outcome::Pending,
            settled: 0,
            outcomes: Default::default(),
            sound: None,
            words: folded(&words),
            unbound: Vec::new(),
        }
    }

    /// A loop that had nothing to play begins by itself when a reload gives it something.
    fn is_waiting_for_a_rule(&self) -> bool {
        matches!(
            self.outcome,
            Outcome::Unbound | Outcome::Silent | Outcome::Failed
        )
    }

    fn settle(&mut self, notice: &Notice, outcome: Option<Outcome>) {
        let (cause, serial) = (notice.cause(), notice.cause().serial());
        if matches!(notice, Notice::Fired { .. } | Notice::Started { .. }) {
            (self.unbound).retain(|other| other.surrounding_tags() != cause.surrounding_tags());
            if outcome == Some(Outcome::Unbound) && self.unbound.len() < MOST_SURROUNDINGS {
                self.unbound.push(cause.clone());
            }
        }
        match outcome {
            // Else a row that fires in every frame would flicker.
            Some(Outcome::Pending) if !self.is_waiting_for_a_rule() => {}
            Some(Outcome::Pending) => self.outcome = Outcome::Pending,
            Some(outcome) => {
                self.outcomes[outcome as usize] += 1;
                if serial >= self.settled {
                    (self.outcome, self.settled) = (outcome, serial);
                }
            }
            // It was stopped before it began.
            None if self.outcome == Outcome::Pending && serial == self.cause.serial() => {
                self.outcome = Outcome::Control
            }
            None => {}
        }
        match notice {
            Notice::Started { file, .. } => self.sound = Some(file.clone()),
            _ if self.is_waiting_for_a_rule() => self.sound = None,
            _ => {}
        }
    }

    fn shown_outcome(&self) -> Outcome {
        self.unbound
            .first()
            .map_or(self.outcome, |_| Outcome::Unbound)
    }

    fn is_among(&self, show: Show) -> bool {
        let refusals = Outcome::OutOfRange as usize..=Outcome::Failed as usize;
        let mut refusals = refusals.chain([Outcome::Unbound as usize]);
        match show {
            Show::All => true,
            Show::Unbound => self.shown_outcome() == Outcome::Unbound,
            Show::Played => self.outcomes[Outcome::Played as usize] > 0,
            Show::Refused => refusals.any(|outcome| self.outcomes[outcome] > 0),
        }
    }

    fn has(&self, word: &str) -> bool {
        let is_in = |sound: &String| folded(sound).contains(word);
        self.words.contains(word) || self.sound.as_ref().is_some_and(is_in)
    }

    fn to_json(&self) -> Value {
        let counts = NAMES
            .iter()
            .zip(self.outcomes)
            .filter(|&(_, count)| count > 0);
        let counts: Map<_, _> = counts
            .map(|(name, count)| (name.to_string(), count.into()))
            .collect();
        let site = self.cause.site();
        json!({
            "key": self.key,
            "subject": Subject::json_of(self.unbound.last().unwrap_or(&self.cause)),
            "tags": names(self.cause.tags()),
            "mode": self.cause.mode().as_str(),
            "origin": site.map(|site| json!({"item": site.item(), "file": site.file(), "line": site.line()})),
            "count": self.count,
            "age": self.fired_at.elapsed().as_millis() as f64 / 1e3,
            "outcome": NAMES[self.shown_outcome() as usize],
            "sound": self.sound,
            "outcomes": counts,
        })
    }
}
