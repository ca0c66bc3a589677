//! What the kernels need of a processor.

use super::SplineRun;
use crate::dsp::{BLOCK, Spline};

/// Arithmetic on eight floats at a time. A value proves that the processor can do it.
///
/// Kernels and these methods are `#[inline(always)]`, and so are the closures in them: only inside
/// the function that enables a processor's features do the intrinsics become instructions.
pub(crate) trait Vectors: Copy {
    type Floats: Copy;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, from: &[f32; 8]) -> Self::Floats;
    fn store(self, values: Self::Floats, to: &mut [f32; 8]);
    fn load_whole(self, from: &[i16; 8]) -> Self::Floats;
    /// Rounds to the nearest, within the type's range.
    fn store_whole(self, values: Self::Floats, to: &mut [i16; 8]);

    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a × b + c`
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;

    /// The larger of `peaks`, which are not negative, and the magnitudes of `samples`.
    fn louder(self, peaks: Self::Floats, samples: Self::Floats) -> Self::Floats;

    fn load_halves(self, low: &[f32; 4], high: &[f32; 4]) -> Self::Floats;
    fn store_halves(self, values: Self::Floats, low: &mut [f32; 4], high: &mut [f32; 4]);
    /// Swaps the rows and columns of the four low halves, and of the four high ones.
    fn transpose_halves(self, rows: [Self::Floats; 4]) -> [Self::Floats; 4];

    /// Asks for memory that will be wanted soon. Any address will do.
    #[inline(always)]
    fn prefetch(self, _address: usize) {}

    /// Hands over a run's frames, not yet times its scale, eight at a time and each eight with its number.
    #[inline(always)]
    fn follow(self, run: &SplineRun, take: impl FnMut(usize, Self::Floats)) {
        match run.spline {
            Spline::Dense => self.follow_with::<4>(run, take),
            Spline::Sparse => self.follow_with::<6>(run, take),
        }
    }

    /// `TAPS` are those of the run's spline.
    fn follow_with<const TAPS: usize>(self, run: &SplineRun, take: impl FnMut(usize, Self::Floats));
}

/// How a clip keeps its samples.
pub(crate) trait Sample: Copy + 'static {
    const SILENCE: &[Self; BLOCK];

    fn load<V: Vectors>(vectors: V, from: &[Self; 8]) -> V::Floats;
}

impl Sample for f32 {
    const SILENCE: &[Self; BLOCK] = &[0.0; _];

    #[inline(always)]
    fn load<V: Vectors>(vectors: V, from: &[Self; 8]) -> V::Floats {
        vectors.load(from)
    }
}

impl Sample for i16 {
    const SILENCE: &[Self; BLOCK] = &[0; _];

    #[inline(always)]
    fn load<V: Vectors>(vectors: V, from: &[Self; 8]) -> V::Floats {
        vectors.load_whole(from)
    }
}
