//! The resampler's filters: Kaiser-windowed sincs, one for each band of speeds. Built once, before
//! the audio thread needs them.

use std::sync::LazyLock;

use crate::dsp::windowed_sinc;

/// The filter is tabulated at this many positions between two frames, and interpolated.
pub(crate) const PHASE_BITS: u32 = 7;
pub(crate) const MAX_TAPS: usize = 128;
/// The most frames of a file for one frame of output.
pub(crate) const MAX_STEP: f64 = 32.0;

/// The highest step that needs no filter against aliases: 44.1 kHz, pitched up by a quarter. What
/// aliases there stays above 20 kHz.
pub(crate) const UNFILTERED_STEP: f64 = 1.16;

const BANDS: usize = 10;

/// Eight taps, and how each differs at the next phase.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Taps {
    pub base: [f32; 8],
    pub slope: [f32; 8],
}

pub(crate) struct Filter {
    /// Groups of eight taps in each phase.
    pub groups: usize,
    pub rows: Vec<Taps>,
    /// The highest step that it serves.
    reach: f64,
}

pub(crate) struct Filters([Filter; BANDS]);

impl Filters {
    pub fn get() -> &'static Self {
        static FILTERS: LazyLock<Filters> = LazyLock::new(|| {
            Filters(std::array::from_fn(|band| {
                Filter::new((band as f64 / 3.0).exp2())
            }))
        });
        &FILTERS
    }

    /// The filter for reading `step` frames of a file for each frame of output.
    pub fn for_step(&self, step: f64) -> &Filter {
        self.0
            .iter()
            .find(|filter| step <= filter.reach)
            .unwrap_or(&self.0[BANDS - 1])
    }
}

impl Filter {
    /// A low-pass at the file's Nyquist frequency over `scale`. It serves steps a tenth past
    /// `scale`, where what aliases stays above 20 kHz.
    fn new(scale: f64) -> Self {
        let groups = (2.0 * scale - 1e-9).ceil() as usize;
        let (taps, phases) = (groups * 8, 1_usize << PHASE_BITS);
        let half = (taps / 2) as f64;
        let phase = |index: usize| {
            let weights: Vec<f64> = (0..taps)
                .map(|tap| tap as f64 - (half - 1.0) - index as f64 / phases as f64)
                .map(|x| windowed_sinc(x, scale, half))
                .collect();
            let sum: f64 = weights.iter().sum();
            weights
                .iter()
                .map(|weight| (weight / sum) as f32)
                .collect::<Vec<_>>()
        };
        let mut table: Vec<_> = (0..=phases / 2).map(phase).collect();
        for mirrored in (0..phases / 2).rev() {
            table.push(table[mirrored].iter().rev().copied().collect());
        }
        let rows = table.windows(2).flat_map(|pair| {
            (0..taps).step_by(8).map(|first| Taps {
                base: std::array::from_fn(|tap| pair[0][first + tap]),
                slope: std::array::from_fn(|tap| pair[1][first + tap] - pair[0][first + tap]),
            })
        });
        Self {
            groups,
            rows: rows.collect(),
            reach: UNFILTERED_STEP.max(scale * 1.1),
        }
    }

    pub fn taps(&self) -> usize {
        self.groups * 8
    }

    /// How many of the taps lie before the frame at or before the position.
    pub fn history(&self) -> usize {
        self.taps() / 2 - 1
    }
}
