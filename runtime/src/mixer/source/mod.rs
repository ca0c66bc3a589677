//! Sources: where a voice's frames come from. Made by the engine, and read on the audio thread.

mod clip;
mod generator;
mod input;
mod jitter;
mod live;
mod stream;
mod track;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use clip::ClipSource;
pub use generator::Generator;
pub(crate) use generator::{End, Home, Resting, Running};
pub(crate) use input::InputReader;
pub(crate) use live::LiveSource;
pub(crate) use stream::StreamSource;
pub(crate) use track::{Edge, TrackSource};

use crate::assets::media::{Clip, Format};
use crate::dsp::Slope;
use crate::dsp::simd::Simd;
use crate::units::Frames;

/// One run of numbered frames, whatever loops and rings lie behind it. Silence lies before and after.
/// The voice keeps the position, and does the resampling.
pub(crate) trait Source: Send {
    fn format(&self) -> Format;

    /// The number of its first frame.
    fn first(&self) -> Frames {
        0
    }

    /// The number after its last frame, once that is known.
    fn end(&self) -> Option<Frames>;

    /// The number of the first frame that has yet to come. None if all are there.
    fn pending(&self) -> Option<Frames> {
        None
    }

    /// One channel's frames from `from` on, as many as `scratch` holds: in place where they lie in
    /// one piece, else copied into `scratch`.
    fn read<'a>(&'a mut self, channel: usize, from: i64, scratch: &'a mut [f32]) -> &'a [f32];

    /// The same for the mean of its two channels. `spare` has at least the length of `scratch`.
    fn read_mean<'a>(&'a mut self, from: i64, [scratch, spare]: [&'a mut [f32]; 2]) -> &'a [f32] {
        let (spare, simd) = (&mut spare[..scratch.len()], Simd::detect());
        scratch.fill(0.0);
        for channel in 0..2 {
            simd.add(
                self.read(channel, from, spare),
                Slope::between(0.5, 0.5, 1),
                scratch,
            );
        }
        scratch
    }

    /// The voice has come to this frame, and reads no further back than a resampler reaches. Returns
    /// by how much the numbers of all frames go down.
    fn advance(&mut self, frame: Frames) -> Frames;

    /// A param of its sound has changed.
    fn set(&mut self, _param: &str, _value: f32) {}

    /// A factor on its speed, by which it keeps up with another clock.
    fn drift(&self) -> f64 {
        1.0
    }

    /// Gives a piece of music its fade-out, or takes that back.
    fn cut(&mut self, _fall: Option<Edge>) {}

    /// Of a piece of music: how many frames have played before this one, all loops counted.
    fn played(&self, _frame: i64) -> Option<i64> {
        None
    }

    /// For the fast path: a clip, and the frames that are just that clip's frames of the same numbers.
    fn in_memory(&self) -> Option<(&Arc<Clip>, Range<Frames>)> {
        None
    }

    /// The frames over which that clip fades in a straight line to a cut end.
    fn taper(&self) -> Range<Frames> {
        0..0
    }
}
