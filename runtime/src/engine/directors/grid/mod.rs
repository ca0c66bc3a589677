//! Clusters the blocks of one kind on one ship, in the ship's own space. Runs on the engine's thread.
//!
//! Blocks lie in the cells of a grid, and cells that touch, if only at a corner, are one cluster. So
//! blocks within one cell's width always share a cluster, and groups more than 2√3 widths apart
//! never do. Adding a block costs the same on any ship; removing one costs about as much as the
//! smaller part that it cuts off.

mod cluster;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub(crate) use cluster::Cluster;
use foldhash::HashMap;

use crate::units::vector::Vector;

type Coordinates = [i32; 3];

/// A block's position, bit for bit.
type Block = [u32; 3];

/// Never used twice in one grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClusterId(pub u64);

struct Cell {
    blocks: BTreeSet<Block>,
    cluster: ClusterId,
}

pub(crate) struct Grid {
    width: f32,
    cells: HashMap<Coordinates, Cell>,
    clusters: BTreeMap<ClusterId, Cluster>,
    made: u64,
    /// The clusters that have appeared, changed or gone.
    changed: BTreeSet<ClusterId>,
    /// Where the listener was when the nearest blocks were last looked for.
    listener: Vector,
}

fn block(position: Vector) -> Block {
    // Adding zero makes −0 and 0 one block.
    position.0.map(|x| (x + 0.0).to_bits())
}

fn position(block: &Block) -> Vector {
    Vector(block.map(f32::from_bits))
}

fn neighbours([x, y, z]: Coordinates) -> impl Iterator<Item = Coordinates> {
    (0..27)
        .filter(|&index| index != 13)
        .map(move |index| [x + index % 3 - 1, y + index / 3 % 3 - 1, z + index / 9 - 1])
}

