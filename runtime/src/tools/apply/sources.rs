//! The source files as they are with the planned tags.

use std::collections::BTreeMap;

use tagtone_registry::Tag;

use super::Workspace;
use super::call::Call;
use super::plan::Plan;
use crate::catalog::tables::TagSet;
use crate::diagnostic::Diagnostic;
use crate::tools::Program;
use crate::tools::edit::{Saved, Splice, spliced};
use crate::tools::program::Listed;

/// How to write a tag that a call did not have. Only the compiler knows what is in scope, so these
/// are tried in turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    /// By its name where the file seems to import it, else by its path.
    Likeliest,
    Name,
    Path,
    /// With its crate's name also in a crate of that name: a program and its library share one.
    OuterPath,
}

/// Each file that changes, by its path in the workspace, before and after.
pub(super) type Rewritten = BTreeMap<String, [Saved; 2]>;

pub(super) fn rewrite(
    plan: &Plan,
    program: &Program,
    workspace: &Workspace,
    spelling: &dyn Fn(Tag) -> Spelling,
) -> Result<Rewritten, Diagnostic> {
    let mut by_file = BTreeMap::<&String, BTreeMap<_, _>>::new();
    for site in program.sites() {
        if let Some(tags) = plan.tags.get(&site.position()) {
            by_file
                .entry(&site.entry.file)
                .or_default()
                .insert(site.position(), (site, tags));
        }
    }
    let files = by_file.into_iter().map(|(file, sites)| {
        let before = Saved::read(&workspace.root.join(file))?;
        let mut splices = Vec::new();
        for (site, tags) in sites.into_values() {
            splices.extend(
                retag(&before.text, site, tags, program, spelling).ok_or_else(|| {
                    Diagnostic::invalid(format!(
                        "the tags of {} are not where the build saw them",
                        site.was()
                    ))
                    .in_file(file, Some(site.entry.line as usize))
                    .help("if the source has just changed, run `tagtone dump` and try again")
                })?,
            );
        }
        let after = before.with_text(&spliced(&before.text, splices))?;
        Ok((file.clone(), [before, after]))
    });
    files.collect()
}

/// The tags that stay keep their order and their spelling. A new one goes before the first lighter.
fn retag(
    text: &str,
    site: Listed,
    tags: &TagSet,
    program: &Program,
    spelling: &dyn Fn(Tag) -> Spelling,
) -> Option<Vec<Splice>> {
    let call = Call::at(text, site.entry.line, site.entry.column)?;
    let (paths, written) = (call.paths(text), program.written.get(&site.position())?);
    if paths.len() != written.len() {
        return None;
    }
    let old: Vec<_> = written.iter().copied().zip(paths).collect();
    let kept = old.iter().filter(|(tag, _)| tags.contains(tag));
    let mut new: Vec<_> = kept.map(|&(tag, path)| (tag, path.to_owned())).collect();
    let weights = &program.dump.weights;
    for tag in weights
        .heaviest_first(tags)
        .into_iter()
        .filter(|tag| !written.contains(tag))
    {
        let lighter = new
            .iter()
            .position(|(other, _)| weights.of(*other) < weights.of(tag));
        let path = spell(tag, site, &old, text, program, spelling(tag))?;
        new.insert(lighter.unwrap_or(new.len()), (tag, path));
    }
    let paths: Vec<_> = new.into_iter().map(|(_, path)| path).collect();
    Some(call.rewrite(text, &paths))
}

fn spell(
    tag: Tag,
    site: Listed,
    beside: &[(Tag, &str)],
    text: &str,
    program: &Program,
    spelling: Spelling,
) -> Option<String> {
    let own_crate = site.entry.item.split("::").next()?;
    let homes = program.homes.get(&tag)?;
    let own_home = homes
        .iter()
        .find(|home| home.split("::").next() == Some(own_crate));
    let home = own_home.or(homes.first())?;
    let neighbours_module = beside.iter().find_map(|(other, path)| {
        program
            .homes
            .get(other)
            .filter(|homes| homes.contains(home))?;
        Some(path.rsplit_once("::")?.0)
    });
    Some(match (spelling, neighbours_module) {
        (Spelling::Name, _) => tag.to_string(),
        (Spelling::Likeliest, Some(module)) => format!("{module}::{tag}"),
        (Spelling::Likeliest, None)
            if homes
                .iter()
                .any(|home| seems_in_scope(tag, home, site, text)) =>
        {
            tag.to_string()
        }
        (Spelling::Likeliest | Spelling::Path, _) if own_home.is_some() => {
            format!("crate{}::{tag}", &home[own_crate.len()..])
        }
        _ => format!("{home}::{tag}"),
    })
}

fn seems_in_scope(tag: Tag, home: &str, site: Listed, text: &str) -> bool {
    let has_glob = |module: &str| text.contains(&format!("{module}::*"));
    let has_word = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word == tag.name())
    };
    let mut imports = text
        .split("use ")
        .skip(1)
        .filter_map(|rest| rest.split(';').next());
    let is_in_home = site.entry.item.starts_with(&format!("{home}::"));
    home.rsplit("::").next().is_some_and(has_glob)
        || home == "tagtone::tags" && has_glob("prelude")
        || is_in_home && has_word(text)
        || imports.any(has_word)
}

/// A unified diff. No line is ever added or removed, so each pairs with its old self.
pub(super) fn diff(files: &Rewritten) -> String {
    let mut diff = String::new();
    for (name, [before, after]) in files {
        diff += &format!("--- a/{name}\n+++ b/{name}\n");
        for (number, (old, new)) in (1..).zip(before.text.lines().zip(after.text.lines())) {
            if old != new {
                diff += &format!("@@ -{number} +{number} @@\n-{old}\n+{new}\n");
            }
        }
    }
    diff
}
