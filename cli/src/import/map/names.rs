//! Keeps apart entities that share a name.

use std::collections::{HashMap, HashSet};

use super::entities::Entity;
use crate::import::plan::Plan;

pub struct Names {
    /// What the names are of.
    kind: &'static str,
    taken: HashSet<String>,
    /// The last number that each repeated name got.
    repeats: HashMap<String, usize>,
}

impl Names {
    pub fn new(kind: &'static str, reserved: impl IntoIterator<Item = &'static str>) -> Self {
        Self {
            kind,
            taken: reserved.into_iter().map(String::from).collect(),
            repeats: HashMap::new(),
        }
    }

    /// The name, or if that is taken, the name with a number and a warning.
    pub fn unique(&mut self, name: String, entity: &Entity, plan: &mut Plan) -> String {
        let mut unique = name.clone();
        while !self.taken.insert(unique.clone()) {
            let number = self.repeats.entry(name.clone()).or_insert(1);
            *number += 1;
            // Editors count with `_2`, so that may be the name of an entity further down.
            unique = format!("{name}-{number}");
        }
        if unique != name {
            let cause = format!(
                "there is a {} `{name}` already, so this one is `{unique}`",
                self.kind
            );
            plan.warn(entity.source.warning(entity.line, cause));
        }
        unique
    }
}
