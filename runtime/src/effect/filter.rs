//! The filters of the Audio EQ Cookbook. They are made as trapezoidal state-variable filters, which
//! have the same response as its biquads, and whose state does not jump as their keys move.

use std::f64::consts::PI;

use super::unit::{OCTAVES, frames, glide, in_blocks};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::{BLOCK, Glide, MAX_CHANNELS};

const HZ: Number = Number {
    is_pitch: true,
    ..Number::new("hz", [10.0, 96_000.0], 1000.0, "A filter's frequency.").in_unit("Hz")
};
const Q: Number = Number::new(
    "q",
    [0.025, 100.0],
    0.707,
    "How narrow a filter is, and how much it rings.",
);
const GAIN: Number = Number::new(
    "gain_db",
    [-60.0, 60.0],
    0.0,
    "The boost or cut of a peak or a shelf.",
)
.in_unit("dB");

macro_rules! kinds {
    ($($kind:ident = $name:literal, $shape:ident, $numbers:expr;)*) => {
        #[derive(Clone, Copy)]
        enum Shape { $($shape),* }

        $(pub(super) const $kind: Kind = Kind {
            name: $name,
            numbers: &$numbers,
            others: &[],
            needs: &[HZ.name],
            make: |setup, _| Box::new(Filter::new(Shape::$shape, setup)),
        };)*
    };
}

kinds! {
    LOWPASS = "lowpass", Low, [HZ, Q];
    HIGHPASS = "highpass", High, [HZ, Q];
    BANDPASS = "bandpass", Band, [HZ, Q];
    NOTCH = "notch", Notch, [HZ, Q];
    PEAK = "peak", Peak, [HZ, Q, GAIN];
    LOW_SHELF = "low_shelf", LowShelf, [HZ, Q, GAIN];
    HIGH_SHELF = "high_shelf", HighShelf, [HZ, Q, GAIN];
}

/// Frames between two exact tunings of a moving filter. Between them it goes in a straight line.
const STRIDE: usize = 16;

/// The frequency as a tangent, the damping, and the shares of the input, the band and the lows in the output.
type Tuning = [f64; 5];
/// The two new states and the output, each from the two old states and the input.
type Matrix = [[f64; 3]; 3];

#[derive(Clone, Copy)]
struct Filter {
    shape: Shape,
    rate: f64,
    /// As octaves: the frequency, the Q and the gain.
    keys: [Glide; 3],
    /// At the start and at the end of the present stride.
    tunings: [Tuning; 2],
    /// Frames into the present block.
    at: usize,
    /// Both states of each pair of channels.
    states: [[[f64; 2]; 2]; MAX_CHANNELS / 2],
}

impl Filter {
    fn new(shape: Shape, setup: &Setup) -> Self {
        Self {
            shape,
            rate: setup.rate.per_second(),
            keys: [glide(setup); 3],
            tunings: [[0.0; 5]; 2],
            at: 0,
            states: Default::default(),
        }
    }

    fn tuning(&self) -> Tuning {
        let [hertz, q, gain] = self.keys.map(|key| f64::from(key.value()));
        let g = (PI * (hertz.exp2() / self.rate).min(0.495)).tan();
        let (k, root) = ((-q).exp2(), (gain / 4.0).exp2());
        let a = root * root;
        match self.shape {
            Shape::Low => [g, k, 0.0, 0.0, 1.0],
            Shape::High => [g, k, 1.0, -k, -1.0],
            Shape::Band => [g, k, 0.0, k, 0.0],
            Shape::Notch => [g, k, 1.0, -k, 0.0],
            Shape::Peak => [g, k / a, 1.0, k * (a - 1.0 / a), 0.0],
            Shape::LowShelf => [g / root, k, 1.0, k * (a - 1.0), a * a - 1.0],
            Shape::HighShelf => [g * root, k, a * a, k * (1.0 - a) * a, 1.0 - a * a],
        }
    }

    /// A fast sweep would carry the filter's ringing along, as a chirp. This damping is enough to end
    /// that on its way, and is next to nothing for a sweep that takes a second.
    fn damp_sweep(&mut self) {
        let [[from, ..], [to, damping, ..]] = &mut self.tunings;
        let pace = (*to / *from).ln().abs() / STRIDE as f64;
        *damping = damping.max((2.0 * pace / to.min(1.0 / *to)).min(2.0));
    }

