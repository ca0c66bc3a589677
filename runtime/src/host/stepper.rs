//! Steps the engine between the mixer's blocks, on the caller's thread: the offline and the polled host.

use std::sync::{Arc, Mutex};

use super::callback::timed;
use super::{Assembly, lead};
use crate::command::Queue;

use crate::engine::jobs::Loader;
use crate::engine::{Engine, Timing};
use crate::mixer::Mixer;
use crate::sys::lock::lock;
use crate::units::Seconds;

pub(crate) trait BlockLoader: Loader + Send {
    /// Before the engine's step for each block.
    fn begin_block(&mut self) {}

    /// Whether a further block would get more done.
    #[cfg_attr(
        not(all(feature = "card", target_family = "wasm")),
        expect(dead_code, reason = "only a browser asks")
    )]
    fn has_work(&self) -> bool {
        false
    }
}

pub(crate) struct Stepper {
    pub engine: Arc<Mutex<Engine>>,
    mixer: Box<Mixer>,
    queue: Arc<Queue>,
    loader: Box<dyn BlockLoader>,
}

impl Stepper {
    pub(super) fn new(
        Assembly {
            engine,
            mixer,
            queue,
            ..
        }: Assembly,
        loader: impl BlockLoader,
    ) -> Self {
        Self {
            engine,
            mixer,
            queue,
            loader: Box::new(loader),
        }
    }

    /// Takes whole frames.
    pub fn render(&mut self, mut samples: &mut [f32]) {
        let is_about_to_step = self.mixer.needs_block() && !samples.is_empty();
        if !self.queue.is_empty() && !is_about_to_step {
            self.step();
        }
        while !samples.is_empty() {
            if self.mixer.needs_block() || self.mixer.is_standing() {
                self.loader.begin_block();
                self.step();
            }
            if self.mixer.is_standing() {
                samples.fill(0.0);
                break;
            }
            if self.mixer.needs_block() {
                timed(&mut self.mixer, Mixer::mix_block);
            }
            let count = timed(&mut self.mixer, |mixer| mixer.read(samples));
            samples = &mut samples[count..];
        }
        self.mixer.publish();
    }

    /// Ticks until nothing more happens at this moment.
    fn step(&mut self) {
        let lead = lead(self.mixer.rate());
        let (mut engine, timing) = (
            lock(&self.engine),
            Timing {
                now: self.mixer.now(),
                lead,
                delay: Seconds(self.mixer.gauges().latency().as_secs_f64()),
                ..Timing::default()
            },
        );
        loop {
            engine.tick(timing, &mut *self.loader);
            let has_received_all = self.mixer.receive();
            if !self.loader.catch_up() && !engine.has_work_left() && has_received_all {
                return;
            }
        }
    }

    pub fn is_silent(&self) -> bool {
        self.queue.is_empty() && lock(&self.engine).is_silent() && self.mixer.is_drained()
    }
}

#[cfg(all(feature = "card", target_family = "wasm"))]
impl Stepper {
    pub fn mixer(&mut self) -> &mut Mixer {
        &mut self.mixer
    }

    /// Takes commands and loads for one block's budget, while no frames are asked for. Returns whether
    /// there is more to do.
    pub fn work(&mut self) -> bool {
        self.loader.begin_block();
        self.step();
        self.mixer.publish();
        self.loader.has_work()
    }
}

impl Drop for Stepper {
    /// A capture ends at the last frame, and not at the last tick.
    fn drop(&mut self) {
        lock(&self.engine).close_at(self.mixer.now());
    }
}
