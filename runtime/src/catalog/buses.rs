//! The tree of buses.

use tagtone_registry::hash;

use super::tables::{BusKeys, Tables};

pub(super) const MASTER: &str = "master";

/// A bus by its name, so that it means the same bus in every catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BusId(u64);

impl BusId {
    pub const MASTER: Self = Self::named(MASTER);
    /// No catalog has it, so it plays on the master, and past any solo or pause.
    pub const UNLISTED: Self = Self::named("");

    pub const fn named(name: &str) -> Self {
        Self(hash::text(name))
    }
}

pub(crate) struct Bus {
    pub name: String,
    /// An index into the catalog's buses; none for the master.
    pub parent: Option<usize>,
    pub keys: BusKeys,
}

pub(super) fn parent_of(keys: &BusKeys) -> &str {
    keys.parent.get().map_or(MASTER, |parent| parent.trim())
}

/// The buses that lead to the master, each after its parent.
pub(super) fn tree(tables: &Tables) -> Vec<Bus> {
    let mut buses = vec![Bus {
        name: MASTER.into(),
        parent: None,
        keys: tables.bus.get(MASTER).cloned().unwrap_or_default(),
    }];
    let mut parent = 0;
    while parent < buses.len() {
        for (name, _, keys) in tables.bus.iter() {
            if name != MASTER && parent_of(keys) == buses[parent].name {
                buses.push(Bus {
                    name: name.clone(),
                    parent: Some(parent),
                    keys: keys.clone(),
                });
            }
        }
        parent += 1;
    }
    buses
}
