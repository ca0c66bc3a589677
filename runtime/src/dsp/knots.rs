//! Makes a spline's knots from frames, for one block as it plays.

use super::fir::Fir;
use super::prefilter::{MAX_REACH, MAX_STEP, Prefilter};
use super::simd::Simd;
use super::{BLOCK, Spline, unit_for};

/// Some of one channel's knots.
#[derive(Clone, Copy)]
pub(crate) struct Knots<'a> {
    pub spline: Spline,
    pub values: &'a [i16],
    /// What a value of 1 stands for.
    pub unit: f32,
}

/// Room for the steps on the way from frames to knots.
pub(crate) struct KnotMaker {
    simd: Simd,
    buffers: [Box<[f32]>; 3],
}

impl KnotMaker {
    /// The most frames that the knots of a block are made from.
    pub const MOST_FRAMES: usize = BLOCK * MAX_STEP as usize + 4 * MAX_REACH;

    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            buffers: [(); 3].map(|()| vec![0.0; Self::MOST_FRAMES].into()),
        }
    }

    /// How many frames [`Self::make`] reads for so many knots.
    pub fn frames_for(prefilter: Prefilter, knots: usize) -> usize {
        match prefilter.dense {
            Some(filters) => filters[0].frames_for(knots.div_ceil(3)),
            None => Self::frames_before(prefilter, prefilter.halvings.0, knots),
        }
    }

    /// How many frames there must be, with so many halvings still to come.
    fn frames_before(prefilter: Prefilter, halvings: u32, knots: usize) -> usize {
        let last = prefilter.last.frames_for(knots);
        (0..halvings).fold(last, |count, _| prefilter.halvings.1.frames_for(count))
    }

    /// Fills `knots` for a sparse spline, and returns their unit. The first lies
    /// [`Prefilter::knot_reach`] into `frames`.
    pub fn make(&mut self, prefilter: Prefilter, frames: &[f32], knots: &mut [i16]) -> f32 {
        let (simd, count) = (self.simd, knots.len());
        let exact = match prefilter.dense {
            Some(filters) => self.make_dense(filters, frames, count),
            None => self.make_sparse(prefilter, frames, count),
        };
        let unit = unit_for(simd.peak(exact));
        simd.narrow(exact, unit, knots);
        unit
    }

    fn make_dense(&mut self, filters: &[Fir; 3], frames: &[f32], count: usize) -> &[f32] {
        let ([all, next, spare], turns) = (&mut self.buffers, count.div_ceil(3));
        for (turn, filter) in filters.iter().enumerate() {
            filter.apply(self.simd, frames, turns, [next, spare]);
            let threes = all.as_chunks_mut::<3>().0.iter_mut();
            (threes.zip(&next[..turns])).for_each(|(three, knot)| three[turn] = *knot);
        }
        &all[..count]
    }

    fn make_sparse(&mut self, prefilter: Prefilter, frames: &[f32], knots: usize) -> &[f32] {
        let [done, next, spare] = &mut self.buffers;
        let ((halvings, halving), simd) = (prefilter.halvings, self.simd);
        for left in (0..halvings).rev() {
            let input = if left + 1 == halvings {
                frames
            } else {
                &**done
            };
            let count = Self::frames_before(prefilter, left, knots);
            halving.apply(simd, input, count, [next, spare]);
            std::mem::swap(done, next);
        }
        let input = if halvings == 0 { frames } else { &**done };
        (prefilter.last).apply(simd, input, knots, [next, spare]);
        &next[..knots]
    }
}
