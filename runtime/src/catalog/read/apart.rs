//! A part of a table that no key leads to, because it comes from files of its own.

use super::{Node, Part, Reading, Shape, Table, Written};

/// Packs merge into it like into any other part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Apart<P>(pub P);

impl<P: Part> Table for Apart<P> {
    fn read_key(&mut self, _: &Node, _: &mut Reading) -> bool {
        false
    }
}

impl<P: Part> Part for Apart<P> {
    const SHAPE: Shape = Shape::Table {
        name: "Apart",
        keys: &[],
        includes: &[],
    };

    fn read(&mut self, node: &Node, reading: &mut Reading) {
        self.0.read(node, reading);
    }

    fn fill_from(&mut self, weaker: &Self) {
        self.0.fill_from(&weaker.0);
    }

    fn list<'a>(&'a self, _: &str, into: &mut Vec<(String, &'a Written)>) {
        self.0.list("levels", into);
    }
}
