//! A copy whose delay sways, a quarter of a turn later in each further channel.

use std::f32::consts::TAU;

use super::unit::{frames, glide};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::{BLOCK, DelayLine, Glide};

const RATE: Number =
    Number::new("rate_hz", [0.0, 20.0], 0.8, "A chorus's modulation rate.").in_unit("Hz");
const DEPTH: Number = Number::new(
    "depth",
    [0.0, 0.05],
    0.003,
    "Modulation depth: how far a chorus's delay time swings each way, in seconds.",
)
.in_unit("s");

pub(super) const KIND: Kind = Kind {
    name: "chorus",
    numbers: &[RATE, DEPTH],
    others: &[],
    needs: &[],
    make: |setup, _| Box::new(Chorus::new(setup)),
};

/// The least delay, in seconds.
const NEAREST: f32 = 0.01;

struct Chorus {
    rate: f32,
    /// The sway, as a point on a circle, and its turn in a frame.
    point: [f64; 2],
    turn: [f64; 2],
    /// Radians in a frame.
    pace: Glide,
    /// In frames.
    depth: Glide,
    lines: Vec<DelayLine>,
}

impl Chorus {
    fn new(setup: &Setup) -> Self {
        let rate = setup.rate() as f32;
        let longest = (NEAREST + 2.0 * DEPTH.range[1] as f32) * rate;
        Self {
            rate,
            point: [0.0, 1.0],
            turn: [0.0, 1.0],
            pace: glide(setup),
            // Slowly, since a moving delay bends the pitch.
            depth: Glide::new(0.0, (0.3 * rate) as usize),
            lines: Vec::from_iter(
                (0..setup.channels()).map(|_| DelayLine::new(longest as usize + 2 * BLOCK)),
            ),
        }
    }
}

impl Effect for Chorus {
    fn set(&mut self, key: &str, value: f32) {
        match key == RATE.name {
            true => self.pace.set(TAU * value / self.rate),
            false => self.depth.set(value * self.rate),
        }
    }

    fn tail(&self) -> f32 {
        NEAREST + 2.0 * self.depth.value().max(self.depth.target()) / self.rate
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let (count, mut depths, mut sways) = (frames(channels), [0.0; BLOCK], [[0.0; 2]; BLOCK]);
        self.depth.fill(&mut depths[..count]);
        for sway in &mut sways[..count] {
            if !self.pace.is_still() {
                self.turn = f64::from(self.pace.advance(1)).sin_cos().into();
            }
            let ([sin, cos], [by_sin, by_cos]) = (self.point, self.turn);
            (*sway, self.point) = (
                self.point,
                [sin * by_cos + cos * by_sin, cos * by_cos - sin * by_sin],
            );
        }
        for (index, (samples, line)) in channels.iter_mut().zip(&mut self.lines).enumerate() {
            line.write(samples);
            let (axis, sign) = (index % 2, if index % 4 < 2 { 1.0 } else { -1.0 });
            for (at, sample) in samples.iter_mut().enumerate() {
                let delay = f64::from(NEAREST * self.rate)
                    + f64::from(depths[at]) * (1.0 + sign * sways[at][axis]);
                let (whole, back) = (delay as u32, count - at);
                let near = [-1, 0, 1, 2]
                    .map(|step| line.get((back + whole as usize).wrapping_add_signed(step)));
                *sample = cubic(near, (delay - f64::from(whole)) as f32);
            }
        }
    }
}

/// The Catmull-Rom spline, a share of the way from the second of four frames to the third.
#[inline(always)]
fn cubic([a, b, c, d]: [f32; 4], share: f32) -> f32 {
    b + 0.5
        * share
        * (c - a + share * (2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a)))
}

impl Unit for Chorus {
    fn settle(&mut self) {
        self.depth.finish();
        self.pace.finish();
        self.turn = f64::from(self.pace.value()).sin_cos().into();
    }
}
