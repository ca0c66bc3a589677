//! A game's sites and tags, read from its built programs or from `events.toml`.

mod binary;
mod changes;
mod events;

use std::collections::{BTreeMap, BTreeSet};

use tagtone_registry::dump::{Dump, Entry};
use tagtone_registry::{SiteId, Tag};

use crate::catalog::tables::{TagSet, spell};

/// A file, a line and a column.
pub(super) type Position = (String, u32, u32);

/// The sites and tags of a game.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) dump: Dump,
    /// The modules that declare each tag. Known only from a built program.
    pub(super) homes: BTreeMap<Tag, BTreeSet<String>>,
    /// Each site's tags in the order written. Known only from a built program.
    pub(super) written: BTreeMap<Position, Vec<Tag>>,
}

/// One call site. Those that are pinned to one name share their ID.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub id: SiteId,
    pub entry: &'a Entry,
}

impl Program {
    /// The text of `events.toml`: the same as `registry().to_toml()` gives inside the game.
    pub fn to_toml(&self) -> String {
        self.dump.to_toml()
    }

    /// Every site, in the order of the source.
    pub(super) fn sites(&self) -> Vec<Listed<'_>> {
        let all = self.dump.sites.iter();
        let mut sites: Vec<_> = all
            .flat_map(|(&id, first)| first.and_namesakes().map(move |entry| Listed { id, entry }))
            .collect();
        sites.sort_by_key(|site| {
            let entry = site.entry;
            (&entry.file, entry.line, entry.column, &entry.item)
        });
        sites
    }

    pub(super) fn get(&self, id: SiteId) -> Option<Listed<'_>> {
        self.dump.sites.get(&id).map(|entry| Listed { id, entry })
    }
}

impl Listed<'_> {
    pub fn tags(&self) -> TagSet {
        self.entry.tags.iter().copied().collect()
    }

    /// Whether the site gives this argument, such as `on`.
    pub fn has(&self, argument: &str) -> bool {
        self.entry.arguments.iter().any(|given| given == argument)
    }

    pub fn position(&self) -> Position {
        (self.entry.file.clone(), self.entry.line, self.entry.column)
    }

    /// What an override's `was` says of the site.
    pub fn was(&self) -> String {
        format!("{}: {}", self.entry.item, spell(&self.entry.tags))
    }

    /// The name of the table that overrides the site.
    pub fn key(&self) -> String {
        let name = self.entry.name.clone();
        name.unwrap_or_else(|| self.id.to_string())
    }

    /// That table's header.
    pub fn header(&self) -> String {
        format!("[site.{}]", toml_edit::Key::new(self.key()))
    }

    /// The site's item, tags and place.
    pub fn describe(&self) -> String {
        format!("{} ({}:{})", self.was(), self.entry.file, self.entry.line)
    }
}

/// The item and the tags in an override's `was`.
pub(super) fn parse_was(was: &str) -> Option<(&str, TagSet)> {
    let (item, tags) = was.rsplit_once(": ")?;
    Some((item.trim(), TagSet::parse(tags).ok()?))
}
