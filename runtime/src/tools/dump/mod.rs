//! Writes `events.toml`, and keeps each override with its site.

mod family;
mod heirs;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use heirs::Succession;
use tagtone_registry::SiteId;

use super::edit::{Overrides, Saved, Staged, holds_rules, is_same_file};
use super::project::counted;
use super::{Outcome, Program, Project};
use crate::diagnostic::{Diagnostic, Error, code};

impl Project {
    /// Writes the program's sites to `path`. If that is the catalog's `events.toml`, each override
    /// whose site plainly became another moves to it, and none is ever deleted.
    ///
    /// # Errors
    /// If a file cannot be written, or if sites are gone and the catalog's overrides cannot be
    /// read. Nothing is written then.
    pub fn dump(&self, program: &Program, path: &Path) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        let mut staged = Vec::new();
        if is_same_file(path, &self.events_path()) {
            std::fs::create_dir_all(&self.folder).map_err(|error| {
                Diagnostic::invalid(format!(
                    "cannot create `{}`: {error}",
                    self.folder.display()
                ))
            })?;
            Program::may_replace(path)?;
            staged = self.carry_overrides(program, &mut outcome)?;
        } else if let Some(name) = path.file_name()
            && holds_rules(&name.to_string_lossy())
            && is_same_file(path, &self.folder.join(name))
        {
            let message = format!("`{}` is where the catalog has rules", path.display());
            let error = Diagnostic::invalid(message).help("in its folder, write only events.toml");
            return Err(error.into());
        }

        let text = program.to_toml();
        // An untouched file starts no rebuild, and keeps the line ends of its checkout.
        let is_current = path.is_file()
            && Saved::read(path).is_ok_and(|old| old.text.replace("\r\n", "\n") == text);
        if !is_current {
            staged.push(Staged::with(path, text.as_bytes())?);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        let sites = counted(program.dump.sites.len(), "site");
        outcome.done.push(match is_current {
            true => format!("{} is up to date: {sites}", path.display()),
            false => format!("wrote {}: {sites}", path.display()),
        });
        Ok(outcome)
    }

    fn carry_overrides(&self, new: &Program, outcome: &mut Outcome) -> Result<Vec<Staged>, Error> {
        let old = self.events().unwrap_or_else(|_| {
            let message = "the old list of sites is damaged, so overrides follow their `was` alone";
            let warning = Diagnostic::warning(code::INVALID, message);
            let file = self.events_path().display().to_string();
            outcome.warnings.push(warning.in_file(file, None));
            None
        });
        let old = old.unwrap_or_default();
        let mut overrides = match Overrides::open(self) {
            Ok(overrides) => overrides,
            Err(error) => {
                // The old list is the only record of what the lost sites were.
                let has_lost_sites = old.dump.sites.keys().any(|&id| new.get(id).is_none());
                let problems = error.diagnostics().iter().cloned();
                if has_lost_sites || Succession::of(&old, new, &BTreeMap::new()).is_change() {
                    let mend = "mend this first: overrides may have to move, and cannot be read";
                    return Err(Error::new(
                        problems.map(|problem| problem.help(mend)).collect(),
                    ));
                }
                outcome
                    .warnings
                    .extend(problems.map(Diagnostic::into_warning));
                return Ok(Vec::new());
            }
        };

        let listed = overrides.list();
        let Succession {
            mut heirs,
            doubtful,
        } = Succession::of(&old, new, &listed);
        heirs.retain(|from, _| listed.contains_key(from));
        // An ID without a name is only a place in a row, which another twin has now or may get.
        let is_pinned = |id: &SiteId| listed[id].key.parse::<SiteId>().is_err();
        let mut unsure: BTreeSet<_> = doubtful
            .into_iter()
            .filter(|id| listed.contains_key(id) && !is_pinned(id))
            .collect();
        let items: BTreeSet<_> = new.dump.sites.values().map(|site| &site.item).collect();
        for id in blocked(&heirs, |id| listed.contains_key(id) && !unsure.contains(id)) {
            heirs.remove(&id);
            let has_twins = old
                .get(id)
                .is_some_and(|site| items.contains(&site.entry.item));
            unsure.extend((has_twins && !is_pinned(&id)).then_some(id));
        }
        heirs.retain(|from, to| from != to);
        let is_free = |key: &String| !listed.contains_key(&SiteId::named(key));
        let aside = unsure.into_iter().filter_map(|id| {
            Some((
                id,
                (1..)
                    .map(|count| format!("aside{count}-{id}"))
                    .find(is_free)?,
            ))
        });
        let aside: BTreeMap<_, _> = aside.collect();
        for (id, site) in &listed {
            let header = format!("[site.{}]", toml_edit::Key::new(&site.key));
            let warn = |code, what: &str, mend: &str| {
                Diagnostic::warning(code, format!("{header} {what}")).help(mend)
            };
            if let Some(heir) = heirs.get(id).and_then(|&heir| new.get(heir)) {
                let (to, site) = (heir.header(), heir.describe());
                outcome
                    .done
                    .push(format!("moved the override {header} to {to}: {site}"));
            } else if let Some(key) = aside.get(id) {
                let what = format!(
                    "may now be on another site, since an identical one came or went, so it is set aside as [site.{key}]"
                );
                let mend = "pin the site that it is for with `name = \"..\"`, and give the table that name";
                outcome
                    .warnings
                    .push(warn(code::UNPINNED_TWIN, &what, mend));
            } else if new.get(*id).is_none() {
                let mend = "it is kept; `tagtone check` lists the sites that it may be for";
                outcome
                    .warnings
                    .push(warn(code::ORPHAN_OVERRIDE, "has no site", mend));
            }
        }
        overrides.rename(&aside)?;
        let was = aside
            .iter()
            .filter_map(|(id, key)| Some((SiteId::named(key), old.get(*id)?.was())));
        overrides.set_was(&was.collect())?;
        move_overrides(&mut overrides, &heirs, &old, new)?;
        overrides.stage()
    }
}

/// The overrides that cannot move: their heir has one that stays, or is the heir of another too.
pub(super) fn blocked(
    heirs: &BTreeMap<SiteId, SiteId>,
    has_override: impl Fn(&SiteId) -> bool,
) -> Vec<SiteId> {
    let mut claims = BTreeMap::<_, usize>::new();
    heirs
        .values()
        .for_each(|to| *claims.entry(to).or_default() += 1);
    let is_taken = |to| claims[to] > 1 || has_override(to) && !heirs.contains_key(to);
    let moves = heirs.iter().filter(|(from, to)| from != to && is_taken(to));
    moves.map(|(&from, _)| from).collect()
}

/// Renames the overrides that have `heirs`, and brings every `was` up to date.
pub(super) fn move_overrides(
    overrides: &mut Overrides,
    heirs: &BTreeMap<SiteId, SiteId>,
    old: &Program,
    new: &Program,
) -> Result<(), Error> {
    let was = overrides.list().into_iter().filter_map(|(id, site)| {
        let now = new.get(*heirs.get(&id).unwrap_or(&id));
        let is_named = now.is_some_and(|now| now.entry.name.as_ref() == Some(&site.key));
        // A pinned name says what the site is, and needs no repair.
        let is_wanted = site.was.is_some() || !is_named;
        Some((id, now.or(old.get(id)).filter(|_| is_wanted)?.was()))
    });
    overrides.set_was(&was.collect())?;
    let keys = heirs
        .iter()
        .filter_map(|(&from, &to)| Some((from, new.get(to)?.key())));
    overrides.rename(&keys.collect())
}
