//! A block's way along a spline, checked once so that the kernels need not.

use super::{FRACTION_BITS, ONE, Walk};
use crate::assets::media::Spline;
use crate::mixer::BLOCK;
use crate::mixer::weights::{PHASE_BITS, WHOLE, Weights};

/// Each of the first [`BLOCK`] positions of `walk` has eight knots from its whole part on, of which
/// four count.
#[derive(Clone, Copy)]
pub(in crate::mixer) struct Course<'a> {
    pub(super) knots: &'a [i16],
    pub(super) weights: &'a Weights,
    pub(super) walk: Walk,
    /// From a sum of weighted knots to a sample.
    pub(super) scale: f32,
    /// Knots that will be wanted next. A clip is seldom in the cache, so they are asked for now.
    pub upcoming: *const i16,
}

/// From a position's fraction to its phase.
pub(super) const PHASE_SHIFT: u32 = FRACTION_BITS - PHASE_BITS;

impl<'a> Course<'a> {
    /// `walk` is in the clip's frames. None if it leaves the spline.
    #[inline]
    pub fn new(spline: &'a Spline, weights: &'a Weights, walk: Walk) -> Option<Self> {
        let position = walk.position + walk.position / 2;
        let knots = spline
            .knots
            .get(((position / ONE) as usize).wrapping_sub(1)..)?;
        let walk = Walk {
            position: position % ONE,
            step: walk.step + walk.step / 2,
            acceleration: walk.acceleration + walk.acceleration / 2,
        };
        // A step that fell below zero has wrapped to a huge one.
        let is_sane = walk.acceleration.unsigned_abs() < ONE && walk.fastest(BLOCK) < 64 * ONE;
        (is_sane && (walk.after(BLOCK) / ONE) as usize + 8 <= knots.len()).then_some(Self {
            knots,
            weights,
            walk,
            scale: spline.unit / WHOLE,
            upcoming: knots
                .as_ptr()
                .wrapping_add((walk.after(BLOCK) / ONE) as usize),
        })
    }

    /// The next frame's knots and their weights.
    #[inline(always)]
    pub(super) fn next(&mut self) -> (&'a [i16; 4], &'a [i16; 4]) {
        let phase = self.walk.position as u32 >> PHASE_SHIFT;
        let knots = self.knots[self.walk.next().0..].first_chunk();
        (knots.unwrap_or(&[0; 4]), &self.weights.0[phase as usize])
    }
}
