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
    /// The reduction that each waiting frame needs: 0 for none.
    needed: [f32; 2 * BLOCK],
    is_needed: bool,
    reduction: f32,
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
            needed: [0.0; 2 * BLOCK],
            is_needed: false,
            reduction: 0.0,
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
        self.needed.fill(0.0);
        for (at, (left, right)) in left.iter().zip(right).enumerate() {
            let depth = 1.0 - CEILING / left.abs().max(right.abs());
            if depth > 0.0 {
                let before = at.min(self.look_ahead);
                let window = &self.window[self.look_ahead - before..=self.look_ahead];
                for (needed, weight) in self.needed[at - before..=at].iter_mut().zip(window) {
                    *needed = needed.max(depth * weight);
                }
            }
        }
    }

    /// Outputs the inspected frames from `from` on.
    pub fn output(&mut self, [left, right]: [&[f32]; 2], from: usize, out: &mut [[f32; 2]]) {
        let frames = left[from..].iter().zip(&right[from..]);
        if !self.is_needed && self.reduction == 0.0 {
            return out
                .iter_mut()
                .zip(frames)
                .for_each(|(out, (left, right))| *out = [*left, *right]);
        }
        for ((out, (left, right)), &needed) in out.iter_mut().zip(frames).zip(&self.needed[from..])
        {
            let needed = if self.is_needed { needed } else { 0.0 };
            // A peak that is almost as high as the last one renews the hold too.
            if needed > 0.0 && 1.0 - needed <= (1.0 - self.reduction) * 1.02 {
                self.held_for = 0;
            } else if self.held_for < self.hold {
                self.held_for += 1;
            } else {
                self.reduction = self.reduction * self.release.0 - self.release.1;
            }
            self.reduction = self.reduction.max(needed);
            *out = [left, right].map(|sample| (sample * (1.0 - self.reduction)).clamp(-1.0, 1.0));
        }
    }
}
