//! The order in which the buses are run: each before all that its sound goes to.

use std::collections::BinaryHeap;

/// For each bus, those that it leads to.
pub(super) struct Ways(Vec<Vec<usize>>);

impl Ways {
    pub fn new(buses: usize) -> Self {
        Self(vec![Vec::new(); buses])
    }

    /// For one that is known to close no cycle.
    pub fn add(&mut self, from: usize, to: usize) {
        self.0[from].push(to);
    }

    /// Returns whether it could. A catalog has no cycle, but its ways may form one with those of the
    /// catalog before, while these fade out.
    pub fn try_to_add(&mut self, from: usize, to: usize) -> bool {
        let (mut seen, mut open) = (vec![false; self.0.len()], vec![to]);
        while let Some(bus) = open.pop() {
            if !std::mem::replace(&mut seen[bus], true) {
                open.extend(&self.0[bus]);
            }
        }
        self.0[from].extend((!seen[from]).then_some(to));
        !seen[from]
    }

    /// Where there is a choice, the later bus comes first.
    pub fn order(&self) -> Vec<usize> {
        let mut awaited = vec![0; self.0.len()];
        self.0.iter().flatten().for_each(|&to| awaited[to] += 1);
        let mut ready = BinaryHeap::from_iter((0..self.0.len()).filter(|&bus| awaited[bus] == 0));
        let mut order = Vec::new();
        while let Some(bus) = ready.pop() {
            order.push(bus);
            for &to in &self.0[bus] {
                awaited[to] -= 1;
                ready.extend((awaited[to] == 0).then_some(to));
            }
        }
        order
    }
}
