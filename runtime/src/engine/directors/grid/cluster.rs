//! One cluster: its cells, and its block that is nearest to the listener.

use std::collections::{BTreeMap, BTreeSet};

use super::Coordinates;
use crate::units::vector::Vector;

/// Cells along the side of a chunk. A search for the nearest block skips whole chunks.
const CHUNK: i32 = 8;

#[derive(Default)]
pub(crate) struct Cluster {
    chunks: BTreeMap<Coordinates, BTreeSet<Coordinates>>,
    /// Of blocks.
    pub count: usize,
    /// None while it has to be looked for.
    pub nearest: Option<Vector>,
}

fn chunk_of(cell: Coordinates) -> Coordinates {
    cell.map(|x| x.div_euclid(CHUNK))
}

/// From a point to the cube at `at` in a grid of this width.
fn distance_to_cube(point: Vector, at: Coordinates, width: f32) -> f32 {
    let gap = |axis: usize| {
        let low = at[axis] as f32 * width;
        (low - point.0[axis])
            .max(point.0[axis] - low - width)
            .max(0.0)
    };
    Vector([0, 1, 2].map(gap)).length()
}

impl Cluster {
    pub(super) fn cells(&self) -> impl Iterator<Item = Coordinates> {
        self.chunks.values().flatten().copied()
    }

    pub(super) fn insert(&mut self, cell: Coordinates) {
        self.chunks.entry(chunk_of(cell)).or_default().insert(cell);
    }

    pub(super) fn remove(&mut self, cell: Coordinates) {
        let chunk = chunk_of(cell);
        if self
            .chunks
            .get_mut(&chunk)
            .is_some_and(|cells| cells.remove(&cell) && cells.is_empty())
        {
            self.chunks.remove(&chunk);
        }
    }

    pub(super) fn count_in(&mut self, block: Vector, listener: Vector) {
        self.count += 1;
        let is_nearer =
            |nearest: Vector| (block - listener).length() < (nearest - listener).length();
        if self.count == 1 || self.nearest.is_some_and(is_nearer) {
            self.nearest = Some(block);
        }
    }

    pub(super) fn count_out(&mut self, block: Vector) {
        self.count -= 1;
        self.nearest.take_if(|nearest| *nearest == block);
    }

    /// Returns whether the nearest block is another than before.
    pub(super) fn find_nearest<B: Iterator<Item = Vector>>(
        &mut self,
        listener: Vector,
        width: f32,
        blocks: impl Fn(Coordinates) -> B,
    ) -> bool {
        let before = self.nearest;
        let mut least = before.map_or(f32::INFINITY, |block| (block - listener).length());
        let chunks = self
            .chunks
            .iter()
            .map(|(&at, cells)| (distance_to_cube(listener, at, width * CHUNK as f32), cells));
        let mut chunks: Vec<_> = chunks.filter(|(distance, _)| *distance < least).collect();
        chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, cells) in chunks {
            if distance >= least {
                break;
            }
            for &cell in cells {
                if distance_to_cube(listener, cell, width) >= least {
                    continue;
                }
                for block in blocks(cell) {
                    if (block - listener).length() < least {
                        (least, self.nearest) = ((block - listener).length(), Some(block));
                    }
                }
            }
        }
        self.nearest != before
    }
}
