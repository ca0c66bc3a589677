//! Finds what is silent, unused or broken, before anyone plays.

pub(super) mod dialogue;
mod files;
mod index;
mod levels;
mod music;
mod overrides;
mod portals;
mod reach;
mod rules;
mod sites;

use std::collections::HashSet;
use std::path::PathBuf;

pub(super) use files::decode_all;
use index::Index;
pub(super) use levels::{broken_meshes, meshes};
pub(super) use reach::run_time_rules;
use tagtone_registry::{SiteId, Tag};

use super::Project;
use super::program::{Listed, Program};
use crate::catalog::cascade::{Cascade, Query};
use crate::catalog::tables::TagSet;
use crate::catalog::{Catalog, Speaker};
use crate::diagnostic::{Diagnostic, Error};

/// To find what a word is a slip for costs a look at all others, so only so many get that.
const SUGGESTIONS: usize = 20;

/// What [`Project::check`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The errors and then the warnings, each by file and line.
    pub findings: Vec<Diagnostic>,
    /// What is neither, such as which checks were skipped.
    pub notes: Vec<String>,
    /// None without an `events.toml`, or if the catalog does not load.
    pub coverage: Option<Coverage>,
}

/// How much of a game has its sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The sites that have a sound, or need none.
    pub covered: usize,
    /// All sites.
    pub total: usize,
}

/// The catalog together with the game's sites.
struct Game<'a> {
    catalog: &'a Catalog,
    program: &'a Program,
    sites: Vec<Site<'a>>,
    speakers: Vec<(&'a Speaker, Cascade<'a>)>,
    sites_by_tag: Index<Tag>,
    speakers_by_tag: Index<Tag>,
    rules_by_tag: Index<Tag>,
    /// The sites that take `with`, those with the heaviest tags first.
    narrowable: Vec<usize>,
    /// The tags that some site writes, and those that the catalog expects in the context.
    written_tags: HashSet<Tag>,
    context: HashSet<Tag>,
    /// Where the sites' source files may be.
    roots: Vec<PathBuf>,
}

struct Site<'a> {
    listed: Listed<'a>,
    /// The tags in the code, which key its sound.
    written: TagSet,
    /// With no run-time tags.
    cascade: Cascade<'a>,
}

impl Project {
    /// Checks the catalog, decodes every file that it plays, and compares it with `events.toml`.
    /// A catalog that does not load is a finding too.
    pub fn check(&self) -> Report {
        let mut report = Report::default();
        if let Err(error) = self.check_into(&mut report) {
            report.findings.extend_from_slice(error.diagnostics());
        }
        report.findings.sort_by_cached_key(|finding| {
            let place = (finding.file().map(str::to_owned), finding.line());
            (finding.severity(), place, finding.message().to_owned())
        });
        report
    }

    fn check_into(&self, report: &mut Report) -> Result<(), Error> {
        let events = self.events().unwrap_or_else(|error| {
            report.findings.extend_from_slice(error.diagnostics());
            None
        });
        let recipe = self.recipe(events.as_ref())?;
        let catalog = recipe.load()?;
        report.findings.extend_from_slice(&catalog.problems);
        report.findings.extend(files::broken(self, &catalog));
        report
            .findings
            .extend(files::unused(self, &catalog, recipe)?);
        report
            .findings
            .extend(overrides::flagged(&catalog, events.as_ref()));
        let (broken, unlisted) = levels::read_meshes(&catalog);
        report.findings.extend(broken);
        let (misplaced, unknown) = portals::findings(&catalog);
        report.findings.extend(misplaced);
        // These are no findings, because a catalog that has passed `--strict` must go on passing.
        report.notes.extend(
            catalog
                .advice
                .iter()
                .chain(&unlisted)
                .chain(&unknown)
                .map(Diagnostic::one_line),
        );
        report.findings.extend(levels::unbound(&catalog));
        report.findings.extend(dialogue::missing_lines(
            &catalog,
            events.as_ref(),
            &self.locales,
        ));
        let Some(program) = &events else {
            report.notes.push(format!(
                "without a readable {}, the checks of sites are skipped; `tagtone dump` writes it",
                self.events_path().display()
            ));
            return Ok(());
        };

        let game = Game::new(self, &catalog, program);
        let (unbound, silent) = game.unbound();
        let total = program.dump.sites.len();
        report.coverage = Some(Coverage {
            covered: total - silent,
            total,
        });
        report.findings.extend(unbound);
        report.findings.extend(game.never_stopped());
        report.findings.extend(game.orphans());
        report.findings.extend(game.unpinned_twins());
        report.findings.extend(game.unknown_tags());
        report.findings.extend(game.unused_rules());
        report.findings.extend(game.ambiguities());
        report.findings.extend(game.unknown_params());
        report.notes.extend(game.pending_retags());
        Ok(())
    }
}

impl<'a> Game<'a> {
    fn new(project: &Project, catalog: &'a Catalog, program: &'a Program) -> Self {
        let sites = program.sites().into_iter().map(|listed| Site {
            listed,
            written: listed.tags(),
            cascade: catalog.cascade(query(listed)),
        });
        let folder = std::path::absolute(&project.folder).unwrap_or_default();
        let sites: Vec<_> = sites.collect();
        let speakers: Vec<_> = levels::speakers(catalog).collect();
        let mut narrowable = Vec::from_iter((0..sites.len()).filter(|&at| sites[at].takes_with()));
        narrowable.sort_by_cached_key(|&at| {
            let weights = sites[at]
                .cascade
                .own
                .iter()
                .map(|&tag| catalog.weights.of(tag));
            std::cmp::Reverse(weights.max())
        });
        Self {
            catalog,
            program,
            sites_by_tag: Index::new(&sites, |site| site.cascade.own.iter().copied()),
            speakers_by_tag: Index::new(&speakers, |(speaker, _)| speaker.tags.iter().copied()),
            rules_by_tag: Index::new(&catalog.rules, |rule| rule.tags().iter().copied()),
            narrowable,
            written_tags: sites
                .iter()
                .flat_map(|site| site.written.iter().copied())
                .collect(),
            context: levels::context_tags(catalog)
                .flat_map(|(tags, _)| tags.iter().copied())
                .collect(),
            sites,
            speakers,
            roots: folder.ancestors().map(PathBuf::from).collect(),
        }
    }
}

/// The sites that should have a sound, and have none.
pub(super) fn silent(project: &Project, catalog: &Catalog, program: &Program) -> HashSet<SiteId> {
    let game = Game::new(project, catalog, program);
    let silent = game.sites.iter().filter(|site| !game.has_sound(site));
    silent.map(|site| site.listed.id).collect()
}

pub(super) fn query(site: Listed<'_>) -> Query<'_> {
    Query {
        site: Some(site.id),
        written: &site.entry.tags,
        with: &[],
        surrounding: [&[], &[]],
    }
}
