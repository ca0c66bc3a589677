//! A block's way along a spline, checked once so that the kernels need not.

use super::{FRACTION_BITS, ONE, ReadHead};
use crate::dsp::BLOCK;
use crate::dsp::Spline;
use crate::dsp::weights::{PHASE_BITS, WHOLE, Weights};

/// Each of the first [`BLOCK`] positions of `head` has eight knots from its whole part on, of which
/// four count.
#[derive(Clone, Copy)]
pub(crate) struct SplineRun<'a> {
    pub(super) knots: &'a [i16],
    pub(super) weights: &'a Weights,
    pub(super) head: ReadHead,
    /// From a sum of weighted knots to a sample.
    pub(super) scale: f32,
    /// Knots that will be wanted next. A clip is seldom in the cache, so they are asked for now.
    pub upcoming: *const i16,
}

/// From a position's fraction to its phase.
pub(super) const PHASE_SHIFT: u32 = FRACTION_BITS - PHASE_BITS;

impl<'a> SplineRun<'a> {
    /// `head` is in the clip's frames. None if it leaves the spline.
    #[inline]
    pub fn new(spline: &'a Spline, weights: &'a Weights, head: ReadHead) -> Option<Self> {
        let position = head.position + head.position / 2;
        let knots = spline
            .knots
            .get(((position / ONE) as usize).wrapping_sub(1)..)?;
        let head = ReadHead {
            position: position % ONE,
            step: head.step + head.step / 2,
            acceleration: head.acceleration + head.acceleration / 2,
        };
        // A step that fell below zero has wrapped to a huge one.
        let is_sane = head.acceleration.unsigned_abs() < ONE && head.fastest(BLOCK) < 64 * ONE;
        (is_sane && (head.after(BLOCK) / ONE) as usize + 8 <= knots.len()).then_some(Self {
            knots,
            weights,
            head,
            scale: spline.unit / WHOLE,
            upcoming: knots
                .as_ptr()
                .wrapping_add((head.after(BLOCK) / ONE) as usize),
        })
    }

    /// The next frame's knots and their weights.
    #[inline(always)]
    pub(super) fn next(&mut self) -> (&'a [i16; 4], &'a [i16; 4]) {
        let phase = self.head.position as u32 >> PHASE_SHIFT;
        let knots = self.knots[self.head.next().0..].first_chunk();
        (knots.unwrap_or(&[0; 4]), &self.weights.0[phase as usize])
    }
}
