//! How one channel of a voice is added to the graph during one block.

use std::ops::Range;

use super::Inputs;
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, MAX_CHANNELS, Slope};
use crate::mixer::graph::{Graph, NodeId};

pub(super) struct Feed {
    /// Of the graph's window, up to the end of a block.
    pub span: Range<usize>,
    /// To each of the output's channels, at the span's start and at its end.
    pub gains: [[f32; MAX_CHANNELS]; 2],
    pub send: [f32; 2],
    /// If these differ, it crosses over from the first to the second.
    pub inputs: [Inputs; 2],
}

impl Feed {
    /// Takes whole blocks, of which the last frames count.
    #[inline]
    pub fn add(&self, simd: Simd, [direct, sent]: [&[f32; BLOCK]; 2], graph: &mut Graph) {
        let (first, [old, new]) = (BLOCK - self.span.len(), self.inputs);
        if self.send != [0.0; 2] {
            let gains = [&self.send[..1], &self.send[1..]];
            self.add_to(simd, &sent[first..], gains, [old.send, new.send], graph);
        }
        let gains = [&self.gains[0][..], &self.gains[1]];
        self.add_to(simd, &direct[first..], gains, [old.bus, new.bus], graph);
    }

    #[inline]
    fn add_to(
        &self,
        simd: Simd,
        samples: &[f32],
        gains: [&[f32]; 2],
        [old, new]: [NodeId; 2],
        graph: &mut Graph,
    ) {
        if old == new {
            return self.add_to_one(simd, samples, gains, new, graph);
        }
        for (node, from, to) in [(old, 1.0, 0.0), (new, 0.0, 1.0)] {
            let share = &mut [0.0; BLOCK][..samples.len()];
            simd.add(samples, Slope::between(from, to, samples.len()), share);
            self.add_to_one(simd, share, gains, node, graph);
        }
    }

    #[inline]
    fn add_to_one(
        &self,
        simd: Simd,
        samples: &[f32],
        [from, to]: [&[f32]; 2],
        node: NodeId,
        graph: &mut Graph,
    ) {
        let slope = |channel: usize| Slope::between(from[channel], to[channel], samples.len());
        let (span, pairs) = (|| self.span.clone(), (0..from.len()).step_by(2));
        for (first, pair) in pairs.zip(graph.input(node, &self.span).chunks_mut(2)) {
            match pair {
                [left, right] if first + 1 < from.len() => simd.pan(
                    samples,
                    [slope(first), slope(first + 1)],
                    [&mut left.0[span()], &mut right.0[span()]],
                ),
                [only, ..] => simd.add(samples, slope(first), &mut only.0[span()]),
                [] => {}
            }
        }
    }
}
