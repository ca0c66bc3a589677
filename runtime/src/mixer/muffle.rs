//! The dulling by a wall: 6 dB an octave, as a wall's mass gives. A level may have hundreds of
//! voices behind walls, so this is far cheaper than [`super::lowpass`].

use super::ramp::Ramp;
use crate::units::{Hertz, Rate};

/// Frames between two updates of a moving filter.
const STRIDE: usize = 32;

pub(super) struct Muffle {
    /// How much of its last output the filter keeps. At 0 it is off.
    pole: Ramp<1>,
    last: [f32; 2],
}

impl Muffle {
    pub fn new(cutoff: Hertz, rate: Rate) -> Self {
        Self {
            pole: Ramp::at(pole(cutoff, rate)),
            last: [0.0; 2],
        }
    }

    pub fn head_for(&mut self, cutoff: Hertz, rate: Rate, frames: usize) {
        self.pole.head_for(pole(cutoff, rate), frames);
    }

    pub fn is_on(&self) -> bool {
        !self.pole.is_at([0.0])
    }

    /// Jumps to the target, with no memory. Only for a filter through which nothing sounds.
    pub fn forget(&mut self) {
        self.pole.finish();
        self.last = [0.0; 2];
    }

    pub fn process(&mut self, channels: &mut [&mut [f32]]) {
        let frames = channels.first().map_or(0, |channel| channel.len());
        if !self.is_on() || frames == 0 {
            return;
        }
        let stride = if self.pole.is_still() { frames } else { STRIDE };
        for start in (0..frames).step_by(stride) {
            let end = (start + stride).min(frames);
            // Starting from the value before, a filter that was off needs no memory.
            let [[pole], _] = self.pole.advance(end - start);
            for (channel, last) in channels.iter_mut().zip(&mut self.last) {
                filter(&mut channel[start..end], pole, last);
            }
        }
    }
}

fn pole(cutoff: Hertz, rate: Rate) -> [f32; 1] {
    [if cutoff < Hertz::OPEN {
        (-std::f32::consts::TAU * cutoff.0 / rate.get() as f32).exp()
    } else {
        0.0
    }]
}

/// Four samples at a time, of which only the last is waited for by the next four.
fn filter(samples: &mut [f32], pole: f32, last: &mut f32) {
    let (feed, powers) = (
        1.0 - pole,
        [
            pole,
            pole * pole,
            pole * pole * pole,
            pole * pole * pole * pole,
        ],
    );
    let (fours, rest) = samples.as_chunks_mut::<4>();
    let mut y = *last;
    for four in fours {
        // The offset is far below hearing, and keeps a decay clear of denormals.
        let a = four[0] * feed + 1e-20;
        let b = four[1] * feed + a * pole;
        let c = four[2] * feed + b * pole;
        let d = four[3] * feed + c * pole;
        *four = [
            a + y * powers[0],
            b + y * powers[1],
            c + y * powers[2],
            d + y * powers[3],
        ];
        y = four[3];
    }
    for sample in rest {
        y = *sample * feed + y * pole;
        *sample = y;
    }
    *last = y;
}
