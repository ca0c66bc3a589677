//! A low-pass filter of one pole.

use std::arch::x86_64::*;

use super::memory::{load, store};
use crate::dsp::simd::{FLOOR, portable};

/// Each half of a register is filtered as if silence came before it. What did come is added last.
#[target_feature(enable = "avx2,fma")]
pub(super) fn one_pole(samples: &mut [f32], pole: f32, last: &mut f32) {
    let (square, fourth) = (pole * pole, pole * pole * (pole * pole));
    let powers = _mm_setr_ps(pole, square, square * pole, fourth);
    let [feed, floor] = [_mm256_set1_ps(1.0 - pole), _mm256_set1_ps(FLOOR)];
    let [pole_1, pole_2] = [_mm256_set1_ps(pole), _mm256_set1_ps(square)];
    let pole_4 = _mm_set1_ps(fourth);
    let (eights, rest) = samples.as_chunks_mut::<8>();
    let mut before = _mm_set1_ps(*last);
    for eight in eights {
        // SAFETY: `eight` is eight floats.
        let mut y = _mm256_fmadd_ps(unsafe { load(eight.as_ptr()) }, feed, floor);
        y = _mm256_fmadd_ps(
            _mm256_castsi256_ps(_mm256_bslli_epi128::<4>(_mm256_castps_si256(y))),
            pole_1,
            y,
        );
        y = _mm256_fmadd_ps(
            _mm256_castsi256_ps(_mm256_bslli_epi128::<8>(_mm256_castps_si256(y))),
            pole_2,
            y,
        );
        let (low, high) = (_mm256_castps256_ps128(y), _mm256_extractf128_ps::<1>(y));
        let between = _mm_fmadd_ps(before, pole_4, _mm_permute_ps::<0xff>(low));
        // SAFETY: as above.
        unsafe {
            store(eight.as_mut_ptr(), _mm_fmadd_ps(before, powers, low));
            store(
                eight.as_mut_ptr().add(4),
                _mm_fmadd_ps(between, powers, high),
            );
        }
        before = _mm_fmadd_ps(between, pole_4, _mm_permute_ps::<0xff>(high));
    }
    *last = _mm_cvtss_f32(before);
    if !rest.is_empty() {
        portable::one_pole(rest, pole, last);
    }
}
