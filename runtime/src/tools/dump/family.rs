//! Twins: the sites of one item that differ only in their ordinal.

use std::collections::BTreeMap;

use tagtone_registry::dump::Entry;
use tagtone_registry::{Mode, SiteId, hash};

use crate::catalog::tables::TagSet;
use crate::tools::Program;

/// What twins have in common. A pinned site has none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness<'a> {
    pub tags: TagSet,
    pub mode: Mode,
    pub item: &'a str,
    pub name: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: SiteId,
    /// None for a site that is known only from an override's `was`.
    pub entry: Option<&'a Entry>,
}

/// Each set of twins, in the order of their ordinals.
pub(super) type Families<'a> = BTreeMap<Likeness<'a>, Vec<Member<'a>>>;

pub(super) fn families(program: &Program) -> Families<'_> {
    let mut families = Families::new();
    for (&id, entry) in &program.dump.sites {
        let likeness = Likeness {
            tags: entry.tags.iter().copied().collect(),
            mode: entry.mode,
            item: &entry.item,
            name: entry.name.as_deref(),
        };
        let entry = Some(entry);
        families
            .entry(likeness)
            .or_default()
            .push(Member { id, entry });
    }
    for (likeness, twins) in families.iter_mut().filter(|(_, twins)| twins.len() > 1) {
        twins.sort_by_cached_key(|twin| {
            let ordinal = likeness.ordinal(twin.id);
            (ordinal, twin.entry.map(|entry| entry.line))
        });
    }
    families
}

impl Likeness<'_> {
    /// The ordinal that gives this ID, found by trying: no file lists it.
    pub fn ordinal(&self, id: SiteId) -> Option<usize> {
        const MOST: usize = 64;
        let parts = self.item.match_indices("::");
        let splits = parts.map(|(at, _)| (&self.item[..at], &self.item[at + 2..]));
        let mut splits = splits.chain([(self.item, "")]);
        splits.find_map(|(module, item)| {
            (0..MOST).find(|ordinal| {
                let key = hash::text(&format!("{item}\n{}\n{ordinal}", self.mode));
                hash::chain(hash::chain(hash::text(module), key), self.tags.id()) == id.as_u64()
            })
        })
    }
}

/// Pairs each of the `old` twins with the one of the `new` that it must be.
pub(super) fn pair(old: &[Member], new: &[Member]) -> Vec<(SiteId, SiteId)> {
    let is_alike = |a: &Member, b: &Member| {
        let call = |entry: &Entry| (entry.remote, entry.arguments.clone(), entry.params.clone());
        a.entry.map(call) == b.entry.map(call)
    };
    let told_apart = old.iter().filter_map(|twin| {
        let [before, now] = [old, new].map(|twins| {
            let alike = twins.iter().filter(|other| is_alike(twin, other));
            alike.map(|other| other.id).collect::<Vec<_>>()
        });
        let index = before.iter().position(|&id| id == twin.id)?;
        (before.len() == now.len()).then(|| (twin.id, now[index]))
    });
    let told_apart: Vec<_> = told_apart.collect();
    if told_apart.len() == old.len() || old.len() != new.len() {
        return told_apart;
    }
    // With as many as before, one whose arguments changed is still the same site, unless the
    // arguments of another say that they have changed places.
    let in_order: Vec<_> = old.iter().zip(new).map(|(a, b)| (a.id, b.id)).collect();
    match told_apart.iter().all(|pair| in_order.contains(pair)) {
        true => in_order,
        false => Vec::new(),
    }
}
