//! Holds every path to the same sums, worked out one term at a time in double precision.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::dsp::Spline;
use crate::dsp::sinc::{Filters, MAX_TAPS};
use crate::dsp::weights::Weights;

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
        let head = ReadHead { position: start.into(), step, acceleration };
        for simd in [Simd::Portable, Simd::detect()] {
            let mut out = vec![f32::NAN; frames];
            simd.resample(filter, &window, head, &mut out);
            for (index, &found) in out.iter().enumerate() {
                let position = head.after(index) as f64 / ONE as f64;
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
fn following_a_spline_equals_the_scalar_sum(seed: u64, start: u32, from in 0.001..2.0, to in 0.001..2.0, is_steady: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        // Extremes too, which would show an overflow.
        let knot = |_| if seed.is_multiple_of(4) { [i16::MIN, i16::MAX][random.usize(..2)] } else { random.i16(..) };
        let spline = Spline { knots: (0..4 * BLOCK).map(knot).collect(), unit: 1.0 / 32_768.0 };
        let acceleration = if is_steady { 0 } else { ((to - from) * ONE as f64 / BLOCK as f64) as i64 };
        // Even numbers, which are exact in knots too.
        let head = ReadHead { position: ONE + u64::from(start & !1), step: (from * ONE as f64) as u64 & !1, acceleration: acceleration & !1 };
        let run = SplineRun::new(&spline, Weights::get(), head).unwrap();
        let gains = [Slope::between(0.25, 1.0, BLOCK), Slope::between(0.5, 0.0, BLOCK)];
        for simd in [Simd::Portable, Simd::detect()] {
            let [mut out, mut left, mut right] = [[0.5; BLOCK]; 3];
            simd.interpolate(run, &mut out);
            simd.interpolate_and_pan(run, gains, [&mut left, &mut right]);
            for index in 0..BLOCK {
                // The middle of the nearest of 1,024 phases.
                let position = ((1.5 * head.after(index) as f64 / ONE as f64 * 1024.0).floor() + 0.5) / 1024.0;
                let terms = Spline::shares(position.fract()).into_iter().zip(&spline.knots[position as usize - 1..]);
                let expected: f64 = terms.map(|(share, &knot)| share * f64::from(knot) / 32_768.0).sum();
                // Three weights are rounded to 15 bits, and the fourth makes up for them.
                prop_assert!((f64::from(out[index]) - expected).abs() < 3.0 / 32_768.0, "{simd:?} at {index}");
                for (side, gain) in [left, right].iter().zip(gains) {
                    let expected = 0.5 + out[index] * (gain.start + gain.step * index as f32);
                    prop_assert!((side[index] - expected).abs() < 2e-6, "{simd:?} at {index}");
                }
            }
        }
    }

    #[test]
    fn smoothing_equals_the_scalar_filter(seed: u64, pole in 0.0..0.99_f32, before in -1.0..1.0_f32, frames in 1..300_usize) {
        let source = noise(seed, frames);
        for simd in [Simd::Portable, Simd::detect()] {
            let (mut samples, mut last, mut expected) = (source.clone(), before, f64::from(before));
            simd.one_pole(&mut samples, pole, &mut last);
            for (found, input) in samples.into_iter().zip(&source) {
                expected += (f64::from(*input) - expected) * (1.0 - f64::from(pole));
                prop_assert!((f64::from(found) - expected).abs() < 2e-6, "{simd:?}: {found} for {expected}");
            }
            prop_assert!((f64::from(last) - expected).abs() < 2e-6);
        }
    }

    #[test]
    fn adding_together_equals_the_scalar_sum(seed: u64, gains in prop::array::uniform4(prop::array::uniform2(0.0..1.0_f32))) {
        let samples = noise(seed, BATCH * BLOCK);
        let batch = std::array::from_fn(|entry| (&samples.as_chunks().0[entry], gains[entry]));
        for simd in [Simd::Portable, Simd::detect()] {
            let mut sides = [[0.5; BLOCK]; 2];
            simd.add_batch(&batch, sides.each_mut());
            for (side, index) in (0..2 * BLOCK).map(|at| (at / BLOCK, at % BLOCK)) {
                let terms = batch.iter().map(|(samples, gains)| f64::from(samples[index]) * f64::from(gains[side]));
                prop_assert!((f64::from(sides[side][index]) - 0.5 - terms.sum::<f64>()).abs() < 2e-6, "{simd:?} at {index}");
            }
        }
    }

    #[test]
    fn adding_equals_the_scalar_sum(seed: u64, from in 0.0..2.0_f32, to in 0.0..2.0_f32, frames in 1..300_usize) {
        let (source, before) = (noise(seed, frames), noise(!seed, frames));
        for simd in [Simd::Portable, Simd::detect()] {
            let [mut sum, mut left, mut right] = [(); 3].map(|()| before.clone());
            let slopes = [Slope::between(from, to, frames), Slope::between(to, from, frames)];
            simd.add(&source, slopes[0], &mut sum);
            simd.pan(&source, slopes, [&mut left, &mut right]);
            let mut mirrored = before.clone();
            simd.add(&source, slopes[1], &mut mirrored);
            prop_assert_eq!([&left, &right], [&sum, &mirrored]);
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
    let head = ReadHead {
        position: 0,
        step: ONE,
        acceleration: 0,
    };
    for simd in [Simd::Portable, Simd::detect()] {
        let mut out = [7.0; 4];
        simd.resample(Filters::get().for_step(1.0), &[0.0; 15], head, &mut out);
        assert_eq!(out, [7.0; 4]);
    }
}

#[test]
fn a_run_that_leaves_the_spline_is_refused() {
    let spline = Spline {
        knots: vec![0; 394],
        unit: 1.0,
    };
    let fits = |position, step, acceleration| {
        SplineRun::new(
            &spline,
            Weights::get(),
            ReadHead {
                position,
                step,
                acceleration,
            },
        )
        .is_some()
    };
    assert!(fits(2 * ONE, ONE, 0));
    assert!(!fits(3 * ONE, ONE, 0) && !fits(0, ONE, 0) && !fits(400 * ONE, 1, 0));
    assert!(!fits(ONE, ONE, 1 << 20) && !fits(ONE, ONE, -(1 << 25)));
}
