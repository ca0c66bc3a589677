//! Holds every path to the same sums, worked out one term at a time in double precision.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::mixer::sinc::{Filters, MAX_TAPS};

fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.f32() * 2.0 - 1.0).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn resampling_equals_the_scalar_sum(seed: u64, start: u32, from in 0.01..10.0, to in 0.01..10.0, frames in 1..70_usize) {
        let filter = Filters::get().for_step(f64::max(from, to));
        let window = noise(seed, frames * 10 + MAX_TAPS + 1);
        let step = (from * ONE as f64) as u64;
        let acceleration = ((to - from) * ONE as f64 / frames as f64) as i64;
        let walk = Walk { position: start.into(), step, acceleration };
        for simd in [Simd::Portable, Simd::detect()] {
            let mut out = vec![f32::NAN; frames];
            simd.resample(filter, &window, walk, &mut out);
            for (index, &found) in out.iter().enumerate() {
                let position = walk.after(index) as f64 / ONE as f64;
                let phase = position.fract() * f64::from(1 << PHASE_BITS);
                let expected: f64 = (0..filter.taps()).map(|tap| {
                    let taps = filter.rows[phase as usize * filter.groups + tap / 8];
                    let weight = f64::from(taps.base[tap % 8]) + f64::from(taps.slope[tap % 8]) * phase.fract();
                    weight * f64::from(window[position as usize + tap])
                }).sum();
                prop_assert!((f64::from(found) - expected).abs() < 2e-6, "{simd:?}: {found} for {expected}");
            }
        }
    }

    #[test]
    fn adding_equals_the_scalar_sum(seed: u64, from in 0.0..2.0_f32, to in 0.0..2.0_f32, frames in 1..300_usize) {
        let (source, before) = (noise(seed, frames), noise(!seed, frames));
        for simd in [Simd::Portable, Simd::detect()] {
            let mut sum = before.clone();
            simd.add(&source, Slope::between(from, to, frames), &mut sum);
            for index in 0..frames {
                let gain = f64::from(from) + f64::from(to - from) * index as f64 / frames as f64;
                let expected = f64::from(before[index]) + f64::from(source[index]) * gain;
                prop_assert!((f64::from(sum[index]) - expected).abs() < 2e-6, "{simd:?} at {index}");
            }
        }
    }
}

#[test]
fn a_window_that_is_too_short_is_not_read_past() {
    let walk = Walk {
        position: 0,
        step: ONE,
        acceleration: 0,
    };
    for simd in [Simd::Portable, Simd::detect()] {
        let mut out = [7.0; 4];
        simd.resample(Filters::get().for_step(1.0), &[0.0; 15], walk, &mut out);
        assert_eq!(out, [7.0; 4]);
    }
}
