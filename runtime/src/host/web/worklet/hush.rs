//! A short silence around work that may outlast the device's buffer, which would otherwise click.

use std::sync::{Arc, Mutex};

use crate::sys::lock::lock;
use crate::sys::time::Instant;
use crate::units::{Rate, Seconds};

const FADE: Seconds = Seconds(0.005);
/// How long a wish for silence lasts. Whoever still waits asks again, and further work finds it silent.
const WISH: Seconds = Seconds(0.02);
/// For how many buffers the mixer stands after the work, and as the device starts: a browser throws
/// away those that come late.
const HOLD: f64 = 2.5;
/// With no call for two buffers and this long, the browser has stopped asking for frames.
const STOP: Seconds = Seconds(0.1);

struct State {
    level: f32,
    /// What is left of [`WISH`], and of [`HOLD`].
    wished: Seconds,
    held: f64,
    /// For how long the output has been silent.
    silence: Seconds,
    /// The browser renders this much in one go, so a fade within it has not reached the device.
    buffer: Seconds,
    rendered_at: Option<Instant>,
}

impl State {
    fn has_stopped(&self) -> bool {
        (self.rendered_at)
            .is_none_or(|at| at.elapsed().as_secs_f64() > 2.0 * self.buffer.0 + STOP.0)
    }

    fn is_silent(&self) -> bool {
        self.silence > self.buffer + FADE || self.has_stopped()
    }
}

/// Clones are of the same.
#[derive(Clone)]
pub(super) struct Hush(Arc<Mutex<State>>);

impl Hush {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            level: 1.0,
            wished: Seconds::ZERO,
            held: HOLD,
            silence: Seconds(f64::INFINITY),
            buffer: Seconds(0.02),
            rendered_at: None,
        })))
    }

    pub fn set_buffer(&self, buffer: Seconds) {
        lock(&self.0).buffer = buffer.max(FADE);
    }

    /// The page takes the device for stopped, which may be out of date. Returns whether it is too early
    /// to tell, while someone may be waiting.
    pub fn check_for_stop(&self) -> bool {
        let mut state = lock(&self.0);
        if state.has_stopped() {
            (state.held, state.wished) = (HOLD, Seconds::ZERO);
        }
        state.wished > Seconds::ZERO
    }

    /// Whether nobody would hear a stall now.
    pub fn is_silent(&self) -> bool {
        lock(&self.0).is_silent()
    }

    /// Returns whether the work may be done now. If not, the sound fades out for as long as this is
    /// called at each block.
    pub fn ask(&self) -> bool {
        let mut state = lock(&self.0);
        let is_silent = state.is_silent();
        if is_silent {
            state.held = HOLD;
        }
        if !is_silent || state.level == 0.0 {
            state.wished = WISH;
        }
        is_silent
    }

    /// At each call for frames. Returns whether the output is to be silent for this time, with the mixer standing.
    pub fn hold(&self, time: Seconds) -> bool {
        let mut state = lock(&self.0);
        let is_held = state.held > 0.0;
        state.held = (state.held - time.0 / state.buffer.0).max(0.0);
        state.rendered_at = Some(Instant::now());
        is_held
    }

    /// Takes interleaved frames.
    pub fn apply(&self, samples: &mut [f32], channels: usize, rate: Rate) {
        let state = &mut *lock(&self.0);
        let time = rate.time_of((samples.len() / channels) as u64);
        let is_wished = state.wished > Seconds::ZERO;
        if is_wished || state.level < 1.0 {
            let step = if is_wished { -1.0 } else { 1.0 } / FADE.frames(rate) as f32;
            for frame in samples.chunks_mut(channels) {
                state.level = (state.level + step).clamp(0.0, 1.0);
                frame.iter_mut().for_each(|sample| *sample *= state.level);
            }
        }
        state.wished = (state.wished - time).max(Seconds::ZERO);
        state.silence = match samples.iter().all(|&sample| sample == 0.0) {
            true => state.silence + time,
            false => Seconds::ZERO,
        };
    }
}