    #[inline(always)]
    fn run(
        &mut self,
        channels: &mut [&mut [f32]],
        frames: std::ops::Range<usize>,
        matrix: impl Fn(usize) -> Matrix,
    ) {
        for (pair, kept) in channels.chunks_mut(2).zip(&mut self.states) {
            let [left, right] = pair else { continue };
            let (left, right) = (&mut left[frames.clone()], &mut right[frames.clone()]);
            let mut states = *kept;
            for (at, (left, right)) in left.iter_mut().zip(right).enumerate() {
                let (input, [first, second, output]) =
                    ([f64::from(*left), f64::from(*right)], matrix(at));
                let [band, low] = states;
                let output = apply(output, band, low, input);
                states = [
                    apply(first, band, low, input),
                    apply(second, band, low, input),
                ];
                (*left, *right) = (output[0] as f32, output[1] as f32);
            }
            *kept = states;
        }
    }
}

/// One row of a matrix, for a pair of channels.
#[inline(always)]
fn apply([a, b, c]: [f64; 3], band: [f64; 2], low: [f64; 2], input: [f64; 2]) -> [f64; 2] {
    [
        (c * input[0] + a * band[0]) + b * low[0],
        (c * input[1] + a * band[1]) + b * low[1],
    ]
}

#[inline(always)]
fn matrix([g, k, dry, band, low]: Tuning) -> Matrix {
    let a = 1.0 / (1.0 + g * (g + k));
    let (bands, lows) = ([a, -g * a, g * a], [g * a, 1.0 - g * g * a, g * g * a]);
    let mut matrix = [
        bands.map(|x| 2.0 * x),
        lows.map(|x| 2.0 * x),
        [0, 1, 2].map(|at| band * bands[at] + low * lows[at]),
    ];
    matrix[0][0] -= 1.0;
    matrix[1][1] -= 1.0;
    matrix[2][2] += dry;
    matrix
}

impl Effect for Filter {
    fn set(&mut self, key: &str, value: f32) {
        match key {
            _ if key == HZ.name => self.keys[0].set(value.log2()),
            _ if key == Q.name => self.keys[1].set(value.log2()),
            _ => self.keys[2].set(value * OCTAVES),
        }
    }

    /// Its ringing passes through zero, but stays there for less than a period.
    fn tail(&self) -> f32 {
        (-self.keys[0].value()).exp2()
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let (mut from, end) = (0, frames(channels));
        while from < end {
            let (at, is_still) = (self.at % STRIDE, self.keys.iter().all(Glide::is_still));
            if at == 0 {
                self.tunings[0] = self.tunings[1];
                if !is_still {
                    self.keys.iter_mut().for_each(|key| _ = key.advance(STRIDE));
                    self.tunings[1] = self.tuning();
                    if !self.keys[0].is_still() {
                        self.damp_sweep();
                    }
                }
            }
            if self.at == 0 {
                // Or silence would decay into denormals.
                let states = self.states.as_flattened_mut().as_flattened_mut();
                states
                    .iter_mut()
                    .filter(|state| state.abs() < 1e-20)
                    .for_each(|state| *state = 0.0);
            }
            let [start, goal] = self.tunings;
            let count = if start == goal && is_still {
                BLOCK - self.at
            } else {
                STRIDE - at
            };
            let frames = from..end.min(from + count);
            (from, self.at) = (frames.end, (self.at + frames.len()) % BLOCK);
            if start == goal {
                let matrix = matrix(goal);
                self.run(channels, frames, |_| matrix);
            } else {
                self.run(channels, frames, |frame| {
                    let share = (at + frame + 1) as f64 / STRIDE as f64;
                    matrix(std::array::from_fn(|key| {
                        start[key] + (goal[key] - start[key]) * share
                    }))
                });
            }
        }
    }
}

impl Unit for Filter {
    fn feeds_back(&self) -> bool {
        true
    }

    fn settle(&mut self) {
        self.keys.iter_mut().for_each(Glide::finish);
        (self.tunings, self.states) = ([self.tuning(); 2], Default::default());
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        in_blocks(*self, channels);
    }

    fn boost(&self) -> f32 {
        let [_, q, gain] = self.keys.map(|key| key.target().exp2());
        match self.shape {
            Shape::Band | Shape::Notch => 1.0,
            Shape::Peak => gain.max(1.0),
            _ => gain.max(1.0) * q.max(1.0),
        }
    }
}
