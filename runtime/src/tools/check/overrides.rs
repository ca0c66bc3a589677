//! The findings about `[site.ID]` tables.

use std::collections::{HashMap, HashSet};

use super::{Game, Index, SUGGESTIONS};
use crate::catalog::Catalog;
use crate::catalog::tables::{SiteName, TagSet, spell};
use crate::diagnostic::{Diagnostic, closest, code};
use crate::tools::Program;
use crate::tools::program::parse_was;
use crate::tools::project::counted;

pub(super) fn flagged(catalog: &Catalog, program: Option<&Program>) -> Vec<Diagnostic> {
    let findings = catalog.tables.site.iter().filter_map(|(name, _, keys)| {
        let (note, place) = (keys.flag.get()?.as_ref()?, keys.flag.place()?);
        let site = match program.and_then(|program| program.get(name.id)) {
            Some(site) => site.describe(),
            None => keys
                .was
                .get()
                .map_or_else(|| format!("the site {name}"), |was| was.to_string()),
        };
        let finding = Diagnostic::warning(code::FLAGGED, format!("{site} is flagged: {note}"));
        Some(
            finding
                .at(place)
                .help("delete the `flag` once it is dealt with"),
        )
    });
    findings.collect()
}

/// What a site may share with the one that an orphan was for, the most telling first.
fn likenesses<'a>(item: &'a str, tags: &TagSet) -> [(Option<&'a str>, Option<u64>); 3] {
    let (item, tags) = (Some(item), Some(tags.id()));
    [(item, tags), (None, tags), (item, None)]
}

impl Game<'_> {
    pub(super) fn orphans(&self) -> Vec<Diagnostic> {
        let all = self.catalog.tables.site.iter();
        let lost = all.filter(|(name, ..)| self.program.get(name.id).is_none());
        let by_was = Index::new(&self.sites, |site| {
            likenesses(&site.listed.entry.item, &site.written)
        });
        let findings = lost.enumerate().map(|(count, (name, place, keys))| {
            let mut message = format!("the game has no site {name}");
            message.extend(keys.was.get().map(|was| format!(", which was {was}")));
            let meant = (count < SUGGESTIONS).then(|| self.misspelt_site(name));
            let was = keys.was.get().and_then(|was| parse_was(was));
            let alike = was
                .into_iter()
                .flat_map(|(item, tags)| likenesses(item, &tags));
            let mut seen = HashSet::new();
            let candidates = meant
                .flatten()
                .into_iter()
                .chain(alike.flat_map(|key| by_was.get(&key)));
            let shown = candidates
                .filter(|&at| seen.insert(at))
                .take(8)
                .map(|at| self.sites[at].listed);
            let shown =
                Vec::from_iter(shown.map(|site| format!("{} {}", site.header(), site.describe())));
            let mend = match shown.is_empty() {
                true => "if the site is new, run `tagtone dump`; if it is gone, delete this table",
                false => {
                    message += &format!("; it may now be {}", shown.join(" or "));
                    "give this table the header of the site that it is for, or delete it"
                }
            };
            Diagnostic::warning(code::ORPHAN_OVERRIDE, message)
                .at(place)
                .help(mend)
        });
        findings.collect()
    }

    /// Notes, and no findings: a retag is meant to wait for its programmer.
    pub(super) fn pending_retags(&self) -> Vec<String> {
        let weights = &self.catalog.weights;
        let mut seen = HashSet::new();
        let sites = self.sites.iter().map(|site| site.listed);
        let notes = sites
            .filter(|site| seen.insert(site.id))
            .filter_map(|site| {
                let retag = self.catalog.overrides.get(&site.id)?.retag.as_ref()?;
                let retag = spell(&weights.heaviest_first(retag));
                Some(format!("{} is retagged as {retag}", site.describe()))
            });
        let mut notes = Vec::from_iter(notes);
        if !notes.is_empty() {
            let retags = counted(notes.len(), "retag");
            notes.push(format!(
                "`tagtone apply` would write {retags} into the source"
            ));
        }
        notes
    }

    /// The site whose key this name is a slip for.
    fn misspelt_site(&self, name: &SiteName) -> Option<usize> {
        let all: Vec<_> = self.sites.iter().map(|site| site.listed.key()).collect();
        let written = name.pinned.clone().unwrap_or_else(|| name.id.to_string());
        let meant = closest(&written, all.iter().map(String::as_str))?;
        all.iter().position(|key| key == meant)
    }

    pub(super) fn unpinned_twins(&self) -> Vec<Diagnostic> {
        let mut families = HashMap::<_, Vec<_>>::new();
        for site in self
            .sites
            .iter()
            .filter(|site| site.listed.entry.name.is_none())
        {
            let entry = site.listed.entry;
            let likeness = (&entry.item, entry.mode, site.written.id());
            families.entry(likeness).or_default().push(site.listed);
        }
        let findings = families.values().flat_map(|twins| {
            twins.iter().filter_map(|site| {
                let place = self.catalog.overrides.get(&site.id)?.rule.place.as_ref()?;
                let twin = twins.iter().find(|twin| twin.id != site.id)?.entry.line;
                let message = format!(
                    "{} has a twin on line {twin}, and this override follows their order",
                    site.describe()
                );
                let mend =
                    "pin the site with `name = \"..\"`; `tagtone dump` then moves the override";
                Some(
                    Diagnostic::warning(code::UNPINNED_TWIN, message)
                        .at(place)
                        .help(mend),
                )
            })
        });
        findings.collect()
    }
}
