//! What the catalog does for each site, and what one more rule would.

use std::collections::HashSet;

use tagtone_registry::{Mode, SiteId, Tag};

use super::Survey;
use crate::catalog::Rule;
use crate::catalog::cascade::Query;
use crate::catalog::tables::TagSet;
use crate::diagnostic::Error;
use crate::tools::explain::{header, table};
use crate::tools::{Question, check};

/// A site, with what the catalog says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SiteState {
    /// Its ID.
    pub id: SiteId,
    /// Its pinned name.
    pub name: Option<String>,
    /// The tags in the code, heaviest first.
    pub tags: Vec<Tag>,
    /// The tags that stand in for those, heaviest first.
    pub retag: Option<Vec<Tag>>,
    /// What firing it does.
    pub mode: Mode,
    /// The enclosing item's path.
    pub item: String,
    /// The source file.
    pub file: String,
    /// The line on which it starts.
    pub line: u32,
    /// The names of its params.
    pub params: Vec<String>,
    /// Whether it has a sound or needs none, as `check` counts it.
    pub is_covered: bool,
    /// The table that gives it its sound, as a path for a [`Document`](crate::tools::Document).
    pub source: Option<Vec<String>>,
    /// Whether it has a `[site.ID]`.
    pub is_overridden: bool,
    /// That override's `flag`.
    pub flag: Option<String>,
    /// What an override's `was` should say of it.
    pub was: String,
}

/// What would change if a rule had a `play`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// The sites that would take their sound from it.
    pub sites: Vec<SiteId>,
    /// How many of those have none now.
    pub unbound: usize,
    /// The header of a stronger rule, from which the event itself would still take its sound.
    pub loses_to: Option<String>,
}

impl Survey {
    /// Every site, in the order of the source. Of those that share a name, only the first.
    pub fn sites(&self) -> &[SiteState] {
        self.sites.get_or_init(|| self.list_sites())
    }

    fn list_sites(&self) -> Vec<SiteState> {
        let (Some(program), catalog) = (&self.program, &self.catalog) else {
            return Vec::new();
        };
        let (silent, mut seen) = (
            check::silent(&self.project, catalog, program),
            HashSet::new(),
        );
        let firsts = (program.sites().into_iter()).filter(|site| seen.insert(site.id));
        let states = firsts.map(|site| {
            let (entry, own) = (site.entry, catalog.overrides.get(&site.id));
            let source = catalog.cascade(check::query(site)).source_rule();
            let retag = own.and_then(|own| own.retag.as_ref());
            SiteState {
                id: site.id,
                name: entry.name.clone(),
                tags: catalog.weights.heaviest_first(&entry.tags),
                retag: retag.map(|tags| catalog.weights.heaviest_first(tags)),
                mode: entry.mode,
                item: entry.item.clone(),
                file: entry.file.clone(),
                line: entry.line,
                params: entry.params.clone(),
                is_covered: !silent.contains(&site.id),
                source: source.map(|rule| table(rule, catalog)),
                is_overridden: own.is_some(),
                flag: catalog.flag(site.id).map(str::to_owned),
                was: site.was(),
            }
        });
        states.collect()
    }

    /// What a `play` in the rule with these tags would change. Other sites are taken to fire in
    /// the event's surroundings, and with its `with` tags if they take any.
    ///
    /// # Errors
    /// If the question names no tags and no known site.
    pub fn reach(&self, event: &Question, rule: &[Tag]) -> Result<Reach, Error> {
        let (catalog, rule) = (&self.catalog, rule.iter().copied().collect::<TagSet>());
        let own = event.cascade(&event.firing(self.program.as_ref())?, catalog);
        let winner = own
            .source_rule()
            .filter(|_| !catalog.would_give_source(&own, &rule, &event.surrounding));
        let mut reach = Reach {
            sites: Vec::new(),
            unbound: 0,
            loses_to: winner.map(|winner| header(winner, catalog)),
        };
        let mut seen = HashSet::new();
        for site in self.program.iter().flat_map(|program| program.sites()) {
            let cascade = catalog.cascade(Query {
                with: if site.has("with") { &event.with } else { &[] },
                surrounding: [&event.surrounding, &[]],
                ..check::query(site)
            });
            if !matches!(site.entry.mode, Mode::Stop | Mode::Update)
                && catalog.would_give_source(&cascade, &rule, &event.surrounding)
                && seen.insert(site.id)
            {
                reach.sites.push(site.id);
                reach.unbound += usize::from(cascade.source_rule().is_none());
            }
        }
        Ok(reach)
    }
}

/// The line that a site speaks, if its code names one.
pub fn said_by(survey: &Survey, site: SiteId) -> Option<String> {
    survey.program.as_ref()?.get(site)?.entry.says.clone()
}

/// The headers of the rules that would give the event its sound in place of the one with these tags,
/// once the game adds tags to it. With none, in place of the rule that does now.
pub fn rivals(survey: &Survey, event: &Question, rule: &[Tag]) -> Result<Vec<String>, Error> {
    let (catalog, Some(program)) = (&survey.catalog, &survey.program) else {
        return Ok(Vec::new());
    };
    let firing = event.firing(Some(program))?;
    let (own, rule) = (
        event.cascade(&firing, catalog).own,
        TagSet::from_iter(rule.iter().copied()),
    );
    let rivals = check::run_time_rules(&survey.project, catalog, program, &own, firing.id);
    let wins = |(rival, takes_with): &(&Rule, bool)| {
        let added = Vec::from_iter(
            rival
                .tags()
                .iter()
                .copied()
                .filter(|tag| !own.contains(tag)),
        );
        let (with, around) = match takes_with {
            true => (
                [&event.with[..], &added].concat(),
                event.surrounding.clone(),
            ),
            false => (
                event.with.clone(),
                [&event.surrounding[..], &added].concat(),
            ),
        };
        let cascade = catalog.cascade(Query {
            site: firing.id,
            written: &firing.tags,
            with: &with,
            surrounding: [&around, &[]],
        });
        cascade
            .source_rule()
            .is_some_and(|source| std::ptr::eq(source, *rival))
            && !catalog.would_give_source(&cascade, &rule, &around)
    };
    Ok((rivals
        .into_iter()
        .filter(wins)
        .map(|(rival, _)| header(rival, catalog)))
    .collect())
}
