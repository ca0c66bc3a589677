//! Where the sound goes and time passes.

use tagtone::Renderer;

pub const RATE: u32 = 48_000;
/// The game's frames in a second.
pub const FRAMES: u64 = 20;

pub trait Stage {
    /// Lets one of the game's frames go by, and checks the samples.
    fn pass(&mut self);

    /// Whether the latest samples are all zero.
    fn is_silent(&mut self) -> bool;

    /// Checks what is left, and sums up.
    fn close(self) -> String;
}

/// Checks samples, and counts them.
#[derive(Default)]
pub struct Samples {
    all: u64,
    pub sounding: u64,
}

impl Samples {
    pub fn check(&mut self, sample: f32) {
        assert!(sample.abs() <= 1.0, "sample {} is {sample}", self.all);
        self.all += 1;
        self.sounding += u64::from(sample != 0.0);
    }

    pub fn summary(&self) -> String {
        assert!(self.sounding > 0, "nothing was heard");
        format!("{} samples, {} of them not zero", self.all, self.sounding)
    }
}

pub struct Offline {
    renderer: Renderer,
    buffer: Vec<f32>,
    samples: Samples,
}

impl Offline {
    pub fn new(renderer: Renderer) -> Self {
        Self {
            buffer: vec![0.0; renderer.channels() * RATE as usize / FRAMES as usize],
            renderer,
            samples: Samples::default(),
        }
    }
}

impl Stage for Offline {
    fn pass(&mut self) {
        self.buffer.fill(f32::NAN);
        self.renderer.render(&mut self.buffer);
        for &sample in &self.buffer {
            self.samples.check(sample);
        }
    }

    fn is_silent(&mut self) -> bool {
        self.renderer.is_silent() && self.buffer.iter().all(|&sample| sample == 0.0)
    }

    fn close(self) -> String {
        self.samples.summary()
    }
}
