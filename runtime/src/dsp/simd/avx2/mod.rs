//! Vectors in AVX2 and FMA.
#![allow(unsafe_code)]

mod memory;
mod spline;

use std::arch::x86_64::*;

use memory::{load, store};

use super::{SplineRun, Vectors};

// SAFETY: both are eight floats.
const SIGNS: __m256 = unsafe { std::mem::transmute([-0.0_f32; 8]) };

/// Proof that the processor has both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Self(()))
    }

    /// Runs a kernel, which is compiled with the features if it is inlined.
    #[inline(always)]
    pub(super) fn enable<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma")]
        fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(kernel) }
    }
}

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "`self` proves the features, and each load and store is of an array as large as its register"
)]
impl Vectors for Avx2 {
    type Floats = __m256;

    #[inline(always)]
    fn splat(self, value: f32) -> __m256 {
        unsafe { _mm256_set1_ps(value) }
    }

    #[inline(always)]
    fn load(self, from: &[f32; 8]) -> __m256 {
        unsafe { load(from) }
    }

    #[inline(always)]
    fn store(self, values: __m256, to: &mut [f32; 8]) {
        unsafe { store(to, values) }
    }

    #[inline(always)]
    fn load_whole(self, from: &[i16; 8]) -> __m256 {
        unsafe { _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(load(from))) }
    }

    #[inline(always)]
    fn store_whole(self, values: __m256, to: &mut [i16; 8]) {
        unsafe {
            let whole = _mm256_cvtps_epi32(values);
            let high = _mm256_extracti128_si256::<1>(whole);
            store(to, _mm_packs_epi32(_mm256_castsi256_si128(whole), high));
        }
    }

    #[inline(always)]
    fn add(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_add_ps(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_sub_ps(a, b) }
    }

    #[inline(always)]
    fn mul(self, a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_mul_ps(a, b) }
    }

    #[inline(always)]
    fn mul_add(self, a: __m256, b: __m256, c: __m256) -> __m256 {
        unsafe { _mm256_fmadd_ps(a, b, c) }
    }

    #[inline(always)]
    fn louder(self, peaks: __m256, samples: __m256) -> __m256 {
        unsafe { _mm256_max_ps(_mm256_andnot_ps(SIGNS, samples), peaks) }
    }

    #[inline(always)]
    fn load_halves(self, low: &[f32; 4], high: &[f32; 4]) -> __m256 {
        unsafe { _mm256_set_m128(load(high), load(low)) }
    }

    #[inline(always)]
    fn store_halves(self, values: __m256, low: &mut [f32; 4], high: &mut [f32; 4]) {
        unsafe {
            store(low, _mm256_castps256_ps128(values));
            store(high, _mm256_extractf128_ps::<1>(values));
        }
    }

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        unsafe {
            let early = [_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)];
            let late = [_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)];
            [
                _mm256_shuffle_ps::<0x44>(early[0], early[1]),
                _mm256_shuffle_ps::<0xee>(early[0], early[1]),
                _mm256_shuffle_ps::<0x44>(late[0], late[1]),
                _mm256_shuffle_ps::<0xee>(late[0], late[1]),
            ]
        }
    }

    #[inline(always)]
    fn prefetch(self, address: usize) {
        #[allow(unused_unsafe, reason = "Rust 1.91 asks for it")]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
        }
    }

    #[inline(always)]
    fn follow_with<const TAPS: usize>(self, run: &SplineRun, take: impl FnMut(usize, __m256)) {
        match run.acceleration {
            0 => spline::follow::<TAPS, false>(self, run, take),
            _ => spline::follow::<TAPS, true>(self, run, take),
        }
    }
}
