//! The mixer as a callback runs it. On the audio thread.

use std::sync::atomic::Ordering;
use std::time::Instant;

use crate::mixer::Mixer;
use crate::sys::contain::contain;

/// A mixer whose panic is silence. It never should panic, but in the system's callback that would
/// abort the game.
pub(crate) struct Callback {
    mixer: Box<Mixer>,
    has_panicked: bool,
}

impl Callback {
    pub fn new(mixer: Box<Mixer>) -> Self {
        Self {
            mixer,
            has_panicked: false,
        }
    }

    /// Takes the messages that have arrived, and then mixes.
    pub fn fill(&mut self, frames: &mut [[f32; 2]]) {
        let mix = |mixer: &mut Mixer| {
            mixer.receive();
            mixer.fill(frames.as_flattened_mut());
        };
        self.has_panicked = self.has_panicked || contain(|| timed(&mut self.mixer, mix)).is_err();
        if self.has_panicked {
            frames.fill([0.0; 2]);
        }
    }

    /// None once it has panicked.
    pub fn mixer(&self) -> Option<&Mixer> {
        (!self.has_panicked).then_some(&self.mixer)
    }

    #[cfg(feature = "card")]
    pub fn into_mixer(self) -> Option<Box<Mixer>> {
        (!self.has_panicked).then_some(self.mixer)
    }
}

/// Counts the time that `mix` takes, but only while a monitor lives.
#[inline]
pub(super) fn timed<T>(mixer: &mut Mixer, mix: impl FnOnce(&mut Mixer) -> T) -> T {
    let since = mixer.gauges().is_monitored().then(Instant::now);
    let result = mix(mixer);
    if let Some(since) = since {
        mixer
            .gauges()
            .busy_nanoseconds
            .fetch_add(since.elapsed().as_nanos() as u64, Ordering::Relaxed);
    }
    result
}

/// Lets a caller's buffer end between the two samples of a frame.
#[derive(Default)]
pub(crate) struct HalfFrame(Option<f32>);

impl HalfFrame {
    pub fn fill(&mut self, mut samples: &mut [f32], mut fill: impl FnMut(&mut [[f32; 2]])) {
        if let Some(first) = samples.first_mut()
            && let Some(right) = self.0.take()
        {
            *first = right;
            samples = &mut samples[1..];
        }
        let (frames, odd) = samples.as_chunks_mut();
        fill(frames);
        if let [left] = odd {
            let mut frame = [[0.0; 2]];
            fill(&mut frame);
            (*left, self.0) = (frame[0][0], Some(frame[0][1]));
        }
    }
}
