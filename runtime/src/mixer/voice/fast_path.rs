//! The fast path: a whole block of a clip into two channels, with no fade, filter or zone at work, and
//! one send at most.

use super::batch::Batches;
use super::reader::Channel;
use super::{MixerVoice, Scratch};
use crate::assets::media::Samples;

use super::sends::Sends;
use crate::dsp::prefilter::Prefilter;
use crate::dsp::simd::ReadHead;
use crate::dsp::{BLOCK, Ramp, Slope};
use crate::mixer::graph::{Graph, NodeId};

impl MixerVoice {
    /// Whether [`Self::mix_fast`] can mix its next block.
    #[inline]
    pub(super) fn has_fast_path(&self, scratch: &Scratch) -> bool {
        let is_dry =
            self.send.is_at([0.0]) || !scratch.is_sending && self.was_sending == Some(false);
        self.is_plain
            && is_dry
            && self.sends < 2
            && self.reader.is_clear(self.reader.frame() + BLOCK as u64, 0)
    }

    /// [`Self::mix`], with all that cannot happen left out.
    #[inline]
    pub(super) fn mix_fast<'a>(
        &'a mut self,
        sends: &mut Sends,
        scratch: &mut Scratch,
        graph: &mut Graph,
        (floats, wholes): &mut Batches<'a>,
    ) {
        let (head, mut bus) = (self.read_head(BLOCK, self.drift), self.inputs.bus);
        self.send.finish();
        self.was_sending = Some(scratch.is_sending);
        let mut send = self
            .advance_sends(sends, BLOCK)
            .first()
            .map(|lane| (lane.to, lane.span));

        if let Some((to, [before, gain])) = send
            && before == gain
            && let Some(fork) = graph.fork((bus, to, gain))
        {
            (bus, send) = (fork, None);
        }
        if head.is_plain() && send.is_none() && self.gains.iter().all(Ramp::is_still) {
            let frame = self.reader.frame() as usize;
            self.reader.advance(head, BLOCK);
            for (channel, gains) in (0..1 + usize::from(self.is_stereo)).zip(&self.gains) {
                let [left, right, ..] = gains.value();
                match self.reader.samples() {
                    Some(Samples::Float(planes)) => {
                        floats.push((&planes[channel], frame), [left, right], bus, graph)
                    }
                    Some(Samples::Whole(planes, unit)) => wholes.push(
                        (&planes[channel], frame),
                        [left * unit, right * unit],
                        bus,
                        graph,
                    ),
                    None => {}
                }
            }
            return;
        }

        let ((channels, share), last) = (self.channels(), self.reader.tune(head, BLOCK));
        if let Some((to, span)) = send {
            self.mix_and_send(scratch, graph, (head, last), ([bus, to], span));
        } else if let Some([left, right]) = graph.stereo_input(bus) {
            let (resampler, reader) = (&mut scratch.resampler, &mut self.reader);
            for (&channel, gains) in channels.iter().zip(&mut self.gains) {
                let [from, to] = gains.advance(BLOCK);
                let slope =
                    |side: usize| Slope::between(from[side] * share, to[side] * share, BLOCK);
                let gains = [slope(0), slope(1)];
                if head.is_plain() || last.is_some() {
                    let samples = &mut scratch.samples.0;
                    resampler.fill(reader, channel, (head, last), (samples, 0));
                    scratch.simd.pan(samples, gains, [left, right]);
                } else if let Some(run) = resampler.run(reader, channel, (head, BLOCK), false) {
                    scratch.simd.interpolate_and_pan(&run, gains, [left, right]);
                }
            }
        }
        if channels == [Channel::Mean] {
            self.gains[1] = self.gains[0];
        }
        self.reader.advance(head, BLOCK);
    }

    #[inline(never)]
    fn mix_and_send(
        &mut self,
        scratch: &mut Scratch,
        graph: &mut Graph,
        (head, last): (ReadHead, Option<Prefilter>),
        (nodes, span): ([NodeId; 2], [f32; 2]),
    ) {
        let (channels, share) = self.channels();
        let (resampler, reader) = (&mut scratch.resampler, &mut self.reader);
        for (&channel, gains) in channels.iter().zip(&mut self.gains) {
            let [from, to] = gains.advance(BLOCK);
            let slope = |side: usize, [start, end]: [f32; 2]| {
                Slope::between(from[side] * share * start, to[side] * share * end, BLOCK)
            };
            let gains = [
                slope(0, [1.0; 2]),
                slope(1, [1.0; 2]),
                slope(0, span),
                slope(1, span),
            ];
            if !head.is_plain()
                && last.is_none()
                && let Some(sides) = graph.stereo_inputs(nodes)
            {
                if let Some(run) = resampler.run(reader, channel, (head, BLOCK), false) {
                    scratch.simd.interpolate_and_pan_twice(&run, gains, sides);
                }
                continue;
            }
            let samples = &mut scratch.samples.0;
            resampler.fill(reader, channel, (head, last), (samples, 0));
            for (node, &gains) in nodes.into_iter().zip(gains.as_chunks().0) {
                if let Some([left, right]) = graph.stereo_input(node) {
                    scratch.simd.pan(samples, gains, [left, right]);
                }
            }
        }
    }
}
