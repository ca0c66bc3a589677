//! The last frames that have left a node, for a tool to analyse. The audio thread writes, and never
//! waits for a reader: one that falls behind loses the oldest.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::dsp::Slope;

/// A power of two, so that the count may wrap.
const FRAMES: usize = 1 << 15;

pub(crate) struct Tap {
    /// The bits of interleaved floats.
    samples: Box<[AtomicU32]>,
    written: AtomicUsize,
    /// With none, nothing is written.
    pub readers: AtomicUsize,
}

impl Tap {
    pub fn new(channels: usize) -> Self {
        Self {
            samples: (0..FRAMES * channels).map(|_| AtomicU32::new(0)).collect(),
            written: AtomicUsize::new(0),
            readers: AtomicUsize::new(0),
        }
    }

    pub fn channels(&self) -> usize {
        self.samples.len() / FRAMES
    }

    /// `at` is the first frame's place in the block that `gain` spans.
    pub(super) fn write(&self, channels: &[&mut [f32]], gain: Slope, at: usize) {
        if self.readers.load(Relaxed) == 0 {
            return;
        }
        let (written, width) = (self.written.load(Relaxed), self.channels());
        for (side, channel) in channels.iter().take(width).enumerate() {
            for (frame, sample) in channel.iter().enumerate() {
                let sample = sample * (gain.start + gain.step * (at + frame) as f32);
                self.samples[written.wrapping_add(frame) % FRAMES * width + side]
                    .store(sample.to_bits(), Relaxed);
            }
        }
        let frames = channels.first().map_or(0, |channel| channel.len());
        self.written.store(written.wrapping_add(frames), Release);
    }

    /// Where a reader begins.
    pub fn cursor(&self) -> usize {
        self.written.load(Acquire)
    }

    /// The interleaved frames since `cursor`, which moves on.
    pub fn read(&self, cursor: &mut usize) -> Vec<f32> {
        let (end, width) = (self.cursor(), self.channels());
        // The writer may be in the oldest quarter.
        let count = end.wrapping_sub(*cursor).min(FRAMES * 3 / 4);
        *cursor = end;
        let frames = (1..=count).rev().map(|age| end.wrapping_sub(age) % FRAMES);
        let samples = frames.flat_map(|frame| &self.samples[frame * width..][..width]);
        (samples.map(|bits| f32::from_bits(bits.load(Relaxed)))).collect()
    }
}
