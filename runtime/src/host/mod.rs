//! Hosts step the engine and the mixer, and get their loads done. Neither knows which host it has.
//!
//! | host | the engine runs | the mixer runs | loads |
//! |---|---|---|---|
//! | [`threaded`] | on its thread | in the device's callback, or the game's own | on workers |
//! | [`offline`] | in `render` | in `render` | are waited for |
//! | [`polled`] | between blocks | in the same call | in slices, within a budget |
//!
//! In a browser, `web` runs the polled host in an `AudioWorklet`.

pub(crate) mod callback;
mod clock_reader;
pub(crate) mod offline;
pub(crate) mod output;
pub(crate) mod polled;
pub(crate) mod stepper;
pub(crate) mod threaded;
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) mod web;
mod workers;

use std::sync::{Arc, Mutex};

use crate::command::Queue;
use crate::dsp::BLOCK;
use crate::engine::Engine;
use crate::mixer::Mixer;
use crate::spatial::Layout;
use crate::units::{Rate, Seconds};

/// An engine with its mixer, before a host runs them.
pub(crate) struct Assembly {
    pub engine: Arc<Mutex<Engine>>,
    pub mixer: Box<Mixer>,
    pub queue: Arc<Queue>,
    pub layout: Layout,
    /// How many threads may load.
    pub workers: usize,
}

/// The least time between a delayed sound's message and its onset.
fn lead(rate: Rate) -> Seconds {
    rate.time_of(3 * BLOCK as u64).max(Seconds(0.03))
}
