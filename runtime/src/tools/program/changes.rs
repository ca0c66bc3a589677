//! How a program differs from an earlier one.

use std::collections::BTreeSet;

use tagtone_registry::dump::Entry;
use tagtone_registry::{Mode, Tag};

use super::{Listed, Program};

impl Program {
    /// A line for each site that was added, removed or changed since `old`, and for each such tag.
    /// Moved lines do not count.
    pub fn changes_since(&self, old: &Self) -> Vec<String> {
        let (before, now) = (&old.dump, &self.dump);
        let line = |what, site: Listed| format!("{what} {} {}", site.id, site.describe());
        let mut changes = Vec::new();
        for (&id, entry) in &before.sites {
            match self.get(id) {
                None => changes.push(line("removed", Listed { id, entry })),
                Some(site) if essence(site.entry) != essence(entry) => {
                    changes.push(line("changed", site));
                }
                Some(_) => {}
            }
        }
        let added = now.sites.iter().filter(|(id, _)| old.get(**id).is_none());
        changes.extend(added.map(|(&id, entry)| line("added", Listed { id, entry })));

        let weights = before.weights.iter().chain(now.weights.iter());
        for tag in weights.map(|(tag, _)| tag).collect::<BTreeSet<_>>() {
            changes.extend(match (before.weights.get(tag), now.weights.get(tag)) {
                (None, _) => Some(format!("added the tag {tag}")),
                (_, None) => Some(format!("removed the tag {tag}")),
                (Some(from), Some(to)) => {
                    (from != to).then(|| format!("changed the weight of {tag} from {from} to {to}"))
                }
            });
        }
        changes
    }
}

type Essence<'a> = (
    &'a str,
    &'a str,
    Mode,
    u64,
    [bool; 2],
    Option<&'a str>,
    [BTreeSet<&'a String>; 2],
);

/// All but the lines, of a site and its namesakes.
fn essence(first: &Entry) -> Vec<Essence<'_>> {
    let mut all: Vec<_> = first
        .and_namesakes()
        .map(|entry| {
            let words = [&entry.arguments, &entry.params].map(|words| words.iter().collect());
            let tags = Tag::set_hash(&entry.tags);
            (
                &*entry.file,
                &*entry.item,
                entry.mode,
                tags,
                [entry.remote, entry.handle],
                entry.says.as_deref(),
                words,
            )
        })
        .collect();
    all.sort();
    all
}