impl Grid {
    pub fn new(width: f32) -> Self {
        Self {
            width,
            cells: HashMap::default(),
            clusters: BTreeMap::new(),
            made: 0,
            changed: BTreeSet::new(),
            listener: Vector::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn cluster(&self, id: ClusterId) -> Option<&Cluster> {
        self.clusters.get(&id)
    }

    /// Clusters all blocks anew, if the width is another.
    pub fn set_width(&mut self, width: f32) {
        if width != self.width {
            let blocks: BTreeSet<_> = self
                .cells
                .drain()
                .flat_map(|(_, cell)| cell.blocks)
                .collect();
            self.changed
                .extend(std::mem::take(&mut self.clusters).into_keys());
            self.width = width;
            blocks.iter().for_each(|block| self.add(position(block)));
        }
    }

    fn coordinates(&self, position: Vector) -> Coordinates {
        position.0.map(|x| {
            (f64::from(x) / f64::from(self.width))
                .floor()
                .clamp(-1e9, 1e9) as i32
        })
    }

    fn new_cluster(&mut self) -> ClusterId {
        self.made += 1;
        self.clusters
            .insert(ClusterId(self.made), Cluster::default());
        ClusterId(self.made)
    }

    fn change(&mut self, id: ClusterId) -> &mut Cluster {
        self.changed.insert(id);
        self.clusters.entry(id).or_default()
    }

    /// A block that is already there stays one block.
    pub fn add(&mut self, position: Vector) {
        let (at, listener) = (self.coordinates(position), self.listener);
        let cluster = match self.cells.get(&at) {
            Some(cell) => cell.cluster,
            None => {
                let cluster = self.join_around(at);
                self.change(cluster).insert(at);
                cluster
            }
        };
        if self
            .cells
            .entry(at)
            .or_insert(Cell {
                blocks: BTreeSet::new(),
                cluster,
            })
            .blocks
            .insert(block(position))
        {
            self.change(cluster).count_in(position, listener);
        }
    }

    /// Makes one cluster of all that touch a cell. The largest takes in the others.
    fn join_around(&mut self, at: Coordinates) -> ClusterId {
        let touching: BTreeSet<_> = neighbours(at)
            .filter_map(|at| Some(self.cells.get(&at)?.cluster))
            .collect();
        let Some(&largest) = touching.iter().max_by_key(|id| self.clusters[id].count) else {
            return self.new_cluster();
        };
        for &id in touching.iter().filter(|&&id| id != largest) {
            let cells: Vec<_> = self.clusters[&id].cells().collect();
            self.transfer(&cells, id, largest);
        }
        largest
    }

    fn transfer(&mut self, cells: &[Coordinates], from: ClusterId, to: ClusterId) {
        let listener = self.listener;
        for &at in cells {
            let Some(cell) = self.cells.get_mut(&at) else {
                continue;
            };
            cell.cluster = to;
            let blocks: Vec<_> = cell.blocks.iter().map(position).collect();
            let giver = self.change(from);
            giver.remove(at);
            blocks.iter().for_each(|&block| giver.count_out(block));
            let taker = self.change(to);
            taker.insert(at);
            blocks
                .iter()
                .for_each(|&block| taker.count_in(block, listener));
        }
        self.drop_if_empty(from);
    }

    fn drop_if_empty(&mut self, id: ClusterId) {
        if self
            .clusters
            .get(&id)
            .is_some_and(|cluster| cluster.count == 0)
        {
            self.clusters.remove(&id);
        }
    }

    /// Removing what is not there does nothing.
    pub fn remove(&mut self, position: Vector) {
        let at = self.coordinates(position);
        let Some(cell) = self.cells.get_mut(&at) else {
            return;
        };
        if !cell.blocks.remove(&block(position)) {
            return;
        }
        let (id, is_cell_gone) = (cell.cluster, cell.blocks.is_empty());
        self.change(id).count_out(position);
        if is_cell_gone {
            self.cells.remove(&at);
            self.change(id).remove(at);
            self.drop_if_empty(id);
            for part in self.parts_cut_off(at) {
                let new = self.new_cluster();
                self.transfer(&part, id, new);
            }
        }
    }

    /// Searches outwards from each neighbour of a cell that has gone, a step each in turn. Searches
    /// that meet become one. A search that ends while another goes on has found a part of its own.
    fn parts_cut_off(&self, gone: Coordinates) -> Vec<Vec<Coordinates>> {
        struct Search {
            found: Vec<Coordinates>,
            frontier: VecDeque<Coordinates>,
        }

        let starts: Vec<_> = neighbours(gone)
            .filter(|at| self.cells.contains_key(at))
            .collect();
        let mut owners: HashMap<_, _> = starts.iter().copied().zip(0..).collect();
        let mut searches: Vec<_> = starts
            .iter()
            .map(|&at| {
                Some(Search {
                    found: vec![at],
                    frontier: [at].into(),
                })
            })
            .collect();
        let mut merged_into: Vec<usize> = (0..starts.len()).collect();
        let (mut running, mut parts) = (starts.len(), Vec::new());
        for turn in (0..starts.len()).cycle() {
            if running <= 1 {
                break;
            }
            let Some(mut search) = searches[turn].take() else {
                continue;
            };
            let Some(at) = search.frontier.pop_front() else {
                parts.push(search.found);
                running -= 1;
                continue;
            };
            for next in neighbours(at).filter(|at| self.cells.contains_key(at)) {
                let Some(owner) = owners.get(&next).map(|&owner| merged_into[owner]) else {
                    owners.insert(next, turn);
                    search.found.push(next);
                    search.frontier.push_back(next);
                    continue;
                };
                if let Some(other) = searches[owner].take() {
                    search.found.extend(other.found);
                    search.frontier.extend(other.frontier);
                    merged_into
                        .iter_mut()
                        .filter(|into| **into == owner)
                        .for_each(|into| *into = turn);
                    running -= 1;
                }
            }
            searches[turn] = Some(search);
        }
        parts
    }

    /// Finds each cluster's nearest block, and returns the clusters that have appeared, changed or
    /// gone since the last call.
    pub fn settle(&mut self, listener: Vector) -> BTreeSet<ClusterId> {
        let has_moved = (listener - self.listener).length() > self.width / 20.0;
        if has_moved {
            self.listener = listener;
        }
        let mut changed = std::mem::take(&mut self.changed);
        let due: Vec<_> = if has_moved {
            self.clusters.keys().copied().collect()
        } else {
            changed.iter().copied().collect()
        };
        for id in due {
            let Some(cluster) = self
                .clusters
                .get_mut(&id)
                .filter(|cluster| has_moved || cluster.nearest.is_none())
            else {
                continue;
            };
            let blocks = |at: Coordinates| self.cells[&at].blocks.iter().map(position);
            if cluster.find_nearest(self.listener, self.width, blocks) {
                changed.insert(id);
            }
        }
        changed
    }
}
