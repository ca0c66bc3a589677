//! Holds every path to the same sums, worked out one term at a time in double precision.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::dsp::{Knots, Spline};

fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.f32() * 2.0 - 1.0).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn convolving_equals_the_scalar_sum(seed: u64, eights in 2..=6_usize, runs in 1..12_usize, adds: bool) {
        let (taps, frames) = (noise(seed, 8 * eights), noise(!seed, FIR_RUN * runs + 8 * eights));
        for simd in [Simd::Portable, Simd::detect()] {
            let mut out = vec![0.5; FIR_RUN * runs];
            simd.convolve(&taps, &frames, &mut out, adds);
            for (index, &found) in out.iter().enumerate() {
                let terms = taps.iter().zip(&frames[index..]).map(|(&tap, &frame)| f64::from(tap) * f64::from(frame));
                let expected = terms.sum::<f64>() + if adds { 0.5 } else { 0.0 };
                prop_assert!((f64::from(found) - expected).abs() < 5e-6, "{simd:?}: {found} for {expected}");
            }
        }
    }

    #[test]
    fn following_a_spline_equals_the_scalar_sum(seed: u64, start: u32, from in 0.001..2.1_f64, to in 0.001..2.1_f64, is_steady: bool, is_dense: bool) {
        let spline = if is_dense { Spline::Dense } else { Spline::Sparse };
        let mut random = fastrand::Rng::with_seed(seed);
        // Extremes too, which would show an overflow.
        let knot = |_| if seed.is_multiple_of(4) { [i16::MIN, i16::MAX][random.usize(..2)] } else { random.i16(..) };
        let values: Vec<_> = (0..3 * BLOCK).map(knot).collect();
        let [from, to] = [from, to].map(|step| (step.min(2.0) * ONE as f64) as i64);
        let acceleration = if is_steady { 0 } else { (to - from) / BLOCK as i64 };
        let head = ReadHead { position: start.into(), step: from as u64, acceleration };
        let run = SplineRun::new(Knots { spline, values: &values, unit: 1.0 / 32_768.0 }, head, BLOCK).unwrap();
        let gains = [Slope::between(0.25, 1.0, BLOCK), Slope::between(0.5, 0.0, BLOCK)];
        for simd in [Simd::Portable, Simd::detect()] {
            let [mut out, mut left, mut right] = [[0.5; BLOCK]; 3];
            simd.interpolate(&run, &mut out);
            simd.interpolate_and_pan(&run, gains, [&mut left, &mut right]);
            for index in 0..BLOCK {
                let curve = |position: f64| -> f64 {
                    let terms = spline.shares(position.fract()).zip(&values[position as usize..]);
                    terms.map(|(share, &knot)| share * f64::from(knot) / 32_768.0).sum()
                };
                // A kernel's position may lag a little, and each of its weights is rounded.
                let position = head.after(index) as f64 / ONE as f64;
                let errors = [0.0, 2e-5, 4e-5].map(|lag| (f64::from(out[index]) - curve((position - lag).max(0.0))).abs());
                prop_assert!(errors.iter().any(|&error| error < 8.0 / 32_768.0), "{simd:?} at {index}: {errors:?}");
                for (side, gain) in [left, right].iter().zip(gains) {
                    let expected = 0.5 + out[index] * (gain.start + gain.step * index as f32);
                    prop_assert!((side[index] - expected).abs() < 2e-6, "{simd:?} at {index}");
                }
            }
        }
    }

    #[test]
    fn filtering_equals_the_scalar_filters(seed: u64, lane in 0..LANES, tangents in [0.01..8.0_f32, 0.01..8.0], wets in [0.0..1.0_f32, 0.0..1.0], poles in [0.0..0.99_f32, 0.0..0.99], kind in 0..3) {
        let tunings = [0, 1].map(|end| {
            let g = tangents[end];
            let a1 = 1.0 / (1.0 + g * (g + std::f32::consts::SQRT_2));
            let [b1, b2, b3, wet] = [a1, g * a1, g * g * a1, wets[end]].map(|value| value * f32::from(kind != 0));
            [b1, b2, b3, wet, poles[end] * f32::from(kind != 1)]
        });
        let (source, state) = (noise(seed, BLOCK), [0.1, -0.2, 0.3]);
        for simd in [Simd::Portable, Simd::detect()] {
            let mut lanes = FilterLanes::default();
            lanes.samples[lane].0.copy_from_slice(&source);
            lanes.set(lane, &tunings, state);
            simd.filter(&mut lanes);
            let [mut s1, mut s2, mut last] = state.map(f64::from);
            for (index, input) in source.iter().map(|&input| f64::from(input)).enumerate() {
                let value = |at: usize, frame: usize| f64::from(tunings[0][at] + (tunings[1][at] - tunings[0][at]) * frame as f32 / BLOCK as f32);
                let [a1, a2, a3, pole] = [0, 1, 2, 4].map(|at| value(at, index / 8 * 8));
                let (band, low) = (a1 * s1 + a2 * (input - s2), s2 + a2 * s1 + a3 * (input - s2));
                (s1, s2) = (2.0 * band - s1, 2.0 * low - s2);
                let output = input + (low - input) * value(3, index);
                last += (output - last) * (1.0 - pole);
                let found = lanes.output(lane).map(|block| f64::from(block[index]));
                prop_assert!((found[1] - output).hypot(found[0] - last) < 5e-5, "{simd:?} at {index}");
            }
            let errors = lanes.state(lane).into_iter().zip([s1, s2, last]);
            prop_assert!(errors.map(|(found, expected)| (f64::from(found) - expected).abs()).sum::<f64>() < 1e-4);
            prop_assert_eq!(lanes.output((lane + 1) % LANES), [&[0.0; BLOCK]; 2]);
        }
    }

    #[test]
    fn the_highpass_equals_the_scalar_filter(seed: u64, lane in 0..LANES, tangents in [0.001..8.0_f32, 0.001..8.0], wets in [0.0..1.0_f32, 0.0..1.0]) {
        let tunings = [0, 1].map(|end| {
            let g = tangents[end];
            let a1 = 1.0 / (1.0 + g * (g + std::f32::consts::SQRT_2));
            [a1, g * a1, g * g * a1, wets[end]]
        });
        let source = noise(seed, BLOCK);
        for simd in [Simd::Portable, Simd::detect()] {
            let mut lanes = FilterLanes::default();
            lanes.samples[lane].0.copy_from_slice(&source);
            lanes.set_high(lane, &tunings, [0.1, -0.2]);
            simd.highpass(&mut lanes);
            let [mut s1, mut s2] = [0.1, -0.2];
            for (index, input) in source.iter().map(|&input| f64::from(input)).enumerate() {
                let [a1, a2, a3, wet] = [0, 1, 2, 3].map(|at| f64::from(tunings[0][at] + (tunings[1][at] - tunings[0][at]) * index as f32 / BLOCK as f32));
                let (band, low) = (a1 * s1 + a2 * (input - s2), s2 + a2 * s1 + a3 * (input - s2));
                (s1, s2) = (2.0 * band - s1, 2.0 * low - s2);
                let expected = input - wet * (std::f64::consts::SQRT_2 * band + low);
                prop_assert!((f64::from(lanes.samples[lane].0[index]) - expected).abs() < 2e-4, "{simd:?} at {index}");
            }
            prop_assert!((f64::from(lanes.high_state(lane)[1]) - s2).abs() < 1e-3);
        }
    }

    #[test]
    fn narrowing_rounds_to_the_nearest_and_widening_is_exact(seed: u64, frames in 1..40_usize) {
        let (source, unit) = (noise(seed, frames), 1.0 / 65_536.0);
        for simd in [Simd::Portable, Simd::detect()] {
            let (mut whole, mut back) = (vec![0; frames], vec![0.0; frames]);
            simd.narrow(&source, unit, &mut whole);
            simd.widen(&whole, unit, &mut back);
            prop_assert_eq!(simd.peak(&source), crate::dsp::peak(&source));
            let nearest = source.iter().map(|sample| (sample / unit).round_ties_even().clamp(-32_768.0, 32_767.0) * unit);
            prop_assert_eq!(back, nearest.collect::<Vec<_>>());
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
    fn panning_and_sending_at_once_equals_each_alone(seed: u64, ends in prop::array::uniform3([0.0..2.0_f32, 0.0..2.0])) {
        let (samples, gains) = (noise(seed, 2 * BLOCK), ends.map(|[from, to]| Slope::between(from, to, BLOCK)));
        let blocks = [0, 1].map(|at| &samples.as_chunks::<BLOCK>().0[at]);
        for simd in [Simd::Portable, Simd::detect()] {
            let [mut found, mut expected] = [[[0.5; BLOCK]; 3]; 2];
            simd.pan_and_send(blocks, gains, found.each_mut().map(|sum| &mut sum[..]));
            (0..3).for_each(|at| simd.add(blocks[at / 2], gains[at], &mut expected[at]));
            prop_assert_eq!(found, expected);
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
fn a_run_that_leaves_the_spline_is_refused() {
    let knots = Knots {
        spline: Spline::Sparse,
        values: &[0; BLOCK + OVERREAD],
        unit: 1.0,
    };
    let fits = |position, step, acceleration, frames| {
        let head = ReadHead {
            position,
            step,
            acceleration,
        };
        SplineRun::new(knots, head, frames).is_some()
    };
    assert!(fits(ONE - 1, ONE, 0, BLOCK) && fits(0, 2 * ONE, 0, BLOCK / 2));
    assert!(!fits(ONE, ONE, 0, 8) && !fits(0, 2 * ONE, 0, BLOCK / 2 + 1));
    assert!(!fits(0, 2 * ONE + 1, 0, 8) && !fits(0, 1, 0, 8));
    assert!(!fits(0, ONE, 1 << 20, BLOCK) && !fits(0, ONE, -(1 << 25), BLOCK));
}
