//! Rendering into the caller's buffers, on the caller's thread.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::builder::Assembly;
use super::{Audio, Shared, lock};
use crate::command::Queue;
use crate::engine::Engine;
use crate::mixer::Mixer;
use crate::units::{Frames, Rate};

/// Steps an offline [`Audio`] and gives its sound: for tests, tools, and your own output.
///
/// Time passes only in [`render`](Self::render), and loads are waited for. A sound starts on the
/// first frame that is rendered after its event. The same calls, catalog and seed give the same
/// samples, whatever the sizes of the buffers and the number of workers.
///
/// ```
/// use tagtone::prelude::*;
///
/// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
/// audio_event!(GUI, BUTTON, OK; to = &audio);
///
/// let mut samples = vec![0.0; 2 * 4_800];
/// renderer.render(&mut samples);
/// assert!(samples.iter().any(|sample| sample.abs() > 0.01));
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Renderer {
    pub(crate) engine: Arc<Mutex<Engine>>,
    /// The mutex only makes the renderer `Sync`, as an ECS wants its resources.
    mixer: Mutex<Box<Mixer>>,
    rate: Rate,
    queue: Arc<Queue>,
    rendered: Frames,
    /// The right sample of a frame whose left one ended the last buffer.
    half_frame: Option<f32>,
}

impl Renderer {
    pub(crate) fn new(
        Assembly {
            engine,
            mixer,
            queue,
        }: Assembly,
    ) -> (Audio, Self) {
        let engine = Arc::new(Mutex::new(engine));
        let audio = Audio(Arc::new(Shared::new(&engine, queue.clone())));
        (
            audio,
            Self {
                engine,
                rate: mixer.rate(),
                mixer: Mutex::new(mixer),
                queue,
                rendered: 0,
                half_frame: None,
            },
        )
    }

    /// Overwrites `samples` with the next of the sound: left, right, left, right.
    pub fn render(&mut self, mut samples: &mut [f32]) {
        if let Some(first) = samples.first_mut()
            && let Some(right) = self.half_frame.take()
        {
            *first = right;
            samples = &mut samples[1..];
        }
        let (frames, odd) = samples.as_chunks_mut();
        self.render_frames(frames);
        if let [left] = odd {
            let mut frame = [[0.0; 2]];
            self.render_frames(&mut frame);
            (*left, self.half_frame) = (frame[0][0], Some(frame[0][1]));
        }
    }

    pub(crate) fn render_frames(&mut self, mut frames: &mut [[f32; 2]]) {
        let is_about_to_step = lock(&self.mixer).needs_block() && !frames.is_empty();
        if !self.queue.is_empty() && !is_about_to_step {
            self.step();
        }
        while !frames.is_empty() {
            if lock(&self.mixer).needs_block() {
                self.step();
                lock(&self.mixer).mix_block();
            }
            let count = lock(&self.mixer).read(frames);
            self.rendered += count as Frames;
            frames = &mut frames[count..];
        }
    }

    /// Ticks until nothing more happens at this moment.
    fn step(&mut self) {
        let (mut engine, now) = (lock(&self.engine), self.rate.time_of(self.rendered));
        loop {
            engine.tick(now);
            let has_obeyed_all = lock(&self.mixer).receive();
            if !engine.settle() && has_obeyed_all {
                return;
            }
        }
    }

    /// Whether nothing plays or waits to: all that follows is silence, until the next event.
    pub fn is_silent(&self) -> bool {
        self.queue.is_empty() && lock(&self.engine).is_silent() && lock(&self.mixer).is_drained()
    }
}

impl Audio {
    /// An `Audio` that is already closed: it has no thread, and drops every call. A game whose
    /// catalog did not load can go on with this.
    ///
    /// ```
    /// let audio = tagtone::init("missing").unwrap_or_else(|_| tagtone::Audio::silent());
    /// audio.bus("music").set_volume_db(-6.0);
    /// assert!(audio.preload(&[]).is_done());
    /// ```
    pub fn silent() -> Self {
        let mut builder = Self::builder().workers(0).hot_reload(false);
        builder.capture = None;
        let (audio, _) = builder
            .offline(48_000)
            .expect("the starter catalog is built in, and loads");
        audio.finish();
        audio
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("rendered", &self.rendered)
            .finish_non_exhaustive()
    }
}

impl Drop for Renderer {
    /// A capture ends at the last frame, and not at the last tick.
    fn drop(&mut self) {
        lock(&self.engine).close_at(self.rate.time_of(self.rendered));
    }
}
