//! Filtered voices wait here until there are eight channels to filter side by side. Those that have
//! no wall in the way wait apart, since they need only the low-pass.

use super::Scratch;
use super::feed::Feed;
use crate::dsp::VoiceFilter;
use crate::dsp::simd::{FilterState, LANES, Tuning};
use crate::mixer::graph::Graph;

/// Their samples are in the scratch's lanes.
#[derive(Default)]
pub(super) struct FilterBank<'a> {
    waiting: [[Option<(&'a mut FilterState, Feed)>; LANES]; 2],
    lens: [usize; 2],
}

impl<'a> FilterBank<'a> {
    /// The group and the lane where the samples of the next channel with these tunings go.
    #[inline]
    pub fn free_lane(&self, tunings: &[Tuning; 2]) -> (usize, usize) {
        let group = usize::from(tunings.iter().any(|&[.., pole]| pole != 0.0));
        (group, self.lens[group])
    }

    #[inline]
    pub fn push(
        &mut self,
        (tunings, state): (&[Tuning; 2], &'a mut FilterState),
        feed: Feed,
        scratch: &mut Scratch,
        graph: &mut Graph,
    ) {
        let (group, lane) = self.free_lane(tunings);
        scratch.lanes[group].set(lane, tunings, *state);
        self.waiting[group][lane] = Some((state, feed));
        self.lens[group] += 1;
        if self.lens[group] == LANES {
            self.flush_group(group, scratch, graph);
        }
    }

    pub fn flush(&mut self, scratch: &mut Scratch, graph: &mut Graph) {
        (0..2).for_each(|group| self.flush_group(group, scratch, graph));
    }

    fn flush_group(&mut self, group: usize, scratch: &mut Scratch, graph: &mut Graph) {
        let (len, lanes) = (
            std::mem::take(&mut self.lens[group]),
            &mut scratch.lanes[group],
        );
        if len == 0 {
            return;
        }
        // Filtered again and again, what an idle lane holds would decay into denormals.
        (len..LANES).for_each(|lane| lanes.set(lane, &Default::default(), Default::default()));
        scratch.simd.filter(lanes);
        for (lane, (state, feed)) in self.waiting[group][..len].iter_mut().flatten().enumerate() {
            **state = VoiceFilter::kept(lanes.state(lane));
            feed.add(scratch.simd, lanes.output(lane), graph);
        }
    }
}
