//! The fast path: a whole block of a clip into two channels, with no fade, filter or send at work.

use super::batch::Batch;
use super::{MixerVoice, Scratch};
use crate::dsp::simd::ONE;
use crate::dsp::{BLOCK, MAX_CHANNELS, Slope};
use crate::mixer::graph::Graph;

impl MixerVoice {
    /// Whether [`Self::mix_fast`] can mix its next block, as it can most blocks of most voices.
    #[inline]
    pub(super) fn has_fast_path(&self, scratch: &Scratch) -> bool {
        let is_dry =
            self.send.is_at([0.0]) || !scratch.is_sending && self.was_sending == Some(false);
        self.is_plain && is_dry && self.reader.clear_clip().is_some()
    }

    /// [`Self::mix`], with all that cannot happen left out. `next` is the voice that is mixed after it.
    #[inline]
    pub(super) fn mix_fast<'a>(
        &'a mut self,
        next: Option<&Self>,
        scratch: &mut Scratch,
        graph: &mut Graph,
        batch: &mut Batch<'a>,
    ) {
        let head = self.read_head(BLOCK);
        self.send.finish();
        self.was_sending = Some(scratch.is_sending);
        if head.is_plain() && self.gains.is_still() {
            let frame = self.reader.frame() as usize;
            self.reader.position += BLOCK as u64 * ONE;
            let gains = self.gains.target().as_chunks::<MAX_CHANNELS>().0;
            for (plane, gains) in self.reader.planes().iter().zip(gains) {
                if let Some(samples) = plane.get(frame..).and_then(<[f32]>::first_chunk) {
                    batch.push((samples, [gains[0], gains[1]]), self.inputs.bus, graph);
                }
            }
            return;
        }
        let [from, to] = self.gains.advance(BLOCK);
        if let Some([left, right]) = graph.stereo_input(self.inputs.bus) {
            for channel in 0..1 + usize::from(self.is_stereo) {
                let slope = |at: usize| Slope::between(from[at], to[at], BLOCK);
                let gains = [
                    slope(channel * MAX_CHANNELS),
                    slope(channel * MAX_CHANNELS + 1),
                ];
                match scratch.resampler.spline_run(&self.reader, channel, head) {
                    Some(mut run) if !head.is_plain() => {
                        let upcoming = next.and_then(|next| next.reader.upcoming());
                        run.upcoming = upcoming.unwrap_or(run.upcoming);
                        scratch.simd.interpolate_and_pan(run, gains, [left, right]);
                    }
                    _ => {
                        let samples = &mut scratch.channels[0].0;
                        scratch
                            .resampler
                            .fill(&mut self.reader, channel, head, samples);
                        scratch.simd.pan(samples, gains, [left, right]);
                    }
                }
            }
        }
        self.reader.move_to(head.after(BLOCK));
    }
}
