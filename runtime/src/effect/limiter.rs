//! A limiter that delays nothing: it turns a peak down as that comes.

use super::compressor::RELEASE;
use super::unit::{OCTAVES, amplify, frames, glide, in_blocks, link, pace};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::{BLOCK, Glide};

const CEILING: Number = Number::new(
    "ceiling_db",
    [-100.0, 24.0],
    -1.0,
    "The highest peak that a limiter lets through.",
)
.in_unit("dB");

pub(super) const KIND: Kind = Kind {
    name: "limiter",
    numbers: &[CEILING, RELEASE],
    others: &[],
    needs: &[],
    make: |setup, _| Box::new(Limiter::new(setup)),
};

/// Seconds from one peak of the lowest tone to its next, so that a steady tone gets a steady gain.
const HOLD: f32 = 0.025;

#[derive(Clone, Copy)]
struct Limiter {
    rate: f32,
    ceiling: Glide,
    release: f32,
    /// The last peaks. Only what is over the ceiling is let go of slowly.
    level: f32,
    /// Frames until it is.
    held: u32,
}

impl Limiter {
    fn new(setup: &Setup) -> Self {
        Self {
            rate: setup.rate() as f32,
            ceiling: glide(setup),
            release: 1.0,
            level: 0.0,
            held: 0,
        }
    }
}

impl Effect for Limiter {
    fn set(&mut self, key: &str, value: f32) {
        match key == CEILING.name {
            true => self.ceiling.set((value * OCTAVES).exp2()),
            // Quicker, the gain would jump.
            false => self.release = pace(value.max(0.005), self.rate),
        }
    }

    fn tail(&self) -> f32 {
        if self.level > self.ceiling.value() * 1.001 {
            HOLD + 10.0 / (self.release * self.rate)
        } else {
            0.0
        }
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let (mut gains, mut ceilings) = ([0.0; BLOCK], [0.0; BLOCK]);
        let (gains, ceilings) = (
            &mut gains[..frames(channels)],
            &mut ceilings[..frames(channels)],
        );
        link(channels.iter().map(|channel| &**channel), gains);
        self.ceiling.fill(ceilings);
        let (hold, mut level, mut held) = ((HOLD * self.rate) as u32, self.level, self.held);
        for (gain, &ceiling) in gains.iter_mut().zip(&*ceilings) {
            // A peak that is almost as high as the last one renews the hold too.
            if *gain > 0.99 * level {
                (level, held) = (level.max(*gain), hold);
            } else if held > 0 {
                held -= 1;
            } else if level > 1.001 * ceiling {
                level = (level / (1.0 + self.release * (level / ceiling - 1.0)) * 0.999_999_9)
                    .max(*gain);
            } else {
                level = (level * 0.999 + 1e-12).max(*gain);
            }
            *gain = level;
        }
        (self.level, self.held) = (level, held);
        for (gain, &ceiling) in gains.iter_mut().zip(&*ceilings) {
            *gain = if *gain > ceiling {
                ceiling / *gain
            } else {
                1.0
            };
        }
        amplify(channels, gains);
    }
}

impl Unit for Limiter {
    fn settle(&mut self) {
        self.ceiling.finish();
        (self.level, self.held) = (0.0, 0);
    }

    #[cfg(feature = "tools")]
    fn reduction_db(&self) -> f32 {
        (self.level / self.ceiling.value()).max(1.0).log2() / OCTAVES
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        in_blocks(*self, channels);
    }
}
