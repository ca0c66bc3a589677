//! The findings about rules.

use std::collections::{BTreeSet, HashMap, HashSet};

use tagtone_registry::Tag;

use super::{Game, Index, SUGGESTIONS, Site, levels};
use crate::catalog::cascade::breadth;
use crate::catalog::read::{Part, Written};

use crate::assets::media::Origin;
use crate::catalog::data::Data;
use crate::catalog::{CatalogSource, Recipe, Rule, Selector};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::tools::explain::{SUMS, header};

impl Game<'_> {
    fn is_known(&self, tag: Tag) -> bool {
        self.catalog.weights.get(tag).is_some() || self.written_tags.contains(&tag)
    }

    pub(super) fn unknown_tags(&self) -> Vec<Diagnostic> {
        let tables = &self.catalog.tables;
        let rules = tables.on.iter().map(|(tags, place, _)| (tags, place));
        let retags = tables
            .site
            .iter()
            .filter_map(|(_, _, keys)| keys.retag.given());
        let retags = retags.map(|retag| (&retag.value.0, &retag.written.place));
        let mut findings = Vec::new();
        let in_levels =
            levels::speaker_tags(self.catalog).chain(levels::preload_tags(self.catalog));
        for (tags, place) in rules
            .chain(retags)
            .chain(levels::context_tags(self.catalog))
            .chain(in_levels)
        {
            findings.extend(tags.iter().filter(|&&tag| !self.is_known(tag)).map(|tag| {
                let known = self.catalog.weights.iter().map(|(tag, _)| tag.name());
                Diagnostic::warning(code::UNKNOWN_TAG, format!("nothing declares the tag {tag}"))
                    .at(place)
                    .maybe_help(did_you_mean(tag.name(), known))
                    .help(format!(
                        "if the game makes it at run time, add `{tag} = 50` under `[tags]`"
                    ))
            }));
        }
        findings
    }

    pub(super) fn unused_rules(&self) -> Vec<Diagnostic> {
        let unused = self.catalog.rules.iter().filter(|rule| {
            !plays_only_builtins(rule)
                && self.sites_of(rule, rule.source.is_some()).next().is_none()
                && !self.may_apply_to_speaker(rule, rule.source.is_some())
                && !levels::preload_tags(self.catalog).any(|(tags, _)| tags.is_within(rule.tags()))
                && rule.tags().iter().all(|&tag| self.is_known(tag))
        });
        let findings = unused.filter_map(|rule| {
            let message = format!(
                "no site or speaker has the tags of {}",
                header(rule, self.catalog)
            );
            let finding =
                Diagnostic::warning(code::UNUSED_RULE, message).at(rule.place.as_ref()?);
            Some(finding.help("if the game adds one of them at run time, list that under `[tags]`"))
        });
        findings.collect()
    }

    /// The pairs of rules between which only the alphabet decides.
    pub(super) fn ambiguities(&self) -> Vec<Diagnostic> {
        let starter = Recipe::new(CatalogSource::starter(), Default::default());
        let starter = starter.and_then(|recipe| recipe.load()).ok();
        // The starter has a rule for every tag, so some tie, and nobody has chosen them yet.
        let is_placeholder = |rule: &Rule, key: &str| {
            let mut rules = starter.iter().flat_map(|starter| &starter.rules);
            let original = rules.find(|original| original.tags() == rule.tags());
            original.is_some_and(|original| offer(original, key) == offer(rule, key))
        };
        let strength = |rule: &Rule| breadth(rule.tags(), &self.catalog.weights);
        let (mut seen, mut findings) = (HashSet::new(), Vec::new());
        let sites = self.sites.iter().filter(|site| site.starts_a_sound());
        let sites = sites.map(|site| (site.listed.describe(), &site.cascade));
        let speakers = self.speakers.iter();
        let speakers =
            speakers.map(|(speaker, cascade)| (format!("the speaker `{}`", speaker.name), cascade));
        for (site, cascade) in sites.chain(speakers) {
            let mut winners = HashMap::<String, &Rule>::new();
            for &rule in &cascade.rules {
                for key in contested_keys(rule) {
                    let winner = *winners.entry(key.clone()).or_insert(rule);
                    let is_tie = !rule.tags().is_empty() && strength(winner) == strength(rule);
                    if is_tie
                        && offer(winner, &key) != offer(rule, &key)
                        && !(is_placeholder(winner, &key) && is_placeholder(rule, &key))
                        && seen.insert([winner, rule].map(|rule| Tag::set_hash(rule.tags())))
                    {
                        findings.extend(self.ambiguity(&site, [winner, rule], &key));
                    }
                }
            }
        }
        findings
    }

    fn ambiguity(&self, site: &str, rules: [&Rule; 2], key: &str) -> Option<Diagnostic> {
        let [winner, loser] = rules.map(|rule| header(rule, self.catalog));
        let message =
            format!("{winner} and {loser} are equally strong, and differ in `{key}` for {site}");
        let finding = Diagnostic::warning(code::AMBIGUOUS, message)
            .at(rules[0].place.as_ref()?)
            .and_at(rules[1].place.as_ref()?, "loses only by the alphabet");
        Some(finding.help(format!(
            "give `{key}` to a rule with the tags of both, or change a weight under `[tags]`"
        )))
    }

    pub(super) fn unknown_params(&self) -> Vec<Diagnostic> {
        // An `update` gives its params to the sound of the `start` that has its tags.
        let mut by_key = HashMap::<_, BTreeSet<&str>>::new();
        for site in &self.sites {
            let params = site.listed.entry.params.iter().map(String::as_str);
            by_key.entry(site.written.id()).or_default().extend(params);
        }
        let all_params: BTreeSet<_> = by_key.values().flatten().copied().collect();
        let by_id = Index::new(&self.sites, |site| [site.listed.id]);
        let mut findings = Vec::new();
        let mut check = |rule: Option<&Rule>, keys: Vec<(String, &Written)>| {
            let sites = || -> Box<dyn Iterator<Item = &Site>> {
                match rule.map(|rule| (rule, &rule.selector)) {
                    Some((_, Selector::Site(name))) => {
                        Box::new(by_id.get(&name.id).map(|at| &self.sites[at]))
                    }
                    Some((rule, _)) => Box::new(self.sites_of(rule, false)),
                    None => Box::new(self.sites.iter()),
                }
            };
            let speaker = rule.and_then(|rule| match &rule.selector {
                Selector::Site(name) => self.catalog.speakers.get(&name.id),
                _ => None,
            });
            let is_for_speakers = speaker.is_some()
                || rule.is_some_and(|rule| {
                    !rule.tags().is_empty() && self.may_apply_to_speaker(rule, false)
                });
            let mut seen = HashSet::new();
            for (name, place, is_flat) in keys
                .iter()
                .filter_map(curve_param)
                .filter(|curve| self.catalog.tables.param.get(curve.0).is_none())
                .filter(|curve| seen.insert(curve.0))
            {
                // A flat curve needs no input: it cancels a weaker rule's.
                let takes_any = is_flat || !is_for_speakers && sites().next().is_none();
                let given = || {
                    let own = sites().map(|site| &by_key[&site.written.id()]);
                    takes_any.then_some(&all_params).into_iter().chain(own)
                };
                if !all_params.contains(name) || !given().any(|params| params.contains(name)) {
                    let (cause, mend) = match speaker {
                        Some(_) => (
                            "a speaker has no",
                            "use `by.distance`, or play it from a site".into(),
                        ),
                        None => (
                            "no site of this rule gives the",
                            format!("a site gives it as `params({name} = ..)`"),
                        ),
                    };
                    let message = format!("{cause} param `{name}`, so it is always 0");
                    let finding = Diagnostic::warning(code::UNKNOWN_PARAM, message)
                        .at(place)
                        .maybe_help(
                            (findings.len() < SUGGESTIONS)
                                .then(|| did_you_mean(name, given().flatten().copied()))
                                .flatten(),
                        );
                    let declare = format!(
                        "if the game sets it for an emitter or for all, add `[param.{name}]`"
                    );
                    findings.push(finding.help(mend).help(declare));
                }
            }
        };
        let overrides = self.catalog.overrides.values().map(|site| &site.rule);
        let speakers = self.catalog.speakers.values();
        for rule in self.catalog.rules.iter().chain(overrides).chain(speakers) {
            check(Some(rule), rule.keys.given());
        }
        check(None, self.catalog.tables.defaults.given());
        findings
    }
}

