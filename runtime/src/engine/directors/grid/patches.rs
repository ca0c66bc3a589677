//! Patches: the groups of cells that touch within one chunk, and which of them touch each other. A
//! search through these is hundreds of times shorter than one through the cells.

use std::collections::VecDeque;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::mask::Mask;
use super::{ClusterId, Coordinates};

pub(super) type PatchId = u32;

pub(super) struct Patch {
    pub chunk: Coordinates,
    pub cells: Mask,
    pub blocks: usize,
    pub cluster: ClusterId,
    /// Among its cluster's patches.
    pub place: usize,
    pub neighbours: SmallVec<[PatchId; 4]>,
}

#[derive(Default)]
pub(super) struct Patches {
    all: Vec<Patch>,
    free: Vec<PatchId>,
    by_chunk: HashMap<Coordinates, SmallVec<[PatchId; 4]>>,
}

impl std::ops::Index<PatchId> for Patches {
    type Output = Patch;

    fn index(&self, id: PatchId) -> &Patch {
        &self.all[id as usize]
    }
}

impl std::ops::IndexMut<PatchId> for Patches {
    fn index_mut(&mut self, id: PatchId) -> &mut Patch {
        &mut self.all[id as usize]
    }
}

impl Patches {
    /// Those of a chunk that have any of these cells.
    pub fn with(&self, chunk: Coordinates, cells: Mask) -> impl Iterator<Item = PatchId> {
        let ids = (!cells.is_empty()).then(|| self.by_chunk.get(&chunk));
        let ids = ids.flatten().into_iter().flatten().copied();
        ids.filter(move |&id| !self[id].cells.and(cells).is_empty())
    }

    /// Those that touch these cells, in their chunk and around it.
    pub fn touching(&self, chunk: Coordinates, cells: Mask) -> SmallVec<[PatchId; 4]> {
        let ways = (0..27).map(|way| [way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1]);
        let beside = |way: Coordinates| std::array::from_fn(|axis| chunk[axis] + way[axis]);
        ways.flat_map(|way| self.with(beside(way), cells.reach(way)))
            .collect()
    }

    /// No patch of the chunk touches the cells.
    pub fn insert(&mut self, chunk: Coordinates, cells: Mask, blocks: usize) -> PatchId {
        let (id, neighbours) = (
            self.free.pop().unwrap_or(self.all.len() as PatchId),
            self.touching(chunk, cells),
        );
        (neighbours.iter()).for_each(|&neighbour| self[neighbour].neighbours.push(id));
        self.by_chunk.entry(chunk).or_default().push(id);
        let patch = Patch {
            chunk,
            cells,
            blocks,
            cluster: ClusterId(0),
            place: 0,
            neighbours,
        };
        match self.all.get_mut(id as usize) {
            Some(free) => *free = patch,
            None => self.all.push(patch),
        }
        id
    }

    /// Returns its neighbours.
    pub fn remove(&mut self, id: PatchId) -> SmallVec<[PatchId; 4]> {
        let (chunk, neighbours) = (self[id].chunk, std::mem::take(&mut self[id].neighbours));
        for &neighbour in &neighbours {
            self[neighbour].neighbours.retain(|other| *other != id);
        }
        let in_chunk = self.by_chunk.entry(chunk).or_default();
        in_chunk.retain(|other| *other != id);
        if in_chunk.is_empty() {
            self.by_chunk.remove(&chunk);
        }
        self.free.push(id);
        neighbours
    }

    /// Searches outwards from each of these, a step each in turn. Searches that meet become one. A
    /// search that ends while another goes on has found a part of its own.
    pub fn parts_cut_off(&self, starts: &[PatchId]) -> Vec<Vec<PatchId>> {
        struct Search {
            found: Vec<PatchId>,
            frontier: VecDeque<PatchId>,
        }

        let mut owners = HashMap::default();
        let begin = |(&id, owner): (&PatchId, usize)| {
            owners.insert(id, owner);
            Some(Search {
                found: vec![id],
                frontier: [id].into(),
            })
        };
        let mut searches: Vec<_> = starts.iter().zip(0..).map(begin).collect();
        let mut merged_into: Vec<usize> = (0..starts.len()).collect();
        let (mut running, mut parts) = (starts.len(), Vec::new());
        let mut turns: VecDeque<usize> = (0..starts.len()).collect();
        while running > 1
            && let Some(turn) = turns.pop_front()
        {
            let Some(mut search) = searches[turn].take() else {
                continue;
            };
            let Some(id) = search.frontier.pop_front() else {
                parts.push(search.found);
                running -= 1;
                continue;
            };
            for &next in &self[id].neighbours {
                let Some(&owner) = owners.get(&next) else {
                    owners.insert(next, turn);
                    search.found.push(next);
                    search.frontier.push_back(next);
                    continue;
                };
                let owner = merged_into[owner];
                if let Some(other) = searches[owner].take() {
                    search.found.extend(other.found);
                    search.frontier.extend(other.frontier);
                    let merged = merged_into.iter_mut().filter(|into| **into == owner);
                    merged.for_each(|into| *into = turn);
                    running -= 1;
                }
            }
            searches[turn] = Some(search);
            turns.push_back(turn);
        }
        parts
    }
}
