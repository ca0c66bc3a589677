//! How one channel of a voice is added to the graph during one block.

use std::ops::Range;

use super::Inputs;
use super::sends::Lane;
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, MAX_CHANNELS, Slope};
use crate::mixer::graph::{Field, Graph, MARGIN, NodeId, WINDOW};
use crate::spatial::{Aim, weights};

pub(super) struct Feed<'a> {
    /// Of the graph's window, up to the end of a block.
    pub span: Range<usize>,
    /// To each of the output's channels, at the span's start and at its end.
    pub gains: [[f32; MAX_CHANNELS]; 2],
    /// The same through the head.
    pub aims: Option<[Aim; 2]>,
    /// The fades, by which those are multiplied.
    pub levels: [f32; 2],
    pub send: [f32; 2],
    /// If these differ, it crosses over from the first to the second.
    pub inputs: [Inputs; 2],
    pub sends: &'a [Lane],
}

impl Feed<'_> {
    /// Takes whole blocks, of which the last frames count.
    #[inline]
    pub fn add(&self, simd: Simd, blocks: [&[f32; BLOCK]; 2], graph: &mut Graph) {
        let [direct, sent] = blocks.map(|block| &block[BLOCK - self.span.len()..]);
        match self.inputs {
            [old, new] if old == new && self.add_whole(new, simd, blocks, graph) => {}
            [old, new] if old == new => self.add_to(new, simd, [direct, sent], graph),
            _ => self.cross_over(simd, [direct, sent], graph),
        }
        for lane in self.sends {
            let levels = [0, 1].map(|end| self.levels[end] * lane.span[end]);
            self.pan(direct, levels, lane.to, simd, graph);
        }
    }

    /// A whole block that is sent, and panned into two channels, takes one pass. Returns whether it is one.
    #[inline(always)]
    fn add_whole(
        &self,
        inputs: Inputs,
        simd: Simd,
        blocks: [&[f32; BLOCK]; 2],
        graph: &mut Graph,
    ) -> bool {
        if self.send == [0.0; 2] || self.span != (BLOCK..WINDOW) || self.aims.is_some() {
            return false;
        }
        let Some([[left, right], [send]]) = graph.inputs([inputs.bus, inputs.send], &self.span)
        else {
            return false;
        };
        let ([from, to], [before, after]) = (&self.gains, self.levels);
        let side = |side: usize| Slope::between(from[side] * before, to[side] * after, BLOCK);
        let gains = [
            side(0),
            side(1),
            Slope::between(self.send[0], self.send[1], BLOCK),
        ];
        simd.pan_and_send(
            blocks,
            gains,
            [
                &mut left.0[BLOCK..],
                &mut right.0[BLOCK..],
                &mut send.0[BLOCK..],
            ],
        );
        true
    }

    #[cold]
    fn cross_over(&self, simd: Simd, samples: [&[f32]; 2], graph: &mut Graph) {
        let frames = self.span.len();
        for (inputs, [from, to]) in self.inputs.into_iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
            let mut shares = [[0.0; BLOCK]; 2];
            for (samples, share) in samples.iter().zip(&mut shares) {
                simd.add(samples, Slope::between(from, to, frames), share);
            }
            self.add_to(
                inputs,
                simd,
                shares.each_ref().map(|share| &share[..frames]),
                graph,
            );
        }
    }

    #[inline(always)]
    fn add_to(&self, inputs: Inputs, simd: Simd, [direct, sent]: [&[f32]; 2], graph: &mut Graph) {
        if self.send != [0.0; 2]
            && let [sum, ..] = graph.input(inputs.send, &self.span)
        {
            simd.add(
                sent,
                self.slope(self.send[0], self.send[1]),
                &mut sum.0[self.span.clone()],
            );
        }
        self.pan(direct, self.levels, inputs.bus, simd, graph);
    }

    #[inline(always)]
    fn pan(
        &self,
        samples: &[f32],
        [before, after]: [f32; 2],
        bus: NodeId,
        simd: Simd,
        graph: &mut Graph,
    ) {
        if let Some(aims) = self.aims
            && let Some(field) = graph.field(bus, &self.span)
        {
            self.encode(samples, aims, [before, after], simd, field);
        }
        let (span, [from, to]) = (|| self.span.clone(), &self.gains);
        let gain = |channel: usize| self.slope(from[channel] * before, to[channel] * after);
        let (pairs, _) = graph.input(bus, &self.span).as_chunks_mut();
        for (pair, [left, right]) in pairs.iter_mut().enumerate() {
            let gains = [gain(2 * pair), gain(2 * pair + 1)];
            if !gains.iter().all(Slope::is_silent) {
                simd.pan(samples, gains, [&mut left.0[span()], &mut right.0[span()]]);
            }
        }
    }

    #[inline(never)]
    fn encode(
        &self,
        samples: &[f32],
        aims: [Aim; 2],
        levels: [f32; 2],
        simd: Simd,
        field: &mut Field,
    ) {
        let [from, to] = aims.map(weights);
        let gain = |at: usize| self.slope(from[at] * levels[0], to[at] * levels[1]);
        let first = MARGIN + self.span.start % BLOCK;
        let (pairs, rest) = field.as_chunks_mut();
        for (pair, [a, b]) in pairs.iter_mut().enumerate() {
            simd.pan(
                samples,
                [gain(2 * pair), gain(2 * pair + 1)],
                [&mut a.0[first..], &mut b.0[first..]],
            );
        }
        simd.add(samples, gain(2 * pairs.len()), &mut rest[0].0[first..]);
    }

    #[inline(always)]
    fn slope(&self, start: f32, end: f32) -> Slope {
        Slope {
            start,
            step: (end - start) * (1.0 / self.span.len() as f32),
        }
    }
}
