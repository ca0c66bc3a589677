//! The mixer as a callback runs it. On the audio thread.

use std::sync::atomic::Ordering;

use crate::dsp::MAX_CHANNELS;
use crate::mixer::Mixer;
use crate::sys::contain::contain;
use crate::sys::time::Instant;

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

    /// Takes the messages that have arrived, and then mixes whole frames.
    pub fn fill(&mut self, frames: &mut [f32]) {
        let mix = |mixer: &mut Mixer| {
            mixer.receive();
            mixer.fill(frames);
        };
        self.has_panicked = self.has_panicked || contain(|| timed(&mut self.mixer, mix)).is_err();
        if self.has_panicked {
            frames.fill(0.0);
        }
    }

    /// For a callback that nothing stops when the engine goes.
    pub fn end_if_abandoned(&mut self) {
        self.mixer.end_if_abandoned();
    }

    /// None once it has panicked.
    pub fn mixer(&self) -> Option<&Mixer> {
        (!self.has_panicked).then_some(&self.mixer)
    }

    #[cfg(all(feature = "card", not(target_family = "wasm")))]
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

/// Lets a caller's buffer end within a frame.
pub(crate) struct SplitFrame {
    pub channels: usize,
    frame: [f32; MAX_CHANNELS],
    /// How many of its samples are still to come.
    left: usize,
}

impl SplitFrame {
    pub fn new(channels: usize) -> Self {
        Self {
            channels,
            frame: [0.0; _],
            left: 0,
        }
    }

    /// `fill` gets whole frames.
    pub fn fill(&mut self, samples: &mut [f32], mut fill: impl FnMut(&mut [f32])) {
        let frame = &mut self.frame[..self.channels];
        let (first, samples) = samples.split_at_mut(self.left.min(samples.len()));
        first.copy_from_slice(&frame[self.channels - self.left..][..first.len()]);
        self.left -= first.len();
        let (whole, last) = samples.split_at_mut(samples.len() - samples.len() % self.channels);
        fill(whole);
        if !last.is_empty() {
            fill(frame);
            last.copy_from_slice(&frame[..last.len()]);
            self.left = self.channels - last.len();
        }
    }
}
