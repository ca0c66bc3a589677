//! Functions with no branch and no call, so that loops of them vectorise. Each is right to 1 in 100,000.

/// Of a positive, normal number.
#[inline(always)]
pub(crate) fn log2(x: f32) -> f32 {
    // The mantissa is taken from √½ to √2, where the series of atanh is short.
    let octave = (x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits((x.to_bits() as i32 - (octave << 23)) as u32);
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let series = 1.0 + z * z * (1.0 / 3.0 + z * z * (1.0 / 5.0));
    octave as f32 + 2.0 * std::f32::consts::LOG2_E * z * series
}

/// From −126 to 127.
#[inline(always)]
pub(crate) fn exp2(x: f32) -> f32 {
    /// Adding this rounds to a whole number, which then stands in the lowest bits.
    const ROUNDING: f32 = 12_582_912.0;
    let rounded = x + ROUNDING;
    let y = (x - (rounded - ROUNDING)) * std::f32::consts::LN_2;
    let series =
        1.0 + y * (1.0 + y * (0.5 + y * (1.0 / 6.0 + y * (1.0 / 24.0 + y * (1.0 / 120.0)))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// Lambert's continued fraction, cut off where that reaches 1. It is right to 1 in 10,000.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    const END: f32 = 4.97;
    let x = x.clamp(-END, END);
    let square = x * x;
    let over = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    over / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_as_near_as_it_says() {
        for x in (-6_000..6_000).map(|step| step as f32 / 100.0) {
            assert!((exp2(x) / x.exp2() - 1.0).abs() < 1e-5, "{x}");
            assert!((log2(x.exp2()) - x).abs() < 1e-5, "{x}");
            assert!(
                (tanh(x) - x.tanh()).abs() < 1e-4 && tanh(x).abs() <= 1.0,
                "{x}"
            );
        }
        assert_eq!((exp2(0.0), log2(1.0)), (1.0, 0.0));
    }
}
