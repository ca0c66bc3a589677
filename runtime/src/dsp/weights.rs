//! The weights with which four knots of a spline give a point between the middle two. Built once,
//! before the audio thread needs them.

use std::sync::LazyLock;

use crate::dsp::Spline;

/// The nearest of these phases is off by so little that a tone of 10 kHz keeps 70 dB, and the
/// table takes a quarter of a first-level cache.
pub(crate) const PHASE_BITS: u32 = 10;
/// The weight of 1.
pub(crate) const WHOLE: f32 = 32_768.0;

/// With one row more, for loads that are two rows wide.
#[repr(C, align(64))]
pub(crate) struct Weights(pub [[i16; 4]; (1 << PHASE_BITS) + 1]);

impl Weights {
    pub fn get() -> &'static Self {
        static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
            Weights(std::array::from_fn(|phase| {
                let x = ((phase % (1 << PHASE_BITS)) as f64 + 0.5) / f64::from(1 << PHASE_BITS);
                let [a, b, _, d] =
                    Spline::shares(x).map(|share| (share * f64::from(WHOLE)).round() as i32);
                // Weights that add up exactly leave no noise on low tones.
                [a, b, WHOLE as i32 - a - b - d, d].map(|weight| weight as i16)
            }))
        });
        &WEIGHTS
    }
}
