//! The runtime's kernels, and stand-ins for what they import from files that need more of it.

#[path = "../../../runtime/src/dsp/ramp.rs"]
mod ramp;
#[path = "../../../runtime/src/dsp/simd/mod.rs"]
pub mod simd;
#[path = "../../../runtime/src/dsp/spline.rs"]
mod spline;

pub(crate) use ramp::Slope;
pub(crate) use spline::Spline;

pub const BLOCK: usize = 256;

pub struct Buffer(pub [f32; BLOCK]);

impl Default for Buffer {
    fn default() -> Self {
        Self([0.0; BLOCK])
    }
}

#[derive(Clone, Copy)]
pub struct Knots<'a> {
    pub spline: Spline,
    pub values: &'a [i16],
    pub unit: f32,
}

pub fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}
