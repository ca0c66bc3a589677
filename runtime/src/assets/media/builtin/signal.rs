//! The parts that sounds are made of: sources, a filter, mixing and finishing.
//!
//! Times are seconds and frequencies hertz. Each step is one plain pass over the samples, because
//! iterator adaptors cost several times as much in an unoptimised build.

use std::f32::consts::{PI, TAU};

use super::RATE;
use super::curve::{ATTACK, settle, smoothstep, strike};

/// Seconds per sample.
const TICK: f32 = 1.0 / RATE as f32;
/// Oscillators make nothing above this, which leaves room for a catalog to raise the pitch.
const HIGHEST_HZ: f32 = 12_000.0;
/// Points in one cycle of an oscillator's table.
const CYCLE: usize = 2048;

fn frames(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

/// A seeded xorshift generator, so that a sound is the same every time.
pub(super) struct Random(u32);

impl Random {
    pub(super) fn new(seed: u32) -> Self {
        // Small seeds are spread out, and the state must not be zero.
        Self(seed.wrapping_mul(0x9e37_79b9) | 1)
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        low + (high - low) * (self.0 as f32 / u32::MAX as f32)
    }
}

/// Mono samples at [`RATE`], at no particular level.
#[derive(Clone)]
pub(super) struct Signal(Vec<f32>);

impl Signal {
    pub(super) fn silence(length: f32) -> Self {
        Self(vec![0.0; frames(length)])
    }

    /// White noise.
    pub(super) fn noise(length: f32, seed: u32) -> Self {
        let mut random = Random::new(seed);
        Self::silence(length).map(|_, _| random.between(-1.0, 1.0))
    }

    /// An oscillator with these harmonic levels, less those that its highest pitch could alias.
    pub(super) fn tone(length: f32, harmonics: &[f32], hz: impl Fn(f32) -> f32) -> Self {
        let pitch = Self::silence(length).map(|t, _| hz(t));
        let allowed = (HIGHEST_HZ / pitch.peak()) as usize;
        let mut table = vec![0.0; CYCLE + 1];
        for (harmonic, level) in (1..=allowed).zip(harmonics) {
            for (i, point) in table.iter_mut().enumerate() {
                *point += level * (TAU * (harmonic * i % CYCLE) as f32 / CYCLE as f32).sin();
            }
        }
        let table = table.as_slice();
        // An `f32` phase would drift, and loops count on a whole number of cycles.
        let mut phase = 0.0f64;
        pitch.map(|_, hz| {
            let i = phase as usize;
            let sample = table[i] + (table[i + 1] - table[i]) * (phase - i as f64) as f32;
            phase += hz as f64 * (CYCLE as f64 / RATE as f64);
            if phase >= CYCLE as f64 {
                phase -= CYCLE as f64;
            }
            sample
        })
    }

    /// Multiplies by an envelope.
    pub(super) fn shape(self, gain: impl Fn(f32) -> f32) -> Self {
        self.map(|t, sample| sample * gain(t))
    }

    /// Keeps a band, narrower as `q` grows, and rolls off steeply above it so that noise does not
    /// hiss. A state-variable filter, as that stays stable while its centre moves.
    pub(super) fn band(self, q: f32, hz: impl Fn(f32) -> f32) -> Self {
        let (mut s1, mut s2, mut soft, mut softer) = (0.0, 0.0, 0.0, 0.0);
        self.map(|t, sample| {
            let g = (PI * TICK * hz(t)).tan();
            let band = (s1 + g * (sample - s2)) / (1.0 + g * (g + 1.0 / q));
            s1 = 2.0 * band - s1;
            s2 += 2.0 * g * band;
            let follow = 6.0 * g / (1.0 + 6.0 * g);
            soft += follow * (band - soft);
            softer += follow * (soft - softer);
            softer
        })
    }

    /// Rounds off the peaks, for more weight at the same peak level. For dull signals only: the
    /// curve triples the bandwidth.
    pub(super) fn saturate(self) -> Self {
        let scale = 1.0 / self.peak();
        self.map(|_, sample| {
            let x = sample * scale;
            x * (1.5 - 0.5 * x * x)
        })
    }

    /// Adds `layer` from the time `at`, scaled to peak at `level`.
    pub(super) fn mix(mut self, at: f32, level: f32, layer: Self) -> Self {
        let gain = level / layer.peak();
        let (into, from) = (&mut self.0[frames(at)..], layer.0.as_slice());
        let (mut i, count) = (0, into.len().min(from.len()));
        while i < count {
            into[i] += gain * from[i];
            i += 1;
        }
        self
    }

    /// Adds a struck sine from the time `at`, which dies away over `length`.
    pub(super) fn ring(mut self, at: f32, level: f32, hz: f32, length: f32) -> Self {
        let into = &mut self.0[frames(at)..];
        // A point that turns and shrinks gives a decaying sine with no call per sample.
        let shrink = (-6.9 * TICK / length).exp();
        let (sin, cos) = (TAU * TICK * hz).sin_cos();
        let (sin, cos) = (sin * shrink, cos * shrink);
        let (mut x, mut y) = (level, 0.0);
        let (mut i, count) = (0, into.len().min(frames(length)));
        let (attack, release) = (frames(ATTACK), frames(length * 0.9));
        while i < count {
            into[i] += if i < attack {
                y * smoothstep(i as f32, attack as f32)
            } else if i > release {
                y * (count - i) as f32 / (count - release) as f32
            } else {
                y
            };
            (x, y) = (x * cos - y * sin, x * sin + y * cos);
            i += 1;
        }
        self
    }

    /// Finishes a sound that ends in silence: its first and last samples become zero.
    pub(super) fn ended(mut self) -> Self {
        let count = self.0.len();
        let fade = count / 8;
        for (i, sample) in self.0.iter_mut().rev().take(fade).enumerate() {
            *sample *= smoothstep(i as f32, fade as f32);
        }
        // The offset is taken out as a smooth arch, whose mean is 1/6, so the ends stay put.
        let height = 6.0 * self.mean();
        let last = (count - 1) as f32 * TICK;
        self.map(|t, sample| sample - height * (t / last) * (1.0 - t / last))
    }

    /// Makes noise repeat every `period`, by fading what runs past it over the beginning.
    pub(super) fn wrapped(mut self, period: f32) -> Self {
        let overrun = self.0.split_off(frames(period));
        for (i, (head, tail)) in self.0.iter_mut().zip(&overrun).enumerate() {
            let (fade_in, fade_out) = (0.5 * PI * i as f32 / overrun.len() as f32).sin_cos();
            *head = *head * fade_in + tail * fade_out;
        }
        self
    }

    /// Finishes one period of a sound that is never silent. It is turned to begin at a gentle
    /// zero crossing, so that it does not click when played once.
    pub(super) fn looped(self) -> Self {
        let mean = self.mean();
        let Self(mut samples) = self.map(|_, sample| sample - mean);
        let edge = |i: usize| samples[i - 1].abs() + samples[i].abs();
        let roughness = |i: usize| 8.0 * edge(i) + edge(i - 12) + edge(i + 12);
        let start = (13..frames(0.04))
            .map(|i| (roughness(i), i))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, i)| i);
        samples.rotate_left(start);
        Self(samples)
    }

    /// The samples, scaled to this peak.
    pub(super) fn into_samples(self, peak: f32) -> Vec<f32> {
        let gain = peak / self.peak();
        self.map(|_, sample| sample * gain).0
    }

    /// Replaces each sample with a function of its time and its value.
    fn map(mut self, mut f: impl FnMut(f32, f32) -> f32) -> Self {
        let samples = self.0.as_mut_slice();
        let (mut i, count) = (0, samples.len());
        while i < count {
            samples[i] = f(i as f32 * TICK, samples[i]);
            i += 1;
        }
        self
    }

    fn mean(&self) -> f32 {
        self.0.iter().sum::<f32>() / self.0.len() as f32
    }

    /// Never zero, so that it can be divided by.
    fn peak(&self) -> f32 {
        let mut peak = f32::EPSILON;
        for &sample in &self.0 {
            if sample > peak {
                peak = sample;
            } else if -sample > peak {
                peak = -sample;
            }
        }
        peak
    }
}

/// A struck band of noise around `hz`, which dies away over `length`.
pub(super) fn burst(length: f32, q: f32, hz: f32) -> Signal {
    Signal::noise(length, hz as u32)
        .band(q, |_| hz)
        .shape(|t| strike(t, length))
}

/// A low note that drops in pitch as it dies away: the weight of a blow.
pub(super) fn thump(length: f32, from: f32, to: f32) -> Signal {
    Signal::tone(length, &[1.0, 0.3, 0.1], |t| {
        settle(t, length / 8.0, from, to)
    })
    .shape(|t| strike(t, length))
}
