//! A cascade that has been worked out, as values, as JSON and as text.

use std::fmt::{self, Write};

use serde_json::{Map, json};
use tagtone_registry::Tag;

use super::SUMS;
use crate::catalog::data::Data;
use crate::catalog::tables::spell;
use crate::diagnostic::Place;
use crate::tools::edit::to_value;

/// The cascade for one event. It displays as its rules, the strongest first, with the values that
/// lose marked.
#[derive(Debug)]
pub struct Explanation {
    /// The event's own tags, heaviest first.
    pub(super) tags: Vec<Tag>,
    pub(super) notes: Vec<String>,
    pub(super) source: Option<Vec<String>>,
    /// None if the event is unbound.
    pub(super) files: Option<Vec<String>>,
    pub(super) subtitle: Option<std::sync::Arc<str>>,
    pub(super) rules: Vec<AppliedRule>,
}

/// One rule of an [`Explanation`].
#[derive(Debug)]
pub struct AppliedRule {
    /// Its path for a [`Document`](crate::tools::Document), such as `["on", "GUI OK"]`. That of a
    /// speaker, which is in a level's file, is `["speaker", "LEVEL/NAME"]`.
    pub table: Vec<String>,
    /// Such as `[on."GUI OK"]`.
    pub header: String,
    /// Its keys, in the file's order.
    pub keys: Vec<Setting>,
    pub(super) from: String,
    pub(super) place: Place,
}

impl AppliedRule {
    /// Its file and its line.
    pub fn place(&self) -> (&str, usize) {
        (&self.place.text.name, self.place.line())
    }
}

/// One key of an [`AppliedRule`].
#[derive(Debug)]
pub struct Setting {
    /// Its path within the rule, such as `["by", "distance", "fade"]`.
    pub path: Vec<String>,
    /// As it is written.
    pub value: Data,
    /// Why the value does not count.
    pub loses: Option<String>,
    pub(super) key: String,
    pub(super) place: Place,
}

impl Explanation {
    /// Whether a rule gives the event a sound, or silence on purpose.
    pub fn is_bound(&self) -> bool {
        self.files.is_some()
    }

    /// The event's own tags, heaviest first.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The files that it may play.
    pub fn files(&self) -> &[String] {
        self.files.as_deref().unwrap_or_default()
    }

    /// The [`table`](AppliedRule::table) that gives those.
    pub fn source(&self) -> Option<&[String]> {
        self.source.as_deref()
    }

    /// The rules that apply, the strongest first.
    pub fn rules(&self) -> &[AppliedRule] {
        &self.rules
    }

    /// What else there is to say of the event, a line each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `{bound, tags, files, keys}`. Each key has its `value`, and the `from`, `file` and `line` of
    /// its rule; one that adds up has its `parts`, and one that beats others has them as `beats`.
    /// With a text in a table of lines, there is `subtitle` too.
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
                        json!({"value": value, "from": rule.from, "file": file, "line": line})
                    })
                    .collect()
            };
            let (parts, beaten) = (all(false), all(true));
            let mut key = parts[0].clone();
            if let Some(total) = self.total(&winner.key) {
                (key["value"], key["parts"]) = (json!(total), parts.into());
            } else if !beaten.is_empty() {
                key["beats"] = beaten.into();
            }
            keys.insert(winner.key.clone(), key);
        }
        let tags: Vec<_> = self.tags.iter().map(|tag| tag.name()).collect();
        let files = self.files();
        let mut all = json!({"bound": self.is_bound(), "tags": tags, "files": files, "keys": keys});
        if let Some(text) = &self.subtitle {
            all["subtitle"] = json!(**text);
        }
        format!("{all:#}")
    }

    /// The text that `Display` gives, with the losing values struck through for a terminal.
    pub fn coloured(&self) -> String {
        let mut text = String::new();
        let _ = self.write(&mut text, ["\x1b[1m", "\x1b[2;9m", "\x1b[0m"]);
        text
    }

    fn settings(&self) -> impl Iterator<Item = (&AppliedRule, &Setting)> {
        self.rules
            .iter()
            .flat_map(|rule| rule.keys.iter().map(move |setting| (rule, setting)))
    }

    /// The sum of `volume_db` or of `pitch_semitones`, if any rule has it.
    pub fn total(&self, key: &str) -> Option<Data> {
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
        write!(to, "{bold}{} {verdict}{plain}", spell(&self.tags))?;
        self.notes
            .iter()
            .try_for_each(|note| write!(to, "\n  {note}"))?;
        for key in SUMS {
            if let Some(total) = self.total(key) {
                write!(to, "\n  {key} adds up to {}", to_value(&total))?;
            }
        }
        for AppliedRule {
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