fn plays_only_builtins(rule: &Rule) -> bool {
    rule.source.as_ref().is_some_and(|source| {
        let is_builtin = source
            .assets()
            .all(|asset| matches!(asset.origin, Origin::Builtin(_)));
        is_builtin && !source.layers.is_empty() && !source.has_placeholders()
    })
}

/// The keys that one rule takes from another. `play` stands for all the source keys.
fn contested_keys(rule: &Rule) -> impl Iterator<Item = String> {
    let keys = [rule.keys.voice.given(), rule.keys.sound.given()]
        .into_iter()
        .flatten();
    let keys = keys
        .map(|(key, _)| key)
        .filter(|key| !SUMS.contains(&&**key));
    rule.source
        .as_ref()
        .map(|_| "play".to_owned())
        .into_iter()
        .chain(keys)
}

/// What a rule has for one of its contested keys.
fn offer<'a>(rule: &'a Rule, key: &str) -> Vec<(String, &'a Data)> {
    let mut given = if key == "play" {
        rule.keys.source.given()
    } else {
        rule.keys.given()
    };
    given.retain(|(name, _)| key == "play" || name == key);
    given
        .into_iter()
        .map(|(name, written)| (name, &written.data))
        .collect()
}

/// The param that a key is a curve over, and whether the curve is flat.
fn curve_param<'a>((key, written): &'a (String, &Written)) -> Option<(&'a str, &'a Place, bool)> {
    let curve = key.split_once("by.param.")?.1;
    let (name, _) = curve.split_once(".send.").or(curve.rsplit_once('.'))?;
    let height = |point: &Data| point.as_list()?.last()?.as_f64();
    let points = written.data.as_list()?;
    let is_flat = points
        .iter()
        .all(|point| height(point) == height(&points[0]));
    Some((name, &written.place, is_flat))
}
