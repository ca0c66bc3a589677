//! Filtered voices wait here until there are eight channels to filter side by side.

use super::Scratch;
use super::feed::Feed;
use crate::dsp::VoiceFilter;
use crate::dsp::simd::{FilterState, LANES, Tuning};
use crate::mixer::graph::Graph;

/// Their samples are in the scratch's lanes.
#[derive(Default)]
pub(super) struct FilterBank<'a> {
    waiting: [Option<(&'a mut FilterState, Feed)>; LANES],
    len: usize,
}

impl<'a> FilterBank<'a> {
    /// Where the next channel's samples go.
    pub fn free_lane(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(
        &mut self,
        (tunings, state): (&[Tuning; 2], &'a mut FilterState),
        feed: Feed,
        scratch: &mut Scratch,
        graph: &mut Graph,
    ) {
        scratch.lanes.set(self.len, tunings, *state);
        self.waiting[self.len] = Some((state, feed));
        self.len += 1;
        if self.len == LANES {
            self.flush(scratch, graph);
        }
    }

    pub fn flush(&mut self, Scratch { simd, lanes, .. }: &mut Scratch, graph: &mut Graph) {
        let len = std::mem::take(&mut self.len);
        if len == 0 {
            return;
        }
        // Filtered again and again, what an idle lane holds would decay into denormals.
        (len..LANES).for_each(|lane| lanes.set(lane, &Default::default(), Default::default()));
        simd.filter(lanes);
        for (lane, (state, feed)) in self.waiting[..len].iter_mut().flatten().enumerate() {
            **state = VoiceFilter::kept(lanes.state(lane));
            let samples = [&lanes.occluded[lane].0, &lanes.samples[lane].0];
            feed.add(*simd, samples, graph);
        }
    }
}
