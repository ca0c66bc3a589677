//! A table whose keys are names that the designer chooses: rules, buses, layers.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;

use super::{Node, Part, Reading, Shape, Written, twice};
use crate::diagnostic::{Diagnostic, Place};

/// What such a key stands for. Two spellings of one name are equal.
pub(crate) trait Name: Ord + Clone + Display {
    /// How such a name is written: the mend for a wrong one.
    const FORM: &'static str;

    fn read(key: &str) -> Result<Self, String>;
}

impl Name for String {
    const FORM: &'static str = "write a name, such as `main`";

    fn read(key: &str) -> Result<Self, String> {
        match key.trim() {
            "" => Err("a name may not be empty".into()),
            name => Ok(name.to_owned()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Named<N, P>(BTreeMap<N, (Place, P)>);

impl<N: Ord, P> Named<N, P> {
    /// Each name with its place and its content, in the names' order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&N, &Place, &P)> {
        self.0
            .iter()
            .map(|(name, (place, part))| (name, place, part))
    }

    pub fn get<Q: Ord + ?Sized>(&self, name: &Q) -> Option<&P>
    where
        N: Borrow<Q>,
    {
        self.0.get(name).map(|(_, part)| part)
    }

    pub fn insert(&mut self, name: N, place: Place, part: P) {
        self.0.insert(name, (place, part));
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&N, &P) -> bool) {
        self.0.retain(|name, (_, part)| keeps(name, part));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<N, P> Default for Named<N, P> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<N: Name, P: Part> Part for Named<N, P> {
    const SHAPE: Shape = Shape::Named(&P::SHAPE);

    fn read(&mut self, node: &Node, reading: &mut Reading) {
        let Some(entries) = reading.entries(node, &Self::SHAPE) else {
            return;
        };
        let is_table = matches!(P::SHAPE, Shape::Table { .. });
        for entry in entries {
            if reading.has_had_enough() {
                return;
            }
            let place = entry.key_place();
            if is_table {
                reading.count_table(&place);
            }
            let name = match N::read(entry.key) {
                Ok(name) => name,
                Err(cause) => {
                    reading.refuse(Diagnostic::invalid(cause).at(&place).help(N::FORM));
                    continue;
                }
            };
            match self.0.entry(name) {
                Entry::Occupied(earlier) if is_table => {
                    let what = format!("`{}.{}`", node.key, earlier.key());
                    reading.refuse(twice(&what, &place, &earlier.get().0));
                }
                slot => slot
                    .or_insert((place, P::default()))
                    .1
                    .read(&entry, reading),
            }
        }
    }

    fn fill_from(&mut self, weaker: &Self) {
        for (name, entry) in &weaker.0 {
            match self.0.get_mut(name) {
                Some((_, part)) => part.fill_from(&entry.1),
                None => drop(self.0.insert(name.clone(), entry.clone())),
            }
        }
    }

    fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Written)>) {
        for (name, _, part) in self.iter() {
            part.list(&format!("{path}.{name}"), into);
        }
    }
}
