//! The trait of all effects, the game's and ours.

use smallvec::SmallVec;

use super::Setup;
use crate::dsp::{BLOCK, Glide, MAX_CHANNELS};
use crate::units::Seconds;

/// An effect of the game's, for the catalog's `type = "game:NAME"`; see
/// [`Builder::effect`](crate::Builder::effect). Each bus that lists it has its own. Tagtone applies its
/// `mix`, and fades it in and out.
///
/// It runs on the audio thread, so it should not allocate, lock or wait. One that panics, or gives a
/// sample that is not finite, is taken out, with one warning.
///
/// ```
/// struct Crush { steps: f32 }
///
/// impl tagtone::Effect for Crush {
///     fn set(&mut self, key: &str, value: f32) {
///         if key == "bits" {
///             self.steps = (value - 1.0).exp2();
///         }
///     }
///
///     fn process(&mut self, channels: &mut [&mut [f32]]) {
///         for sample in channels.iter_mut().flat_map(|channel| channel.iter_mut()) {
///             *sample = (*sample * self.steps).round() / self.steps;
///         }
///     }
/// }
///
/// let builder = tagtone::Audio::builder().effect("crush", |_| Crush { steps: 128.0 });
/// ```
pub trait Effect: Send + 'static {
    /// Takes each number of its `set` table before the first [`process`](Self::process), and again
    /// when that changes.
    fn set(&mut self, _key: &str, _value: f32) {}

    /// For how many seconds it sounds after its input: ten minutes at most. After that its bus sleeps,
    /// and it gets no call until sound comes again.
    fn tail(&self) -> f32 {
        0.0
    }

    /// Changes the next frames in place: 1 to 256 in each of [the mix's channels](Setup::channels).
    fn process(&mut self, channels: &mut [&mut [f32]]);
}

/// What the mixer asks of an effect besides. It gets whole blocks, in any pieces, and sets values between them.
pub(crate) trait Unit: Effect {
    /// Whether its output goes round in it. Its [`tail`](Effect::tail) then counts from the last of that.
    fn feeds_back(&self) -> bool {
        false
    }

    /// Jumps to the values that were set, and forgets its input, since nothing sounds through it.
    fn settle(&mut self) {}

    /// Takes its sidechain's frames, before the same ones of its own. With no channels, they are silent.
    fn listen(&mut self, _key: &[&[f32]], _frames: usize) {}

    /// What `process` would give for up to two blocks, with no change of state, or else silence. The output's limiter goes by
    /// it, and would turn the sound down for a peak that never comes.
    fn preview(&self, channels: &mut [&mut [f32]]) {
        channels.iter_mut().for_each(|channel| channel.fill(0.0));
    }

    /// About the most by which that raises a peak.
    fn boost(&self) -> f32 {
        1.0
    }

    /// By how much it turns the sound down now.
    #[cfg(feature = "tools")]
    fn reduction_db(&self) -> f32 {
        0.0
    }

    fn has_failed(&self) -> bool {
        false
    }
}

/// For a key's value. A game sets its params once a frame, and they must move without stairs.
pub(super) fn glide(setup: &Setup) -> Glide {
    Glide::new(0.0, Seconds(0.03).frames(setup.rate) as usize)
}

pub(super) fn frames(channels: &[&mut [f32]]) -> usize {
    channels.first().map_or(0, |channel| channel.len())
}

/// Runs a copy of an effect on any number of frames.
pub(super) fn in_blocks(mut copy: impl Effect, channels: &mut [&mut [f32]]) {
    let end = frames(channels);
    for from in (0..end).step_by(BLOCK) {
        let block = channels
            .iter_mut()
            .map(|channel| &mut channel[from..end.min(from + BLOCK)]);
        copy.process(&mut block.collect::<SmallVec<[_; MAX_CHANNELS]>>());
    }
}

/// Gives each frame the largest magnitude among the channels.
#[inline(always)]
pub(super) fn link<'a>(channels: impl Iterator<Item = &'a [f32]>, levels: &mut [f32]) {
    levels.fill(0.0);
    for channel in channels {
        for (level, sample) in levels.iter_mut().zip(channel) {
            *level = if sample.abs() > *level {
                sample.abs()
            } else {
                *level
            };
        }
    }
}

#[inline(always)]
pub(super) fn amplify(channels: &mut [&mut [f32]], gains: &[f32]) {
    for channel in channels {
        (channel.iter_mut().zip(gains)).for_each(|(sample, gain)| *sample *= gain);
    }
}

/// The share of the way to its goal that a follower goes in a frame, if 63% take so many seconds.
pub(super) fn pace(seconds: f32, rate: f32) -> f32 {
    -(-1.0 / (seconds * rate)).exp_m1()
}

/// Octaves of level in a decibel.
pub(super) const OCTAVES: f32 = std::f32::consts::LOG2_10 / 20.0;
