//! How finely a file's samples are kept.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// 16 bits, with 2 dB of room above full scale, which a loud file decodes to.
    Lossy,
    /// Or fewer.
    SixteenBits,
    Float,
}

impl Depth {
    /// Of a lossless file. A header may give 0 for a width that it does not know.
    pub(super) fn of_bits(bits: Option<u32>) -> Self {
        match bits {
            Some(1..=16) => Self::SixteenBits,
            _ => Self::Float,
        }
    }

    /// What 1 stands for, if the samples are kept as whole numbers.
    pub(super) fn unit(self) -> f32 {
        match self {
            Self::Lossy => 1.25 / 32_768.0,
            Self::SixteenBits | Self::Float => 1.0 / 32_768.0,
        }
    }

    /// To what a clip keeps, so that a stream of the same file equals it.
    pub(super) fn round(self, samples: &mut [f32]) {
        // Adding 1.5 × 2²³ rounds to a whole number.
        const ROUNDING: f32 = 12_582_912.0;
        if self != Self::Float {
            let (unit, scale) = (self.unit(), self.unit().recip());
            for sample in samples {
                *sample = (*sample * scale + ROUNDING - ROUNDING) * unit;
            }
        }
    }
}
