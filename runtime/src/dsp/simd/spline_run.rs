//! A block's way along a spline, checked once so that the kernels need not.

use super::{FRACTION_BITS, ONE, ReadHead};
use crate::dsp::spline::WHOLE;
use crate::dsp::{BLOCK, Knots, Spline};

/// How many knots a kernel may load from a position's first on, of which a few count.
pub(crate) const OVERREAD: usize = 24;
/// The bits of fraction in a kernel's positions. In a lane of 32 bits, the whole part wraps.
pub(super) const LANE_BITS: u32 = 24;

/// Memory that will be wanted next. A clip is seldom in the cache, so it is asked for meanwhile.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "only AVX2 asks for memory")
)]
pub(crate) struct Upcoming {
    pub address: usize,
    /// For each eight frames.
    pub bytes: usize,
}

/// The positions of eight frames, which never fall and are two knots apart at most. Each has
/// [`OVERREAD`] knots from its whole part on.
pub(crate) struct SplineRun<'a> {
    pub(super) spline: Spline,
    pub(super) knots: &'a [i16],
    /// How many of them it passes.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        allow(dead_code, reason = "only AVX2 asks for memory")
    )]
    pub(super) length: usize,
    /// How many times the positions move on.
    pub(super) eights: usize,
    /// A position is the first, plus the second times its lane, plus the third times the sum of the
    /// lanes before it.
    pub(super) positions: [i64; 3],
    /// A position moves on by the first, plus the second times its lane.
    pub(super) strides: [i64; 2],
    /// Added to each stride after each move.
    pub(super) acceleration: i64,
    /// From a sum of weighted knots to a sample.
    pub(super) scale: f32,
    pub upcoming: Upcoming,
}

impl<'a> SplineRun<'a> {
    /// `head` counts knots, from the one at or before its first point. `frames`, a block at most, are rounded up to eights.
    /// None if the head leaves the knots, or its speed is out of range.
    #[inline]
    pub fn new(knots: Knots<'a>, head: ReadHead, frames: usize) -> Option<Self> {
        // All that follows is rounded down, by less than the lowest step makes up for.
        const STEPS: std::ops::RangeInclusive<u64> = ONE >> 18..=2 * ONE;
        let frames = frames.next_multiple_of(8).min(BLOCK);
        let is_sane = head.acceleration.unsigned_abs() < ONE
            && STEPS.contains(&head.step)
            && STEPS.contains(&head.last_step(frames));
        if !is_sane
            || head.position >= ONE
            || (head.after(frames) / ONE) as usize + OVERREAD > knots.values.len()
        {
            return None;
        }
        let short = |long: i64| long >> (FRACTION_BITS - LANE_BITS);
        let (step, acceleration) = (head.step as i64, head.acceleration);
        Some(Self {
            spline: knots.spline,
            knots: knots.values,
            length: (head.after(frames) / ONE) as usize,
            eights: frames / 8,
            positions: [
                short(head.position as i64),
                short(step),
                short(acceleration),
            ],
            strides: [short(8 * step + 28 * acceleration), short(8 * acceleration)],
            acceleration: short(64 * acceleration),
            scale: knots.unit / WHOLE,
            upcoming: Upcoming {
                address: knots.values.as_ptr().addr(),
                bytes: 0,
            },
        })
    }

    /// A lane's first position, and its first stride.
    #[inline(always)]
    pub(super) fn lane(&self, lane: i64) -> (i64, i64) {
        let ([position, step, acceleration], [stride, gain]) = (self.positions, self.strides);
        (
            position + step * lane + acceleration * (lane * (lane - 1) / 2),
            stride + gain * lane,
        )
    }

    /// The same for all lanes, wrapped.
    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    pub(super) fn lanes(&self) -> [[i32; 8]; 2] {
        const SUMS: [i32; 8] = [0, 0, 1, 3, 6, 10, 15, 21];
        let ([position, step, acceleration], [stride, gain]) = (self.positions, self.strides);
        let (mut positions, mut strides) = ([position as i32; 8], [stride as i32; 8]);
        for lane in 0..8 {
            let gained = (step as i32).wrapping_mul(lane as i32);
            let gained = gained.wrapping_add((acceleration as i32).wrapping_mul(SUMS[lane]));
            positions[lane] = positions[lane].wrapping_add(gained);
            strides[lane] = strides[lane].wrapping_add((gain as i32).wrapping_mul(lane as i32));
        }
        [positions, strides]
    }
}
