//! A short silence around work that may outlast the device's buffer, which would otherwise click.

use std::sync::{Arc, Mutex};

use crate::sys::lock::lock;
use crate::units::{Rate, Seconds};

const FADE: Seconds = Seconds(0.005);
/// For how many buffers the mixer stands after the work, and as the device starts: a browser throws
/// away those that come late.
const HOLD: f64 = 2.5;

struct State {
    level: f32,
    is_wanted: bool,
    /// What is left of [`HOLD`].
    held: f64,
    /// For how long the output has been silent.
    silence: Seconds,
    /// The browser renders this much in one go, so a fade within it has not reached the device.
    buffer: Seconds,
}

/// Clones are of the same.
#[derive(Clone)]
pub(super) struct Hush(Arc<Mutex<State>>);

impl Hush {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            level: 1.0,
            is_wanted: false,
            held: HOLD,
            silence: Seconds(f64::INFINITY),
            buffer: Seconds(0.02),
        })))
    }

    pub fn set_buffer(&self, buffer: Seconds) {
        lock(&self.0).buffer = buffer.max(FADE);
    }

    /// The browser has stopped asking for frames.
    pub fn note_stop(&self) {
        let mut state = lock(&self.0);
        (state.silence, state.held) = (Seconds(f64::INFINITY), HOLD);
    }

    /// Whether nobody would hear a stall now.
    pub fn is_silent(&self) -> bool {
        let state = lock(&self.0);
        state.silence > state.buffer + FADE
    }

    /// Whether someone who has asked is to ask again.
    pub fn is_granted(&self) -> bool {
        self.is_silent() && lock(&self.0).is_wanted
    }

    /// Returns whether the work may be done now. If not, the sound fades out for it.
    pub fn ask(&self) -> bool {
        let is_silent = self.is_silent();
        let mut state = lock(&self.0);
        if is_silent {
            state.held = HOLD;
        }
        state.is_wanted = !is_silent;
        is_silent
    }

    /// Returns whether the output is still to be silent for this time, with the mixer standing.
    pub fn hold(&self, time: Seconds) -> bool {
        let mut state = lock(&self.0);
        let is_held = state.held > 0.0;
        state.held -= time.0 / state.buffer.0 * f64::from(u8::from(is_held));
        is_held
    }

    /// Takes interleaved frames.
    pub fn apply(&self, samples: &mut [f32], channels: usize, rate: Rate) {
        let state = &mut *lock(&self.0);
        let time = rate.time_of((samples.len() / channels) as u64);
        if state.is_wanted || state.level < 1.0 {
            let step = if state.is_wanted { -1.0 } else { 1.0 } / FADE.frames(rate) as f32;
            for frame in samples.chunks_mut(channels) {
                state.level = (state.level + step).clamp(0.0, 1.0);
                frame.iter_mut().for_each(|sample| *sample *= state.level);
            }
        }
        state.silence = match samples.iter().all(|&sample| sample == 0.0) {
            true => state.silence + time,
            false => Seconds::ZERO,
        };
    }
}
