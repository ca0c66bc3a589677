//! The limiter on the output. It adds no delay: it is shown a forecast of the next frames, and eases
//! down ahead of a peak in that. A peak that the forecast missed is caught as it comes.

use super::{Param, Stage};
use crate::dsp::{BLOCK, peak, tame};
use crate::units::{Rate, Seconds};

/// −0.2 dBFS. Below it, samples pass bit for bit.
pub(crate) const CEILING: f32 = 0.977;
const LOOK_AHEAD: Seconds = Seconds(0.001_34);
/// Longer than a period of the lowest tone, so that a steady tone gets a steady gain.
const HOLD: Seconds = Seconds(0.05);
/// With the hold, even the deepest reduction is gone within half a second.
const RELEASE: Seconds = Seconds(0.06);
const RELEASE_FLOOR_PER_SECOND: f32 = 0.05;

pub(crate) struct Limiter {
    look_ahead: usize,
    /// How much of a peak's reduction applies at each distance before it, the farthest first.
    window: [f32; BLOCK + 1],
    /// The most gain that each frame of the forecast may have.
    allowed: [f32; 2 * BLOCK],
    /// The next frame's place in `allowed`. None if no peak is in sight.
    next: Option<usize>,
    gain: f32,
    held_for: usize,
    hold: usize,
    release: (f32, f32),
}

impl Limiter {
    pub fn new(rate: Rate) -> Self {
        let look_ahead = (LOOK_AHEAD.frames(rate) as usize).clamp(1, BLOCK);
        let share = |index: usize| (index + 1) as f32 / (look_ahead + 1) as f32;
        Self {
            look_ahead,
            window: std::array::from_fn(|index| {
                0.5 - 0.5 * (std::f32::consts::PI * share(index)).cos()
            }),
            allowed: [1.0; 2 * BLOCK],
            next: None,
            gain: 1.0,
            held_for: 0,
            hold: HOLD.frames(rate) as usize,
            release: (
                (-1.0 / RELEASE.frames(rate) as f32).exp(),
                RELEASE_FLOOR_PER_SECOND / rate.get() as f32,
            ),
        }
    }

    /// How many frames past the one that is output a forecast must reach.
    pub fn look_ahead(&self) -> usize {
        self.look_ahead
    }

    /// Takes what the next frames are likely to be, up to two blocks. No channels mean no peak.
    pub fn foresee(&mut self, forecast: &[&mut [f32]]) {
        self.next = is_over(forecast).then_some(0);
        if self.next.is_none() {
            return;
        }
        self.allowed.fill(1.0);
        for at in 0..forecast[0].len() {
            let gain = most_gain(forecast, at);
            if gain >= 1.0 {
                continue;
            }
            if let Some(from) = at.checked_sub(self.look_ahead) {
                for (allowed, weight) in self.allowed[from..=at].iter_mut().zip(&self.window) {
                    *allowed = allowed.min((1.0 - weight) + gain * weight);
                }
            } else {
                // Too near for the window, as the peak of a sound that has just begun is.
                let step = (self.gain - gain).max(0.0) / (at + 1) as f32;
                for (left, allowed) in self.allowed[..=at].iter_mut().rev().enumerate() {
                    *allowed = allowed.min(gain + step * left as f32);
                }
            }
        }
    }
}

fn is_over(channels: &[&mut [f32]]) -> bool {
    channels
        .iter()
        .any(|channel| !(..=CEILING).contains(&peak(channel)))
}

fn most_gain(channels: &[&mut [f32]], at: usize) -> f32 {
    CEILING
        / channels
            .iter()
            .fold(0.0, |level, channel| channel[at].abs().max(level))
}

impl Stage for Limiter {
    fn set(&mut self, _: Param, _: f32) {}

    fn settle(&mut self) {
        (self.next, self.gain) = (None, 1.0);
    }

    fn is_active(&self) -> bool {
        self.next.is_some() || self.gain < 1.0
    }

    fn is_ringing(&self) -> bool {
        false
    }

    fn process(&mut self, channels: &mut [&mut [f32]], _: usize) {
        if !self.is_active() && !is_over(channels) {
            return;
        }
        channels.iter_mut().for_each(|channel| _ = tame(channel));
        let frames = channels.first().map_or(0, |channel| channel.len());
        for at in 0..frames {
            let foreseen = self.next.and_then(|next| self.allowed.get(next + at));
            let allowed = foreseen.unwrap_or(&1.0).min(most_gain(channels, at));
            // A peak that is almost as high as the last one renews the hold too.
            if allowed < 1.0 && allowed <= self.gain * 1.02 {
                self.held_for = 0;
            } else if self.held_for < self.hold {
                self.held_for += 1;
            } else {
                self.gain += (1.0 - self.gain) * (1.0 - self.release.0) + self.release.1;
            }
            self.gain = self.gain.min(allowed);
            for channel in channels.iter_mut() {
                channel[at] = (channel[at] * self.gain).clamp(-1.0, 1.0);
            }
        }
        self.next = self.next.map(|next| next + frames);
    }
}
