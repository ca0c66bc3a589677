//! What an event would play, and the rule that each key comes from.

use std::fmt::{self, Write};

use serde_json::{Map, Value, json};

use super::edit::to_value;
use super::{Project, Question};
use crate::catalog::cascade::Cascade;
use crate::catalog::read::{Part, Written};
use crate::catalog::tables::{RuleKeys, spell};
use crate::catalog::{Catalog, Rule, Selector};
use crate::data::Data;
use crate::diagnostic::{Error, Place, did_you_mean};

/// The keys that add up over all rules.
pub(super) const SUMS: [&str; 2] = ["volume_db", "pitch_semitones"];

/// The cascade for one event. It displays as its rules, the strongest first, with the values that
/// lose marked.
#[derive(Debug)]
pub struct Explanation {
    /// The event's own tags, heaviest first.
    tags: String,
    notes: Vec<String>,
    /// None if the event is unbound.
    files: Option<Vec<String>>,
    rules: Vec<Applying>,
}

#[derive(Debug)]
struct Applying {
    from: String,
    header: String,
    place: Place,
    keys: Vec<Setting>,
}

#[derive(Debug)]
struct Setting {
    key: String,
    value: Data,
    place: Place,
    /// Why the value does not count.
    loses: Option<String>,
}

/// The keys that win the cascade. Those that add up are only the strongest of their parts.
pub(super) fn winners(cascade: &Cascade) -> RuleKeys {
    let mut keys = RuleKeys::default();
    if let Some(rule) = cascade.source_rule() {
        keys.source = rule.keys.source.clone();
    }
    for rule in &cascade.rules {
        keys.voice.fill_from(&rule.keys.voice);
        keys.sound.fill_from(&rule.keys.sound);
    }
    keys
}

/// The rule's header, with its tags heaviest first.
pub(super) fn header(rule: &Rule, catalog: &Catalog) -> String {
    match &rule.selector {
        Selector::Site(name) => format!("[site.{name}]"),
        Selector::Tags(_) => format!("[on.{}]", toml_edit::Key::new(origin(rule, catalog))),
        Selector::Defaults => "[defaults]".into(),
    }
}

fn origin(rule: &Rule, catalog: &Catalog) -> String {
    match &rule.selector {
        Selector::Site(name) => format!("site.{name}"),
        Selector::Tags(tags) => spell(&catalog.weights.heaviest_first(tags)),
        Selector::Defaults => "defaults".into(),
    }
}

impl Project {
    /// Works out the cascade for an event.
    ///
    /// # Errors
    /// If the catalog does not load, or the question names no tags and no known site.
    pub fn explain(&self, question: &Question) -> Result<Explanation, Error> {
        let events = self.events()?;
        let catalog = self.recipe(events.as_ref())?.load()?;
        catalog.report_problems(None);
        let firing = question.firing(events.as_ref())?;
        let cascade = question.cascade(&firing, &catalog);

        let mut notes = Vec::new();
        if let Some(site) = events
            .as_ref()
            .zip(firing.id)
            .and_then(|(events, id)| events.get(id))
        {
            notes.push(format!("site {}: {}", site.key(), site.describe()));
            let retag = catalog
                .overrides
                .get(&site.id)
                .and_then(|site| site.retag.as_ref());
            let retag = retag.map(|tags| spell(&catalog.weights.heaviest_first(tags)));
            notes.extend(retag.map(|tags| format!("retagged as {tags}")));
        }
        if !question.surrounding.is_empty() {
            notes.push(format!("surrounded by {}", spell(&question.surrounding)));
        }
        let unknown = cascade
            .own
            .iter()
            .filter(|&&tag| catalog.weights.get(tag).is_none());
        notes.extend(unknown.filter_map(|tag| {
            let meant = did_you_mean(
                tag.name(),
                catalog.weights.iter().map(|(tag, _)| tag.name()),
            )?;
            Some(format!("nothing declares {tag}: {meant}"))
        }));

        let source = cascade.source_rule().and_then(|rule| rule.source.as_ref());
        let winners = winners(&cascade);
        let rules = cascade.rules.iter();
        Ok(Explanation {
            tags: spell(&catalog.weights.heaviest_first(&cascade.own)),
            notes,
            files: source.map(|source| source.assets().map(|asset| asset.name()).collect()),
            rules: rules
                .filter_map(|rule| applying(rule, &cascade, &winners, &catalog))
                .collect(),
        })
    }
}

fn applying(
    rule: &Rule,
    cascade: &Cascade,
    winners: &RuleKeys,
    catalog: &Catalog,
) -> Option<Applying> {
    let holds = |keys: Vec<(String, &Written)>, written: &Written| {
        keys.iter().any(|(_, other)| std::ptr::eq(*other, written))
    };
    let beaten_by =
        |winner: Option<&Rule>| winner.map(|rule| format!("loses to {}", header(rule, catalog)));
    let mut given = rule.keys.given();
    given.sort_by_key(|(_, written)| written.place.span.start);
    let settings = given.into_iter().map(|(key, written)| {
        let loses = if SUMS.contains(&&*key) || holds(winners.given(), written) {
            None
        } else if !holds(rule.keys.source.given(), written) {
            let has_key = |rule: &&Rule| rule.keys.given().iter().any(|(other, _)| *other == key);
            beaten_by(cascade.rules.iter().copied().find(has_key))
        } else if !cascade.may_give_source(rule) {
            Some("names none of the event's own tags".into())
        } else {
            beaten_by(cascade.source_rule()).or(Some("has no `play` beside it".into()))
        };
        let (value, place) = (written.data.clone(), written.place.clone());
        Setting {
            key,
            value,
            place,
            loses,
        }
    });
    let keys: Vec<_> = settings.collect();
    Some(Applying {
        from: origin(rule, catalog),
        header: header(rule, catalog),
        place: rule
            .place
            .as_ref()
            .or(keys.first().map(|key| &key.place))?
            .clone(),
        keys,
    })
}

