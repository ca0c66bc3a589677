//! A feedback delay network: sixteen delay lines that feed each other through a Hadamard matrix.
//! Every line is longer than a block, so a whole block is read before any of it is written back.

use super::delay_line::DelayLine;
use super::simd::Simd;
use super::{BLOCK, Buffer};
use crate::units::{Rate, Seconds};

const LINES: usize = 16;
/// In milliseconds. No two are in a simple ratio, and together they give about one resonance for
/// each hertz, which is too dense to ring.
const LENGTHS: [f64; LINES] = [
    19.7, 23.9, 28.3, 33.1, 37.9, 43.3, 47.1, 53.7, 59.3, 64.9, 71.3, 76.7, 83.1, 89.9, 97.3, 104.9,
];
/// All-pass filters that smear a click before it enters, so that the tail is dense from its start.
const DIFFUSERS: [f64; 6] = [1.31, 2.23, 3.71, 5.87, 8.93, 12.7];
const DIFFUSION: f32 = 0.6;
/// The frequency at which `damping` is stated.
const HIGHS: f32 = 6000.0;
/// Rooms return little above this.
const BRIGHTNESS: f32 = 6000.0;

#[derive(Clone, Copy, Default)]
struct Loss {
    /// The feed and the pole of a low-pass with the line's gain built in.
    now: [f32; 2],
    /// What they are to be at the end of the next block.
    target: [f32; 2],
    state: f32,
}

pub(crate) struct Fdn {
    rate: Rate,
    lines: [(DelayLine, usize); LINES],
    diffusers: [(DelayLine, usize); DIFFUSERS.len()],
    losses: [Loss; LINES],
    /// Makes the tail's energy that of the input, whatever the decay. Now, and after the next block.
    scale: [f32; 2],
    dullness: f32,
    dulled: f32,
    block: Box<[[f32; BLOCK]; LINES]>,
}

impl Fdn {
    pub fn new(rate: Rate) -> Self {
        let line = |milliseconds: f64, least: usize| {
            // Odd lengths share fewer factors.
            let length = (Seconds(milliseconds / 1000.0).frames(rate) as usize + least) | 1;
            (DelayLine::new(length + BLOCK), length)
        };
        let lengthen = BLOCK.saturating_sub(Seconds(LENGTHS[0] / 1000.0).frames(rate) as usize);
        Self {
            rate,
            lines: LENGTHS.map(|length| line(length, lengthen)),
            diffusers: DIFFUSERS.map(|length| line(length, 0)),
            losses: [Loss::default(); LINES],
            scale: [0.0; 2],
            dullness: (-std::f32::consts::TAU * BRIGHTNESS / rate.get() as f32).exp(),
            dulled: 0.0,
            block: Box::new([[0.0; BLOCK]; LINES]),
        }
    }

    pub fn tune(&mut self, decay: f32, damping: f32) {
        let cosine = (std::f32::consts::TAU * (HIGHS / self.rate.get() as f32).min(0.5)).cos();
        let mut kept = 0.0;
        for (loss, (_, length)) in self.losses.iter_mut().zip(&self.lines) {
            let gain = |decay: f32| 0.001_f32.powf(*length as f32 / self.rate.get() as f32 / decay);
            let (low, high) = (gain(decay), gain(decay * (1.0 - 0.9 * damping)));
            // The pole at which a one-pole low-pass has the gain high / low at `HIGHS`.
            let power = f64::from((high / low).clamp(0.05, 0.999_999)).powi(2);
            let middle = (1.0 - power * f64::from(cosine)) / (1.0 - power);
            let pole = (middle + (middle * middle - 1.0).sqrt()).recip() as f32;
            loss.target = [low * (1.0 - pole), pole];
            kept += low * low / LINES as f32;
        }
        self.scale[1] = (1.0 - kept).sqrt();
    }

    /// Jumps to the tuning, which otherwise takes a block.
    pub fn settle(&mut self) {
        self.losses
            .iter_mut()
            .for_each(|loss| loss.now = loss.target);
        self.scale[0] = self.scale[1];
    }

    /// Takes no more input, and dies away at once: no old tail may wait for the next zone.
    pub fn run_down(&mut self) {
        self.tune(0.05, 0.0);
        self.scale[1] = 0.0;
    }

    /// The longest that a sound can stay inside unheard.
    pub fn latency(&self) -> usize {
        self.lines[LINES - 1].1
            + 4 * self
                .diffusers
                .iter()
                .map(|(_, length)| length)
                .sum::<usize>()
    }

