//! A compressor of peaks, with a hard knee. It works in octaves of level.

use super::unit::{OCTAVES, amplify, frames, glide, in_blocks, link, pace};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, Glide, fast};

const THRESHOLD: Number = Number::new(
    "threshold_db",
    [-100.0, 24.0],
    -18.0,
    "The peak above which a compressor turns the sound down.",
)
.in_unit("dB");
const RATIO: Number = Number::new(
    "ratio",
    [1.0, 1000.0],
    4.0,
    "Compression ratio: 4 means 4:1.",
);
const ATTACK: Number = Number::new(
    "attack",
    [0.0, 10.0],
    0.01,
    "Attack time: seconds to complete 63% of a gain reduction.",
)
.in_unit("s");
pub(super) const RELEASE: Number = Number::new(
    "release",
    [0.0, 10.0],
    0.1,
    "Release time: seconds to recover 63% of a gain reduction.",
)
.in_unit("s");
const MAKEUP: Number = Number::new(
    "makeup_db",
    [-60.0, 60.0],
    0.0,
    "Decibels to add after a compressor.",
)
.in_unit("dB");

pub(super) const KIND: Kind = Kind {
    name: "compressor",
    numbers: &[THRESHOLD, RATIO, ATTACK, RELEASE, MAKEUP],
    others: &["sidechain"],
    needs: &[],
    make: |setup, supplies| Box::new(Compressor::new(setup, supplies.has_sidechain)),
};

#[derive(Clone, Copy)]
struct Compressor {
    rate: f32,
    threshold: Glide,
    /// The share of what is over the threshold that is taken off.
    slope: Glide,
    makeup: Glide,
    /// Paces.
    attack: f32,
    release: f32,
    /// How far the last peaks were over the threshold, and how much of that counts by now.
    asked: f64,
    reduction: f64,
    /// The levels of the sidechain's next frames, if it has one.
    key: Option<[f32; BLOCK]>,
}

impl Compressor {
    fn new(setup: &Setup, has_sidechain: bool) -> Self {
        Self {
            rate: setup.rate() as f32,
            threshold: glide(setup),
            slope: glide(setup),
            makeup: glide(setup),
            attack: 1.0,
            release: 1.0,
            asked: 0.0,
            reduction: 0.0,
            key: has_sidechain.then_some([0.0; BLOCK]),
        }
    }

    #[inline(always)]
    fn run(&mut self, channels: &mut [&mut [f32]]) {
        let (mut levels, mut values) = (self.key.unwrap_or([0.0; BLOCK]), [0.0; BLOCK]);
        let (levels, values) = (
            &mut levels[..frames(channels)],
            &mut values[..frames(channels)],
        );
        if self.key.is_none() {
            link(channels.iter().map(|channel| &**channel), levels);
        }
        self.threshold.fill(values);
        for (level, threshold) in levels.iter_mut().zip(&*values) {
            let over = fast::log2(*level + 1e-12) - threshold;
            // Never nothing, which would decay into denormals.
            *level = if over > 1e-12 { over } else { 1e-12 };
        }
        // The first follower holds each peak, so that a steady tone gets the ratio that is asked for.
        let (attack, release) = (f64::from(self.attack), f64::from(self.release));
        let (mut asked, mut reduction) = (self.asked, self.reduction);
        for level in levels.iter_mut() {
            let over = f64::from(*level);
            let released = asked * (1.0 - release) + over * release;
            asked = if over > released { over } else { released };
            let attacked = reduction * (1.0 - attack) + asked * attack;
            reduction = if attacked < asked { attacked } else { asked };
            *level = reduction as f32;
        }
        (self.asked, self.reduction) = (asked, reduction);
        self.slope.fill(values);
        (levels.iter_mut().zip(&*values)).for_each(|(level, slope)| *level *= slope);
        self.makeup.fill(values);
        (levels.iter_mut().zip(&*values))
            .for_each(|(level, makeup)| *level = fast::exp2(makeup - *level));
        amplify(channels, levels);
    }
}

impl Effect for Compressor {
    fn set(&mut self, key: &str, value: f32) {
        match key {
            _ if key == THRESHOLD.name => self.threshold.set(value * OCTAVES),
            _ if key == RATIO.name => self.slope.set(1.0 - value.recip()),
            _ if key == ATTACK.name => self.attack = pace(value, self.rate),
            _ if key == RELEASE.name => self.release = pace(value, self.rate),
            _ => self.makeup.set(value * OCTAVES),
        }
    }

    /// It stays awake while it lets go, or a short silence would do that at once.
    fn tail(&self) -> f32 {
        if self.asked > 1e-3 {
            10.0 / (self.release * self.rate)
        } else {
            0.0
        }
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        Simd::detect().widely(
            #[inline(always)]
            || self.run(channels),
        );
    }
}

impl Unit for Compressor {
    fn settle(&mut self) {
        [&mut self.threshold, &mut self.slope, &mut self.makeup]
            .into_iter()
            .for_each(Glide::finish);
        (self.asked, self.reduction) = (0.0, 0.0);
    }

    fn listen(&mut self, key: &[&[f32]], frames: usize) {
        if let Some(levels) = &mut self.key {
            link(key.iter().copied(), &mut levels[..frames]);
        }
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        // The sidechain is taken to go on as it was.
        let level = (self.threshold.value() + self.asked as f32).exp2();
        let key = self.key.map(|_| [level; BLOCK]);
        in_blocks(Self { key, ..*self }, channels);
    }

    #[cfg(feature = "tools")]
    fn reduction_db(&self) -> f32 {
        self.reduction as f32 * self.slope.value() / OCTAVES
    }

    fn boost(&self) -> f32 {
        self.makeup.target().exp2()
    }
}
