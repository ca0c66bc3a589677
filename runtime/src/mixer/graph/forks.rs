//! The voices of one rule mostly send alike. They are summed once, and the sum goes both ways.

use super::NodeId;
use crate::dsp::{BLOCK, Buffer};

const FORKS: usize = 16;
/// A fork has an ID that no node has.
const FIRST: u32 = u32::MAX - FORKS as u32;

/// A bus, another that is sent to, and the send's gain.
pub(super) type Ways = (NodeId, NodeId, f32);

#[derive(Default)]
pub(super) struct Forks {
    ways: [Ways; FORKS],
    sums: Box<[[Buffer; 2]; FORKS]>,
    used: usize,
}

impl Forks {
    /// None if all are taken for this block.
    #[inline]
    pub fn find(&mut self, ways: Ways) -> Option<NodeId> {
        let known = self.ways[..self.used]
            .iter()
            .position(|&known| known == ways);
        let index = known.unwrap_or(self.used);
        *self.ways.get_mut(index)? = ways;
        self.used = self.used.max(index + 1);
        Some(NodeId(FIRST + index as u32))
    }

    #[inline]
    pub fn sum(&mut self, id: NodeId) -> Option<[&mut [f32; BLOCK]; 2]> {
        let sum = self.sums.get_mut(id.0.checked_sub(FIRST)? as usize)?;
        Some(sum.each_mut().map(|side| &mut side.0))
    }

    pub fn drain(&mut self, mut give: impl FnMut(Ways, &[Buffer; 2])) {
        for (ways, sum) in self
            .ways
            .iter()
            .zip(&mut *self.sums)
            .take(std::mem::take(&mut self.used))
        {
            give(*ways, sum);
            *sum = Default::default();
        }
    }
}
