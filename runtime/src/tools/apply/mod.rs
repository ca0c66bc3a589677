//! Writes each `retag` into the Rust source.

mod call;
mod plan;
mod sources;

use std::collections::BTreeMap;
use std::path::PathBuf;

use plan::Plan;
use sources::{Rewritten, Spelling};
use tagtone_registry::{SiteId, Tag};

use super::dump::{blocked, move_overrides};
use super::edit::{Overrides, Staged};
use super::project::counted;
use super::{Outcome, Program, Project};
use crate::catalog::tables::spell;
use crate::diagnostic::{Diagnostic, Error};

/// The source that may be changed.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    crates: Vec<String>,
}

impl Workspace {
    /// The Cargo workspace in `root`, with the names of its members' targets.
    pub fn new(root: impl Into<PathBuf>, crates: Vec<String>) -> Self {
        Self {
            root: root.into(),
            crates,
        }
    }
}

/// The changes that the catalog's retags ask for, before anything is written.
#[derive(Debug)]
pub struct Retagging {
    project: Project,
    workspace: Workspace,
    program: Program,
    plan: Plan,
    likeliest: Rewritten,
}

impl Project {
    /// Works out how to write the retags into the source of `program`, which has just been built.
    ///
    /// # Errors
    /// If the catalog does not load, or the program is not the one that `events.toml` lists.
    pub fn retagging(&self, program: Program, workspace: Workspace) -> Result<Retagging, Error> {
        let events = self.events()?;
        let mut recipe = self.recipe(events.as_ref())?;
        recipe.packs.clear();
        let catalog = recipe.load()?;
        if events.as_ref().map(Program::to_toml) != Some(program.to_toml()) {
            let message = match events {
                Some(_) => "the source has changed since the last dump",
                None => "there is no dump of the source",
            };
            let changes = events
                .iter()
                .flat_map(|events| program.changes_since(events));
            let error = changes
                .take(5)
                .fold(Diagnostic::invalid(message), Diagnostic::help);
            let error = error.in_file(self.events_path().display().to_string(), None);
            return Err(error.help("run `tagtone dump`, then apply again").into());
        }
        let plan = Plan::new(&catalog, &program, &workspace);
        Ok(Retagging {
            likeliest: sources::rewrite(&plan, &program, &workspace, &|_| Spelling::Likeliest)?,
            project: self.clone(),
            workspace,
            program,
            plan,
        })
    }
}

impl Retagging {
    /// Why some retags cannot be written. They stay in the catalog, and go on working.
    pub fn refusals(&self) -> &[Diagnostic] {
        &self.plan.refusals
    }

    /// The changes to the source, as a unified diff.
    pub fn diff(&self) -> String {
        sources::diff(&self.likeliest)
    }

    /// Changes the source and has `build` build it, which gives the compiler's messages if that
    /// fails. Then moves the overrides, removes their `retag`, and writes `events.toml`.
    ///
    /// # Errors
    /// If the changed source does not build, or a file cannot be written. The source is then put
    /// back as it was.
    pub fn apply(
        &self,
        mut build: impl FnMut() -> Result<Program, String>,
    ) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        if self.plan.settled.is_empty() {
            return Ok(outcome);
        }
        let mut overrides = Overrides::open(&self.project)?;
        let (files, program, heirs) = self.change_source(&mut build)?;
        let staged = self.stage_catalog(&mut overrides, &program, heirs);
        let staged = staged.or_else(|error| restore(&files).and(Err(error)))?;
        staged.into_iter().try_for_each(Staged::commit)?;

