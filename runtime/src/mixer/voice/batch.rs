//! Voices that need only a gain for each side are added to their bus four at a time: most of the
//! cost of adding one is in reading and writing the bus.

use crate::dsp::BLOCK;
use crate::dsp::simd::{BATCH, BatchEntry, Sample, Simd};
use crate::mixer::graph::{Graph, NodeId};

pub(super) struct Batch<'a, S> {
    simd: Simd,
    bus: NodeId,
    entries: [BatchEntry<'a, S>; BATCH],
    len: usize,
}

impl<'a, S: Sample> Batch<'a, S> {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            bus: NodeId::default(),
            entries: [(S::SILENCE, [0.0; 2]); BATCH],
            len: 0,
        }
    }

    /// Takes the block from `frame` on, if the channel has one.
    #[inline]
    pub fn push(
        &mut self,
        (channel, frame): (&'a [S], usize),
        gains: [f32; 2],
        bus: NodeId,
        graph: &mut Graph,
    ) {
        let Some(samples) = channel.get(frame..).and_then(<[S]>::first_chunk::<BLOCK>) else {
            return;
        };
        if self.len == BATCH || bus != self.bus {
            self.flush(graph);
        }
        (self.bus, self.entries[self.len]) = (bus, (samples, gains));
        self.len += 1;
    }

    pub fn flush(&mut self, graph: &mut Graph) {
        if self.len > 0 {
            self.entries[std::mem::take(&mut self.len)..].fill((S::SILENCE, [0.0; 2]));
            if let Some(sides) = graph.stereo_input(self.bus) {
                self.simd.add_batch(&self.entries, sides);
            }
        }
    }
}

/// One for each way in which clips keep their samples.
pub(super) type Batches<'a> = (Batch<'a, f32>, Batch<'a, i16>);
