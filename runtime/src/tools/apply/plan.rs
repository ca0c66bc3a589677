//! Which sites each `retag` changes, and why one cannot be written.

use std::collections::BTreeMap;
use std::path::Path;

use tagtone_registry::{Mode, SiteId};

use super::Workspace;
use crate::catalog::Catalog;
use crate::catalog::tables::{TagSet, spell};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::tools::Program;
use crate::tools::program::{Listed, Position};

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The new tags of each call that changes.
    pub tags: BTreeMap<Position, TagSet>,
    /// The overrides whose `retag` is then in the source.
    pub settled: Vec<SiteId>,
    pub refusals: Vec<Diagnostic>,
}

/// One `retag`, with all the sites that must change together.
struct Wish<'a> {
    id: SiteId,
    tags: &'a TagSet,
    place: &'a Place,
    sites: Vec<Listed<'a>>,
}

/// Whether two sites that have the same tags can act on one sound.
fn interact(a: Listed, b: Listed) -> bool {
    use Mode::{Held, Once, Stop};
    let is_alike = a.has("on") == b.has("on");
    match (a.entry.mode, b.entry.mode) {
        // A held site may be fired in any mode, and on any emitter.
        (Held, other) | (other, Held) => !matches!(other, Held | Once),
        (Once, other) | (other, Once) => is_alike && other == Stop,
        _ => is_alike,
    }
}

fn is_same_call(a: Listed, b: Listed) -> bool {
    let (a, b) = (a.entry, b.entry);
    (a.line, a.column, &a.file) == (b.line, b.column, &b.file)
}

/// The sites with this ID, and all that share their sound's key.
fn group<'a>(id: SiteId, all: &[Listed<'a>]) -> Vec<Listed<'a>> {
    let (mut group, mut others): (Vec<Listed>, Vec<_>) = all.iter().partition(|site| site.id == id);
    let mut next = 0;
    while let Some(&member) = group.get(next) {
        group.extend(others.extract_if(.., |other| {
            other.entry.tags == member.entry.tags
                && (interact(member, *other) || is_same_call(member, *other))
        }));
        next += 1;
    }
    group
}

impl Plan {
    pub fn new(catalog: &Catalog, program: &Program, workspace: &Workspace) -> Self {
        let all = program.sites();
        let retags = catalog.tables.site.iter();
        let mut wishes: Vec<_> = retags
            .filter_map(|(name, _, keys)| {
                let (id, retag) = (name.id, keys.retag.given()?);
                let (tags, place) = (&retag.value.0, &retag.written.place);
                Some(Wish {
                    id,
                    tags,
                    place,
                    sites: group(id, &all),
                })
            })
            .collect();

        let mut plan = Self::default();
        // A refused retag leaves its sites' keys as they are, which may stand in another's way.
        loop {
            let judge = |wish: &Wish| {
                wish.check_rivals(&wishes)?;
                wish.check_tags(catalog, program)?;
                wish.changing()
                    .try_for_each(|site| workspace.check_editable(site))?;
                wish.check_new_key(&wishes, &all)
            };
            let refused = wishes
                .iter()
                .filter_map(|wish| Some((wish.id, judge(wish).err()?.at(wish.place))));
            let refused: BTreeMap<_, _> = refused.collect();
            if refused.is_empty() {
                break;
            }
            wishes.retain(|wish| !refused.contains_key(&wish.id));
            plan.refusals.extend(refused.into_values());
        }
        for wish in wishes {
            plan.settled.push(wish.id);
            plan.tags.extend(
                wish.changing()
                    .map(|site| (site.position(), wish.tags.clone())),
            );
        }
        plan
    }
}

impl<'a> Wish<'a> {
    fn changing(&self) -> impl Iterator<Item = Listed<'a>> {
        self.sites
            .iter()
            .copied()
            .filter(|site| site.tags() != *self.tags)
    }

    fn covers(&self, site: Listed) -> bool {
        self.sites
            .iter()
            .any(|own| std::ptr::eq(own.entry, site.entry))
    }

    fn check_rivals(&self, wishes: &[Wish]) -> Result<(), Diagnostic> {
        if self.sites.is_empty() {
            let error = Diagnostic::error(code::ORPHAN_OVERRIDE, "this `retag` has no site");
            return Err(error.help("`tagtone check` lists the sites that it may be for"));
        }
        let mut others = wishes.iter().filter(|other| other.tags != self.tags);
        match others.find(|other| self.sites.iter().any(|&site| other.covers(site))) {
            None => Ok(()),
            Some(other) => Err(
                Diagnostic::invalid("two sites of one sound have different retags")
                    .and_at(other.place, "the other")
                    .help("a `start` and its `stop` need the same tags: make the two agree"),
            ),
        }
    }

    fn check_tags(&self, catalog: &Catalog, program: &Program) -> Result<(), Diagnostic> {
        let undeclared = self
            .tags
            .iter()
            .filter(|tag| !program.homes.contains_key(tag));
        let undeclared: Vec<_> = undeclared.copied().collect();
        let Some(first) = undeclared.first() else {
            return Ok(());
        };
        let lines = undeclared
            .iter()
            .map(|&tag| format!("pub {tag} = {}; ", catalog.weights.of(tag)));
        let message = format!("the source does not declare {}", spell(&undeclared));
        Err(Diagnostic::error(code::UNKNOWN_TAG, message)
            .maybe_help(did_you_mean(
                first.name(),
                program.homes.keys().map(|tag| tag.name()),
            ))
            .help(format!(
                "add `tagtone::tags! {{ {}}}`, then run `tagtone dump`",
                lines.collect::<String>()
            )))
    }

    /// With its new tags in the source, the sound must not be stopped by another's `stop`.
    fn check_new_key(&self, wishes: &[Wish], all: &[Listed]) -> Result<(), Diagnostic> {
        let will_collide = |other: Listed| {
            let wish = wishes.iter().find(|wish| wish.covers(other));
            wish.map_or_else(|| other.tags(), |wish| wish.tags.clone()) == *self.tags
        };
        let mut strangers = all.iter().copied().filter(|&other| !self.covers(other));
        match strangers
            .find(|&other| self.changing().any(|own| interact(own, other)) && will_collide(other))
        {
            None => Ok(()),
            Some(other) => Err(Diagnostic::invalid(format!(
                "with these tags in the source, this would be one sound with the `{}` of {}",
                other.entry.mode,
                other.describe()
            ))
            .help("keep the `retag`, or choose tags that tell the two apart")),
        }
    }
}

impl Workspace {
    fn check_editable(&self, site: Listed) -> Result<(), Diagnostic> {
        let (entry, file) = (site.entry, Path::new(&site.entry.file));
        let name = entry.item.split("::").next().unwrap_or_default();
        let real = |path: &Path| path.canonicalize().ok();
        let paths = real(&self.root.join(file)).zip(real(&self.root));
        let is_inside = paths.is_some_and(|(path, root)| path.starts_with(root));
        let is_generated = file
            .ancestors()
            .any(|folder| self.root.join(folder).join("CACHEDIR.TAG").exists());
        let cause = if !self.crates.iter().any(|own| own.replace('-', "_") == name) {
            "is in a dependency outside this workspace"
        } else if entry.column == 0 {
            "has its tags pass through another macro"
        } else if !is_inside || is_generated {
            "is not in the workspace's own source"
        } else {
            return Ok(());
        };
        Err(Diagnostic::invalid(format!("{} {cause}", site.describe()))
            .help("the `retag` works as it is: keep it, or change the tags by hand"))
    }
}
