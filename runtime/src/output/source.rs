//! The mixer as one endless `rodio::Source`, in the device's own rate and channels, so that rodio
//! passes it through untouched. Runs on the audio thread.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_queue::ArrayQueue;
use rodio::{ChannelCount, SampleRate};

use crate::mixer::Mixer;

/// Frames between two looks for new orders.
const CHUNK: usize = 64;
/// Frames over which a mix that is already sounding comes in.
const FADE_IN: f32 = 512.0;

pub(super) struct MixerSource {
    /// Some until it is dropped.
    mixer: Option<Box<Mixer>>,
    /// Where the mixer goes then, to outlive the device.
    home: Arc<ArrayQueue<Box<Mixer>>>,
    rate: SampleRate,
    channels: ChannelCount,
    chunk: [[f32; 2]; CHUNK],
    frame: usize,
    channel: u16,
    level: f32,
}

impl MixerSource {
    pub fn new(
        mixer: Box<Mixer>,
        channels: ChannelCount,
        home: Arc<ArrayQueue<Box<Mixer>>>,
    ) -> Self {
        Self {
            rate: NonZero::new(mixer.rate().get()).unwrap_or(NonZero::<u32>::MIN),
            level: if mixer.is_idle() { 1.0 } else { 0.0 },
            mixer: Some(mixer),
            home,
            channels,
            chunk: [[0.0; 2]; CHUNK],
            frame: CHUNK,
            channel: 0,
        }
    }

    fn refill(&mut self) {
        self.frame = 0;
        if let Some(mixer) = &mut self.mixer {
            mixer.receive();
            mixer.fill(&mut self.chunk);
        }
        for frame in &mut self.chunk {
            if self.level >= 1.0 {
                break;
            }
            *frame = frame.map(|sample| sample * self.level);
            self.level += 1.0 / FADE_IN;
        }
    }
}

impl Iterator for MixerSource {
    type Item = rodio::Sample;

    /// A mono device gets the mix of both sides, and a surround one the front pair.
    fn next(&mut self) -> Option<Self::Item> {
        if self.frame == CHUNK {
            self.refill();
        }
        let [left, right] = self.chunk[self.frame];
        let sample = match (self.channel, self.channels.get()) {
            (_, 1) => 0.5 * (left + right),
            (0, _) => left,
            (1, _) => right,
            _ => 0.0,
        };
        self.channel += 1;
        if self.channel == self.channels.get() {
            (self.frame, self.channel) = (self.frame + 1, 0);
        }
        // Another crate of the game may have turned on rodio's 64-bit samples.
        Some(rodio::Sample::from(sample))
    }
}

impl rodio::Source for MixerSource {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.channels
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Drop for MixerSource {
    fn drop(&mut self) {
        let _ = self.mixer.take().map(|mixer| self.home.push(mixer));
    }
}
