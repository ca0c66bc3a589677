//! Twins: the sites of one item that have the same mode and tags.

use std::collections::{BTreeMap, BTreeSet};

use tagtone_registry::dump::Entry;
use tagtone_registry::{Mode, SiteId, hash};

use crate::catalog::tables::TagSet;
use crate::tools::Program;

/// What twins have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness<'a> {
    pub tags: TagSet,
    pub mode: Mode,
    pub item: &'a str,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: SiteId,
    /// None for a site that is known only from an override's `was`.
    pub entry: Option<&'a Entry>,
}

impl Member<'_> {
    pub fn is_pinned(&self) -> bool {
        self.entry.is_some_and(|entry| entry.name.is_some())
    }

    fn position(&self) -> Option<(&str, u32, u32)> {
        self.entry
            .map(|entry| (&*entry.file, entry.line, entry.column))
    }
}

/// Each set of twins, those without a name in the order of their ordinals.
pub(super) type Families<'a> = BTreeMap<Likeness<'a>, Vec<Member<'a>>>;

/// Without the sites whose name is in `other` too: a pinned site keeps its ID wherever it goes.
pub(super) fn families<'a>(program: &'a Program, other: &Program) -> Families<'a> {
    let mut families = Families::new();
    for site in program.sites() {
        if site.entry.name.is_some() && other.get(site.id).is_some() {
            continue;
        }
        let likeness = Likeness {
            tags: site.tags(),
            mode: site.entry.mode,
            item: &site.entry.item,
        };
        let (id, entry) = (site.id, Some(site.entry));
        families
            .entry(likeness)
            .or_default()
            .push(Member { id, entry });
    }
    for (likeness, twins) in families.iter_mut().filter(|(_, twins)| twins.len() > 1) {
        twins.sort_by_cached_key(|twin| likeness.ordinal(twin.id));
    }
    families
}

impl Likeness<'_> {
    /// The ordinal that gives this ID, found by trying: no file lists it.
    pub fn ordinal(&self, id: SiteId) -> Option<usize> {
        const MOST: usize = 64;
        let parts = self.item.match_indices("::");
        let splits = parts.map(|(at, _)| (&self.item[..at], &self.item[at + 2..]));
        let splits = splits.chain([(self.item, "")]);
        let splits = Vec::from_iter(splits.map(|(module, item)| (hash::text(module), item)));
        let tags = self.tags.id();
        (0..MOST).find(|ordinal| {
            let ordinal = ordinal.to_string();
            splits.iter().any(|&(module, item)| {
                SiteId::placed(module, item, self.mode, &ordinal, tags) == id
            })
        })
    }
}

/// Pairs each of the `old` twins with the one of the `new` that it must be.
pub(super) fn pair(old: &[Member], new: &[Member]) -> Vec<(SiteId, SiteId)> {
    let [mut old, mut new] = [old.to_vec(), new.to_vec()];
    // A pinned site has no ordinal, so only its place tells where it stands among its twins.
    let is_ordered = [&mut old, &mut new].map(|twins| {
        if !twins.iter().any(Member::is_pinned) {
            return true;
        }
        twins.sort_by(|a, b| a.position().cmp(&b.position()));
        twins.is_sorted_by(|a, b| a.position() < b.position())
    }) == [true; 2];

    // Unpinning one and pinning another looks just like a new name for one that has moved.
    let places = |twins: &[Member]| {
        BTreeSet::from_iter((0..twins.len()).filter(|&at| twins[at].is_pinned()))
    };
    let (was_pinned, is_pinned) = (places(&old), places(&new));
    let is_ordered =
        is_ordered && (was_pinned.is_subset(&is_pinned) || is_pinned.is_subset(&was_pinned));
    let by_call = |twins: &[Member]| {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for twin in twins {
            let call =
                |entry: &Entry| (entry.remote, entry.arguments.clone(), entry.params.clone());
            alike.entry(twin.entry.map(call)).or_default().push(twin.id);
        }
        alike
    };
    let mut now = by_call(&new);
    let told_apart = by_call(&old).into_iter().filter_map(|(call, before)| {
        let now = now.remove(&call)?;
        let is_plain = before.len() == now.len() && (is_ordered || now.len() == 1);
        is_plain.then(|| before.into_iter().zip(now))
    });
    let told_apart: Vec<_> = told_apart.flatten().collect();
    if told_apart.len() == old.len() || old.len() != new.len() || !is_ordered {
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
