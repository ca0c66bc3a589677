//! Filtered voices wait here until there are eight channels to filter side by side. They wait in
//! groups, by the filters that they need: the low-pass alone, the walls' too, or the high-pass too.

use super::Scratch;
use super::feed::Feed;
use crate::dsp::simd::{FilterState, LANES};
use crate::dsp::{Tunings, VoiceFilter};
use crate::mixer::graph::Graph;

pub(super) const GROUPS: usize = 3;
const HIGH: usize = 2;

/// Their samples are in the scratch's lanes.
#[derive(Default)]
pub(super) struct FilterBank<'a> {
    waiting: [[Option<(&'a mut FilterState, Feed<'a>)>; LANES]; GROUPS],
    lens: [usize; GROUPS],
}

impl<'a> FilterBank<'a> {
    /// The group and the lane where the samples of the next channel with these tunings go.
    #[inline]
    pub fn free_lane(&self, tunings: &Tunings) -> (usize, usize) {
        let group = match tunings.high {
            Some(_) => HIGH,
            None => usize::from(tunings.low.iter().any(|&[.., pole]| pole != 0.0)),
        };
        (group, self.lens[group])
    }

    #[inline]
    pub fn push(
        &mut self,
        (tunings, state): (&Tunings, &'a mut FilterState),
        feed: Feed<'a>,
        scratch: &mut Scratch,
        graph: &mut Graph,
    ) {
        let (group, lane) = self.free_lane(tunings);
        let [low @ .., first, second] = *state;
        scratch.lanes[group].set(lane, &tunings.low, low);
        if let Some(high) = &tunings.high {
            scratch.lanes[group].set_high(lane, high, [first, second]);
        }
        self.waiting[group][lane] = Some((state, feed));
        self.lens[group] += 1;
        if self.lens[group] == LANES {
            self.flush_group(group, scratch, graph);
        }
    }

    pub fn flush(&mut self, scratch: &mut Scratch, graph: &mut Graph) {
        (0..GROUPS).for_each(|group| self.flush_group(group, scratch, graph));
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
        if group == HIGH {
            (len..LANES).for_each(|lane| lanes.set_high(lane, &Default::default(), [0.0; 2]));
            scratch.simd.highpass(lanes);
        }
        scratch.simd.filter(lanes);
        for (lane, (state, feed)) in self.waiting[group][..len].iter_mut().flatten().enumerate() {
            state[..3].copy_from_slice(&VoiceFilter::kept(lanes.state(lane)));
            if group == HIGH {
                state[3..].copy_from_slice(&VoiceFilter::kept(lanes.high_state(lane)));
            }
            feed.add(scratch.simd, lanes.output(lane), graph);
        }
    }
}
