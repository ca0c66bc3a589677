//! A scene with an offline engine, stepped in frames as the page steps it.

use playground::{Action, Point, Scene, Steering};
use tagtone::{Audio, Notice, Renderer};

pub const RATE: usize = 24_000;
pub const FRAME: f32 = 0.02;

pub struct Visit {
    pub audio: Audio,
    pub scene: Scene,
    pub steering: Steering,
    pub notices: Vec<Notice>,
    renderer: Renderer,
}

impl Visit {
    pub fn new() -> Self {
        let builder = Audio::builder().catalog(playground::catalog()).seed(1);
        let (audio, renderer) = builder.offline(RATE as u32).unwrap();
        let scene = Scene::new(audio.clone());
        Self {
            audio,
            scene,
            steering: Steering::default(),
            notices: Vec::new(),
            renderer,
        }
    }

    pub fn without(buses: &[&str]) -> Self {
        let visit = Self::new();
        buses
            .iter()
            .for_each(|bus| visit.audio.bus(bus).set_muted(true));
        visit
    }

    /// Left, right, left, ..
    pub fn listen(&mut self, seconds: f32) -> Vec<f32> {
        let frame = 2 * (RATE as f32 * FRAME).round() as usize;
        let mut samples = vec![0.0; (seconds / FRAME).round() as usize * frame];
        for frame in samples.chunks_mut(frame) {
            self.notices
                .extend(self.scene.advance(FRAME, self.steering));
            self.renderer.render(frame);
        }
        samples
    }

    /// Long enough to cross the house.
    pub fn go(&mut self, x: f32, z: f32) {
        self.scene.act(Action::DragTo(Point::new(x, z)));
        self.listen(3.0);
    }
}

pub fn decibels<'a>(samples: impl IntoIterator<Item = &'a f32>) -> f32 {
    let squares: Vec<_> = samples.into_iter().map(|sample| sample * sample).collect();
    10.0 * (squares.iter().sum::<f32>() / squares.len() as f32).log10()
}

/// What the second recording has that the first lacks.
pub fn added(without: &[f32], with: &[f32]) -> Vec<f32> {
    with.iter()
        .zip(without)
        .map(|(with, without)| with - without)
        .collect()
}
