//! Clusters the blocks of one kind on one ship, in the ship's own space. Runs on the engine's thread.
//!
//! Blocks lie in the cells of a grid, and cells that touch, if only at a corner, are one cluster. So
//! blocks within one cell's width always share a cluster, and groups more than 2√3 widths apart
//! never do. Adding a block costs the same on any ship. Cutting or joining two parts costs a step for
//! each chunk of the smaller.

mod cluster;
mod mask;
mod patches;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use cluster::Cluster;
use foldhash::HashMap;
use mask::Mask;
use patches::{PatchId, Patches};

use crate::units::vector::Vector;

type Coordinates = [i32; 3];

/// A block's position, bit for bit.
type Block = [u32; 3];

/// Never used twice in one grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClusterId(pub u64);

pub(crate) struct Grid {
    width: f32,
    cells: HashMap<Coordinates, BTreeSet<Block>>,
    patches: Patches,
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

impl Grid {
    pub fn new(width: f32) -> Self {
        Self {
            width,
            cells: HashMap::default(),
            patches: Patches::default(),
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
            let blocks: BTreeSet<_> = self.cells.drain().flat_map(|(_, blocks)| blocks).collect();
            self.changed
                .extend(std::mem::take(&mut self.clusters).into_keys());
            (self.width, self.patches) = (width, Patches::default());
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

    fn patch_at(&self, cell: Coordinates) -> Option<PatchId> {
        let (chunk, cell) = Mask::of(cell);
        self.patches.with(chunk, cell).next()
    }

    /// A block that is already there stays one block.
    pub fn add(&mut self, position: Vector) {
        let (at, listener) = (self.coordinates(position), self.listener);
        if self.cells.entry(at).or_default().insert(block(position)) {
            let id = self.patch_at(at).unwrap_or_else(|| self.add_cell(at));
            self.patches[id].blocks += 1;
            self.change(self.patches[id].cluster)
                .count_in(position, listener);
        }
    }

    /// Returns its patch, which takes the place of those that it touches in its chunk.
    fn add_cell(&mut self, at: Coordinates) -> PatchId {
        let ((chunk, mut cells), mut blocks) = (Mask::of(at), 0);
        let touching = self.patches.touching(chunk, cells);
        let cluster = self.join(&touching);
        for id in touching {
            let patch = &self.patches[id];
            if patch.chunk == chunk {
                (cells, blocks) = (cells.or(patch.cells), blocks + patch.blocks);
                self.remove_patch(id);
            }
        }
        self.add_patch(chunk, cells, blocks, cluster)
    }

    fn add_patch(
        &mut self,
        chunk: Coordinates,
        cells: Mask,
        blocks: usize,
        cluster: ClusterId,
    ) -> PatchId {
        let id = self.patches.insert(chunk, cells, blocks);
        let taker = self.clusters.entry(cluster).or_default();
        taker.take_in(cluster, id, &mut self.patches);
        id
    }

    /// Returns its neighbours.
    fn remove_patch(&mut self, id: PatchId) -> Vec<PatchId> {
        let giver = self.clusters.entry(self.patches[id].cluster).or_default();
        giver.give_up(id, &mut self.patches);
        self.patches.remove(id).into_vec()
    }

    /// Makes one cluster of those of these patches. The largest takes in the others.
    fn join(&mut self, patches: &[PatchId]) -> ClusterId {
        let ids: BTreeSet<_> = patches.iter().map(|&id| self.patches[id].cluster).collect();
        let Some(&largest) = ids.iter().max_by_key(|id| self.clusters[id].count) else {
            return self.new_cluster();
        };
        for id in ids.into_iter().filter(|&id| id != largest) {
            self.changed.insert(id);
            let gone = self.clusters.remove(&id).unwrap_or_default();
            self.hand_over(gone.patches, largest);
        }
        largest
    }

    /// No cluster has these patches.
    fn hand_over(&mut self, patches: Vec<PatchId>, to: ClusterId) {
        self.change(to).nearest = None;
        let taker = self.clusters.entry(to).or_default();
        (patches.into_iter()).for_each(|id| taker.take_in(to, id, &mut self.patches));
    }

    /// Removing what is not there does nothing.
    pub fn remove(&mut self, position: Vector) {
        let at = self.coordinates(position);
        let Some((id, blocks)) = self.patch_at(at).zip(self.cells.get_mut(&at)) else {
            return;
        };
        if !blocks.remove(&block(position)) {
            return;
        }
        let is_cell_gone = blocks.is_empty();
        self.patches[id].blocks -= 1;
        self.change(self.patches[id].cluster).count_out(position);
        if is_cell_gone {
            self.cells.remove(&at);
            self.remove_cell(at, id);
        }
    }

    /// `id` is its patch, which may fall apart, and its cluster with it.
    fn remove_cell(&mut self, at: Coordinates, id: PatchId) {
        let ((chunk, cell), patch) = (Mask::of(at), &self.patches[id]);
        let (cluster, blocks, left) = (patch.cluster, patch.blocks, patch.cells.without(cell));
        let mut ends = self.remove_patch(id);
        let neighbours = ends.len();
        for cells in left.groups() {
            let blocks = match cells == left {
                true => blocks,
                false => cells.cells(chunk).map(|at| self.cells[&at].len()).sum(),
            };
            let id = self.add_patch(chunk, cells, blocks, cluster);
            if cells == left && self.patches[id].neighbours.len() == neighbours {
                return;
            }
            ends.push(id);
        }
        if ends.is_empty() {
            self.clusters.remove(&cluster);
        }
        let mut parts = self.patches.parts_cut_off(&ends);
        let Some(giver) = self
            .clusters
            .get_mut(&cluster)
            .filter(|_| !parts.is_empty())
        else {
            return;
        };
        giver.nearest = None;
        (parts.iter().flatten()).for_each(|&id| giver.give_up(id, &mut self.patches));
        // The part with the most blocks keeps the ID, and so the running loop.
        let blocks = |part: &[PatchId]| {
            part.iter()
                .map(|&id| self.patches[id].blocks)
                .sum::<usize>()
        };
        if let Some(largest) = parts.iter_mut().max_by_key(|part| blocks(part))
            && blocks(largest) > giver.count
        {
            let largest = std::mem::replace(largest, std::mem::take(giver).patches);
            self.hand_over(largest, cluster);
        }
        for part in parts {
            let new = self.new_cluster();
            self.hand_over(part, new);
        }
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
            let blocks = |at: Coordinates| self.cells[&at].iter().map(position);
            if cluster.find_nearest((self.listener, self.width), &self.patches, blocks) {
                changed.insert(id);
            }
        }
        changed
    }
}
