//! A low-pass filter for changes of rate.

use std::f64::consts::PI;

/// About 80 dB of stop band.
const BETA: f64 = 8.0;

/// A Kaiser-windowed sinc, `x` frames from its middle. It cuts at the Nyquist frequency over
/// `scale`, reaches `half` frames to each side, and is not normalised.
pub(crate) fn windowed_sinc(x: f64, scale: f64, half: f64) -> f64 {
    sinc(x / scale) * bessel(BETA * (1.0 - (x / half).powi(2)).max(0.0).sqrt())
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 {
        1.0
    } else {
        (PI * x).sin() / (PI * x)
    }
}

/// The modified Bessel function I0 up to 10, by its power series.
fn bessel(x: f64) -> f64 {
    /// 1 / k!²
    const FACTORS: [f64; 20] = {
        let (mut factors, mut k) = ([1.0; 20], 1);
        while k < factors.len() {
            factors[k] = factors[k - 1] / (k * k) as f64;
            k += 1;
        }
        factors
    };
    let (base, mut sum, mut k) = (x * x / 4.0, 0.0, FACTORS.len());
    while k > 0 {
        k -= 1;
        sum = sum * base + FACTORS[k];
    }
    sum
}
