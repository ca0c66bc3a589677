//! The fast path: a whole block of a clip into two channels, with no fade, filter or send at work.

use super::batch::Batches;
use super::reader::Channel;
use super::{MixerVoice, Scratch};
use crate::assets::media::Samples;

use crate::dsp::{BLOCK, Ramp, Slope};
use crate::mixer::graph::Graph;

impl MixerVoice {
    /// Whether [`Self::mix_fast`] can mix its next block.
    #[inline]
    pub(super) fn has_fast_path(&self, scratch: &Scratch) -> bool {
        let is_dry =
            self.send.is_at([0.0]) || !scratch.is_sending && self.was_sending == Some(false);
        self.is_plain && is_dry && self.reader.is_clear(self.reader.frame() + BLOCK as u64, 0)
    }

    /// [`Self::mix`], with all that cannot happen left out.
    #[inline]
    pub(super) fn mix_fast<'a>(
        &'a mut self,
        scratch: &mut Scratch,
        graph: &mut Graph,
        (floats, wholes): &mut Batches<'a>,
    ) {
        let (head, bus) = (self.read_head(BLOCK, self.drift), self.inputs.bus);
        self.send.finish();
        self.was_sending = Some(scratch.is_sending);

        if head.is_plain() && self.gains.iter().all(Ramp::is_still) {
            let frame = self.reader.frame() as usize;
            self.reader.advance(head, BLOCK);
            for (channel, gains) in (0..1 + usize::from(self.is_stereo)).zip(&self.gains) {
                let [left, right, ..] = gains.value();
                match self.reader.samples() {
                    Some(Samples::Float(planes)) => {
                        floats.push((&planes[channel], frame), [left, right], bus, graph)
                    }
                    Some(Samples::Whole(planes, unit)) => {
                        let gains = [left * unit, right * unit];
                        wholes.push((&planes[channel], frame), gains, bus, graph)
                    }
                    None => {}
                }
            }
            return;
        }

        let ((channels, share), last) = (self.channels(), self.reader.tune(head, BLOCK));
        if let Some([left, right]) = graph.stereo_input(bus) {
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
}
