//! Effects: what a bus does to its sound. The engine makes them, and they run on the audio thread.
//!
//! Each built-in type is a file with its [`Kind`], listed in [`KINDS`]. The catalog's keys, messages and
//! schema come from that.

mod chorus;
mod compressor;
mod convolution;
mod delay;
mod distortion;
mod filter;
mod guarded;
mod kind;
mod limiter;
mod reverb;
mod setup;
pub(crate) mod stage;
#[cfg(test)]
mod tests;
mod unit;

pub(crate) use delay::TEMPO;
pub(crate) use guarded::{Guarded, Verdict};
pub(crate) use kind::{Kind, MIX, Number, Supplies};
pub use setup::Setup;
pub use unit::Effect;
pub(crate) use unit::Unit;

pub(crate) const KINDS: &[Kind] = &[
    filter::LOWPASS,
    filter::HIGHPASS,
    filter::BANDPASS,
    filter::NOTCH,
    filter::PEAK,
    filter::LOW_SHELF,
    filter::HIGH_SHELF,
    compressor::KIND,
    limiter::KIND,
    delay::KIND,
    reverb::KIND,
    convolution::KIND,
    distortion::KIND,
    chorus::KIND,
];
