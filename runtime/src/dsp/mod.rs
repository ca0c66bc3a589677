//! Kernels, filters and ramps. They know nothing of games, and once made they never allocate.

mod convolver;
mod delay_line;
mod fader;
pub(crate) mod fast;
mod fdn;
mod fir;
mod glide;
mod kaiser;
mod knots;
mod least_squares;
mod oversampler;
pub(crate) mod prefilter;
mod ramp;
mod response;
pub(crate) mod simd;
mod spline;
mod stored_knots;
mod two_pole;
mod voice_filter;

pub(crate) use convolver::Convolver;
pub(crate) use delay_line::DelayLine;
pub(crate) use fader::{Fade, Fader, Fading};
pub(crate) use fdn::Fdn;
pub(crate) use glide::Glide;
pub(crate) use kaiser::windowed_sinc;
pub(crate) use knots::{KnotMaker, Knots};
#[cfg(feature = "sofa")]
pub(crate) use least_squares::solve;
pub(crate) use oversampler::Oversampler;
pub(crate) use ramp::{Ramp, Slope};
pub(crate) use response::{Response, resample};
pub(crate) use spline::Spline;
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) use stored_knots::design_filters;
pub(crate) use stored_knots::{Level, StoredKnots};
pub(crate) use two_pole::{Pass, TwoPole};
pub(crate) use voice_filter::{Cutoffs, Tunings, VoiceFilter};

/// Frames that are mixed at a time.
pub(crate) const BLOCK: usize = 256;
/// The most channels of an output, and so of a bus.
pub(crate) const MAX_CHANNELS: usize = 8;
/// No sample from outside is taken for more than this.
pub(crate) const LOUDEST_SAMPLE: f32 = 1000.0;

/// One channel's frames, aligned for SIMD.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Buffer<const FRAMES: usize = BLOCK>(pub [f32; FRAMES]);

impl<const FRAMES: usize> Default for Buffer<FRAMES> {
    fn default() -> Self {
        Self([0.0; FRAMES])
    }
}

/// The least unit with which this magnitude fits in 16 bits.
pub(crate) fn unit_for(peak: f32) -> f32 {
    peak.max(1e-20) / f32::from(i16::MAX)
}

/// The largest magnitude, or NaN if there is one.
#[inline(always)]
pub(crate) fn peak(samples: &[f32]) -> f32 {
    // As integers, magnitudes keep their order, and the loop vectorises.
    let larger = |peak: i32, sample: &f32| (sample.abs().to_bits() as i32).max(peak);
    f32::from_bits(samples.iter().fold(0, larger) as u32)
}

/// Keeps a chain of gains from overflowing, and returns the peak. Nothing that can be meant is changed.
#[inline]
pub(crate) fn tame(samples: &mut [f32]) -> f32 {
    const MOST: f32 = 1e9;
    let found = peak(samples);
    if found <= MOST {
        return found;
    }
    for sample in samples {
        *sample = if sample.is_nan() {
            0.0
        } else {
            sample.clamp(-MOST, MOST)
        };
    }
    MOST
}

/// Zero in place of what would go on to decay into denormals.
#[inline(always)]
pub(crate) fn flush(sample: f32) -> f32 {
    if sample.abs() < 1e-20 { 0.0 } else { sample }
}
