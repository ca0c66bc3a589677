//! The findings about the game's sites.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tagtone_registry::{Mode, Tag};

use super::{Game, Site, query};
use crate::catalog::Settings;
use crate::catalog::cascade::Query;
use crate::catalog::tables::spell;
use crate::diagnostic::{Diagnostic, Text, code};
use crate::tools::edit::Saved;
use crate::tools::explain::winners;

/// The source files that have been looked for, by their names in `events.toml`, each with
/// where its lines start.
type Sources<'a> = HashMap<&'a str, Option<(Arc<Text>, Vec<usize>)>>;

impl<'a> Game<'a> {
    /// The sites with no sound, and how many IDs they have.
    pub(super) fn unbound(&self) -> (Vec<Diagnostic>, usize) {
        let (mut sources, mut ids) = (Sources::new(), HashSet::new());
        let silent = self.sites.iter().filter(|site| !self.has_sound(site));
        let findings = silent.map(|site| {
            ids.insert(site.listed.id);
            let tags = spell(&self.catalog.weights.heaviest_first(&site.cascade.own));
            let message = format!("{tags} has no sound, in `{}`", site.listed.entry.item);
            let (rule, own) = (toml_edit::Key::new(tags), site.listed.header());
            self.at_site(
                Diagnostic::warning(code::UNBOUND, message),
                site,
                &mut sources,
            )
            .help(format!(
                "give `play` to `[on.{rule}]`, or to `{own}` for this site alone"
            ))
            .help("`play = []` is silence on purpose")
        });
        (findings.collect(), ids.len())
    }

    pub(super) fn has_sound(&self, site: &Site) -> bool {
        let (own, weights) = (&site.cascade.own, &self.catalog.weights);
        // `FOOTSTEP GRASS` is meant for `CHARACTER FOOTSTEP` too.
        let narrows = |tags: &[Tag]| {
            let lightest = own.iter().map(|&tag| weights.of(tag)).min();
            let is_narrower = |tag| Some(weights.of(tag)) < lightest;
            let mut narrowest = own.iter().filter(|&&tag| Some(weights.of(tag)) == lightest);
            narrowest.all(|tag| tags.contains(tag))
                && tags
                    .iter()
                    .all(|&tag| own.contains(&tag) || is_narrower(tag))
        };
        let is_bound_with_more = || {
            // Either kind of rule has the site's lightest tag.
            let lightest = own.iter().min_by_key(|&&tag| weights.of(tag));
            let rules = lightest
                .into_iter()
                .flat_map(|tag| self.rules_by_tag.get(tag));
            let rules = rules.map(|at| &self.catalog.rules[at]);
            rules
                .filter(|rule| own.is_within(rule.tags()) || narrows(rule.tags()))
                .any(|rule| {
                    let query = Query {
                        with: rule.tags(),
                        ..query(site.listed)
                    };
                    self.catalog.cascade(query).source_rule().is_some()
                })
        };
        !site.starts_a_sound()
            || site.cascade.source_rule().is_some()
            || site.takes_tags() && is_bound_with_more()
    }

    pub(super) fn never_stopped(&self) -> Vec<Diagnostic> {
        let keys = |mode| -> HashSet<_> {
            let sites = self
                .sites
                .iter()
                .filter(|site| site.listed.entry.mode == mode);
            sites
                .map(|site| (site.written.id(), site.listed.has("on")))
                .collect()
        };
        let (starts, stops, held) = (keys(Mode::Start), keys(Mode::Stop), keys(Mode::Held));
        let mut sources = Sources::new();
        let findings = self.sites.iter().filter_map(|site| {
            let (tags, has_on) = (site.written.id(), site.listed.has("on"));
            let misses_by_on =
                stops.contains(&(tags, !has_on)) && !starts.contains(&(tags, !has_on));
            // `despawn` ends an emitter's loops, and leaves no trace in the list of sites.
            let is_stopped = stops.contains(&(tags, has_on)) || has_on && !misses_by_on;
            // A held site may be fired as a `stop`, on any emitter.
            let is_stopped = is_stopped || held.contains(&(tags, false));
            let is_stopped = is_stopped || site.listed.entry.handle;
            if site.listed.entry.mode != Mode::Start || is_stopped || !loops(site) {
                return None;
            }
            let tags = spell(&site.listed.entry.tags);
            let mend = match misses_by_on {
                true => "a `stop` has these tags, but only one of the two has `on`".to_owned(),
                false => format!(
                    "add `audio_event!(stop {})`, or `loop = false` to its rule",
                    tags.replace(' ', ", ")
                ),
            };
            let message = format!("the loop {tags} is started, and nothing stops it");
            let finding = Diagnostic::warning(code::NEVER_STOPPED, message).help(mend);
            Some(self.at_site(finding, site, &mut sources))
        });
        findings.collect()
    }

    /// Places a finding at its site, with an excerpt if the source is at hand and still has it there.
    fn at_site(
        &self,
        finding: Diagnostic,
        site: &Site<'a>,
        sources: &mut Sources<'a>,
    ) -> Diagnostic {
        let entry = site.listed.entry;
        let source = sources.entry(&entry.file).or_insert_with(|| {
            let mut paths = self.roots.iter().map(|root| root.join(&entry.file));
            let saved = Saved::read(&paths.find(|path| path.is_file())?).ok()?;
            let ends = saved.text.match_indices('\n').map(|(at, _)| at + 1);
            let starts = [0].into_iter().chain(ends).collect();
            Some((Text::new(&entry.file, saved.text), starts))
        });
        let place = source.as_ref().and_then(|(source, starts)| {
            let start = *starts.get(entry.line.checked_sub(1)? as usize)?;
            let line = source.content[start..].lines().next()?;
            let mut words = entry
                .tags
                .iter()
                .map(|tag| tag.name())
                .chain(["audio_", "fires"]);
            let span = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
            words
                .any(|word| line.contains(word))
                .then(|| source.place(span))
        });
        match place {
            Some(place) => finding.at(&place),
            None => finding.in_file(&entry.file, Some(entry.line as usize)),
        }
    }
}

fn loops(site: &Site) -> bool {
    let settings = Settings::new(&site.cascade, 1.0);
    match settings.source {
        Some(_) => settings.voices.iter().any(|voice| voice.loops),
        None => winners(&site.cascade).voice.r#loop.or(true),
    }
}
