//! What an event would play, and the rule that each key comes from.

mod explanation;
mod speech;

pub use explanation::{AppliedRule, Explanation, Setting};

use super::{Program, Project, Question};
use crate::catalog::cascade::Cascade;
use crate::catalog::read::{Part, Written};
use crate::catalog::tables::{RuleKeys, SiteName, spell};
use crate::catalog::{Catalog, Rule, Selector};
use crate::diagnostic::{Error, did_you_mean};

/// The keys that add up over all rules.
pub(super) const SUMS: [&str; 2] = ["volume_db", "pitch_semitones"];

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
        Selector::Site(name) => format!("[{}.{name}]", table(rule, catalog)[0]),
        Selector::Tags(_) => format!("[on.{}]", toml_edit::Key::new(origin(rule, catalog))),
        Selector::Defaults => "[defaults]".into(),
    }
}

/// The rule's path in its file.
pub(super) fn table(rule: &Rule, catalog: &Catalog) -> Vec<String> {
    match &rule.selector {
        Selector::Site(SiteName { id, pinned }) => {
            let is_speaker = catalog
                .speakers
                .get(id)
                .is_some_and(|own| std::ptr::eq(own, rule));
            let section = if is_speaker { "speaker" } else { "site" };
            vec![section.into(), pinned.clone().unwrap_or(id.to_string())]
        }
        Selector::Tags(_) => vec!["on".into(), origin(rule, catalog)],
        Selector::Defaults => vec!["defaults".into()],
    }
}

/// The parts of a dotted key. The names of layers, params and buses may have dots of their own.
fn key_path(mut key: &str, rule: &RuleKeys) -> Vec<String> {
    let mut path = Vec::new();
    let layers = rule.source.layer.iter().filter_map(|(name, ..)| {
        let inner = key.strip_prefix("layer.")?.strip_prefix(name.as_str())?;
        Some((name, inner.strip_prefix('.')?))
    });
    if let Some((name, inner)) = layers.last() {
        path.extend(["layer", name]);
        key = inner;
    }
    let send = (key.strip_prefix("send.").map(|bus| ("", bus))).or(key.split_once(".send."));
    if let Some((input, bus)) = send {
        match input.strip_prefix("by.param.") {
            Some(param) => path.extend(["by", "param", param]),
            None => path.extend(input.split_terminator('.')),
        }
        return path
            .into_iter()
            .chain(["send", bus])
            .map(str::to_owned)
            .collect();
    }
    match (key.strip_prefix("by.param.")).and_then(|curve| curve.rsplit_once('.')) {
        Some((param, curve)) => path.extend(["by", "param", param, curve]),
        None => path.extend(key.split('.')),
    }
    path.into_iter().map(str::to_owned).collect()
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
        explain(&catalog, events.as_ref(), question)
    }
}

pub(super) fn explain(
    catalog: &Catalog,
    events: Option<&Program>,
    question: &Question,
) -> Result<Explanation, Error> {
    let firing = question.firing(events)?;
    let cascade = question.cascade(&firing, catalog);

    let mut notes = Vec::new();
    if let Some(site) = events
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
    let speech = speech::of(source, &firing, &question.locales(), catalog);
    notes.extend(speech.notes);
    let winners = winners(&cascade);
    let rules = cascade.rules.iter();
    Ok(Explanation {
        tags: catalog.weights.heaviest_first(&cascade.own),
        notes,
        source: cascade.source_rule().map(|rule| table(rule, catalog)),
        files: source.map(|_| speech.files),
        subtitle: speech.subtitle,
        rules: rules
            .filter_map(|rule| applying(rule, &cascade, &winners, catalog))
            .collect(),
    })
}

fn applying(
    rule: &Rule,
    cascade: &Cascade,
    winners: &RuleKeys,
    catalog: &Catalog,
) -> Option<AppliedRule> {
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
            path: key_path(&key, &rule.keys),
            key,
            value,
            place,
            loses,
        }
    });
    let keys: Vec<_> = settings.collect();
    Some(AppliedRule {
        table: table(rule, catalog),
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
