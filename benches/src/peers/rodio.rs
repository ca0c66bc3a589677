//! rodio's own mixer, with its `Speed`, `Amplify` and `Spatial`, moved as its `SpatialPlayer` does.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rodio::buffer::SamplesBuffer;
use rodio::mixer::MixerSource;
use rodio::source::Spatial;
use rodio::{ChannelCount, SampleRate, Source};

use super::{Mixer, Peer, Starter};
use crate::Result;
use crate::scenes::{Position, RATE, Scene};
use crate::tone::Clip;

const EARS: [Position; 2] = [[-0.1, 0.0, 0.0], [0.1, 0.0, 0.0]];
const MONO: ChannelCount = ChannelCount::new(1).unwrap();
const STEREO: ChannelCount = ChannelCount::new(2).unwrap();

pub struct Rodio;

impl Peer for Rodio {
    fn name(&self) -> &str {
        "rodio 0.23"
    }

    /// The inverse square of the distance, times up to twice as much for the farther ear.
    fn gains(&self, [x, y, z]: Position) -> [f32; 2] {
        let [left, right] = EARS.map(|ear| (x - ear[0]).hypot(y).hypot(z));
        let lean = (left - right) / (EARS[1][0] - EARS[0][0]) / 4.0;
        [(0.75 + lean) / left.powi(2), (0.75 - lean) / right.powi(2)]
    }

    /// `Speed` only changes the sample rate, which is whole.
    fn rounded_step(&self, rate: u32, pitch: f32) -> Option<f64> {
        Some(f64::from((rate as f32 * pitch) as u32) / f64::from(RATE))
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        Ok(Box::new(Mix::new(scene)?))
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        Ok(Box::new(Shots {
            mix: Mix::new(background)?,
            buffer: SamplesBuffer::new(MONO, one_shot.rate.try_into()?, &*one_shot.samples),
            clip: one_shot.clone(),
        }))
    }
}

struct Mix {
    input: rodio::mixer::Mixer,
    output: MixerSource,
    positions: Vec<Arc<Mutex<Position>>>,
}

impl Mix {
    fn new(scene: &Scene) -> Result<Self> {
        let (input, output) = rodio::mixer::mixer(STEREO, RATE.try_into()?);
        let mut positions = Vec::new();
        for (voice, position) in scene.voices.iter().zip(scene.positions(0)) {
            let looped = Looped::new(&scene.clips[voice.clip])?.amplify(voice.gain);
            if !scene.is_moving() && voice.pitch == 1.0 {
                input.add(Spatial::new(looped, position, EARS[0], EARS[1]));
                continue;
            }
            let spatial = Spatial::new(looped.speed(voice.pitch), position, EARS[0], EARS[1]);
            let shared = Arc::new(Mutex::new(position));
            positions.push(shared.clone());
            input.add(
                spatial.periodic_access(Duration::from_millis(10), move |spatial| {
                    spatial.set_positions(*shared.lock().unwrap(), EARS[0], EARS[1]);
                }),
            );
        }
        Ok(Self {
            input,
            output,
            positions,
        })
    }
}

impl Mixer for Mix {
    fn move_all(&mut self, positions: &[Position]) {
        for (shared, &position) in self.positions.iter().zip(positions) {
            *shared.lock().unwrap() = position;
        }
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        let samples = frames.as_flattened_mut();
        samples.fill_with(|| self.output.next().unwrap_or(0.0));
    }
}

struct Shots {
    mix: Mix,
    buffer: SamplesBuffer,
    clip: Clip,
}

impl Starter for Shots {
    fn start(&mut self, count: usize) {
        for _ in 0..count {
            self.mix.input.add(self.buffer.clone());
        }
    }

    fn settle(&mut self, count: usize) -> Result {
        super::hear_out(&mut self.mix, &self.clip, 1.0, count)
    }
}

/// A loop that shares its samples and has no spans. rodio's `repeat_infinite` would copy the clip
/// for each voice, and restart the resampler at each span.
struct Looped {
    samples: Arc<[f32]>,
    rate: SampleRate,
    next: usize,
}

impl Looped {
    fn new(clip: &Clip) -> Result<Self> {
        Ok(Self {
            samples: clip.samples.clone(),
            rate: clip.rate.try_into()?,
            next: 0,
        })
    }
}

impl Iterator for Looped {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == self.samples.len() {
            self.next = 0;
        }
        self.next += 1;
        self.samples.get(self.next - 1).copied()
    }
}

impl Source for Looped {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        MONO
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
