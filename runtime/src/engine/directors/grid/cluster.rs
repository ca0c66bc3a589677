//! One cluster: its patches, and its block that is nearest to the listener.

use super::mask::SIDE;
use super::patches::{PatchId, Patches};
use super::{ClusterId, Coordinates};
use crate::units::vector::Vector;

#[derive(Default)]
pub(crate) struct Cluster {
    pub(super) patches: Vec<PatchId>,
    /// Of blocks.
    pub count: usize,
    /// None while it has to be looked for.
    pub nearest: Option<Vector>,
}

/// From a point to the cube at `at` in a grid of this width.
fn distance_to_cube(point: Vector, at: Coordinates, width: f32) -> f32 {
    let gap = |axis: usize| {
        let low = at[axis] as f32 * width;
        (low - point.0[axis])
            .max(point.0[axis] - low - width)
            .max(0.0)
    };
    Vector([gap(0), gap(1), gap(2)]).length()
}

impl Cluster {
    /// `own` is this cluster's ID.
    pub(super) fn take_in(&mut self, own: ClusterId, id: PatchId, patches: &mut Patches) {
        (patches[id].cluster, patches[id].place) = (own, self.patches.len());
        self.patches.push(id);
        self.count += patches[id].blocks;
    }

    pub(super) fn give_up(&mut self, id: PatchId, patches: &mut Patches) {
        let place = patches[id].place;
        self.patches.swap_remove(place);
        if let Some(&moved) = self.patches.get(place) {
            patches[moved].place = place;
        }
        self.count -= patches[id].blocks;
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
        (listener, width): (Vector, f32),
        patches: &Patches,
        blocks: impl Fn(Coordinates) -> B,
    ) -> bool {
        let before = self.nearest;
        let mut least = before.map_or(f32::INFINITY, |block| (block - listener).length());
        let chunk_width = width * SIDE as f32;
        let distance = |&id: &PatchId| {
            (
                distance_to_cube(listener, patches[id].chunk, chunk_width),
                id,
            )
        };
        let mut near: Vec<_> = self.patches.iter().map(distance).collect();
        // No block of the closest chunk is farther than this, so the others need not be sorted.
        let closest = near
            .iter()
            .fold(f32::INFINITY, |closest, patch| closest.min(patch.0));
        near.retain(|patch| patch.0 < least && patch.0 <= closest + 2.0 * chunk_width);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, id) in near {
            if distance >= least {
                break;
            }
            for cell in patches[id].cells.cells(patches[id].chunk) {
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