    /// Overwrites `out` with the next block.
    pub fn process(&mut self, input: &mut [f32; BLOCK], out: &mut [Buffer]) {
        Simd::detect().widely(
            #[inline(always)]
            || self.run(input, out),
        );
    }

    #[inline(always)]
    fn run(&mut self, input: &mut [f32; BLOCK], out: &mut [Buffer]) {
        let (mut scale, step) = (
            self.scale[0],
            (self.scale[1] - self.scale[0]) / BLOCK as f32,
        );
        let mut dulled = self.dulled;
        for sample in input.iter_mut() {
            // The offset is far below hearing, and keeps every filter here clear of denormals.
            dulled = (*sample + 1e-20) * (1.0 - self.dullness) + dulled * self.dullness;
            scale += step;
            *sample = dulled * scale + 1e-20;
        }
        self.dulled = dulled;
        for (line, length) in &mut self.diffusers {
            // Nothing comes round again within a run.
            for run in input.chunks_mut(*length) {
                let fed = &mut self.block[0][..run.len()];
                line.read(*length, fed);
                for (sample, fed) in run.iter_mut().zip(&mut *fed) {
                    let delayed = *fed;
                    *fed = *sample + DIFFUSION * delayed;
                    *sample = delayed - DIFFUSION * *fed;
                }
                line.write(fed);
            }
        }

        let block = &mut *self.block;
        for (samples, (line, length)) in block.iter_mut().zip(&self.lines) {
            line.read(*length, samples);
        }
        // Each channel has lines of its own, so that no two are related.
        out.fill(Buffer::default());
        let (count, mut lines) = (out.len(), [0; LINES]);
        let channel = |index: usize| (index ^ index >> 1) % count;
        (0..LINES).for_each(|index| lines[channel(index)] += count);
        for (index, samples) in block.iter().enumerate() {
            // All have one level, and together the same power, however many they are.
            let level = (LINES as f32 / lines[channel(index)] as f32).sqrt();
            let gain = level * sign(index / 2, 0b0110_1001);
            out[channel(index)]
                .0
                .iter_mut()
                .zip(samples)
                .for_each(|(out, sample)| *out += sample * gain);
        }
        match self.losses.iter().all(|loss| loss.now == loss.target) {
            true => lose(block, &mut self.losses, |loss, _| loss.now),
            false => lose(block, &mut self.losses, |Loss { now, target, .. }, at| {
                let share = (at + 1) as f32 / BLOCK as f32;
                [
                    now[0] + (target[0] - now[0]) * share,
                    now[1] + (target[1] - now[1]) * share,
                ]
            }),
        }
        hadamard(block);
        for (index, samples) in block.iter_mut().enumerate() {
            let way = sign(index, 0b1011_1000_0110_1110);
            samples
                .iter_mut()
                .zip(input.iter())
                .for_each(|(sample, input)| *sample = 0.25 * (*sample + way * input));
            // Shifted, because the matrix alone is its own inverse.
            self.lines[(5 * index + 3) % LINES].0.write(samples);
        }
        self.settle();
    }
}

/// Runs each line's low-pass, four side by side: each waits on its own last sample.
#[inline(always)]
fn lose(
    block: &mut [[f32; BLOCK]; LINES],
    losses: &mut [Loss; LINES],
    tuning: impl Fn(&Loss, usize) -> [f32; 2],
) {
    for (lines, kept) in block
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(losses.as_chunks_mut::<4>().0)
    {
        let mut losses = *kept;
        for at in 0..BLOCK {
            for (samples, loss) in lines.iter_mut().zip(&mut losses) {
                let [feed, pole] = tuning(loss, at);
                loss.state = samples[at] * feed + loss.state * pole;
                samples[at] = loss.state;
            }
        }
        *kept = losses;
    }
}

fn sign(index: usize, pattern: u16) -> f32 {
    if pattern >> index & 1 == 1 { 1.0 } else { -1.0 }
}

/// Four times an orthogonal matrix.
#[inline(always)]
fn hadamard(block: &mut [[f32; BLOCK]; LINES]) {
    for half in [1, 2, 4, 8] {
        for group in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = group.split_at_mut(half);
            for (a, b) in upper
                .as_flattened_mut()
                .iter_mut()
                .zip(lower.as_flattened_mut())
            {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}
