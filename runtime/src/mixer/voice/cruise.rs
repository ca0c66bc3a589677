//! The short path, for a voice with no fade, filter or send at work. Runs on the audio thread.

use super::Voice;
use crate::mixer::bench::Bench;
use crate::mixer::buses::Buses;
use crate::mixer::convoy::Convoy;
use crate::mixer::simd::{ONE, Slope};
use crate::mixer::{BLOCK, Samples};

impl Voice {
    /// Whether [`Self::cruise`] can mix its next block, as it can most blocks of most voices.
    #[inline]
    pub fn can_cruise(&self, bench: &Bench) -> bool {
        let is_dry = self.send.is_at([0.0]) || !bench.is_sending && self.was_sending == Some(false);
        self.is_plain && is_dry && self.feed.clear_clip().is_some()
    }

    /// [`Self::mix`] for a whole block, with all that cannot happen left out. `next` is the voice
    /// that is mixed after it.
    #[inline]
    pub fn cruise<'a>(
        &'a mut self,
        next: Option<&Self>,
        bench: &mut Bench,
        buses: &mut Buses,
        convoy: &mut Convoy<'a>,
    ) {
        let (walk, is_still) = (self.walk(BLOCK), self.gains.is_still());
        let [from, to] = self.gains.advance(BLOCK);
        self.send.finish();
        self.was_sending = Some(bench.is_sending);
        let channels = 0..1 + usize::from(self.is_stereo);

        if walk.is_plain() && is_still {
            let frame = self.feed.frame() as usize;
            self.feed.position += BLOCK as u64 * ONE;
            let Samples::Clip(clip, _) = &self.feed.samples else {
                return;
            };
            for channel in channels {
                if let Some(samples) = clip.planes[channel][frame..].first_chunk() {
                    convoy.join(
                        (samples, [to[2 * channel], to[2 * channel + 1]]),
                        self.bus,
                        buses,
                    );
                }
            }
            return;
        }

        let [left, right, _] = &mut buses.input(self.bus).0;
        for channel in channels {
            let slope = |at: usize| Slope::between(from[at], to[at], BLOCK);
            let gains = [slope(2 * channel), slope(2 * channel + 1)];
            match bench.resampler.course(&self.feed, channel, walk) {
                Some(mut course) if !walk.is_plain() => {
                    let upcoming = next.and_then(|next| next.feed.upcoming());
                    course.upcoming = upcoming.unwrap_or(course.upcoming);
                    bench.simd.follow_and_pan(course, gains, [left, right]);
                }
                _ => {
                    let samples = &mut bench.channels.0[0];
                    bench.resampler.fill(&mut self.feed, channel, walk, samples);
                    bench.simd.pan(samples, gains, [left, right]);
                }
            }
        }
        self.feed.move_to(walk.after(BLOCK));
    }
}
