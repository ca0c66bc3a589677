//! The tree of buses.

use std::sync::Arc;

use foldhash::HashMap;
use tagtone_registry::hash;

use super::effects::EffectSettings;
use super::tables::{BusKeys, Tables};

pub(super) const MASTER: &str = "master";

/// A bus by its name, so that it means the same bus in every catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BusId(pub u64);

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
    pub effects: Vec<Arc<EffectSettings>>,
}

pub(super) fn parent_of(keys: &BusKeys) -> &str {
    keys.parent.get().map_or(MASTER, |parent| parent.trim())
}

/// The buses that lead to the master, each after its parent.
pub(super) fn tree(tables: &Tables, effects: &HashMap<&str, Arc<EffectSettings>>) -> Vec<Bus> {
    let bus = |name: &str, parent, keys: &BusKeys| {
        let names = keys.effects.get().into_iter().flat_map(|names| &names.0);
        Bus {
            name: name.into(),
            parent,
            keys: keys.clone(),
            effects: names
                .filter_map(|name| effects.get(&**name).cloned())
                .collect(),
        }
    };
    let mut buses = vec![bus(
        MASTER,
        None,
        &tables.bus.get(MASTER).cloned().unwrap_or_default(),
    )];
    let mut parent = 0;
    while parent < buses.len() {
        for (name, _, keys) in tables.bus.iter() {
            if name != MASTER && parent_of(keys) == buses[parent].name {
                buses.push(bus(name, Some(parent), keys));
            }
        }
        parent += 1;
    }
    buses
}
