//! Vectors for any processor: arrays, which the compiler may vectorise.

use std::array::from_fn;

use super::spline_run::LANE_BITS;
use super::{SplineRun, Vectors};
use crate::dsp::Spline;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Vectors for Portable {
    type Floats = [f32; 8];

    #[inline(always)]
    fn splat(self, value: f32) -> [f32; 8] {
        [value; 8]
    }

    #[inline(always)]
    fn load(self, from: &[f32; 8]) -> [f32; 8] {
        *from
    }

    #[inline(always)]
    fn store(self, values: [f32; 8], to: &mut [f32; 8]) {
        *to = values;
    }

    #[inline(always)]
    fn load_whole(self, from: &[i16; 8]) -> [f32; 8] {
        from_fn(|at| from[at].into())
    }

    #[inline(always)]
    fn store_whole(self, values: [f32; 8], to: &mut [i16; 8]) {
        // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits.
        *to = from_fn(|at| (values[at].clamp(-32_768.0, 32_767.0) + 12_582_912.0).to_bits() as i16);
    }

    #[inline(always)]
    fn add(self, a: [f32; 8], b: [f32; 8]) -> [f32; 8] {
        from_fn(|at| a[at] + b[at])
    }

    #[inline(always)]
    fn sub(self, a: [f32; 8], b: [f32; 8]) -> [f32; 8] {
        from_fn(|at| a[at] - b[at])
    }

    #[inline(always)]
    fn mul(self, a: [f32; 8], b: [f32; 8]) -> [f32; 8] {
        from_fn(|at| a[at] * b[at])
    }

    #[inline(always)]
    fn mul_add(self, a: [f32; 8], b: [f32; 8], c: [f32; 8]) -> [f32; 8] {
        from_fn(|at| a[at] * b[at] + c[at])
    }

    #[inline(always)]
    fn louder(self, peaks: [f32; 8], samples: [f32; 8]) -> [f32; 8] {
        from_fn(|at| peaks[at].max(samples[at].abs()))
    }

    #[inline(always)]
    fn load_halves(self, low: &[f32; 4], high: &[f32; 4]) -> [f32; 8] {
        from_fn(|at| [low, high][at / 4][at % 4])
    }

    #[inline(always)]
    fn store_halves(self, values: [f32; 8], low: &mut [f32; 4], high: &mut [f32; 4]) {
        (*low, *high) = (from_fn(|at| values[at]), from_fn(|at| values[4 + at]));
    }

    #[inline(always)]
    fn transpose_halves(self, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
        from_fn(|row| from_fn(|at| rows[at % 4][at / 4 * 4 + row]))
    }

    #[inline(always)]
    fn follow_with<const TAPS: usize>(
        self,
        run: &SplineRun,
        mut take: impl FnMut(usize, [f32; 8]),
    ) {
        let mut lanes: [_; 8] = from_fn(|lane| run.lane(lane as i64));
        for at in 0..run.eights {
            let (mut knots, mut z) = ([[0; 8]; TAPS], [0.0; 8]);
            for (lane, (position, stride)) in lanes.iter_mut().enumerate() {
                let near = &run.knots[(*position >> LANE_BITS) as usize..][..TAPS];
                (0..TAPS).for_each(|tap| knots[tap][lane] = near[tap]);
                let fraction = *position as i32 & ((1 << LANE_BITS) - 1);
                z[lane] = fraction as f32 * (2.0 / (1 << LANE_BITS) as f32) - 1.0;
                (*position, *stride) = (*position + *stride, *stride + run.acceleration);
            }
            let (square, mut sum) = (self.mul(z, z), [0.0; 8]);
            for (tap, terms) in Spline::with(TAPS).shape().iter().enumerate() {
                let [a, b, c, d, e] = terms.map(|term| self.splat(term.into()));
                let even = self.mul_add(self.mul_add(e, square, c), square, a);
                let odd = self.mul(self.mul_add(d, square, b), z);
                sum = self.mul_add(self.load_whole(&knots[tap]), self.add(even, odd), sum);
                let mirrored = self.load_whole(&knots[TAPS - 1 - tap]);
                sum = self.mul_add(mirrored, self.sub(even, odd), sum);
            }
            take(at, sum);
        }
    }
}
