//! oddio, with its `SpatialScene` for voices that move. That resamples once for each ear, so voices
//! that stand are panned into its plain `Mixer` instead.

use std::sync::Arc;

use oddio::{
    Cycle, FixedGain, Frames, FramesSignal, MixerControl, MonoToStereo, Seek, Signal, Spatial,
    SpatialOptions, SpatialScene,
};

use super::{Mixer, Peer, Starter};
use crate::Result;
use crate::scenes::{BUFFER_FRAMES, Position, RATE, Scene, Voice};
use crate::tone::Clip;

const HEAD_RADIUS: f32 = 0.1075;

pub struct Oddio;

impl Peer for Oddio {
    fn name(&self) -> &str {
        "oddio 0.7"
    }

    /// The inverse of the distance, and down to nothing as an ear faces away.
    fn gains(&self, [x, y, z]: Position) -> [f32; 2] {
        [-1.0, 1.0].map(|side| {
            let distance = (x - HEAD_RADIUS * side).hypot(y).hypot(z);
            let facing = (4.0 * side * x - z) / 17_f32.sqrt() / distance;
            (0.5 + 0.5 * facing) / distance
        })
    }

    fn bends_moving_tones(&self) -> bool {
        true
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        Ok(match scene.is_moving() {
            true => Box::new(Moving::new(scene)),
            false => Box::new(Standing::new(scene)),
        })
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        Ok(Box::new(Shots {
            mix: Standing::new(background),
            frames: frames(one_shot),
            clip: one_shot.clone(),
        }))
    }
}

fn frames(clip: &Clip) -> Arc<Frames<f32>> {
    Frames::from_slice(clip.rate, &clip.samples)
}

fn loops(scene: &Scene) -> impl Iterator<Item = (Pitched, &Voice, Position)> {
    let clips: Vec<_> = scene.clips.iter().map(frames).collect();
    let placed = scene.voices.iter().zip(scene.positions(0));
    placed.map(move |(voice, position)| {
        let cycle = Cycle::new(clips[voice.clip].clone());
        (Pitched(cycle, voice.pitch), voice, position)
    })
}

/// oddio's `Speed` cannot seek, so it would need the slower `play_buffered`.
struct Pitched(Cycle<f32>, f32);

impl Signal for Pitched {
    type Frame = f32;

    fn sample(&mut self, interval: f32, out: &mut [f32]) {
        self.0.sample(interval * self.1, out);
    }
}

impl Seek for Pitched {
    fn seek(&mut self, seconds: f32) {
        self.0.seek(seconds * self.1);
    }
}

struct Panned(Pitched, [f32; 2]);

impl Signal for Panned {
    type Frame = [f32; 2];

    fn sample(&mut self, interval: f32, out: &mut [[f32; 2]]) {
        let mut mono = [0.0; BUFFER_FRAMES];
        for chunk in out.chunks_mut(BUFFER_FRAMES) {
            self.0.sample(interval, &mut mono[..chunk.len()]);
            for (frame, sample) in chunk.iter_mut().zip(&mono) {
                *frame = self.1.map(|gain| gain * sample);
            }
        }
    }
}

struct Moving {
    scene: SpatialScene,
    voices: Vec<Spatial>,
}

impl Moving {
    fn new(scene: &Scene) -> Self {
        let (mut control, output) = SpatialScene::new();
        let voices = loops(scene).map(|(looped, voice, position)| {
            let options = SpatialOptions {
                position: position.into(),
                radius: 1.0,
                ..SpatialOptions::default()
            };
            control.play(FixedGain::new(looped, 20.0 * voice.gain.log10()), options)
        });
        Self {
            voices: voices.collect(),
            scene: output,
        }
    }
}

impl Mixer for Moving {
    fn move_all(&mut self, positions: &[Position]) {
        for (voice, &position) in self.voices.iter_mut().zip(positions) {
            voice.set_motion(position.into(), [0.0; 3].into(), false);
        }
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        oddio::run(&mut self.scene, RATE, frames);
    }
}

struct Standing {
    control: MixerControl<[f32; 2]>,
    output: oddio::Mixer<[f32; 2]>,
}

impl Standing {
    fn new(scene: &Scene) -> Self {
        let (mut control, output) = oddio::Mixer::new();
        for (looped, voice, position) in loops(scene) {
            let gains = Oddio.gains(position).map(|gain| gain * voice.gain);
            control.play(Panned(looped, gains));
        }
        Self { control, output }
    }
}

impl Mixer for Standing {
    fn move_all(&mut self, _: &[Position]) {
        unreachable!("a scene that moves gets `Moving`");
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        oddio::run(&mut self.output, RATE, frames);
    }
}

struct Shots {
    mix: Standing,
    frames: Arc<Frames<f32>>,
    clip: Clip,
}

impl Starter for Shots {
    fn start(&mut self, count: usize) {
        for _ in 0..count {
            let signal = FramesSignal::from(self.frames.clone());
            self.mix.control.play(MonoToStereo::new(signal));
        }
    }

    fn settle(&mut self, count: usize) -> Result {
        super::hear_out(&mut self.mix, &self.clip, 1.0, count)
    }
}