impl Explanation {
    /// Whether a rule gives the event a sound, or silence on purpose.
    pub fn is_bound(&self) -> bool {
        self.files.is_some()
    }

    /// `{bound, tags, files, keys}`. Each key has its `value`, and the `from`, `file` and `line` of
    /// its rule; one that adds up has its `parts`, and one that beats others has them as `beats`.
    pub fn to_json(&self) -> String {
        let mut keys = Map::new();
        for (_, winner) in self
            .settings()
            .filter(|(_, setting)| setting.loses.is_none())
        {
            let all = |has_lost: bool| -> Vec<_> {
                let same = self.settings().filter(|(_, other)| other.key == winner.key);
                same.filter(|(_, other)| other.loses.is_some() == has_lost)
                    .map(|(rule, Setting { value, place, .. })| {
                        let (file, line) = (&place.text.name, place.line());
                        json!({"value": to_json(value), "from": rule.from, "file": file, "line": line})
                    })
                    .collect()
            };
            let (parts, beaten) = (all(false), all(true));
            let mut key = parts[0].clone();
            if let Some(total) = self.total(&winner.key) {
                (key["value"], key["parts"]) = (to_json(&total), parts.into());
            } else if !beaten.is_empty() {
                key["beats"] = beaten.into();
            }
            keys.insert(winner.key.clone(), key);
        }
        let (tags, files): (Vec<_>, _) = (self.tags.split(' ').collect(), self.files.as_deref());
        let files = files.unwrap_or_default();
        format!(
            "{:#}",
            json!({"bound": self.is_bound(), "tags": tags, "files": files, "keys": keys})
        )
    }

    /// The text that `Display` gives, with the losing values struck through for a terminal.
    pub fn coloured(&self) -> String {
        let mut text = String::new();
        let _ = self.write(&mut text, ["\x1b[1m", "\x1b[2;9m", "\x1b[0m"]);
        text
    }

    fn settings(&self) -> impl Iterator<Item = (&Applying, &Setting)> {
        self.rules
            .iter()
            .flat_map(|rule| rule.keys.iter().map(move |setting| (rule, setting)))
    }

    /// The sum of a key that adds up, if any rule has it.
    fn total(&self, key: &str) -> Option<Data> {
        let parts = self
            .settings()
            .filter(|(_, part)| part.key == key && SUMS.contains(&key));
        let bounds = parts.filter_map(|(_, part)| {
            let bounds = part
                .value
                .as_list()
                .unwrap_or(std::slice::from_ref(&part.value));
            Some([bounds.first()?.as_f64()?, bounds.last()?.as_f64()?])
        });
        let [low, high] = bounds
            .reduce(|a, b| [a[0] + b[0], a[1] + b[1]])?
            .map(|sum| {
                // So that 0.1 and 0.2 make 0.3.
                let sum = (sum * 1e9).round() / 1e9;
                if sum.fract() == 0.0 {
                    Data::Integer(sum as i64)
                } else {
                    Data::Float(sum)
                }
            });
        Some(if low == high {
            low
        } else {
            Data::List(vec![low, high])
        })
    }

    fn write(&self, to: &mut dyn Write, [bold, struck, plain]: [&str; 3]) -> fmt::Result {
        let verdict = match self.files.as_deref() {
            None => "is unbound: no rule that names one of its tags has `play`".to_owned(),
            Some([]) => "is bound, and plays nothing".to_owned(),
            Some(files) => format!("plays {}", files.join(", ")),
        };
        write!(to, "{bold}{} {verdict}{plain}", self.tags)?;
        self.notes
            .iter()
            .try_for_each(|note| write!(to, "\n  {note}"))?;
        for key in SUMS {
            if let Some(total) = self.total(key) {
                write!(to, "\n  {key} adds up to {}", to_value(&total))?;
            }
        }
        for Applying {
            header,
            place,
            keys,
            ..
        } in &self.rules
        {
            write!(
                to,
                "\n\n{bold}{header}{plain}  # {}:{}",
                place.text.name,
                place.line()
            )?;
            for Setting {
                key, value, loses, ..
            } in keys
            {
                let pair = format!("{key} = {}", to_value(value));
                match loses {
                    None => write!(to, "\n  {pair}")?,
                    Some(why) => write!(to, "\nx {struck}{pair}{plain}  # {why}")?,
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, [""; 3])
    }
}

fn to_json(data: &Data) -> Value {
    match data {
        Data::Bool(value) => (*value).into(),
        Data::Integer(value) => (*value).into(),
        Data::Float(value) => (*value).into(),
        Data::Text(text) => text.as_str().into(),
        Data::List(items) => items.iter().map(to_json).collect(),
        Data::Table(table) => table
            .iter()
            .map(|(key, data)| (key.clone(), to_json(data)))
            .collect(),
    }
}
