//! The tools and the scratch space that voices share. Runs on the audio thread.

use super::Planar;
use super::resampler::Resampler;
use super::simd::Simd;
use crate::units::{Rate, Seconds};

/// About a frame of a game, so that a value that is set each frame moves without stairs.
const RAMP: Seconds = Seconds(0.016);

pub(super) struct Bench {
    pub rate: Rate,
    pub ramp_frames: usize,
    pub simd: Simd,
    pub resampler: Resampler,
    pub channels: Box<Planar<2>>,
    /// Whether the room takes sends.
    pub is_sending: bool,
}

impl Bench {
    pub fn new(rate: Rate) -> Self {
        let simd = Simd::detect();
        Self {
            rate,
            ramp_frames: RAMP.frames(rate) as usize,
            simd,
            resampler: Resampler::new(simd),
            channels: Box::default(),
            is_sending: false,
        }
    }
}