        for (old, new) in self.program.sites().into_iter().zip(program.sites()) {
            if old.tags() != new.tags() {
                let tags = spell(&new.entry.tags);
                outcome
                    .done
                    .push(format!("retagged {} as {tags}", old.describe()));
            }
        }
        outcome.done.push(format!(
            "applied {}",
            counted(self.plan.settled.len(), "retag")
        ));
        Ok(outcome)
    }

    /// Leaves the source changed in the first spelling that builds, or else as it was.
    fn change_source(
        &self,
        build: &mut impl FnMut() -> Result<Program, String>,
    ) -> Result<(Rewritten, Program, BTreeMap<SiteId, SiteId>), Error> {
        let (mut tried, mut failures) = (Vec::new(), Vec::<String>::new());
        for spelling in [
            Spelling::Likeliest,
            Spelling::Name,
            Spelling::Path,
            Spelling::OuterPath,
        ] {
            // Only the tags that the compiler has objected to are spelt another way.
            let spelling = |tag: Tag| match failures.iter().any(|text| text.contains(tag.name())) {
                true => spelling,
                false => Spelling::Likeliest,
            };
            let files = sources::rewrite(&self.plan, &self.program, &self.workspace, &spelling)?;
            let diff = sources::diff(&files);
            if tried.contains(&diff) {
                continue;
            }
            tried.push(diff);
            write(&files)?;
            match build().and_then(|program| Ok((self.heirs(&program)?, program))) {
                Ok((heirs, program)) => return Ok((files, program, heirs)),
                Err(failure) => failures.push(failure),
            }
            restore(&files)?;
        }
        let message = "the source does not build with the new tags, so it is left as it was";
        Err(Diagnostic::invalid(message)
            .help("make each new tag `pub`, or `use` it where the site is")
            .maybe_help(failures.first())
            .into())
    }

    /// The new ID of each site that has one: those that were retagged, and their twins, old and new.
    /// No site has left its line or its place in the order.
    fn heirs(&self, built: &Program) -> Result<BTreeMap<SiteId, SiteId>, String> {
        let (old, new) = (self.program.sites(), built.sites());
        let pairs = || old.iter().zip(&new);
        let is_as_planned = pairs().all(|(old, new)| {
            let wanted = self.plan.tags.get(&old.position()).cloned();
            let (a, b) = (old.entry, new.entry);
            (&a.file, a.line, &a.item, a.mode) == (&b.file, b.line, &b.item, b.mode)
                && new.tags() == wanted.unwrap_or_else(|| old.tags())
        });
        if old.len() != new.len() || !is_as_planned {
            return Err("it builds, but with other sites or tags than those planned".into());
        }
        let moved = pairs().filter(|(old, new)| old.id != new.id);
        Ok(moved.map(|(old, new)| (old.id, new.id)).collect())
    }

    fn stage_catalog(
        &self,
        overrides: &mut Overrides,
        program: &Program,
        mut heirs: BTreeMap<SiteId, SiteId>,
    ) -> Result<Vec<Staged>, Error> {
        let listed = overrides.list();
        heirs.retain(|from, _| listed.contains_key(from));
        if let Some(blocked) = blocked(&heirs, |id| listed.contains_key(id)).first() {
            let message = format!(
                "[site.{}] has no site, and is in the way of [site.{blocked}]",
                heirs[blocked]
            );
            return Err(Diagnostic::invalid(message)
                .help("merge the two, then apply again")
                .into());
        }
        move_overrides(overrides, &heirs, &self.program, program)?;
        for id in &self.plan.settled {
            overrides.remove_retag(*heirs.get(id).unwrap_or(id))?;
        }
        let mut staged = overrides.stage()?;
        staged.push(Staged::with(
            &self.project.events_path(),
            program.to_toml().as_bytes(),
        )?);
        Ok(staged)
    }
}

/// Writes all the changed files, or none.
fn write(files: &Rewritten) -> Result<(), Diagnostic> {
    let staged = files.values().map(|[before, after]| before.stage(after));
    let staged: Vec<_> = staged.collect::<Result<_, _>>()?;
    staged.into_iter().try_for_each(Staged::commit)
}

/// Puts back each file that nobody has changed since.
fn restore(files: &Rewritten) -> Result<(), Error> {
    let results = files
        .values()
        .map(|[before, after]| after.stage(before)?.commit());
    let failures: Vec<_> = results.filter_map(Result::err).collect();
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Error::new(failures))
    }
}
