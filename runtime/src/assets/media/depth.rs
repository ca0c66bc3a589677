//! How finely a file's samples are kept.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// It decodes to floats, but 16 bits below its peak lose nothing that is heard.
    Lossy,
    /// Or fewer.
    SixteenBits,
    Float,
}

/// What 1 stands for in a file of 16 bits.
pub(super) const UNIT: f32 = 1.0 / 32_768.0;

impl Depth {
    /// Of a lossless file. A header may give 0 for a width that it does not know.
    pub(super) fn of_bits(bits: Option<u32>) -> Self {
        match bits {
            Some(1..=16) => Self::SixteenBits,
            _ => Self::Float,
        }
    }

    /// To what a clip keeps, so that a stream of the same file equals it.
    pub(super) fn round(self, samples: &mut [f32]) {
        // Adding 1.5 × 2²³ rounds to a whole number.
        const ROUNDING: f32 = 12_582_912.0;
        if self == Self::SixteenBits {
            for sample in samples {
                *sample = (*sample / UNIT + ROUNDING - ROUNDING) * UNIT;
            }
        }
    }
}
