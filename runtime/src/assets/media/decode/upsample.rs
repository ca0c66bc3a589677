//! Brings a part up to its file's highest rate. Each frame depends on its place alone, so it is the
//! same after a seek.

use std::sync::LazyLock;

use crate::assets::media::Planes;
use crate::dsp::windowed_sinc;
use crate::units::{Frames, Rate};

/// How many of the part's frames to each side make a new one.
const HALF: usize = 16;
/// For how many places between two frames the filter is tabled.
const PHASES: usize = 256;

static FILTER: LazyLock<Vec<[f32; 2 * HALF]>> = LazyLock::new(|| {
    let row = |phase| {
        let middle = (HALF - 1) as f64 + phase as f64 / PHASES as f64;
        let taps = std::array::from_fn(|tap| windowed_sinc(tap as f64 - middle, 1.0, HALF as f64));
        let sum: f64 = taps.iter().sum();
        taps.map(|tap| (tap / sum) as f32)
    };
    (0..=PHASES).map(row).collect()
});

/// How many frames at the rate `to` start within so many at `from`.
pub(super) fn length(frames: Frames, from: Rate, to: Rate) -> Frames {
    let frames = (u128::from(frames) * u128::from(to.get())).div_ceil(from.get().into());
    frames.try_into().unwrap_or(Frames::MAX)
}

pub(super) struct Upsampler {
    from: u64,
    to: u64,
    /// The part's frames, with silence before its first. The next frame is made of the first of them.
    pub input: Planes,
    /// Where the next frame lies between two of the part's, out of `to`.
    fraction: u64,
}

impl Upsampler {
    /// One whose output starts at `frame`, and the part's frame that its input must start with.
    pub fn new(from: Rate, to: Rate, is_stereo: bool, frame: Frames) -> (Self, Frames) {
        let (from, to) = (u64::from(from.get()), u64::from(to.get()));
        let place = frame.saturating_mul(from);
        let (before, reach) = (place / to, HALF as u64 - 1);
        let silence = reach.saturating_sub(before) as usize;
        let upsampler = Self {
            from,
            to,
            input: [true, is_stereo].map(|is_used| vec![0.0; silence * usize::from(is_used)]),
            fraction: place % to,
        };
        (upsampler, before.saturating_sub(reach))
    }

    /// Appends the frames that the input suffices for.
    pub fn drain(&mut self, planes: &mut Planes) {
        let (filter, mut first) = (&*FILTER, 0);
        while first + 2 * HALF <= self.input[0].len() {
            let phase = self.fraction * PHASES as u64;
            let (row, blend) = ((phase / self.to) as usize, phase % self.to);
            let blend = blend as f32 / self.to as f32;
            for (input, plane) in self.input.iter().zip(&mut *planes) {
                if let Some(near) = input.get(first..first + 2 * HALF) {
                    let [low, high] = [&filter[row], &filter[row + 1]]
                        .map(|taps| near.iter().zip(taps).map(|(x, tap)| x * tap).sum::<f32>());
                    plane.push(low + (high - low) * blend);
                }
            }
            self.fraction += self.from;
            first += (self.fraction / self.to) as usize;
            self.fraction %= self.to;
        }
        for input in &mut self.input {
            input.drain(..first.min(input.len()));
        }
    }

    /// Appends the frames up to the part's end.
    pub fn finish(mut self, planes: &mut Planes) {
        for input in self.input.iter_mut().filter(|input| !input.is_empty()) {
            input.extend([0.0; HALF]);
        }
        self.drain(planes);
    }
}
