//! The limiter on the master. It adds no delay of its own: it looks ahead into frames that are
//! mixed but not yet output.

use super::BLOCK;
use crate::units::{Rate, Seconds};

/// −0.2 dBFS. Below it, samples pass bit for bit.
const CEILING: f32 = 0.977;
const LOOK_AHEAD: Seconds = Seconds(0.001_34);
/// Longer than a period of the lowest tone, so that a steady tone gets a steady gain.
const HOLD: Seconds = Seconds(0.05);
/// With the hold, even the deepest reduction is gone within half a second.
const RELEASE: Seconds = Seconds(0.06);
const RELEASE_FLOOR_PER_SECOND: f32 = 0.05;

pub(super) struct Limiter {
    look_ahead: usize,
    /// How much of a peak's reduction applies at each distance before it, the farthest first.
    window: [f32; BLOCK + 1],
    /// The most gain that each waiting frame may have.
    allowed: [f32; 2 * BLOCK],
    is_needed: bool,
    gain: f32,
    held_for: usize,
    hold: usize,
    release: (f32, f32),
}

impl Limiter {
    pub fn new(rate: Rate) -> Self {
        let look_ahead = (LOOK_AHEAD.frames(rate) as usize).clamp(1, BLOCK);
        let rise = |index: usize| (index + 1) as f32 / (look_ahead + 1) as f32;
        Self {
            look_ahead,
            window: std::array::from_fn(|index| {
                0.5 - 0.5 * (std::f32::consts::PI * rise(index)).cos()
            }),
            allowed: [1.0; 2 * BLOCK],
            is_needed: false,
            gain: 1.0,
            held_for: 0,
            hold: HOLD.frames(rate) as usize,
            release: (
                (-1.0 / RELEASE.frames(rate) as f32).exp(),
                RELEASE_FLOOR_PER_SECOND / rate.get() as f32,
            ),
        }
    }

    /// How many frames must wait behind the one that is output.
    pub fn look_ahead(&self) -> usize {
        self.look_ahead
    }

    /// Looks at the waiting frames anew.
    pub fn inspect(&mut self, [left, right]: [&[f32]; 2], peak: f32) {
        self.is_needed = peak > CEILING;
        if !self.is_needed {
            return;
        }
        self.allowed.fill(1.0);
        for (at, (left, right)) in left.iter().zip(right).enumerate() {
            let gain = CEILING / left.abs().max(right.abs());
            if gain < 1.0 {
                let before = at.min(self.look_ahead);
                let window = &self.window[self.look_ahead - before..=self.look_ahead];
                for (allowed, weight) in self.allowed[at - before..=at].iter_mut().zip(window) {
                    *allowed = allowed.min((1.0 - weight) + gain * weight);
                }
            }
        }
    }

    /// Outputs the inspected frames from `from` on.
    pub fn output(&mut self, [left, right]: [&[f32]; 2], from: usize, out: &mut [[f32; 2]]) {
        let frames = left[from..].iter().zip(&right[from..]);
        if !self.is_needed && self.gain == 1.0 {
            return out
                .iter_mut()
                .zip(frames)
                .for_each(|(out, (left, right))| *out = [*left, *right]);
        }
        for ((out, (left, right)), &allowed) in
            out.iter_mut().zip(frames).zip(&self.allowed[from..])
        {
            let allowed = if self.is_needed { allowed } else { 1.0 };
            // A peak that is almost as high as the last one renews the hold too.
            if allowed < 1.0 && allowed <= self.gain * 1.02 {
                self.held_for = 0;
            } else if self.held_for < self.hold {
                self.held_for += 1;
            } else {
                self.gain += (1.0 - self.gain) * (1.0 - self.release.0) + self.release.1;
            }
            self.gain = self.gain.min(allowed);
            *out = [left, right].map(|sample| (sample * self.gain).clamp(-1.0, 1.0));
        }
    }
}
