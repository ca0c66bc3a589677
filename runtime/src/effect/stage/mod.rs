//! The fixed stages of the graph, which no designer lists: a bus's filters, the zones' reverbs, the
//! echoes, and the output's downmix and limiter.

pub(crate) mod downmix;
pub(crate) mod echoes;
pub(crate) mod filter;
pub(crate) mod limiter;
pub(crate) mod reverb;
pub(crate) mod room;

use crate::dsp::{BLOCK, Buffer};
use crate::spatial::Speakers;

/// One of a stage's numbers. Each stage names its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Param(pub u16);

/// It need not be linear.
pub(crate) trait Stage: Send {
    /// Glides to a new value. Called between blocks.
    fn set(&mut self, param: Param, value: f32);

    /// Jumps to the values that were set, since nothing sounds through it.
    fn settle(&mut self);

    /// Whether it does anything to what goes in.
    fn is_active(&self) -> bool;

    /// Whether it would sound with no input. Its node sleeps once this is false.
    fn is_ringing(&self) -> bool;

    /// Works in place on the frames from `at` on of a block. A block may come in any number of
    /// pieces, and that must change no sample.
    fn process(&mut self, channels: &mut [&mut [f32]], at: usize);

    /// What `process` would make of the next frames, as far as that can be told without a change of
    /// state. The limiter goes by it, to see a peak coming.
    fn preview(&self, _channels: &mut [&mut [f32]]) {}

    /// A bound on what `preview` would give for so many frames of silence.
    fn tail_peak(&self, _frames: usize) -> f32 {
        0.0
    }
}

/// No stage that only returns sound reads its input sooner than this. So it can work out a block
/// before that block's input has come.
const PRE_DELAY: usize = 2 * BLOCK;

/// Hands over the input, which is mono in the first channel, and puts `wet` in its place. That may
/// leave out the LFE.
fn exchange(channels: &mut [&mut [f32]], wet: &[Buffer], at: usize, take: impl FnOnce(&[f32])) {
    take(channels.first().map_or(&[], |input| input));
    let (count, mut wet) = (channels.len(), wet.iter());
    for (index, channel) in channels.iter_mut().enumerate() {
        match Speakers::is_lfe(index, count) && wet.len() < count - index {
            true => channel.fill(0.0),
            false => wet
                .next()
                .into_iter()
                .for_each(|wet| channel.copy_from_slice(&wet.0[at..at + channel.len()])),
        }
    }
}

/// How many of so many channels a room is heard in: all but the LFE.
fn surrounding(channels: usize) -> usize {
    (0..channels)
        .filter(|&channel| !Speakers::is_lfe(channel, channels))
        .count()
}
