//! Voices that need only a gain for each side are added to their bus four at a time: most of the
//! cost of adding one is in reading and writing the bus.

use crate::dsp::BLOCK;
use crate::dsp::simd::{BATCH, BatchEntry, Simd};
use crate::mixer::graph::{Graph, NodeId};

const SILENCE: BatchEntry = (&[0.0; BLOCK], [0.0; 2]);

pub(super) struct Batch<'a> {
    simd: Simd,
    bus: NodeId,
    entries: [BatchEntry<'a>; BATCH],
    len: usize,
}

impl<'a> Batch<'a> {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            bus: NodeId::default(),
            entries: [SILENCE; BATCH],
            len: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, entry: BatchEntry<'a>, bus: NodeId, graph: &mut Graph) {
        if self.len == BATCH || bus != self.bus {
            self.flush(graph);
        }
        (self.bus, self.entries[self.len]) = (bus, entry);
        self.len += 1;
    }

    pub fn flush(&mut self, graph: &mut Graph) {
        if self.len > 0 {
            self.entries[std::mem::take(&mut self.len)..].fill(SILENCE);
            if let Some(sides) = graph.stereo_input(self.bus) {
                self.simd.add_batch(&self.entries, sides);
            }
        }
    }
}
